"""A GLR parser (Tomita 1986, with Farshi's treatment of ε-rules) over resolved LALR(1) tables."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.lr.indexed_grammar import END_MARKER
from skeleta.lr.lalr import SHIFT
from skeleta.lr.tables import LalrTables


class StackNode(NamedTuple):
    """A node of the graph-structured stack: `state` after `position` tokens."""

    state: int
    position: int


type Edge = tuple[StackNode, StackNode]
"""A node and the node below it. It stands for one symbol over the tokens between them."""

type Expansion = tuple[int, tuple[Edge, ...]]
"""A rule, and the edge of each symbol of its right-hand side."""

_BOTTOM = StackNode(0, 0)


class GlrParser:
    """Follows every enabled action of `tables`, one terminal at a time.

    Attributes:
        position: The number of terminals that were shifted.
        expansions: The derivations of each nonterminal edge.
        root: The edge of the start symbol over all terminals, once `END_MARKER` is accepted.
    """

    def __init__(self, tables: LalrTables, budget: Budget) -> None:
        self._tables = tables
        self._budget = budget
        self._predecessors: dict[StackNode, list[StackNode]] = {_BOTTOM: []}
        self._frontier = [_BOTTOM]
        self.expansions: dict[Edge, dict[Expansion, None]] = {}
        self.root: Edge | None = None
        self.position = 0

    def compute_lookaheads(self) -> int:
        """Return the bitset of the terminals on which a current state has an action."""
        automaton, lookaheads = self._tables.automaton, 0
        for state, _ in self._frontier:
            lookaheads |= reduce(or_, automaton.reductions[state].values(), automaton.shifts[state])
        return lookaheads

    def read_terminal(self, terminal: int) -> bool:
        """Return whether `terminal` was shifted. If not, the parser must not be used again.

        Raises:
            OutOfBudgetError: The budget expired.
        """
        tables = self._tables
        self._reduce_frontier(self._frontier, terminal)
        nodes = [node for node in self._frontier if tables.is_enabled(node.state, terminal, SHIFT)]
        if not nodes:
            return False
        if terminal == END_MARKER:
            self.root = nodes[0], _BOTTOM
            return True
        self.position += 1
        self._frontier = []
        for node in nodes:
            target = StackNode(tables.automaton.goto[node.state][terminal], self.position)
            if target not in self._predecessors:
                self._frontier.append(target)
            self._predecessors.setdefault(target, []).append(node)
        return True

    def _reduce_frontier(self, frontier: list[StackNode], lookahead: int) -> None:
        """Extend `frontier` by all reductions on `lookahead`."""
        tables, predecessors = self._tables, self._predecessors
        # A task is the top edge of the paths to reduce, or a node and None for its ε-rules.
        tasks: list[tuple[StackNode, StackNode | None]] = [
            (node, below) for node in frontier for below in (None, *predecessors[node])
        ]
        empty_edges: list[Edge] = []
        while tasks:
            for rule, origin, children in list(self._iter_reductions(*tasks.pop(), lookahead)):
                state = tables.automaton.goto[origin.state][tables.grammar.lhs[rule]]
                target = StackNode(state, self.position)
                if target not in predecessors:
                    predecessors[target] = []
                    frontier.append(target)
                    tasks.append((target, None))
                elif (target, origin) not in self.expansions:
                    tasks += empty_edges  # Paths from these can continue with the new edge.
                if (target, origin) not in self.expansions:
                    predecessors[target].append(origin)
                    tasks.append((target, origin))
                    if origin.position == self.position:
                        empty_edges.append((target, origin))
                self.expansions.setdefault((target, origin), {})[rule, children] = None

    def _iter_reductions(
        self, top: StackNode, below: StackNode | None, lookahead: int
    ) -> Iterator[tuple[int, StackNode, tuple[Edge, ...]]]:
        """Yield the rule, the exposed node and the popped edges of each reduction of a task."""
        for rule in self._tables.automaton.reductions[top.state]:
            length = len(self._tables.grammar.rhs[rule])
            is_task_rule = (length == 0) == (below is None)
            if not is_task_rule or not self._tables.is_enabled(top.state, lookahead, rule):
                continue
            paths: list[tuple[StackNode, tuple[Edge, ...]]] = [
                (top, ()) if below is None else (below, ((top, below),))
            ]
            while paths:
                self._budget.raise_if_expired()
                node, edges = paths.pop()
                if len(edges) == length:
                    yield rule, node, edges
                else:
                    paths += [
                        (lower, ((node, lower), *edges)) for lower in self._predecessors[node]
                    ]


def run_glr_parser(tables: LalrTables, terminals: Sequence[int], budget: Budget) -> GlrParser:
    """Return a parser that has read `terminals` and `END_MARKER`, up to the first error."""
    parser = GlrParser(tables, budget)
    for terminal in (*terminals, END_MARKER):
        if not parser.read_terminal(terminal):
            break
    return parser
