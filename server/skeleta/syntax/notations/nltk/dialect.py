"""Inference of the dialect: the decisions between two readings that depend on the whole file.

Most decisions are a vote of the statements, so that one incomplete line does not change how the
others are read.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from enum import Enum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar import Symbol
from skeleta.syntax.notations.nltk.names import is_epsilon_spelling
from skeleta.syntax.notations.nltk.parser.lexer import TokenKind
from skeleta.syntax.notations.nltk.parser.rescan import ScannedFile
from skeleta.syntax.notations.nltk.parser.statement import (
    LEADING_INTEGER,
    NO_STATEMENT,
    DialectFeature,
)
from skeleta.syntax.notations.nltk.parser.weight_literals import parse_weight

_RELATIVE_WEIGHT_EXTENSION = ".gr"
_SAMPLE_SIZE = 200
"""The number of statements, at each end of a file, that determine the role of its numbers."""

_SUM_TOLERANCE = Fraction(1, 50)


class NumberRole(Enum):
    """The meaning of an unbracketed number at the start or end of an alternative."""

    SYMBOLS = auto()
    WEIGHTS_FIRST = auto()
    WEIGHTS_LAST = auto()
    UNCLEAR = auto()


class Dialect(NamedTuple):
    """The parameters with which the statements of one file are lowered."""

    has_unquoted_terminals: bool = False
    """No terminal is quoted, so a symbol without rules is a terminal."""
    has_angle_brackets: bool = False
    """Nonterminals are written `<name>`."""
    has_column_rules: bool = False
    """Rules are written `1 S NP VP`."""
    is_printed_by_nltk: bool = False
    """The file is the output of `print(grammar)`, so its terminals are Python literals."""
    has_terminators: bool = True
    """A `;` at the end of a statement is not a terminal."""
    accepts_ambiguous_weights: bool = True
    """`( 1 )` and `; 1` are weights."""
    number_role: NumberRole = NumberRole.SYMBOLS
    has_single_letter_names: bool = False
    """Terminals are unquoted and each nonterminal is one capital letter, as in textbooks."""
    has_rule_numbers: bool = False
    """An integer before a left-hand side is a rule number, not a weight."""
    has_colon_weights: bool = False
    """Some weight is written as in `soup:0.75`, so `soup:1` has a weight too."""
    has_relative_weights: bool = False
    """The probability of a rule is its weight divided by the total for its nonterminal."""
    start_line_text: str = ""
    """The defined name that is alone on the first line to declare the start symbol, or ""."""


def infer_dialect(scan: ScannedFile, extension: str, *, is_strict: bool = False) -> Dialect:
    """Return the dialect of the scanned file, whose lowercase file extension is `extension`.

    If `is_strict`, the text is passed to NLTK, so its terminals are quoted.
    """
    votes: Counter[DialectFeature] = Counter()
    for features, statement_count in scan.feature_counts.items():
        votes.update(dict.fromkeys(features, statement_count))
    rule_count = votes[DialectFeature.RULE] + votes[DialectFeature.COLUMNS]
    is_unquoted = rule_count > 0 and not votes[DialectFeature.QUOTED] and not is_strict
    has_column_rules = votes[DialectFeature.COLUMNS] > votes[DialectFeature.RULE]

    has_rule_numbers = _has_rule_numbers(scan, votes)
    leading_weight_count = votes[DialectFeature.LEADING_DECIMAL]
    if not has_rule_numbers:
        leading_weight_count += votes[DialectFeature.LEADING_INTEGER]
    weight_count = votes[DialectFeature.WEIGHT] + leading_weight_count

    number_role = NumberRole.SYMBOLS
    if (
        votes[DialectFeature.NUMBER] * 2 >= rule_count
        and votes[DialectFeature.NUMBER] > weight_count
    ):
        number_role = _infer_number_role(scan, is_unquoted=is_unquoted)

    unterminated_count = rule_count - votes[DialectFeature.SEMICOLON]
    max_unterminated_count = min(rule_count // 4, 1 + rule_count // 20)
    has_weight_evidence = weight_count > 0 or votes[DialectFeature.AMBIGUOUS_WEIGHT] == rule_count
    has_leading_weights = has_column_rules or leading_weight_count * 2 > rule_count
    return Dialect(
        has_unquoted_terminals=is_unquoted,
        has_angle_brackets=votes[DialectFeature.ANGLE_BRACKETS] > 0,
        has_column_rules=has_column_rules,
        is_printed_by_nltk=votes[DialectFeature.HEADER] > 0,
        has_terminators=not is_unquoted or unterminated_count <= max_unterminated_count,
        accepts_ambiguous_weights=not is_unquoted or has_weight_evidence,
        number_role=number_role,
        has_single_letter_names=is_unquoted and all(map(_is_single_capital, scan.lhs_counts)),
        has_rule_numbers=has_rule_numbers,
        has_colon_weights=votes[DialectFeature.COLON_WEIGHT] > 0,
        has_relative_weights=has_leading_weights and extension == _RELATIVE_WEIGHT_EXTENSION,
        start_line_text=_find_start_line_text(scan),
    )


def _is_single_capital(name: str) -> bool:
    return name.isupper() and len(name.rstrip("'")) == 1


def _find_start_line_text(scan: ScannedFile) -> str:
    first_statement = next((item for item in scan.statements if item is not NO_STATEMENT), None)
    tokens = first_statement.syntax.tokens if first_statement and first_statement.syntax else ()
    if (
        len(tokens) == 1
        and tokens[0].kind is TokenKind.SYMBOL
        and tokens[0].text in scan.lhs_counts
    ):
        return tokens[0].text
    return ""


def _has_rule_numbers(scan: ScannedFile, votes: Counter[DialectFeature]) -> bool:
    """Return whether the integers before left-hand sides are rule numbers and not weights."""
    if votes[DialectFeature.LEADING_INTEGER] <= 4 * votes[DialectFeature.LEADING_DECIMAL]:
        return False
    lines = (
        line
        for line, statement in enumerate(scan.statements)
        if DialectFeature.LEADING_INTEGER in statement.features
    )
    numbers = []
    names = set()
    non_weight_count = 0
    for line in islice(lines, min(_SAMPLE_SIZE, votes[DialectFeature.LEADING_INTEGER])):
        statement, syntax = scan.statements[line], scan.get_syntax(line)
        match = LEADING_INTEGER.fullmatch(syntax.tokens[0].text)
        assert match and syntax.structure
        numbers.append(int(match[1]))
        names.add(statement.lhs_text)
        is_list_marker = match[0][-1] in ".):"
        has_several_alternatives = len(syntax.structure.alternatives) > 1
        if (
            is_list_marker
            or has_several_alternatives
            or DialectFeature.WEIGHT in statement.features
        ):
            non_weight_count += 1
    return non_weight_count * 2 > len(numbers) or _is_numbering(numbers, len(names))


def _is_numbering(numbers: Sequence[int], name_count: int) -> bool:
    """Return whether the `numbers` of the rules of `name_count` nonterminals count the rules."""
    steps = [second - first for first, second in pairwise(numbers)]
    if not steps:
        return False
    consecutive_fraction = steps.count(1) / len(steps)
    if min(steps) <= 0:  # A copied line repeats a number.
        return consecutive_fraction >= 0.75
    # Deleted lines leave gaps. Weights can increase too, but seldom across nonterminals.
    return consecutive_fraction >= 0.5 or (len(numbers) >= 4 and name_count > 1)


class _NumberLiteral(NamedTuple):
    """An unbracketed number that is not the name of a nonterminal."""

    value: Fraction
    is_integer: bool


class _WrittenAlternative(NamedTuple):
    lhs: str
    items: Sequence[Symbol | _NumberLiteral]


def _infer_number_role(scan: ScannedFile, *, is_unquoted: bool) -> NumberRole:
    defined_names = scan.lhs_counts.keys()
    sample_lines = list(scan.iter_rule_lines())
    del sample_lines[_SAMPLE_SIZE:-_SAMPLE_SIZE]
    alternatives = [
        alternative for line in sample_lines for alternative in _iter_alternatives(scan, line)
    ]
    reversed_alternatives = [_WrittenAlternative(lhs, items[::-1]) for lhs, items in alternatives]
    is_last = _has_trailing_weights(alternatives, defined_names, is_unquoted)
    is_first = _has_trailing_weights(reversed_alternatives, defined_names, is_unquoted)
    if bool(is_last) != bool(is_first):
        return NumberRole.WEIGHTS_LAST if is_last else NumberRole.WEIGHTS_FIRST
    return NumberRole.SYMBOLS if is_last is False and is_first is False else NumberRole.UNCLEAR


def _has_trailing_weights(
    alternatives: Sequence[_WrittenAlternative], defined_names: Set[str], is_unquoted: bool
) -> bool | None:
    """Return whether the numbers that end `alternatives` are weights, or None if undecidable."""
    totals: defaultdict[str, Fraction] = defaultdict(Fraction)
    numbers: list[_NumberLiteral] = []
    other_items: list[Symbol | _NumberLiteral] = []
    number_only_count = 0
    for lhs, items in alternatives:
        if items and isinstance(number := items[-1], _NumberLiteral):
            totals[lhs] += number.value
            numbers.append(number)
            other_items += items[:-1]
            number_only_count += len(items) == 1
    numberless_count = len(alternatives) - len(numbers)
    if len(numbers) - number_only_count <= numberless_count:
        return False
    if not is_unquoted:
        return True

    normalized_count = sum(abs(total - 1) < _SUM_TOLERANCE for total in totals.values())
    is_normalized = normalized_count * 2 >= len(totals)
    are_integers = all(number.is_integer for number in numbers)
    if is_normalized and not are_integers:
        return True
    has_other_terminals = any(
        item not in defined_names and not (isinstance(item, str) and is_epsilon_spelling(item))
        for item in other_items
    )
    if numberless_count or not has_other_terminals:
        return False
    if not are_integers:
        return True if all(number.value <= 1 for number in numbers) else None
    if number_only_count or any(isinstance(item, _NumberLiteral) for item in other_items):
        return False  # Integers are terminals elsewhere, as in `S -> 0 S 1 | 0 1`.
    has_one_rule_per_name = len(totals) == len(alternatives) > 1
    return True if is_normalized and has_one_rule_per_name else None


def _iter_alternatives(scan: ScannedFile, line: int) -> Iterator[_WrittenAlternative]:
    statement = scan.statements[line]
    if statement.is_strict:
        yield from (_WrittenAlternative(rule.lhs, rule.rhs) for rule in statement.rules)
        return
    tokens, _, structure, _ = scan.get_syntax(line)
    for indices in structure.alternatives if structure else ():
        items = [
            _parse_number(text)
            if kind is TokenKind.NUMBER and text not in scan.lhs_counts
            else text
            for kind, text, _ in tokens[indices.start : indices.stop]
        ]
        if items and items[-1] == ";":
            items.pop()
        yield _WrittenAlternative(statement.lhs_text, items)


@lru_cache(maxsize=4096)
def _parse_number(text: str) -> _NumberLiteral:
    try:
        return _NumberLiteral(parse_weight(text), text.isdigit())
    except SkeletaError:
        return _NumberLiteral(Fraction(0), is_integer=False)
