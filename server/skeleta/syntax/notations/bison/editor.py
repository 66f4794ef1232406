"""The edits that are specific to Bison: named references and precedence declarations."""

import re
from collections.abc import Iterator, Sequence
from typing import override

from skeleta.grammar import Terminal
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.editor import EbnfEditor
from skeleta.syntax.notations.bison.parser import BisonParser
from skeleta.text.edit import Edit
from skeleta.text.lines import LineIndex
from skeleta.text.span import Position, Span
lazy from skeleta.syntax.parser_generator import PrecedenceChange

_NAMED_REFERENCE = re.compile(r"[$@](?:<[^>]*>)?(?:\[([^\]]+)\]|([A-Za-z_]\w*))")


class BisonEditor(EbnfEditor):
    """An `Editor` and a `PrecedenceEditor`. Its owner sets `parser`."""

    parser: BisonParser

    @override
    def iter_candidate_edits(self, edit: GrammarEdit) -> Iterator[list[Edit]]:
        """A renamed symbol that an action calls `$old` is written as `new[old]`."""
        labels = self._find_referenced_names(edit) if edit.rename else {}
        for edits in super().iter_candidate_edits(edit):
            yield [
                Edit(span, f"{text}[{labels[span]}]" if span in labels and text else text)
                for span, text in edits
            ]

    def _find_referenced_names(self, edit: GrammarEdit) -> dict[Span, str]:
        """Return the renamed symbols without a label that an action of their rule refers to."""
        line_index = LineIndex(self.text)

        def find_references(span: Span) -> set[str]:
            offsets = line_index.get_offset(span.start), line_index.get_offset(span.end)
            return {
                match[1] or match[2] for match in _NAMED_REFERENCE.finditer(self.text, *offsets)
            }

        names = {}
        for definition, alternative in zip(
            self.lowering.definitions, self.lowering.alternatives, strict=False
        ):
            assert alternative is not None
            symbols = [(definition.name, definition.name_span)]
            symbols += [item[:2] for item in alternative.items if isinstance(item, ast.Reference)]
            for name, span in symbols:
                following_text = self.lines[span.end_line][span.end_column :].lstrip()
                is_unlabeled = name in edit.rename and not following_text.startswith("[")
                if is_unlabeled and name in find_references(alternative.span):
                    names[span] = name
        return names

    def compute_precedence_edits(self, change: PrecedenceChange) -> list[Edit]:
        level_spans = self.parser.declarations.level_spans
        assert self.parser.separator_span is not None
        edits = []
        for index, (associativity, words) in change.new_levels:
            text = f"%{associativity} {self._format_words(words)}"
            if index < len(level_spans):
                span = level_spans[index]
            elif level_spans and (statement := self.source_map.find_statement(level_spans[-1].end)):
                suffix = ";" if statement.span > self.parser.separator_span else ""
                edits.append(_make_insertion(statement.extent.end, f"\n{text}{suffix}"))
                continue
            else:
                span = self.parser.separator_span
            suffix = ";" if span > self.parser.separator_span else ""
            edits.append(_make_insertion(span.start, f"{text}{suffix}\n"))
        joins = [
            _make_insertion(level_spans[index].end, f" {self._format_words(words)}")
            for index, words in change.joined_words.items()
        ]
        for rule_index, word in change.rule_words.items():
            alternative = self.lowering.alternatives[rule_index]
            assert alternative is not None
            # `%prec` precedes the final action, and follows the label of the last symbol.
            if alternative.attachments:
                edits.append(
                    _make_insertion(alternative.attachments[-1].span.start, f"%prec {word} ")
                )
            else:
                edits.append(_make_insertion(alternative.span.end, f" %prec {word}"))
        return [*joins, *edits]

    def _format_words(self, words: Sequence[str]) -> str:
        return " ".join(self.printer.format_terminal(Terminal(word)) for word in words)


def _make_insertion(position: Position, text: str) -> Edit:
    return Edit(Span(*position, *position), text)
