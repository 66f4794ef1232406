"""Formats symbols and statements in Lark's notation."""

import json
from collections.abc import Mapping
from typing import override

from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Symbol, Terminal
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.syntax.notations.lark.lexer import RULE_NAME, TERMINAL_NAME
from skeleta.syntax.notations.lark.resolver import GrammarResolver
from skeleta.text.messages import format_source_text


class LarkPrinter(EbnfPrinter):
    """Prints a terminal as the rules first spell it."""

    comment_marker = "//"
    definition_operator = ":"
    allows_repeated_definitions = False
    name_pattern = RULE_NAME
    name_description = "lower-case letters, digits and `_`, starting with a letter or one `_`"

    def __init__(self, resolver: GrammarResolver) -> None:
        self._terminals = resolver.terminals
        self._entries: Mapping[str, object] = resolver.entries

    @override
    def format_terminal(self, terminal: Terminal) -> str:
        if terminal.word in self._terminals:
            return self._terminals[terminal.word].spelling
        is_name = TERMINAL_NAME.fullmatch(terminal.word)
        return terminal.word if is_name else json.dumps(terminal.word, ensure_ascii=False)

    @override
    def parse_symbol(self, text: str, like: Symbol) -> Symbol:
        name = text.strip()
        old_name = like.word if isinstance(like, Terminal) else like
        if name != old_name and name in self._entries:
            raise UnsupportedEditError(f"`{name}` is already defined")
        if not isinstance(like, Terminal):
            return super().parse_symbol(name, like)
        if like.word not in self._entries:
            raise UnsupportedEditError("an anonymous terminal has no name to change")
        if not TERMINAL_NAME.fullmatch(name):
            raise UnsupportedEditError(
                f"{format_source_text(name)} is not a valid name of a terminal: use upper-case "
                "letters, digits and `_`"
            )
        return Terminal(name)
