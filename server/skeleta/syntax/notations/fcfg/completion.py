"""What can be typed in a statement. The statement is incomplete, so it is scanned, not parsed."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from skeleta.grammar.features import FALSE, TRUE, VARIABLE_PATTERN
from skeleta.syntax.notations.fcfg.source_map import FeatureSourceMap
from skeleta.syntax.notations.fcfg.vocabulary import FeatureVocabulary
from skeleta.syntax.protocol import CompletionContext, CompletionKind
from skeleta.text.span import Position, Span

_PARTIAL_TOKEN = re.compile(r"""'[^']*'?|"[^"]*"?|->|<(?:->|[^>])*>?|[?\w]+(?:-\w+)*|\S""")
_WORD_END = re.compile(r"\w*")


class _Bracket(NamedTuple):
    """An open bracket: the category or feature before it, and the features in it so far."""

    parent: str
    features: list[str]


def get_completion_context(
    source_map: FeatureSourceMap,
    position: Position,
    get_vocabulary: Callable[[], FeatureVocabulary],
) -> CompletionContext | None:
    """Return what can be typed at `position`, which is not in a comment."""
    statements = source_map.find_statements_in(Span(*position, *position))
    first_line = statements[0].line if statements else position.line
    line = source_map.lines[position.line]
    text = " ".join([*source_map.lines[first_line : position.line], line[: position.column]])
    tokens = [token for token in _PARTIAL_TOKEN.findall(text) if token != "\\"]
    prefix = ""
    if tokens and text.endswith(tokens[-1]) and re.match(r"""[\w?'"<]""", tokens[-1]):
        prefix = tokens.pop()
    quote = prefix[:1] if prefix.startswith(("'", '"')) else ""
    is_closed = len(prefix) > 1 and prefix.endswith(quote or "\n")
    if is_closed or prefix.startswith("<") or len(prefix) > position.column:
        return None
    end_column = _WORD_END.match(line, position.column).end()  # type: ignore[union-attr]
    end_column += bool(quote) and line.startswith(quote, end_column)
    span = Span(position.line, position.column - len(prefix), position.line, end_column)

    brackets = _find_open_brackets(tokens)
    labels: list[str] = []
    if prefix.startswith("?") or (brackets and tokens[-1] == "="):
        labels = VARIABLE_PATTERN.findall(statements[0].parsed.text)
    if not brackets and not prefix.startswith("?"):
        if quote:
            return CompletionContext(CompletionKind.TERMINAL, span, prefix[1:], quote)
        kind = CompletionKind.SYMBOL if prefix else CompletionKind.NONTERMINAL
        is_alone = not tokens and not line[end_column:].strip()
        return CompletionContext(kind, span, prefix, allows_statement=is_alone)
    kind = CompletionKind.FEATURE_VALUE
    if brackets and tokens[-1] == "=":
        atoms = get_vocabulary().atoms_by_feature[tokens[-2]]
        labels[:0] = (atom for atom, _ in atoms.most_common())
    elif brackets and tokens[-1] in ("[", ",", "+", "-") and not prefix.startswith("?"):
        kind = CompletionKind.FEATURE
        labels = _list_features(get_vocabulary(), brackets[-1], is_signed=tokens[-1] in "+-")
    labels = [label for label in dict.fromkeys(labels) if label != prefix]
    return CompletionContext(kind, span, prefix.removeprefix(quote), labels=tuple(labels))


def _find_open_brackets(tokens: Iterable[str]) -> list[_Bracket]:
    brackets: list[_Bracket] = []
    previous = name = ""
    for token in tokens:
        if token == "[":
            brackets.append(_Bracket(name, []))
        elif token == "]":
            del brackets[-1:]
        elif token[0].isalnum() and previous != "=":
            name = token
            if brackets:
                brackets[-1].features.append(token)
        previous = token
    return brackets


def _list_features(vocabulary: FeatureVocabulary, bracket: _Bracket, is_signed: bool) -> list[str]:
    """Return the features of the same parent first. After a sign, return only the booleans."""
    counts = [*vocabulary.features_by_parent[bracket.parent].most_common()]
    counts += vocabulary.features.most_common()
    return [
        feature
        for feature, _ in counts
        if feature not in bracket.features
        and not (
            is_signed and vocabulary.atoms_by_feature[feature].keys().isdisjoint([TRUE, FALSE])
        )
    ]
