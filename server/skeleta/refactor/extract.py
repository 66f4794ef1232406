"""Extract symbols or alternatives into a new nonterminal.

Sentences keep their probabilities and their numbers of parse trees. Duplicate rules count as one
rule, so a selection in one of them applies to all.
"""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rhs, Rule
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.grammar.model import sum_rule_weights
from skeleta.grammar.probability.weights import build_distribution
from skeleta.grammar.transform.duplicates import find_equal_rules
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.refactor.names import collect_used_names
from skeleta.syntax import Document
from skeleta.text.span import Span


class SymbolSelection(NamedTuple):
    """Consecutive `symbols` of one right-hand side, from the index `start`."""

    rule_index: int
    start: int
    symbols: Rhs


class RuleSelection(NamedTuple):
    """Several entire rules of one nonterminal."""

    rule_indices: Sequence[int]


def find_selection(document: Document, span: Span) -> SymbolSelection | RuleSelection | None:
    """Return what `span` selects, if it can be extracted. A partly selected symbol is selected."""
    if span.start == span.end:
        return None
    rules = document.grammar.rules
    rule_indices = document.find_rules_in(span)
    if len({rules[index].lhs for index in rule_indices}) != 1:
        return None
    positions_by_rule = {}
    for index in rule_indices:
        positions = _find_overlapping(document.get_rule_origin(index).symbols, span)
        if positions or not rules[index].rhs:
            positions_by_rule[index] = positions
    if len(positions_by_rule) == 1:
        [(index, positions)] = positions_by_rule.items()
        symbols = tuple(rules[index].rhs[position] for position in positions)
        return SymbolSelection(index, positions[0], symbols) if symbols else None
    has_entire_rules = all(
        len(positions) == len(rules[index].rhs) for index, positions in positions_by_rule.items()
    )
    return (
        RuleSelection(list(positions_by_rule)) if positions_by_rule and has_entire_rules else None
    )


def _find_overlapping(symbol_spans: Sequence[Span], selection: Span) -> list[int]:
    return [
        position
        for position, span in enumerate(symbol_spans)
        if span.start < selection.end and selection.start < span.end
    ]


def find_matching_sequences(grammar: Grammar, selection: SymbolSelection) -> dict[int, list[int]]:
    """Return, by rule index, the starts of the non-overlapping matches that include `selection`."""
    symbols = selection.symbols
    starts_by_rule = {
        index: list(_iter_matches(rule.rhs, symbols, 0, len(rule.rhs)))
        for index, rule in enumerate(grammar.rules)
        if symbols[0] in rule.rhs
        and (not is_helper(rule.lhs) or is_helper(rule.lhs, HelperKind.GROUP))
    }
    rhs = grammar.rules[selection.rule_index].rhs
    for index in find_equal_rules(grammar, selection.rule_index):
        starts_by_rule[index] = [
            *_iter_matches(rhs, symbols, 0, selection.start),
            *_iter_matches(rhs, symbols, selection.start, len(rhs)),
        ]
    return {index: starts for index, starts in starts_by_rule.items() if starts}


def _iter_matches(rhs: Rhs, symbols: Rhs, start: int, end: int) -> Iterator[int]:
    """Yield the start of each leftmost non-overlapping match of `symbols` in `rhs[start:end]`."""
    position = start
    while position + len(symbols) <= end:
        if rhs[position] == symbols[0] and rhs[position : position + len(symbols)] == symbols:
            yield position
            position += len(symbols)
        else:
            position += 1


def build_extract_edit(document: Document, span: Span, *, everywhere: bool = False) -> GrammarEdit:
    """Return the edit that extracts the selection. Parse trees gain a node for each use.

    Args:
        document: The document to edit.
        span: Symbols of one rule, or entire rules of one nonterminal.
        everywhere: Whether to replace the selected symbols in every other rule too.

    Raises:
        SkeletaError: The document has a syntax error, `span` cannot be extracted, or only some of
            the selected rules have a weight.
    """
    document.require_no_syntax_errors()
    grammar = document.grammar
    match find_selection(document, span):
        case SymbolSelection(rule_index, start, symbols) as selection:
            if everywhere:
                starts_by_rule = find_matching_sequences(grammar, selection)
            else:
                starts_by_rule = {index: [start] for index in find_equal_rules(grammar, rule_index)}
            rule = grammar.rules[rule_index]
            weight = None if rule.weight is None else Fraction(1)
            new_rule = Rule(_make_part_name(document, rule.lhs), symbols, weight)
            return _extract_symbols(grammar, starts_by_rule, new_rule)
        case RuleSelection(rule_indices):
            name = _make_part_name(document, grammar.rules[rule_indices[0]].lhs)
            return _extract_rules(grammar, rule_indices, name)
        case _:
            raise SkeletaError("select symbols of one rule, or entire rules of one nonterminal")


def _make_part_name(document: Document, lhs: str) -> str:
    return make_fresh_name(f"{lhs}{document.name_separator}part", collect_used_names(document))


def _extract_symbols(
    grammar: Grammar, starts_by_rule: Mapping[int, Sequence[int]], new_rule: Rule
) -> GrammarEdit:
    replace = {}
    for index, starts in starts_by_rule.items():
        rhs = list(grammar.rules[index].rhs)
        for start in reversed(starts):
            rhs[start : start + len(new_rule.rhs)] = [new_rule.lhs]
        replace[index] = [grammar.rules[index]._replace(rhs=tuple(rhs))]
    successors = {index: [*rules, new_rule] for index, rules in replace.items()}
    return GrammarEdit(replace=replace, append=[new_rule], successors=successors)


def _extract_rules(grammar: Grammar, selected_indices: Sequence[int], name: str) -> GrammarEdit:
    """Move rules to the new nonterminal `name`, whose use has their total probability."""
    lhs = grammar.rules[selected_indices[0]].lhs
    selected_rhs = {grammar.rules[index].rhs for index in selected_indices}
    rule_indices = [
        index
        for index in grammar.rule_indices_by_lhs[lhs]
        if grammar.rules[index].rhs in selected_rhs
    ]
    rules = [grammar.rules[index] for index in rule_indices]
    weights: Sequence[Fraction | None] = [rule.weight for rule in rules]
    total_weight = None
    if None not in weights:
        total_weight = min(sum_rule_weights(rules), Fraction(1))  # NLTK rejects a greater weight.
        weights = build_distribution(weights)
    elif any(weight is not None for weight in weights):
        raise SkeletaError(f"some selected rules of `{lhs}` have no probability: add it first")
    unit_rule = Rule(lhs, (name,), total_weight)
    moved_rules = [
        Rule(name, rule.rhs, weight) for rule, weight in zip(rules, weights, strict=True)
    ]
    replace: dict[int, list[Rule]] = {index: [] for index in rule_indices}
    replace[selected_indices[0]] = [unit_rule]
    successors = {
        index: [unit_rule, rule] for index, rule in zip(rule_indices, moved_rules, strict=True)
    }
    return GrammarEdit(replace=replace, append=moved_rules, successors=successors)
