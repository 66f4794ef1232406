"""Grammar files: reading them into one model, and writing changes back.

A file passes through three stages, whose interfaces are in `protocol`:

1. A host (`hosts`) finds the regions of the file that contain a grammar.
2. A notation (`notations`) parses a region into a grammar, a source map and an editor.
3. `Document` combines the two, maps spans to the file, and reads the `directives` in comments.

`registry` selects the host and the notation. Higher layers import from this module only, and do
not depend on any notation's syntax.
"""

from skeleta.syntax.detection import is_grammar_text, mentions_loader
from skeleta.syntax.directives.accepts import format_accept_key
from skeleta.syntax.directives.edits import (
    build_accept_edits,
    build_example_edits,
    build_example_update_edits,
    build_prose_edits,
    build_suppression_edits,
)
from skeleta.syntax.directives.examples import Example
from skeleta.syntax.directives.suppressions import KEEP_CODE
from skeleta.syntax.directives.updates import build_directive_updates, build_inherited_suppressions
from skeleta.syntax.document import Document
from skeleta.syntax.export import (
    ExampleLine,
    collect_export_warnings,
    compute_export_names,
    expand_tokens,
    export_document,
    get_terminal_patterns,
    write,
    write_annotated,
)
from skeleta.syntax.formatting import compute_format_edits, format_document
from skeleta.syntax.protocol import (
    CompletionContext,
    CompletionKind,
    InputToken,
    Notation,
    Printer,
    Semantics,
    Snippet,
    SourceInfo,
    Tokenizer,
)
from skeleta.syntax.registry import (
    get_grammar_extensions,
    get_host_extensions,
    get_notation,
    get_notation_rules,
    get_trigger_characters,
)
from skeleta.syntax.source_file import SourceFile, read, read_source_file
from skeleta.syntax.source_map import (
    Comment,
    Highlight,
    HighlightKind,
    Occurrence,
    OccurrenceRole,
    OriginKind,
    RuleOrigin,
    Statement,
    StatementRole,
    SymbolInfo,
    SymbolKind,
)

__all__ = [
    "KEEP_CODE",
    "Comment",
    "CompletionContext",
    "CompletionKind",
    "Document",
    "Example",
    "ExampleLine",
    "Highlight",
    "HighlightKind",
    "InputToken",
    "Notation",
    "Occurrence",
    "OccurrenceRole",
    "OriginKind",
    "Printer",
    "RuleOrigin",
    "Semantics",
    "Snippet",
    "SourceFile",
    "SourceInfo",
    "Statement",
    "StatementRole",
    "SymbolInfo",
    "SymbolKind",
    "Tokenizer",
    "build_accept_edits",
    "build_directive_updates",
    "build_example_edits",
    "build_example_update_edits",
    "build_inherited_suppressions",
    "build_prose_edits",
    "build_suppression_edits",
    "collect_export_warnings",
    "compute_export_names",
    "compute_format_edits",
    "expand_tokens",
    "export_document",
    "format_accept_key",
    "format_document",
    "get_grammar_extensions",
    "get_host_extensions",
    "get_notation",
    "get_notation_rules",
    "get_terminal_patterns",
    "get_trigger_characters",
    "is_grammar_text",
    "mentions_loader",
    "read",
    "read_source_file",
    "write",
    "write_annotated",
]
