"""Detection of unquoted terminals that are more likely misspelled or undefined nonterminals."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.cache import cache_per_nonterminal
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.text.span import Span
from skeleta.text.spelling import SpellingIndex

_MIN_MISSPELLING_LENGTH = 4
_MIN_DISTINCTIVE_LENGTH = 6
_MAX_ABBREVIATION_LENGTH = 3
_MIN_STYLE_SHARE = 1 / 3
"""The share of the nonterminals that a naming style needs to count as the file's convention."""

_CATEGORY_NAME = re.compile(
    r"NP|VP|PP|AP|AdjP|AdvP|Det|Noun|Verb|Adj|Adv|Aux|Prep|Pron|Pronoun|Conj|Nom|Subj|Obj"
    r"|Expr|Stmt|Term|Factor"
)
_CAPITALIZED_FUNCTION_WORDS = frozenset({"I", "The", "An", "He", "She", "It", "We", "They", "You"})
_CAPITAL_LETTER = re.compile(r"[^\W\d_][\d_]*'*")
_PART = re.compile(r"[^_-]{2,}")
_IDENTIFIER = re.compile(r"[^\W\d_][\w-]*'*")


class _NamingStyle(Enum):
    """A way of spelling names that distinguishes them from ordinary lowercase words."""

    LETTER = auto()  # A, B2, E'
    ABBREVIATION = auto()  # NP
    UPPERCASE = auto()  # STMT_LIST
    CAPITALIZED = auto()  # Noun, StatementList


class SuspiciousTerminal(NamedTuple):
    """An unquoted terminal, the span of its first use, and the name that it probably misspells."""

    word: str
    span: Span
    similar_name: str | None


def find_suspicious_terminals(parse: NltkParse, grammar: Grammar) -> list[SuspiciousTerminal]:
    """Return the terminals that resemble nonterminals, if the file's terminals are unquoted."""
    if not parse.dialect.has_unquoted_terminals:
        return []
    classifier = _TerminalClassifier(grammar, parse.dialect.has_angle_brackets)
    similar_names = classifier.classify_terminals()
    results = []
    for line, rules in enumerate(parse.rules):
        if not similar_names:
            break
        for rule_index, rule in enumerate(rules):
            for symbol_index, symbol in enumerate(rule.rhs):
                if isinstance(symbol, Terminal) and symbol in similar_names:
                    alternative = parse.resolve_statement(line).valid_alternatives[rule_index]
                    span = alternative.symbols[symbol_index].span.shift_lines(line)
                    results.append(SuspiciousTerminal(symbol.word, span, similar_names.pop(symbol)))
    return results


@lru_cache(maxsize=1 << 16)
def _classify_style(text: str) -> _NamingStyle | None:
    if not text[0].isupper() or not _IDENTIFIER.fullmatch(text):
        return None
    if _CAPITAL_LETTER.fullmatch(text):
        return _NamingStyle.LETTER
    if not text.isupper():
        return _NamingStyle.CAPITALIZED
    is_short = len(text.rstrip("'0123456789")) <= _MAX_ABBREVIATION_LENGTH
    return _NamingStyle.ABBREVIATION if is_short else _NamingStyle.UPPERCASE


class _TerminalClassifier:
    """Compares the terminals of a grammar with its nonterminals.

    A nonterminal is lexical if its rules contain only terminals and one of them is a single
    terminal. Its terminals, such as the proper nouns of `Name -> Sam | New York`, are expected to
    resemble names, so they need stronger evidence than terminals in phrasal rules.
    """

    def __init__(self, grammar: Grammar, has_angle_brackets: bool) -> None:
        self._grammar = grammar
        self._has_angle_brackets = has_angle_brackets
        self._style_counts = Counter(map(_classify_style, grammar.nonterminals))
        min_count = _MIN_STYLE_SHARE * len(grammar.nonterminals)
        self._conventional_styles = {
            style for style, count in self._style_counts.items() if style and count >= min_count
        }
        self._names_by_casefold = {name.casefold(): name for name in grammar.nonterminals}

    @cached_property
    def _spelling_index(self) -> SpellingIndex:
        return SpellingIndex(self._grammar.nonterminals)

    @cached_property
    def _unreferenced_names(self) -> set[str]:
        grammar = self._grammar
        return set(grammar.nonterminals).difference(grammar.rhs_symbols, [grammar.start])

    def classify_terminals(self) -> dict[Terminal, str | None]:
        """Return each suspicious terminal, with the nonterminal that it probably misspells."""
        similar_names: dict[Terminal, str | None] = {}
        for lhs, (terminals, is_lexical) in _collect_candidates(self._grammar).items():
            for terminal in terminals:
                word = terminal.word
                name = self._find_case_variant(word, lhs, is_lexical)
                name = name or self._find_near_miss(word, lhs, is_lexical)
                if name or self._is_spelled_like_name(word, is_lexical):
                    similar_names[terminal] = name or similar_names.get(terminal)
        return similar_names

    def _is_spelled_like_name(self, word: str, is_lexical: bool) -> bool:
        if self._has_angle_brackets or not self._conventional_styles:
            return False
        if _CATEGORY_NAME.fullmatch(word):
            return True
        has_name_part = any(
            part in self._grammar.rule_indices_by_lhs for part in _PART.findall(word)
        )
        if (is_lexical and not has_name_part) or word in _CAPITALIZED_FUNCTION_WORDS:
            return False
        return _classify_style(word) in self._conventional_styles

    def _find_case_variant(self, word: str, lhs: str, is_lexical: bool) -> str | None:
        """Return the nonterminal that differs from `word` only in case or in angle brackets."""
        name = self._names_by_casefold.get(word.casefold())
        if name is None or name == lhs:  # `Noun -> NOUN` and `While -> while Cond` are deliberate.
            return None
        is_capitalized = _classify_style(word) is _NamingStyle.CAPITALIZED
        is_miscased = is_capitalized and not is_lexical and not self._has_angle_brackets
        return name if is_miscased or name in self._unreferenced_names else None

    def _find_near_miss(self, word: str, lhs: str, is_lexical: bool) -> str | None:
        """Return a nonterminal of the same style and initial, within a few edits of `word`."""
        style = _classify_style(word)
        if len(word) < _MIN_MISSPELLING_LENGTH or style not in self._style_counts:
            return None
        # Ordinary words are often one edit apart, so they need further evidence.
        is_word_expected = style is None or is_lexical or self._has_angle_brackets
        for distance, name in self._spelling_index.find_similar(word):
            if not distance or name[0] != word[0] or _classify_style(name) is not style:
                continue
            if name == lhs and is_lexical:
                continue
            if not is_word_expected or name in self._unreferenced_names or _is_typo(word, name):
                return name
        return None


class _Candidates(NamedTuple):
    terminals: list[Terminal]
    is_lexical: bool


@cache_per_nonterminal
def _collect_candidates(rules: Sequence[Rule]) -> _Candidates:
    """Return the terminals of a nonterminal's `rules`, except the lowercase words of a lexicon."""
    symbols = dict.fromkeys(chain.from_iterable(rule.rhs for rule in rules))
    terminals = [symbol for symbol in symbols if isinstance(symbol, Terminal)]
    if len(terminals) == len(symbols) and any(len(rule.rhs) == 1 for rule in rules):
        capitalized = [terminal for terminal in terminals if terminal.word[:1].isupper()]
        return _Candidates(capitalized, is_lexical=True)
    return _Candidates(terminals, is_lexical=False)


def _is_typo(word: str, name: str) -> bool:
    """Return whether a near miss is a transposition, or too long to be a different word."""
    if sorted(word) == sorted(name):
        return True
    is_inflection = word.startswith(name) or name.startswith(word)
    return len(name) >= _MIN_DISTINCTIVE_LENGTH and not is_inflection
