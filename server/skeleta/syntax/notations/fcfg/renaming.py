"""Rename a feature or a value in the whole grammar, or a variable in its statement."""

from collections.abc import Iterator

from skeleta.errors import UnsupportedEditError
from skeleta.grammar.features import VARIABLE_PATTERN, format_atom
from skeleta.syntax.notations.fcfg.reader import (
    FEATURE_NAME,
    FeatureToken,
    FeatureTokenKind,
)
from skeleta.syntax.notations.fcfg.source_map import FeatureSourceMap
from skeleta.syntax.notations.fcfg.statements import LocatedStatement, ParsedStatement
from skeleta.text.edit import Edit
from skeleta.text.messages import format_source_text
from skeleta.text.span import Position, Span

_RENAMABLE_KINDS = FeatureTokenKind.FEATURE, FeatureTokenKind.ATOM, FeatureTokenKind.VARIABLE


def find_name_at(
    source_map: FeatureSourceMap, position: Position
) -> tuple[LocatedStatement, FeatureToken] | None:
    """Return the feature, atom or variable at `position`, with its statement."""
    for statement in source_map.find_statements_in(Span(*position, *position)):
        for token in statement.parsed.tokens:
            is_name = token.kind in _RENAMABLE_KINDS and not token.value.startswith("*")
            if is_name and statement.get_span(token.start, token.end).contains_position(position):
                return statement, token
    return None


def compute_rename_edits(
    source_map: FeatureSourceMap, statement: LocatedStatement, token: FeatureToken, new_name: str
) -> list[Edit]:
    """Return the edits that rename `token` of `statement`.

    An atom is renamed under every feature with which its own feature shares a variable.

    Raises:
        UnsupportedEditError: `new_name` is invalid or already in use.
    """
    text, new_value = _parse_name(token.kind, new_name.strip())
    if new_value == token.value:
        return []
    statements = [statement] if token.kind is FeatureTokenKind.VARIABLE else source_map.statements
    features = None
    if token.kind is FeatureTokenKind.ATOM:
        features = _find_linked_features(source_map, token.path[-1])

    def iter_spans(value: str) -> Iterator[Span]:
        for candidate in statements:
            for other in candidate.parsed.tokens:
                is_same_name = other.kind is token.kind and other.value == value
                if is_same_name and (features is None or other.path[-1] in features):
                    yield candidate.get_span(other.start, other.end)

    if any(iter_spans(new_value)):
        old_text, new_text = format_source_text(token.value), format_source_text(text)
        raise UnsupportedEditError(
            f"{new_text} is already in use, so renaming {old_text} would merge them"
        )
    return [Edit(span, text) for span in iter_spans(token.value)]


def _parse_name(kind: FeatureTokenKind, text: str) -> tuple[str, str]:
    """Return the source text and the token value of a name that the user typed."""
    if kind is FeatureTokenKind.ATOM and text and text.isprintable():
        for token in ParsedStatement(f"X[F={text}] ->").tokens:
            if token.kind is kind and token.end - token.start == len(text):
                return text, token.value
        return format_atom(text), format_atom(text)
    if kind is FeatureTokenKind.VARIABLE:
        text = f"?{text.removeprefix('?')}"
    pattern = VARIABLE_PATTERN if kind is FeatureTokenKind.VARIABLE else FEATURE_NAME
    if not pattern.fullmatch(text) or text.startswith(("+", "*")):
        raise UnsupportedEditError(f"{format_source_text(text)} is not a valid {kind.name.lower()}")
    return text, text


def _find_linked_features(source_map: FeatureSourceMap, feature: str) -> set[str]:
    """Return `feature` and the features to which variables can pass its values."""
    groups: dict[tuple[int, str], set[str]] = {}
    for statement in source_map.statements:
        for token in statement.parsed.tokens:
            if token.kind is FeatureTokenKind.VARIABLE and token.path:
                groups.setdefault((statement.line, token.value), set()).add(token.path[-1])
    links = {frozenset(group) for group in groups.values() if len(group) > 1}
    features = {feature}
    while adjacent_links := {link for link in links if not link.isdisjoint(features)}:
        features.update(*adjacent_links)
        links -= adjacent_links
    return features
