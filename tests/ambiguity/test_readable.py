from itertools import islice

import pytest
from hypothesis import given
from inline_snapshot import snapshot

from skeleta.ambiguity import decide_ambiguity, group_causes_by_rule, improve_witnesses
from skeleta.budget import UNLIMITED, Budget
from skeleta.generation.enumeration import iter_shortest_sentences
from skeleta.grammar import Tree
from skeleta.syntax import Example, read
from skeleta.text.span import Span
from tests.ambiguity.helpers import (
    assert_valid_witness,
    build_counting_budget,
    generate_mixed_grammars,
)
from tests.oracles import count_trees_by_sentence


def find_improved_result(text, budget=UNLIMITED, **options):
    document = read(text)
    result = decide_ambiguity(document.grammar, UNLIMITED)
    return improve_witnesses(
        document.grammar, result, budget, examples=document.examples, **options
    )


def list_displayed_sentences(text, budget=UNLIMITED):
    causes = find_improved_result(text, budget).causes
    return [" ".join(cause.display.display_words) for cause in causes]


def collect_rule_uses(tree, start=0):
    """Return the rule index, start and end of each node, by recursion."""
    uses, end = [], start
    for child in tree.children:
        if isinstance(child, Tree):
            uses += collect_rule_uses(child, end)
        end += len(child.words()) if isinstance(child, Tree) else 1
    return [*uses, (tree.rule_index, start, end)]


@given(generate_mixed_grammars())
def test_readable_witness_is_ambiguous_and_uses_attributed_rule(grammar):
    result = decide_ambiguity(grammar, build_counting_budget(300))
    examples = [
        Example(Span(0, 0, 0, 0), None, words, (), expected=True)
        for words in islice(iter_shortest_sentences(grammar, max_length=5), 8)
    ]
    improved = improve_witnesses(grammar, result, examples=examples)
    assert_valid_witness(grammar, improved)
    assert [(cause.key, len(cause.witness)) for cause in improved.causes] == [
        (cause.key, len(cause.witness)) for cause in result.causes
    ]
    tree_counts = count_trees_by_sentence(grammar, 5) if result.causes else {}
    for rule_index, causes in group_causes_by_rule(grammar, improved.causes):
        for cause in causes:
            assert len(cause.display.words) > 5 or tree_counts[cause.display.words] > 1
            first, second = map(collect_rule_uses, cause.sentence_trees)
            assert rule_index in {use[0] for use in first + second}
            assert cause.differing_rule_indices == sorted(
                {use[0] for use in first + second if first.count(use) != second.count(use)}
            )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("E -> E '+' E | E '-' E | E '*' E | 'x'", "x + x * x"),
        ("E -> E '*' E | E '/' E | E '+' E | 'x'", "x * x + x"),
        (
            "E -> E Plus E | E Minus E | E Times E | 'x'\nPlus -> '+'\nMinus -> '-'\nTimes -> '*'",
            "x + x * x",
        ),
        ("E -> E '+' E | E '-' E | 'x'", "x + x - x"),
    ],
)
def test_precedence_witness_uses_operators_of_different_levels(text, expected):
    result = find_improved_result(text)
    assert_valid_witness(read(text).grammar, result)
    [cause] = [cause for cause in result.causes if cause.kind == "operator precedence"]
    assert " ".join(cause.witness) == expected


def test_precedence_witness_avoids_resolved_operators():
    text = "E -> E '+' E | E '-' E | E '*' E | 'x'"
    result = find_improved_result(text, is_resolved=lambda first, _: "*" in first.words())
    assert result.witness == ("x", "+", "x", "-", "x")


NOUN_PHRASES = """
NP -> 'it' | 'the' N | NP P NP
N -> 'x' | 'owl' | 'barn' | 'hill'
P -> 'of' | 'in' | 'on'
"""


@pytest.mark.parametrize(
    ("examples", "expected"),
    [
        ("", "it of it in it"),
        ("#> the owl in the barn on the hill", "the owl in the barn on the hill"),
        ("#> the owl in the barn\n#> the hill on it", snapshot("it on the hill in the owl")),
        ("#> 0 : the owl in the barn on the hill", "it of it in it"),
        ("#> unknown words\n#Missing> it", "it of it in it"),
    ],
)
def test_readable_witness_comes_from_examples(examples, expected):
    assert list_displayed_sentences(NOUN_PHRASES + examples) == [expected]


def test_readable_witness_ignores_examples_without_budget():
    text = f"{NOUN_PHRASES}#> the owl in the barn on the hill"
    assert list_displayed_sentences(text, Budget(0)) == ["it of it in it"]


@pytest.mark.parametrize(
    ("lexicon", "expected"),
    [
        ("NAME -> 'o'\nOP -> 'q'", "NAME OP NAME OP NAME"),
        ("NAME -> 'owls'\nOP -> 'and'", "owls and owls and owls"),
        ("NAME -> 'I'\nOP -> '+'", "I + I + I"),
        ("NAME -> 'o' | 'p'\nOP -> 'q'", "o OP p OP o"),
    ],
)
def test_readable_witness_names_tokens_but_not_words(lexicon, expected):
    assert list_displayed_sentences(f"E -> E OP E | NAME\n{lexicon}") == [expected]
