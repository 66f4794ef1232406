"""The interfaces that a host and a notation implement.

A host finds the regions of a file that contain a grammar. A notation parses the text of one region.
All spans and edits of a notation are relative to that text: `Document` maps them to the file.
"""

from skeleta.syntax.protocol.completion import CompletionContext, CompletionKind, Snippet
from skeleta.syntax.protocol.editor import Editor, FeatureRenamer, Printer
from skeleta.syntax.protocol.host import Host, Region, SourceInfo, UnreadableRegion
from skeleta.syntax.protocol.notation import (
    Exporter,
    ImportingGrammar,
    InputToken,
    Notation,
    ParsedGrammar,
    PatternGrammar,
    Precision,
    Semantics,
    TokenExpansion,
    Tokenizer,
)

__all__ = [
    "CompletionContext",
    "CompletionKind",
    "Editor",
    "Exporter",
    "FeatureRenamer",
    "Host",
    "ImportingGrammar",
    "InputToken",
    "Notation",
    "ParsedGrammar",
    "PatternGrammar",
    "Precision",
    "Printer",
    "Region",
    "Semantics",
    "Snippet",
    "SourceInfo",
    "TokenExpansion",
    "Tokenizer",
    "UnreadableRegion",
]
