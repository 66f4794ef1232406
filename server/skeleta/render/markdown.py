"""Markdown generation. User text cannot produce a link, an HTML tag, an icon or emphasis."""

import re

from skeleta.render.control_characters import escape_control_characters

_SPECIAL_CHARACTER = re.compile(
    r"""
      [\\`*_\[\]<>&|~#$@]
    | ^[-+=]                    # a bullet list, or the underline of a heading
    | (?<=\d)[.)](?=\s|$)       # a numbered list
    | :(?=//) | (?<=www)\.      # an autolink
    """,
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED_MESSAGE_PART = re.compile(
    r"""
      (?<![\w`]) `(?P<name>.+?)` (?![\w`'"])
    | (?<!\w) "[^"]*" (?!\w)     # quoted tokens, in which backticks are literal
    """,
    re.VERBOSE,
)
_GENERATED_MARKUP = re.compile(
    r"""
      ^(?P<fence>`{3,})\w*\n (?P<code_block>(?s:.*?)) \n(?P=fence)$
    | \\(?P<escaped>.)
    | (?P<code_span>(?P<backticks>`+) .+? (?P=backticks)(?!`))
    | \*+
    """,
    re.VERBOSE | re.MULTILINE,
)


def escape_text(text: str) -> str:
    """Return one line of Markdown that displays `text` literally."""
    return _escape_special_characters(escape_control_characters(text).lstrip(" "))


def format_code_span(text: str) -> str:
    """Return an inline code span that displays `text`."""
    text = escape_control_characters(text) or " "
    delimiter = _build_delimiter(text, min_length=1)
    # CommonMark strips one space from each end, unless the content is only spaces.
    padding = " " if text.strip(" ") and text.strip("` ") != text else ""
    return f"{delimiter}{padding}{text}{padding}{delimiter}"


def format_code_block(text: str, language: str = "text") -> str:
    """Return a fenced code block that displays `text`, highlighted as `language`."""
    delimiter = _build_delimiter(text, min_length=3)
    return f"{delimiter}{language}\n{text}\n{delimiter}"


def format_message(message: str) -> str:
    """Return a plain-text `message` as Markdown, with its backticked names as code spans."""
    parts = split_message(escape_control_characters(message).lstrip(" "))
    return "".join(
        format_code_span(text) if is_name else _escape_special_characters(text)
        for text, is_name in parts
    )


def split_message(message: str) -> list[tuple[str, bool]]:
    """Return the parts of `message`, each with whether it is a name in backticks."""
    parts = []
    offset = 0
    for match in _QUOTED_MESSAGE_PART.finditer(message):
        if match["name"]:
            parts += [(message[offset : match.start()], False), (match["name"], True)]
            offset = match.end()
    return [*parts, (message[offset:], False)]


def convert_to_plain_text(markdown: str) -> str:
    """Return Markdown from this module without its markup. Code spans keep their backticks."""
    return _GENERATED_MARKUP.sub(
        lambda match: match["code_block"] or match["escaped"] or match["code_span"] or "", markdown
    )


def _escape_special_characters(text: str) -> str:
    return _SPECIAL_CHARACTER.sub(r"\\\g<0>", text)


def _build_delimiter(text: str, min_length: int) -> str:
    """Return a run of at least `min_length` backticks that is longer than every run in `text`."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(min_length, longest_run + 1)
