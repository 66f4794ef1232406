"""Removes left recursion, including indirect recursion and recursion behind a nullable prefix.

The left-recursive nonterminals form a system of equations such as `A = A x | B y | z`, which
Gaussian elimination solves with Arden's rule: `A = (B y | z) x*`. This is Paull's algorithm, except
that each substituted coefficient is one shared group, so the result has polynomial size.

The equations are stated for the non-empty strings of each symbol, which makes nullable prefixes and
cycles of unit rules ordinary cases. A nonterminal is rewritten only if its equation refers to it.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.helper_structure import sort_helpers
from skeleta.grammar.analysis.left_recursion import (
    find_left_recursive_components,
    iter_left_corners,
)
from skeleta.grammar.helpers import HelperKind, HelperName, is_helper
from skeleta.grammar.model import Grammar, Rhs, Symbol
from skeleta.grammar.transform.expression_builder import ExpressionBuilder, find_nonempty_symbols
from skeleta.grammar.transform.fresh_names import make_fresh_name


class _Equation(NamedTuple):
    """The non-empty strings of a nonterminal.

    Attributes:
        tails: For each nonterminal of the system, what follows a non-empty string of it.
        bases: The other alternatives.
    """

    tails: defaultdict[str, list[Rhs]]
    bases: list[Rhs]


def remove_left_recursion(
    grammar: Grammar, budget: Budget = UNLIMITED, *, separator: str = "_"
) -> Grammar:
    """Return an unweighted grammar in which each nonterminal of `grammar` has the same sentences.

    No unbounded repetition in the result has a nullable item, and each is right-recursive.

    Args:
        grammar: A grammar without unproductive rules.
        separator: Joins the parts of a new name, such as `spaces_nonempty`.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The result exceeds `MAX_OUTPUT_SYMBOLS`.
    """
    grammar = _Remover(grammar, budget, separator).rewrite_nullable_loops()
    return _Remover(grammar, budget, separator).solve_components()


class _Remover:
    """One pass over `grammar`."""

    def __init__(self, grammar: Grammar, budget: Budget, separator: str) -> None:
        self._grammar = grammar
        self._budget = budget
        self._separator = separator
        self._builder = ExpressionBuilder(grammar)
        self._rules = self._builder.rules
        self._nullable = set[Symbol](compute_nullable(grammar))
        self._classified_count = len(self._rules)
        self._nonempty_expressions: dict[Symbol, Rhs | None] = dict.fromkeys(
            self._nullable - find_nonempty_symbols(grammar)
        )
        """For a nullable symbol, its non-empty strings, or None if it has none."""
        self._pending_names: list[tuple[str, str]] = []

    def rewrite_nullable_loops(self) -> Grammar:
        """Make each `X*` and `X+` of a nullable `X` repeat the non-empty strings of `X`."""
        substitutions: dict[Symbol, Rhs] = {}
        for name in sort_helpers(self._grammar):
            rhs_list = [_substitute_symbols(rhs, substitutions) for rhs in self._rules[name]]
            if (item := self._builder.find_repeated_item(name)) is not None:
                expression, bounds = substitutions.get(item, (item,)), name.bounds
                if bounds[1] is None and item in self._nullable:
                    expression, bounds = self._build_nonempty([expression]) or (), (0, None)
                if expression != (item,):
                    substitutions[name] = self._builder.build_repetition(expression, *bounds)
            elif rhs_list != self._rules[name]:
                substitutions[name] = self._builder.build_group(rhs_list)
        for lhs in self._grammar.nonterminals:
            if not is_helper(lhs):
                self._rules[lhs] = [
                    _substitute_symbols(rhs, substitutions) for rhs in self._rules[lhs]
                ]
        return self._finish_grammar()

    def solve_components(self) -> Grammar:
        helper_ranks = {str(name): rank for rank, name in enumerate(sort_helpers(self._grammar))}
        for component in find_left_recursive_components(self._grammar):
            # The last one in a cycle is rewritten: not a helper, and the first in the text.
            helpers = sorted(filter(is_helper, component), key=lambda name: helper_ranks[name])
            names = [name for name in reversed(component) if not is_helper(name)]
            for name in names:
                if self._nonempty_expressions.get(name, ()) is None:
                    self._rules[name] = [()]
            self._solve_equations([*helpers, *names])
        return self._finish_grammar(is_right_recursive=True)

    def _finish_grammar(self, *, is_right_recursive: bool = False) -> Grammar:
        # These depend on the final rules. The loop also covers the names that it adds itself.
        for name, nonempty_name in self._pending_names:
            self._rules[nonempty_name] = self._list_nonempty(self._rules[name])
        if is_right_recursive:
            self._rules.update({name: self._get_loop_free_rules(name) for name in self._rules})
        names = [name for name in self._grammar.nonterminals if not is_helper(name)]
        return self._builder.build_grammar(self._grammar.start, names)

    def _get_loop_free_rules(self, name: str) -> list[Rhs]:
        """Return the rules of `name`, with `H → X H` for the rule `H → H X` of a repetition."""
        if not is_helper(name, HelperKind.REPETITION):
            return self._rules[name]
        return [(*rhs[1:], name) if rhs[:1] == (name,) else rhs for rhs in self._rules[name]]

    # Gaussian elimination

    def _solve_equations(self, names: Sequence[str]) -> None:
        solved: dict[str, _Equation] = {}
        members = frozenset(names)
        for name in names:
            equation = self._build_equation(name, members)
            for earlier_name, earlier in solved.items():
                self._budget.raise_if_expired()
                if earlier_name in equation.tails:
                    tail = self._builder.build_group(equation.tails.pop(earlier_name))
                    self._add_product(equation, earlier, tail)
            if name in equation.tails:
                equation = self._apply_arden_rule(name, equation)
            solved[name] = equation

    def _build_equation(self, name: str, members: frozenset[str]) -> _Equation:
        equation = _Equation(defaultdict(list), [])
        for rhs in self._get_loop_free_rules(name):
            for index, symbol in iter_left_corners(rhs, self._nullable):
                if isinstance(symbol, str) and symbol in members:
                    if self._nonempty_expressions.get(symbol, ()) is not None:
                        equation.tails[symbol].append(rhs[index + 1 :])
                elif (head := self._get_nonempty(symbol)) is not None:
                    equation.bases.append(head + rhs[index + 1 :])
        return equation

    def _add_product(self, target: _Equation, source: _Equation, suffix: Rhs) -> None:
        """Add the alternatives of `source`, each followed by `suffix`, to `target`."""
        for name, tails in source.tails.items():
            target.tails[name].append(self._builder.build_group(tails) + suffix)
        if source.bases:
            target.bases.append(self._builder.build_group(source.bases) + suffix)

    def _apply_arden_rule(self, name: str, equation: _Equation) -> _Equation:
        """Return `equation` without its reference to `name`, and give `name` its solution."""
        loop = self._build_nonempty(equation.tails.pop(name)) or ()
        solution = _Equation(defaultdict(list), [])
        self._add_product(solution, equation, self._builder.build_repetition(loop, 0, None))
        is_nullable = name in self._nullable
        if not equation.tails and equation.bases == [loop]:
            self._rules[name] = [self._builder.build_repetition(loop, int(not is_nullable), None)]
            return solution
        rhs_list = [
            (self._get_nonempty(member) or ()) + tail
            for member, tails in solution.tails.items()
            for tail in tails
        ]
        rhs_list += solution.bases if loop else equation.bases
        self._rules[name] = [*rhs_list, ()] if is_nullable else rhs_list
        return solution

    # Non-empty strings

    def _build_nonempty(self, rhs_list: Iterable[Rhs]) -> Rhs | None:
        alternatives = self._list_nonempty(rhs_list)
        return self._builder.build_group(alternatives) if alternatives else None

    def _list_nonempty(self, rhs_list: Iterable[Rhs]) -> list[Rhs]:
        """Return alternatives for the non-empty strings of `rhs_list`, by their first symbol."""
        self._classify_new_helpers()
        alternatives = []
        for rhs in rhs_list:
            for index, symbol in iter_left_corners(rhs, self._nullable):
                self._budget.raise_if_expired()
                if (head := self._get_nonempty(symbol)) is not None:
                    alternatives.append(head + rhs[index + 1 :])
        return list(dict.fromkeys(alternatives))

    def _get_nonempty(self, symbol: Symbol) -> Rhs | None:
        """Return an expression for the non-empty strings of `symbol`, or None if it has none."""
        if symbol not in self._nullable:
            return (symbol,)
        stack = [symbol]
        while stack:
            name = stack.pop()
            if name in self._nonempty_expressions or not isinstance(name, str):
                continue
            item = self._builder.find_repeated_item(name)
            rhs_list = self._rules[name] if item is None else [(item,)]
            missing = [
                child
                for rhs in (rhs_list if is_helper(name) else ())
                for _, child in iter_left_corners(rhs, self._nullable)
                if child in self._nullable and child not in self._nonempty_expressions
            ]
            if missing:
                stack += [name, *missing]
            elif not isinstance(name, HelperName):
                self._nonempty_expressions[name] = (self._add_nonempty_name(name),)
            else:
                expression = self._build_nonempty(rhs_list)
                if expression and item is not None:
                    expression = self._builder.build_repetition(expression, 1, name.bounds[1])
                self._nonempty_expressions[name] = expression
        return self._nonempty_expressions[symbol]

    def _add_nonempty_name(self, name: str) -> str:
        nonempty_name = make_fresh_name(f"{name}{self._separator}nonempty", self._rules)
        self._rules[nonempty_name] = []
        self._pending_names.append((name, nonempty_name))
        return nonempty_name

    def _classify_new_helpers(self) -> None:
        """Extend the nullable set. A helper is created after the other symbols in its rules."""
        new_names = list(islice(reversed(self._rules), len(self._rules) - self._classified_count))
        self._classified_count = len(self._rules)
        for name in reversed(new_names):
            if any(map(self._nullable.issuperset, self._rules[name])):
                self._nullable.add(name)


def _substitute_symbols(rhs: Rhs, substitutions: Mapping[Symbol, Rhs]) -> Rhs:
    return tuple([part for symbol in rhs for part in substitutions.get(symbol, (symbol,))])
