"""The grammar language of Lark 1.3. Its terminals are opaque tokens with regular expressions.

`parser` reads the statements of one file. `loader` follows imports and `resolver` builds the shared
syntax tree, as `lark.load_grammar` does. `expansion` gives the rules of Lark's LALR(1) parser.
"""

import re
from dataclasses import dataclass

from skeleta.syntax.protocol import Exporter, ParsedGrammar, Snippet, SourceInfo
lazy from skeleta.syntax.notations.lark.exporter import LarkExporter
lazy from skeleta.syntax.notations.lark.parsed_grammar import LarkParsedGrammar
lazy from skeleta.syntax.notations.lark.parser import parse_lark

_DISTINCTIVE_PATTERN = r"(?m)^[ \t]*(?:[?!]*start[ \t]*:[^:=]|%import[ \t]|%ignore[ \t])"


@dataclass(frozen=True)
class LarkNotation:
    """The `Notation` of `.lark` files and of the argument of `Lark`."""

    name = "lark"
    extensions = (".lark",)
    language_ids = ("lark",)
    rules = ()
    snippets = (
        Snippet("rule", "A rule", "${1:name}: $0"),
        Snippet("list", "Items with a separator", '${1:items}: ${2:item} ("${3:,}" $2)*$0'),
        Snippet("ignore", "Ignore whitespace", "%import common.WS\n%ignore WS"),
        Snippet("example", "A text that must parse", "//> $0"),
        Snippet("reject", "A text that must not parse", "//> 0 : $0"),
    )
    trigger_characters = ()

    @property
    def exporter(self) -> Exporter:
        return LarkExporter()

    def score_text(self, text: str) -> float:
        if not re.search(_DISTINCTIVE_PATTERN, text):
            return 0.0
        module = parse_lark(text)
        return 1 - len(module.errors) / max(len(module.statements), 1)

    def parse_text(
        self, text: str, info: SourceInfo, previous: ParsedGrammar | None
    ) -> ParsedGrammar:
        return LarkParsedGrammar(text, info, previous)


NOTATION = LarkNotation()
