"""Replace uses of a nonterminal by its right-hand sides. Sentences keep their probabilities."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, product
from math import prod

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rhs, Rule
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.model import sum_rule_weights
from skeleta.grammar.probability.weights import (
    compute_float_weights,
    convert_to_float,
    is_nltk_distribution,
)
from skeleta.limits import MAX_OUTPUT_RULES, MAX_OUTPUT_SYMBOLS, MAX_RULE_LENGTH
from skeleta.syntax import Document

type SymbolUses = Mapping[int, Sequence[int]]
"""Positions in right-hand sides, by rule index."""


def find_nonterminal_uses(grammar: Grammar, name: str) -> SymbolUses:
    return {
        index: [position for position, symbol in enumerate(rule.rhs) if symbol == name]
        for index, rule in enumerate(grammar.rules)
        if name in rule.rhs
    }


def count_expanded_rules(grammar: Grammar, name: str, uses: SymbolUses) -> int:
    """Return how many rules result from inlining `name` at `uses`, including duplicates."""
    alternative_count = len(grammar.rule_indices_by_lhs[name])
    return sum(alternative_count ** len(positions) for positions in uses.values())


def build_inline_edit(document: Document, name: str, uses: SymbolUses | None = None) -> GrammarEdit:
    """Return the edit that inlines `name`. Parse trees lose the nodes of the inlined uses.

    The rules of `name` are deleted with its last use, unless it is one of `document.roots`.

    Args:
        document: The document to edit.
        name: A nonterminal.
        uses: The uses to inline, along with those in duplicate rules. The default is all of them.

    Raises:
        LimitError: The result would be too large.
        SkeletaError: The document has a syntax error, `name` is undefined, unused or recursive, or
            the weights cannot be combined.
    """
    document.require_no_syntax_errors()
    grammar = document.grammar
    if name not in grammar.rule_indices_by_lhs:
        raise SkeletaError(f"`{name}` has no rules to inline")
    definition_indices = grammar.rule_indices_by_lhs[name]
    all_uses = find_nonterminal_uses(grammar, name)
    is_recursive = not all_uses.keys().isdisjoint(definition_indices)
    if not all_uses:
        raise SkeletaError(f"no rule uses `{name}`")
    if not uses and is_recursive:
        raise SkeletaError(f"`{name}` is recursive, so only single uses of it can be inlined")
    uses = _include_duplicates(grammar, uses, all_uses) if uses else all_uses
    _enforce_limits(grammar, name, uses)
    if len({grammar.rules[index].weight is None for index in (*definition_indices, *uses)}) > 1:
        raise SkeletaError(
            f"some rules that define or use `{name}` have no probability: add it first"
        )

    expansions = defaultdict[int, list[Rule]](list)
    successors = defaultdict[int, list[Rule]](list)
    for index, positions in uses.items():
        for rule, chosen_indices in _iter_expansions(grammar, index, positions, definition_indices):
            expansions[index].append(rule)
            for chosen_index in set(chosen_indices):
                successors[chosen_index].append(rule)
    replace = dict(expansions)
    for lhs in dict.fromkeys(grammar.rules[index].lhs for index in uses):
        _merge_new_duplicates(grammar, lhs, replace)
        _require_valid_sum(grammar, lhs, replace, name)
    if uses == all_uses and name not in document.roots and not is_recursive:
        replace |= {index: [] for index in definition_indices}
    else:
        successors.clear()
    return GrammarEdit(replace, successors=successors | expansions, updates_example_counts=True)


def _include_duplicates(grammar: Grammar, uses: SymbolUses, all_uses: SymbolUses) -> SymbolUses:
    """Extend `uses` to duplicate rules, which would otherwise give each sentence a second tree."""
    rules = grammar.rules
    positions_by_rule = {(rules[index].lhs, rules[index].rhs): uses[index] for index in uses}
    return {
        index: list(positions)
        for index in all_uses
        if (positions := positions_by_rule.get((rules[index].lhs, rules[index].rhs)))
    }


def _enforce_limits(grammar: Grammar, name: str, uses: SymbolUses) -> None:
    rules = grammar.rules
    MAX_OUTPUT_RULES.check_size(len(rules) - len(uses) + count_expanded_rules(grammar, name, uses))
    max_growth = max(len(rules[index].rhs) for index in grammar.rule_indices_by_lhs[name]) - 1
    symbol_count = 0
    for index, positions in uses.items():
        max_length = len(rules[index].rhs) + max_growth * len(positions)
        MAX_RULE_LENGTH.check_size(max_length)
        symbol_count += count_expanded_rules(grammar, name, {index: positions}) * max_length
    MAX_OUTPUT_SYMBOLS.check_size(symbol_count)


def _iter_expansions(
    grammar: Grammar, rule_index: int, positions: Sequence[int], definition_indices: Sequence[int]
) -> Iterator[tuple[Rule, Sequence[int]]]:
    """Yield a rule for each choice of definitions at `positions`, with the chosen indices."""
    lhs, rhs, weight = grammar.rules[rule_index]
    parts: list[Rhs] = [(symbol,) for symbol in rhs]
    for chosen_indices in product(definition_indices, repeat=len(positions)):
        definitions = [grammar.rules[index] for index in chosen_indices]
        for position, definition in zip(positions, definitions, strict=True):
            parts[position] = definition.rhs
        factors = (definition.weight or Fraction(0) for definition in definitions)
        new_weight = None if weight is None else prod(factors, start=weight)
        yield Rule(lhs, tuple(chain.from_iterable(parts)), new_weight), chosen_indices


def _merge_new_duplicates(grammar: Grammar, lhs: str, replace: dict[int, list[Rule]]) -> None:
    """Merge each new rule of `lhs` in `replace` into an equal rule, adding their weights."""
    rule_indices = grammar.rule_indices_by_lhs[lhs]
    expanded_indices = [index for index in rule_indices if index in replace]
    location_by_rhs = {
        grammar.rules[index].rhs: (index, 0)
        for index in reversed(rule_indices)
        if index not in replace
    }
    for index in expanded_indices:
        new_rules, replace[index] = replace[index], []
        for rule in new_rules:
            if rule.rhs not in location_by_rhs:
                location_by_rhs[rule.rhs] = index, len(replace[index])
                replace[index].append(rule)
            elif rule.weight:
                target_index, offset = location_by_rhs[rule.rhs]
                targets = replace.setdefault(target_index, [grammar.rules[target_index]])
                targets[offset] = rule._replace(weight=sum_rule_weights([rule, targets[offset]]))


def _require_valid_sum(
    grammar: Grammar, lhs: str, replace: Mapping[int, list[Rule]], inlined_name: str
) -> None:
    """Raise if two sums that are within NLTK's tolerance multiply into one that is not."""
    old_weights = compute_float_weights(grammar)
    if not old_weights or not all(
        is_nltk_distribution(old_weights[name]) for name in (lhs, inlined_name)
    ):
        return
    new_weights = [
        convert_to_float(rule.weight)
        for index in grammar.rule_indices_by_lhs[lhs]
        for rule in replace.get(index, [grammar.rules[index]])
    ]
    if not is_nltk_distribution(new_weights):
        raise SkeletaError(
            f"the probabilities of `{lhs}` would not sum to 1 after inlining:"
            f" normalize `{lhs}` and `{inlined_name}` first"
        )
