"""The redundant rules of a document, and the effect of deleting each one on its examples."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.transform.duplicates import find_equal_rules
from skeleta.grammar.transform.trim import remove_rules
from skeleta.parsing import parse
from skeleta.redundancy.sentential_parser import iter_derivable_rules
from skeleta.syntax import Document, Example

_MAX_REDUNDANT_RULES = 500
"""The search stops at this many results. A grammar extracted from a treebank has thousands."""

_SEARCH_BUDGET_SHARE = 0.7
"""The remainder is for counting the parse trees of examples."""


class ParseCountChange(NamedTuple):
    """The number of parse trees of `example` before and after the deletion of a rule."""

    example: Example
    before: int | float
    after: int | float


class RedundantRule(NamedTuple):
    """A rule that other rules derive.

    Attributes:
        derivation_rule_indices: The distinct rules of one such derivation, top-down.
        count_changes: The examples that lose parse trees, or None if they were not counted.
    """

    rule_index: int
    derivation_rule_indices: tuple[int, ...]
    count_changes: tuple[ParseCountChange, ...] | None = None


class RedundancyResult(NamedTuple):
    """The redundant `rules`. If `is_timed_out`, the search ended early and there may be more."""

    rules: list[RedundantRule]
    is_timed_out: bool


def find_redundant_rules(document: Document, budget: Budget) -> RedundancyResult:
    """Return the redundant rules of `document` that are found within `budget`.

    Each can be deleted alone. Two rules may derive each other, so not all can be deleted together.
    """
    grammar = document.grammar
    useful_indices = find_useful_rules(grammar, document.roots, undefined_as_leaves=True)
    distinct_indices = [index for index in useful_indices if index in grammar.distinct_rule_weights]
    search_budget = budget.allocate_share(_SEARCH_BUDGET_SHARE)
    redundant_rules: list[RedundantRule] = []
    is_timed_out = False
    try:
        derivations = iter_derivable_rules(grammar, distinct_indices, search_budget)
        for rule_index, derivation_rule_indices in islice(derivations, _MAX_REDUNDANT_RULES):
            redundant_rules.append(RedundantRule(rule_index, derivation_rule_indices))
    except OutOfBudgetError:
        is_timed_out = True
    with suppress(OutOfBudgetError, LimitError):
        tree_counts = [_count_trees(grammar, example, budget) for example in document.examples]
        for index, rule in enumerate(redundant_rules):
            changes = _iter_count_changes(document, rule.rule_index, tree_counts, budget)
            redundant_rules[index] = rule._replace(count_changes=tuple(changes))
    return RedundancyResult(redundant_rules, is_timed_out)


def _count_trees(grammar: Grammar, example: Example, budget: Budget) -> int | float:
    start = example.start or grammar.start
    if start not in grammar.rule_indices_by_lhs:
        return 0
    return parse(grammar, example.words, start, budget).count


def _iter_count_changes(
    document: Document, rule_index: int, tree_counts: Sequence[int | float], budget: Budget
) -> Iterator[ParseCountChange]:
    """Parse again each ambiguous example that has all the terminals of the deleted rule."""
    grammar = document.grammar
    words = {
        symbol.word for symbol in grammar.rules[rule_index].rhs if isinstance(symbol, Terminal)
    }
    candidates = [
        (example, tree_count)
        for example, tree_count in zip(document.examples, tree_counts, strict=True)
        if tree_count > 1 and words.issubset(example.words)
    ]
    if not candidates:
        return
    reduced_grammar = remove_rules(grammar, find_equal_rules(grammar, rule_index))
    for example, tree_count in candidates:
        if (new_count := _count_trees(reduced_grammar, example, budget)) != tree_count:
            yield ParseCountChange(example, tree_count, new_count)
