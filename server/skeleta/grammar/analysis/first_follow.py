"""Compute the FIRST and FOLLOW set of one symbol.

A hover needs the sets of one symbol directly after an edit. Each set is therefore a graph search
over incrementally cached relations, and no set is built for any other symbol. For all sets, see
`first_follow_table`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.reachability import compute_reachable_from_start
from skeleta.grammar.cache import cache_per_grammar, cache_per_nonterminal, get_rules
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.model import Grammar, Rule, Symbol, Terminal


class FollowSet(NamedTuple):
    """The FOLLOW set of a symbol.

    Attributes:
        terminals: The terminals that can directly follow the symbol, sorted.
        includes_end_of_input: Whether the symbol can end a sentential form.
    """

    terminals: list[Terminal]
    includes_end_of_input: bool


def compute_first_set(grammar: Grammar, symbol: Symbol) -> list[Terminal]:
    """Return the terminals in FIRST(`symbol`), sorted. For ε, use `compute_nullable`."""
    return _compute_first_set_union(grammar, [symbol])


def compute_follow_set(grammar: Grammar, symbol: Symbol) -> FollowSet:
    """Return FOLLOW(`symbol`), over the sentential forms of the start symbol."""
    nullable = compute_nullable(grammar)
    reachable = compute_reachable_from_start(grammar)
    # The symbols that derive a sentential form which ends in `symbol`.
    ancestors = find_reachable([symbol], build_inverse_right_corner_graph(grammar))
    followers: set[Symbol] = set()
    for name, successors_by_symbol in _index_adjacent_symbols(grammar).items():
        if name not in reachable or ancestors.isdisjoint(successors_by_symbol):
            continue
        successors: set[Symbol] = set()
        for ancestor in ancestors.intersection(successors_by_symbol):
            successors |= successors_by_symbol[ancestor]
        followers |= successors
        if not nullable.isdisjoint(successors):
            followers.update(_iter_followers(get_rules(grammar, name), ancestors, nullable))
    return FollowSet(_compute_first_set_union(grammar, followers), grammar.start in ancestors)


def _iter_followers(
    rules: Iterable[Rule], predecessors: Set[Symbol], nullable: Set[str]
) -> Iterator[Symbol]:
    """Yield the symbols that follow one of `predecessors` with only `nullable` ones between."""
    for rule in rules:
        is_follower = False
        for symbol in rule.rhs:
            if is_follower:
                yield symbol
            is_follower = symbol in predecessors or (is_follower and symbol in nullable)


def _compute_first_set_union(grammar: Grammar, symbols: Iterable[Symbol]) -> list[Terminal]:
    left_corners = find_reachable(symbols, build_left_corner_graph(grammar))
    terminals = [symbol for symbol in left_corners if isinstance(symbol, Terminal)]
    return sorted(terminals, key=lambda terminal: terminal.word)


@cache_per_nonterminal
def _collect_first_symbols(rules: Sequence[Rule]) -> set[Symbol]:
    return {rule.rhs[0] for rule in rules if rule.rhs}


@cache_per_nonterminal
def _collect_last_symbols(rules: Sequence[Rule]) -> set[Symbol]:
    return {rule.rhs[-1] for rule in rules if rule.rhs}


@cache_per_nonterminal
def _index_adjacent_symbols(rules: Sequence[Rule]) -> Mapping[Symbol, set[Symbol]]:
    """Map each symbol to the symbols that directly follow it in `rules`."""
    successors: defaultdict[Symbol, set[Symbol]] = defaultdict(set)
    for _, rhs, _ in rules:
        for index in range(1, len(rhs)):
            successors[rhs[index - 1]].add(rhs[index])
    return successors


@cache_per_grammar
def build_left_corner_graph(grammar: Grammar) -> Mapping[Symbol, Iterable[Symbol]]:
    """Map each nonterminal to its direct left corners."""
    return _build_corner_graph(grammar, from_right=False)


@cache_per_grammar
def build_inverse_right_corner_graph(grammar: Grammar) -> Mapping[Symbol, Iterable[Symbol]]:
    """Map each symbol to the nonterminals of which it is a direct right corner."""
    parents: defaultdict[Symbol, list[Symbol]] = defaultdict(list)
    for name, corners in _build_corner_graph(grammar, from_right=True).items():
        for corner in corners:
            parents[corner].append(name)
    return parents


def _build_corner_graph(grammar: Grammar, *, from_right: bool) -> Mapping[Symbol, set[Symbol]]:
    """Map each nonterminal to its direct left corners, or its right corners if `from_right`.

    A corner is a symbol that only nullable symbols separate from that end of a right-hand side.
    """
    nullable = compute_nullable(grammar)
    outermost = _collect_last_symbols(grammar) if from_right else _collect_first_symbols(grammar)
    graph: dict[Symbol, set[Symbol]] = dict(outermost.items())
    if not nullable:
        return graph
    for name, symbols in outermost.items():
        if nullable.isdisjoint(symbols):
            continue
        corners = graph[name] = set()
        for rule in get_rules(grammar, name):
            for symbol in reversed(rule.rhs) if from_right else rule.rhs:
                corners.add(symbol)
                if symbol not in nullable:
                    break
    return graph
