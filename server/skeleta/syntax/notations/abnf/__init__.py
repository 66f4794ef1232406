"""ABNF, as defined by RFC 5234 and RFC 7405. Its terminals are characters."""

import re
from dataclasses import dataclass

from skeleta.syntax.protocol import ParsedGrammar, Snippet, SourceInfo
lazy from skeleta.syntax.ebnf.builder import score_syntax_tree
lazy from skeleta.syntax.notations.abnf.parsed_grammar import AbnfParsedGrammar
lazy from skeleta.syntax.notations.abnf.parser import parse_abnf

_DEFINITION_PATTERN = r"(?m)^[ \t]*[A-Za-z][\w-]*[ \t]*=(?![=>])"
_DISTINCTIVE_PATTERN = r'=/|%[xdb][0-9A-Fa-f]|%[si]"|[ (]\d*\*\d*[A-Za-z("]| / '
"""Separates ABNF from ISO EBNF and from settings, whose lines also have the form `name = ...`."""


@dataclass(frozen=True)
class AbnfNotation:
    name = "abnf"
    extensions = (".abnf",)
    language_ids = ("abnf",)
    rules = ()
    snippets = (
        Snippet("rule", "A rule", "${1:name} = $0"),
        Snippet("list", "Items with a separator", '${1:items} = ${2:item} *("${3:,}" $2)$0'),
        Snippet("example", "A text that must parse", ";> $0"),
        Snippet("reject", "A text that must not parse", ";> 0 : $0"),
    )
    trigger_characters = ()
    exporter = None

    def score_text(self, text: str) -> float:
        if re.search(_DEFINITION_PATTERN, text) and re.search(_DISTINCTIVE_PATTERN, text):
            return score_syntax_tree(parse_abnf, text)
        return 0.0

    def parse_text(
        self, text: str, info: SourceInfo, previous: ParsedGrammar | None
    ) -> AbnfParsedGrammar:
        return AbnfParsedGrammar(text, previous)


NOTATION = AbnfNotation()
