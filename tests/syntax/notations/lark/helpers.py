"""A sample and helpers for the tests of Lark grammars."""

import lark

from skeleta.parsing import parse
from skeleta.syntax import SourceInfo, read_source_file

SAMPLE = r"""// A list.
?start: "[" [_separated{value, ","}] "]" -> array
      // Between alternatives.
      | pair~1..2
value.2: NUMBER | STRING | "nil"i | start  # A value.
!pair: KEY ":" value? \
    (";" | SEMICOLONS)
_separated{item, separator}: item (separator item)*
%extend value: "<" MARK ">"
KEY: LETTER+ ("0".."9")?
SEMICOLONS.2: /;;+/
COLON: ":"
%declare MARK
%import common (NUMBER, LETTER, WS)
%import common.ESCAPED_STRING -> STRING
%ignore WS
//value> 12.5
"""


def read_lark(text, **options):
    return read_source_file(text, SourceInfo(notation="lark", **options)).get_document()


def is_accepted(document, text):
    return parse(document.grammar, document.tokenizer.split_sentence(text)).accepted


def is_accepted_by_lark(parser, text):
    try:
        parser.parse(text)
    except lark.UnexpectedInput:
        return False
    return True
