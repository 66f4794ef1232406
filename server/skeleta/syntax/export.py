"""Writing a grammar or a document in the canonical form of a notation."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from skeleta.diagnostics import SYNTAX_ERROR_CODE
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Terminal
from skeleta.syntax.directives.examples import format_example
from skeleta.syntax.document import Document
from skeleta.syntax.protocol import Exporter, PatternGrammar, SourceInfo, TokenExpansion
from skeleta.syntax.registry import DEFAULT_NOTATION_NAME, get_notation


class ExampleLine(NamedTuple):
    """An example to write. `sentence` is in the one-line form of the target notation."""

    sentence: str
    start: str | None
    must_parse: bool


def write(grammar: Grammar, notation: str = DEFAULT_NOTATION_NAME) -> str:
    """Return the text of `grammar`, with its rules in order.

    Args:
        grammar: The grammar. `collect_export_warnings` lists what has to change in it.
        notation: The name of the notation to write.

    Raises:
        SkeletaError: The notation cannot spell one of the terminals.

    Example:
        >>> print(write(read("S → owls hoot").grammar), end="")
        %start S
        S -> 'owls' 'hoot'
    """
    return _get_exporter(notation).write_grammar(grammar)


def write_annotated(
    grammar: Grammar,
    notation: str,
    comments: Mapping[str, Sequence[str]],
    examples: Sequence[ExampleLine],
) -> str:
    """Return `write(grammar, notation)`, with `comments` above their nonterminals, and `examples`.

    The comments of a name without a definition precede the next name that has one.

    Raises:
        SkeletaError: The notation cannot spell a terminal, or the text exceeds one of its limits.
    """
    text = write(grammar, notation)
    parsed = get_notation(notation).parse_text(text, SourceInfo(notation=notation), None)
    if errors := parsed.compute_diagnostics(SYNTAX_ERROR_CODE):
        raise SkeletaError(f"cannot write the grammar as `{notation}`: {errors[0].message}")
    renames = compute_export_names(grammar, notation)
    lines = text.split("\n")[:-1]
    pending_lines: list[str] = []
    for name, comment_lines in comments.items():
        pending_lines += map(parsed.printer.format_comment, comment_lines)
        if rule_indices := parsed.grammar.rule_indices_by_lhs.get(renames.get(name, name)):
            line = parsed.source_map.get_statement_start(rule_indices[0]).line
            lines[line] = "\n".join([*pending_lines, lines[line]])
            pending_lines = []
    lines += pending_lines
    if examples:
        lines.append("")
    for sentence, start, must_parse in examples:
        lines.append(
            format_example(parsed, sentence, start and renames.get(start, start), must_parse)
        )
    return "".join(f"{line}\n" for line in lines)


def get_terminal_patterns(document: Document) -> Mapping[Terminal, str]:
    """Return the regular expression of each terminal that `document` defines by one."""
    return document.parsed.terminal_patterns if isinstance(document.parsed, PatternGrammar) else {}


def expand_tokens(document: Document, grammar: Grammar) -> TokenExpansion:
    """Return `grammar` with rules for the text of its tokens, if `document` has patterns for them.

    Raises:
        SkeletaError: Rules cannot express one of the patterns.
    """
    if isinstance(document.parsed, PatternGrammar):
        return document.parsed.expand_tokens(grammar)
    return TokenExpansion(grammar, [])


def export_document(
    document: Document,
    weights: Mapping[int, Fraction | None] | None = None,
    notation: str = DEFAULT_NOTATION_NAME,
) -> str:
    """Return the grammar of `document` in `notation`, with comments where they can be preserved.

    Args:
        document: The grammar to convert.
        weights: New weights by rule index. A weight that None removes is preserved as a comment.
        notation: The name of the notation to write.

    Raises:
        GrammarSyntaxError: `document` has a syntax error.
    """
    document.require_no_syntax_errors()
    text = _get_exporter(notation).convert_text(document.parsed, weights or {})
    return text if document.region.is_entire_file else text.strip("\n") + "\n"


def collect_export_warnings(grammar: Grammar, notation: str = DEFAULT_NOTATION_NAME) -> list[str]:
    """Return a message for each way in which `write` changes `grammar`."""
    return _get_exporter(notation).collect_warnings(grammar)


def compute_export_names(grammar: Grammar, notation: str = DEFAULT_NOTATION_NAME) -> dict[str, str]:
    """Return the name that `write` uses for each nonterminal that `notation` cannot spell."""
    return _get_exporter(notation).compute_renames(grammar)


def _get_exporter(name: str) -> Exporter:
    if (exporter := get_notation(name).exporter) is None:
        raise SkeletaError(f"skeleta cannot write grammars in the notation `{name}`")
    return exporter
