"""The `Editor` of NLTK's notation, which replaces the lines of the statements that change."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import chain, filterfalse, islice

from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.syntax.directives.suppressions import collect_ignored_codes
from skeleta.syntax.notations.nltk.edit.printer import NltkPrinter
from skeleta.syntax.notations.nltk.edit.statement_editor import edit_statement
from skeleta.syntax.notations.nltk.formatter import format_text
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import (
    TokenKind,
    get_indentation,
    tokenize_first_line,
)
from skeleta.syntax.notations.nltk.parser.resolver import strip_angle_brackets
from skeleta.syntax.notations.nltk.parser.statement import is_trivia_line
from skeleta.syntax.notations.nltk.source_map import NltkSourceMap
from skeleta.text.diff import compute_minimal_edits
from skeleta.text.edit import Edit
from skeleta.text.span import Span

_MAX_WORD_DIFF_LINES = 500
"""An edit of more lines replaces each of them entirely, because a word diff would dominate it."""


class NltkEditor:
    """See `Editor` for the contract of each method."""

    capabilities = EditCapability.ALL

    def __init__(self, parse_state: NltkParse, grammar: Grammar, source_map: NltkSourceMap) -> None:
        self.parse_state = parse_state
        self.grammar = grammar
        self.source_map = source_map

    def iter_candidate_edits(self, edit: GrammarEdit) -> Iterator[list[Edit]]:
        """Yield `edit` in the file's style, and then with every unquoted terminal quoted."""
        yield _EditBuilder(self, edit, quotes_all_terminals=False).build_edits()
        if self.parse_state.dialect.has_unquoted_terminals:
            yield _EditBuilder(self, edit, quotes_all_terminals=True).build_edits()
        edited_grammar = edit.apply_to(self.grammar)
        if edited_grammar.undefined_nonterminals and not edited_grammar.terminals:
            raise UnsupportedEditError(
                "the edit would leave no quoted terminal, so the undefined nonterminal"
                f" `{edited_grammar.undefined_nonterminals[0]}` would be read as a terminal"
            )

    def format_text(self) -> str:
        return format_text(self.parse_state)


class _EditBuilder:
    """Computes the lines that replace each changed line, for one `GrammarEdit`."""

    def __init__(
        self, editor: NltkEditor, edit: GrammarEdit, *, quotes_all_terminals: bool
    ) -> None:
        self._parse_state = editor.parse_state
        self._grammar = editor.grammar
        self._source_map = editor.source_map
        self._lines = editor.parse_state.lines
        self._edit = edit
        self._printer = NltkPrinter(
            editor.parse_state,
            quotes_all_terminals=quotes_all_terminals,
            find_spelling=_SpellingIndex(editor, edit).find_spelling,
        )
        self._replacements_by_line: dict[int, list[str]] = {}

    def build_edits(self) -> list[Edit]:
        self._replace_rules()
        self._append_rules()
        self._declare_start()
        last_line = len(self._lines) - 1
        if not self._get_new_lines(last_line):  # Preserve the line end before a deleted last line.
            self._replacements_by_line[last_line] = [""]
        if len(self._replacements_by_line) > _MAX_WORD_DIFF_LINES:
            return list(self._iter_line_edits())
        return self._compute_word_edits()

    def _compute_word_edits(self) -> list[Edit]:
        """Compare only the changed range, and the next line so that a deletion has a line end."""
        if not self._replacements_by_line:
            return []
        start = min(self._replacements_by_line)
        end = min(max(self._replacements_by_line) + 2, len(self._lines))
        old_text, new_text = (
            "\n".join(self._lines[start:end]),
            "\n".join(self._iter_new_lines(start, end)),
        )
        edits = compute_minimal_edits(old_text, new_text)
        return [Edit(span.shift_lines(start), text) for span, text in edits]

    def _iter_line_edits(self) -> Iterator[Edit]:
        for line, new_lines in sorted(self._replacements_by_line.items()):
            if not new_lines:
                yield Edit(Span(line, 0, line + 1, 0), "")
            elif new_lines != [self._lines[line]]:
                yield Edit(Span(line, 0, line, len(self._lines[line])), "\n".join(new_lines))

    def _get_new_lines(self, line: int) -> list[str]:
        return self._replacements_by_line.get(line, [self._lines[line]])

    def _iter_new_lines(self, start: int, end: int) -> Iterator[str]:
        return chain.from_iterable(map(self._get_new_lines, range(start, end)))

    @cached_property
    def _weight_totals(self) -> Mapping[str, Fraction]:
        """The sum of the written weights of each nonterminal, by new name, if they are relative."""
        totals = self._parse_state.weight_totals
        renamed = {self._edit.rename_symbol(name): total for name, total in totals.items()}
        retained = {name: total for name, total in totals.items() if name not in self._edit.rename}
        return renamed | retained

    def _scale_weights(self, rules: Sequence[Rule]) -> Sequence[Rule]:
        """Return `rules` with relative weights scaled to the totals that the file uses."""
        if not self._weight_totals:
            return rules
        return [
            rule._replace(
                weight=rule.weight and rule.weight * (self._weight_totals.get(rule.lhs) or 1)
            )
            for rule in rules
        ]

    def _replace_rules(self) -> None:
        rules, printer = self._grammar.rules, self._printer
        replacements = self._edit.compute_replacements(self._grammar)
        changed_lines = {
            self._source_map.get_statement_line(index)
            for index, rule in enumerate(rules)
            if printer.quotes_all_terminals or replacements[index] != (rule,)
        }
        for line in sorted(changed_lines):
            indices = self._source_map.get_rule_indices(line)
            new_rules = [self._scale_weights(replacements[index]) for index in indices]
            rows = edit_statement(self._parse_state, line, new_rules, printer)
            self._replacements_by_line.update(enumerate(_hoist_ignore_comments(rows), line))

    def _append_rules(self) -> None:
        if not self._edit.append:
            return
        last_statement_line = max(self._parse_state.iter_rule_lines(), default=None)
        if last_statement_line is None:
            self._append_first_rules()
            return
        rules_by_line = defaultdict[int, list[Rule]](list)
        for rule in self._scale_weights(self._edit.append):
            indices = self._grammar.rule_indices_by_lhs.get(rule.lhs)
            line = self._source_map.get_statement_line(indices[-1]) if indices else None
            rules_by_line[last_statement_line if line is None else line].append(rule)
        for first_line, rules in rules_by_line.items():
            statement = self._parse_state.resolve_statement(first_line)
            last_line = first_line + statement.syntax.line_count - 1
            separator = [""] if statement.trailing_continuation else []
            new_lines = self._printer.format_statements(
                rules, get_indentation(self._lines[first_line])
            )
            old_lines = self._get_new_lines(last_line)
            self._replacements_by_line[last_line] = [*old_lines, *separator, *new_lines]

    def _append_first_rules(self) -> None:
        """Write the appended rules at the end of a text that has no rule."""
        last_line, text = len(self._lines) - 1, self._lines[-1]
        new_lines = self._printer.format_statements(self._edit.append)
        self._replacements_by_line[last_line] = [text, *new_lines] if text else [*new_lines, ""]

    def _declare_start(self) -> None:
        """Declare the start symbol if the edit sets it, or if the first rule would change it."""
        old_start = self._grammar.start
        start = self._edit.start or self._edit.rename_symbol(old_start)
        if span := self._source_map.start_declaration_span:
            if start != old_start:
                text, *following_lines = self._get_new_lines(span.line)
                name = self._printer.format_source_symbol(start)
                text = text[: span.column] + name + text[span.end_column :]
                self._replacements_by_line[span.line] = [text, *following_lines]
        elif start and (self._edit.start or start != self._find_implied_start()):
            line = self._find_declaration_line()
            declaration = f"%start {self._printer.format_source_symbol(start)}"
            self._replacements_by_line[line] = [declaration, *self._get_new_lines(line)]

    def _find_declaration_line(self) -> int:
        """Return the line above the first rule's comments, or below those that open the file."""
        first_rule_line = line = next(self._parse_state.iter_rule_lines(), 0)
        while line and self._lines[line - 1].strip() and is_trivia_line(self._lines[line - 1]):
            line -= 1
        return line or first_rule_line

    def _find_implied_start(self) -> str:
        """Return the left-hand side of the first rule in the edited text."""
        first_rule_line = next(self._parse_state.iter_rule_lines(), 0)
        new_lines = self._iter_new_lines(first_rule_line, len(self._lines))
        first_rule = next(filterfalse(is_trivia_line, new_lines), "")
        for token in islice(tokenize_first_line(first_rule), 2):
            if token.kind is TokenKind.SYMBOL:
                return strip_angle_brackets(token.text)
        return ""


class _SpellingIndex:
    """Finds the quoted source text of the terminals in the rules that an edit replaces or moves."""

    def __init__(self, editor: NltkEditor, edit: GrammarEdit) -> None:
        self._editor = editor
        self._rule_indices = [*edit.replace, *edit.successors]

    @cached_property
    def _rule_index_by_symbol(self) -> Mapping[object, int]:
        rules = self._editor.grammar.rules
        return {
            symbol: index for index in reversed(self._rule_indices) for symbol in rules[index].rhs
        }

    def find_spelling(self, terminal: Terminal) -> str | None:
        if (rule_index := self._rule_index_by_symbol.get(terminal)) is None:
            return None
        _, alternative = self._editor.source_map.get_alternative(rule_index)
        token = alternative.symbols[alternative.rule.rhs.index(terminal)]
        return token.text if token.kind is TokenKind.STRING else None


def _hoist_ignore_comments(rows: list[list[str]]) -> list[list[str]]:
    """Move `ignore` comments from below a statement's remaining code to above it.

    `rows` are the replacements of the statement's lines. A comment that the deletion of its last
    alternatives leaves below it would cover the next statement.
    """
    code_rows = [index for index, row in enumerate(rows) if not all(map(is_trivia_line, row))]
    for index in range(code_rows[-1] + 1 if code_rows else len(rows), len(rows)):
        if collect_ignored_codes(rows[index]):
            rows[0], rows[index] = [*rows[index], *rows[0]], []
    return rows
