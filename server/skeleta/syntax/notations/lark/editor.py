"""The edits that are specific to Lark: renaming imports and terminals that have two spellings."""

from collections.abc import Iterator
from typing import override

from skeleta.errors import UnsupportedEditError
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax.ebnf.editor import EbnfEditor
from skeleta.syntax.notations.lark.lexer import TERMINAL_NAME
from skeleta.syntax.notations.lark.parser import ImportStatement, LarkModule
from skeleta.text.edit import Edit


class LarkEditor(EbnfEditor):
    """Its owner sets `module`."""

    module: LarkModule

    @override
    def iter_candidate_edits(self, edit: GrammarEdit) -> Iterator[list[Edit]]:
        imports = {
            name.span: (statement, name.text)
            for statement in self.module.statements
            if isinstance(statement, ImportStatement)
            for name, alias in statement.names
            if name is alias
        }
        for edits in super().iter_candidate_edits(edit):
            adapted_edits = []
            for span, text in edits:
                if span in imports:
                    statement, name = imports[span]
                    if statement.is_list:
                        message = f"import `{name}` in a statement of its own, which can rename it"
                        raise UnsupportedEditError(message)
                    text = f"{name} -> {text}"
                # A literal still stands for the renamed terminal. A name would change the trees.
                is_literal = self.lines[span.line][span.column : span.column + 1] in ('"', "/")
                if edit.replace or not (is_literal and TERMINAL_NAME.fullmatch(text)):
                    adapted_edits.append(Edit(span, text))
            yield adapted_edits
