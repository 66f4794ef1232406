"""Commands that write a file change no byte outside their edit, whatever its encoding."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

# Each alphabet has characters whose bytes are whitespace, quotes or syntax in another encoding.
ALPHABETS = {
    "cp1252": "…“”‘’€œéàßÅ",
    "cp866": "ЕаБНПРЭСТУФн",
    "cp1251": "…“”ЃЌЏђќсоваЁ",
    "shift_jis": "あュポ表ソ能ー　ゼ、",
}

# The arguments, the input lines and the expected lines. Each placeholder is a random text.
CASES = {
    "format": (
        ["format"],
        ["# {0}", "S->A|'{1}'  # {2}", "A->'{3}'", "#{2}"],
        ["# {0}", "S -> A | '{1}'  # {2}", "A -> '{3}'", "#{2}"],
    ),
    "fix": (
        ["check", "--fix", "--budget", "0"],
        ["# {0}", "S ->  '{1}' |  A", "S -> A", "A -> '{3}'", "#{2}"],
        ["# {0}", "S ->  '{1}' |  A", "A -> '{3}'", "#{2}"],
    ),
    "minimize": (
        ["minimize", "--write"],
        ["# {0}", "S ->  A '{1}'  B # {2}", "A -> '{3}'", "B -> '{3}'", "#{2}"],
        ["# {0}", "S ->  A '{1}'  A # {2}", "A -> '{3}'", "#{2}"],
    ),
}


@pytest.mark.parametrize("encoding", ALPHABETS)
@pytest.mark.parametrize("case", CASES)
@given(data=st.data(), line_end=st.sampled_from(["\n", "\r\n"]), names_encoding=st.booleans())
def test_writing_command_changes_only_edited_bytes(
    run_skeleta, case, encoding, data, line_end, names_encoding
):
    arguments, input_lines, expected_lines = CASES[case]
    texts = data.draw(st.tuples(*[st.text(ALPHABETS[encoding], min_size=1, max_size=6)] * 4))

    def encode_lines(lines):
        return "".join(line.format(*texts) + line_end for line in lines).encode(encoding)

    (path := Path("g.cfg")).write_bytes(encode_lines(input_lines))
    result = run_skeleta(*arguments, path, *(["--encoding", encoding] if names_encoding else []))
    assert result.exit_code == 0, result.stderr
    assert path.read_bytes() == encode_lines(expected_lines)


@pytest.mark.parametrize("encoding", ALPHABETS)
@pytest.mark.parametrize("arguments", [["format"], ["check", "--fix", "--budget", "0"]])
@given(data=st.data())
def test_writing_command_keeps_unquoted_words_intact(run_skeleta, arguments, encoding, data):
    """Under the guessed encoding these words may be syntax errors. Then nothing is written."""
    letters = [character for character in ALPHABETS[encoding] if character.isalpha()]
    words = data.draw(st.lists(st.text(letters, min_size=2, max_size=4), min_size=2, unique=True))
    (path := Path("g.cfg")).write_bytes(f"S->{' | '.join(words)}\n".encode(encoding))
    run_skeleta(*arguments, path)
    assert re.findall(r"[^\0-\x7f]+", path.read_bytes().decode(encoding)) == words


def test_format_keeps_windows_1252_ellipsis(run_skeleta, write_file):
    path = write_file("g.cfg", "S->'a'\n# und so weiter…\n", "cp1252")
    assert run_skeleta("format", path).exit_code == 0
    assert path.read_bytes() == b"S -> 'a'\n# und so weiter\x85\n"


def test_format_keeps_encoding_of_standard_input(run_skeleta):
    result = run_skeleta("format", "-", stdin="S->'a'\n# сова\n".encode("cp1251"))
    assert result.stdout_bytes == "S -> 'a'\n# сова\n".encode("cp1251")


def test_format_rejects_split_of_shift_jis_character(run_skeleta, write_file):
    path = write_file("g.cfg", "S -> ポスト\n", "shift_jis")
    assert run_skeleta("format", path).exit_code == 2
    assert path.read_bytes().decode("shift_jis") == "S -> ポスト\n"


NOTEBOOK_TEMPLATE = (
    '{{"cells": [{{"cell_type": "markdown", "source": ["<\\/b> \\ud83d\\ude00 é"]}},\r\n'
    '  {{"cell_type": "code", "metadata": {{"scale": 1.0}},\r\n'
    '   "source": ["g = CFG.fromstring(\\"S -> \'\\u00e9\'{}\\")"]}}], "nbformat": 4}}'
)


@pytest.mark.parametrize(
    ("name", "encoding", "template", "item"),
    [
        (
            "g.y",
            "cp1252",
            '%{{\r\n/* Größe… */  \r\n%}}\r\n%%\r\ns: a | error {{ puts("été…  "); }} ;\r\n'
            "a: 'a'{} ;\r\n%%\r\nint   main() {{}}  /* € à */\r\n",
            "'a'",
        ),
        ("g.lark", "shift_jis", '// 表示ソース\nstart: "x"{}   // 能\n%ignore  " "\n', '"x"'),
        ("g.abnf", "cp866", '; Привет а\r\ns = "1"{}  ; Е\r\n', '"1"'),
        ("g.gbnf", "utf-8-sig", '# café\nroot ::= "x"{}\n', '"x"'),
        (
            "g.py",
            "koi8-r",
            "# coding: koi8-r\r\ng = CFG.fromstring(\"S -> 'кот'{}\")  # да\nprint( 1 )   \r\n",
            "'кот'",
        ),
        ("g.ipynb", "utf-8", NOTEBOOK_TEMPLATE, "'\\u00e9'"),
    ],
)
@pytest.mark.parametrize("arguments", [["format"], ["check", "--fix"], ["minimize", "--write"]])
def test_writing_command_changes_only_edited_bytes_in_each_notation(
    run_skeleta, write_file, arguments, name, encoding, template, item
):
    """`item` is repeated as a duplicate alternative, without the space before it."""
    separator = "/" if name == "g.abnf" else "|"
    path = write_file(name, template.format(f" {separator}{item}"), encoding)
    result = run_skeleta(*arguments, path)
    expected = template.format(f" {separator} {item}" if arguments == ["format"] else "")
    assert (result.exit_code, path.read_bytes()) == (0, expected.encode(encoding))
