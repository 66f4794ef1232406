"""The fast path for a rule on one line, with whitespace between all tokens.

Its rules are built directly from `str.split`, and its tokens only when a caller requests a span. A
line in NLTK's strict notation has the same rules in every dialect with quoted terminals. Any other
line has a `Spelling`, and its rules are provisional: they assume that each number is a weight. The
lowering stage checks that assumption on the first line with each spelling.
"""

import re
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from skeleta.grammar import Rule, Terminal
from skeleta.limits import MAX_RULE_LENGTH
from skeleta.syntax.notations.nltk.names import is_epsilon_spelling, is_plain_name
from skeleta.syntax.notations.nltk.parser.lexer import (
    ARROW_PATTERN,
    SourceToken,
    StatementStructure,
    TokenKind,
    parse_token_kinds,
)
from skeleta.syntax.notations.nltk.parser.statement import (
    DialectFeatures,
    ScannedStatement,
    Spelling,
    collect_rule_features,
)
from skeleta.syntax.notations.nltk.parser.weight_literals import NLTK_WEIGHT, parse_weight
from skeleta.text.span import Span

_DECIMAL = r"[0-9]{1,400}\.[0-9]{1,400}(?:e-[0-9]{1,3})?"
_VARIANT_TOKEN_PATTERN = rf"""(?x)
      (?P<arrow>{ARROW_PATTERN})
    | (?P<name><[A-Za-z](?:[A-Za-z0-9_-]*[A-Za-z0-9])?>)
    | (?P<decimal>{_DECIMAL}) | (?P<bit>[01]) | (?P<integer>[2-9]|[1-9][0-9]{{1,17}})
    | (?P<weight>\({_DECIMAL}\)|\[[0-9](?:\.[0-9]{{1,400}})?e-[0-9]{{1,3}}\])
    """

# The type of a token's value must determine how every dialect reads it and how NLTK reacts to it.


class _Bar:
    """The value of `|`."""


class _Arrow:
    """The value of `->`."""


class _VariantArrow:
    """The value of any other arrow."""


class _BracketedName(str):
    """A name such as `<expr>`, with its brackets."""

    __slots__ = ()


class _VariantWeight(NamedTuple):
    """A weight in delimiters that NLTK does not read, such as `(0.5)`."""

    weight: Fraction


class _Decimal(_VariantWeight):
    """A number with a decimal point and without delimiters."""


class _Bit(_VariantWeight):
    """`0` or `1`."""


class _Integer(_VariantWeight):
    """An integer above 1, which cannot be a probability."""


_WEIGHT_TYPE_BY_GROUP = {
    "weight": _VariantWeight,
    "decimal": _Decimal,
    "bit": _Bit,
    "integer": _Integer,
}
_STRICT_TYPES = frozenset({str, Terminal, Fraction, _Bar, _Arrow})
_SYMBOL_TYPES = frozenset({str, Terminal, _BracketedName})
_TOKEN_KIND_BY_TYPE: dict[type, TokenKind] = {
    **dict.fromkeys([str, _BracketedName], TokenKind.SYMBOL),
    **dict.fromkeys([Fraction, _VariantWeight], TokenKind.WEIGHT),
    **dict.fromkeys([_Decimal, _Bit, _Integer], TokenKind.NUMBER),
    **dict.fromkeys([_Arrow, _VariantArrow], TokenKind.ARROW),
    Terminal: TokenKind.STRING,
    _Bar: TokenKind.BAR,
}
_EXAMPLE_TEXTS: dict[type, str] = {
    _BracketedName: "<a>",
    Fraction: "[0.5]",
    _VariantWeight: "(0.5)",
    _Decimal: "0.5",
    _Bit: "1",
    _Integer: "2",
}


class _TokenValueCache(dict[str, Any]):
    """Maps text without whitespace to its value, or to None if it requires the lexer."""

    def __missing__(self, text: str) -> Any:
        value: Any = None
        if text[0] in "'\"":
            is_one_string = len(text) > 2 and text.find(text[0], 1) == len(text) - 1
            if is_one_string and "\\" not in text:
                value = Terminal(text[1:-1])
        elif NLTK_WEIGHT.fullmatch(text):
            is_digit_class = len(text) > len("[1]") and "." not in text  # `[01]` can be BNF.
            value = None if is_digit_class else parse_weight(text)
        elif is_plain_name(text):
            value = text
        elif match := re.fullmatch(_VARIANT_TOKEN_PATTERN, text):
            if match["arrow"]:
                value = _VariantArrow()
            elif match["name"]:
                value = None if is_epsilon_spelling(text) else _BracketedName(text)
            else:
                value = _WEIGHT_TYPE_BY_GROUP[str(match.lastgroup)](parse_weight(text))
        self[text] = value
        return value


class _LineTemplate(NamedTuple):
    """For one sequence of value types: the symbol slice and weight index of each alternative."""

    name_index: int
    alternatives: tuple[tuple[slice, int | None], ...]
    features: DialectFeatures
    spelling: Spelling | None


class FastPathScanner:
    """Scans the lines of one file. It classifies each distinct token and type sequence once."""

    def __init__(self) -> None:
        # Hot path: mapping the bound method over a line runs no Python code on a cache hit.
        self._get_value = _TokenValueCache({"|": _Bar(), "->": _Arrow()}).__getitem__
        self._templates: dict[tuple[type, ...], _LineTemplate | None] = {}

    def scan_line(self, line: str) -> ScannedStatement | None:
        """Return the statement on `line`, or None if the line requires the lexer."""
        values = tuple(map(self._get_value, line.split()))
        types = tuple(map(type, values))
        try:
            template = self._templates[types]
        except KeyError:
            template = self._templates[types] = _build_template(types)
        if template is None:
            return None
        name_index, alternatives, features, spelling = template
        lhs = values[name_index]
        rules = []
        for symbols, weight_index in alternatives:
            weight = None if weight_index is None else values[weight_index]
            if isinstance(weight, _VariantWeight):
                weight = weight.weight
            rules.append(build_rule((lhs, values[symbols], weight)))
        return _build_statement((lhs, features, tuple(rules), None, spelling))


# Hot path: these take half the time of the constructors of the named tuples.
build_rule = partial(tuple.__new__, Rule)
_build_statement = partial(tuple.__new__, ScannedStatement)


def _build_template(types: tuple[type, ...]) -> _LineTemplate | None:
    if not types or type(None) in types:
        return None
    kinds = tuple(map(_TOKEN_KIND_BY_TYPE.__getitem__, types))
    if kinds[-1] in (TokenKind.BAR, TokenKind.ARROW) or not (structure := parse_token_kinds(kinds)):
        return None
    name_index = structure.name_index
    has_invalid_prefix = name_index and (kinds[0] is not TokenKind.NUMBER or _Bar in types)
    has_mixed_names = types[name_index] is str and _BracketedName in types
    if kinds[name_index] is not TokenKind.SYMBOL or has_invalid_prefix or has_mixed_names:
        return None
    alternatives = []
    spelling: set[object] = {*types, types[: structure.alternatives[0].start]}
    for indices in structure.alternatives:
        start, end = indices.start, indices.stop
        weight_index = 0 if name_index else None
        if indices and not name_index:
            if types[end - 1] not in _SYMBOL_TYPES:
                end = weight_index = end - 1
            elif kinds[start] is TokenKind.NUMBER:
                start, weight_index = start + 1, start
        if not _SYMBOL_TYPES.issuperset(types[start:end]):
            return None
        MAX_RULE_LENGTH.check_size(end - start)
        alternatives.append((slice(start, end), weight_index))
        if weight_index is not None:
            spelling.add((types[weight_index], weight_index < start, start == end))
    features = _collect_features(types, structure)
    is_strict = _STRICT_TYPES.issuperset(types)
    return _LineTemplate(
        name_index, tuple(alternatives), features, None if is_strict else frozenset(spelling)
    )


def _collect_features(types: tuple[type, ...], structure: StatementStructure) -> DialectFeatures:
    """Return the features of a statement with an example token for each of `types`."""
    rhs_start = structure.name_index + 1
    tokens = [
        SourceToken(_TOKEN_KIND_BY_TYPE[item], _EXAMPLE_TEXTS.get(item, "a"), Span(0, 0, 0, 0))
        for item in (*types[:rhs_start], *set(types[rhs_start:]))
    ]
    return frozenset(collect_rule_features(tokens, structure))
