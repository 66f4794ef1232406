import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from skeleta.corpus.treebank import FAILED_PARSE, read_trees
from skeleta.errors import SkeletaError
from skeleta.grammar import Tree

LABELS = st.sampled_from(["S", "NP-SBJ", "PRP$", ","])
TREES = st.recursive(
    st.builds(Tree, LABELS, st.lists(st.sampled_from(["owl", "#", "'s", "3\\/4"]), max_size=2)),
    lambda subtrees: st.builds(Tree, LABELS, st.lists(subtrees, max_size=3)),
)


@given(st.lists(TREES, max_size=3))
def test_read_trees_round_trips_nltk_output(trees):
    text = "\n".join(nltk.Tree.fromstring(str(tree)).pformat(margin=20) for tree in trees)
    assert list(read_trees(text)) == trees


def test_read_trees_skips_wrappers_comments_markup_and_scores():
    text = (
        "*x* header (c)\r( (S (N a) b) )\n# (note\n(S \\( c) (p=1e-05)\n"
        "<DOCID>7</DOCID>\n<S ID=1>\n( (S d) )\n</S>"
    )
    assert [tree.words() for tree in read_trees(text)] == [["a", "b"], ["(", "c"], ["d"]]


def test_read_trees_does_not_recurse():
    (tree,) = read_trees("(S " * 20_000 + "a" + ")" * 20_000)
    assert tree.words() == ["a"]


def test_read_trees_keeps_unlabeled_top_node_with_several_children():
    (tree,) = read_trees("( (NP (N owls)) (. !) )")
    assert tree == Tree("", [Tree("NP", [Tree("N", ["owls"])]), Tree(".", ["!"])])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(S (N bee(s)) (V hum))", ["bee(s)", "hum"]),
        ("(S (PRP (s)he) (V hums))", ["(s)he", "hums"]),
        ("(S (N f(x,y)) (N colo(u)r))", ["f(x,y)", "colo(u)r"]),
        ("(S (-LRB- () (N a) (-RRB- )))", ["(", "a", ")"]),
        ("(S(N owls)(VP hoot(ADV softly)))", ["owls", "hoot", "softly"]),
    ],
)
def test_read_trees_reads_parentheses_in_words(text, words):
    (tree,) = read_trees(text)
    assert tree.words() == words


@pytest.mark.parametrize(
    "marker",
    [
        "(())",
        "()",
        "( )",
        "None",
        "(null)",
        'No parse for: "a (b"',
        "SENTENCE_SKIPPED_OR_UNPARSABLE",
    ],
)
def test_read_trees_recognizes_failed_parse_markers(marker):
    tree = Tree("S", ["a"])
    assert list(read_trees(f"(S a)\n{marker}\n(S a)")) == [tree, FAILED_PARSE, tree]


def test_read_trees_reports_errors_with_position():
    messages = {}
    for text in [
        "(S a)\n (S (N b)",
        "(S a))",
        "( (S a)\n( (S b) )",
        "owls hoot",
        "((the owl) hoots)",
    ]:
        with pytest.raises(SkeletaError, match=r"^line ") as error:
            list(read_trees(text))
        messages[text] = str(error.value)
    assert messages == snapshot(
        {
            """\
(S a)
 (S (N b)\
""": "line 2, column 2: this tree is never closed: add a `)`, or write a bracket in a word as `\\(`",
            "(S a))": "line 1, column 6: this `)` has no matching `(`: write a bracket in a word as `\\)`",
            """\
( (S a)
( (S b) )\
""": "line 2, column 1: this `(` has no label: add one, or close the previous tree with `)`",
            "owls hoot": "line 1, column 1: `owls` is outside the brackets of any tree",
            "((the owl) hoots)": "line 1, column 1: this tree has no labels: write a label after each `(`, as in `(NP (Det the) (N dog))`",
        }
    )
