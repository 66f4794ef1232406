"""NLTK's notation for feature grammars, as `nltk.FeatureGrammar.fromstring` reads it.

`statements` splits the text, and `reader` parses each statement. `parsed_grammar` presents the
result through the interfaces of `skeleta.syntax.protocol`. Its grammar is a `FeatureGrammar`.
"""

import re
from dataclasses import dataclass
from itertools import islice

from skeleta.syntax.notations.fcfg.rule_info import RULE
from skeleta.syntax.protocol import ParsedGrammar, Snippet, SourceInfo
lazy from skeleta.syntax.notations.fcfg.parsed_grammar import FeatureParsedGrammar

_SNIPPETS = (
    Snippet(
        "agreement",
        "A rule whose children agree",
        "${1:S} -> ${2:NP}[${3:NUM}=?${4:n}] ${5:VP}[$3=?$4]$0",
    ),
    Snippet(
        "words", "A category and its words", "${1:N}[${2:NUM=sg}] -> '${3:owl}' | '${4:mouse}'$0"
    ),
    Snippet("start", "Declare the start symbol", "% start ${1:S}$0"),
    Snippet("example", "A sentence that must parse", "#> $0"),
    Snippet("reject", "A sentence that must not parse", "#> 0 : $0"),
)

_FEATURE_MARKS = {
    "[": re.compile(r"\[(?<=\w\[)\s*(?:[+-][^\W\d]|[^\W\d]\w*\s*=)"),
    "?": re.compile(r"/\?(?<=[\w\]]/\?)\w"),
}
"""Each pattern, by a character that it requires. One alternation would scan ten times slower."""

_QUOTED_TEXT_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|#.*""")
_MAX_EXAMINED_MARKS = 200


def _has_feature_syntax(text: str) -> bool:
    """Return whether a rule of `text` has features, outside its terminals and comments."""
    patterns = [pattern for character, pattern in _FEATURE_MARKS.items() if character in text]
    for pattern in patterns:
        for mark in islice(pattern.finditer(text), _MAX_EXAMINED_MARKS):
            start = mark.start()
            line_start = max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1
            line = text[line_start : mark.end() + 1000].splitlines()[0]
            code = _QUOTED_TEXT_OR_COMMENT.sub("", line)
            if "->" in code and pattern.search(code):
                return True
    return False


@dataclass(frozen=True)
class FeatureNotation:
    """The `Notation` of `nltk.FeatureGrammar.fromstring`."""

    name = "features"
    extensions = (".fcfg",)
    language_ids = ("cfg", "fcfg")
    rules = (RULE,)
    snippets = _SNIPPETS
    trigger_characters = ("'", '"', "[", "=", "?")
    exporter = None

    def score_text(self, text: str) -> float:
        return float(_has_feature_syntax(text))

    def parse_text(
        self, text: str, info: SourceInfo, previous: ParsedGrammar | None
    ) -> ParsedGrammar:
        assert previous is None or isinstance(previous, FeatureParsedGrammar)
        return FeatureParsedGrammar(text, previous)


NOTATION = FeatureNotation()
