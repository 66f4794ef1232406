"""The `ParsedGrammar` of ABNF."""

import re

from skeleta.syntax.ebnf.parsed_grammar import EbnfParsedGrammar
from skeleta.syntax.notations.abnf.parser import parse_abnf
from skeleta.syntax.notations.abnf.printer import AbnfPrinter
from skeleta.syntax.protocol import CompletionKind, ParsedGrammar


class AbnfParsedGrammar(EbnfParsedGrammar):
    completion_kind = CompletionKind.NONTERMINAL
    opaque_text_pattern = re.compile(r'"[^"]*"|<[^>]*>|(?P<open>["<].*|%[\w.-]*$)')

    def __init__(self, text: str, previous: ParsedGrammar | None) -> None:
        super().__init__(text, parse_abnf(text), AbnfPrinter(), previous)
