"""Detection of a skeleton with two parse trees, which a valid transformation can introduce."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress

from skeleta.automata.relations.rhs_trie import build_rhs_trie
from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Rule, Symbol
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.transform.rename import rename_rule
from skeleta.limits import MAX_RELATION_PAIRS

type RulePair = tuple[Rule, Rule]


def find_introduced_overlap(old: Grammar, new: Grammar, budget: Budget) -> RulePair | None:
    """Return two overlapping rules of `new`, if `old` is shown within `budget` to have none."""
    with suppress(OutOfBudgetError, LimitError):
        rules = find_overlapping_rules(new, budget)
        if rules and not find_overlapping_rules(old, budget):
            return rules
    return None


def find_new_overlaps(
    old: Grammar, new: Grammar, renames: Mapping[str, str], budget: Budget
) -> list[RulePair]:
    """Return the overlapping pairs of `new` that are not renamed overlapping pairs of `old`."""
    pairs = {frozenset(pair): pair for pair in _iter_overlapping_rules(new, budget)}
    if pairs:
        for pair in _iter_overlapping_rules(old, budget):
            pairs.pop(frozenset(rename_rule(rule, renames) for rule in pair), None)
    return list(pairs.values())


def find_overlapping_rules(grammar: Grammar, budget: Budget) -> RulePair | None:
    """Return two rules of one nonterminal that derive a common skeleton, if there are any."""
    return next(_iter_overlapping_rules(grammar, budget), None)


def _iter_overlapping_rules(grammar: Grammar, budget: Budget) -> Iterator[RulePair]:
    """Yield, at least once, each two rules of one nonterminal that derive a common skeleton.

    This explores the product of the tree automaton with itself. `grammar` must have no useless or
    duplicate rule.
    """
    # For each symbol, the symbols with which it has a skeleton in common.
    intersecting: dict[Symbol, set[Symbol]] = {
        symbol: {symbol} for symbol in (*grammar.nonterminals, *grammar.rhs_symbols)
    }
    worklist = deque(range(len(grammar.rules)))
    pair_count = 0
    while worklist:
        budget.raise_if_expired()
        index = worklist.popleft()
        rule = grammar.rules[index]
        previous_size = len(intersecting[rule.lhs])
        choices = [intersecting[symbol] for symbol in rule.rhs]
        for other_index in sorted(build_rhs_trie(grammar).find_matching_rules(choices)):
            other_rule = grammar.rules[other_index]
            if other_index != index and other_rule.lhs == rule.lhs:
                yield rule, other_rule
            intersecting[rule.lhs].add(other_rule.lhs)
        if added_count := len(intersecting[rule.lhs]) - previous_size:
            pair_count += added_count
            MAX_RELATION_PAIRS.check_size(pair_count)
            worklist += dict.fromkeys(index_symbol_uses(grammar).get(rule.lhs, ()))
