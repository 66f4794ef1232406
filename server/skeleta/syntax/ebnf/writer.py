"""Writes any grammar in a notation with postfix operators, with its helpers as expressions."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from skeleta.grammar import Grammar, Rhs, Symbol, Terminal
from skeleta.grammar.analysis.helper_structure import (
    collect_class_ranges,
    find_repeated_item,
    get_rhs_list,
    sort_helpers,
)
from skeleta.grammar.characters import Ranges
from skeleta.grammar.helpers import HelperKind, HelperName, is_helper
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.syntax.ebnf.builder import SUFFIX_BOUNDS
from skeleta.syntax.protocol import ParsedGrammar
from skeleta.text.characters import format_string_literal
from skeleta.text.messages import format_list

_MAX_LINE_LENGTH = 100
_MAX_SHARED_LENGTH = 120
"""A longer expression gets a name if it occurs twice. Otherwise the text could be exponential."""
_MAX_INLINE_DEPTH = 20

_SUFFIX_BY_BOUNDS = {bounds: suffix for suffix, bounds in SUFFIX_BOUNDS.items()}


class EbnfExporter(ABC):
    """An `Exporter` for raw text: a sentence is the concatenation of its terminals' words.

    Attributes:
        start_name: The name that the start symbol must have.
        name_separator: Replaces the characters that a name cannot have.
        empty_rhs: The text of an alternative without items.
    """

    title: str
    start_name: str
    name_separator: str
    empty_rhs: str

    @abstractmethod
    def format_class(self, ranges: Ranges) -> str: ...

    @abstractmethod
    def format_count(self, item: str, minimum: int, maximum: int | None) -> str:
        """Return a repetition of `item` that has none of the operators `?`, `*` and `+`."""

    @abstractmethod
    def format_definition(self, name: str, lines: Sequence[str]) -> str:
        """Return a definition with the alternatives on `lines`, which lack a separator between."""

    def convert_name(self, name: str) -> str:
        """Return a valid name that resembles `name`."""
        ascii_name = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
        return self.name_separator.join(re.findall("[A-Za-z0-9]+", ascii_name)) or "rule"

    def compute_renames(self, grammar: Grammar) -> dict[str, str]:
        names = [*grammar.nonterminals, *grammar.undefined_nonterminals]
        reserved_names = {self.start_name} - {grammar.start}
        new_names = {name: self.convert_name(name) for name in names if not is_helper(name)}
        used_names = {self.start_name, *(name for name in new_names if new_names[name] == name)}
        renames = {}
        for name, new_name in new_names.items():
            if new_name != name or name in reserved_names:
                renames[name] = make_fresh_name(new_name, used_names)
                used_names.add(renames[name])
        return renames

    def collect_warnings(self, grammar: Grammar) -> list[str]:
        if not (renames := self.compute_renames(grammar)):
            return []
        pairs = format_list(f"`{old}` as `{new}`" for old, new in renames.items())
        return [f"wrote {pairs}, so that the names are valid in {self.title}"]

    def convert_text(self, parsed: ParsedGrammar, weights: Mapping[int, Fraction | None]) -> str:
        return self.write_grammar(parsed.grammar)

    def write_grammar(self, grammar: Grammar) -> str:
        renames = self.compute_renames(grammar)
        formatter = ExpressionFormatter(grammar, self, renames)
        definitions: dict[str, Sequence[str]] = {}
        if grammar.start != self.start_name:
            definitions[self.start_name] = [renames.get(grammar.start, grammar.start)]
        for name in dict.fromkeys([grammar.start, *grammar.nonterminals]):
            if not is_helper(name):
                definitions[renames.get(name, name)] = formatter.format_alternatives(name)
        definitions |= formatter.new_definitions
        return "".join(
            f"{self.format_definition(name, _fill_lines(name, alternatives))}\n"
            for name, alternatives in definitions.items()
        )


def _fill_lines(name: str, alternatives: Sequence[str]) -> list[str]:
    lines: list[str] = []
    for alternative in alternatives:
        if lines and len(f"{name} ::= {lines[-1]} | {alternative} |") <= _MAX_LINE_LENGTH:
            lines[-1] += f" | {alternative}"
        else:
            lines.append(alternative)
    return lines


class _Expression(NamedTuple):
    """The text of a symbol. An operator can follow it without parentheses if `is_atomic`."""

    text: str
    is_atomic: bool = True
    depth: int = 0


class ExpressionFormatter:
    """Formats the rules of `grammar` for `exporter`.

    Attributes:
        new_definitions: The alternatives of the expressions that were too large to write in place.
    """

    def __init__(
        self,
        grammar: Grammar,
        exporter: EbnfExporter,
        renames: Mapping[str, str],
        verbatim_helpers: Container[str] = (),
    ) -> None:
        """The names of `verbatim_helpers` are valid expressions, and are written as they are."""
        self._grammar = grammar
        self._exporter = exporter
        self._expressions: dict[Symbol, _Expression] = {
            name: _Expression(new_name) for name, new_name in renames.items()
        }
        self.new_definitions: dict[str, Sequence[str]] = {}
        used_names = {*grammar.nonterminals, *renames.values()}
        use_counts = self._count_uses()
        for name in sort_helpers(grammar):
            if name in verbatim_helpers:
                self._expressions[name] = _Expression(name, name.kind is not HelperKind.REPETITION)
                continue
            expression = self._format_helper(name)
            is_shared = use_counts[name] > 1 and len(expression.text) > _MAX_SHARED_LENGTH
            if is_shared or (use_counts[name] and expression.depth > _MAX_INLINE_DEPTH):
                base = f"group{exporter.name_separator}{len(self.new_definitions) + 1}"
                new_name = make_fresh_name(base, used_names)
                self.new_definitions[new_name] = [expression.text]
                expression = _Expression(new_name)
            self._expressions[name] = expression

    def _count_uses(self) -> Counter[Symbol]:
        """Count the occurrences in written text, which has only the item of a repetition."""
        use_counts = Counter[Symbol]()
        names = [name for name in self._grammar.nonterminals if not is_helper(name)]
        for name in (*names, *reversed(sort_helpers(self._grammar))):
            if use_counts[name] or not is_helper(name):
                rhs_list = get_rhs_list(self._grammar, name)
                item = find_repeated_item(name, rhs_list)
                use_counts.update([item] if item else [s for rhs in rhs_list for s in rhs])
        return use_counts

    def format_alternatives(self, name: str) -> list[str]:
        rhs_list = dict.fromkeys(get_rhs_list(self._grammar, name))
        return [self.format_rhs(rhs) or self._exporter.empty_rhs for rhs in rhs_list]

    def format_rhs(self, rhs: Rhs) -> str:
        return " ".join(filter(None, (self._get_expression(symbol).text for symbol in rhs)))

    def _get_expression(self, symbol: Symbol) -> _Expression:
        if isinstance(symbol, Terminal):
            return _Expression(format_string_literal(symbol.word) if symbol.word else "")
        return self._expressions.get(symbol) or _Expression(symbol)

    def _format_helper(self, name: HelperName) -> _Expression:
        """Return the text of `name`, which is empty if it derives only the empty string."""
        rhs_list = get_rhs_list(self._grammar, name)
        if name.kind is HelperKind.CHARACTER_CLASS:
            return _Expression(self._exporter.format_class(collect_class_ranges(rhs_list)))
        if item := find_repeated_item(name, rhs_list):
            return self._format_repetition(self._get_expression(item), *name.bounds)
        words = [symbol.word for symbol in rhs_list[0] if isinstance(symbol, Terminal)]
        if name.kind is HelperKind.LITERAL and len(words) == len(rhs_list[0]):
            return self._get_expression(Terminal("".join(words)))
        depth = max((self._get_expression(s).depth for rhs in rhs_list for s in rhs), default=0)
        if len(rhs_list) == 1 or not any(map(self.format_rhs, rhs_list)):
            return _Expression(self.format_rhs(rhs_list[0]), is_atomic=False, depth=depth)
        return _Expression(f"({' | '.join(self.format_alternatives(name))})", depth=depth + 1)

    def _format_repetition(
        self, item: _Expression, minimum: int, maximum: int | None
    ) -> _Expression:
        if not item.text:
            return item
        text = item.text if item.is_atomic else f"({item.text})"
        if suffix := _SUFFIX_BY_BOUNDS.get((minimum, maximum)):
            text += suffix
        else:
            text = self._exporter.format_count(text, minimum, maximum)
        return _Expression(text, is_atomic=False, depth=item.depth + 1)
