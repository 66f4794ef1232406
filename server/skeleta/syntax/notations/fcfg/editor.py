"""The `Editor` of a feature grammar. It never rewrites the features of a rule."""

from collections.abc import Iterator, Set

from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Rule, Terminal
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.features import FeatureGrammar
from skeleta.syntax.notations.fcfg.formatter import format_text
from skeleta.syntax.notations.fcfg.printer import FeaturePrinter
from skeleta.syntax.notations.fcfg.source_map import FeatureSourceMap
from skeleta.syntax.notations.fcfg.statements import LocatedStatement
from skeleta.text.edit import Edit
from skeleta.text.span import Span


class FeatureEditor:
    """A `Rule` has no features, so a rule can be added or deleted, but not replaced."""

    capabilities = EditCapability.ALL & ~(EditCapability.REPLACE_RULE | EditCapability.SET_WEIGHT)

    def __init__(
        self,
        text: str,
        grammar: FeatureGrammar,
        source_map: FeatureSourceMap,
        printer: FeaturePrinter,
    ) -> None:
        self._text = text
        self._grammar = grammar
        self._source_map = source_map
        self._printer = printer

    def format_text(self) -> str:
        return format_text(self._text, self._source_map)

    def iter_candidate_edits(self, edit: GrammarEdit) -> Iterator[list[Edit]]:
        deleted_indices = edit.replace.keys()
        statements = dict.fromkeys(map(self._source_map.get_statement, deleted_indices))
        deletions = [
            Edit(span, "")
            for statement in statements
            for span in self._iter_deleted_spans(statement, deleted_indices)
        ]
        renames = [
            rename
            for rename in self._iter_renames(edit)
            if not any(span.start <= rename.span.start < span.end for span, _ in deletions)
        ]
        insertions = [self._insert_rule(rule, deleted_indices) for rule in edit.append]
        if edit.start and (span := self._source_map.start_declaration_span):
            renames = [rename for rename in renames if rename.span != span]
            renames.append(Edit(span, self._printer.format_source_symbol(edit.start)))
        elif edit.start or (0 in deleted_indices and not self._source_map.start_declaration):
            insertions.insert(0, self._insert_start_declaration(edit))
        yield [*insertions, *deletions, *renames]

    def _iter_renames(self, edit: GrammarEdit) -> Iterator[Edit]:
        grammar, lines = self._grammar, self._source_map.lines
        backbone_symbols = {*grammar.nonterminals, *grammar.rhs_symbols}
        for symbol, new_symbol in edit.rename.items():
            if new_symbol not in backbone_symbols and self._source_map.find_occurrences(new_symbol):
                raise UnsupportedEditError(f"`{new_symbol}` is in use inside a category")
            for occurrence in self._source_map.find_occurrences(symbol):
                span = occurrence.span
                quote = lines[span.line][span.column] if isinstance(symbol, Terminal) else ""
                yield Edit(span, self._printer.format_source_symbol(new_symbol, quote))

    def _iter_deleted_spans(
        self, statement: LocatedStatement, deleted_indices: Set[int]
    ) -> Iterator[Span]:
        """Delete each alternative with the bar before it, and leading ones with the bar after."""
        is_deleted = [index in deleted_indices for index in statement.rule_indices]
        if all(is_deleted):
            lines, end_line = self._source_map.lines, statement.end_line
            end = (end_line + 1, 0) if end_line + 1 < len(lines) else (end_line, len(lines[-1]))
            yield Span(statement.line, 0, *end)
            return
        alternatives = statement.parsed.alternatives
        first_index = is_deleted.index(False)
        if first_index:
            yield statement.get_span(alternatives[0].start, alternatives[first_index].start)
        for index in range(first_index + 1, len(alternatives)):
            if is_deleted[index]:
                yield statement.get_span(alternatives[index - 1].end, alternatives[index].end)

    def _insert_rule(self, rule: Rule, deleted_indices: Set[int]) -> Edit:
        """Write `rule` below the last remaining rule of its nonterminal, or else of the grammar."""
        lhs, *rhs = map(self._printer.format_source_symbol, (rule.lhs, *rule.rhs))
        text = " ".join([lhs, "->", *rhs])
        indices = self._grammar.rule_indices_by_lhs.get(rule.lhs, range(len(self._grammar.rules)))
        lines = self._source_map.lines
        line = len(lines) - 1
        if remaining_indices := [index for index in indices if index not in deleted_indices]:
            line = self._source_map.get_statement(remaining_indices[-1]).end_line
        end = Span(line, len(lines[line]), line, len(lines[line]))
        return Edit(end, f"\n{text}" if lines[line] else f"{text}\n")

    def _insert_start_declaration(self, edit: GrammarEdit) -> Edit:
        """Without a new start symbol, declare the category that the first rule made the start."""
        category = self._grammar.start_category
        name = edit.start or edit.rename_symbol(category.name) + category.text[len(category.name) :]
        return Edit(Span(0, 0, 0, 0), f"{self._printer.format_start_declaration(name)}\n")
