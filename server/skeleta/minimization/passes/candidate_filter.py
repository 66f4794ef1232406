"""Sampled subtrees and contexts of each nonterminal, which refute most invalid candidates cheaply.

A subtree is represented by the set of nonterminals that derive it, and a context by the set of
nonterminals that are allowed at its hole. The grammar has the combined skeleton iff the two sets
intersect. Small sets distinguish nonterminals best, so each nonterminal has a few minimal ones: a
bounded antichain (De Wulf, Doyen, Henzinger and Raskin). Nothing is determinized, so this also
works on grammars for which the learner does not finish.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, product

from skeleta.automata.relations.rhs_trie import SymbolSet, build_rhs_trie
from skeleta.automata.relations.simulation import build_leaf_singletons
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Symbol
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.cache import group_rules_by_lhs
from skeleta.limits import MAX_RELATION_PAIRS

_MAX_ANTICHAIN_SIZE = 6

_MAX_COMBINATIONS_PER_RULE = 24
"""The number of combinations of child subtrees that are tried for one rule."""

type _ChildPattern = tuple[SymbolSet | None, ...]
"""A subtree for each child of a node, with None at the hole."""


class _AntichainWorklist:
    """For each nonterminal, a bounded list of sets of which none includes another.

    Attributes:
        antichains: The accepted sets of each symbol, smallest first.
    """

    def __init__(self) -> None:
        self.antichains: dict[Symbol, list[SymbolSet]] = {}
        self._heap: list[tuple[int, int, str, SymbolSet]] = []
        self._insertion_order = count()
        self._pair_count = 0

    def has_singleton(self, name: Symbol) -> bool:
        """Return whether `name` has a one-element set, on which no candidate can improve."""
        return name in self.antichains and len(self.antichains[name][0]) == 1

    def push_candidate(self, name: str, symbols: SymbolSet) -> None:
        if self._is_improvement(name, symbols):
            self._pair_count += len(symbols)
            MAX_RELATION_PAIRS.check_size(self._pair_count)
            heapq.heappush(self._heap, (len(symbols), next(self._insertion_order), name, symbols))

    def iter_accepted(self) -> Iterator[tuple[str, SymbolSet]]:
        """Process the candidates, smallest first, and yield each one that enters an antichain."""
        while self._heap:
            size, _, name, symbols = heapq.heappop(self._heap)
            if not self._is_improvement(name, symbols):
                self._pair_count -= size
                continue
            retained = [other for other in self.antichains.get(name, ()) if not symbols < other]
            self.antichains[name] = sorted([*retained, symbols], key=len)[:_MAX_ANTICHAIN_SIZE]
            yield name, symbols

    def _is_improvement(self, name: str, symbols: SymbolSet) -> bool:
        antichain = self.antichains.get(name, [])
        if len(antichain) == _MAX_ANTICHAIN_SIZE and len(symbols) >= len(antichain[-1]):
            return False
        return not any(map(symbols.issuperset, antichain))


class AntichainSamples:
    """Some subtrees and contexts of each nonterminal, in a grammar without useless rules.

    Attributes:
        subtrees: The sampled subtrees of each symbol, smallest set first.
        contexts: The sampled contexts of each nonterminal, smallest set first.
    """

    def __init__(self, grammar: Grammar, roots: Sequence[str], budget: Budget) -> None:
        self.grammar = grammar
        self.roots = roots
        self._budget = budget
        self._rule_counts_by_rank = Counter(len(rule.rhs) for rule in grammar.rules)
        self._hole_cache: dict[_ChildPattern, dict[Symbol, set[Symbol]]] = {}
        self._hole_cache_size = 0
        self.subtrees = self._sample_subtrees()
        self.contexts = self._sample_contexts()
        self._hole_cache.clear()
        self._names_by_subtree_member: defaultdict[Symbol, list[str]] = defaultdict(list)
        for name in grammar.nonterminals:
            for symbol in self.subtrees[name][0]:
                self._names_by_subtree_member[symbol].append(name)

    def iter_child_subtrees(self, rule: Rule) -> Iterator[tuple[SymbolSet, ...]]:
        """Yield some combinations of one subtree for each symbol of `rule.rhs`."""
        return self._iter_combinations([self.subtrees[symbol] for symbol in rule.rhs])

    def has_rejecting_context(self, name: str, subtree: Iterable[Symbol]) -> bool:
        """Return whether one of the sampled contexts of `name` rejects `subtree`."""
        return any(context.isdisjoint(subtree) for context in self.contexts[name])

    def find_substitutes(self, subtree: SymbolSet, context: SymbolSet) -> list[str]:
        """Return the nonterminals that could connect `subtree` to `context`, as far as sampled.

        `context` accepts every subtree of such a nonterminal, and each of its contexts accepts
        `subtree`.
        """
        candidates = {name for symbol in context for name in self._names_by_subtree_member[symbol]}
        return sorted(
            name
            for name in candidates
            if not self.has_rejecting_context(name, subtree)
            and not any(map(context.isdisjoint, self.subtrees[name]))
        )

    def _iter_combinations[T](self, choices: Iterable[Sequence[T]]) -> Iterator[tuple[T, ...]]:
        self._budget.raise_if_expired()
        return islice(product(*choices), _MAX_COMBINATIONS_PER_RULE)

    def _sample_subtrees(self) -> dict[Symbol, list[SymbolSet]]:
        """Build subtrees bottom-up. A rule is applied once all its children have a subtree."""
        grammar = self.grammar
        worklist = _AntichainWorklist()
        subtrees = worklist.antichains
        for leaf, singleton in build_leaf_singletons(grammar).items():
            subtrees[leaf] = [singleton]
        missing_child_counts = [
            len(grammar.rule_indices_by_lhs.keys() & rule.rhs) for rule in grammar.rules
        ]
        visited_children: set[tuple[SymbolSet, ...]] = set()

        def apply_rule(index: int) -> None:
            lhs, rhs, _ = grammar.rules[index]
            if missing_child_counts[index] or worklist.has_singleton(lhs):
                return
            for children in self._iter_combinations([subtrees[symbol] for symbol in rhs]):
                if children not in visited_children:
                    visited_children.add(children)
                    parents = build_rhs_trie(grammar).find_matching_lhs(children)
                    for parent in sorted(map(str, parents)):
                        worklist.push_candidate(parent, parents)

        for index in range(len(grammar.rules)):
            apply_rule(index)
        visited_names: set[str] = set()
        for name, _ in worklist.iter_accepted():
            for index in dict.fromkeys(index_symbol_uses(grammar).get(name, ())):
                if name not in visited_names:
                    missing_child_counts[index] -= 1
                apply_rule(index)
            visited_names.add(name)
        return subtrees

    def _sample_contexts(self) -> dict[Symbol, list[SymbolSet]]:
        """Build contexts top-down, from the empty context of each root."""
        grammar = self.grammar
        worklist = _AntichainWorklist()
        for root in self.roots:
            worklist.push_candidate(root, frozenset([root]))
        holes_by_lhs = {
            lhs: [
                (child, rule, position)
                for rule in rules
                for position, child in enumerate(rule.rhs)
                if isinstance(child, str) and child in grammar.rule_indices_by_lhs
            ]
            for lhs, rules in group_rules_by_lhs(grammar).items()
        }
        for name, parent_context in worklist.iter_accepted():
            for child, rule, position in holes_by_lhs[name]:
                if not worklist.has_singleton(child):
                    for context in self._iter_child_contexts(rule, position, parent_context):
                        worklist.push_candidate(child, context)
        return worklist.antichains

    def _iter_child_contexts(
        self, rule: Rule, position: int, parent_context: SymbolSet
    ) -> Iterator[SymbolSet]:
        """Yield the contexts that extend `parent_context` by `rule`, with a hole at `position`."""
        if self._rule_counts_by_rank[len(rule.rhs)] == 1:
            yield frozenset([rule.rhs[position]])
            return
        choices: list[Sequence[SymbolSet | None]] = [self.subtrees[symbol] for symbol in rule.rhs]
        choices[position] = [None]
        for pattern in self._iter_combinations(choices):
            if pattern not in self._hole_cache:
                self._cache_hole_symbols(pattern, position)
            symbols_by_parent = self._hole_cache[pattern]
            parents = symbols_by_parent.keys() & parent_context
            yield frozenset().union(*[symbols_by_parent[parent] for parent in parents])

    def _cache_hole_symbols(self, pattern: _ChildPattern, position: int) -> None:
        """Store, for each parent, the nonterminals that its rules allow at the hole."""
        grammar = self.grammar
        rule_indices = build_rhs_trie(grammar).find_matching_rules(pattern)
        self._hole_cache_size += len(pattern) + 4 * len(rule_indices)
        if self._hole_cache_size > MAX_RELATION_PAIRS.maximum:
            self._hole_cache = {}
            self._hole_cache_size = 0
        symbols_by_parent: dict[Symbol, set[Symbol]] = {}
        for index in rule_indices:
            lhs, rhs, _ = grammar.rules[index]
            if rhs[position] in grammar.rule_indices_by_lhs:
                symbols_by_parent.setdefault(lhs, set()).add(rhs[position])
        self._hole_cache[pattern] = symbols_by_parent
