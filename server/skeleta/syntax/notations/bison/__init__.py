"""The grammar files of GNU Bison and POSIX Yacc. Code in C, C++, D or Java is opaque text.

`lexer` and `parser` follow `scan-gram.l` and `parse-gram.y` of Bison 3.8. `declarations` reads the
directives into a `symbols.SymbolTable`, and `parsed_grammar` presents the result.
"""

import re
from dataclasses import dataclass

from skeleta.syntax.protocol import ParsedGrammar, Snippet, SourceInfo
lazy from skeleta.syntax.notations.bison.parsed_grammar import BisonParsedGrammar

_SECTION_SEPARATOR = re.compile(r"^%%[ \t\r]*$", re.MULTILINE)


@dataclass(frozen=True)
class BisonNotation:
    """The `Notation` of `.y` files."""

    name = "bison"
    extensions = (".y", ".yy", ".ypp")
    language_ids = ("bison", "yacc")
    rules = ()
    snippets = (
        Snippet("rule", "A rule with two alternatives", "${1:name}:\n  ${2:a}\n| ${3:b}\n;"),
        Snippet("list", "A left-recursive list", "${1:list}:\n  %empty\n| $1 ${2:item}\n;"),
    )
    trigger_characters = ()
    exporter = None

    def score_text(self, text: str) -> float:
        return 1.0 if "%%" in text and _SECTION_SEPARATOR.search(text) else 0.0

    def parse_text(
        self, text: str, info: SourceInfo, previous: ParsedGrammar | None
    ) -> ParsedGrammar:
        assert previous is None or isinstance(previous, BisonParsedGrammar)
        return BisonParsedGrammar(text, previous)


NOTATION = BisonNotation()
