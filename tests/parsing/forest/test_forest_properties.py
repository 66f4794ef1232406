"""The forest against brute force, on random grammars with ε-rules, cycles and duplicate rules."""

import math
from collections import Counter
from fractions import Fraction
from itertools import islice, product

import pytest
from hypothesis import given

from skeleta.grammar import Grammar, Terminal, Tree
from skeleta.parsing import parse
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import SHORT_SENTENCES

pytestmark = pytest.mark.usefixtures("interpreted_kernels")

MAX_TREE_COUNT = 60
MAX_ITERATIONS = 300


def compute_tree_probability(grammar, tree):
    """Also asserts that each node of `tree` matches the rule that it names."""
    probability = Fraction(1)
    for node in tree.iter_preorder():
        if isinstance(node, Tree):
            rhs = tuple(
                child.label if isinstance(child, Tree) else Terminal(child)
                for child in node.children
            )
            duplicates = [
                rule for rule in grammar.rules if (rule.lhs, rule.rhs) == (node.label, rhs)
            ]
            assert grammar.rules[node.rule_index] in duplicates
            probability *= sum(rule.weight for rule in duplicates)
    return probability


def compute_inside_fixpoint(grammar, words, combine):
    """Iterate the inside equations, with `combine` as addition. None if they do not converge."""
    rule_weights = Counter()
    for lhs, rhs, weight in grammar.rules:
        rule_weights[lhs, rhs] += float(weight)
    substrings = {words[start:end] for end in range(len(words) + 1) for start in range(end + 1)}
    inside = {}
    for _ in range(MAX_ITERATIONS):
        next_inside = {}
        for (lhs, rhs), weight in rule_weights.items():
            prefixes = [((), weight)]
            for symbol in rhs:
                is_terminal = isinstance(symbol, Terminal)
                yields = {(symbol.word,): 1} if is_terminal else inside.get(symbol, {})
                prefixes = [
                    (left + right, left_weight * right_weight)
                    for (left, left_weight), (right, right_weight) in product(
                        prefixes, yields.items()
                    )
                    if left + right in substrings
                ]
            weight_by_yield = next_inside.setdefault(lhs, {})
            for substring, value in prefixes:
                weight_by_yield[substring] = combine([weight_by_yield.get(substring, 0), value])
        if next_inside == inside:
            return inside.get(grammar.start, {}).get(words, 0)
        inside = next_inside
    return None


@given(generate_grammars())
def test_count_and_trees_match_brute_force(grammar):
    expected_counts = count_trees_by_sentence(grammar, 3, max_count=MAX_TREE_COUNT)
    for words in SHORT_SENTENCES:
        forest = parse(grammar, words)
        assert min(forest.count, MAX_TREE_COUNT) == expected_counts.get(words, 0)
        trees = [tree for tree, _ in islice(forest.trees(), MAX_TREE_COUNT)]
        assert len(set(trees)) == len(trees) == expected_counts.get(words, 0)
        assert all(tuple(tree.words()) == words and tree.label == "S" for tree in trees)
        sizes = [sum(1 for _ in tree.iter_preorder()) for tree in trees]
        assert sizes == sorted(sizes)


@given(generate_grammars(weighted=True))
def test_probabilities_match_fixpoint_iteration(grammar):
    for words in count_trees_by_sentence(grammar, 3):
        forest = parse(grammar, words)
        parses = list(islice(forest.trees(), 20))
        expected = [float(compute_tree_probability(grammar, tree)) for tree, _ in parses]
        assert [math.exp(log) for _, log in parses] == pytest.approx(expected)
        assert expected == pytest.approx(sorted(expected, reverse=True))
        assert expected[0] == pytest.approx(compute_inside_fixpoint(grammar, words, max))
        if (total := compute_inside_fixpoint(grammar, words, sum)) is not None:
            assert math.exp(forest.log_probability) == pytest.approx(total)


@given(generate_grammars(weighted=True))
def test_rule_counts_match_finite_differences(grammar):
    """The expected count of a rule is d log(total probability) / d log(weight)."""
    damped_rules = [rule._replace(weight=rule.weight * Fraction(9, 10)) for rule in grammar.rules]
    step = Fraction(1, 10**7)
    for words in islice(count_trees_by_sentence(grammar, 3), 3):
        forest = parse(Grammar("S", tuple(damped_rules)), words)
        counts = forest.rule_counts()
        for index, rule in enumerate(damped_rules):
            perturbed_rules = list(damped_rules)
            perturbed_rules[index] = rule._replace(weight=rule.weight * (1 + step))
            perturbed_forest = parse(Grammar("S", tuple(perturbed_rules)), words)
            derivative = (perturbed_forest.log_probability - forest.log_probability) / step
            assert counts.get(index, 0) == pytest.approx(derivative, rel=1e-4, abs=1e-6)
