"""Generate few, short sentences that together use every useful rule, after Purdom (1972).

Each sentence is built around one unused rule, in the shortest context of its left-hand side. Every
other nonterminal in it is expanded toward a nearby unused rule, as far as the length allows.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, islice
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.generation.enumeration import WordSequence
from skeleta.grammar import Grammar, Symbol, Terminal
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.grammar.transform.error_rules import disable_error_rules
from skeleta.limits import MAX_SENTENCE_LENGTH

_DEFAULT_EXTRA_LENGTH = 12
"""Without `max_length`, optional rules extend a sentence to this much more than the shortest."""

_MAX_NEARBY_CONTEXTS = 40


class CoveringSuite(NamedTuple):
    """A test suite, and the rules that it cannot cover.

    Attributes:
        sentences: The sentences, shortest first.
        useless_rule_indices: The written rules that occur in no parse tree.
        omitted_rule_indices: The rules that occur only in sentences above the length limit.
    """

    sentences: list[WordSequence]
    useless_rule_indices: list[int]
    omitted_rule_indices: list[int]


class _Context(NamedTuple):
    """A path down to `name`: the path `parent`, and then symbol `position` of `rule_index`.

    `excess_length` is what the path adds to the shortest yield of the nonterminal at its top.
    """

    name: str
    excess_length: int = 0
    parent: _Context | None = None
    rule_index: int = -1
    position: int = -1


type _Plan = list[tuple[int, int | None]]
"""A stack of the rules on a path, each with the position of the child that continues the path."""


def build_covering_suite(
    grammar: Grammar,
    start: str | None = None,
    budget: Budget = UNLIMITED,
    *,
    max_length: int | None = None,
) -> CoveringSuite:
    """Return sentences whose trees use every rule that any sentence of `start` can use.

    Raises:
        SkeletaError: `grammar` has features.
        OutOfBudgetError: `budget` expired.
        LimitError: A rule needs a sentence that exceeds `MAX_SENTENCE_LENGTH`.
    """
    grammar.require_context_free("rule coverage")
    grammar, start = disable_error_rules(grammar), start or grammar.start
    useful_indices = set(find_useful_rules(grammar, [start]))
    useless_indices = [
        index
        for index, rule in enumerate(grammar.rules)
        if index not in useful_indices and not is_helper(rule.lhs)
    ]
    if not useful_indices:
        return CoveringSuite([], useless_indices, [])
    sentences, omitted_indices = _SuiteBuilder(grammar, start, budget).build_sentences(max_length)
    return CoveringSuite(sentences, useless_indices, omitted_indices)


class _SuiteBuilder:
    def __init__(self, grammar: Grammar, start: str, budget: Budget) -> None:
        self._grammar = grammar
        self._start = start
        self._budget = budget
        budget.raise_if_expired()
        self._shortest_yields = compute_shortest_yields(grammar)
        budget.raise_if_expired()
        self._excess_lengths = {
            index: self._compute_excess_length(index)
            for index in find_useful_rules(grammar, [start])
            if index in grammar.distinct_rule_weights
        }
        self._used_rules: set[int] = set()
        self._nearby_contexts: dict[str, list[_Context]] = {}
        # By nonterminal: its rules to cover, with the shortest last, and its cheapest child edges.
        self._pending_rules: dict[str, list[int]] = {}
        self._child_edges: dict[str, dict[str, tuple[int, int]]] = {}
        for index in sorted(self._excess_lengths, key=lambda index: self._excess_lengths[index]):
            budget.raise_if_expired()
            lhs, rhs, _ = grammar.rules[index]
            if not is_helper(lhs, HelperKind.CHARACTER_CLASS, HelperKind.LITERAL):
                self._pending_rules.setdefault(lhs, []).append(index)
            edges = self._child_edges.setdefault(lhs, {})
            for position, symbol in enumerate(rhs):
                if isinstance(symbol, str):
                    edges.setdefault(symbol, (index, position))
        for indices in self._pending_rules.values():
            indices.reverse()

    def build_sentences(self, max_length: int | None) -> tuple[list[WordSequence], list[int]]:
        """Return the sentences, and the indices of the rules that `max_length` excludes."""
        shortest_length = self._shortest_yields[self._start].length
        targets = [
            (shortest_length + context.excess_length + self._excess_lengths[index], index, context)
            for context in self._iter_contexts(self._start)
            for index in self._pending_rules.get(context.name, ())
        ]
        # The rules that need long sentences come first, because their contexts use other rules.
        targets.sort(key=lambda target: (-target[0], target[1]))
        preferred_length = shortest_length + _DEFAULT_EXTRA_LENGTH
        rules_by_sentence: dict[WordSequence, set[int]] = {}
        omitted_indices = []
        for length, index, context in targets:
            if max_length is not None and length > max_length:
                omitted_indices.append(index)
            elif index not in self._used_rules:
                MAX_SENTENCE_LENGTH.check_size(length)
                spare_length = (preferred_length if max_length is None else max_length) - length
                plan = self._make_plan(context, index)
                words, rule_indices = self._derive_sentence(plan, max(0, spare_length))
                rules_by_sentence.setdefault(words, set()).update(rule_indices)
        sentences = _remove_redundant_sentences(rules_by_sentence)
        return sorted(sentences, key=len), sorted(omitted_indices)

    def _compute_excess_length(self, rule_index: int) -> int:
        """Return the shortest yield of the rule minus that of its left-hand side."""
        lhs, rhs, _ = self._grammar.rules[rule_index]
        length = sum(
            self._shortest_yields[symbol].length if isinstance(symbol, str) else 1 for symbol in rhs
        )
        return length - self._shortest_yields[lhs].length

    def _iter_contexts(self, root: str) -> Iterator[_Context]:
        """Yield the shortest context of each nonterminal below `root`, by Dijkstra's algorithm."""
        tie_breakers = count()
        heap = [(0, next(tie_breakers), _Context(root))]
        visited_names = set()
        while heap:
            self._budget.raise_if_expired()
            _, _, context = heappop(heap)
            if context.name in visited_names:
                continue
            visited_names.add(context.name)
            yield context
            for name, (index, position) in self._child_edges[context.name].items():
                length = context.excess_length + self._excess_lengths[index]
                child_context = _Context(name, length, context, index, position)
                heappush(heap, (length, next(tie_breakers), child_context))

    def _make_plan(self, context: _Context, rule_index: int) -> _Plan:
        """Return the path to `rule_index` through `context`, and mark its rules as used."""
        plan: _Plan = [(rule_index, None)]
        while context.parent is not None:
            plan.append((context.rule_index, context.position))
            context = context.parent
        self._used_rules.update(index for index, _ in plan)
        return plan

    def _choose_plan(self, name: str, spare_length: int) -> tuple[_Plan, int]:
        """Return a path to an unused rule, or else the shortest rule, and its excess length."""
        if name not in self._nearby_contexts:
            contexts = islice(self._iter_contexts(name), _MAX_NEARBY_CONTEXTS)
            self._nearby_contexts[name] = list(contexts)
        for context in self._nearby_contexts[name]:
            pending_rules = self._pending_rules.get(context.name)
            while pending_rules and pending_rules[-1] in self._used_rules:
                pending_rules.pop()
            if pending_rules:
                length = context.excess_length + self._excess_lengths[pending_rules[-1]]
                if length <= spare_length:
                    return self._make_plan(context, pending_rules[-1]), length
        return self._make_plan(_Context(name), self._shortest_yields[name].rule_index), 0

    def _derive_sentence(
        self, root_plan: _Plan, spare_length: int
    ) -> tuple[WordSequence, set[int]]:
        """Return the words and the rules of a derivation that follows `root_plan`."""
        words, rule_indices = [], set()
        stack: list[tuple[Symbol, _Plan | None]] = [(self._start, root_plan)]
        while stack:
            symbol, plan = stack.pop()
            if isinstance(symbol, Terminal):
                words.append(symbol.word)
                continue
            self._budget.raise_if_expired()
            if plan is None:
                plan, excess_length = self._choose_plan(symbol, spare_length)
                spare_length -= excess_length
            rule_index, planned_position = plan.pop()
            rule_indices.add(rule_index)
            for position, child in reversed(list(enumerate(self._grammar.rules[rule_index].rhs))):
                stack.append((child, plan if position == planned_position else None))
        return tuple(words), rule_indices


def _remove_redundant_sentences(
    rules_by_sentence: dict[WordSequence, set[int]],
) -> Sequence[WordSequence]:
    """Return the sentences without each one whose rules the remaining sentences also use."""
    use_counts = Counter(index for indices in rules_by_sentence.values() for index in indices)
    sentences = []
    for words, indices in rules_by_sentence.items():
        if all(use_counts[index] > 1 for index in indices):
            use_counts.subtract(indices)
        else:
            sentences.append(words)
    return sentences
