"""The diagnostics of Lark grammars."""

from pathlib import PurePath

import pytest
from inline_snapshot import snapshot

import skeleta
from tests.syntax.notations.lark.helpers import read_lark


def list_messages(text, code, **options):
    return [str(item) for item in skeleta.check(read_lark(text, **options)) if item.code == code]


def test_terminal_collision_needs_equal_priority_and_one_state():
    terminals = "\nNAME: /[a-z]+/\nHEX: /[0-9a-f]{2}/"
    assert list_messages(f"start: NAME | HEX{terminals}", "terminal-collision") == snapshot(
        [
            "3:1: warning[terminal-collision]: `HEX` and `NAME` both match `aa` where both are allowed, and have the same priority"
        ]
    )
    assert list_messages(f'start: NAME "=" HEX{terminals}', "terminal-collision") == []
    assert list_messages(f'start: NAME | "if"{terminals}', "terminal-collision") == []
    prioritized = terminals.replace("HEX:", "HEX.2:")
    assert list_messages(f"start: NAME | HEX{prioritized}", "terminal-collision") == []


@pytest.mark.parametrize(
    ("regexp", "is_empty"),
    [
        (r"[^\s\S]", True),
        ("a(?!)", True),
        ("a$b", True),
        ("a^b|c", False),
        (r"[^\W\x00-\u3000]", False),
    ],
)
def test_unmatchable_terminal(regexp, is_empty):
    assert bool(list_messages(f"start: /{regexp}/", "empty-terminal")) == is_empty


def test_terminal_that_matches_empty_string():
    assert list_messages("start: A\nA: /a*/", "empty-terminal") == snapshot(
        [
            "2:1: warning[empty-terminal]: `A` can match the empty string, so Lark cannot build its lexer"
        ]
    )


def test_conflict_is_reported_only_with_lalr(tmp_path):
    text = 'start: start "+" start | N\nN: /[0-9]/'
    path = PurePath(tmp_path / "sum.lark")
    assert list_messages(text, "conflict", path=path) == []
    assert list_messages(text, "ambiguous", path=path) == snapshot(
        [
            '1:8: warning[ambiguous]: Ambiguous (associativity): `start: start "+" start` can group to the left or to the right. Shortest witness: `N + N + N` (over token sequences)'
        ]
    )
    assert list_messages(f'// parser="lalr"\n{text}', "conflict") == snapshot(
        [
            '2:8: warning[conflict]: Shift/reduce conflict on `"+"`, a real ambiguity: the example has two parse trees. Example: `1+1 • +1`'
        ]
    )
    (tmp_path / "main.py").write_text("Lark.open('sum.lark', parser='lalr')")
    assert [item.code for item in skeleta.check(read_lark(text, path=path))] == ["conflict"]


def test_rule_priority_silences_ambiguity():
    text = 'start: a | b\na: "x" "y"?\nb: "x"'
    assert len(list_messages(text, "ambiguous")) == 1
    assert list_messages(text.replace("b:", "b.2:"), "ambiguous") == []
