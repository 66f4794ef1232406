"""Explain why a sentence has no parse tree, and suggest changes to it or to the grammar."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.characters import collect_ranges, count_characters, format_ranges
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.grammar.lexeme import Lexeme
from skeleta.parsing.forest.forest import Forest, parse
from skeleta.parsing.printer import DEFAULT_PRINTER, MessagePrinter
from skeleta.parsing.recovery.lexical_suggestions import LexicalSuggestion, find_lexical_suggestions
from skeleta.parsing.recovery.repair import Repair, find_closest_sentence
from skeleta.parsing.recovery.unknown_tokens import (
    Correction,
    RelatedRule,
    UnknownTokenFinder,
    UnknownTokenSpan,
)
from skeleta.parsing.recovery.viable_prefix import DottedRule
from skeleta.parsing.recovery.vocabulary import Vocabulary, compute_vocabulary
from skeleta.parsing.tagged_input import SentenceToken, get_word
from skeleta.text.messages import format_list, format_symbol_list, format_token_span
lazy from skeleta.parsing.features.diagnosis import diagnose_feature_failure

_MAX_UNKNOWN_SPANS = 4
_MAX_RELATED_RULES = 4
_MAX_EXPECTED_WORDS = 10
_MAX_PARTIAL_PARSES = 8
_MAX_SEARCH_SECONDS = 5.0


class ParseFailure(NamedTuple):
    """The reason why a sentence does not parse.

    Attributes:
        position: The length of the longest viable prefix.
        expected: The words that can occur at `position`, sorted.
        unknown_words: The words of the sentence that no rule has.
        message: The main cause.
        error_range: The tokens that `message` is about. Empty if it is about no particular token.
        notes: Further causes and hints.
        related_rules: The rules that are involved.
        corrections: Replacements for unknown tokens.
        lexical_suggestions: Rules with which the sentence would parse.
        closest: The closest sentence that parses, if it was searched for and exists.
    """

    position: int
    expected: tuple[str, ...]
    unknown_words: tuple[str, ...]
    message: str
    error_range: range
    notes: tuple[str, ...] = ()
    related_rules: tuple[RelatedRule, ...] = ()
    corrections: tuple[Correction, ...] = ()
    lexical_suggestions: tuple[LexicalSuggestion, ...] = ()
    closest: Repair | None = None


def diagnose_failure(
    grammar: Grammar,
    words: Sequence[SentenceToken],
    start: str | None = None,
    budget: Budget = UNLIMITED,
    *,
    detailed: bool = True,
    forest: Forest | None = None,
    printer: MessagePrinter = DEFAULT_PRINTER,
) -> ParseFailure:
    """Explain why `words` do not parse.

    Args:
        start: The start symbol. The default is that of `grammar`.
        detailed: Whether to search, as far as `budget` allows, for incomplete rules, partial
            parses, the closest sentence and lexical suggestions.
        forest: The result of `parse` on the same arguments, if the caller has it.
        printer: Formats the symbols and rules in messages.

    Raises:
        OutOfBudgetError: `budget` expired before the main cause was known.
    """
    start = start or grammar.start
    forest = forest or parse(grammar, words, start, budget)
    if grammar.has_features:
        return diagnose_feature_failure(forest, start, budget, detailed=detailed, printer=printer)
    if declarations := grammar.declarations:
        grammar = grammar.strip_declarations()
        if parse(grammar, words, start, budget).accepted:
            return _build_resolution_failure(forest, has_precedence=bool(declarations.levels))
    vocabulary = compute_vocabulary(grammar, start)
    if start not in grammar.rule_indices_by_lhs:
        return _build_failure(vocabulary, words, forest, [], printer)
    # The spelling of a word explains nothing about a character or the lexeme of a token.
    is_raw_text = any(isinstance(word, Lexeme) for word in words)
    all_spans = UnknownTokenFinder(vocabulary, printer).iter_spans(words, forest.position)
    unknown_spans = [] if is_raw_text else list(islice(all_spans, _MAX_UNKNOWN_SPANS))
    failure = _build_failure(vocabulary, words, forest, unknown_spans, printer)
    if not detailed:
        return failure
    with suppress(OutOfBudgetError, LimitError):
        if _is_syntactic_failure(forest, unknown_spans):
            rules = (*failure.related_rules, *_iter_nearest_rules(grammar, forest, printer))
            failure = failure._replace(related_rules=rules)
        if not is_raw_text and (note := _format_partial_parses(forest, printer)):
            failure = failure._replace(notes=(*failure.notes, note))
    failure = _add_repairs(failure, grammar, words, start, unknown_spans, budget)
    suggestion_notes = _iter_suggestion_notes(failure.lexical_suggestions, printer)
    return failure._replace(notes=(*failure.notes, *suggestion_notes))


def _build_resolution_failure(forest: Forest, *, has_precedence: bool) -> ParseFailure:
    """Return the diagnosis of a sentence whose trees the resolution of conflicts excludes."""
    position = forest.position
    tokens = forest.words[position : position + 1]
    subject = format_token_span(tokens) if tokens else "the end of the sentence"
    if has_precedence:
        predicate = "The precedence declarations reject"
        cause = "A `%nonassoc` operator cannot be chained."
    else:
        predicate = "The LALR(1) parser rejects"
        cause = (
            "The parser resolves a conflict by shifting or by priority: see `skeleta conflicts`."
        )
    context = f" after {format_token_span(forest.words[:position])}" if position else ""
    message = f"{predicate} {subject}{context}"
    error_range = range(position, position + len(tokens))
    note = f"The rules alone allow the sentence. {cause}"
    return ParseFailure(position, tuple(forest.expected), (), message, error_range, (note,))


def _build_failure(
    vocabulary: Vocabulary,
    tokens: Sequence[SentenceToken],
    forest: Forest,
    unknown_spans: Sequence[UnknownTokenSpan],
    printer: MessagePrinter,
) -> ParseFailure:
    """Return the parts of the diagnosis that need no search."""
    if unknown_spans:
        error_range = range(unknown_spans[0].start, unknown_spans[0].end)
    elif vocabulary.has_sentences:
        error_range = range(forest.position, min(forest.position + 1, len(tokens)))
    else:
        error_range = range(0)
    message, *notes = dict.fromkeys(_iter_messages(vocabulary, forest, unknown_spans, printer))
    unknown_words = map(get_word, filter(vocabulary.is_absent_from_grammar, tokens))
    related_rules = [rule for span in unknown_spans for rule in span.related_rules]
    return ParseFailure(
        forest.position,
        tuple(forest.expected),
        tuple(dict.fromkeys(unknown_words)),
        message,
        error_range,
        tuple(notes),
        related_rules=tuple(related_rules[:_MAX_RELATED_RULES]),
        corrections=tuple(correction for span in unknown_spans for correction in span.corrections),
    )


def _add_repairs(
    failure: ParseFailure,
    grammar: Grammar,
    tokens: Sequence[SentenceToken],
    start_symbol: str,
    unknown_spans: Sequence[UnknownTokenSpan],
    budget: Budget,
) -> ParseFailure:
    """Add the closest sentence, and preterminals for the new words or else the failing token."""
    corrected_tokens = _apply_certain_corrections(tokens, unknown_spans)
    positions: Sequence[int] = [
        index for index in failure.error_range if not isinstance(tokens[index], Lexeme)
    ]
    if unknown_spans:
        new_words = [tokens[span.start] for span in unknown_spans if span.is_new_word]
        positions = [index for index, token in enumerate(corrected_tokens) if token in new_words]
    repair_budget = budget.allocate_share(0.6, max_seconds=_MAX_SEARCH_SECONDS)
    repair = find_closest_sentence(grammar, corrected_tokens, start_symbol, repair_budget)
    suggestion_budget = budget.allocate_share(0.8, max_seconds=_MAX_SEARCH_SECONDS)
    suggestions = find_lexical_suggestions(
        grammar, corrected_tokens, start_symbol, positions, suggestion_budget
    )
    return failure._replace(lexical_suggestions=suggestions, closest=repair)


def _iter_messages(
    vocabulary: Vocabulary,
    forest: Forest,
    unknown_spans: Sequence[UnknownTokenSpan],
    printer: MessagePrinter,
) -> Iterator[str]:
    """Yield the main cause, followed by the notes that need no search."""
    start_symbol = vocabulary.start_symbol
    start_name = printer.format_symbol(start_symbol)
    yield from (span.message for span in unknown_spans)
    if start_symbol not in vocabulary.grammar.rule_indices_by_lhs:
        yield f"`{start_name}` has no rule" if start_symbol else "The grammar has no rules"
    elif not vocabulary.has_sentences:
        yield f"`{start_name}` derives no sentence"
    elif not unknown_spans or forest.position < unknown_spans[0].start:
        yield _format_unexpected_token(forest, start_name)
    if forest.expected and _is_syntactic_failure(forest, unknown_spans):
        location = f"after {_format_last_read_token(forest)}" if forest.position else "first"
        yield f"What can come {location}: {_format_expected(forest.expected)}"


def _format_expected(words: Sequence[str]) -> str:
    """Return a list of `words`, or one character class if they stand for many characters."""
    ranges = collect_ranges(words)
    if count_characters(ranges) > min(len(words), _MAX_EXPECTED_WORDS):
        return f"`{format_ranges(ranges)}`"
    quoted_words = [format_token_span([word]) for word in words[:_MAX_EXPECTED_WORDS]]
    counted_words = words[_MAX_EXPECTED_WORDS:]  # `format_list` shows only their number.
    return format_list([*quoted_words, *counted_words], "or", _MAX_EXPECTED_WORDS)


def _is_syntactic_failure(forest: Forest, unknown_spans: Sequence[UnknownTokenSpan]) -> bool:
    """Return False if the parse stops at a token with a known lexical cause, such as its case."""
    if not unknown_spans:
        return True
    return unknown_spans[0].is_new_word or forest.position < unknown_spans[0].start


def _format_last_read_token(forest: Forest) -> str:
    return format_token_span(forest.words[forest.position - 1 : forest.position])


def _format_unexpected_token(forest: Forest, start_name: str) -> str:
    """Return the message for an unexpected token, or an unexpected end, at `forest.position`."""
    words, position = forest.words, forest.position
    if not words:
        return f"`{start_name}` cannot be empty"
    token = format_token_span(words[position : position + 1])
    previous = _format_last_read_token(forest)
    if position == 0:
        return f"No `{start_name}` starts with {token}"
    if position == len(words):
        return f"The sentence ends too soon: `{start_name}` needs more after {previous}"
    if forest.may_end:
        return f"A whole `{start_name}` ends after {previous}, and nothing allows {token} there"
    return f"{token} cannot come after {format_token_span(words[:position])}"


def _iter_nearest_rules(
    grammar: Grammar, forest: Forest, printer: MessagePrinter
) -> Iterator[RelatedRule]:
    """Yield an incomplete rule for each nonterminal, and a rule with the unexpected word.

    Rules that lack only one symbol come first, and then those that cover the most tokens.
    """
    rules, words, position = grammar.rules, forest.words, forest.position
    items = [
        item
        for item in forest.pending()
        if item.origin < position
        and not is_helper(rules[item.rule_index].lhs, HelperKind.REPETITION, HelperKind.LITERAL)
    ]
    items.sort(key=lambda item: (len(rules[item.rule_index].rhs) - item.dot > 1, item.origin))
    item_by_lhs: dict[str, DottedRule] = {}
    for item in items:
        item_by_lhs.setdefault(rules[item.rule_index].lhs, item)
    for rule_index, dot, origin in islice(item_by_lhs.values(), _MAX_RELATED_RULES - 1):
        rule_text = printer.format_rule(rules[rule_index])
        next_symbol = printer.format_symbol(rules[rule_index].rhs[dot])
        covered_text = format_token_span(words[origin:position])
        message = f"`{rule_text}` has read {covered_text}, and needs `{next_symbol}` next"
        yield RelatedRule(rule_index, message)
    if position < len(words) and not isinstance(word := words[position], Lexeme):
        rule_indices = index_symbol_uses(grammar).get(Terminal(word))
        if rule_indices:
            rule_text = printer.format_rule(rules[rule_indices[0]])
            yield RelatedRule(rule_indices[0], f'"{word}" is in `{rule_text}`')


def _format_partial_parses(forest: Forest, printer: MessagePrinter) -> str | None:
    """Return a note that lists the longest constituents of the sentence, if it has any."""
    by_length = sorted(forest.pieces(), key=lambda item: item.end - item.start, reverse=True)
    longest = sorted(by_length[:_MAX_PARTIAL_PARSES], key=lambda item: item.start)
    descriptions = [
        f"`{printer.format_symbol(label)}` {format_token_span(forest.words[start:end])}"
        for label, start, end in longest
    ]
    return f"The largest pieces: {', '.join(descriptions)}" if descriptions else None


def _apply_certain_corrections(
    tokens: Sequence[SentenceToken], unknown_spans: Sequence[UnknownTokenSpan]
) -> list[SentenceToken]:
    """Return `tokens` with the corrections of case, punctuation and quoting, but not spelling."""
    corrected_tokens = list(tokens)
    for span in reversed(unknown_spans):
        if span.corrections and not span.is_new_word:
            corrected_tokens[span.start : span.end] = span.corrections[0].words
    return corrected_tokens


def _iter_suggestion_notes(
    suggestions: Sequence[LexicalSuggestion], printer: MessagePrinter
) -> Iterator[str]:
    for word, group in groupby(suggestions, key=lambda suggestion: suggestion.word):
        names = [printer.format_symbol(suggestion.preterminal) for suggestion in group]
        yield f'"{word}" would fit as {format_symbol_list(names, "or")}'
