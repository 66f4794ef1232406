"""Read one statement of a feature grammar, as NLTK's `read_grammar` and `FeatStructReader` do.

The patterns accept what NLTK's accept, including where it allows whitespace. Offsets refer to the
text of the statement. The recursion depth is limited by `MAX_FEATURE_DEPTH`.
"""

import ast
import re
import warnings
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from skeleta.grammar import Terminal
from skeleta.grammar.features import (
    FALSE,
    SLASH_FEATURE,
    TRUE,
    TYPE_FEATURE,
    VARIABLE_PATTERN,
    Category,
    Collection,
    FeatureRule,
    Reference,
    Structure,
    Term,
    Value,
    ValueKind,
    Variable,
    format_atom,
)
from skeleta.limits import MAX_FEATURE_DEPTH, MAX_RULE_LENGTH
from skeleta.text.messages import format_source_text
lazy from skeleta.unification.logic import find_term_error

NAME = re.compile(r"[\w-]+")
FEATURE_NAME = re.compile(r"""[^\s()<>"'\-=\[\],]+""")

_SYMBOL_ATOM = re.compile(r"[a-zA-Z_][a-zA-Z0-9_]*")
_SPACE = re.compile(r"\s*")
_LINE_BREAK = re.compile(r"\s*\n\s*")
_TAG = r"(?:\((?P<tag>\d+)\)\s*)?"
_OPENING = re.compile(rf"\s*{_TAG}(?P<name>\??[\w-]++)?\[")
_BARE_NAME = re.compile(rf"\s*{_TAG}(?P<name>\??[\w-]++)\s*")
_FIRST_FEATURE = re.compile(
    rf"\s*(?:[+-]?{FEATURE_NAME.pattern}\s*(?:=|->)|[+-]{FEATURE_NAME.pattern}|\])"
)
_SIGNED_FEATURE = re.compile(rf"\s*([+-]?)({FEATURE_NAME.pattern})\s*")
_SIMPLE_FEATURE = re.compile(
    r"\s*([+-]\w++|\w++=\??[a-zA-Z_][a-zA-Z0-9_]*+|\w++=[1-9]?[0-9])(?:,|(?=\]))"
)
_CLOSING = re.compile(r"\s*\]\s*")
_COMMA = re.compile(r"\s*,\s*")
_EQUALS = re.compile(r"\s*=\s*")
_ARROW = re.compile(r"\s*(->)\s*")
_TARGET = re.compile(r"\s*\((\d+)\)\s*")
_STRING = re.compile(
    r"""[uU]?[rR]?(?:(['"])\1\1(?:\\.|[^\\])*?\1\1\1|(['"])(?:\\.|(?!\2)[^\\])*+\2)""", re.DOTALL
)
_INTEGER = re.compile(r"-?\d{1,4000}")
_TERM = re.compile(r"<(.*?)(?<!-)>", re.DOTALL)
_EMPTY_COLLECTION = re.compile(r"\s*/?\s*([)}])")
_SEPARATOR = re.compile(r"\s*([,+]|(?=[)}]))\s*")
_TERMINAL = re.compile(r"""("[^"]*"|'[^']*')\s*""")
_DIRECTIVE = re.compile(r"%\s*(\S*)\s*")
_OTHER_ARROW = re.compile(r"-*>|→|::=|=>")
_WEIGHT = re.compile(r"\[[\d.]+\]")
_NEXT_TEXT = re.compile(r"\w+|\S")

_COLLECTION_KINDS = {
    "(": (")", ValueKind.TUPLE, ValueKind.CONCATENATION),
    "{": ("}", ValueKind.SET, ValueKind.UNION),
}


class FeatureTokenKind(Enum):
    CATEGORY = auto()
    """A whole nonterminal, with its features. It follows the tokens inside it."""
    NAME = auto()
    """The name of a category, or of a structure inside it."""
    TERMINAL = auto()
    SEPARATOR = auto()
    """The arrow or a bar."""
    FEATURE = auto()
    ATOM = auto()
    VARIABLE = auto()
    TERM = auto()


class FeatureToken(NamedTuple):
    """A part of a statement.

    Attributes:
        value: The name, the word, or the canonical spelling of the atom.
        category_index: The position of its category in the statement. The left-hand side has 0.
        path: The features that lead to it. That of a feature ends with the feature itself.
    """

    kind: FeatureTokenKind
    start: int
    end: int
    value: str
    category_index: int
    path: tuple[str, ...]


class StatementError(Exception):
    """A syntax error. `replacement`, if set, is a correction of the text that it covers."""

    def __init__(self, message: str, start: int, end: int, replacement: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end
        self.replacement = replacement


@lru_cache(maxsize=1 << 14)
def _parse_simple_feature(text: str) -> tuple[str, Value]:
    if text[0] in "+-":
        return text[1:], TRUE if text[0] == "+" else FALSE
    feature, value = text.split("=")
    return feature, Variable(value) if value[0] == "?" else value


class StatementReader:
    """A recursive-descent parser for the stripped `text`, in which LF stands for a continuation.

    Attributes:
        tokens: The tokens read so far, if `records_tokens`. Reading is faster without them.
        lhs: The left-hand side, as soon as it is read.
        name_offsets: The start and the end of the name of the first category.
    """

    def __init__(self, text: str, *, records_tokens: bool = False) -> None:
        self._text = text
        self._position = 0
        self._records_tokens = records_tokens
        self._category_index = -1
        self._tags = set[str]()
        self._depth = 0
        self.tokens: list[FeatureToken] = []
        self.lhs: Category | None = None
        self.name_offsets = 0, 0

    def read_statement(self) -> Category | tuple[FeatureRule, ...]:
        """Return the category of a start declaration, or one rule for each alternative.

        Raises:
            StatementError: The statement is invalid.
            LimitError: A rule is too long.
        """
        if directive := self._match(_DIRECTIVE):
            return self._read_start_declaration(directive)
        self.lhs = lhs = self._read_category()
        if not (arrow := self._match(_ARROW)):
            raise self._describe_missing_arrow()
        self._record(FeatureTokenKind.SEPARATOR, *arrow.span(1))
        alternatives: list[list[Category | Terminal]] = [[]]
        while self._position < len(self._text):
            start = self._position
            if self._text[start] == "|":
                self._record(FeatureTokenKind.SEPARATOR, start, start + 1)
                self._position += 1
                self._match(_SPACE)
                alternatives.append([])
            elif terminal := self._match(_TERMINAL):
                word = _LINE_BREAK.sub(" ", terminal[1][1:-1])
                self._record(FeatureTokenKind.TERMINAL, *terminal.span(1), word)
                alternatives[-1].append(Terminal(word))
            else:
                alternatives[-1].append(self._read_category())
        MAX_RULE_LENGTH.check_size(max(map(len, alternatives)))
        return tuple(FeatureRule(lhs, tuple(rhs)) for rhs in alternatives)

    def _read_start_declaration(self, directive: re.Match[str]) -> Category:
        if directive[1] != "start":
            message = f"unknown directive {format_source_text(directive[0].strip())}: use `%start`"
            raise StatementError(message, 0, directive.end(1))
        category = self._read_category()
        if self._position < len(self._text):
            raise self._describe_comment() or self._build_error("the end of the line")
        return category

    def _read_category(self) -> Category:
        start = _SPACE.match(self._text, self._position).end()  # type: ignore[union-attr]
        opening = _OPENING.match(self._text, start) or _BARE_NAME.match(self._text, start)
        if opening is None or not opening["name"]:
            raise self._describe_missing_name(start)
        if opening["name"].startswith("?"):
            message = f"a category needs a name, and `{opening['name']}` is a variable"
            raise StatementError(message, *opening.span("name"))
        self._category_index += 1
        if self._category_index == 0:
            self.name_offsets = opening.span("name")
        self._tags.clear()
        structure = self._read_structure(())
        assert isinstance(structure, Structure)
        text = self._text[start : self._position].rstrip()
        self._record(FeatureTokenKind.CATEGORY, start, start + len(text), opening["name"])
        return Category(opening["name"], structure, _LINE_BREAK.sub(" ", text))

    def _read_structure(self, path: tuple[str, ...]) -> Structure | Collection:
        opening = self._match(_OPENING) or self._match(_BARE_NAME)
        if opening is None:
            raise self._build_error("a category, such as `NP` or `?x`")
        self._enter_brackets(opening.start())
        if (tag := opening["tag"] or "") in self._tags:
            raise StatementError(f"the tag `({tag})` is defined twice", *opening.span("tag"))
        if tag:
            self._tags.add(tag)
        features: dict[str, Value] = {}
        if name := opening["name"]:
            is_variable = name.startswith("?")
            kind = FeatureTokenKind.VARIABLE if is_variable else FeatureTokenKind.NAME
            self._record(kind, *opening.span("name"), name, path)
            features[TYPE_FEATURE] = Variable(name) if is_variable else format_atom(name)
        elif not _FIRST_FEATURE.match(self._text, self._position):
            return self._read_list(tag, path)
        if opening.re is _OPENING:
            self._read_features(features, path)
        if self._text.startswith("/", self._position):
            self._position += 1
            features[SLASH_FEATURE] = self._read_structure((*path, SLASH_FEATURE))
        self._depth -= 1
        return Structure(tuple(features.items()), tag)

    def _read_features(self, features: dict[str, Value], path: tuple[str, ...]) -> None:
        """Add the features up to the closing bracket to `features`."""
        while True:
            if not self._records_tokens:
                self._read_simple_features(features)
            if self._match(_CLOSING):
                return
            if not (match := self._match(_SIGNED_FEATURE)):
                raise self._build_error("a feature or `]`")
            sign, feature = match.groups()
            if feature in features:
                raise StatementError(f"the feature `{feature}` is given twice", *match.span(2))
            if feature[0] == feature[-1] == "*" and feature not in (TYPE_FEATURE, SLASH_FEATURE):
                message = f"unknown special feature `{feature}`: remove the asterisks"
                raise StatementError(message, *match.span(2))
            self._record(FeatureTokenKind.FEATURE, *match.span(2), feature, (*path, feature))
            if sign:
                features[feature] = TRUE if sign == "+" else FALSE
            else:
                features[feature] = self._read_feature_value(match, (*path, feature))
            self._read_comma()

    def _read_simple_features(self, features: dict[str, Value]) -> None:
        """Read booleans, symbols and variables with one match each. This is the hot path."""
        text, position = self._text, self._position
        while match := _SIMPLE_FEATURE.match(text, position):
            feature, value = _parse_simple_feature(match[1])
            if feature in features:
                break
            features[feature] = value
            position = match.end()
        self._position = position

    def _read_feature_value(self, name: re.Match[str], path: tuple[str, ...]) -> Value:
        if self._match(_ARROW):
            return self._read_reference()
        if not self._match(_EQUALS):
            if self._text.startswith((",", "]"), self._position):
                feature = name[2]
                message = f"`{feature}` has no value: write `FEATURE={feature}` or `+{feature}`"
                raise StatementError(message, *name.span(2))
            raise self._build_error(f"`=` after the feature {format_source_text(name[2])}")
        return self._read_structure(path) if name[2] == SLASH_FEATURE else self._read_value(path)

    def _read_comma(self) -> None:
        if _CLOSING.match(self._text, self._position) or self._match(_COMMA):
            return
        error = self._build_error("`,` or `]`")
        if error.start == self._position < len(self._text) and self._text[error.start - 1] != "]":
            error.message += ": a value with characters other than A-Z, 0-9 and _ needs quotes"
        raise error

    def _read_reference(self) -> Reference:
        if not (target := self._match(_TARGET)):
            raise self._build_error("a tag, such as `(1)`")
        if target[1] not in self._tags:
            message = f"the tag `({target[1]})` is not defined earlier in this category"
            raise StatementError(message, *target.span(1))
        return Reference(target[1])

    def _read_list(self, tag: str, path: tuple[str, ...]) -> Collection:
        items: list[Value] = []
        while not self._match(_CLOSING):
            items.append(self._read_reference() if self._match(_ARROW) else self._read_value(path))
            self._read_comma()
        self._depth -= 1
        return Collection(ValueKind.LIST, tuple(items), tag)

    def _read_value(self, path: tuple[str, ...]) -> Value:
        if _OPENING.match(self._text, self._position):
            return self._read_structure(path)
        if variable := self._match(VARIABLE_PATTERN):
            self._record(FeatureTokenKind.VARIABLE, *variable.span(), variable[0], path)
            return Variable(variable[0])
        if match := self._match(_STRING) or self._match(_INTEGER) or self._match(_SYMBOL_ATOM):
            atom = match[0] if match.re is _SYMBOL_ATOM else _evaluate_literal(match)
            self._record(FeatureTokenKind.ATOM, *match.span(), atom, path)
            return atom
        if term := self._match(_TERM):
            return self._read_term(term, path)
        opener = self._text[self._position : self._position + 1]
        if opener in _COLLECTION_KINDS:
            return self._read_collection(opener, path)
        if opener and opener in "'\"<":
            closer = ">" if opener == "<" else opener
            message = f"this `{opener}` has no closing `{closer}`"
            raise StatementError(message, self._position, self._position + 1)
        error = self._build_error("a value")
        if opener.isalpha():
            error.message += ": a value with characters other than A-Z, 0-9 and _ needs quotes"
        raise error

    def _read_term(self, term: re.Match[str], path: tuple[str, ...]) -> Term:
        text = _LINE_BREAK.sub(" ", term[1])
        if reason := find_term_error(text):
            if "DRS(" in text:
                reason = "Discourse representation structures are not supported."
            raise StatementError(f"NLTK's logic parser rejects this term. {reason}", *term.span())
        self._record(FeatureTokenKind.TERM, *term.span(), text, path)
        if self._records_tokens:
            for variable in VARIABLE_PATTERN.finditer(self._text, *term.span(1)):
                self._record(FeatureTokenKind.VARIABLE, *variable.span(), variable[0], path)
        return Term(text)

    def _read_collection(self, opener: str, path: tuple[str, ...]) -> Collection:
        closer, kind, sum_kind = _COLLECTION_KINDS[opener]
        self._enter_brackets(self._position)
        self._position += 1
        items: list[Value] = []
        if (empty := _EMPTY_COLLECTION.match(self._text, self._position)) and empty[1] == closer:
            self._position = empty.start(1)
        while not self._text.startswith(closer, self._position):
            items.append(self._read_value(path))
            if not (separator := self._match(_SEPARATOR)):
                raise self._build_error(f"`,`, `+` or `{closer}`")
            if separator[1] == "+":
                kind = sum_kind
        self._position += 1
        self._depth -= 1
        return Collection(kind, tuple(items))

    def _enter_brackets(self, start: int) -> None:
        self._depth += 1
        if self._depth > MAX_FEATURE_DEPTH.maximum:
            message = f"the value is nested more than {MAX_FEATURE_DEPTH.maximum} levels deep"
            raise StatementError(message, start, start + 1)

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Consume `pattern`, if it matches at the current position."""
        if match := pattern.match(self._text, self._position):
            self._position = match.end()
        return match

    def _record(
        self,
        kind: FeatureTokenKind,
        start: int,
        end: int,
        value: str = "",
        path: tuple[str, ...] = (),
    ) -> None:
        if self._records_tokens:
            self.tokens.append(FeatureToken(kind, start, end, value, self._category_index, path))

    def _build_error(self, expectation: str) -> StatementError:
        text = self._text
        if actual := _NEXT_TEXT.search(text, self._position):
            message = f"expected {expectation}, found {format_source_text(actual[0])}"
            return StatementError(message, *actual.span())
        message = f"expected {expectation} at the end of the line"
        return StatementError(message, len(text) - 1, len(text))

    def _describe_comment(self) -> StatementError | None:
        if not self._text.startswith("#", self._position):
            return None
        message = "a comment in a feature grammar needs a line of its own"
        start = len(self._text[: self._position].rstrip())
        return StatementError(message, start, len(self._text), f"\n{self._text[self._position :]}")

    def _describe_missing_arrow(self) -> StatementError:
        text, position = self._text, self._position
        if text.startswith("->", position - 1):
            message = "`->` needs a space before it, because `-` can be part of a name"
            return StatementError(message, position - 1, position + 1, " ->")
        if arrow := _OTHER_ARROW.match(text, position):
            message = f"a feature grammar has the arrow `->`, not {format_source_text(arrow[0])}"
            start = arrow.start() - text.endswith("-", 0, position)
            return StatementError(message, start, arrow.end(), "->")
        if text.startswith("[", position):
            return self._describe_missing_name(position)
        return self._build_error("`->`")

    def _describe_missing_name(self, start: int) -> StatementError:
        text = self._text
        preceding_text = text[:start].rstrip()
        if weight := _WEIGHT.match(text, start):
            return StatementError("a feature grammar cannot have probabilities", *weight.span())
        if text.startswith("[", start):
            if NAME.match(preceding_text[-1:]) and not preceding_text.endswith("->"):
                message = "remove the space between a name and its features"
                return StatementError(message, len(preceding_text), start + 1, "[")
            message = "a category needs a name before its features, as in `NP[NUM=sg]`"
            return StatementError(message, start, start + 1)
        if text.startswith(("'", '"'), start) and self.lhs:
            return StatementError(f"this `{text[start]}` is not closed", start, len(text))
        if text.startswith("|", start):
            message = "to continue a rule with `|`, end the previous line with a backslash"
            return StatementError(message, start, start + 1)
        expectation = "a category or a quoted word" if self.lhs else "a category"
        return self._describe_comment() or self._build_error(expectation)


def _evaluate_literal(match: re.Match[str]) -> str:
    """Return the atom for a string or an integer in Python's syntax."""
    if match.re is _INTEGER:
        return format_atom(int(match[0]))
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of unknown escapes.
            return format_atom(ast.literal_eval(_LINE_BREAK.sub(" ", match[0])))
    except SyntaxError, ValueError:
        raise StatementError("this string is not a valid Python literal", *match.span()) from None
