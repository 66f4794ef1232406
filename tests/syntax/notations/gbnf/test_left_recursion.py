from hypothesis import given, settings
from inline_snapshot import snapshot

from skeleta.editing import apply_fix
from tests.syntax.ebnf.expressions import (
    count_matches,
    count_parses,
    format_gbnf,
    generate_definitions,
    read_document,
)


def diagnose_and_fix(text):
    document = read_document(text, "gbnf")
    diagnostics = document.get_diagnostics("left-recursion")
    return list(map(str, diagnostics)), apply_fix(document, diagnostics[0].fixes[0]).document.text


def test_direct_recursion_becomes_repetition():
    text = '# Sums.\nroot ::= root "+" n |  # add\n  root "-" n | n\nn ::= [0-9]+  # digits\n'
    assert diagnose_and_fix(text) == snapshot(
        (
            [
                "2:10: error[left-recursion]: `root` can start with itself: llama.cpp does not support left recursion"
            ],
            """\
# Sums.
# add
root ::= n ("+" n | "-" n)*
n ::= [0-9]+  # digits
""",
        )
    )


def test_indirect_recursion_names_path():
    assert diagnose_and_fix('root ::= sum | "1"\nsum ::= root "+" "1"\n') == snapshot(
        (
            [
                "1:10: error[left-recursion]: `root` can start with itself, through `sum`: llama.cpp does not support left recursion"
            ],
            """\
root ::= "1" ("+" "1")*
sum ::= root "+" "1"
""",
        )
    )


def test_recursion_behind_empty_prefix_names_prefix():
    assert diagnose_and_fix('root ::= ws root "x" | "y"\nws ::= " "*\n') == snapshot(
        (
            [
                "1:13: error[left-recursion]: `root` can start with itself, because `ws` can be empty: llama.cpp does not support left recursion"
            ],
            """\
root ::= (ws-nonempty root "x" | "y") "x"*
ws ::= " "*
ws-nonempty ::= " "+
""",
        )
    )


def test_recursion_inside_operator_is_found():
    assert diagnose_and_fix('root ::= (root ",")? [a-z]\n') == snapshot(
        (
            [
                "1:10: error[left-recursion]: `root` can start with itself: llama.cpp does not support left recursion"
            ],
            'root ::= [a-z] ("," [a-z])*\n',
        )
    )


def test_nullable_list_becomes_star():
    assert diagnose_and_fix('root ::= root "x" | ""\n') == snapshot(
        (
            [
                "1:10: error[left-recursion]: `root` can start with itself: llama.cpp does not support left recursion"
            ],
            'root ::= "x"*\n',
        )
    )


def test_repetition_of_empty_alternative_is_left_recursion():
    assert diagnose_and_fix('root ::= ("a" | "b" | "")* "c"\n') == snapshot(
        (
            [
                '1:10: error[left-recursion]: `("a" | "b" | "")` can be empty, so llama.cpp takes its repetition for left recursion: repeat an item that matches at least one character'
            ],
            'root ::= ("a" | "b")* "c"\n',
        )
    )


def test_right_recursion_and_repetition_are_accepted():
    document = read_document('root ::= "a" root | x* "b"{2,}\nx ::= "c" x?\n', "gbnf")
    assert document.get_diagnostics("left-recursion") == ()


@settings(max_examples=60)
@given(generate_definitions())
def test_fix_preserves_sentences_and_removes_every_error(definitions):
    document = read_document(format_gbnf(definitions), "gbnf")
    for diagnostic in document.get_diagnostics("left-recursion")[:1]:
        for fix in diagnostic.fixes:
            fixed = apply_fix(document, fix).document
            assert (fixed.errors, fixed.get_diagnostics("left-recursion")) == ((), ())
            assert count_parses(fixed).keys() == count_matches(definitions).keys()
