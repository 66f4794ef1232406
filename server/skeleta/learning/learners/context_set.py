"""The contexts of the sparse learner, which are the columns of its table."""

from typing import NamedTuple

from skeleta.automata.bitsets import iter_bits
from skeleta.automata.skeleton import ChildContext, Context, PrefixContext, Skeleton, Subtree
from skeleta.learning.protocol import BatchOracle, Row


class LongestContext(NamedTuple):
    """A context and the number of children that it appends to the node in its hole."""

    appended_child_count: int
    context_index: int


class ContextSet:
    """Numbered contexts, suffix-closed: with each `PrefixContext`, the set contains its `outer`.

    Every context is also added to `oracle`, so both use the same numbers.

    Attributes:
        contexts: The contexts by index.
        state_columns: The bitset of the contexts that append no child to the node in their hole.
            Only these distinguish states. All contexts distinguish prefixes.
        child_contexts: The interned child contexts, by partial node and outer context.
        prefix_contexts: The interned prefix contexts, by child and outer context.
    """

    def __init__(self, oracle: BatchOracle) -> None:
        self.contexts: list[Context] = []
        self.state_columns: Row = 0
        self.child_contexts: dict[tuple[Skeleton, Context], Context] = {}
        self.prefix_contexts: dict[tuple[Subtree, Context], Context] = {}
        self._oracle = oracle
        self._indices: dict[Context, int] = {}
        self._outer_indices: dict[int, int] = {}
        self._appended_child_counts: list[int] = []

    def intern_child_context(self, partial_node: Skeleton, outer: Context) -> Context:
        """Return the only `ChildContext` with these arguments. It does not become a column."""
        context = ChildContext(partial_node, outer)
        return self.child_contexts.setdefault((partial_node, outer), context)

    def intern_prefix_context(self, child: Subtree, outer: Context) -> Context:
        """Return the only `PrefixContext` with these arguments. It does not become a column."""
        return self.prefix_contexts.setdefault((child, outer), PrefixContext(child, outer))

    def add_context(self, context: Context) -> int:
        """Add `context` and its suffixes if they are missing, and return its index."""
        suffixes = [context]
        while suffixes[-1] not in self._indices and isinstance(suffixes[-1], PrefixContext):
            suffixes.append(suffixes[-1].outer)
        for suffix in reversed(suffixes):
            if suffix not in self._indices:
                self._append_column(suffix)
        return self._indices[context]

    def compute_accepting_contexts(self, row: Row) -> Row:
        """Return the contexts known to accept a prefix with `row` after one more child."""
        prefix_columns = row & ~self.state_columns
        outer_indices = {self._outer_indices[index] for index in iter_bits(prefix_columns)}
        return sum(1 << index for index in outer_indices)

    def find_longest_context(self, row: Row) -> LongestContext:
        """Return the context in the nonzero `row` that appends the most children."""
        return max(
            LongestContext(self._appended_child_counts[index], index) for index in iter_bits(row)
        )

    def _append_column(self, context: Context) -> None:
        index = self._indices[context] = len(self.contexts)
        self.contexts.append(context)
        self._oracle.add_context(context)
        if isinstance(context, PrefixContext):
            outer_index = self._outer_indices[index] = self._indices[context.outer]
            self._appended_child_counts.append(self._appended_child_counts[outer_index] + 1)
        else:
            self.state_columns |= 1 << index
            self._appended_child_counts.append(0)
