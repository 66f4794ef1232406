"""Conversion from NLTK's `FeatureGrammar`, through the text of its rules.

NLTK's own `str` is not used, because it drops the quotes and angle brackets inside tuples and sets.
"""

from typing import Any

lazy from nltk import featstruct
lazy from nltk.sem import logic

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.features import format_atom
from skeleta.syntax import SourceInfo, read_source_file


def convert_from_nltk_feature_grammar(grammar: Any) -> Grammar:
    """Return the `FeatureGrammar` of NLTK's. Messages cite production n as line n, from 1.

    Raises:
        SkeletaError: A category has no name, or a value has no written form.
    """
    lines = [
        " ".join([_format_symbol(production.lhs()), "->", *map(_format_symbol, production.rhs())])
        for production in grammar.productions()
    ]
    text = "\n".join([*lines, f"% start {_format_symbol(grammar.start())}"])
    document = read_source_file(text, SourceInfo(notation="features")).get_document()
    document.require_no_syntax_errors()
    return document.grammar


def _format_symbol(symbol: Any) -> str:
    if not isinstance(symbol, featstruct.FeatStruct):
        return str(Terminal(str(symbol)))
    reference_counts: dict[int, int] = {}
    queue = [symbol]
    for value in queue:
        if isinstance(value, featstruct.FeatStruct):
            reference_counts[id(value)] = reference_counts.get(id(value), 0) + 1
            if reference_counts[id(value)] == 1:
                queue += value.values() if isinstance(value, dict) else value
    shared_ids = {key for key, count in reference_counts.items() if count > 1}
    return _ValueFormatter(shared_ids).format_value(symbol).removesuffix("[]")


class _ValueFormatter:
    """NLTK's own functions on these values are recursive, which bounds their depth."""

    def __init__(self, shared_ids: set[int]) -> None:
        self._shared_ids = shared_ids
        self._tags: dict[int, int] = {}

    def format_value(self, value: Any) -> str:
        if isinstance(value, featstruct.FeatStruct):
            return self._format_structure(value)
        if isinstance(value, logic.Variable):
            return str(value)
        if isinstance(value, logic.Expression):
            return f"<{value}>"
        if isinstance(value, tuple | frozenset):
            is_sum = isinstance(value, featstruct.FeatureValueConcat | featstruct.FeatureValueUnion)
            content = (" + " if is_sum else ", ").join(map(self.format_value, value))
            return f"({content})" if isinstance(value, tuple) else f"{{{content}}}"
        if isinstance(value, str | int | None):
            return format_atom(value)
        raise SkeletaError(f"unsupported feature value of type {type(value).__name__}: {value!r}")

    def _format_structure(self, structure: Any) -> str:
        if id(structure) in self._tags:
            return f"->({self._tags[id(structure)]})"
        tag = ""
        if id(structure) in self._shared_ids:
            self._tags[id(structure)] = len(self._tags) + 1
            tag = f"({len(self._tags)})"
        if isinstance(structure, list):
            return f"{tag}[{', '.join(map(self.format_value, structure))}]"
        features = []
        for feature, value in structure.items():
            if feature not in (featstruct.TYPE, featstruct.SLASH):
                text = self.format_value(value)
                features.append(f"{feature}{'' if text.startswith('->') else '='}{text}")
        slash = structure.get(featstruct.SLASH)
        suffix = "" if slash is None or slash is False else f"/{self.format_value(slash)}"
        return f"{tag}{structure.get(featstruct.TYPE, '')}[{', '.join(features)}]{suffix}"
