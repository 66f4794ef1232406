from hypothesis import given

from skeleta.grammar import Terminal
from skeleta.grammar.analysis.first_follow import compute_first_set, compute_follow_set
from skeleta.grammar.analysis.first_follow_table import compute_first_follow_table
from tests.oracles import generate_grammars


def compute_sets_by_iteration(grammar):
    """Return all FIRST and FOLLOW sets. `None` is ε in FIRST, and the end of input in FOLLOW."""
    first_sets = {
        symbol: {symbol} if isinstance(symbol, Terminal) else set()
        for symbol in (*grammar.rhs_symbols, *"SABC")
    }
    follow_sets = {symbol: set() for symbol in first_sets}
    follow_sets[grammar.start].add(None)
    reachable = {grammar.start}

    def compute_sequence_first(symbols, lookahead):
        terminals = set()
        for symbol in symbols:
            terminals |= first_sets[symbol] - {None}
            if None not in first_sets[symbol]:
                return terminals
        return terminals | lookahead

    for _ in range(20):
        for lhs, rhs, _ in grammar.rules:
            first_sets[lhs] |= compute_sequence_first(rhs, {None})
            if lhs in reachable:
                reachable.update(rhs)
                for index, symbol in enumerate(rhs, 1):
                    follow_sets[symbol] |= compute_sequence_first(rhs[index:], follow_sets[lhs])
    return first_sets, follow_sets


@given(generate_grammars(terminals="abc", max_rules=10))
def test_first_and_follow_sets_agree_with_fixpoint_iteration(grammar):
    first_sets, follow_sets = compute_sets_by_iteration(grammar)
    for symbol, follow_set in follow_sets.items():
        assert compute_first_set(grammar, symbol) == sorted(first_sets[symbol] - {None})
        expected_follow = sorted(follow_set - {None}), None in follow_set
        assert compute_follow_set(grammar, symbol) == expected_follow


@given(generate_grammars(terminals="abc", max_rules=10))
def test_first_follow_table_agrees_with_fixpoint_iteration(grammar):
    first_sets, follow_sets = compute_sets_by_iteration(grammar)
    table = compute_first_follow_table(grammar)
    for name in grammar.nonterminals:
        assert table.first[name] == sorted(first_sets[name] - {None})
        assert table.follow[name] == (sorted(follow_sets[name] - {None}), None in follow_sets[name])
