import pytest
from hypothesis import assume, given, settings
from inline_snapshot import snapshot

import skeleta
from skeleta.budget import UNLIMITED, Budget
from skeleta.comparison import compare_grammars
from skeleta.comparison.shapes import ShapeComparator
from skeleta.grammar import Rule, Terminal, Tree
from skeleta.grammar.characters import align_character_sets
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.syntax.ebnf.expressions import (
    TEXTS,
    count_parses,
    format_gbnf,
    generate_definitions,
    read_document,
)

SMALL_GRAMMARS = generate_grammars(nonterminals="SA", max_rules=4, max_rank=2)


def list_rules(tree):
    return [
        Rule(
            node.label,
            tuple(
                Terminal(item) if isinstance(item, str) else item.label for item in node.children
            ),
        )
        for node in tree.iter_preorder()
        if isinstance(node, Tree)
    ]


@settings(max_examples=25)
@given(SMALL_GRAMMARS, SMALL_GRAMMARS)
def test_exclusive_sentences_agree_with_brute_force(first, second):
    comparison = compare_grammars(first, second, Budget(1))
    languages = [set(count_trees_by_sentence(grammar, 4)) for grammar in (first, second)]
    for index, grammar in enumerate((first, second)):
        expected = languages[index] - languages[1 - index]
        trees = comparison.exclusive_sentences[index]
        short_sentences = {
            tuple(item.tree.words()) for item in trees if len(item.tree.words()) <= 4
        }
        assert short_sentences <= expected
        assert bool(short_sentences) == bool(expected)
        for item in trees:
            assert set(item.rules.values()) <= set(list_rules(item.tree)) <= set(grammar.rules)


def test_report_blames_rules_in_both_directions():
    documents = [
        skeleta.load("S -> NP V\nNP -> 'owls' | 'mice'\nV -> 'hoot' | 'run'"),
        skeleta.load("S -> NP V\nNP -> 'owls' | 'old' NP\nV -> 'hoot' | 'run'"),
    ]
    comparison = skeleta.compare(*documents)
    assert comparison.only_in_first == ["mice hoot", "mice run"]
    assert comparison.format_report(["a", "b"], documents) == snapshot(
        [
            "Structure: different.",
            "Sentences: different.",
            "  Only a accepts:",
            "    mice hoot",
            "      (S (NP mice) (V hoot))",
            "      a:2: NP -> 'mice'",
            "    mice run",
            "  Only b accepts:",
            "    old owls hoot",
            "      (S (NP old (NP owls)) (V hoot))",
            "      b:2: NP -> 'old' NP",
            "    old old owls hoot",
            "    old old old owls hoot",
            "    old old old old owls hoot",
            "    old old old old old owls hoot",
        ]
    )


def test_report_blames_rule_of_grammar_with_other_names():
    comparison = skeleta.compare(
        "S -> A B\nA -> 'a'\nB -> 'b'", "T -> X Y\nX -> 'a'\nY -> 'b' | 'b' 'b'"
    )
    [exclusive] = comparison.exclusive_sentences[1]
    assert list(map(str, exclusive.rules.values())) == ["Y -> 'b' 'b'"]
    assert comparison.only_in_first == []


def test_report_does_not_blame_rule_for_spelling_of_its_operators():
    first = skeleta.load("n = 1*d\nd = %x30-39\n", notation="abnf")
    second = skeleta.load('n = 1*d / "-" n\nd = %x30-37\n', notation="abnf")
    trees = skeleta.compare(first, second).exclusive_sentences[1]
    assert {index for tree in trees for index in tree.rules} == {1}


@pytest.mark.parametrize(
    ("first", "second", "expected_skeleton"),
    [
        ("S -> A+ 'b'\nA -> 'a'", "S -> A A* 'b'\nA -> 'a'", None),
        ("S -> 'a' 'b'?", "S -> 'a' | 'a' 'b'", None),
        ("S -> ('a' 'b')* 'a'", "S -> 'a' ('b' 'a')*", None),
        ("S -> 'x' ('a' | 'b' 'c')+", "S -> 'x' G+\nG -> 'a' | 'b' 'c'", "(σ x a)"),
        ("S -> 'a'* U", "S -> 'a'? U", "(σ a a (U))"),
    ],
)
@pytest.mark.filterwarnings("ignore:undefined nonterminal")
def test_operators_add_no_node_to_the_structure(first, second, expected_skeleton):
    comparison = skeleta.compare(first, second)
    witness = comparison.structure_witness
    assert comparison.structure == ("different" if expected_skeleton else "same")
    assert (witness and str(witness.skeleton)) == expected_skeleton
    if witness:
        assert witness.size == len(list(witness.skeleton.iter_preorder()))
        assert comparison.exclusive_skeletons[0].rules == {0: skeleta.load(first).grammar.rules[0]}


def collect_shapes(document, texts):
    reports = (skeleta.parse(document, text, top=40) for text in texts)
    return {str(item.tree.skeleton()) for report in reports for item in report.parses}


@settings(max_examples=12)
@given(generate_definitions(), generate_definitions())
def test_structure_with_operators_agrees_with_printed_trees(first, second):
    documents = [read_document(format_gbnf(item), "gbnf") for item in (first, second)]
    grammars = align_character_sets(*(item.grammar for item in documents))
    comparator = ShapeComparator(*grammars, UNLIMITED)
    if witness := comparator.witness:
        text = "".join(witness.skeleton.words())
        assume(all(skeleta.parse(item, text, top=0).count <= 40 for item in documents))
        has_shape = [str(witness.skeleton) in collect_shapes(item, [text]) for item in documents]
        assert has_shape == [witness.only_in == 0, witness.only_in == 1]
    else:
        assume(all(count <= 40 for item in documents for count in count_parses(item).values()))
        assert collect_shapes(documents[0], TEXTS) == collect_shapes(documents[1], TEXTS)
