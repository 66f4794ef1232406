from hypothesis import given
from hypothesis import strategies as st

from skeleta.text.diff import compute_minimal_edits, find_changed_lines
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.lines import split_lines
from skeleta.text.span import Span

TEXTS = st.lists(st.sampled_from(["a", "bc", " ", "|", "é", "\x85", "\n", "\r\n"])).map("".join)


@given(TEXTS, TEXTS)
def test_compute_minimal_edits_produces_new_lines(old, new):
    edited = apply_edits(old, compute_minimal_edits(old, new))
    assert split_lines(edited) == split_lines(new)


def test_compute_minimal_edits_replaces_only_changed_words():
    edits = compute_minimal_edits(
        "S -> A|B\nA -> 'a'\nB -> A\n", "S -> Art|B\nArt -> 'a'\nB -> A\n"
    )
    assert edits == [Edit(Span(0, 5, 0, 6), "Art"), Edit(Span(1, 0, 1, 1), "Art")]


def test_compute_minimal_edits_keeps_mixed_line_ends():
    old = "a\r\nb\nc\rd"
    assert apply_edits(old, compute_minimal_edits(old, "a\nb\nx\nd")) == "a\r\nb\nx\rd"


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_find_changed_lines_covers_every_difference(prefix, removed, inserted, suffix):
    old, new = prefix + removed + suffix, prefix + inserted + suffix
    change = find_changed_lines(old, new)
    lines = split_lines(old)
    lines[change.start : change.end] = change.lines
    assert lines == split_lines(new)
