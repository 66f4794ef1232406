"""Answer membership queries about a grammar by set intersection."""

from collections import defaultdict

from skeleta.automata.nondeterministic import EMPTY_SUBSET, NondeterministicAutomaton, Subset
from skeleta.automata.skeleton import HOLE, ChildContext, Context, PrefixContext, Skeleton, Subtree
from skeleta.budget import Budget
from skeleta.learning.protocol import Row


class ContextIndex:
    """Caches a top-down subset for each context and a bottom-up subset for each subtree.

    `context # subtree` is a skeleton of `root` iff a symbol that derives `subtree` is allowed at
    the hole of `context`. For a `PrefixContext`, both subsets contain nodes of A(G) instead.

    Attributes:
        automaton: A(G).
        final_nodes: For each nonterminal id, the nodes at which its rules end.
        edges_by_symbol: For each symbol id, the (source, target) pairs of nodes that it labels.
        symbols_by_edge: `symbols_by_edge[source][target]` are the symbol ids between two nodes.
        sources_by_symbol: `sources_by_symbol[target][symbol]` are the nodes from which the symbol
            leads to `target`.
    """

    def __init__(self, automaton: NondeterministicAutomaton, root: str, budget: Budget) -> None:
        self.automaton = automaton
        self.final_nodes: defaultdict[int, list[int]] = defaultdict(list)
        self.edges_by_symbol: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        self.symbols_by_edge: list[dict[int, list[int]]] = [{} for _ in automaton.transitions]
        self.sources_by_symbol: list[dict[int, list[int]]] = [{} for _ in automaton.transitions]
        for source, successors in enumerate(automaton.transitions):
            budget.raise_if_expired()
            for symbol in automaton.completed_rules[source]:
                self.final_nodes[symbol].append(source)
            for symbol, target in successors.items():
                self.edges_by_symbol[symbol].append((source, target))
                self.symbols_by_edge[source].setdefault(target, []).append(symbol)
                self.sources_by_symbol[target].setdefault(symbol, []).append(source)
        self._prefix_cache: dict[Skeleton, Subset] = {}
        self._allowed_cache = {HOLE: frozenset([automaton.symbol_ids[root]])}
        self._final_node_cache: dict[Subset, Subset] = {}

    def compute_symbols(self, subtree: Subtree) -> Subset:
        """Return the ids of the symbols that derive `subtree`."""
        return self.automaton.run(subtree, self._prefix_cache)

    def compute_nodes(self, subtree: Subtree) -> Subset:
        """Return the nodes that the children of `subtree` lead to. A leaf has none."""
        if not isinstance(subtree, Skeleton):
            return EMPTY_SUBSET
        if subtree not in self._prefix_cache:
            self.automaton.run(subtree, self._prefix_cache)
        return self._prefix_cache[subtree]

    def compute_allowed(self, context: Context) -> Subset:
        """Return the symbol ids allowed at the hole, or the nodes for a `PrefixContext`."""
        uncached_contexts = []
        current = context
        while current not in self._allowed_cache:
            assert isinstance(current, ChildContext | PrefixContext)
            uncached_contexts.append(current)
            current = current.outer
        for current in reversed(uncached_contexts):
            self._allowed_cache[current] = self._compute_allowed_from_outer(current)
        return self._allowed_cache[context]

    def accepts(self, context: Context, subtree: Subtree) -> bool:
        """Return whether `context # subtree` is a skeleton of the root."""
        if isinstance(context, PrefixContext):
            subset = self.compute_nodes(subtree)
        else:
            subset = self.compute_symbols(subtree)
        return not subset.isdisjoint(self.compute_allowed(context))

    def _compute_allowed_from_outer(self, context: ChildContext | PrefixContext) -> Subset:
        targets = self._allowed_cache[context.outer]
        if not isinstance(context.outer, PrefixContext):
            targets = self._collect_final_nodes(targets)
        if isinstance(context, ChildContext):
            sources = self.compute_nodes(context.partial_node)
            return _collect_entries(self.symbols_by_edge, sources, targets)
        symbols = self.compute_symbols(context.child)
        return _collect_entries(self.sources_by_symbol, targets, symbols)

    def _collect_final_nodes(self, symbols: Subset) -> Subset:
        if symbols not in self._final_node_cache:
            node_lists = [self.final_nodes[symbol] for symbol in symbols]
            self._final_node_cache[symbols] = EMPTY_SUBSET.union(*node_lists)
        return self._final_node_cache[symbols]


def _collect_entries(table: list[dict[int, list[int]]], nodes: Subset, keys: Subset) -> Subset:
    """Return the union of `table[node][key]` over `nodes` and `keys`."""
    entries: list[int] = []
    for node in nodes:
        row = table[node]
        for key in row if len(row) < len(keys) else keys:
            if key in row and key in keys:
                entries += row[key]
    return frozenset(entries)


class RowIndex:
    """An inverted index of numbered contexts, which gives a complete row with a few unions."""

    def __init__(self, context_index: ContextIndex) -> None:
        self.contexts: list[Context] = []
        self._context_index = context_index
        self._columns_by_symbol: defaultdict[int, Row] = defaultdict(int)
        self._columns_by_node: defaultdict[int, Row] = defaultdict(int)
        self._state_row_cache: dict[Subset, Row] = {}

    def add_context(self, context: Context) -> None:
        """Append `context` as the next column."""
        is_prefix_context = isinstance(context, PrefixContext)
        columns = self._columns_by_node if is_prefix_context else self._columns_by_symbol
        column_bit = 1 << len(self.contexts)
        for member in self._context_index.compute_allowed(context):
            columns[member] |= column_bit
        self.contexts.append(context)
        self._state_row_cache.clear()

    def compute_state_row(self, symbols: Subset) -> Row:
        """Return the contexts, other than prefix contexts, that allow one of `symbols`."""
        if symbols not in self._state_row_cache:
            row = 0
            for symbol in symbols:
                row |= self._columns_by_symbol[symbol]
            self._state_row_cache[symbols] = row
        return self._state_row_cache[symbols]

    def compute_prefix_row(self, nodes: Subset) -> Row:
        """Return the row of a partial node whose children lead to `nodes`."""
        row = self.compute_state_row(self._context_index.automaton.close_node(nodes))
        for node in nodes:
            row |= self._columns_by_node[node]
        return row
