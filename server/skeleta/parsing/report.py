"""The results for one sentence, as a plain value that can be pickled."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import LimitError, OutOfBudgetError, SkeletaError
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.helpers import HelperSplicer
from skeleta.grammar.unicode_names import resolve_nonterminal
from skeleta.parsing.forest.ambiguous_nodes import ChoicePoint
from skeleta.parsing.lexical_backoff import parse_with_backoff
from skeleta.parsing.printer import DEFAULT_PRINTER, MessagePrinter
from skeleta.parsing.recovery.diagnosis import ParseFailure, diagnose_failure
from skeleta.parsing.surprisal import PrefixProbabilities
from skeleta.parsing.tagged_input import SentenceToken
from skeleta.rich_output import render_rich_output

_MAX_CHOICE_POINTS = 4

# `NamedTuple` evaluates its annotations, but not these aliases, so their imports can stay lazy.
type _OptionalFailure = ParseFailure | None
type _OptionalPrefixes = PrefixProbabilities | None


class RankedParse(NamedTuple):
    """One of the best parse trees of a sentence.

    Attributes:
        tree: The parse tree.
        log_probability: The natural logarithm of its probability, or None without weights.
        share: Its fraction of the sentence's probability, or None if that is None or 0.
    """

    tree: Tree
    log_probability: float | None
    share: float | None


class Report(NamedTuple):
    """The result of parsing one sentence.

    Attributes:
        words: The words of the sentence.
        count: The exact number of parse trees, or `math.inf`.
        log_probability: The natural logarithm of the total probability of all trees. None if the
            grammar has no weights, there is no tree, or the sum diverges.
        parses: The best trees, in order.
        choice_points: The main ambiguous constituents, if details were requested.
        failure: The reason why there is no tree. It is set if and only if `count` is 0.
        prefixes: The probability of each prefix, if surprisal was requested.
    """

    words: tuple[str, ...]
    count: int | float  # type: ignore[assignment]
    log_probability: float | None
    parses: tuple[RankedParse, ...] = ()
    choice_points: tuple[ChoicePoint, ...] = ()
    failure: _OptionalFailure = None
    prefixes: _OptionalPrefixes = None

    @property
    def prefix_log_probabilities(self) -> list[float] | None:
        """For each word, the log probability that a sentence starts with the words up to it."""
        return list(self.prefixes.log_probabilities) if self.prefixes else None

    @property
    def surprisals(self) -> list[float | None] | None:
        """For each word, its surprisal in bits. None for the words after an impossible one."""
        return self.prefixes.surprisals if self.prefixes else None

    def _repr_html_(self) -> str:
        return render_rich_output(self)

    @property
    def choices(self) -> list[str]:
        """The description of each choice point."""
        return [choice_point.description for choice_point in self.choice_points]

    def satisfies_expectation(self, expected: bool | int) -> bool:
        """Return whether the sentence parses as a bool `expected` says, or has `expected` trees."""
        if isinstance(expected, bool):
            return expected == (self.count > 0)
        return expected == self.count


def analyze_sentence(
    grammar: Grammar,
    words: Sequence[SentenceToken],
    start: str | None = None,
    *,
    top: int = 5,
    budget: Budget = UNLIMITED,
    detailed: bool = True,
    printer: MessagePrinter = DEFAULT_PRINTER,
) -> Report:
    """Count the parse trees of `words` and find the best ones, or explain why there are none.

    Args:
        start: The start symbol. The default is that of `grammar`.
        top: The maximum number of trees to return.
        detailed: Whether to search, as far as `budget` allows, for choice points or for the
            repairs of a failure.
        printer: Formats the symbols and rules in the messages of a failure.

    Raises:
        OutOfBudgetError: `budget` expired before the count and the trees were known.
        LimitError: The sentence, its chart, its count or a tree exceeds a limit.
    """
    forest = parse_with_backoff(grammar, words, start, budget)
    if not forest.accepted:
        failure = diagnose_failure(
            grammar, words, start, budget, detailed=detailed, forest=forest, printer=printer
        )
        return Report(forest.words, 0, None, failure=failure)
    log_total = forest.log_probability
    splicer = HelperSplicer(budget)
    parses = tuple(
        RankedParse(
            splicer.splice_tree(tree) if grammar.helpers else tree,
            log_probability,
            _compute_share(log_probability, log_total),
        )
        # Unlike `islice`, `range` accepts a `top` of any size.
        for _, (tree, log_probability) in zip(range(top), forest.trees(), strict=False)
    )
    report = Report(forest.words, forest.count, log_total, parses)
    if detailed and report.count > 1:
        with suppress(OutOfBudgetError, LimitError):
            return report._replace(choice_points=tuple(forest.choices(_MAX_CHOICE_POINTS)))
    return report


def resolve_start_symbol(grammar: Grammar, start: str | None) -> str:
    """Return the nonterminal that a user names as `start`, or by default the grammar's own.

    Raises:
        SkeletaError: `start` is given and has no rule.
    """
    if start is None:
        return grammar.start
    if (name := resolve_nonterminal(start, grammar)) not in grammar.rule_indices_by_lhs:
        raise SkeletaError(f"cannot start from `{start}`: the grammar has no rule for it")
    return name


def _compute_share(log_probability: float | None, log_total: float | None) -> float | None:
    if log_probability is None or log_total is None or log_total == -math.inf:
        return None
    return math.exp(min(0, log_probability - log_total))
