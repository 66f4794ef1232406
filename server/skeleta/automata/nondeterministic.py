"""The corresponding nondeterministic tree automaton A(G) (Sakakibara 1988, Proposition 1).

Its states are the nonterminals, and it has one transition for each rule. The right-hand sides are
stored as a minimal acyclic word automaton, whose *nodes* read the children of σ one at a time.
Leaves that label exactly the same transitions share an id, so the cost of a lexicon depends on the
number of its word classes.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from skeleta.automata.skeleton import Skeleton, Subtree, run_stepwise
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Rule, Symbol
from skeleta.grammar.transform.trim import trim_grammar

type Subset = frozenset[int]
"""The symbol ids that derive a subtree, or the nodes that the children of a partial node reach."""

EMPTY_SUBSET: Subset = frozenset()

INITIAL_NODE = 0
"""The node at which every right-hand side starts."""

INITIAL_SUBSET: Subset = frozenset([INITIAL_NODE])

_SUBSET_CACHE_SIZE = 20_000
"""The number of cached subset transitions. Searches and queries repeat the same ones often."""


class NondeterministicAutomaton:
    """A(G), restricted to the rules that occur in a skeleton of one of `roots`.

    An undefined nonterminal is a leaf.

    Attributes:
        nonterminals: The nonterminals and roots. The id of each is its index.
        leaf_states: The id of each leaf.
        symbol_ids: The id of each nonterminal and leaf.
        transitions: For each node, the successor node by symbol id. It always has a higher number.
        completed_rules: For each node, the weight of each rule that ends there, by the id of its
            left-hand side. All weights are 1 unless `weighted` is true.
        read_child: Given a subset of nodes and the symbol ids that derive the next child, returns
            the successor nodes.
        close_node: Given a subset of nodes, returns the ids of the nonterminals that derive a
            skeleton with the children read so far.

    Raises:
        OutOfBudgetError: `budget` expired during construction.
    """

    def __init__(
        self,
        grammar: Grammar,
        roots: Sequence[str],
        budget: Budget = UNLIMITED,
        *,
        weighted: bool = False,
    ) -> None:
        rules = trim_grammar(grammar, roots, undefined_as_leaves=True).rules
        rhs_automaton = _minimize_trie(_build_trie(rules, weighted, budget), budget)

        self.nonterminals = list(dict.fromkeys([*(rule.lhs for rule in rules), *roots]))
        ids: dict[Symbol, int] = {name: index for index, name in enumerate(self.nonterminals)}
        self.leaf_states: dict[Symbol, int] = {
            root: ids[root] for root in roots if root not in grammar.rule_indices_by_lhs
        }
        leaf_classes = _group_equivalent_leaves(rhs_automaton.transitions, ids, budget)
        for class_id, leaves in enumerate(leaf_classes, len(self.nonterminals)):
            self.leaf_states.update(dict.fromkeys(leaves, class_id))
        ids.update(self.leaf_states)
        self.symbol_ids = ids

        self.transitions: list[dict[int, int]] = []
        self.completed_rules: list[dict[int, Fraction | int]] = []
        for successors, weights in zip(*rhs_automaton, strict=True):
            budget.raise_if_expired()
            self.transitions.append({ids[symbol]: node for symbol, node in successors.items()})
            self.completed_rules.append({ids[lhs]: weight for lhs, weight in weights.items()})
        self.read_child = lru_cache(_SUBSET_CACHE_SIZE)(partial(_read_child, self.transitions))
        self.close_node = lru_cache(_SUBSET_CACHE_SIZE)(partial(_close_node, self.completed_rules))

    def read_leaf(self, symbol: Symbol) -> Subset:
        """Return δ0(`symbol`): its id, or the empty set if no rule uses it as a leaf."""
        if symbol in self.leaf_states:
            return frozenset([self.leaf_states[symbol]])
        return EMPTY_SUBSET

    def run(self, subtree: Subtree, prefix_cache: dict[Skeleton, Subset] | None = None) -> Subset:
        """Return δ(`subtree`): the ids of the symbols that derive it.

        `prefix_cache` receives the nodes that each partial node reaches. Runs can share it.
        """
        return run_stepwise(
            subtree, INITIAL_SUBSET, self.read_leaf, self.read_child, self.close_node, prefix_cache
        )


def _read_child(transitions: Sequence[Mapping[int, int]], nodes: Subset, symbols: Subset) -> Subset:
    next_nodes = []
    for node in nodes:
        successors = transitions[node]
        if len(successors) < len(symbols):
            next_nodes += [target for symbol, target in successors.items() if symbol in symbols]
        else:
            next_nodes += [successors[symbol] for symbol in symbols if symbol in successors]
    return frozenset(next_nodes)


def _close_node(completed_rules: Sequence[Iterable[int]], nodes: Subset) -> Subset:
    return EMPTY_SUBSET.union(*[completed_rules[node] for node in nodes])


class _RhsAutomaton(NamedTuple):
    """The word automaton for the right-hand sides, before symbols have ids."""

    transitions: list[dict[Symbol, int]]
    completed_rules: list[dict[str, Fraction | int]]


def _build_trie(rules: Iterable[Rule], weighted: bool, budget: Budget) -> _RhsAutomaton:
    transitions: list[dict[Symbol, int]] = [{}]
    completed_rules: list[dict[str, Fraction | int]] = [{}]
    for lhs, rhs, weight in rules:
        budget.raise_if_expired()
        node = INITIAL_NODE
        for symbol in rhs:
            node = transitions[node].setdefault(symbol, len(transitions))
            if node == len(transitions):
                transitions.append({})
                completed_rules.append({})
        weights = completed_rules[node]
        if weighted and weight is not None:
            weights[lhs] = weights[lhs] + weight if lhs in weights else weight
        else:
            weights[lhs] = 1
    return _RhsAutomaton(transitions, completed_rules)


def _minimize_trie(trie: _RhsAutomaton, budget: Budget) -> _RhsAutomaton:
    """Merge the nodes of `trie` that have the same right language (Revuz 1992)."""
    transitions, completed_rules = trie
    class_by_signature: dict[object, int] = {}
    class_by_node = [0] * len(transitions)
    representatives: list[int] = []
    for node in reversed(range(len(transitions))):
        budget.raise_if_expired()
        # A class is stored complemented, so negative, to distinguish it from a rule's weight.
        entries: list[object] = list(completed_rules[node].items())
        entries += [(symbol, ~class_by_node[child]) for symbol, child in transitions[node].items()]
        signature = entries[0] if len(entries) == 1 else frozenset(entries)
        class_by_node[node] = class_by_signature.setdefault(signature, len(representatives))
        if class_by_node[node] == len(representatives):
            representatives.append(node)

    # Classes were numbered bottom-up. Reverse the numbers so that the root is `INITIAL_NODE`.
    last_class = len(representatives) - 1
    representatives.reverse()
    merged_transitions = [
        {symbol: last_class - class_by_node[child] for symbol, child in transitions[node].items()}
        for node in representatives
    ]
    return _RhsAutomaton(merged_transitions, [completed_rules[node] for node in representatives])


def _group_equivalent_leaves(
    transitions: Sequence[Mapping[Symbol, int]], nonterminals: Mapping[Symbol, int], budget: Budget
) -> Iterable[list[Symbol]]:
    """Group the leaves that label the same (source, target) pairs of nodes."""
    endpoints_by_leaf: defaultdict[Symbol, list[int]] = defaultdict(list)
    for source, successors in enumerate(transitions):
        budget.raise_if_expired()
        for symbol, target in successors.items():
            if symbol not in nonterminals:
                endpoints_by_leaf[symbol] += (source, target)
    leaf_classes: defaultdict[tuple[int, ...], list[Symbol]] = defaultdict(list)
    for leaf, endpoints in endpoints_by_leaf.items():
        leaf_classes[tuple(endpoints)].append(leaf)
    return leaf_classes.values()
