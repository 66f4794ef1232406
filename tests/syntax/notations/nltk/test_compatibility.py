from pathlib import PurePath

import nltk
import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from skeleta.syntax import SourceInfo, read, read_source_file
from tests.syntax.spellings import (
    FRAGMENT_TEXTS,
    generate_spelled_grammars,
    read_with_nltk,
    round_weights,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S->'a'", snapshot("NLTK would refuse this file: it needs a space before `->`")),
        ("S → 'a'", snapshot("NLTK would refuse this file: its only arrow is `->`, not `→`")),
        (
            "S -> a",
            snapshot(
                "NLTK would misread this file: it reads unquoted terminals as nonterminals: `a`"
            ),
        ),
        (
            "S -> 'a' | ε",
            snapshot(
                "NLTK would misread this file: it reads `ε` as a nonterminal; an empty alternative has no symbol"
            ),
        ),
        (
            "S -> 'a' // c",
            snapshot(
                "NLTK would misread this file: it reads only comments that start with `#` and are on their own line"
            ),
        ),
        (
            "S -> 'a'\nS -> 'b' \\",
            snapshot("NLTK would misread this file: it drops a last rule that ends in `\\`"),
        ),
        (
            "S -> 'a' [1e0]",
            snapshot(
                "NLTK would refuse this file: it reads a weight only as a plain decimal in square brackets, not `[1e0]`"
            ),
        ),
        (
            "S -> 'a'\n | 'b'",
            snapshot(
                "NLTK would refuse this file: a rule continues on the next line only after a `\\`"
            ),
        ),
        (
            "S ->\n | 'a'\n | 'b'",
            snapshot(
                "NLTK would refuse this file: it needs a `\\` before this line. Here an arrow followed by a line that starts with `|` is read as an empty first alternative"
            ),
        ),
        (
            "\ufeffS -> 'a'",
            snapshot("NLTK would refuse this file: there is an invisible character here"),
        ),
        (
            "S -> a ;\nS -> b ;\nS -> c",
            snapshot(
                "NLTK would refuse this file: it needs quotes around terminals. Here a final `;` is read as a terminal, because some rules have none"
            ),
        ),
        (
            "S -> a = b\n" * 10 + "S -> a | b",
            snapshot(
                "NLTK would refuse this file: it needs quotes around terminals. Here the only `|` in the file is read as a separator, not as a terminal"
            ),
        ),
    ],
)
def test_nltk_syntax_names_first_deviation(text, expected):
    (diagnostic,) = read(text).get_diagnostics("nltk-syntax")
    assert diagnostic.message == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "1 S -> NP VP\n2 NP -> 'owls'\n3 NP -> 'mice'\n4 VP -> 'hoot'",
            snapshot(
                "NLTK would refuse this file: it has no rule numbers. Here `1` is read as a rule number, not as a weight"
            ),
        ),
        (
            "S → A\n(2) A → 'a'\n(3) A → 'b'",
            snapshot(
                "NLTK would refuse this file: it has no rule numbers. Here `(2)` is read as a rule number, not as a weight"
            ),
        ),
        (
            "3 S -> 'a'\n1 S -> 'b'",
            snapshot(
                "NLTK would refuse this file: it allows nothing before a rule. Here `3` is read as a weight, not a rule number"
            ),
        ),
        (
            "S → 'a' S | lambda",
            snapshot(
                "NLTK would refuse this file: it does not read `lambda` as empty. Here `lambda` is read as the empty alternative"
            ),
        ),
        (
            "S\nS -> 'a'",
            snapshot(
                "NLTK would refuse this file: it needs `%start` before the name. Here `S` is read as the start symbol"
            ),
        ),
        (
            "S -> a 0.5 | b 0.5",
            snapshot(
                "NLTK would refuse this file: it reads a weight only as a plain decimal in square brackets. Here `0.5` is read as a weight, not as a terminal"
            ),
        ),
        (
            'root ::= "a" [01]',
            snapshot(
                "NLTK would refuse this file: it does not read BNF with character classes. Here `[01]` is read as a weight, not as a character class"
            ),
        ),
    ],
)
def test_guessed_reading_is_stated_first_and_makes_fix_unsafe(text, expected):
    document = read(text)
    (diagnostic,) = document.get_diagnostics("nltk-syntax")
    assert diagnostic.message == expected
    assert diagnostic.message.endswith(document.assumptions[0])
    assert [fix.safe for fix in diagnostic.fixes] == [False]


@pytest.mark.parametrize("text", ["S → 'a' | ε", "0.5 S -> 'a'\n0.5 S -> 'b'", "S -> 'a' (1)"])
def test_unambiguous_spelling_has_safe_fix(text):
    document = read(text)
    (diagnostic,) = document.get_diagnostics("nltk-syntax")
    assert (document.assumptions, [fix.safe for fix in diagnostic.fixes]) == ((), [True])


def read_saved_file(name, text, encoding):
    return read_source_file(text, SourceInfo(PurePath(name), encoding=encoding)).get_document()


def load_with_nltk(directory, name, data, monkeypatch):
    """Return the terminals that `nltk.data.load` reads from `data`, or None if it refuses it."""
    (directory / name).write_bytes(data)
    monkeypatch.setattr(nltk.data, "path", [str(directory)])
    try:
        grammar = nltk.data.load(name, cache=False)
    except ValueError:
        return None
    symbols = [symbol for production in grammar.productions() for symbol in production.rhs()]
    return [symbol for symbol in symbols if isinstance(symbol, str)]


@pytest.mark.parametrize(
    ("name", "text", "encoding", "expected"),
    [
        (
            "a.cfg",
            "S -> 'a' [1.0]\n",
            "utf-8",
            snapshot(
                "NLTK would refuse this file: it reads weights only in a `.pcfg` file: rename the file"
            ),
        ),
        (
            "a.pcfg",
            "S -> 'a'\n",
            "utf-8",
            snapshot(
                "NLTK would refuse this file: it needs weights in a `.pcfg` file: add them, or rename the file to `.cfg`"
            ),
        ),
        (
            "a.cfg",
            "# c\nS -> 'a'\n",
            "utf-8-sig",
            snapshot(
                "NLTK would refuse this file: it does not skip a byte order mark: save the file as UTF-8 without BOM"
            ),
        ),
        (
            "a.cfg",
            "S -> 'a'\n",
            "utf-16",
            snapshot(
                "NLTK would refuse this file: it does not decode UTF-16: save the file as UTF-8"
            ),
        ),
        (
            "a.cfg",
            "S -> 'a'\n",
            "utf-16-be",
            snapshot(
                "NLTK would refuse this file: it does not decode UTF-16: save the file as UTF-8"
            ),
        ),
        (
            "a.cfg",
            "S -> A\rA -> 'a'\r",
            "utf-8",
            snapshot(
                "NLTK would refuse this file: it does not end a line at a carriage return: save the file with LF or CRLF"
            ),
        ),
        (
            "a.cfg",
            "S -> 'a'\n# c\rS -> 'b'\n",
            "utf-8",
            snapshot(
                "NLTK would misread this file: it does not end a line at a carriage return: save the file with LF or CRLF"
            ),
        ),
        (
            "a.cfg",
            "S -> 'œuf'\n",
            "cp1252",
            snapshot(
                "NLTK would misread this file: it decodes cp1252 as Latin-1, which changes `œuf`: save the file as UTF-8"
            ),
        ),
        (
            "a.cfg",
            "S -> 'сова'\n",
            "cp1251",
            snapshot(
                "NLTK would misread this file: it decodes cp1251 as Latin-1, which changes `сова`: save the file as UTF-8"
            ),
        ),
    ],
)
def test_nltk_syntax_reports_file_that_nltk_does_not_load_alike(
    tmp_path, monkeypatch, name, text, encoding, expected
):
    document = read_saved_file(name, text, encoding)
    (diagnostic,) = document.get_diagnostics("nltk-syntax")
    assert diagnostic.message == expected
    assert diagnostic.fixes == ()
    nltk_words = load_with_nltk(tmp_path, name, text.encode(encoding), monkeypatch)
    assert nltk_words != [terminal.word for terminal in document.grammar.terminals]
    assert (nltk_words is None) == (document.load_error is not None)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.cfg", "S -> A\r\nA -> 'é'\r\n", "utf-8"),
        ("a.cfg", "\rS -> 'é'\r", "latin-1"),
        ("a.cfg", "# und so weiter…\nS -> 'é'\n", "cp1252"),
        ("a.pcfg", "S -> 'é' [1.0]\n", "utf-8"),
    ],
)
def test_nltk_syntax_accepts_file_that_nltk_loads(tmp_path, monkeypatch, name, text, encoding):
    document = read_saved_file(name, text, encoding)
    assert (document.get_diagnostics("nltk-syntax"), document.load_error) == ((), None)
    assert load_with_nltk(tmp_path, name, text.encode(encoding), monkeypatch) == ["é"]


def test_load_error_is_one_clause_without_remedy():
    assert read_saved_file("a.cfg", "S -> 'a' [1]", "utf-8").load_error == (
        "NLTK reads weights only in a `.pcfg` file"
    )
    assert read_saved_file("a.pcfg", "S -> 'a' [0.5]", "utf-8").load_error == snapshot(
        "NLTK needs the weights of `S` to sum to 1"
    )


@given(st.one_of(FRAGMENT_TEXTS, generate_spelled_grammars().map(lambda case: case.text)))
@example("\\\nS -> 'a'")
@example("S -> 'a'\n\\\n")
@example("S -> 'a'\n\\")
def test_deviations_are_reported_exactly_when_nltk_disagrees(text):
    document = read(text.replace("\r\n", "\n").replace("\r", "\n"))
    assume(document.grammar.rules and not document.errors)
    try:
        nltk_grammar = read_with_nltk(document.text)
    except ValueError:
        nltk_grammar = None
    compatibility = document.parsed.compatibility
    assert (nltk_grammar == round_weights(document.grammar)) == (not compatibility.deviations)
    assert compatibility.is_misread == (nltk_grammar not in (None, round_weights(document.grammar)))
