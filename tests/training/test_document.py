import nltk
import pytest
from inline_snapshot import snapshot

from skeleta.corpus.treebank import read_trees
from skeleta.errors import SkeletaError
from skeleta.grammar import Tree
from skeleta.parsing import parse
from skeleta.syntax import read
from skeleta.training.document import TrainingOptions, train_document

CONTROL_TREE = "( (S (NP-SBJ-1 (N dogs)) (VP (V try) (S (NP-SBJ (-NONE- *-1)) (VP (V bark))))) )"


def train_on_trees(trees, grammar="", **options):
    trees = list(read_trees(trees))
    return train_document(read(grammar), trees, options=TrainingOptions(**options))


def format_rules(result):
    return "; ".join(map(str, result.grammar.rules))


def test_train_removes_traces_indices_and_function_tags():
    result = train_on_trees(CONTROL_TREE)
    assert result.text == snapshot("""\
%start S
S -> NP VP [0.5] | VP [0.5]
NP -> N [1.0]
N -> 'dogs' [1.0]
VP -> V S [0.5] | V [0.5]
V -> 'try' [0.5] | 'bark' [0.5]
""")
    assert result.notes == snapshot(
        (
            "removed 1 trace and the function tags and indices of `NP-SBJ-1` and `NP-SBJ`; `--keep-annotations` retains them",
            "counted the rules in 1 tree",
        )
    )
    assert parse(read(result.text).grammar, ["dogs", "try", "bark"]).count == 1


def test_train_keeps_annotations_on_request():
    assert format_rules(train_on_trees(CONTROL_TREE, keep_annotations=True)) == snapshot(
        "S -> NP-SBJ-1 VP; S -> NP-SBJ VP; NP-SBJ-1 -> N; N -> 'dogs'; VP -> V S; VP -> V; V -> 'try'; V -> 'bark'; NP-SBJ -> -NONE-; -NONE- -> '*-1'"
    )


@pytest.mark.parametrize(
    ("trees", "expected"),
    [
        (
            "(S (NP=2 a) (PP-LOC-CLR (-LRB- -LRB-)))",
            "S -> NP PP; NP -> 'a'; PP -> -LRB-; -LRB- -> '-LRB-'",
        ),
        ("(NP (NP a) (SBAR (-NONE- 0) (S (-NONE- *T*-1))))", "NP -> 'a'"),
        ("(IP-MAT (NP-SBJ *pro*) (VB ran) (E ))", "IP -> VB E; VB -> 'ran'; E -> ε"),
        ("(S (NP-SG a) (OP **) (OP *))", "S -> NP-SG OP OP; NP-SG -> 'a'; OP -> '**'; OP -> '*'"),
        ("( (NP (N owls)) (. !) )", "ROOT -> NP .; NP -> N; N -> 'owls'; . -> '!'"),
        ("( (N a) (N a) ) ( (N a) )", "ROOT -> N N; ROOT -> N; N -> 'a'"),
        ("( (N a) (N a) ) (TOP (N a))", "TOP -> N N; TOP -> N; N -> 'a'"),
        ("(s (np owls) (vp hoot))", "s -> np vp; np -> 'owls'; vp -> 'hoot'"),
        ("(X (X a) (X a))", "X -> 'a'; X -> X X"),
    ],
)
def test_train_induces_rules_of_normalized_trees(trees, expected):
    assert format_rules(train_on_trees(trees)) == expected


@pytest.mark.parametrize(
    ("trees", "sentence"),
    [
        pytest.param(
            "*x* Copyright *x*\n( (CODE (SYM SpeakerA1) (. .)) )\n"
            "( (S (NP-SBJ (NNS owls)) (VP (VBP hoot)) (. .) (-DFL- E_S)) )",
            "owls hoot .",
            id="Switchboard",
        ),
        pytest.param(
            "( (IP-MAT (NP-SBJ *con*) (CODE <P_2>) (VBD saide) (CP-THT (C 0) (IP-SUB (NP-SBJ *)"
            " (VBD counted) (NP-OB1 (NUM 0))))) (ID OWLS,2.1))",
            "saide counted 0",
            id="Penn historical corpora",
        ),
        pytest.param(
            "%% Sentence 1\n( (S (PPER-SB Sie) (VVFIN-HD ruft) (*T1*-OA *T1*)) ($*LRB* *LRB*))",
            "Sie ruft *LRB*",
            id="NEGRA",
        ),
        pytest.param(
            "<DOC>\n<DOCID>A.1</DOCID>\n<S ID=1>\n"
            "( (IP-HLN (NP-SBJ (-NONE- *pro*)) (VP (VV 叫)) (PU 。)) )\n</S>\n</DOC>",
            "叫 。",
            id="Chinese Treebank",
        ),
        pytest.param("(S (EXPR-1 (ID x) (OP *) (ID y)))", "x * y", id="identifiers"),
    ],
)
def test_train_on_distributed_treebank_parses_its_sentence_and_has_no_other_word(trees, sentence):
    grammar = nltk.PCFG.fromstring(train_on_trees(trees).text)
    assert list(nltk.ViterbiParser(grammar).parse(sentence.split()))
    words = {rule.rhs()[0] for rule in grammar.productions() if rule.is_lexical()}
    assert words == set(sentence.split())


def test_train_rejects_discontinuous_trees():
    with pytest.raises(SkeletaError, match=r"^words such as `0=owls` start with their position"):
        train_on_trees("(VROOT (S (NP 0=owls) (VP 2=hoot)) (ADV 1=often))")


def test_train_keeps_annotations_that_the_grammar_defines():
    grammar = "S -> NP-SBJ V\nNP-SBJ -> 'a' | NONE\nNONE -> '*'\nV -> 'b'\n"
    result = train_on_trees("(S (NP-SBJ-1 a) (V-TMP b)) (S (NP-SBJ (-NONE- *)) (V b))", grammar)
    assert result.text == snapshot("""\
S -> NP-SBJ V [1.0]
NP-SBJ -> 'a' [0.5] | NONE [0.5]
NONE -> '*' [1.0]
V -> 'b' [1.0]
""")


@pytest.mark.parametrize(
    ("grammar", "expected"),
    [("", "%start S\nS -> 'a' [1.0]\n"), ("S -> 'a'\n", "S -> 'a' [1.0]\n")],
)
def test_train_omits_unlabeled_top_node_with_one_child(grammar, expected):
    trees = [Tree("", [Tree("S", ["a"])]), Tree("", [Tree("")])]
    assert train_document(read(grammar), trees).text == expected


def test_train_maps_top_nodes_to_start_symbol():
    grammar = "TOP -> N | N N\nN -> 'a'\n"
    result = train_on_trees("( (N a) ) ( (N a) (N a) ) (ROOT (N a)) (TOP (N a))", grammar)
    assert result.text == "TOP -> N [0.75] | N N [0.25]\nN -> 'a' [1.0]\n"


@pytest.mark.parametrize("failure", ["(())", "(TOP )", "(ROOT (X (X b) (X c)))", "NO PARSE"])
def test_train_skips_failed_parses(failure):
    result = train_on_trees(f"(S a)\n{failure}\n")
    assert format_rules(result) == "S -> 'a'"
    assert result.notes == ("skipped 1 sentence without a parse", "counted the rules in 1 tree")


def test_train_rejects_treebank_with_only_failed_parses():
    with pytest.raises(SkeletaError, match=r"to learn from: skipped 2 sentences without a parse$"):
        train_on_trees("(())\n(())")


@pytest.mark.parametrize(
    ("trees", "grammar", "word"),
    [
        ("(the (big dog))", "", "the"),
        ("(She (reads books))", "", "She"),
        ("(eulen (jagen mäuse)) (mäuse (jagen eulen))", "", "eulen"),
        ("(owls (hunt mice))", "S -> 'owls' 'hunt' 'mice'", "owls"),
    ],
)
def test_train_rejects_unlabeled_trees(trees, grammar, word):
    with pytest.raises(
        SkeletaError, match=f"^the trees have no labels, only words such as `{word}`"
    ):
        train_on_trees(trees, grammar)


def test_train_reports_labels_that_might_be_words():
    assert train_on_trees("(owls (hunt mice))").notes == snapshot(
        (
            "read `owls` and `hunt` as labels. If these are words, the trees have no labels: write a label after each `(`, as in `(NP (Det the) (N dog))`",
            "counted the rules in 1 tree",
        )
    )
