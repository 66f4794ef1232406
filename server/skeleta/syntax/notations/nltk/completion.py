"""What can be typed in a statement. The line is incomplete, so it is matched and not parsed."""

import re

from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.protocol import CompletionContext, CompletionKind, Snippet
from skeleta.text.span import Position, Span

SNIPPETS = (
    Snippet("rule", "A rule", "${1:NP} -> ${2:Det N}$0"),
    Snippet(
        "weighted",
        "Two alternatives with probabilities",
        "${1:NP} -> ${2:Det N} [${3:0.5}] | ${4:N} [${5:0.5}]$0",
    ),
    Snippet("words", "A preterminal and its words", "${1:N} -> '${2:owl}' | '${3:mouse}'$0"),
    Snippet(
        "list", "One or more items, with a separator", "${1:Items} -> ${2:Item} | $1 '${3:,}' $2$0"
    ),
    Snippet("optional", "An item or nothing", "${1:MaybeItem} -> ${2:Item} |$0"),
    Snippet("start", "Declare the start symbol", "%start ${1:S}$0"),
    Snippet("example", "A sentence that must parse", "#> $0"),
    Snippet("reject", "A sentence that must not parse", "#> 0 : $0"),
    Snippet(
        "ignore", "Suppress a diagnostic for the next rule", "# skeleta: ignore[${1:unreachable}]$0"
    ),
)

_ARROW = r"-+>|→|::="
_START_DECLARATION = re.compile(r"\s*%\s*start\s+(\S*)")
_PARTIAL_TOKEN = re.compile(
    rf"""{_ARROW}|'[^']*'?|"[^"]*"?|<\w[^<>|'"]*>?|(?:(?!{_ARROW})[^\s|])+"""
)
_NOT_COMPLETABLE = re.compile(rf"""{_ARROW}|\[.*|'.*'|".*"|<.+>""")
"""An arrow, a weight, or a symbol that is already closed."""

_REMAINDER_BY_OPENER = {
    "'": re.compile(r"[^\s|']*'|[^|#'\"]*(?<=\S)'(?![^\s|])"),
    '"': re.compile(r'[^\s|"]*"|[^|#"]*(?<=\S)"(?![^\s|])'),
    "<": re.compile(r"[^<>|]*(?<![\s-])>"),
}
"""The part of a symbol from the cursor to its closing delimiter, which an item also replaces."""


def get_completion_context(parse_state: NltkParse, position: Position) -> CompletionContext | None:
    """Return what can be typed at `position`, which is not in a comment."""
    line = parse_state.lines[position.line]
    preceding_text = line[: position.column]
    declaration = _START_DECLARATION.fullmatch(preceding_text)
    typed_text = declaration[1] if declaration else _find_partial_symbol(preceding_text)
    if typed_text is None:
        return None
    opener = typed_text[:1]
    start_column, end_column = position.column - len(typed_text), position.column
    if opener in _REMAINDER_BY_OPENER:
        remainder = _REMAINDER_BY_OPENER[opener].match(line, end_column)
        end_column = remainder.end() if remainder else end_column
    span = Span(position.line, start_column, position.line, end_column)
    if opener in ("'", '"'):
        return CompletionContext(CompletionKind.TERMINAL, span, typed_text[1:], quote=opener)
    allows_terminal = not declaration and (typed_text or parse_state.dialect.has_unquoted_terminals)
    return CompletionContext(
        CompletionKind.SYMBOL if allows_terminal else CompletionKind.NONTERMINAL,
        span,
        typed_text.removeprefix("<"),
        allows_statement=not (line[:start_column] + line[end_column:]).strip()
        and parse_state.find_statement_line(position.line) == position.line,
    )


def _find_partial_symbol(text: str) -> str | None:
    """Return the incomplete symbol at the end of `text`, or None if no symbol can be there."""
    tokens = list(_PARTIAL_TOKEN.finditer(text))
    if not tokens or tokens[-1].end() < len(text):
        return ""
    last_token = tokens[-1][0]
    return None if _NOT_COMPLETABLE.fullmatch(last_token) else last_token
