"""Left binarization of a grammar's productive rules, through a prefix trie for each nonterminal.

A *label* is an integer that stands for a terminal, a nonterminal, or a proper prefix of the
right-hand sides of one nonterminal. A prefix corresponds to all dotted rules `A -> α • β` with the
same `A` and `α`. The rule `A -> x y z` becomes three binary rules:

    [x] -> EMPTY_PREFIX x        [x y] -> [x] y        A -> [x y] z

The first two are shared with the other rules of `A` that start with `x y`. Only the last has the
index and the weight of the original rule. Parse trees and binarized derivations correspond one to
one.
"""

from array import array
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Final, NamedTuple

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Symbol
from skeleta.grammar.analysis.fixpoints import compute_nullable, compute_productive
from skeleta.parsing.engine.numeric.arrays import IntArray

EMPTY_PREFIX: Final = 0
"""The label of the empty prefix. An ε-rule becomes `A -> EMPTY_PREFIX EMPTY_PREFIX`."""

NO_RULE: Final = -1
"""The `rule_index` of a binary rule whose left-hand side is a prefix."""

_RULES_PER_BUDGET_CHECK = 1024


class BinaryRules(NamedTuple):
    """The rules `lhs -> left right` as parallel arrays. `left` is a prefix and `right` a symbol."""

    lhs: IntArray
    left: IntArray
    right: IntArray
    rule_index: IntArray
    """The index in `Grammar.rules` of the rule that this one completes, or `NO_RULE`."""


class BinarizedGrammar(NamedTuple):
    """Labels are numbered in the order `EMPTY_PREFIX`, terminals, nonterminals, prefixes."""

    symbols: Sequence[Symbol]
    """The symbol of each label below `first_prefix`."""
    label_by_symbol: Mapping[Symbol, int]
    first_nonterminal: int
    first_prefix: int
    binary_rules: BinaryRules
    owner: IntArray
    """By label: the nonterminal whose trie contains a prefix, or the label itself for a symbol."""
    is_nullable: bytearray
    """By label."""
    rule_weights: Mapping[int, Fraction | None]
    """The weight of each distinct rule, by its index in `Grammar.rules`."""

    @property
    def label_count(self) -> int:
        return len(self.owner)


def build_binarized_grammar(grammar: Grammar, budget: Budget) -> BinarizedGrammar:
    """Binarize the distinct productive rules of `grammar`, so every prefix can be completed."""
    budget.raise_if_expired()
    productive, nullable = compute_productive(grammar), compute_nullable(grammar)
    budget.raise_if_expired()
    nonterminals = [name for name in grammar.nonterminals if name in productive]
    symbols: list[Symbol] = ["", *grammar.terminals, *nonterminals]
    label_by_symbol = {
        symbol: label for label, symbol in enumerate(symbols) if label != EMPTY_PREFIX
    }
    owner = list(range(len(symbols)))
    is_nullable = bytearray([True, *(symbol in nullable for symbol in symbols[1:])])

    interleaved_fields: list[int] = []  # The four fields of each binary rule in turn.
    trie: dict[tuple[int, int], int] = {}  # The root of a nonterminal's trie is its own label.
    for rule_index in grammar.distinct_rule_weights:
        if rule_index % _RULES_PER_BUDGET_CHECK == 0:
            budget.raise_if_expired()
        lhs, rhs, _ = grammar.rules[rule_index]
        try:
            lhs_label = label_by_symbol[lhs]
            rhs_labels = [label_by_symbol[symbol] for symbol in rhs]
        except KeyError:  # The rule has an unproductive nonterminal.
            continue
        last_label = rhs_labels.pop() if rhs_labels else EMPTY_PREFIX
        left = EMPTY_PREFIX
        for right in rhs_labels:
            trie_node = lhs_label if left == EMPTY_PREFIX else left
            prefix = trie.setdefault((trie_node, right), len(owner))
            if prefix == len(owner):
                owner.append(lhs_label)
                is_nullable.append(is_nullable[left] & is_nullable[right])
                interleaved_fields += (prefix, left, right, NO_RULE)
            left = prefix
        interleaved_fields += (lhs_label, left, last_label, rule_index)

    fields = array("i", interleaved_fields)
    return BinarizedGrammar(
        symbols,
        label_by_symbol,
        first_nonterminal=len(symbols) - len(nonterminals),
        first_prefix=len(symbols),
        binary_rules=BinaryRules(fields[0::4], fields[1::4], fields[2::4], fields[3::4]),
        owner=array("i", owner),
        is_nullable=is_nullable,
        rule_weights=grammar.distinct_rule_weights,
    )
