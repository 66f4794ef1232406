"""Memoize functions of a grammar. A cached value lives as long as its `Grammar`.

`cache_per_grammar` caches any function of a grammar. `cache_per_nonterminal` caches a function of
one nonterminal's rules, and `inherit_caches` carries those values across an edit. One pass over
30,000 rules takes a few milliseconds and linting takes twenty passes, which is too slow to repeat
on every keystroke.

All callers share a cached value, so none may modify it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from itertools import compress, count
from operator import is_not
from typing import Any

from skeleta.budget import Budget
from skeleta.grammar.model import Grammar, Rule

_MAX_INCREMENTAL_RULE_COUNT = 2_000
"""An edit that adds and removes more rules inherits nothing: values are recomputed on demand."""

type _NonterminalFunction[T] = Callable[[Sequence[Rule]], T]


def cache_per_grammar[*Arguments, T](
    compute: Callable[[Grammar, *Arguments], T],
) -> Callable[[Grammar, *Arguments], T]:
    """Memoize `compute(grammar, *arguments)` on `grammar`.

    The arguments must be positional and hashable. A `Budget` is not part of the cache key: the
    value is computed under the budget of the first caller. If `compute` raises, for example
    because that budget expired, nothing is cached and the next call computes again.
    """

    @wraps(compute)
    def get_cached_value(grammar: Grammar, /, *arguments: *Arguments) -> T:
        key: object = compute
        if arguments:
            key = (compute, *[value for value in arguments if not isinstance(value, Budget)])
        cache = grammar.analysis_cache
        if key not in cache:
            cache[key] = compute(grammar, *arguments)
        cached_value: T = cache[key]
        return cached_value

    return get_cached_value


def cache_per_nonterminal[T](
    compute: _NonterminalFunction[T],
) -> Callable[[Grammar], Mapping[str, T]]:
    """Turn `compute(rules)`, a function of one nonterminal's rules, into a function of a grammar.

    The decorated function returns a table with the value for each defined nonterminal, in the
    order of `Grammar.nonterminals`. `inherit_caches` updates the table incrementally.
    """

    @wraps(compute)
    def get_cached_table(grammar: Grammar) -> Mapping[str, T]:
        tables = _get_nonterminal_tables(grammar)
        if compute not in tables:
            values = map(compute, group_rules_by_lhs(grammar).values())
            tables[compute] = dict(zip(grammar.nonterminals, values, strict=True))
        return tables[compute]

    return get_cached_table


def get_rules(grammar: Grammar, name: str) -> list[Rule]:
    """Return the rules of the defined nonterminal `name`, in source order."""
    rules = grammar.rules
    return [rules[index] for index in grammar.rule_indices_by_lhs[name]]


def inherit_caches(grammar: Grammar, previous: Grammar) -> None:
    """Copy the per-nonterminal tables of `previous` to `grammar` and recompute changed entries.

    Args:
        grammar: The grammar after an edit.
        previous: The grammar before it. Rules are compared by identity, so an unchanged rule must
            be the same object in both.
    """
    previous_tables = _get_nonterminal_tables(previous)
    if grammar is previous or not previous_tables:
        return
    added_lhs, removed_lhs = _find_changed_lhs(grammar.rules, previous.rules)
    if len(added_lhs) + len(removed_lhs) > _MAX_INCREMENTAL_RULE_COUNT:
        return
    if added_lhs == removed_lhs:
        # Every index has the same left-hand side as before, so preset the cached property.
        vars(grammar)["rule_indices_by_lhs"] = previous.rule_indices_by_lhs

    changed_names = grammar.rule_indices_by_lhs.keys() & {*added_lhs, *removed_lhs}
    changed_rules = {name: get_rules(grammar, name) for name in changed_names}
    has_same_nonterminals = grammar.nonterminals == previous.nonterminals
    for compute, previous_table in list(previous_tables.items()):
        table = previous_table.copy()
        for name, rules in changed_rules.items():
            table[name] = compute(rules)
        if not has_same_nonterminals:
            table = {name: table[name] for name in grammar.nonterminals}
        _get_nonterminal_tables(grammar)[compute] = table


def inherit_unchanged_values(grammar: Grammar, previous: Grammar) -> None:
    """Like `inherit_caches`, for a transformation that changes rules throughout `previous`.

    A value is reused if its nonterminal has equal rules, in the same order, in both grammars.
    """
    previous_tables = _get_nonterminal_tables(previous)
    if grammar is previous or not previous_tables:
        return
    previous_rules = group_rules_by_lhs(previous)
    changed_rules = {
        name: rules
        for name, rules in group_rules_by_lhs(grammar).items()
        if rules != previous_rules.get(name)
    }
    for compute, table in previous_tables.items():
        _get_nonterminal_tables(grammar)[compute] = {
            name: compute(changed_rules[name]) if name in changed_rules else table[name]
            for name in grammar.nonterminals
        }


def _find_changed_lhs(
    new_rules: Sequence[Rule], old_rules: Sequence[Rule]
) -> tuple[list[str], list[str]]:
    """Return the left-hand sides between the common prefix and suffix: added, then removed."""
    max_length = min(len(new_rules), len(old_rules))
    prefix_length = _count_identical_prefix(new_rules, old_rules, max_length)
    suffix_length = _count_identical_prefix(reversed(new_rules), reversed(old_rules), max_length)
    suffix_length = min(suffix_length, max_length - prefix_length)
    added_rules = new_rules[prefix_length : len(new_rules) - suffix_length]
    removed_rules = old_rules[prefix_length : len(old_rules) - suffix_length]
    return [rule.lhs for rule in added_rules], [rule.lhs for rule in removed_rules]


def _count_identical_prefix(first: Iterable[Rule], second: Iterable[Rule], max_length: int) -> int:
    # This scans every rule on each keystroke, so the loop runs in C.
    mismatch_indices = compress(count(), map(is_not, first, second, strict=False))
    return next(mismatch_indices, max_length)


@cache_per_grammar
def _get_nonterminal_tables(_: Grammar) -> dict[_NonterminalFunction[Any], dict[str, Any]]:
    return {}


@cache_per_grammar
def group_rules_by_lhs(grammar: Grammar) -> Mapping[str, Sequence[Rule]]:
    """Map each defined nonterminal to its rules, in the order of `Grammar.nonterminals`."""
    rules_by_lhs: defaultdict[str, list[Rule]] = defaultdict(list)
    for rule in grammar.rules:
        rules_by_lhs[rule.lhs].append(rule)
    return dict(rules_by_lhs)
