import pytest
from hypothesis import given

from skeleta.parsing import parse
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import parse_text

pytestmark = pytest.mark.usefixtures("interpreted_kernels")


def list_shares(choice_point):
    return [alternative.share for alternative in choice_point.alternatives]


def test_choices_describe_attachment(astronomer_forest):
    [choice_point] = astronomer_forest.choices()
    assert (choice_point.label, choice_point.begin, choice_point.end) == ("VP", 1, 6)
    assert list_shares(choice_point) == pytest.approx([0.6, 0.4])
    assert choice_point.description == '"with telescope" goes with "saw", or with "an astronomer"'


@pytest.mark.parametrize(
    ("grammar_text", "sentence", "description"),
    [
        ("N -> N N | 'a' | 'b' | 'c'", "a b c", '"c" goes with "b", or with "a b"'),
        (
            "N -> N P | 'owls' | 'barns' | 'farms'\nP -> 'in' N",
            "owls in barns in farms",
            '"in farms" goes with "barns", or with "owls in barns"',
        ),
        ("S -> A | B\nA -> 'x'\nB -> 'x'", "x", '"x" as `S` is `A`, or `B`'),
        ("E -> E '-' E | 'n' | 'm' | 'k'", "n - m - k", '"- k" goes with "m", or with "n - m"'),
        (
            "S -> 'if' S | 'if' S 'else' S | 'go' | 'stop'",
            "if if go else stop",
            '"else stop" goes with "if go", or with "if if go"',
        ),
        (
            "S -> O O 'x'\nO -> 'y' |",
            "y x",
            '"y x" as `S` is an empty `O` + `O` "y" + "x", or `O` "y" + an empty `O` + "x"',
        ),
    ],
)
def test_choices_describe_first_two_alternatives(grammar_text, sentence, description):
    assert parse_text(grammar_text, sentence).choices()[0].description == description


def test_choices_are_ordered_by_share_of_second_alternative():
    grammar_text = "S -> A [0.99] | B [0.01]\nA -> B [0.5] | 'x' [0.5]\nB -> 'x' [1.0]"
    assert [choice.label for choice in parse_text(grammar_text, "x").choices()] == ["A", "S"]


def test_shares_count_trees_without_weights():
    choice_point = parse_text("N -> N N | 'x'", "x x x x").choices()[0]
    assert list_shares(choice_point) == pytest.approx([2 / 5, 2 / 5, 1 / 5])


def test_shares_are_none_for_infinitely_many_trees():
    assert list_shares(parse_text("S -> S | 'x'", "x").choices()[0]) == [None, None]


@given(generate_grammars(weighted=True))
def test_choices_exist_iff_sentence_is_ambiguous(grammar):
    for words, tree_count in count_trees_by_sentence(grammar, 3).items():
        choice_points = parse(grammar, words).choices()
        assert bool(choice_points) == (tree_count > 1)
        for choice in choice_points:
            trees = [alternative.tree for alternative in choice.alternatives]
            assert len(set(trees)) == len(trees) > 1
            assert all(tuple(tree.words()) == words[choice.begin : choice.end] for tree in trees)
            if len(trees) < 8:
                assert sum(list_shares(choice)) == pytest.approx(1)
