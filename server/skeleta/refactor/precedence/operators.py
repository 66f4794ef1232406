"""Classifying the rules of a nonterminal as operators of precedence levels, and operands."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from skeleta.grammar import Grammar, Rhs, Rule, Terminal
from skeleta.grammar.probability.weights import normalize_weights
from skeleta.refactor.precedence.conventions import (
    COMPARISON,
    CONVENTIONS,
    EQUALITY,
    UNKNOWN_INFIX,
    Associativity,
    Convention,
    Fixity,
    find_convention,
)


class Alternative(NamedTuple):
    """An operand, or an operator without its outer operands.

    Attributes:
        symbols: The right-hand side of an operand, or the symbols of an operator.
        probability: Its share of the nonterminal's weight. Meaningless in an unweighted grammar.
        rule_index: The rule that it comes from.
    """

    symbols: Rhs
    probability: Fraction
    rule_index: int


class OperatorLevel(NamedTuple):
    name: str
    fixity: Fixity
    associativity: Associativity | None
    operators: Sequence[Alternative]


class OperatorFamily(NamedTuple):
    """The rules of an expression nonterminal `E`. A rule `E -> E` adds no sentence and is omitted.

    Attributes:
        levels: The operators, from the loosest level to the tightest.
        operands: The rules that neither start nor end with `E`.
        expanded_names: The preterminals that were replaced by their alternatives, because those
            belong to different levels.
        mixed_words: The terminals that match operators of different levels. Rules cannot separate
            those operators.
    """

    levels: Sequence[OperatorLevel]
    operands: Sequence[Alternative]
    expanded_names: frozenset[str]
    mixed_words: Sequence[str]

    @property
    def is_complete(self) -> bool:
        """Whether there is an operand and an infix operator."""
        return bool(self.operands) and any(level.fixity is Fixity.INFIX for level in self.levels)


type _Expansion = Mapping[Rhs, tuple[Convention, Fraction]]
"""The operators that replace one operator, each with its level and conditional probability."""


def classify_operators(
    grammar: Grammar, name: str, spellings: Mapping[str, Sequence[str]] | None = None
) -> OperatorFamily:
    """Return the operator levels and operands among the distinct rules of `name`.

    `spellings` has the operators that each terminal denotes. By default it denotes its word.
    """
    spellings = spellings or {word: [word] for (word,) in grammar.terminals}
    expander = _OperatorExpander(grammar, name, spellings)
    operands = []
    operators_by_level = defaultdict[tuple[int, int], dict[Rhs, Alternative]](dict)
    for rule_index, probability in _compute_probabilities(grammar, name).items():
        rule = grammar.rules[rule_index]
        if rule.rhs == (name,):
            continue
        fixity, symbols = _split_operator(rule)
        if fixity is None:
            operands.append(Alternative(symbols, probability, rule_index))
            continue
        for operator, (convention, factor) in expander.expand_operator(fixity, symbols).items():
            tie_breaker = rule_index if convention is UNKNOWN_INFIX else 0
            operators = operators_by_level[CONVENTIONS.index(convention), tie_breaker]
            equal = operators.get(operator, Alternative(operator, Fraction(0), rule_index))
            operators[operator] = equal._replace(
                probability=equal.probability + probability * factor
            )
    levels: list[OperatorLevel] = []
    for (rank, _), operators in sorted(operators_by_level.items()):
        convention = CONVENTIONS[rank]
        number = str(len(levels) + 1) if convention is UNKNOWN_INFIX else ""
        levels.append(
            OperatorLevel(
                convention.name + number,
                convention.fixity,
                convention.associativity,
                list(operators.values()),
            )
        )
    return OperatorFamily(
        levels, operands, frozenset(expander.expanded_names), expander.mixed_words
    )


def _compute_probabilities(grammar: Grammar, name: str) -> dict[int, Fraction]:
    """Return the share of each distinct rule of `name` in its total weight, by rule index."""
    weights = grammar.distinct_rule_weights
    indices = [index for index in grammar.rule_indices_by_lhs.get(name, ()) if index in weights]
    shares = normalize_weights([weights[index] or Fraction(0) for index in indices])
    return dict(zip(indices, shares, strict=True))


def _split_operator(rule: Rule) -> tuple[Fixity | None, Rhs]:
    """Return the fixity of `rule`, or None for an operand, and its `Alternative.symbols`."""
    has_left_operand, has_right_operand = rule.rhs[:1] == (rule.lhs,), rule.rhs[-1:] == (rule.lhs,)
    if has_left_operand and has_right_operand:
        return Fixity.INFIX, rule.rhs[1:-1]
    if has_left_operand:
        return Fixity.POSTFIX, rule.rhs[1:]
    if has_right_operand:
        return Fixity.PREFIX, rule.rhs[:-1]
    return None, rule.rhs


class _OperatorExpander:
    """Looks through preterminals such as `Op -> '+' | '*'` to find the level of an operator."""

    def __init__(
        self, grammar: Grammar, expression_name: str, spellings: Mapping[str, Sequence[str]]
    ) -> None:
        self._grammar = grammar
        self._expression_name = expression_name
        self._spellings = spellings
        self._vocabulary = {spelling for items in spellings.values() for spelling in items}
        self.expanded_names: set[str] = set()
        self.mixed_words: list[str] = []

    def expand_operator(self, fixity: Fixity, symbols: Rhs) -> _Expansion:
        """Return the fewest operators, each of one level, that together equal `symbols`."""
        expansions: dict[Rhs, _Expansion] = {}
        for name in self._sort_preterminals(symbols):
            merged: dict[Rhs, tuple[Convention, Fraction]] = {}
            for index, probability in _compute_probabilities(self._grammar, name).items():
                rhs = self._grammar.rules[index].rhs
                expansion = expansions.get(rhs) or self._classify(fixity, rhs)
                for operator, (convention, factor) in expansion.items():
                    _, total = merged.get(operator, (convention, Fraction(0)))
                    merged[operator] = convention, total + probability * factor
            convention, *other_conventions = {convention for convention, _ in merged.values()}
            if other_conventions:
                self.expanded_names.add(name)
            else:
                merged = {(name,): (convention, Fraction(1))}
            expansions[name,] = merged
        return expansions.get(symbols) or self._classify(fixity, symbols)

    def _classify(self, fixity: Fixity, symbols: Rhs) -> _Expansion:
        words = [symbol.word for symbol in symbols if isinstance(symbol, Terminal)]
        operators = [tuple(self._spellings[word][0] for word in words)]
        if len(words) == 1:
            operators = [(spelling,) for spelling in self._spellings[words[0]]]
        conventions = {
            find_convention(fixity, operator, len(symbols), self._vocabulary)
            for operator in operators
        }
        # Many languages, such as Python, have one level for equality and comparison.
        if len(conventions) > 1 and conventions != {EQUALITY, COMPARISON}:
            self.mixed_words += words
        return {symbols: (max(conventions, key=CONVENTIONS.index), Fraction(1))}

    def _sort_preterminals(self, symbols: Rhs) -> list[str]:
        """Return the preterminals that `symbols` derives by unit rules, dependencies first.

        The result is empty if they form a cycle.
        """
        dependencies: dict[str, list[str]] = {}
        pending = self._find_preterminals([symbols])
        while pending:
            if (name := pending.pop()) not in dependencies:
                dependencies[name] = self._find_preterminals(self._list_rhs(name))
                pending += dependencies[name]
        try:
            return list(TopologicalSorter(dependencies).static_order())
        except CycleError:
            return []

    def _find_preterminals(self, rhs_list: Sequence[Rhs]) -> list[str]:
        """Return the nonterminals that are an entire one of `rhs_list`, and can be expanded."""
        names = [rhs[0] for rhs in rhs_list if len(rhs) == 1 and isinstance(rhs[0], str)]
        return [name for name in names if self._is_expandable(name)]

    def _is_expandable(self, name: str) -> bool:
        """Return whether substituting any rule of `name` preserves an operator's fixity."""
        rhs_list = self._list_rhs(name)
        return bool(rhs_list) and all(rhs and self._expression_name not in rhs for rhs in rhs_list)

    def _list_rhs(self, name: str) -> list[Rhs]:
        grammar = self._grammar
        return [grammar.rules[index].rhs for index in grammar.rule_indices_by_lhs.get(name, ())]
