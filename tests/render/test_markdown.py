from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from skeleta.render import escape_control_characters, markdown

FRAGMENTS = [*"\\`*_[]()<>&|~#!-+=.: \n1a", "``", "```", "<b>", "](command:x)", "&amp;", "    "]
MARKUP_TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def parse_paragraph(source):
    """Return the (type, content) inline tokens of `source`, which must be one paragraph."""
    tokens = PARSER.parse(source)
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    return [(child.type, child.content) for child in tokens[1].children]


@given(MARKUP_TEXTS.filter(str.strip))
def test_escape_text_produces_only_text(text):
    expected = escape_control_characters(text).strip(" ")
    assert parse_paragraph(markdown.escape_text(text)) == [("text", expected)]


def test_escape_text_disables_autolinks_and_icons():
    assert markdown.escape_text("http://www.x $(bug) a@b") == r"http\://www\.x \$(bug) a\@b"


@given(MARKUP_TEXTS.filter(str.strip))
def test_format_code_span_produces_one_span(text):
    expected = escape_control_characters(text)
    assert parse_paragraph(markdown.format_code_span(text)) == [("code_inline", expected)]


@given(MARKUP_TEXTS)
def test_format_code_block_produces_one_block(text):
    [block] = PARSER.parse(markdown.format_code_block(text))
    assert block.content == text + "\n"


@given(MARKUP_TEXTS, MARKUP_TEXTS)
def test_format_message_produces_only_text_and_code(name, text):
    tokens = parse_paragraph(markdown.format_message(f"No `{name}` in {text}"))
    assert {token_type for token_type, _ in tokens} <= {"text", "code_inline"}


def test_format_message_allows_backticks_in_names():
    assert parse_paragraph(markdown.format_message("`'``'` or `NP`.")) == [
        ("code_inline", "'``'"),
        ("text", " or "),
        ("code_inline", "NP"),
        ("text", "."),
    ]


def test_format_message_keeps_backticks_in_quoted_tokens():
    message = 'In "`` a ``", `S` repeats.'
    assert parse_paragraph(markdown.format_message(message)) == [
        ("text", 'In "`` a ``", '),
        ("code_inline", "S"),
        ("text", " repeats."),
    ]
