"""Instantiate a feature grammar as a context-free grammar, in order of the length of the yields.

After length n, the context-free grammar derives only sentences of the feature grammar, and among
them all that have at most n words. Most grammars have finitely many categories. Their instantiation
becomes complete, and its derivations then correspond one to one to the feature trees.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Symbol, Terminal
from skeleta.unification.automaton import FeatureAutomaton, Label, State
from skeleta.unification.forest import Edge, ForestNode
from skeleta.unification.graph import FrozenGraph

type _NodesBySymbol[T: Label | State] = dict[Symbol, list[ForestNode[T]]]


class Instantiation:
    """The categories and states that the rules of `automaton` reach bottom-up.

    If a method raises, the instantiation stays valid, and the next call repeats the work.

    Attributes:
        length: Every category and state with a yield of at most this length is known.
        step_count: The number of pairs of a state and a category that were combined.
        constituents: The categories, by the length of their shortest yield and by name.
        sequences: The states, by the length of their shortest yield and by next symbol.
    """

    def __init__(self, automaton: FeatureAutomaton) -> None:
        self.automaton = automaton
        self.length = -1
        self.step_count = 0
        self.constituents: dict[int, _NodesBySymbol[Label]] = {}
        self.sequences: dict[int, _NodesBySymbol[State]] = {}
        self._label_nodes: dict[Label, ForestNode[Label]] = {}
        self._state_nodes: dict[State, ForestNode[State]] = {}

    @property
    def is_complete(self) -> bool:
        return self._find_next_length() is None

    @property
    def states(self) -> list[State]:
        return list(self._state_nodes)

    def _find_next_length(self) -> int | None:
        if self.length < 1:
            return self.length + 1
        sums = map(sum, product(self.sequences, self.constituents))
        return min((length for length in sums if length > self.length), default=None)

    def extend(self, budget: Budget, max_steps: float = float("inf")) -> bool:
        """Add the next length that has any combination.

        Returns:
            False, without a change, if the instantiation is complete or `step_count` would exceed
            `max_steps`.

        Raises:
            OutOfBudgetError: `budget` expired, or the structures exceed a size limit.
        """
        if (length := self._find_next_length()) is None:
            return False
        level = _Level(self._label_nodes, self._state_nodes)
        step_count = self.step_count
        for left, right in self._iter_pairs(length, level):
            if (step_count := step_count + 1) > max_steps:
                return False
            if state := self.automaton.advance_state(left.value, right.value, budget):
                level.add_sequence(state, (left, right))
            budget.raise_if_expired()
        for node, edge in level.edges:
            node.edges.append(edge)
        self._label_nodes, self._state_nodes = level.label_nodes, level.state_nodes
        if level.constituents:
            self.constituents[length] = level.constituents
        if level.sequences:
            self.sequences[length] = level.sequences
        self.length, self.step_count = length, step_count
        return True

    def _iter_pairs(
        self, length: int, level: _Level
    ) -> Iterator[tuple[ForestNode[State], ForestNode[Label]]]:
        """Yield each pair whose lengths sum to `length` once, including those that `level` adds."""
        if length == 0:
            for state in self.automaton.initial_states:
                level.add_sequence(state, ())
        if length == 1:
            for terminal in self.automaton.list_terminals():
                level.add_constituent(self.automaton.get_label(terminal), ())
        for left_length, sequences in self.sequences.items():
            for symbol, constituents in self.constituents.get(length - left_length, {}).items():
                yield from product(sequences.get(symbol, ()), constituents)
        empty_sequences = self.sequences.get(0, {}) if length else level.sequences
        empty_constituents = self.constituents.get(0, {}) if length else level.constituents
        for node in level.agenda:
            if isinstance(node.value, Label):
                constituent = level.label_nodes[node.value]
                level.constituents.setdefault(node.value.symbol, []).append(constituent)
                yield from product(empty_sequences.get(node.value.symbol, ()), [constituent])
            elif node.value and (next_symbol := node.value.next_symbol) is not None:
                sequence = level.state_nodes[node.value]
                level.sequences.setdefault(next_symbol, []).append(sequence)
                yield from product([sequence], empty_constituents.get(next_symbol, ()))

    def build_grammar(self, start: str, root_graph: FrozenGraph) -> Grammar:
        """Return the context-free grammar of the categories `start` that unify with `root_graph`.

        Its nonterminals are numbers, apart from `start`.
        """
        names: dict[ForestNode, str] = defaultdict(lambda: f" {len(names)}")
        queue: list[ForestNode] = [
            node
            for label, node in self._label_nodes.items()
            if label.symbol == start and not self.automaton.count_root_clashes(label, root_graph)
        ]
        rules = [Rule(start, (names[node],)) for node in queue]
        for node in queue:
            for edge in node.edges:
                rhs: list[Symbol] = []
                for child in edge:
                    if isinstance(child.value, Label) and isinstance(child.value.symbol, Terminal):
                        rhs.append(child.value.symbol)
                    elif child.edges != [()]:
                        if child not in names:
                            queue.append(child)
                        rhs.append(names[child])
                rules.append(Rule(names[node], tuple(rhs)))
        return Grammar(start, tuple(rules))


class _Level:
    """The nodes and edges of one length, before they are committed to the instantiation."""

    def __init__(
        self,
        label_nodes: dict[Label, ForestNode[Label]],
        state_nodes: dict[State, ForestNode[State]],
    ) -> None:
        self.label_nodes = dict(label_nodes)
        self.state_nodes = dict(state_nodes)
        self.edges: list[tuple[ForestNode, Edge]] = []
        self.agenda: list[ForestNode] = []
        self.constituents: _NodesBySymbol[Label] = {}
        self.sequences: _NodesBySymbol[State] = {}

    def add_sequence(self, state: State, edge: Edge) -> None:
        if (node := self.state_nodes.get(state)) is None:
            node = self.state_nodes[state] = ForestNode(state, [])
            self.agenda.append(node)
            for label in state.completions:
                self.add_constituent(label, (node,))
        self.edges.append((node, edge))

    def add_constituent(self, label: Label, edge: Edge) -> None:
        if (node := self.label_nodes.get(label)) is None:
            node = self.label_nodes[label] = ForestNode(label, [])
            self.agenda.append(node)
        self.edges.append((node, edge))
