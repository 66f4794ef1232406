"""Escaping of characters that a terminal or an XML parser would interpret instead of display."""

import re

_CONTROL_CHARACTER = re.compile(
    "["
    "\x00-\x1f\x7f-\x9f\u2028\u2029"  # C0 and C1 controls, line and paragraph separators
    "\u202a-\u202e\u2066-\u2069"  # bidirectional embeddings, overrides and isolates
    "\ud800-\udfff\ufffe\uffff"  # invalid in UTF-8 or in XML
    "]"
)


def escape_control_characters(text: str) -> str:
    """Return `text` as one line, with each control character replaced by its Python escape."""
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match.group())[1:-1], text)
