"""Lazy k-best derivations: Algorithm 3 of Huang and Chiang (2005), with an explicit stack.

It also terminates on a cyclic forest, because the next derivation of a node needs only the
successors of the subderivations of its last one, which are smaller (Jiménez and Marzal 2000).
Derivations share their subtrees.
"""

import heapq

from skeleta.parsing.engine.earley.chart import LEAF, NODE_COUNT, PACKED_EDGE_COUNT
from skeleta.parsing.engine.evaluation.incoming_edges import IncomingEdges
from skeleta.parsing.engine.tables.epsilon_forest import EMPTY_PREFIX_NODE
from skeleta.parsing.forest.derivations import SCORE, Derivation, DerivationBuilder
from skeleta.parsing.forest.hypergraph import Hypergraph

type _Backpointer = tuple[int, int, int, int, int]
"""The paper's ⟨e, j⟩: a binary rule, the two child nodes, and the rank of each child."""

_MAX_QUEUES_WITHOUT_COUNTING = 1_000
_CHART_ROWS_PER_QUEUE = 200
"""Counting derivations allows unambiguous nodes to be skipped. This many rows cost one queue."""


class _CandidateQueue:
    """The paper's cand[v]: the candidates for the next derivation of one node.

    Attributes:
        last: The backpointer of the node's most recent derivation.
        successors: A heap of the successors of earlier derivations, by negated score.
    """

    __slots__ = ("_edges", "_unused_edges", "_viterbi", "last", "successors")

    def __init__(self, edges: IncomingEdges, viterbi: _Backpointer) -> None:
        self._edges = edges
        self._unused_edges = sorted(range(len(edges.score)), key=edges.score.__getitem__)
        self._viterbi = self.last = viterbi
        self.successors: list[tuple[float, _Backpointer]] = []

    def pop_best(self) -> bool:
        """Move the best candidate to `last`. Return False if there is none."""
        unused_edges, successors = self._unused_edges, self.successors
        scores, binary_rules, lefts, rights = self._edges
        while unused_edges and (not successors or scores[unused_edges[-1]] >= -successors[0][0]):
            edge = unused_edges.pop()
            self.last = binary_rules[edge], lefts[edge], rights[edge], 0, 0
            if self.last != self._viterbi:
                return True
        if not successors:
            return False
        _, self.last = heapq.heappop(successors)
        return True


class _DerivationLists(dict[int, list[Derivation]]):
    """The paper's D̂(v): each node's derivations in order. A list starts with the Viterbi one."""

    def __init__(self, builder: DerivationBuilder) -> None:
        self._builder = builder

    def __missing__(self, node: int) -> list[Derivation]:
        derivations = self[node] = [self._builder.build_best(node)]
        return derivations


class KBestEnumerator:
    """Enumerates the derivations of the nodes of `graph` on demand, in order of score."""

    def __init__(self, graph: Hypergraph, builder: DerivationBuilder) -> None:
        self._graph = graph
        self._builder = builder
        self._derivations = _DerivationLists(builder)
        self._queues: dict[int, _CandidateQueue] = {}
        self._exhausted_nodes = {EMPTY_PREFIX_NODE}
        row_count = graph.chart.counters[NODE_COUNT] + graph.chart.counters[PACKED_EDGE_COUNT]
        self._min_queues_for_counting = min(
            row_count // _CHART_ROWS_PER_QUEUE, _MAX_QUEUES_WITHOUT_COUNTING
        )

    def find_kth_best(self, node: int, rank: int) -> Derivation | None:
        """LazyKthBest: return the derivation of `node` at the zero-based `rank`, if it exists."""
        derivations = self._derivations[node]
        while len(derivations) <= rank and node not in self._exhausted_nodes:
            self._graph.budget.raise_if_expired()
            self._append_next_derivation(node)
        return derivations[rank] if rank < len(derivations) else None

    def _append_next_derivation(self, root: int) -> None:
        """LazyNext: append the next derivation of `root` to its list, or mark it as exhausted.

        The successors of the ranks (i, j) are (i, j + 1), and (i + 1, 0) if j is 0. This generates
        each pair of ranks once. The loop is one function because it is a hot path.
        """
        derivations, exhausted_nodes = self._derivations, self._exhausted_nodes
        rule_scores, apply_rule = self._graph.tables.rule_score, self._builder.apply_rule
        stack = [root]
        while stack:
            node = stack[-1]
            if (queue := self._queues.get(node) or self._create_queue(node)) is None:
                exhausted_nodes.add(stack.pop())
                continue
            binary_rule, left, right, i, j = queue.last
            left_list, right_list = derivations[left], derivations[right]
            # First extend the lists of the children that the successors need.
            if j + 1 == len(right_list) and right not in exhausted_nodes:
                stack.append(right)
                continue
            if j == 0 and i + 1 == len(left_list) and left not in exhausted_nodes:
                stack.append(left)
                continue
            stack.pop()
            if j + 1 < len(right_list):
                score = rule_scores[binary_rule] + left_list[i][SCORE] + right_list[j + 1][SCORE]
                heapq.heappush(queue.successors, (-score, (binary_rule, left, right, i, j + 1)))
            if j == 0 and i + 1 < len(left_list):
                score = rule_scores[binary_rule] + left_list[i + 1][SCORE] + right_list[0][SCORE]
                heapq.heappush(queue.successors, (-score, (binary_rule, left, right, i + 1, 0)))
            if queue.pop_best():
                binary_rule, left, right, i, j = queue.last
                derivation = apply_rule(binary_rule, derivations[left][i], derivations[right][j])
                derivations[node].append(derivation)
            else:
                exhausted_nodes.add(node)

    def _create_queue(self, node: int) -> _CandidateQueue | None:
        """GetCandidates: return a new queue, or None if `node` is known to have one derivation."""
        graph, nodes = self._graph, self._graph.chart.nodes
        if nodes.binary_rule[node] == LEAF:
            return None
        if len(self._queues) >= self._min_queues_for_counting and graph.is_unambiguous(node):
            return None
        viterbi = nodes.binary_rule[node], nodes.left[node], nodes.right[node], 0, 0
        queue = self._queues[node] = _CandidateQueue(graph.find_incoming_edges(node), viterbi)
        return queue
