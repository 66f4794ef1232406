import pytest

from skeleta.syntax import format_document, read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "\n  # c  \n% start S\n\n\n\n S->A|'a  b'   # d\n|  B \\\n C;\n1.0\tA  -->  'x'\n\n",
            "# c\n%start S\n\n\nS -> A | 'a  b'  # d\n   | B \\\n     C ;\n1.0 A --> 'x'\n",
        ),
        ("S  -> 'a'\r\n", "S -> 'a'\r\n"),
        ("S  -> 'a", "S  -> 'a"),
        ("S  -> 'a'\n \\", "S -> 'a'\n\\"),
    ],
    ids=["layout", "line_end", "syntax_error", "final_backslash"],
)
def test_formatter_normalizes_layout(text, expected):
    assert format_document(read(text)) == expected


@pytest.mark.parametrize(
    ("template", "encoding", "content"),
    [
        ("# und so weiter{}\nS{}-> 'a'\n", "cp1252", "…"),
        ("T -> 'b'  # {}\nS{}-> 'a'\n", "cp866", "да"),
        ("T -> {} b\nS{}-> T\n", "cp1251", "а…"),
        ("#> {}\nS{}-> 'a'\n", "shift_jis", "あ"),
        ("T -> b \\\n     {}\nS{}-> T\n", "shift_jis", "あ"),
    ],
)
def test_formatter_preserves_bytes_that_latin_1_decodes_as_whitespace(template, encoding, content):
    data = template.format(content, "   ").encode(encoding)
    formatted = format_document(read(data.decode("latin-1")))
    assert formatted.encode("latin-1") == template.format(content, " ").encode(encoding)


@pytest.mark.parametrize("character", "\u0085\u00a0\u2028\u3000\u200b\x0c\x1f")
def test_formatter_removes_only_spaces_and_tabs(character):
    text = "S -> 'a@'  # b@\n@\n@# c\nS -> 'd'@'e'@\n".replace("@", character)
    assert format_document(read(f"  {text}")) == text
