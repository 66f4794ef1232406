import nltk
import pytest

GRAMMAR = "S -> N V [0.5] | '(' S ')' [0.5]\nN -> 'owls' [1.0]\nV -> 'hoot' [1.0]\n"


@pytest.fixture(autouse=True)
def write_inputs(write_file):
    write_file("owls.pcfg", GRAMMAR)
    write_file("gold.txt", "(S -LRB- (S (N owls) (V hoot)) -RRB-)\n(S (N bats) (V hoot))\n")


def test_evaluate_prints_json_scores(run_skeleta):
    result = run_skeleta("evaluate", "owls.pcfg", "--trees", "gold.txt", "--format", "json")
    assert result.json == {
        "sentences": 2,
        "parsed": 1,
        "precision": 1,
        "recall": 2 / 3,
        "f1": 0.8,
        "exact_match": 0.5,
        "undecided": 0,
    }
    assert result.stderr == (
        "The grammar lacks a word of 1 unparsed sentence: "
        "train it with `--unknown-words`, or pass `--gold-tags`.\n"
    )


def test_evaluate_is_undecided_without_budget(run_skeleta):
    assert run_skeleta("evaluate", "owls.pcfg", "--trees", "gold.txt", "--budget", 0).exit_code == 3


@pytest.mark.parametrize(
    "arguments", [("evaluate", "--trees", "gold.txt"), ("parse", "--sentences", "-")]
)
def test_brackets_format_has_one_readable_line_per_sentence(run_skeleta, arguments):
    stdin = "( owls hoot )\nbats hoot\n"
    result = run_skeleta(*arguments, "owls.pcfg", "--format", "brackets", stdin=stdin)
    lines = result.stdout.splitlines()
    assert lines == ["(S -LRB- (S (N owls) (V hoot)) -RRB-)", "(())"]
    assert [len(nltk.Tree.fromstring(line).leaves()) for line in lines] == [4, 0]


@pytest.mark.parametrize(
    ("trees", "options", "expected"),
    [
        ("(S (N bats) (V fly))", [], (1, 0)),
        ("(S (V hoot) (N owls))", [], (1, 0)),
        ("(S (NNS owls) (VBP hoot))", ["--gold-tags"], (1, 0)),
        ("(S (V hoot) (N owls))\n(S (N owls) (V hoot))", [], (0, 1)),
    ],
)
def test_evaluate_fails_only_if_no_sentence_parses(run_skeleta, trees, options, expected):
    arguments = "owls.pcfg", "--trees", "-", "--format", "json", *options
    result = run_skeleta("evaluate", *arguments, stdin=trees)
    assert (result.exit_code, result.json["parsed"]) == expected
