"""Converting a file to the form that NLTK loads, preserving comments and compatible lines."""

import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from skeleta.grammar import Rule, Symbol, Terminal
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax.directives.accepts import (
    compute_key_updates,
    format_accept_directive,
    parse_accept_directive,
)
from skeleta.syntax.directives.index import DirectiveIndex
from skeleta.syntax.directives.suppressions import collect_ignored_codes, format_ignore_directive
from skeleta.syntax.notations.nltk.comments import COMMENT_MARKER, escape_example_header
from skeleta.syntax.notations.nltk.diagnostics import SUSPICIOUS_TERMINAL
from skeleta.syntax.notations.nltk.names import compute_nltk_renames
from skeleta.syntax.notations.nltk.parsed_grammar import NltkParsedGrammar
from skeleta.syntax.notations.nltk.parser.lexer import StatementKind, TokenKind, get_indentation
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedAlternative
from skeleta.syntax.notations.nltk.parser.statement import (
    NO_STATEMENT,
    is_comment_line,
    is_trivia_line,
)
from skeleta.syntax.notations.nltk.parser.weight_literals import NLTK_WEIGHT
from skeleta.syntax.notations.nltk.writer import format_alternative
from skeleta.text.characters import INVISIBLE_CHARACTERS
from skeleta.text.span import Position

_MARGIN = re.compile(rf"^[\s{INVISIBLE_CHARACTERS}]+")

type _IndexedAlternative = tuple[int, ResolvedAlternative]
"""An alternative and the index of its rule."""


def convert_to_nltk(parsed: NltkParsedGrammar, weights: Mapping[int, Fraction | None]) -> str:
    """Return the converted text. Its line ends are LF, because NLTK does not accept a lone CR.

    Args:
        parsed: A text without syntax errors.
        weights: New weights by rule index. A weight that None removes is preserved as a comment.
    """
    lines = list(_Converter(parsed, weights).iter_lines())
    return "\n".join([*lines, ""] if lines[-1] else lines)


class _Converter:
    def __init__(self, parsed: NltkParsedGrammar, weights: Mapping[int, Fraction | None]) -> None:
        self._parsed = parsed
        self._parse_state = parsed.parse_state
        self._directives = DirectiveIndex(parsed)
        self._weights = weights
        unquoting: dict[Symbol, Symbol] = {
            terminal: terminal.word for terminal in self._iter_suspicious_terminals()
        }
        self._grammar = GrammarEdit(rename=unquoting).apply_to(parsed.grammar)
        self._renames = compute_nltk_renames(self._grammar)
        self._key_updates = compute_key_updates(
            self._directives.accepted_keys, parsed.grammar, GrammarEdit(rename=self._renames)
        )

    def _iter_suspicious_terminals(self) -> Iterator[Terminal]:
        """Yield the unquoted symbols that may be nonterminals. Quotes would hide that doubt."""
        for diagnostic in self._parsed.compute_diagnostics(SUSPICIOUS_TERMINAL.code):
            if not self._directives.is_suppressed(diagnostic.code, diagnostic.span.start):
                for symbol, span, _, _ in self._parsed.source_map.find_occurrences_in(
                    diagnostic.span
                ):
                    if span == diagnostic.span and isinstance(symbol, Terminal):
                        yield symbol

    def iter_lines(self) -> Iterator[str]:
        parse_state = self._parse_state
        dialect = parse_state.dialect
        converts_all = (
            dialect.has_unquoted_terminals
            or dialect.is_printed_by_nltk
            or parse_state.weight_totals
        )
        changed_lines = self._find_changed_statements()
        line = 0
        while line < len(parse_state.lines):
            scanned = parse_state.statements[line]
            line_count = scanned.line_count
            if scanned is NO_STATEMENT:
                yield self._convert_trivia_line(line)
            elif converts_all or line in changed_lines:
                yield from self._convert_statement(line)
            else:
                yield from parse_state.lines[line : line + line_count]
            line += line_count

    def _find_changed_statements(self) -> set[int]:
        """Return the first line of each statement with a deviation, a new name or a new weight."""
        rule_indices = set(self._weights)
        for name in self._renames:
            rule_indices.update(index_symbol_uses(self._grammar).get(name, ()))
        lines = self._parse_state.find_deviating_lines()
        return lines.union(map(self._parsed.source_map.get_statement_line, rule_indices))

    def _convert_trivia_line(self, line: int) -> str:
        """Return a blank or comment line without invisible characters in its margin."""
        text = self._parse_state.lines[line]
        indentation = get_indentation(text)
        if not is_comment_line(text):  # It may contain invisible characters or a lone backslash.
            return indentation
        example = self._directives.find_example(line)
        if example and example.start and example.start_span:
            name, span = example.start, example.start_span
            if name in self._renames or name in self._grammar.rule_indices_by_lhs:
                text = text[: span.column] + self._renames.get(name, name) + text[span.end_column :]
        comment = _MARGIN.sub("", text)
        if comment.startswith(COMMENT_MARKER):
            return indentation + self._update_accept_key(comment)
        return indentation + self._convert_comment(comment)

    def _convert_comment(self, comment: str) -> str:
        """Return a comment that is not an example with the marker `#`, for a line of its own."""
        if not comment.startswith(COMMENT_MARKER):
            comment = COMMENT_MARKER + comment[len("//") :]
        return escape_example_header(self._update_accept_key(comment))

    def _update_accept_key(self, comment: str) -> str:
        directive = parse_accept_directive(comment) if self._key_updates else None
        if directive is None or not (new_keys := self._key_updates.get(directive.key)):
            return comment
        new_directive = format_accept_directive(new_keys[0])
        return comment[: directive.start] + new_directive + comment[directive.end :]

    def _convert_statement(self, line: int) -> Iterator[str]:
        """Yield the statement at `line` row by row, each comment above the rules of its row."""
        statement = self._parse_state.resolve_statement(line)
        indentation = get_indentation(self._parse_state.lines[line])
        name = self._renames.get(statement.name, statement.name)
        trivia_by_row = self._collect_trivia(line, indentation)
        alternatives_by_row: dict[int, list[_IndexedAlternative]] = {}
        rule_indices = self._parsed.source_map.get_rule_indices(line)
        for rule_index, alternative in zip(rule_indices, statement.alternatives, strict=True):
            row = alternative.body.line
            alternatives_by_row.setdefault(row, []).append((rule_index, alternative))
        # NLTK ends a statement at a comment, so each part needs the statement's `ignore` codes.
        suppressed_codes = self._directives.find_statement_codes(Position(line, 0))
        missing_codes = collect_ignored_codes(trivia_by_row.values())
        pending_line = ""
        for row in sorted({*trivia_by_row, *alternatives_by_row}):
            alternatives = alternatives_by_row.get(row, [])
            trivia = [trivia_by_row[row]] if row in trivia_by_row else []
            trivia += self._format_removed_weights(alternatives, indentation)
            if pending_line and trivia:
                yield pending_line
                pending_line, missing_codes = "", suppressed_codes
            yield from trivia
            missing_codes = missing_codes - collect_ignored_codes(trivia)
            if not alternatives:
                continue
            if pending_line:
                yield f"{pending_line} \\"
            elif missing_codes:
                yield f"{indentation}{COMMENT_MARKER} {format_ignore_directive(missing_codes)}"
            opener = " " * (len(name) + 2) + "|" if pending_line else f"{name} ->"
            pending_line = indentation + self._format_row(opener, alternatives)
        if statement.kind is StatementKind.DIRECTIVE:
            yield f"{indentation}%start {name}"
        elif pending_line:
            yield pending_line

    def _collect_trivia(self, line: int, indentation: str) -> dict[int, str]:
        """Return the converted blank lines and comments of the statement at `line`, by row."""
        syntax = self._parse_state.resolve_statement(line).syntax
        trivia_by_row = {
            row: self._convert_trivia_line(line + row)
            for row in range(syntax.line_count)
            if is_trivia_line(self._parse_state.lines[line + row])
        }
        for kind, text, span in syntax.trivia:
            if kind is TokenKind.COMMENT:
                trivia_by_row[span.line] = indentation + self._convert_comment(text)
        return trivia_by_row

    def _format_removed_weights(
        self, alternatives: Sequence[_IndexedAlternative], indentation: str
    ) -> list[str]:
        return [
            f"{indentation}{COMMENT_MARKER} weight of {alternative.rule}: {alternative.weight.text}"
            for index, alternative in alternatives
            if alternative.weight and index in self._weights and self._weights[index] is None
        ]

    def _format_row(self, opener: str, alternatives: Sequence[_IndexedAlternative]) -> str:
        parts: list[str] = []
        for rule_index, alternative in alternatives:
            parts += ["|" if parts else opener, self._format_alternative(rule_index, alternative)]
        return " ".join(part for part in parts if part)

    def _format_alternative(self, rule_index: int, alternative: ResolvedAlternative) -> str:
        lhs, rhs, weight = self._grammar.rules[rule_index]
        quote = self._parsed.printer.style.quote
        weight_text = alternative.weight.text if alternative.weight else ""
        is_unchanged = rule_index not in self._weights and weight == alternative.rule.weight
        if is_unchanged and NLTK_WEIGHT.fullmatch(weight_text):
            symbols = format_alternative(Rule(lhs, rhs), self._renames, quote)
            return f"{symbols} {weight_text}".lstrip()
        rule = Rule(lhs, rhs, self._weights.get(rule_index, weight))
        return format_alternative(rule, self._renames, quote)
