"""The core rules of RFC 5234, Appendix B.1, which every grammar can use without defining them.

None refers to another, so a grammar that defines `CR` or `digit` does not change the rest.
"""

from skeleta.grammar.characters import merge_ranges
from skeleta.syntax.ebnf import ast
from skeleta.syntax.notations.abnf.printer import format_numeric_ranges
from skeleta.syntax.source_map import OriginKind
from skeleta.text.span import Span

_RANGES_BY_NAME = {
    "ALPHA": ["AZ", "az"],
    "BIT": ["01"],
    "CHAR": ["\x01\x7f"],
    "CR": ["\r"],
    "CTL": ["\x00\x1f", "\x7f"],
    "DIGIT": ["09"],
    "DQUOTE": ['"'],
    "HEXDIG": ["09", "AF", "af"],
    "HTAB": ["\t"],
    "LF": ["\n"],
    "OCTET": ["\x00\xff"],
    "SP": [" "],
    "VCHAR": ["!~"],
    "WSP": [" ", "\t"],
}
"""The rules that match one character. A string is the first and last character of a range."""

CORE_RULE_NAMES = frozenset({*_RANGES_BY_NAME, "CRLF", "LWSP"})


def build_core_definition(name: str, span: Span) -> ast.Definition:
    """Return the definition of the core rule `name`, located at its first use, `span`."""

    def build_class(class_name: str) -> ast.CharacterClass:
        ranges = merge_ranges((ord(ends[0]), ord(ends[-1])) for ends in _RANGES_BY_NAME[class_name])
        return ast.CharacterClass(ranges, format_numeric_ranges(ranges), span)

    line_end = ast.Literal("\r\n", "%x0D.0A", span)
    item: ast.Expression
    if name == "CRLF":
        item = line_end
    elif name == "LWSP":
        space = build_class("WSP")
        alternatives = ast.Alternative((space,), span), ast.Alternative((line_end, space), span)
        item = ast.Repeat(ast.Group(alternatives, span), 0, None, span, prefix="*")
    else:
        item = build_class(name)
    alternative = ast.Alternative((item,), span)
    return ast.Definition(name, span, span, (alternative,), span, OriginKind.IMPORTED)
