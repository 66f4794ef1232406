import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    compute_diagnostics,
    format_diagnostics,
)


def test_syntax_error_has_fix():
    text = "S -> 'six' 'o\\'clock'"
    assert format_diagnostics(text) == snapshot("""\
error[syntax] line 1 «'o\\'clock'»
  quotes have no escapes: write `"o'clock"`
  fix: Write `"o'clock"`
""")
    assert apply_fix_by_title(text, "") == "S -> 'six' \"o'clock\""


@pytest.mark.parametrize(
    "text",
    [
        "S -> A\nA -> B 'x\nB -> 'b'",
        "S -> A B 'x\nA -> 'a'\nB -> 'b'",
        "S -> L\nL -> L 'x'\nL -> 'x",
        "S -> A [1.0]\nA -> 'a' [0.5]\nA -> 'b [0.5]",
    ],
)
def test_invalid_statement_causes_no_other_diagnostic(text):
    assert [diagnostic.code for diagnostic in compute_diagnostics(text)] == ["syntax"]


def test_valid_statements_are_checked_after_syntax_error():
    diagnostics = compute_diagnostics("S -> A B 's'\nA -> 'a")
    assert [diagnostic.code for diagnostic in diagnostics] == ["undefined-symbol", "syntax"]


def test_unsupported_notation_gets_one_diagnostic():
    text = "expr = term, {'+', term};\nterm = atom, {'*', atom};\natom = 'x';"
    assert format_diagnostics(text) == snapshot("""\
error[syntax] line 1 «=»
  this is ISO EBNF, which skeleta does not read: write `name = a, b | c ;` as `name -> a b | c`, or name an ABNF file `.abnf` (3 lines)
""")


def test_notation_rule_reports_once_and_converts():
    diagnostics = compute_diagnostics("S → A B\nA ::= 'a'\nB --> 'b' | ε")
    assert [diagnostic.code for diagnostic in diagnostics] == ["nltk-syntax"]
    assert apply_fix_by_title("S → 'a' S | 'b'\n", "Convert") == "S -> 'a' S | 'b'\n"
