"""Compute the partition function: the total weight of the finite trees of each nonterminal.

It is the least solution of a system with one polynomial equation for each nonterminal. The system
is solved one strongly connected component at a time, by Newton's method from 0 (Etessami and
Yannakakis 2009). The arithmetic is decimal, because a value can be far below the smallest float,
and because at a critical point Newton's method yields only half of the working precision.
"""

import decimal
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from math import prod
from typing import NamedTuple

lazy import numpy as np

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar.analysis.fixpoints import compute_nullable, compute_productive
from skeleta.grammar.analysis.reachability import compute_reachable
from skeleta.grammar.analysis.unit_cycles import find_unit_cycles, find_unit_derivable
from skeleta.grammar.cache import cache_per_grammar, get_rules
from skeleta.grammar.graph import find_cyclic_sccs, find_sccs
from skeleta.grammar.model import Grammar, Rule, Terminal
from skeleta.grammar.probability.linear_system import solve_linear_system
from skeleta.grammar.probability.weights import ROUNDING_TOLERANCE

_DECIMAL_CONTEXT = decimal.Context(prec=50, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX, traps=[])
_ZERO = Decimal(0)
_ONE = Decimal(1)
_INFINITY = Decimal("inf")

_NEWTON_RELATIVE_TOLERANCE = Decimal("1e-18")
_MAX_NEWTON_ITERATIONS = 200

_KLEENE_EQUATION_THRESHOLD = 1_000
"""With more equations than this, Newton's method starts from the result of Kleene iteration."""

_MAX_KLEENE_ITERATIONS = 500


class _Monomial(NamedTuple):
    """A coefficient times a product of variables, which are nonterminal names."""

    coefficient: Decimal
    variables: Sequence[str]


type _Equations = Mapping[str, Sequence[_Monomial]]
"""The system x = f(x): the polynomial of each variable."""

type _Vector = dict[str, Decimal]
type _Matrix = dict[str, dict[str, Decimal]]


def compute_partition_function(grammar: Grammar, budget: Budget = UNLIMITED) -> Mapping[str, float]:
    """Return the total weight of the finite trees of each defined nonterminal.

    The weights are not normalized first, and a missing weight counts as 0. The value is exactly 1
    for a consistent nonterminal, even a critical one, 0 for an unproductive one, and `math.inf`
    if the sum diverges.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    total_weights = _compute_positive_total_weights(grammar, budget)
    return {name: float(total_weights.get(name, 0)) for name in grammar.nonterminals}


@cache_per_grammar
def compute_log_epsilon_weights(grammar: Grammar) -> Mapping[str, float]:
    """Return the logarithm of the total weight of the ε-trees of each nullable nonterminal.

    The value is `-math.inf` if all those trees have weight 0, and `math.inf` if the sum diverges.
    """
    return {
        name: float(weight.ln(_DECIMAL_CONTEXT))
        for name, weight in _compute_epsilon_weights(grammar).items()
    }


def find_divergent_cycles(grammar: Grammar) -> list[list[str]]:
    """Return the unit cycles that give some yield an infinite total weight.

    The weight with which X derives just Y is the partial derivative of X's polynomial with respect
    to Y, evaluated at the ε-weights.
    """
    nullable = compute_nullable(grammar)
    equations = {}
    for cycle in find_unit_cycles(grammar):
        for name in cycle:
            if name in compute_productive(grammar):
                equations[name] = [
                    _build_monomial(rule)
                    for rule in get_rules(grammar, name)
                    if find_unit_derivable(rule.rhs, nullable)
                ]
    with decimal.localcontext(_DECIMAL_CONTEXT):
        epsilon_weights = defaultdict(Decimal, _compute_epsilon_weights(grammar))
        _, jacobian = _linearize_equations(equations, epsilon_weights)
        unit_weights = {
            name: {target: weight for target, weight in row.items() if weight > 0}
            for name, row in jacobian.items()
        }
        return [
            cycle
            for cycle in find_cyclic_sccs(unit_weights)
            if _is_divergent_cycle(grammar, cycle, unit_weights)
        ]


def _is_divergent_cycle(grammar: Grammar, cycle: Sequence[str], unit_weights: _Matrix) -> bool:
    """Return whether `cycle` gives ε or a non-empty yield an infinite total weight."""
    members = set(cycle)
    submatrix = {
        name: {target: weight for target, weight in unit_weights[name].items() if target in members}
        for name in cycle
    }
    if solve_linear_system(submatrix, dict.fromkeys(cycle, _ONE)) is not None:
        return False
    if _compute_epsilon_weights(grammar).get(cycle[0]) == _INFINITY:
        return True
    return any(isinstance(symbol, Terminal) for symbol in compute_reachable(grammar, cycle))


@cache_per_grammar
def _compute_epsilon_weights(grammar: Grammar) -> Mapping[str, Decimal]:
    nullable = compute_nullable(grammar)
    if not nullable:
        return {}
    nullable_rules = tuple(rule for rule in grammar.rules if nullable.issuperset(rule.rhs))
    weights = _compute_positive_total_weights(Grammar(grammar.start, nullable_rules), UNLIMITED)
    return {name: weights.get(name, _ZERO) for name in grammar.nonterminals if name in nullable}


def _build_monomial(rule: Rule) -> _Monomial:
    coefficient = _DECIMAL_CONTEXT.divide(*rule.weight.as_integer_ratio()) if rule.weight else _ZERO
    return _Monomial(coefficient, [symbol for symbol in rule.rhs if isinstance(symbol, str)])


def _compute_positive_total_weights(grammar: Grammar, budget: Budget) -> _Vector:
    """Return the partition function, omitting the nonterminals for which it is 0."""
    positive_rules = tuple(rule for rule in grammar.rules if rule.weight)
    if len(positive_rules) < len(grammar.rules):
        grammar = Grammar(grammar.start, positive_rules)
    productive = compute_productive(grammar)
    equations: defaultdict[str, list[_Monomial]] = defaultdict(list)
    for rule in positive_rules:
        budget.raise_if_expired()
        monomial = _build_monomial(rule)
        if productive.issuperset(monomial.variables):
            equations[rule.lhs].append(monomial)

    dependency_graph = {
        name: [variable for monomial in polynomial for variable in monomial.variables]
        for name, polynomial in equations.items()
    }
    solution: _Vector = {}
    with decimal.localcontext(_DECIMAL_CONTEXT):
        for component in find_sccs(dependency_graph):
            budget.raise_if_expired()
            subsystem = {name: _substitute_values(equations[name], solution) for name in component}
            budget.raise_if_expired()
            solution |= _solve_component(subsystem, budget)
    return solution


def _substitute_values(polynomial: Iterable[_Monomial], values: _Vector) -> list[_Monomial]:
    """Substitute `values` for their variables in `polynomial`, and combine like terms."""
    coefficients: defaultdict[tuple[str, ...], Decimal] = defaultdict(Decimal)
    for coefficient, variables in polynomial:
        unknowns = tuple(sorted([name for name in variables if name not in values]))
        factors = [values[name] for name in variables if name in values]
        coefficients[unknowns] += prod(factors, start=coefficient)
    return [_Monomial(coefficient, unknowns) for unknowns, coefficient in coefficients.items()]


def _solve_component(equations: _Equations, budget: Budget) -> _Vector:
    """Return the least solution of one strongly connected system.

    If 1 is a solution, it is the least one unless the Jacobian at 1 has a spectral radius above 1:
    a branching process becomes extinct unless it is supercritical (Harris 1963).
    """
    ones = dict.fromkeys(equations, _ONE)
    values, jacobian = _linearize_equations(equations, ones)
    if not any(jacobian.values()):
        return {name: _ONE if _is_nearly_one(value) else value for name, value in values.items()}

    if all(map(_is_nearly_one, values.values())):
        # Scale the Jacobian down so that a spectral radius of exactly 1 passes the test.
        scale = 1 + Decimal(ROUNDING_TOLERANCE)
        scaled_jacobian = {
            name: {variable: derivative / scale for variable, derivative in row.items()}
            for name, row in jacobian.items()
        }
        if solve_linear_system(scaled_jacobian, ones, budget) is not None:
            return ones

    if all(value.is_finite() for value in values.values()):
        solution = _run_newton_method(equations, budget)
        if solution is not None:
            return solution
    return dict.fromkeys(equations, _INFINITY)


def _is_nearly_one(value: Decimal) -> bool:
    return abs(value - 1) <= ROUNDING_TOLERANCE


def _run_newton_method(equations: _Equations, budget: Budget) -> _Vector | None:
    """Approach the least solution from below. Return `None` if there is no finite solution."""
    point = dict.fromkeys(equations, _ZERO)
    if len(equations) > _KLEENE_EQUATION_THRESHOLD:
        point = _run_kleene_iteration(equations, budget) or point
    for _ in range(_MAX_NEWTON_ITERATIONS):
        budget.raise_if_expired()
        values, jacobian = _linearize_equations(equations, point)
        residuals = {name: max(_ZERO, values[name] - point[name]) for name in point}
        step = solve_linear_system(jacobian, residuals, budget)
        if step is None:
            return None
        point = {name: point[name] + step[name] for name in point}
        if all(step[name] <= _NEWTON_RELATIVE_TOLERANCE * point[name] for name in point):
            break
    return point


def _run_kleene_iteration(equations: _Equations, budget: Budget) -> _Vector | None:
    """Iterate x = f(x) from 0 in floats, which saves most Newton steps on a large system.

    Returns `None` if a value is too small or too large for floats to be reliable.
    """
    indices = {name: index for index, name in enumerate(equations)}
    monomials = [monomial for polynomial in equations.values() for monomial in polynomial]
    coefficients = np.array([float(monomial.coefficient) for monomial in monomials])
    monomial_counts = [len(polynomial) for polynomial in equations.values()]
    equation_by_monomial = np.repeat(np.arange(len(equations)), monomial_counts)
    degrees = [len(monomial.variables) for monomial in monomials]
    monomial_by_factor = np.repeat(np.arange(len(monomials)), degrees)
    variable_by_factor = np.array(
        [indices[name] for monomial in monomials for name in monomial.variables]
    )

    point = np.zeros(len(equations))
    with np.errstate(all="ignore"):
        for _ in range(_MAX_KLEENE_ITERATIONS):
            budget.raise_if_expired()
            products = coefficients.copy()
            np.multiply.at(products, monomial_by_factor, point[variable_by_factor])
            previous_point = point
            point = np.bincount(equation_by_monomial, products).astype(float)
            if np.array_equal(point, previous_point):
                break
    if not ((point > 1e-100) & (point < 1e100)).all():
        return None
    return dict(zip(equations, map(Decimal, point.tolist()), strict=True))


def _linearize_equations(equations: _Equations, point: _Vector) -> tuple[_Vector, _Matrix]:
    """Return the values of the polynomials at `point`, and their Jacobian there."""
    values = dict.fromkeys(equations, _ZERO)
    jacobian: _Matrix = {}
    for name, polynomial in equations.items():
        row = jacobian[name] = {}
        for coefficient, variables in polynomial:
            # The derivative for one factor is the product of the factors before and after it.
            product = coefficient
            prefix_products = []
            for variable in variables:
                prefix_products.append(product)
                product *= point[variable]
            values[name] += product
            suffix_product = _ONE
            for variable in reversed(variables):
                row[variable] = row.get(variable, _ZERO) + prefix_products.pop() * suffix_product
                suffix_product *= point[variable]
    return values, jacobian
