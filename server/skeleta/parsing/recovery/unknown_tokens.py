"""Explain the tokens that no sentence contains, and suggest corrections for them."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from skeleta.grammar import Rule, Symbol, Terminal
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.analysis.fixpoints import compute_productive
from skeleta.parsing.printer import MessagePrinter
from skeleta.parsing.recovery.vocabulary import Vocabulary
from skeleta.parsing.tagged_input import SentenceToken, get_tags, get_word
from skeleta.text.messages import format_symbol_list

_MAX_RELATED_RULES = 4
_MAX_SEGMENTED_WORD_LENGTH = 200
_OUTER_PUNCTUATION_PATTERN = re.compile(r"^\W+|\W+$")


class Correction(NamedTuple):
    """Replace the tokens from `start` to `end` by `words`."""

    start: int
    end: int
    words: tuple[str, ...]


class RelatedRule(NamedTuple):
    """A rule that is involved in a parse failure, with a self-contained message about it."""

    rule_index: int
    message: str


class UnknownTokenSpan(NamedTuple):
    """The tokens from `start` to `end`, which match no terminal of a useful rule."""

    start: int
    end: int
    message: str
    corrections: tuple[Correction, ...] = ()
    related_rules: tuple[RelatedRule, ...] = ()
    is_new_word: bool = False
    """Whether the token may be a word to add to the grammar, and not a variant of one it has."""


class _WordDiagnosis(NamedTuple):
    message: str
    replacements: Sequence[tuple[str, ...]]


class UnknownTokenFinder:
    """Finds the tokens that are outside `vocabulary`, and formats messages with `printer`."""

    def __init__(self, vocabulary: Vocabulary, printer: MessagePrinter) -> None:
        self._vocabulary = vocabulary
        self._grammar = vocabulary.grammar
        self._printer = printer

    def iter_spans(
        self, tokens: Sequence[SentenceToken], error_position: int
    ) -> Iterator[UnknownTokenSpan]:
        """Yield each unknown token, and each multiword terminal that was split into tokens.

        A split terminal whose parts are all known words is reported only at `error_position`.
        """
        words = [get_word(token) for token in tokens]
        position = 0
        while position < len(words):
            span = self._find_split_terminal(words, position, error_position)
            if span is None and not self._vocabulary.can_match(tokens[position]):
                span = self._diagnose_token(tokens[position], position)
            if span is None:
                position += 1
            else:
                yield span
                position = span.end

    def _find_split_terminal(
        self, words: list[str], start: int, error_position: int
    ) -> UnknownTokenSpan | None:
        for terminal_word in self._vocabulary.get_multiword_terminals(words[start]):
            parts = terminal_word.split()
            end = start + len(parts)
            has_unknown_part = any(part not in self._vocabulary.words for part in parts)
            if words[start:end] == parts and (has_unknown_part or start <= error_position <= end):
                terminal = self._format_terminal(terminal_word)
                message = f"`{terminal}` is one terminal: quote it in the sentence"
                correction = Correction(start, end, (terminal_word,))
                return UnknownTokenSpan(start, end, message, (correction,))
        return None

    def _diagnose_token(self, token: SentenceToken, start: int) -> UnknownTokenSpan:
        word, end = get_word(token), start + 1
        if tags := get_tags(token):
            tag_list = format_symbol_list((tag for tag, _ in tags), "or")
            message = f'"{word}" is tagged {tag_list}, which no rule has'
            return UnknownTokenSpan(start, end, message)
        if rules := tuple(islice(self._iter_related_rules(word), _MAX_RELATED_RULES)):
            return UnknownTokenSpan(start, end, rules[0].message, related_rules=rules)
        variant = self._diagnose_variant(word)
        message, replacements = variant or self._diagnose_new_word(word)
        corrections = tuple(Correction(start, end, words) for words in replacements)
        return UnknownTokenSpan(start, end, message, corrections, is_new_word=variant is None)

    def _iter_related_rules(self, word: str) -> Iterator[RelatedRule]:
        """Yield the useless rules with the terminal `word`, or that use it as an undefined name."""
        for rule_index, rule in self._iter_rules_using(Terminal(word)):
            ancestors: list[RelatedRule] = []
            reason = self._explain_unproductive_rule(rule)
            if reason is None:
                start_name = self._printer.format_symbol(self._vocabulary.start_symbol)
                lhs_name = self._printer.format_symbol(rule.lhs)
                reason = f"no sentence of `{start_name}` reaches `{lhs_name}`"
                ancestors += islice(self._iter_unproductive_ancestors(rule.lhs), _MAX_RELATED_RULES)
                if ancestors:
                    reason += f": {ancestors[0].message}"
            rule_text = self._printer.format_rule(rule)
            yield RelatedRule(rule_index, f'"{word}" is in `{rule_text}`, but {reason}')
            yield from ancestors
        if word not in self._grammar.rule_indices_by_lhs:
            for rule_index, rule in self._iter_rules_using(word):
                rule_text = self._printer.format_rule(rule)
                message = f'"{word}" is in `{rule_text}`, but as a name: it needs quotes there'
                yield RelatedRule(rule_index, message)

    def _explain_unproductive_rule(self, rule: Rule) -> str | None:
        """Return the reason why `rule` derives no sentence, or None if it is productive."""
        productive = compute_productive(self._grammar)
        for symbol in rule.rhs:
            if isinstance(symbol, str) and symbol not in productive:
                name = self._printer.format_symbol(symbol)
                if symbol in self._grammar.rule_indices_by_lhs:
                    return f"`{name}` derives no sentence"
                return f"`{name}` has no rule"
        return None

    def _iter_unproductive_ancestors(self, nonterminal: str) -> Iterator[RelatedRule]:
        """Yield the unproductive rules that lead to `nonterminal`, in breadth-first order."""
        queue, visited_names = [nonterminal], {nonterminal}
        for name in queue:
            for rule_index, rule in self._iter_rules_using(name):
                if reason := self._explain_unproductive_rule(rule):
                    rule_text = self._printer.format_rule(rule)
                    yield RelatedRule(rule_index, f"`{rule_text}` leads to it, but {reason}")
                elif rule.lhs not in visited_names:
                    visited_names.add(rule.lhs)
                    queue.append(rule.lhs)

    def _diagnose_variant(self, word: str) -> _WordDiagnosis | None:
        """Recognize known words in another case, without spaces, or with punctuation attached."""
        vocabulary = self._vocabulary
        if match := vocabulary.find_ignoring_case(word):
            message = f'"{word}" differs from `{self._format_terminal(match)}` by case'
            return _WordDiagnosis(message, [(match,)])
        if word and all(character in vocabulary.words for character in word):
            message = f'"{word}" is read as one word: put spaces between its symbols'
            return _WordDiagnosis(message, [tuple(word)])
        if word.isalnum() or len(word) > _MAX_SEGMENTED_WORD_LENGTH:
            return None
        if segments := vocabulary.segment_word(word):
            message = f'"{word}" has punctuation attached: put spaces round it'
            return _WordDiagnosis(message, [segments])
        if match := vocabulary.find_ignoring_case(_OUTER_PUNCTUATION_PATTERN.sub("", word) or word):
            message = f'"{word}" is `{self._format_terminal(match)}` with punctuation attached'
            return _WordDiagnosis(message, [(match,)])
        return None

    def _diagnose_new_word(self, word: str) -> _WordDiagnosis:
        if word in self._grammar.rule_indices_by_lhs:
            message = f'"{word}" is a nonterminal, and a sentence holds only words'
            return _WordDiagnosis(message, [])
        message = f'The grammar has no word "{word}"'
        if similar_words := self._vocabulary.find_similar_words(word):
            suggestions = format_symbol_list(map(self._format_terminal, similar_words), "or")
            message += f": did you mean {suggestions}?"
        return _WordDiagnosis(message, [(similar_word,) for similar_word in similar_words])

    def _iter_rules_using(self, symbol: Symbol) -> Iterator[tuple[int, Rule]]:
        for rule_index in dict.fromkeys(index_symbol_uses(self._grammar).get(symbol, ())):
            yield rule_index, self._grammar.rules[rule_index]

    def _format_terminal(self, word: str) -> str:
        return self._printer.format_symbol(Terminal(word))
