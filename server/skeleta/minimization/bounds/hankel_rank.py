"""The Hankel rank bound on the nonterminals of a weighted grammar.

The rows of the Hankel matrix are subtrees, its columns are contexts, and its entries are the
weights of the combined skeletons (Bozapalidis and Louscou-Bozapalidou 1983). A grammar with n
nonterminals factors the matrix through n dimensions, so the rank is at most n.

Here each row and column is a pseudo-random linear combination of real ones, modulo a prime. An
unlucky choice can only lower the computed rank, so the bound always holds.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate
from operator import mul
from random import Random

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Symbol

_PRIME = 2**61 - 1

type _Vector = dict[Symbol, int]
"""A weight modulo `_PRIME` for each nonterminal, in the order of `Grammar.nonterminals`."""


def compute_hankel_rank_bound(grammar: Grammar, roots: Sequence[str], budget: Budget) -> int:
    """Return the rank of a square block of the Hankel matrix. `grammar` has no useless rules."""
    if any((rule.weight or 1).denominator % _PRIME == 0 for rule in grammar.rules):
        return 0
    sampler = _VectorSampler(grammar, budget)
    inside_vectors = [sampler.sample_inside_vector() for _ in grammar.nonterminals]
    outside_vectors = [sampler.sample_outside_vector(roots, inside) for inside in inside_vectors]
    matrix = []
    for inside in inside_vectors:
        budget.raise_if_expired()
        matrix.append([_compute_dot_product(inside, outside) for outside in outside_vectors])
    return _compute_matrix_rank(matrix, budget)


class _VectorSampler:
    """Samples the inside weights of combined subtrees and the outside weights of combined contexts.

    Each new subtree or context adds one node to a random linear combination of the earlier ones.
    """

    def __init__(self, grammar: Grammar, budget: Budget) -> None:
        self._grammar = grammar
        self._budget = budget
        self._draw_coefficient = partial(Random(0).randrange, _PRIME)
        ratios = [(rule.weight or 0).as_integer_ratio() for rule in grammar.rules]
        self._rule_weights = [
            numerator * pow(denominator, -1, _PRIME) for numerator, denominator in ratios
        ]
        self._child_vectors = [self._build_zero_vector() for _ in range(max(grammar.ranks))]
        self._parent_vector = self._build_zero_vector()

    def sample_inside_vector(self) -> _Vector:
        inside = self._build_zero_vector()
        coefficients_by_rank: defaultdict[int, int] = defaultdict(self._draw_coefficient)
        for rule, weight, child_weights in self._iter_rule_weights():
            scaled_weight = weight * coefficients_by_rank[len(rule.rhs)]
            inside[rule.lhs] += reduce(_multiply_modulo, child_weights, scaled_weight)
        self._mix_into_children(inside)
        return inside

    def sample_outside_vector(self, roots: Sequence[str], sibling_vector: _Vector) -> _Vector:
        outside = self._build_zero_vector() | {root: self._draw_coefficient() for root in roots}
        coefficients_by_hole: dict[tuple[int, int], int] = defaultdict(self._draw_coefficient)
        self._mix_into_children(sibling_vector)
        for rule, weight, child_weights in self._iter_rule_weights():
            rank = len(rule.rhs)
            parent_weight = weight * self._parent_vector[rule.lhs]
            # Entry n is the product over the first n children, and over the last n children.
            prefixes = list(accumulate(child_weights, _multiply_modulo, initial=parent_weight))
            suffixes = list(accumulate(reversed(child_weights), _multiply_modulo, initial=1))
            for position, symbol in enumerate(rule.rhs):
                if symbol in outside:
                    context_weight = prefixes[position] * suffixes[rank - 1 - position]
                    outside[symbol] += coefficients_by_hole[rank, position] * context_weight
        outside = {name: value % _PRIME for name, value in outside.items()}
        self._parent_vector = self._combine_vectors(self._parent_vector, outside)
        return outside

    def _iter_rule_weights(self) -> Iterator[tuple[Rule, int, list[int]]]:
        """Yield each rule, its weight and its children's weights, with new weights for leaves."""
        self._budget.raise_if_expired()
        vectors = [defaultdict(self._draw_coefficient, vector) for vector in self._child_vectors]
        for rule, weight in zip(self._grammar.rules, self._rule_weights, strict=True):
            child_weights = [vectors[position][symbol] for position, symbol in enumerate(rule.rhs)]
            yield rule, weight, child_weights

    def _build_zero_vector(self) -> _Vector:
        return dict.fromkeys(self._grammar.nonterminals, 0)

    def _mix_into_children(self, vector: _Vector) -> None:
        self._child_vectors = [
            self._combine_vectors(child, vector) for child in self._child_vectors
        ]

    def _combine_vectors(self, first: _Vector, second: _Vector) -> _Vector:
        """Return a random linear combination of `first` and `second`."""
        first_factor, second_factor = self._draw_coefficient(), self._draw_coefficient()
        return {
            name: (first_factor * value + second_factor * second[name]) % _PRIME
            for name, value in first.items()
        }


def _compute_dot_product(first: _Vector, second: _Vector) -> int:
    total: int = sum(map(mul, first.values(), second.values(), strict=True))
    return total % _PRIME


def _multiply_modulo(first: int, second: int) -> int:
    return first * second % _PRIME


def _compute_matrix_rank(matrix: list[list[int]], budget: Budget) -> int:
    """Return the rank modulo `_PRIME` by Gaussian elimination, which modifies `matrix`."""
    rank = 0
    while matrix:
        budget.raise_if_expired()
        pivot_row = matrix.pop()
        pivot_column = next((column for column, entry in enumerate(pivot_row) if entry), None)
        if pivot_column is None:
            continue
        rank += 1
        inverse = pow(pivot_row.pop(pivot_column), -1, _PRIME)
        for row in matrix:
            factor = row.pop(pivot_column) * inverse % _PRIME
            row[:] = [
                (entry - factor * pivot_entry) % _PRIME
                for entry, pivot_entry in zip(row, pivot_row, strict=True)
            ]
    return rank
