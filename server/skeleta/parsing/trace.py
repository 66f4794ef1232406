"""A step-by-step top-down parser for display: expand the leftmost symbol, or match a token.

Depth-first search follows the newest path and backtracks. Best-first search always extends the most
probable path. Both stop at the first tree. Both terminate on left recursion and on cycles, because
a path is pruned as soon as it needs more tokens than remain: a symbol that is re-entered before a
token is read must leave one more token for its enclosing occurrence (curtailment, after Frost and
Hafiz 2006). This loses only the trees that contain a cycle. With one token of lookahead, a rule is
tried only if it derives the empty string, or a yield that starts with the next token and fits in
the sentence. Left-recursive rules are tried last, so that the search reaches that token early.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Rule, Symbol, Terminal, cache_per_grammar
from skeleta.grammar.analysis.first_follow import build_left_corner_graph
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields
from skeleta.grammar.graph import find_sccs
from skeleta.grammar.lexeme import get_terminal_words
from skeleta.parsing.engine.tables.build import compute_log_weight
from skeleta.parsing.printer import DEFAULT_PRINTER, MessagePrinter
from skeleta.parsing.tagged_input import (
    SentenceToken,
    add_tag_rules,
    get_tags,
    get_word,
    iter_expanded_tags,
)
from skeleta.parsing.trace_strategy import TraceStrategy
from skeleta.text.messages import ELLIPSIS, format_count

_MAX_STACK_SYMBOLS = 12


class TraceStep(NamedTuple):
    """One action of the parser, and the configuration after it.

    Attributes:
        kind: "expand", "match", "mismatch", "cut", "backtrack", "switch", "accept" or "reject".
        text: A description of the action.
        position: The number of tokens that are matched.
        stack: The symbols that remain to be derived. A long stack ends in an ellipsis.
        rule: The index of the rule that the action applies to, if any.
        log_probability: The natural logarithm of the path's probability, or None without weights.
    """

    kind: str
    text: str
    position: int
    stack: tuple[str, ...]
    rule: int | None = None
    log_probability: float | None = None


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class _Goal:
    """A symbol to derive, as the top of a linked stack.

    Attributes:
        reserved_token_count: The minimum number of tokens that must remain after `symbol`.
        next_goal: The rest of the stack.
        parent: The goal whose expansion by `rule_index`, at `parent_position`, pushed this one.
    """

    symbol: Symbol
    reserved_token_count: int
    next_goal: _Goal | None = None
    parent: _Goal | None = None
    parent_position: int = -1
    rule_index: int | None = None


class _Configuration(NamedTuple):
    goal: _Goal | None
    position: int
    log_probability: float


class _Distance(NamedTuple):
    """A symbol's shortest yield that starts with a given token, and the depth of that token."""

    length: int
    depth: int


class _Action(NamedTuple):
    """A possible step from a configuration. `successor` is None if the path ends with it."""

    kind: str
    text: str
    rule_index: int | None = None
    successor: _Configuration | None = None


def iter_trace_steps(
    grammar: Grammar,
    words: Sequence[SentenceToken],
    start: str | None = None,
    strategy: TraceStrategy = TraceStrategy.TOP_DOWN,
    budget: Budget = UNLIMITED,
    *,
    printer: MessagePrinter = DEFAULT_PRINTER,
) -> Iterator[TraceStep]:
    """Yield the steps up to the first parse tree, or until every path has failed.

    The number of steps can be exponential in the number of `words`.

    Args:
        start: The start symbol. The default is that of `grammar`.
        strategy: The search order. In a grammar without weights, best-first search gives the rules
            of a nonterminal equal probabilities.
        printer: Formats the symbols and rules in the steps.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    grammar.require_context_free("tracing a parse")
    parser = _TopDownParser(grammar, words, printer)
    initial = _Configuration(_Goal(start or grammar.start, 0), 0, 0.0)
    agenda: list[tuple[float, int, _Configuration, _Action]] = []
    tie_breakers = count(0, -1)  # Among equal costs, the newest action is first.
    current: _Configuration | None = initial
    while current is None or current.goal or current.position < len(words):
        budget.raise_if_expired()
        if current is not None:
            for action in reversed(parser.list_actions(current)):
                log_probability = (action.successor or current).log_probability
                cost = -log_probability if strategy == TraceStrategy.BEST_FIRST else 0
                heappush(agenda, (cost, next(tie_breakers), current, action))
        if not agenda:
            yield parser.build_step(_Action("reject", "no path is left: there is no tree"), initial)
            return
        _, _, source, action = heappop(agenda)
        if source is not current:
            yield parser.build_resume_step(source, action, has_failed=current is None)
        yield parser.build_step(action, action.successor or source)
        current = action.successor
    yield parser.build_step(_Action("accept", "every word is matched"), current)


class _TopDownParser:
    """The transition function of the search, with the state that its pruning needs."""

    def __init__(
        self, grammar: Grammar, tokens: Sequence[SentenceToken], printer: MessagePrinter
    ) -> None:
        self._grammar = grammar
        self._printer = printer
        self._words = [get_word(token) for token in tokens]
        self._symbol_weights = [_compute_symbol_weights(grammar, token) for token in tokens]
        self._symbol_weights.append({})  # The end of the input matches no symbol.
        is_tagged = any(map(get_tags, tokens))
        self._lexicalized_grammar = add_tag_rules(grammar) if is_tagged else grammar
        self._shortest_yields = compute_shortest_yields(self._lexicalized_grammar)
        self._corner_distances: dict[int, Mapping[Symbol, _Distance]] = {}
        self._visited_goals: set[tuple[_Goal, int]] = set()
        self._entered_symbols: set[tuple[Symbol, int]] = set()

    def build_step(self, action: _Action, configuration: _Configuration) -> TraceStep:
        goal, position, log_probability = configuration
        stack: list[str] = []
        while goal and len(stack) < _MAX_STACK_SYMBOLS:
            stack.append(self._printer.format_symbol(goal.symbol))
            goal = goal.next_goal
        if goal:
            stack.append(ELLIPSIS)
        return TraceStep(
            action.kind,
            action.text,
            position,
            tuple(stack),
            action.rule_index,
            log_probability if self._grammar.is_weighted else None,
        )

    def build_resume_step(
        self, source: _Configuration, next_action: _Action, *, has_failed: bool
    ) -> TraceStep:
        """Return the step that leaves the current path and resumes at `source`."""
        location = "the end"
        if source.goal:
            location = f"{self._format_goal(source.goal)} at word {source.position + 1}"
        if has_failed:
            kind, text = "backtrack", f"back to an open choice: {location}"
        else:
            kind, text = "switch", f"another path is now likelier: {location}"
        return self.build_step(_Action(kind, text, next_action.rule_index), source)

    def list_actions(self, configuration: _Configuration) -> list[_Action]:
        """Return the possible actions in the order of their priority, or one that ends the path."""
        goal, position, _ = configuration
        if goal is None:
            return [_Action("mismatch", f'nothing is left to match "{self._words[position]}"')]
        if (goal, position) in self._visited_goals:
            return [_Action("cut", "another path has already gone on from here", goal.rule_index)]
        self._visited_goals.add((goal, position))
        if isinstance(goal.symbol, Terminal):
            return [self._find_match(goal, configuration) or self._build_mismatch(goal, position)]

        is_reentry = (goal.symbol, position) in self._entered_symbols
        self._entered_symbols.add((goal.symbol, position))
        if is_reentry and (ancestor := _find_left_recursive_ancestor(goal, position)):
            if ancestor.next_goal is goal.next_goal:
                text = f"{self._format_goal(goal)} has come back to itself"
                return [_Action("cut", text, goal.rule_index)]
            reserved_count = max(goal.reserved_token_count, ancestor.reserved_token_count + 1)
            goal = replace(goal, reserved_token_count=reserved_count)
        if reason := self._find_prune_reason(goal, position):
            return [_Action("cut", reason, goal.rule_index)]
        actions = list(self._iter_expansions(goal, configuration))
        if match := self._find_match(goal, configuration):
            actions.insert(0, match)
        return actions or [self._build_mismatch(goal, position)]

    def _find_prune_reason(self, goal: _Goal, position: int) -> str | None:
        if goal.symbol not in self._shortest_yields:
            return f"{self._format_goal(goal)} derives no sentence"
        required_count = goal.reserved_token_count + self._get_min_length(goal.symbol)
        remaining_count = len(self._words) - position
        if required_count > remaining_count:
            required_words = format_count(required_count, "more word")
            return f"this path needs at least {required_words}, and has {remaining_count:,}"
        return None

    def _iter_expansions(self, goal: _Goal, configuration: _Configuration) -> Iterator[_Action]:
        """Yield an action for each distinct rule, unless the lookahead excludes it."""
        grammar, position = self._grammar, configuration.position
        rule_weights = grammar.distinct_rule_weights
        all_indices = grammar.rule_indices_by_lhs.get(str(goal.symbol), ())
        rule_indices = [index for index in all_indices if index in rule_weights]
        priorities = {
            index: priority
            for index in rule_indices
            if (priority := self._compute_priority(grammar.rules[index], goal, position))
            is not None
        }
        for rule_index in sorted(priorities, key=lambda index: priorities[index]):
            rule = grammar.rules[rule_index]
            stack, reserved_count = goal.next_goal, goal.reserved_token_count
            for symbol in reversed(rule.rhs):
                stack = _Goal(symbol, reserved_count, stack, goal, position, rule_index)
                reserved_count += self._get_min_length(symbol)
            if (weight := rule_weights[rule_index]) is None:
                weight = Fraction(1, len(rule_indices))
            log_probability = configuration.log_probability + compute_log_weight(weight)
            successor = _Configuration(stack, position, log_probability)
            yield _Action("expand", f"`{self._printer.format_rule(rule)}`", rule_index, successor)

    def _compute_priority(self, rule: Rule, goal: _Goal, position: int) -> _Distance | None:
        """Return the sort key of `rule`, or None if the lookahead excludes it.

        The key is the least one, except for left recursion. The length limit is not applied to
        left recursion here, so that the trace shows how it is cut.
        """
        if position not in self._corner_distances:
            corners = self._symbol_weights[position]
            self._corner_distances[position] = _compute_corner_distances(
                self._lexicalized_grammar, corners
            )
        distances = self._corner_distances[position]
        components = _index_left_corner_components(self._grammar)
        spare_count = len(self._words) - position - goal.reserved_token_count
        rhs_length = sum(map(self._get_min_length, rule.rhs))
        for symbol in rule.rhs:
            if distance := distances.get(symbol):
                length = rhs_length - self._get_min_length(symbol) + distance.length
                if components.get(symbol) == components[rule.lhs]:
                    return _Distance(length, distance.depth)
                if length <= spare_count:
                    break
            if symbol not in compute_nullable(self._grammar):
                return None
        return _Distance(0, 0)

    def _find_match(self, goal: _Goal, configuration: _Configuration) -> _Action | None:
        """Return the action that reads the next token as `goal`, if its word or a tag matches."""
        position = configuration.position
        if (weight := self._symbol_weights[position].get(goal.symbol)) is None:
            return None
        log_probability = configuration.log_probability + compute_log_weight(Fraction(weight))
        successor = _Configuration(goal.next_goal, position + 1, log_probability)
        text = f'"{self._words[position]}"'
        if goal.symbol != Terminal(self._words[position]):
            text += f" as {self._format_goal(goal)}"
        return _Action("match", text, goal.rule_index, successor)

    def _build_mismatch(self, goal: _Goal, position: int) -> _Action:
        symbol = self._format_goal(goal)
        if position == len(self._words):
            text = f"no word is left for {symbol}"
        elif isinstance(goal.symbol, Terminal):
            text = f'{symbol} is not "{self._words[position]}"'
        else:
            text = f'{symbol} does not start with "{self._words[position]}"'
        return _Action("mismatch", text, goal.rule_index)

    def _get_min_length(self, symbol: Symbol) -> int:
        """Return a lower bound on the number of tokens that `symbol` covers."""
        if isinstance(symbol, Terminal):
            return 1
        shortest_yield = self._shortest_yields.get(symbol)
        return min(shortest_yield.length, len(self._words) + 1) if shortest_yield else 0

    def _format_goal(self, goal: _Goal) -> str:
        return f"`{self._printer.format_symbol(goal.symbol)}`"


def _compute_corner_distances(
    grammar: Grammar, corners: Iterable[Symbol]
) -> Mapping[Symbol, _Distance]:
    """Return the distance of each symbol that can start with one of `corners` (Dijkstra)."""
    parents, tie_breakers = _index_left_corner_parents(grammar), count()
    heap = [(_Distance(1, 0), next(tie_breakers), symbol) for symbol in corners]
    distances: dict[Symbol, _Distance] = {}
    while heap:
        distance, _, symbol = heappop(heap)
        if symbol not in distances:
            distances[symbol] = distance
            for parent, extra_length in parents.get(symbol, {}).items():
                parent_distance = _Distance(distance.length + extra_length, distance.depth + 1)
                heappush(heap, (parent_distance, next(tie_breakers), parent))
    return distances


@cache_per_grammar
def _index_left_corner_components(grammar: Grammar) -> Mapping[Symbol, int]:
    """Two nonterminals have the same number if each is a left corner of the other."""
    components = find_sccs(build_left_corner_graph(grammar))
    return {symbol: index for index, symbols in enumerate(components) for symbol in symbols}


@cache_per_grammar
def _index_left_corner_parents(grammar: Grammar) -> Mapping[Symbol, Mapping[str, int]]:
    """Map each symbol to the nonterminals that it can start, with the fewest tokens after it."""
    shortest_yields = compute_shortest_yields(grammar)
    parents = defaultdict[Symbol, dict[str, int]](dict)
    for lhs, rhs, _ in grammar.rules:
        if any(isinstance(symbol, str) and symbol not in shortest_yields for symbol in rhs):
            continue
        lengths = [shortest_yields[item].length if isinstance(item, str) else 1 for item in rhs]
        rhs_length = sum(lengths)
        for symbol, length in zip(rhs, lengths, strict=True):
            extra_length = rhs_length - length
            parents[symbol][lhs] = min(extra_length, parents[symbol].get(lhs, extra_length))
            if length:
                break
    return parents


def _compute_symbol_weights(grammar: Grammar, token: SentenceToken) -> dict[Symbol, float]:
    """Return the weight of each symbol that matches `token`."""
    if not get_tags(token):
        return {Terminal(word): 1 for word in get_terminal_words(get_word(token))}
    weights: dict[Symbol, float] = {}
    for tag, weight in iter_expanded_tags(grammar, token):
        is_nonterminal = tag in grammar.rule_indices_by_lhs or tag in grammar.undefined_nonterminals
        symbol = tag if is_nonterminal else Terminal(tag)
        weights[symbol] = weights.get(symbol, 0) + weight
    return weights


def _find_left_recursive_ancestor(goal: _Goal, position: int) -> _Goal | None:
    """Return the nearest ancestor of `goal` that has its symbol and was expanded at `position`."""
    ancestor = goal
    while ancestor.parent and ancestor.parent_position == position:
        ancestor = ancestor.parent
        if ancestor.symbol == goal.symbol:
            return ancestor
    return None
