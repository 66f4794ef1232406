"""Fast refutation of a merge: substitute a subtree of one nonterminal for the other."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush, nsmallest
from itertools import islice, product
from typing import NamedTuple

from skeleta.automata.relations.rhs_trie import SymbolSet, build_rhs_trie
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Symbol, Tree
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields

_MAX_SUBTREES = 12
_MAX_CONTEXTS = 12
_MAX_COUNTEREXAMPLE_NODES = 2_000


class _Subtree(NamedTuple):
    """A tree, its number of nodes and leaves, and all symbols that derive its skeleton."""

    tree: Tree | str
    size: int
    symbols: SymbolSet


class _Context(NamedTuple):
    """A hole at `position` of a rule, and the size of a smallest context that ends there."""

    size: int
    rule_index: int
    position: int


_ROOT_CONTEXT = _Context(size=0, rule_index=-1, position=0)


class SubstitutionTester:
    """Combines the subtrees with the shortest yields and the smallest contexts of a grammar."""

    def __init__(self, grammar: Grammar, roots: Sequence[str], budget: Budget) -> None:
        self._grammar = grammar
        self._roots = roots
        self._budget = budget

        self._subtrees: dict[Symbol, _Subtree] = {
            terminal: _Subtree(terminal.word, 1, frozenset([terminal]))
            for terminal in grammar.terminals
        }
        for name, shortest_yield in compute_shortest_yields(grammar).items():
            self._subtrees[name] = self._build_subtree(shortest_yield.rule_index)

        # Dijkstra's algorithm, from the roots downward.
        self._contexts: dict[str, _Context] = {}
        heap = sorted((_ROOT_CONTEXT, root) for root in roots)
        while heap:
            context, name = heappop(heap)
            if name in self._contexts:
                continue
            budget.raise_if_expired()
            self._contexts[name] = context
            for child_context, child in self._iter_contexts(grammar.rule_indices_by_lhs[name]):
                if child not in self._contexts:
                    heappush(heap, (child_context, child))

    def find_counterexample(self, first: str, second: str) -> Tree | None:
        """Return the smallest tested substitution, in either direction, that adds a skeleton."""
        rejected = [*self._iter_rejected(first, second), *self._iter_rejected(second, first)]
        smallest = min(rejected, key=lambda subtree: subtree.size, default=None)
        return smallest.tree if smallest and isinstance(smallest.tree, Tree) else None

    def _iter_rejected(self, name: str, substitute: str) -> Iterator[_Subtree]:
        """Yield trees with `substitute` in a context of `name` whose skeleton the grammar lacks."""
        grammar = self._grammar
        rule_indices = self._filter_productive(grammar.rule_indices_by_lhs[substitute])
        subtrees = (self._build_subtree(index) for index in rule_indices)
        new_subtrees = (subtree for subtree in subtrees if name not in subtree.symbols)

        use_indices = dict.fromkeys(index_symbol_uses(grammar).get(name, ()))
        contexts = [context for context, child in self._iter_contexts(use_indices) if child == name]
        if name in self._roots:
            contexts.append(_ROOT_CONTEXT)

        for subtree, context in product(
            islice(new_subtrees, _MAX_SUBTREES), nsmallest(_MAX_CONTEXTS, contexts)
        ):
            root = name
            while context is not _ROOT_CONTEXT and subtree.size <= _MAX_COUNTEREXAMPLE_NODES:
                subtree = self._build_subtree(context.rule_index, context.position, subtree)
                root = grammar.rules[context.rule_index].lhs
                context = self._contexts[root]
            if subtree.size <= _MAX_COUNTEREXAMPLE_NODES and root not in subtree.symbols:
                yield subtree

    def _iter_contexts(self, rule_indices: Iterable[int]) -> Iterator[tuple[_Context, str]]:
        """Yield each nonterminal occurrence in the rules whose left-hand side has a context."""
        for index in self._filter_productive(rule_indices):
            lhs, rhs, _ = self._grammar.rules[index]
            if lhs not in self._contexts:
                continue
            child_sizes = [self._subtrees[symbol].size for symbol in rhs]
            total_size = self._contexts[lhs].size + 1 + sum(child_sizes)
            for position, symbol in enumerate(rhs):
                if isinstance(symbol, str):
                    yield _Context(total_size - child_sizes[position], index, position), symbol

    def _filter_productive(self, rule_indices: Iterable[int]) -> Iterator[int]:
        for index in rule_indices:
            if all(symbol in self._subtrees for symbol in self._grammar.rules[index].rhs):
                yield index

    def _build_subtree(
        self, rule_index: int, position: int = 0, child: _Subtree | None = None
    ) -> _Subtree:
        """Apply a rule to the default subtrees of its symbols, and to `child` at `position`."""
        self._budget.raise_if_expired()
        rule = self._grammar.rules[rule_index]
        children = [self._subtrees[symbol] for symbol in rule.rhs]
        if child:
            children[position] = child
        trie = build_rhs_trie(self._grammar)
        return _Subtree(
            tree=Tree(rule.lhs, [subtree.tree for subtree in children]),
            size=1 + sum(subtree.size for subtree in children),
            symbols=trie.find_matching_lhs([subtree.symbols for subtree in children]),
        )
