"""Finds out whether a Lark grammar is used with the LALR(1) parser. No code is executed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from skeleta.errors import SkeletaError
from skeleta.syntax.imports import get_source_directory, load_import
from skeleta.syntax.protocol import SourceInfo
from skeleta.syntax.source_map import Comment

_PARSER_ARGUMENT = re.compile(r"""\bparser\s*=\s*["'](lalr|earley|cyk)["']""")
_MAX_PYTHON_FILES = 100


def is_used_with_lalr(info: SourceInfo, comments: Sequence[Comment]) -> bool:
    """Consult the call that the text is in, a comment, and then Python files next to the file."""
    if info.loader or info.parser:
        return info.parser == "lalr"
    for comment in comments:
        if match := _PARSER_ARGUMENT.fullmatch(comment.text.strip()):
            return match[1] == "lalr"
    if info.path is None:
        return False
    quoted_name = re.compile(rf"""["'/]{re.escape(info.path.name)}["']""")
    for path in islice(sorted(get_source_directory(info).glob("*.py")), _MAX_PYTHON_FILES):
        with suppress(SkeletaError):
            python_file = load_import(path)
            text = python_file.text if python_file else ""
            if quoted_name.search(text) and set(_PARSER_ARGUMENT.findall(text)) == {"lalr"}:
                return True
    return False
