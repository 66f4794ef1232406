"""Adapt a plain `Teacher` to the `BatchOracle` protocol."""

from collections.abc import Iterator, Sequence

from skeleta.automata.bitsets import iter_bits
from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import ChildContext, Context, Skeleton, Subtree
from skeleta.budget import Budget
from skeleta.learning.protocol import Row, Teacher
from skeleta.learning.query_cache import QueryCache


class SequentialOracle:
    """A `BatchOracle` that calls `teacher.member` once for each distinct skeleton."""

    def __init__(self, teacher: Teacher, budget: Budget) -> None:
        self._query_cache = QueryCache(teacher)
        self._teacher = teacher
        self._budget = budget
        self._contexts: list[Context] = []
        self._children: list[Subtree] = []
        # Each cached bitset is stored with the number of contexts or children that it covers.
        self._row_cache: dict[Subtree, tuple[Row, int]] = {}
        self._column_cache: dict[tuple[Skeleton, int], tuple[int, int]] = {}

    @property
    def membership_queries(self) -> int:
        return self._query_cache.query_count

    def build_sample(self) -> Sequence[Skeleton]:
        return ()

    def add_context(self, context: Context) -> None:
        self._contexts.append(context)

    def add_child(self, subtree: Subtree) -> None:
        self._children.append(subtree)

    def accepts(self, context: Context, subtree: Subtree) -> bool:
        self._budget.raise_if_expired()
        if not isinstance(subtree, Skeleton) and not isinstance(context, ChildContext):
            return False  # A leaf in this context does not form a skeleton.
        return self._query_cache.is_member(context.plug(subtree))

    def compute_row(self, subtree: Subtree) -> Row:
        row, cached_count = self._row_cache.get(subtree, (0, 0))
        for index in range(cached_count, len(self._contexts)):
            if self.accepts(self._contexts[index], subtree):
                row |= 1 << index
        self._row_cache[subtree] = row, len(self._contexts)
        return row

    def find_successors(
        self, partial_node: Skeleton, accepting_contexts: Row, first_child: int
    ) -> Iterator[tuple[int, Row]]:
        children = 0
        for context_index in iter_bits(accepting_contexts):
            children |= self._find_accepted_children(partial_node, context_index)
        for index in sorted(iter_bits(children >> first_child << first_child)):
            yield 1 << index, self.compute_row(Skeleton(partial_node, self._children[index]))

    def find_counterexamples(self, hypothesis: TreeAutomaton) -> Sequence[Skeleton]:
        counterexample = self._teacher.counterexample(hypothesis)
        return () if counterexample is None else (counterexample,)

    def _find_accepted_children(self, partial_node: Skeleton, context_index: int) -> int:
        """Return the bitset of the children with which the context accepts `partial_node`."""
        context = ChildContext(partial_node, self._contexts[context_index])
        children, cached_count = self._column_cache.get((partial_node, context_index), (0, 0))
        for index in range(cached_count, len(self._children)):
            if self.accepts(context, self._children[index]):
                children |= 1 << index
        self._column_cache[partial_node, context_index] = children, len(self._children)
        return children
