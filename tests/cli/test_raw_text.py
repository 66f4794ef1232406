"""Commands on a notation whose sentences are raw text, and `--start` on every command."""

import pytest
from inline_snapshot import snapshot

GRAMMAR = 'root ::= line+\nline ::= ("#" | " ")? [a-c]+ "\\n"\n'


@pytest.fixture
def path(write_file):
    return write_file("g.gbnf", GRAMMAR)


def test_parse_draws_characters_as_one_leaf(run_skeleta, path):
    assert run_skeleta("parse", path, "-", stdin=" abc\n").stdout == snapshot("""\
1 tree

 root
   │
 line
   │
␣abc\\n
""")


def test_parse_marks_failing_character(run_skeleta, path):
    assert run_skeleta("parse", path, "ab\ncd\n").stdout == snapshot("""\
ab\\ncd\\n
     ^
no parse: "d" cannot come after "ab\\nc"
  What can come after "c": `[\\na-c]`
  g.gbnf:2: `line ::= ("#" | " ")? [a-c]+ "\\n"` has read "c", and needs `"\\n"` next

The closest sentence that parses: $'ab\\nca\\n'
   root
  ┌──┴──┐
line  line
  │     │
ab\\n  ca\\n
""")


def test_generated_sentences_read_back(run_skeleta, write_file):
    path = write_file("h.gbnf", 'root ::= "#"? " "? "1 :"? "\\n"?\n')
    lines = run_skeleta("generate", path, "-n", 16).stdout
    texts = run_skeleta("generate", path, "-n", 16, "--format", "json").stdout
    result = run_skeleta("parse", path, "--sentences", "-", "--format", "json", stdin=lines)
    assert result.exit_code == 0
    assert [line.split('", "')[0] for line in result.stdout.splitlines()] == [
        line.split('", "')[0] for line in texts.splitlines()
    ]


def test_ambiguity_text_is_sentence_for_parse(run_skeleta, write_file):
    path = write_file("h.abnf", "a = *WSP CRLF *WSP *WSP\n")
    text = run_skeleta("ambiguity", path, "--format", "json").json["text"]
    assert (text[:2], run_skeleta("parse", path, text, "--format", "json").json["count"]) == (
        "\r\n",
        "2",
    )


@pytest.mark.parametrize(
    "command", ["check", "info", "minimize", "ambiguity", "generate", "convert", "diagram"]
)
def test_start_option_replaces_missing_root(run_skeleta, write_file, command):
    path = write_file("h.gbnf", 'top ::= "a" top?\n')
    assert run_skeleta(command, path).exit_code in (1, 2)
    assert run_skeleta(command, path, "--start", "top").exit_code == 0
    assert "cannot start from `tpo`" in run_skeleta(command, path, "--start", "tpo").stderr


def test_convert_declares_start_option(run_skeleta):
    result = run_skeleta("convert", "-", "--start", "B", stdin="A -> B\nB -> 'b'\n")
    assert result.stdout == "%start B\nA -> B\nB -> 'b'\n"


def test_minimize_prints_own_notation_with_valid_names(run_skeleta, write_file):
    path = write_file("h.gbnf", 'root ::= (x | y)+ [^a]\nx ::= "x" | "v"\ny ::= "y" | "w"\n')
    assert run_skeleta("minimize", path).stdout == snapshot("""\
root ::= (x-or-y)+ [^a]
x-or-y ::= "x" | "v" | "y" | "w"
""")


def test_train_refuses_notation_without_weights(run_skeleta, path):
    assert run_skeleta("train", path, "--sentences", "-", stdin="a").stderr == snapshot(
        "skeleta: cannot train a grammar whose notation or operators have no weights: convert it to NLTK's notation first, with `skeleta convert`\n"
    )
