"""Compute the nullable and the productive nonterminals.

Each set is the least model of Horn clauses with one clause for each rule: the left-hand side is in
the set if all symbols of the clause body are.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import filterfalse

from skeleta.grammar.analysis.dependencies import compute_undefined
from skeleta.grammar.cache import cache_per_grammar, cache_per_nonterminal
from skeleta.grammar.model import Grammar, Rule, Symbol, Terminal

type _ClauseBodies = Sequence[Sequence[Symbol]]
"""The bodies of the clauses of one nonterminal."""

_UNCONDITIONAL: _ClauseBodies = ((),)
"""The clauses of a nonterminal that has a clause with an empty body. Compared by identity."""

_SWEEP_COUNT = 2


@cache_per_grammar
def compute_nullable(grammar: Grammar) -> frozenset[str]:
    """Return the nonterminals that derive the empty string."""
    if not any(_has_epsilon_rule(grammar).values()):
        return frozenset()
    return _compute_least_model(_build_nullable_clauses(grammar), ())


@cache_per_grammar
def compute_productive(grammar: Grammar) -> frozenset[str]:
    """Return the nonterminals that derive a string of terminals. Undefined ones derive none."""
    return compute_productive_with_leaves(grammar, ())


@cache_per_grammar
def compute_productive_with_undefined(grammar: Grammar) -> frozenset[str]:
    """Return the nonterminals that have a skeleton, in which undefined nonterminals are leaves."""
    undefined = compute_undefined(grammar)
    if not undefined:
        return compute_productive(grammar)
    return compute_productive_with_leaves(grammar, undefined)


def compute_productive_with_leaves(grammar: Grammar, leaves: Iterable[Symbol]) -> frozenset[str]:
    """Return the nonterminals that have a finite tree whose leaves are terminals or in `leaves`."""
    return _compute_least_model(_build_productive_clauses(grammar), leaves)


@cache_per_nonterminal
def _build_productive_clauses(rules: Sequence[Rule]) -> _ClauseBodies:
    bodies = []
    for rule in rules:
        nonterminals = [symbol for symbol in rule.rhs if isinstance(symbol, str)]
        if not nonterminals:
            return _UNCONDITIONAL
        bodies.append(nonterminals)
    return bodies


@cache_per_nonterminal
def _has_epsilon_rule(rules: Sequence[Rule]) -> bool:
    return () in [rule.rhs for rule in rules]


@cache_per_nonterminal
def _build_nullable_clauses(rules: Sequence[Rule]) -> _ClauseBodies:
    bodies = [rule.rhs for rule in rules if Terminal not in map(type, rule.rhs)]
    return _UNCONDITIONAL if () in bodies else bodies


def _compute_least_model(
    clauses: Mapping[str, _ClauseBodies], assumptions: Iterable[Symbol]
) -> frozenset[str]:
    """Return the nonterminals that `clauses` derive if the symbols in `assumptions` are true.

    One backward and one forward sweep derive nearly all of them. Each remaining clause then
    watches one false symbol at a time, as in a SAT solver, so the total time is linear. This runs
    on every keystroke, so the inner loops use `map` and `filterfalse` with bound methods.
    """
    derived = {name for name, bodies in clauses.items() if bodies is _UNCONDITIONAL}
    true_symbols = {*assumptions, *derived}
    is_true, is_satisfied = true_symbols.__contains__, true_symbols.issuperset

    undecided = [name for name in reversed(list(clauses)) if name not in derived]
    for _ in range(_SWEEP_COUNT):
        for name in undecided:
            if any(map(is_satisfied, clauses[name])):
                derived.add(name)
                true_symbols.add(name)
        undecided = [name for name in reversed(undecided) if name not in derived]

    # A pending clause is its head and a lazy iterator over the symbols of its body that are false.
    watchers: defaultdict[Symbol, list[tuple[str, Iterator[Symbol]]]] = defaultdict(list)
    worklist: list[tuple[str, Iterator[Symbol]]]
    for name in undecided:
        worklist = [(name, filterfalse(is_true, body)) for body in clauses[name]]
        for head, false_symbols in worklist:
            if head in derived:
                continue
            watched_symbol = next(false_symbols, None)
            if watched_symbol is not None:
                watchers[watched_symbol].append((head, false_symbols))
            else:
                derived.add(head)
                true_symbols.add(head)
                worklist += watchers.pop(head, ())
    return frozenset(derived)
