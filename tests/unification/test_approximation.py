"""The analyses that rest on instantiation, against the feature parser on every short sentence."""

from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import skeleta
from skeleta.budget import UNLIMITED
from skeleta.errors import UnboundedStructureError
from skeleta.grammar import Tree
from skeleta.parsing import next_words, parse
from skeleta.unification.approximation import iter_approximations
from skeleta.unification.inapplicable_rules import find_inapplicable_rules
from skeleta.unification.projection import find_passive_features
from tests.unification.support import (
    AGREEMENT,
    COUNTER,
    SEMANTICS,
    SHORT_SENTENCES,
    UNBOUNDED,
    generate_grammar,
    read_features,
)

GRAMMARS = st.integers(0, 10**9).map(lambda seed: read_features(generate_grammar(seed)).grammar)


@settings(max_examples=settings().max_examples // 2 + 1)
@given(GRAMMARS)
def test_generation_yields_exactly_the_sentences_that_parse(grammar):
    sentences = list(skeleta.generate(grammar, max_length=3))
    assert sorted(sentences) == sorted(w for w in SHORT_SENTENCES if parse(grammar, w).accepted)
    assert sentences == sorted(sentences, key=len)


@settings(max_examples=settings().max_examples // 2 + 1)
@given(GRAMMARS)
def test_approximation_preserves_ambiguity(grammar):
    approximations = iter_approximations(grammar, "S", UNLIMITED, preserves_ambiguity=True)
    instance = next(instance for instance, length in approximations if length >= 3)
    for words in SHORT_SENTENCES:
        assert parse(instance, words).count >= parse(grammar, words).count


@settings(max_examples=settings().max_examples // 4 + 1)
@given(GRAMMARS)
def test_inapplicable_rule_is_in_no_tree(grammar):
    trees = (tree for words in SHORT_SENTENCES for tree, _ in parse(grammar, words).trees())
    nodes = (node for tree in trees for node in tree.iter_preorder() if isinstance(node, Tree))
    inapplicable_indices = {rule.rule_index for rule in find_inapplicable_rules(grammar)}
    assert inapplicable_indices.isdisjoint(node.rule_index for node in nodes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SEMANTICS, {"SEM"}),
        (AGREEMENT, set()),
        ("S -> A[F=p]\nA[F=?x] -> B[G=?x]\nB[G=q, H=r] -> 'a'", {"H"}),
        ("S -> A[F=[G=?x]]\nA[F=[G=p]] -> 'a'", {"F"}),
        ("S -> A[F=[G=?x]]\nA[F=p] -> 'a'", set()),
    ],
)
def test_passive_features_never_block_unification(text, expected):
    assert find_passive_features(read_features(text).grammar) == expected


def test_generation_continues_without_finite_instantiation():
    sentences = islice(skeleta.generate(read_features(COUNTER)), 3)
    assert list(map("".join, sentences)) == ["abc", "aabbcc", "aaabbbccc"]


@pytest.mark.parametrize("text", [AGREEMENT, SEMANTICS, COUNTER])
def test_sampled_sentences_parse(text):
    grammar = read_features(text).grammar
    sentences = list(islice(skeleta.generate(grammar, seed=3, max_length=12), 20))
    assert len(set(sentences)) > 1
    assert all(parse(grammar, words).accepted for words in sentences)


def test_generation_with_unbounded_structures_is_undecided():
    with pytest.raises(UnboundedStructureError, match="grow without bound"):
        list(skeleta.generate(read_features(UNBOUNDED)))


def test_next_words_agree():
    assert next_words(read_features(AGREEMENT).grammar, ["these"]) == ["owls", "voles"]
