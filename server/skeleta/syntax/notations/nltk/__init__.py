"""NLTK's notation for context-free grammars, and the variants of it that people write.

`parser` reads the text incrementally, `errors` explains invalid statements, and `compatibility`
finds what NLTK itself would reject. `parsed_grammar` presents the result through the interfaces of
`skeleta.syntax.protocol`. `edit` changes a file in its own style, and `writer` and `convert`
produce the form that NLTK loads. `operators` reads the files that have EBNF operators.
"""

from dataclasses import dataclass

from skeleta.syntax.notations.nltk.completion import SNIPPETS
from skeleta.syntax.notations.nltk.detection import score_text
from skeleta.syntax.notations.nltk.diagnostics import RULES
from skeleta.syntax.notations.nltk.exporter import NltkExporter
from skeleta.syntax.notations.nltk.parsed_grammar import NltkParsedGrammar
from skeleta.syntax.protocol import ParsedGrammar, SourceInfo
lazy from skeleta.syntax.notations.nltk.operators.parsed_grammar import (
    OperatorParsedGrammar,
    read_operators,
)


@dataclass(frozen=True)
class NltkNotation:
    """The `Notation` of `nltk.CFG.fromstring` and `nltk.PCFG.fromstring`."""

    name = "nltk"
    extensions = (".cfg", ".pcfg", ".gr")
    language_ids = ("cfg",)
    rules = RULES
    snippets = SNIPPETS
    trigger_characters = ("'", '"')
    exporter = NltkExporter()

    def score_text(self, text: str) -> float:
        return score_text(text)

    def parse_text(
        self, text: str, info: SourceInfo, previous: ParsedGrammar | None
    ) -> ParsedGrammar:
        if previous is None or isinstance(previous, NltkParsedGrammar):
            plain = NltkParsedGrammar(text, info, previous)
        else:
            assert isinstance(previous, OperatorParsedGrammar)
            plain = NltkParsedGrammar(text, info, previous.plain)
        has_errors = any(item.errors for _, item in plain.parse_state.tokenized_statements)
        return read_operators(plain, previous) if has_errors else plain


NOTATION = NltkNotation()
