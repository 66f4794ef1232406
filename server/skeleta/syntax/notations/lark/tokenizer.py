"""Converts between raw text and the tokens of a Lark grammar."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import islice

from skeleta.automata.bitsets import iter_bits
from skeleta.budget import UNLIMITED
from skeleta.errors import LimitError
from skeleta.grammar import Grammar
from skeleta.grammar.lexeme import Lexeme
from skeleta.lr.glr import GlrParser, run_glr_parser
from skeleta.lr.indexed_grammar import END_MARKER
from skeleta.lr.tables import LalrTables, compute_declared_parser_tables
from skeleta.syntax.notations.lark.automaton import build_automaton, iter_common_texts
from skeleta.syntax.notations.lark.patterns import compile_regexp, is_string
from skeleta.syntax.notations.lark.resolver import LarkTerminal
from skeleta.syntax.notations.lark.segmentation import (
    Match,
    Scan,
    Scanner,
    Segmentation,
    segment_text,
)
from skeleta.syntax.protocol import InputToken

_MAX_CANDIDATE_TEXTS = 40
_MAX_CACHED_SENTENCES = 256
_UNKNOWN_TEXT = re.compile(r"\w+|.", re.DOTALL)


class LarkTokenizer:
    """A `Tokenizer` that follows Lark's contextual lexer, and for Earley also its dynamic lexer.

    A terminal without a pattern, such as a declared one, matches its own name.
    """

    is_raw_text = True

    def __init__(
        self,
        grammar: Grammar,
        terminals: Mapping[str, LarkTerminal],
        ignored_words: Sequence[str],
        is_lalr: bool,
    ) -> None:
        self._grammar = grammar
        self._terminals = terminals
        self._ignored_words = ignored_words
        self._is_lalr = is_lalr
        self._regexps = {
            word: compile_regexp(item.pattern.to_regexp() if item.pattern else re.escape(word))
            for word, item in terminals.items()
        }
        self._find_tokens = lru_cache(_MAX_CACHED_SENTENCES)(self._find_tokens_uncached)
        self._find_sample = cache(self._find_sample_uncached)

    def split_sentence(self, text: str) -> list[str]:
        return [token.word for token in self.iter_tokens(text)]

    def iter_tokens(self, text: str, start: int = 0) -> Iterator[InputToken]:
        for token_start, end, words in self._find_tokens(text[start:]):
            token_start, end = start + token_start, start + end
            yield InputToken(Lexeme(text[token_start:end], words), token_start, end)

    def join_tokens(self, words: Sequence[str]) -> str:
        """Return a text with a sample for each terminal, and an ignored separator if one exists."""
        return self._separator.join(
            word
            if isinstance(word, Lexeme) or word not in self._terminals
            else self._find_sample(word)
            for word in words
        )

    def find_common_text(self, first: str, second: str) -> str | None:
        """Return a text that both terminals match entirely, if the bounded search finds one."""
        regexps = self._regexps[first], self._regexps[second]
        texts = iter_common_texts([build_automaton(regexp.pattern) for regexp in regexps])
        for text in islice(texts, _MAX_CANDIDATE_TEXTS):
            if all(_match_length(regexp, text, 0) == len(text) for regexp in regexps):
                return text
        return None

    # Lexing

    def _find_tokens_uncached(self, text: str) -> Sequence[Match]:
        grammar, tables = self._grammar, self._parser_tables
        scan: Scanner = partial(self._scan_contextually, text)
        if tables:
            segmentation = self._segment_with_tables(text, tables)
        else:
            segmentation = segment_text(grammar, [grammar.start], scan)
        if not (segmentation.is_sentence or self._is_lalr):
            scan = partial(self._scan_dynamically, text)
            segmentation = segment_text(grammar, [grammar.start], scan)
        if segmentation.is_sentence:
            return segmentation.matches
        # An example line can start from any nonterminal.
        constituent = segment_text(grammar, grammar.nonterminals, scan)
        if constituent.is_sentence and not (tables and _is_accepted(tables, constituent.matches)):
            return constituent.matches
        matches = list(segmentation.matches)
        offset = matches[-1].end if matches else 0
        while offset < len(text):
            offset, match = self._find_next_token(text, offset, self._regexps)
            if match is None and (unknown := _UNKNOWN_TEXT.match(text, offset)):
                match = Match(offset, unknown.end(), ())
            if match:
                matches.append(match)
                offset = match.end
        return matches

    @cached_property
    def _parser_tables(self) -> LalrTables | None:
        """The tables of Lark's LALR(1) parser. If they are too large, parsing reports that."""
        try:
            return compute_declared_parser_tables(self._grammar, self._grammar.start, UNLIMITED)
        except LimitError:
            return None

    def _segment_with_tables(self, text: str, tables: LalrTables) -> Segmentation:
        """Try the lookaheads of each LALR(1) state, which differ from the expected terminals."""
        parser = GlrParser(tables, UNLIMITED)
        matches: list[Match] = []
        while True:
            terminals = iter_bits(parser.compute_lookaheads() & ~(1 << END_MARKER))
            words = list(map(tables.get_word, terminals))
            offset, match = self._find_next_token(text, matches[-1].end if matches else 0, words)
            if match is None:
                is_sentence = offset == len(text) and parser.read_terminal(END_MARKER)
                return Segmentation(matches, is_sentence)
            matches.append(match)
            if not parser.read_terminal(tables.terminal_ids[match.words[0]]):
                return Segmentation(matches, False)

    def _scan_contextually(self, text: str, offset: int, words: Collection[str]) -> Scan:
        offset, match = self._find_next_token(text, offset, words)
        return Scan([match] if match else [], offset == len(text))

    def _scan_dynamically(self, text: str, offset: int, words: Collection[str]) -> Scan:
        """Try every expected terminal, before and after each ignored text."""
        starts, matches = [offset], []
        visited = {offset}
        for start in starts:  # The list grows during the iteration.
            for end, _ in self._group_matches(text, start, self._ignored_words).items():
                if end not in visited:
                    visited.add(end)
                    starts.append(end)
            groups = self._group_matches(text, start, words)
            matches += [Match(start, end, tuple(group)) for end, group in groups.items()]
        return Scan(matches, len(text) in visited)

    def _find_next_token(
        self, text: str, offset: int, words: Collection[str]
    ) -> tuple[int, Match | None]:
        """Skip ignored text, and return the offset and the first match in Lark's order."""
        ordered_words = sorted({*words, *self._ignored_words}, key=self._ranks.__getitem__)
        while groups := self._group_matches(text, offset, ordered_words):
            end, (word, *others) = next(iter(groups.items()))
            # A keyword takes precedence over a regular expression that matches the same text.
            priority = self._terminals[word].priority
            for other in others:
                terminal = self._terminals[other]
                if is_string(terminal.pattern) and terminal.priority == priority:
                    word = word if is_string(self._terminals[word].pattern) else other
            if word not in self._ignored_words:
                return offset, Match(offset, end, (word,) if self._is_lalr else tuple(groups[end]))
            offset = end
        return offset, None

    def _group_matches(self, text: str, start: int, words: Collection[str]) -> dict[int, list[str]]:
        """Return those of `words` that match at `start`, by the end of the match."""
        groups: dict[int, list[str]] = {}
        for word in words:
            if length := _match_length(self._regexps[word], text, start):
                groups.setdefault(start + length, []).append(word)
        return groups

    @cached_property
    def _ranks(self) -> Mapping[str, int]:
        """The order of Lark's `BasicLexer`, after the terminals that have no pattern."""

        def get_sort_key(word: str) -> tuple[bool, int, int, int, str]:
            pattern, priority, _, _ = self._terminals[word]
            if pattern is None:
                return False, 0, 0, 0, word
            return True, -priority, -pattern.max_width, -len(pattern.value), word

        return {word: rank for rank, word in enumerate(sorted(self._terminals, key=get_sort_key))}

    # Samples

    @cached_property
    def _separator(self) -> str:
        for text in (" ", "\t", "\n"):
            if self._group_matches(text, 0, self._ignored_words):
                return text
        return ""

    def _find_sample_uncached(self, word: str) -> str:
        """Return a short text of the terminal, preferably one that no other terminal matches."""
        pattern, regexp = self._terminals[word].pattern, self._regexps[word]
        if pattern is None or is_string(pattern):
            return pattern.value if pattern else word
        candidates = islice(
            iter_common_texts([build_automaton(regexp.pattern)]), _MAX_CANDIDATE_TEXTS
        )

        def count_defects(text: str) -> tuple[bool, bool, int]:
            matching_words = self._group_matches(text, 0, self._regexps).get(len(text), ())
            is_keyword = any(is_string(self._terminals[other].pattern) for other in matching_words)
            return word not in matching_words, is_keyword, len(matching_words)

        return min(candidates, key=count_defects, default=word)


def _is_accepted(tables: LalrTables, matches: Sequence[Match]) -> bool:
    words = [match.words[0] for match in matches]
    if not tables.terminal_ids.keys() >= set(words):
        return False
    terminals = [tables.terminal_ids[word] for word in words]
    return run_glr_parser(tables, terminals, UNLIMITED).root is not None


def _match_length(regexp: re.Pattern[str], text: str, start: int) -> int:
    match = regexp.match(text, start)
    return match.end() - start if match else 0
