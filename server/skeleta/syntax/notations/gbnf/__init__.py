"""GBNF, the notation with which llama.cpp constrains a model. Its terminals are characters."""

import re
from dataclasses import dataclass

from skeleta.syntax.notations.gbnf.rules import RULES
from skeleta.syntax.protocol import Exporter, ParsedGrammar, Snippet, SourceInfo
lazy from skeleta.syntax.notations.gbnf.exporter import GbnfExporter
lazy from skeleta.syntax.notations.gbnf.parsed_grammar import GbnfParsedGrammar

_ROOT_PATTERN = r"(?<![^\r\n])[ \t]*root[ \t]*::="
_ROOT_SCORE = 1.5
"""Exceeds the score of a notation in which every line is valid."""


@dataclass(frozen=True)
class GbnfNotation:
    name = "gbnf"
    extensions = (".gbnf",)
    language_ids = ("gbnf",)
    rules = RULES
    snippets = (
        Snippet("rule", "A rule", "${1:name} ::= $0"),
        Snippet("list", "Items with a separator", '${1:items} ::= ${2:item} ("${3:,}" $2)*$0'),
        Snippet("example", "A text that must parse", "#> $0"),
        Snippet("reject", "A text that must not parse", "#> 0 : $0"),
    )
    trigger_characters = ()

    @property
    def exporter(self) -> Exporter:
        return GbnfExporter()

    def score_text(self, text: str) -> float:
        """Many GBNF lines are valid BNF with another meaning, so a rule for `root` decides.

        GBNF has no single quotes, which BNF in NLTK's style has.
        """
        is_gbnf = re.search(_ROOT_PATTERN, text) and not re.search(r"::=[\w \t|-]*'", text)
        return _ROOT_SCORE if is_gbnf and re.search(r'["\[]', text) else 0.0

    def parse_text(
        self, text: str, info: SourceInfo, previous: ParsedGrammar | None
    ) -> GbnfParsedGrammar:
        return GbnfParsedGrammar(text, info, previous)


NOTATION = GbnfNotation()
