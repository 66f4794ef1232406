"""Decide the equivalence of weighted tree automata, by exact linear algebra (Seidl 1990).

Each subtree has a vector: its weight from each nonterminal of either grammar. Each partial node has
a vector over the nodes of A(G), and appending a child is bilinear. So the grammars agree on all
skeletons if they agree on skeletons whose vectors span the vectors of all others. Such a basis is
collected in order of size, which makes the first disagreement a smallest one.

Products are computed from *residues*: vectors after elimination by the earlier basis vectors. They
span the same space and are far sparser.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from skeleta.automata.equivalence.antichain import MAX_STORED_ENTRIES, materialize_tree
from skeleta.automata.equivalence.union import RootPair, build_union_automaton
from skeleta.automata.nondeterministic import INITIAL_NODE, NondeterministicAutomaton
from skeleta.automata.skeleton import EMPTY_NODE, Skeleton, Subtree, get_size
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar, Rhs, Tree

type _Vector = dict[int, Fraction | int]

_MAX_DENOMINATOR_BITS = 1_000_000
"""With longer fractions in one vector, a single operation could overrun the budget."""

_MAX_RELATIVE_TOLERANCE = Fraction(1, 2)

# The cost of a stored vector, in the unit of `MAX_STORED_ENTRIES`.
_ENTRIES_PER_FRACTION = 3
_BITS_PER_ENTRY = 200


class WeightedDifference(NamedTuple):
    """A smallest skeleton that has different weights from two nonterminals.

    Attributes:
        skeleton: The skeleton, or `None` if it has more than 100,000 nodes.
        size: Its number of inner nodes and leaves.
        weights: Its weight in the first and in the second grammar.
        roots: The two nonterminals.
    """

    skeleton: Tree | None
    size: int
    weights: tuple[Fraction, Fraction]
    roots: RootPair


def find_weighted_difference(
    first: Grammar,
    second: Grammar,
    roots: Sequence[RootPair] | None = None,
    budget: Budget = UNLIMITED,
    tolerance: Fraction | float = 0,
) -> WeightedDifference | None:
    """Decide whether two weighted grammars give every skeleton the same weight.

    Args:
        first: A weighted grammar.
        second: A weighted grammar.
        roots: Pairs of a nonterminal of each grammar. The default is the two start symbols.
        budget: The time limit.
        tolerance: The relative error to allow for rounding. The grammars agree if they have the
            same rules with weights within `tolerance`, or if the weights of each basis skeleton are
            within `tolerance` times its size.

    Returns:
        `None` if the grammars agree on every pair of roots, and otherwise a smallest difference.

    Raises:
        OutOfBudgetError: `budget` expired or the search reached its memory limit.
    """
    tolerance = Fraction(tolerance)
    root_pairs = roots or [(first.start, second.start)]
    has_equal_roots = all(first_root == second_root for first_root, second_root in root_pairs)
    if has_equal_roots and _has_same_rules(first, second, tolerance):
        return None

    automaton, root_ids = build_union_automaton(first, second, roots, budget, weighted=True)
    pairs_by_symbol: defaultdict[int, list[RootPair]] = defaultdict(list)
    for pair, symbols in root_ids.items():
        for symbol in symbols:
            pairs_by_symbol[symbol].append(pair)
    for subtree, vector in _LinearSpan(automaton, budget).iter_basis_subtrees():
        for symbol in vector:
            for pair in pairs_by_symbol.get(symbol, ()):
                first_id, second_id = root_ids[pair]
                weights = Fraction(vector.get(first_id, 0)), Fraction(vector.get(second_id, 0))
                size = get_size(subtree)
                if not _is_close(*weights, min(tolerance * size, _MAX_RELATIVE_TOLERANCE)):
                    return WeightedDifference(materialize_tree(subtree), size, weights, pair)
    return None


def _is_close(first: Fraction, second: Fraction, tolerance: Fraction) -> bool:
    return first == second or abs(first - second) <= tolerance * max(first, second)


def _has_same_rules(first: Grammar, second: Grammar, tolerance: Fraction) -> bool:
    if len(first.distinct_rule_weights) != len(second.distinct_rule_weights):
        return False
    second_weights = _index_rule_weights(second)
    return all(
        production in second_weights and _is_close(weight, second_weights[production], tolerance)
        for production, weight in _index_rule_weights(first).items()
    )


def _index_rule_weights(grammar: Grammar) -> dict[tuple[str, Rhs], Fraction]:
    weights = {}
    for index, weight in grammar.distinct_rule_weights.items():
        rule = grammar.rules[index]
        weights[rule.lhs, rule.rhs] = weight or Fraction(0)
    return weights


class _Basis[Witness: Subtree]:
    """Subtrees whose vectors are linearly independent, with their residues in echelon form.

    Each residue is 1 at its pivot and 0 at the pivots of all earlier residues.
    """

    def __init__(self, budget: Budget) -> None:
        self.subtrees: list[Witness] = []
        self.vectors: list[_Vector] = []
        self.residues: list[_Vector] = []
        self._pivots: list[int] = []
        self._index_by_pivot: dict[int, int] = {}
        self._budget = budget
        self._entry_count = 0

    def reduce_vector(self, vector: _Vector) -> _Vector:
        """Eliminate in place and return the residue, which is empty if the basis spans `vector`."""
        index_by_pivot = self._index_by_pivot
        heap = [index_by_pivot[key] for key in vector if key in index_by_pivot]
        heapify(heap)
        while heap:
            index = heappop(heap)
            if factor := vector.get(self._pivots[index]):
                self._budget.raise_if_expired()
                for key, value in self.residues[index].items():
                    if key not in vector and key in index_by_pivot:
                        heappush(heap, index_by_pivot[key])
                    vector[key] = vector.get(key, 0) - factor * value
        return {key: value for key, value in vector.items() if value}

    def add_vector(self, subtree: Witness, vector: _Vector, residue: _Vector) -> int:
        """Append `subtree`, whose `residue` must not be empty, and return its index."""
        values = [*vector.values(), *residue.values()]
        bit_count = sum(value.denominator.bit_length() for value in values)
        self._entry_count += _ENTRIES_PER_FRACTION * len(values) + bit_count // _BITS_PER_ENTRY
        if self._entry_count > MAX_STORED_ENTRIES or bit_count > _MAX_DENOMINATOR_BITS:
            raise OutOfBudgetError("the fractions in the comparison grew too large")
        index = len(self._pivots)
        pivot = min(residue)
        self._index_by_pivot[pivot] = index
        self._pivots.append(pivot)
        self.subtrees.append(subtree)
        self.vectors.append(vector)
        scale = residue[pivot]
        self.residues.append({key: Fraction(value) / scale for key, value in residue.items()})
        return index


class _LinearSpan:
    """A basis of subtrees and a basis of partial nodes, closed under the transitions."""

    def __init__(self, automaton: NondeterministicAutomaton, budget: Budget) -> None:
        self._automaton = automaton
        self._budget = budget
        self._subtree_basis = _Basis[Subtree](budget)
        self._prefix_basis = _Basis[Skeleton](budget)
        # Basis indices by symbol id: of the partial nodes that can read it, and of the subtrees
        # whose residue contains it. Only these pairs can have a product other than 0.
        self._prefixes_by_symbol: defaultdict[int, list[int]] = defaultdict(list)
        self._subtrees_by_symbol: defaultdict[int, list[int]] = defaultdict(list)
        self._heap: list[tuple[int, int, int]] = []

    def iter_basis_subtrees(self) -> Iterator[tuple[Subtree, _Vector]]:
        """Yield each subtree of the basis with its vector, in order of increasing size."""
        subtree_basis, prefix_basis = self._subtree_basis, self._prefix_basis
        for leaf, symbol in self._automaton.leaf_states.items():
            if residue := subtree_basis.reduce_vector({symbol: 1}):
                vector: _Vector = {symbol: 1}
                self._add_subtree(leaf, vector, residue)
                yield leaf, vector
        for index in self._iter_basis_prefixes():
            closed_residue = self._close_node(prefix_basis.residues[index])
            if residue := subtree_basis.reduce_vector(closed_residue):
                skeleton = prefix_basis.subtrees[index]
                vector = self._close_node(prefix_basis.vectors[index])
                self._add_subtree(skeleton, vector, residue)
                yield skeleton, vector

    def _iter_basis_prefixes(self) -> Iterator[int]:
        subtree_basis, prefix_basis = self._subtree_basis, self._prefix_basis
        yield self._add_prefix(EMPTY_NODE, {INITIAL_NODE: 1}, {INITIAL_NODE: 1})
        while self._heap:
            self._budget.raise_if_expired()
            _, prefix, child = heappop(self._heap)
            product = self._read_child(prefix_basis.residues[prefix], subtree_basis.residues[child])
            if residue := prefix_basis.reduce_vector(product):
                node = Skeleton(prefix_basis.subtrees[prefix], subtree_basis.subtrees[child])
                vector = self._read_child(
                    prefix_basis.vectors[prefix], subtree_basis.vectors[child]
                )
                yield self._add_prefix(node, vector, residue)

    def _add_subtree(self, subtree: Subtree, vector: _Vector, residue: _Vector) -> None:
        child = self._subtree_basis.add_vector(subtree, vector, residue)
        prefixes = {prefix for symbol in residue for prefix in self._prefixes_by_symbol[symbol]}
        for prefix in prefixes:
            self._push_product(prefix, child)
        for symbol in residue:
            self._subtrees_by_symbol[symbol].append(child)

    def _add_prefix(self, partial_node: Skeleton, vector: _Vector, residue: _Vector) -> int:
        prefix = self._prefix_basis.add_vector(partial_node, vector, residue)
        symbols = {symbol for node in residue for symbol in self._automaton.transitions[node]}
        children = {child for symbol in symbols for child in self._subtrees_by_symbol[symbol]}
        for child in children:
            self._push_product(prefix, child)
        for symbol in symbols:
            self._prefixes_by_symbol[symbol].append(prefix)
        return prefix

    def _push_product(self, prefix: int, child: int) -> None:
        """Queue a pair of basis indices. Elimination requires that ties go to lower indices."""
        if len(self._heap) > MAX_STORED_ENTRIES // 2:
            raise OutOfBudgetError("the comparison ran out of memory")
        child_size = get_size(self._subtree_basis.subtrees[child])
        size = self._prefix_basis.subtrees[prefix].size + child_size
        heappush(self._heap, (size, prefix, child))

    def _read_child(self, node_weights: _Vector, symbol_weights: _Vector) -> _Vector:
        product: _Vector = {}
        for node, node_weight in node_weights.items():
            successors = self._automaton.transitions[node]
            for symbol in successors if len(successors) < len(symbol_weights) else symbol_weights:
                if symbol in successors and symbol in symbol_weights:
                    target = successors[symbol]
                    product[target] = product.get(target, 0) + node_weight * symbol_weights[symbol]
        return product

    def _close_node(self, node_weights: _Vector) -> _Vector:
        symbol_weights: _Vector = {}
        for node, node_weight in node_weights.items():
            for symbol, rule_weight in self._automaton.completed_rules[node].items():
                symbol_weights[symbol] = symbol_weights.get(symbol, 0) + node_weight * rule_weight
        return symbol_weights
