"""Writes a `GrammarEdit` into the text of a syntax tree, changing only the items that differ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Rhs, Rule, Symbol
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.formatter import format_definitions
from skeleta.syntax.ebnf.lowering import Lowering
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.syntax.layout import count_common_ends
from skeleta.syntax.source_map import OccurrenceRole, OriginKind, SourceMap
from skeleta.text.edit import Edit
from skeleta.text.span import Position, Span


class EbnfEditor:
    """An `Editor` that never changes an attachment or removes a comment."""

    capabilities = EditCapability.ALL & ~EditCapability.SET_WEIGHT

    def __init__(
        self,
        text: str,
        lines: Sequence[str],
        tree: ast.SyntaxTree,
        lowering: Lowering,
        printer: EbnfPrinter,
        source_map: SourceMap,
    ) -> None:
        self.text = text
        self.lines = lines
        self.tree = tree
        self.lowering = lowering
        self.printer = printer
        self.source_map = source_map
        if printer.format_start_declaration("start") is None:
            self.capabilities &= ~EditCapability.SET_START

    def iter_candidate_edits(self, edit: GrammarEdit) -> Iterator[list[Edit]]:
        yield _EditWriter(self, edit).compute_edits()
        start = self.tree.start
        if edit.rename_symbol(start) != start and EditCapability.SET_START not in self.capabilities:
            raise UnsupportedEditError(f"`{start}` must remain the start symbol in this notation")

    def format_text(self) -> str:
        return format_definitions(self.text, self.lines, self.tree)


class _EditWriter:
    """Computes the text edits for one `GrammarEdit`."""

    def __init__(self, editor: EbnfEditor, edit: GrammarEdit) -> None:
        self._editor = editor
        self._edit = edit
        self._printer = editor.printer
        self._lowering = editor.lowering
        self._grammar = editor.lowering.grammar
        self._edits: list[Edit] = []
        self._definitions = [
            node
            for node in editor.tree.statements
            if type(node) is ast.Definition and node.kind is OriginKind.WRITTEN
        ]
        self._rule_index_by_node = {
            id(alternative): index
            for index, alternative in enumerate(self._lowering.alternatives)
            if index < len(self._lowering.definitions)
        }
        self._group_name_by_node = {
            id(use.expression): name
            for name, uses in self._lowering.uses.items()
            for use in uses
            if type(use.expression) is ast.Group
        }
        self._replacements: dict[int, list[Rhs]] = {}
        """For a rule index, the right-hand sides that take its position."""
        self._additions = defaultdict[str, list[Rhs]](list)
        """The other new right-hand sides, by their final left-hand side."""
        self._anchors: dict[str, ast.Definition] = {}
        """For a new nonterminal, the definition below which it is written."""
        self._distribute_rules()

    def _distribute_rules(self) -> None:
        lowering, edit = self._lowering, self._edit
        for index, rules in edit.replace.items():
            lhs = edit.rename_symbol(self._grammar.rules[index].lhs)
            self._replacements[index] = [rule.rhs for rule in rules if rule.lhs == lhs]
            for rule in rules:
                if rule.lhs != lhs:
                    self._additions[rule.lhs].append(rule.rhs)
                    if index < len(lowering.definitions):
                        self._anchors.setdefault(rule.lhs, lowering.definitions[index])
        for rule in edit.append:
            self._additions[rule.lhs].append(rule.rhs)
        if not self._printer.allows_repeated_definitions:
            self._move_merged_rules()

    def _move_merged_rules(self) -> None:
        """Move the rules of each nonterminal that is renamed to another one's name."""
        owners = {
            name: name for name in self._grammar.nonterminals if name not in self._edit.rename
        }
        for index, definition in enumerate(self._lowering.definitions):
            name = self._edit.rename_symbol(definition.name)
            rhs_list = self._replacements.get(index, [self._get_renamed_rule(index).rhs])
            if rhs_list and owners.setdefault(name, definition.name) != definition.name:
                self._additions[name] += rhs_list
                self._replacements[index] = []

    def _get_renamed_rule(self, rule_index: int) -> Rule:
        return self._edit.rename_rule(self._grammar.rules[rule_index])

    def compute_edits(self) -> list[Edit]:
        last_definitions = {self._edit.rename_symbol(item.name): item for item in self._definitions}
        for definition in self._definitions:
            if not self._is_deleted(definition):
                last_definitions[self._edit.rename_symbol(definition.name)] = definition
        for definition in self._definitions:
            name = self._edit.rename_symbol(definition.name)
            additions = (
                self._additions.pop(name, []) if last_definitions[name] is definition else []
            )
            self._write_definition(definition, additions)
        for node in self._editor.tree.statements:
            if type(node) is ast.Declaration:
                for symbol, span, role, _ in node.occurrences:
                    if not (role is OccurrenceRole.START and self._edit.start):
                        self._rename_occurrence(symbol, span)
        self._write_new_definitions()
        self._write_start_declaration()
        return self._edits

    # Existing statements

    def _list_rule_indices(self, definition: ast.Definition) -> list[int | None]:
        return [self._rule_index_by_node.get(id(item)) for item in definition.alternatives]

    def _is_deleted(self, definition: ast.Definition) -> bool:
        return all(map(self._is_rule_deleted, self._list_rule_indices(definition)))

    def _is_rule_deleted(self, rule_index: int | None) -> bool:
        return rule_index is not None and self._replacements.get(rule_index) == []

    def _write_definition(self, definition: ast.Definition, additions: Sequence[Rhs]) -> None:
        first_edit_index = len(self._edits)
        if self._is_deleted(definition) and not additions:
            self._edits.append(Edit(self._get_deletion_span(definition.span), ""))
        else:
            self._rename_occurrence(definition.name, definition.name_span)
            rule_indices = self._list_rule_indices(definition)
            self._write_alternatives(definition.alternatives, rule_indices, additions)
        comments = [
            comment
            for span, _ in self._edits[first_edit_index:]
            for comment in self._editor.source_map.find_comments_in(span)
            if span.start <= comment.span.start and comment.span.end <= span.end
        ]
        if comments:
            start = min(definition.span.start, self._edits[first_edit_index].span.start)
            indentation = self._get_indentation(definition)
            before, after = ("", indentation) if start.column else (indentation, "")
            text = "".join(
                f"{before}{self._get_text(comment.span)}\n{after}" for comment in comments
            )
            self._edits.insert(first_edit_index, Edit(Span(*start, *start), text))

    def _write_alternatives(
        self,
        alternatives: Sequence[ast.Alternative],
        rule_indices: Sequence[int | None],
        additions: Sequence[Rhs],
    ) -> None:
        """Write the changes to the `alternatives` of a definition or a group."""
        is_deleted = list(map(self._is_rule_deleted, rule_indices))
        if all(is_deleted):
            text = self._printer.join_alternatives(list(map(self._format_rhs, additions)))
            self._replace_text(alternatives[0].span.extend_to(alternatives[-1].span), text)
            return
        last_retained = max(index for index, value in enumerate(is_deleted) if not value)
        for is_run_deleted, run in groupby(range(len(alternatives)), is_deleted.__getitem__):
            indices = list(run)
            if not is_run_deleted:
                for index in indices:
                    extra = additions if index == last_retained else ()
                    self._write_alternative(alternatives[index], rule_indices[index], extra)
            elif indices[0] > last_retained:
                span = Span(*alternatives[last_retained].span.end, *alternatives[-1].span.end)
                self._edits.append(Edit(span, ""))
            else:
                first, following = alternatives[indices[0]].span, alternatives[indices[-1] + 1].span
                text = " " if first.start == first.end else ""
                self._edits.append(Edit(Span(*first.start, *following.start), text))

    def _write_alternative(
        self, alternative: ast.Alternative, rule_index: int | None, additions: Sequence[Rhs]
    ) -> None:
        retained_items: Sequence[ast.Expression] = alternative.items
        if rule_index is not None and rule_index in self._replacements:
            new_rhs, *others = self._replacements[rule_index]
            additions = [*others, *additions]
            retained_items = self._replace_items(alternative, rule_index, new_rhs)
        for item in retained_items:
            self._write_item(item)
        for attachment in alternative.attachments:
            for symbol, span, _, _ in attachment.occurrences:
                self._rename_occurrence(symbol, span)
        if additions:
            separator = self._get_separator_text(alternative)
            text = "".join(
                f"{separator}{self._format_rhs(rhs) or self._printer.empty_rhs}".rstrip(" ")
                for rhs in additions
            )
            self._edits.append(Edit(Span(*alternative.span.end, *alternative.span.end), text))

    def _get_separator_text(self, alternative: ast.Alternative) -> str:
        """Return the text before a new alternative, on its own line if `alternative` is on one."""
        separator = self._printer.alternative_separator
        if span := alternative.separator:
            indentation = self._editor.lines[span.line][: span.column]
            if not indentation.strip():
                return f"\n{indentation}{separator} "
        return f" {separator} "

    def _replace_items(
        self, alternative: ast.Alternative, rule_index: int, new_rhs: Rhs
    ) -> Sequence[ast.Expression]:
        """Replace the items that differ from `new_rhs`, and return the others."""
        items, old_rhs = alternative.items, self._get_renamed_rule(rule_index).rhs
        if old_rhs == new_rhs:
            return items
        if self._lowering.is_protected(rule_index):
            raise UnsupportedEditError("the edit would change a rule that has an action or alias")
        if not (items and new_rhs):
            self._replace_text(
                alternative.span, self._format_rhs(new_rhs) or self._printer.empty_rhs
            )
            return ()
        prefix, suffix = count_common_ends(old_rhs, new_rhs, min(len(items), len(new_rhs)) - 1)
        end = len(items) - suffix
        span = items[prefix].span.extend_to(items[end - 1].span)
        self._replace_text(span, self._format_rhs(new_rhs[prefix : len(new_rhs) - suffix]))
        return [*items[:prefix], *items[end:]]

    def _write_item(self, item: ast.Expression) -> None:
        match item:
            case ast.Reference(symbol, span, None) | ast.Token(symbol, span, None):
                self._rename_occurrence(symbol, span)
            case ast.Reference(_, _, tuple(occurrences)) | ast.Token(_, _, tuple(occurrences)):
                for occurrence in occurrences:
                    self._rename_occurrence(occurrence.symbol, occurrence.span)
            case ast.Repeat():
                self._write_item(item.item)
            case ast.Group(alternatives):
                additions = self._additions.get(self._group_name_by_node.get(id(item), ""), ())
                self._write_alternatives(alternatives, self._list_group_rules(item), additions)

    def _list_group_rules(self, group: ast.Group) -> Sequence[int | None]:
        """Return the index of the rule of each alternative, or None for one that cannot change."""
        name = self._group_name_by_node.get(id(group), "")
        indices = self._grammar.rule_indices_by_lhs.get(name, ())
        # A helper that is merged into another loses its rules, and keeps its text.
        if all(map(self._is_rule_deleted, indices)):
            return [None] * len(group.alternatives)
        return indices

    def _rename_occurrence(self, symbol: Symbol, span: Span) -> None:
        if (new_symbol := self._edit.rename_symbol(symbol)) != symbol:
            self._edits.append(Edit(span, self._format_symbol(new_symbol)))

    def _replace_text(self, span: Span, text: str) -> None:
        self._edits.append(Edit(span, f" {text}" if text and span.start == span.end else text))

    # New statements

    def _write_new_definitions(self) -> None:
        lines = self._editor.lines
        for name, rhs_list in self._additions.items():
            if is_helper(name):  # Its expression is written where it is used.
                continue
            text = self._printer.format_definition(name, list(map(self._format_rhs, rhs_list)))
            anchor = self._anchors.get(name) or next(reversed(self._definitions), None)
            if anchor is None or self._is_deleted(anchor):
                anchor = next(
                    (item for item in reversed(self._definitions) if not self._is_deleted(item)),
                    None,
                )
            if anchor and (statement := self._editor.source_map.find_statement(anchor.span.start)):
                position, text = statement.extent.end, f"\n{self._get_indentation(anchor)}{text}"
            else:
                position = Position(len(lines) - 1, len(lines[-1]))
                text = f"\n{text}\n" if lines[-1] else f"{text}\n"
            self._edits.append(Edit(Span(*position, *position), text))

    def _write_start_declaration(self) -> None:
        tree, start = self._editor.tree, self._edit.start
        if tree.start_span:
            if start:
                self._edits.append(Edit(tree.start_span, self._format_symbol(start)))
            return
        if not self._definitions:
            return
        first = self._definitions[0]
        if not start and first.name == tree.start and self._is_deleted(first):
            start = self._edit.rename_symbol(tree.start)
        if start and (declaration := self._printer.format_start_declaration(start)):
            position = Position(first.span.line, 0)
            self._edits.insert(0, Edit(Span(*position, *position), f"{declaration}\n"))

    # Text

    def _format_rhs(self, rhs: Rhs) -> str:
        symbols = (symbol for symbol in rhs if not is_helper(symbol, HelperKind.MARKER))
        return " ".join(map(self._format_symbol, symbols))

    def _format_symbol(self, symbol: Symbol) -> str:
        if isinstance(symbol, str) and (uses := self._lowering.uses.get(symbol)):
            return self._printer.format_expression(self._edit_expression(uses[0].expression))
        return self._printer.format_source_symbol(symbol)

    def _edit_expression(self, node: ast.Expression) -> ast.Expression:
        """Return a node that prints as `node` does after the edit, for a copy of it in new text."""
        match node:
            case ast.Reference(symbol) | ast.Token(symbol):
                text = self._format_symbol(self._edit.rename_symbol(symbol))
                return ast.Action(text, node.span)  # It is printed verbatim.
            case ast.Repeat(item):
                return node._replace(item=self._edit_expression(item))
            case ast.Group(alternatives):
                new_alternatives = []
                for alternative, index in zip(
                    alternatives, self._list_group_rules(node), strict=True
                ):
                    item_lists = [tuple(map(self._edit_expression, alternative.items))]
                    if index is not None and index in self._replacements:
                        texts = map(self._format_rhs, self._replacements[index])
                        item_lists = [(ast.Action(text, node.span),) for text in texts]
                    new_alternatives += [alternative._replace(items=items) for items in item_lists]
                return node._replace(alternatives=tuple(new_alternatives))
        return node

    def _get_text(self, span: Span) -> str:
        lines = list(self._editor.lines[span.line : span.end_line + 1])
        lines[-1] = lines[-1][: span.end_column]
        return "\n".join(lines)[span.column :]

    def _get_indentation(self, definition: ast.Definition) -> str:
        text = self._editor.lines[definition.span.line][: definition.span.column]
        return "" if text.strip() else text

    def _get_deletion_span(self, span: Span) -> Span:
        """Return `span`, extended to its entire lines if nothing else is on them."""
        lines = self._editor.lines
        following_text = lines[span.end_line][span.end_column :]
        if following_text.strip() or lines[span.line][: span.column].strip():
            space_count = len(following_text) - len(following_text.lstrip())
            return span._replace(end_column=span.end_column + space_count)
        if span.end_line + 1 == len(lines):
            return Span(span.line, 0, span.end_line, len(lines[-1]))
        end_line = span.end_line + 1
        is_between_blank_lines = (
            span.line > 0
            and end_line + 1 < len(lines)
            and not (lines[span.line - 1] + lines[end_line]).strip()
        )
        return Span(span.line, 0, end_line + is_between_blank_lines, 0)
