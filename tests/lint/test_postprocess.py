import pytest
from inline_snapshot import snapshot

from skeleta import lint
from skeleta.lint.rule import MAX_DIAGNOSTICS_PER_CODE
from skeleta.syntax import read
from skeleta.workspace.settings import Settings
from tests.lint.helpers import compute_diagnostics, list_marked_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S -> 's'\n# skeleta: ignore[unreachable]\nA -> 'a'\nB -> 'b'", [("unreachable", "B")]),
        ("S -> 's'\n# skeleta: ignore[cycle]\nA -> 'a'", [("unreachable", "A")]),
        ("S -> 's'\nA -> 'a'\nB -> 'b'\n# skeleta: ignore-file[unreachable]", []),
    ],
)
def test_postprocess_removes_suppressed_diagnostics(text, expected):
    assert list_marked_text(text) == expected


@pytest.mark.parametrize("line", ["S -> 'a'", "S -> 'a' X{}", "X{} -> 'a'", "S -> 'a{}' ''"])
def test_postprocess_limits_count_and_is_idempotent(line):
    document = read("S -> 'a'\n" + "\n".join(line.format(number) for number in range(3_000)))
    diagnostics = lint.run_fast_checks(document)
    assert len(diagnostics) == MAX_DIAGNOSTICS_PER_CODE
    assert diagnostics[-1].message.rpartition(" (")[2] == "2,900 more of this kind are not shown)"
    assert lint.postprocess_diagnostics(document, diagnostics) == diagnostics


def test_postprocess_removes_repeated_diagnostics_and_sorts():
    document = read("S -> 'a' X\nS -> 'b' Y")
    first, second = lint.run_fast_checks(document)
    assert lint.postprocess_diagnostics(document, [second, first, second]) == [first, second]


def test_postprocess_marks_fix_unsafe_after_syntax_error():
    [diagnostic] = compute_diagnostics("S -> 'a' | 'a'\nS -> 'b", "duplicate-rule")
    assert [(fix.title, fix.safe) for fix in diagnostic.fixes] == [("Remove duplicate rule", False)]


def test_filter_diagnostics_removes_ignored_codes():
    diagnostics = compute_diagnostics("S -> 'a' X\nUnused -> 'b'")
    filtered = lint.filter_diagnostics(diagnostics, Settings(ignore=frozenset({"unreachable"})))
    assert [diagnostic.code for diagnostic in filtered] == ["undefined-symbol"]


def test_diagnostics_are_sorted_by_severity_and_then_position():
    diagnostics = compute_diagnostics("S ::= 'a'\nUnused -> 'b'\nS -> X\nS -> Y Y\n")
    assert [(item.severity.value, item.span.line) for item in diagnostics] == snapshot(
        [("error", 2), ("error", 3), ("warning", 1), ("information", 0)]
    )
