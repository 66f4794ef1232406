import pytest
from inline_snapshot import snapshot

from tests.conftest import CommandResult


@pytest.fixture
def run_compare(run_skeleta, write_file):
    def compare_texts(first_text, second_text, *options):
        paths = write_file("a.cfg", first_text), write_file("b.cfg", second_text)
        return run_skeleta("compare", *paths, *options)

    return compare_texts


def test_compare_ignores_nonterminal_names(run_compare):
    result = run_compare(
        "S -> N 'hoot'\nN -> 'owls'", "T -> M 'hoot'\nM -> 'owls'", "--format", "json"
    )
    assert (result.exit_code, result.json) == snapshot(
        (
            0,
            {
                "structure": "same",
                "sentences": "same",
                "probabilities": None,
                "witness": None,
                "smallest_skeleton": None,
                "checked_length": None,
                "proof": "They follow from the skeletons.",
                "notes": [],
                "only_in_first": [],
                "only_in_second": [],
            },
        )
    )


def test_compare_json_has_witness_sentence_and_smallest_skeleton(run_compare):
    result = run_compare("S -> 'a' | T\nT -> 'a'", "S -> 'a' | 'a' 'a' 'a'", "--format", "json")
    assert (result.exit_code, result.json) == snapshot(
        (
            1,
            {
                "structure": "different",
                "sentences": "different",
                "probabilities": None,
                "witness": {
                    "sentence": "a a a",
                    "skeleton": ["σ", "a", "a", "a"],
                    "only_in": "b.cfg",
                },
                "smallest_skeleton": {
                    "sentence": "a",
                    "skeleton": ["σ", ["σ", "a"]],
                    "only_in": "a.cfg",
                },
                "checked_length": 2,
                "proof": None,
                "notes": [],
                "only_in_first": [],
                "only_in_second": ["a a a"],
            },
        )
    )


def test_compare_shows_different_probabilities(run_compare):
    assert run_compare("S -> 'a' [0.5] | 'b' [0.5]", "S -> 'a' [0.25] | 'b' [0.75]") == snapshot(
        CommandResult(
            exit_code=1,
            stdout="""\
Structure: same. Both have exactly the same skeletons.
Sentences: same. They follow from the skeletons.
Probabilities: different. Trees of this shape have 0.5 in a.cfg and 0.25 in b.cfg:
  (S a)
""",
            stderr="",
        )
    )


def test_compare_with_missing_weight_is_undecided(run_compare):
    assert run_compare("S -> 'a' [0.5] | 'b' [0.5]", "S -> 'a' [0.9] | 'b'") == snapshot(
        CommandResult(
            exit_code=3,
            stdout="""\
Structure: same. Both have exactly the same skeletons.
Sentences: same. They follow from the skeletons.
Probabilities: undecided. They are compared only if every rule of both grammars has one.
In b.cfg, 1 rule of `S` has no probability.
""",
            stderr="",
        )
    )


def test_compare_without_budget_is_undecided(run_compare):
    assert run_compare("S -> 'a'", "S -> 'b'", "--budget", "0").exit_code == 3


def test_compare_rejects_syntax_errors(run_compare):
    assert run_compare("S -> 'a'", "S -> 'a'\nT -> 'b") == snapshot(
        CommandResult(
            exit_code=2,
            stdout="",
            stderr="skeleta: b.cfg:2:6: the quote of `'b` is never closed: write `'b'`\n",
        )
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("stripped.cfg", "S -> 'a' | 'b'\n"),
        ("commented.pcfg", "S -> 'a' # 0.25\nS -> 'b' # 0.75\n"),
        ("converted.lark", 'start: "a" | "b"\n'),
    ],
)
def test_compare_does_not_succeed_after_weights_are_lost(run_skeleta, write_file, name, text):
    paths = write_file("weighted.pcfg", "S -> 'a' [0.25] | 'b' [0.75]\n"), write_file(name, text)
    assert run_skeleta("compare", *paths).exit_code == 3
    assert run_skeleta("compare", *paths, "--only", "structure").exit_code == 0
