"""Explain why a sentence has no tree under a feature grammar."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar.features import FeatureGrammar
from skeleta.parsing.features.forest import FeatureForest
from skeleta.parsing.features.repair import find_closest_feature_sentence
from skeleta.parsing.forest.forest import Forest, parse
from skeleta.parsing.printer import MessagePrinter
from skeleta.parsing.recovery.diagnosis import ParseFailure, diagnose_failure
from skeleta.parsing.recovery.unknown_tokens import RelatedRule
from skeleta.text.messages import format_source_text, format_token_span
from skeleta.unification.approximation import DEFAULT_MAX_STEPS, compute_approximation
from skeleta.unification.clashes import ClashingValue, FeatureClash, find_clashes

_MAX_SEARCH_SECONDS = 5.0
_MAX_BRIEF_SEARCH_SECONDS = 0.4
_MAX_VALUE_LENGTH = 80


def diagnose_feature_failure(
    forest: Forest,
    start: str,
    budget: Budget,
    *,
    detailed: bool,
    printer: MessagePrinter,
) -> ParseFailure:
    """Explain the empty `forest` by a feature clash, or by the backbone if that rejects it too."""
    assert isinstance(forest, FeatureForest)
    grammar, words = forest.grammar, forest.words
    if forest.backbone_forest.accepted:
        max_seconds = _MAX_SEARCH_SECONDS if detailed else _MAX_BRIEF_SEARCH_SECONDS
        failure = _diagnose_clashes(
            grammar, words, start, budget.allocate_share(0.5, max_seconds=max_seconds)
        )
    else:
        failure = diagnose_failure(
            grammar.backbone, words, start, budget, detailed=False, forest=forest, printer=printer
        )
    if not detailed:
        return failure
    share = budget.allocate_share(0.8, max_seconds=_MAX_SEARCH_SECONDS)
    repair = find_closest_feature_sentence(grammar, words, start, failure.error_range, share)
    return failure._replace(closest=repair)


def _diagnose_clashes(
    grammar: FeatureGrammar, words: Sequence[str], start: str, budget: Budget
) -> ParseFailure:
    """Without an exact approximation, `position` is the start of the later clashing phrase."""
    message = "The categories fit the rules, but their features do not unify"
    failure = ParseFailure(0, (), (), message, range(len(words)))
    with suppress(OutOfBudgetError, LimitError):
        if clashes := find_clashes(grammar, words, start, budget):
            descriptions = [_ClashDescription(grammar, words, clash) for clash in clashes]
            message, *notes = dict.fromkeys(item.format_message() for item in descriptions)
            if any(clash.site.rule_index is None for clash in clashes):
                notes.append(f"With `% start {start}`, the root may have any features")
            links = dict.fromkeys(link for item in descriptions for link in item.iter_links())
            position, error_range = clashes[0].actual.site.start, descriptions[0].token_range
            failure = ParseFailure(position, (), (), message, error_range, (*notes,), (*links,))
        share = budget.allocate_share(0.5)
        approximation = compute_approximation(grammar, start, DEFAULT_MAX_STEPS, share)
        if approximation.is_exact:
            forest = parse(approximation.grammar, words, start, share)
            failure = failure._replace(position=forest.position, expected=tuple(forest.expected))
    return failure


class _ClashDescription:
    """A value comes from a phrase, unless the rule that fails states it itself."""

    def __init__(self, grammar: FeatureGrammar, words: Sequence[str], clash: FeatureClash) -> None:
        self._grammar = grammar
        self._words = words
        self._site = clash.site
        values = clash.expected, clash.actual
        self._phrase_values = [value for value in values if value.site is not clash.site]
        self._required_values = [value for value in values if value.site is clash.site]

    @property
    def token_range(self) -> range:
        sites = [value.site for value in self._phrase_values] or [self._site]
        return range(min(site.start for site in sites), max(site.end for site in sites))

    def format_message(self) -> str:
        facts = " and ".join(
            f"{self._format_fact(value)} ({self._format_location(value.site.rule_index)})"
            for value in self._phrase_values
        )
        requirement = f"{self._format_location(self._site.rule_index)} {self._format_requirement()}"
        return f"{facts}; {requirement}" if facts else requirement[0].upper() + requirement[1:]

    def iter_links(self) -> Iterator[RelatedRule]:
        for value in self._phrase_values:
            if value.site.rule_index is not None:
                yield RelatedRule(value.site.rule_index, self._format_fact(value))
        if self._site.rule_index is not None:
            rule = self._grammar.feature_rules[self._site.rule_index]
            rule_text = format_source_text(str(rule), _MAX_VALUE_LENGTH)
            yield RelatedRule(self._site.rule_index, f"{rule_text} {self._format_requirement()}")

    def _format_fact(self, value: ClashingValue) -> str:
        rule_index, start, end = value.site
        subject = format_token_span(self._words[start:end], quote="`")
        if start == end and rule_index is not None:
            subject = f"the empty `{self._grammar.rules[rule_index].lhs}`"
        text = _format_value(value)
        return f"{subject} {'is' if text.startswith('`') else 'has'} {text}"

    def _format_requirement(self) -> str:
        if not self._required_values:
            return "needs them equal"
        return f"needs {' and '.join(map(_format_value, self._required_values))}"

    def _format_location(self, rule_index: int | None) -> str:
        if rule_index is None:
            category = format_source_text(self._grammar.start_category.text, _MAX_VALUE_LENGTH)
            return f"the start category {category}"
        return f"line {self._grammar.line_numbers[rule_index]}"


def _format_value(value: ClashingValue) -> str:
    if value.text is None:
        return "no gap"
    return (
        "a gap"
        if value.text.startswith("/?")
        else format_source_text(value.text, _MAX_VALUE_LENGTH)
    )
