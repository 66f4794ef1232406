import pytest
from inline_snapshot import snapshot

from skeleta.budget import UNLIMITED
from skeleta.ide.preview import compute_preview, compute_trace
from skeleta.parsing.trace_strategy import TraceStrategy
from skeleta.syntax import read
from tests.ide.fixtures import read_document

AMBIGUOUS_GRAMMAR = "S -> S S | 'a'\n"


def list_rendered_parses(text, sentence, ranks):
    """Return the rank of each rendered parse, and whether it has highlighted nodes."""
    preview = compute_preview(read_document(text), UNLIMITED, sentence, ranks=ranks)
    return [(parse.rank, 'class="node differs"' in parse.svg) for parse in preview.parses]


@pytest.mark.parametrize(
    ("text", "sentence", "ranks", "expected"),
    [
        (AMBIGUOUS_GRAMMAR, "a a a", [1], [(1, False)]),
        (AMBIGUOUS_GRAMMAR, "a a a", [9, 0], [(1, True), (0, True)]),
        ("S -> S 'a' | 'a'\n", "a a a", [0, 1], [(0, False)]),
        (AMBIGUOUS_GRAMMAR, "a a a", [3, 4], [(1, False)]),
        (AMBIGUOUS_GRAMMAR, "a a a", [0, 0], [(0, False)]),
        (AMBIGUOUS_GRAMMAR, "b", [0, 1], []),
    ],
)
def test_preview_renders_each_parse_at_most_once(text, sentence, ranks, expected):
    assert list_rendered_parses(text, sentence, ranks) == expected


def test_preview_of_failure_renders_repair():
    preview = compute_preview(read_document("S -> 'a' B\nB -> 'b'\n"), UNLIMITED, "a a")
    assert (preview.is_undecided, preview.report.failure.position) == (False, 1)
    assert preview.repair_svg.count('class="node"') == 2
    assert preview.rule_indices == [0, 1]


@pytest.mark.parametrize(
    ("text", "start", "expected_message"),
    [
        (
            "S -> N 'hoot'\nN 'owls'\n",
            None,
            snapshot(
                "syntax error in line 2: this line has no arrow: write a rule as `N -> …`, or start a comment with `#`"
            ),
        ),
        (
            "S -> N 'hoot'\nN -> 'mice'\nN -> 'owls\n",
            None,
            snapshot(
                "syntax error in line 3: the quote of `'owls` is never closed: write `'owls'`"
            ),
        ),
        (
            "S -> Noun 'hoot'\nN -> 'owls'\n",
            None,
            snapshot("undefined nonterminal `Noun` in line 1"),
        ),
        ("S -> 'x'\nT -> 'owls' V\n", "T", snapshot("undefined nonterminal `V` in line 2")),
        ("S -> 'x'\n", "Nope", snapshot("undefined nonterminal `Nope`")),
        ("", None, snapshot("the grammar has no rules")),
    ],
)
def test_preview_of_incomplete_grammar_is_undecided(text, start, expected_message):
    document = read_document(text)
    preview = compute_preview(document, UNLIMITED, "owls hoot", start)
    assert (preview.is_undecided, preview.report.failure) == (True, None)
    assert preview.defect.message == expected_message
    trace = compute_trace(document, UNLIMITED, "owls hoot", start, TraceStrategy.TOP_DOWN)
    assert trace.defect == preview.defect


def test_preview_of_incomplete_grammar_keeps_trees():
    preview = compute_preview(read_document("S -> 'a' | Typo\n"), UNLIMITED, "a")
    assert (preview.is_undecided, len(preview.parses)) == (False, 1)
    assert preview.defect.span == (0, 11, 0, 15)


def test_preview_ignores_unreachable_undefined_symbol():
    preview = compute_preview(read_document("S -> 'a'\nUnused -> Typo\n"), UNLIMITED, "a a")
    assert (preview.defect, preview.report.failure.position) == (None, 1)


@pytest.mark.parametrize("strategy", TraceStrategy)
def test_trace_terminates_on_left_recursion(strategy):
    document = read_document("L -> L 'and' 'x' | 'x'\n")
    trace = compute_trace(document, UNLIMITED, "x and x", None, strategy)
    assert (trace.steps[-1].kind, trace.is_truncated) == ("accept", False)
    short_trace = compute_trace(document, UNLIMITED, "x and x", None, strategy, max_steps=2)
    assert (short_trace.steps, short_trace.is_truncated) == (trace.steps[:2], True)


def test_preview_describes_only_the_compared_pair():
    document = read("S -> A B\nA -> X | Y\nB -> Z | W\nX -> 'a'\nY -> 'a'\nZ -> 'b'\nW -> 'b'")
    counts = [
        len(compute_preview(document, UNLIMITED, "a b", ranks=(0, rank)).choices)
        for rank in (1, 2, 3)
    ]
    assert sorted(counts) == [1, 1, 2]
