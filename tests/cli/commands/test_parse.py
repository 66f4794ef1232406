import json
import math
from functools import partial
from xml.etree import ElementTree

import pytest
from inline_snapshot import snapshot

from skeleta.cli import parallel
from skeleta.cli.output import output_budget
from skeleta.corpus.treebank import read_trees
from tests.conftest import CommandResult
from tests.parsing.helpers import make_polling_budget

AMBIGUOUS_SENTENCE = "I saw an astronomer with telescope"


@pytest.fixture
def run_parse(run_skeleta, samples):
    """Run `skeleta parse` on the astronomer sample."""
    return partial(run_skeleta, "parse", samples / "astronomer.pcfg")


def load_rounded_json(text):
    return json.loads(text, parse_float=lambda number: round(float(number), 6))


def test_parse_text_has_probabilities_trees_and_choice_points(run_parse):
    assert run_parse(AMBIGUOUS_SENTENCE).stdout == snapshot("""\
2 trees, total probability 0.000558140625

Tree 1: 0.000334884375 (60%)
          S
 ┌────────┴─────────┐
 │                 VP*
 │       ┌──────────┴───────────┐
 │      VP*                    PP
 │   ┌───┴────┐             ┌───┴───┐
NP   │       NP             │      NP
 │   │    ┌───┴────┐        │       │
 N   V   Art       N      Prep      N
 │   │    │        │        │       │
 I  saw  an   astronomer  with  telescope

Tree 2: 0.00022325625 (40%)
       S
 ┌─────┴──────┐
 │           VP*
 │   ┌────────┴────────┐
 │   │                NP*
 │   │        ┌────────┴────────┐
 │   │        │                PP
 │   │        │             ┌───┴───┐
NP   │       NP             │      NP
 │   │    ┌───┴────┐        │       │
 N   V   Art       N      Prep      N
 │   │    │        │        │       │
 I  saw  an   astronomer  with  telescope

Where the trees differ (*):
  "with telescope" goes with "saw", or with "an astronomer"
    60% `VP -> VP PP`
    40% `VP -> V NP`
""")


def test_parse_json_report(run_parse):
    result = run_parse(AMBIGUOUS_SENTENCE, "--format", "json", "--top", 1)
    assert math.exp(result.json["log_probability"]) == pytest.approx(0.000558140625)
    assert math.exp(result.json["trees"][0]["log_probability"]) == pytest.approx(0.000334884375)
    assert load_rounded_json(result.stdout) == snapshot(
        {
            "sentence": "I saw an astronomer with telescope",
            "count": "2",
            "log_probability": -7.4909,
            "trees": [
                {
                    "tree": [
                        "S",
                        ["NP", ["N", "I"]],
                        [
                            "VP",
                            ["VP", ["V", "saw"], ["NP", ["Art", "an"], ["N", "astronomer"]]],
                            ["PP", ["Prep", "with"], ["NP", ["N", "telescope"]]],
                        ],
                    ],
                    "log_probability": -8.001725,
                    "share": 0.6,
                }
            ],
            "failure": None,
            "choices": [
                {
                    "label": "VP",
                    "begin": 1,
                    "end": 6,
                    "alternatives": [
                        {
                            "share": 0.6,
                            "tree": [
                                "VP",
                                ["VP", ["V", "saw"], ["NP", ["Art", "an"], ["N", "astronomer"]]],
                                ["PP", ["Prep", "with"], ["NP", ["N", "telescope"]]],
                            ],
                        },
                        {
                            "share": 0.4,
                            "tree": [
                                "VP",
                                ["V", "saw"],
                                [
                                    "NP",
                                    ["NP", ["Art", "an"], ["N", "astronomer"]],
                                    ["PP", ["Prep", "with"], ["NP", ["N", "telescope"]]],
                                ],
                            ],
                        },
                    ],
                    "description": '"with telescope" goes with "saw", or with "an astronomer"',
                }
            ],
        }
    )


def test_parse_failure_report(run_parse):
    result = run_parse("I saw an comet", "--format", "json")
    assert (result.exit_code, result.json) == snapshot(
        (
            1,
            {
                "sentence": "I saw an comet",
                "count": "0",
                "log_probability": None,
                "trees": [],
                "failure": {
                    "position": 3,
                    "expected": ["I", "astronomer", "telescope"],
                    "unknown_words": ["comet"],
                    "message": 'The grammar has no word "comet"',
                    "notes": [
                        'What can come after "an": "I", "astronomer" or "telescope"',
                        'The largest pieces: `NP` "I", `V` "saw", `Art` "an"',
                        '"comet" would fit as `N`',
                    ],
                    "closest": {
                        "words": ["I", "saw", "an", "I"],
                        "tree": [
                            "S",
                            ["NP", ["N", "I"]],
                            ["VP", ["V", "saw"], ["NP", ["Art", "an"], ["N", "I"]]],
                        ],
                        "proved": True,
                    },
                },
                "choices": [],
            },
        )
    )
    assert run_parse("I saw an comet").stdout.splitlines()[:2] == [
        "I saw an comet",
        "         ^^^^^",
    ]


def test_parse_failure_names_unproductive_nonterminal(run_skeleta):
    result = run_skeleta("parse", "-", "owls hoot", stdin="S -> N V\nN -> 'owls'\nV -> 'hoot' P")
    assert result.stdout == snapshot("""\
owls hoot
^^^^
no parse: "owls" is in `N -> 'owls'`, but no sentence of `S` reaches `N`: `S -> N V` leads to it, but `V` derives no sentence
  "hoot" is in `V -> 'hoot' P`, but `P` has no rule
  `S` derives no sentence
  The largest pieces: `N` "owls"
  <stdin>:2: "owls" is in `N -> 'owls'`, but no sentence of `S` reaches `N`: `S -> N V` leads to it, but `V` derives no sentence
  <stdin>:1: `S -> N V` leads to it, but `V` derives no sentence
  <stdin>:3: "hoot" is in `V -> 'hoot' P`, but `P` has no rule
""")


@pytest.mark.parametrize(
    ("grammar", "sentence", "headline"),
    [
        ("S -> | 'x'", "", "1 tree"),
        (
            "S -> T [0.5] | 'x' [0.5]\nT -> S [1.0]",
            "x",
            "infinitely many trees, total probability 1",
        ),
        ("S -> 'x' S [0.0001] | 'x' [0.9999]", "x " * 90, "1 tree, probability 9.999e-357"),
        ("S -> 'x' [0] | 'y' [1]", "x", "1 tree, probability 0"),
        ("S -> S [1] | 'x' [0.005]", "x", "infinitely many trees, whose probabilities have no sum"),
    ],
)
def test_parse_prints_extreme_numbers(run_skeleta, grammar, sentence, headline):
    assert run_skeleta("parse", "-", sentence, stdin=grammar).stdout.splitlines()[0] == headline
    assert run_skeleta("parse", "-", sentence, "--format", "json", stdin=grammar).json["trees"]


def test_parse_json_has_huge_count_and_deep_tree(run_skeleta):
    grammar = "S -> S X | X\nX -> " + " | ".join(f"A{index}" for index in range(10))
    grammar += "".join(f"\nA{index} -> 'x'" for index in range(10))
    result = run_skeleta("parse", "-", "x " * 4400, "--format", "json", "--top", 1, stdin=grammar)
    assert f'"count": "1{"0" * 4400}"' in result.stdout
    assert '"tree": ' + '["S", ' * 4400 in result.stdout


def test_parse_brackets_read_back_as_trees(run_skeleta):
    result = run_skeleta("parse", "-", "( )", "--format", "brackets", stdin="S -> '(' ')' [1.0]")
    assert result.stdout == "(S \\( \\)) (p=1)\n"
    assert [tree.words() for tree in read_trees(result.stdout)] == [["(", ")"]]


def test_parse_svg_is_one_document(run_parse):
    svg = run_parse(AMBIGUOUS_SENTENCE, "--format", "svg", "--theme", "dark").stdout
    assert "Tree 2: 0.00022325625 (40%)" in ElementTree.fromstring(svg).itertext()


def test_parse_traces_tagged_words_from_start_symbol(run_parse):
    options = "--tagged", "--start", "NP", "--trace", "top-down", "--format", "json"
    report = run_parse("a/Art comet/N:0.5|V:0.5", *options).json
    assert report["trees"][0]["tree"] == ["NP", ["Art", "a"], ["N", "comet"]]
    assert list(report["trace"][-1]) == [
        "kind",
        "text",
        "position",
        "stack",
        "rule",
        "log_probability",
    ]
    assert report["trace"][-1]["kind"] == "accept"
    assert report["trace"][-1]["log_probability"] == pytest.approx(math.log(0.35 * 0.5))


def test_parse_accepts_quoted_terminal_among_tagged_words(run_skeleta):
    grammar = "S -> D 'ice cream'\nD -> 'the'"
    assert run_skeleta("parse", "-", "an/D 'ice cream'", "--tagged", stdin=grammar).exit_code == 0


def test_parse_marks_truncated_trace(run_parse):
    result = run_parse(AMBIGUOUS_SENTENCE, "--trace", "best-first", "--steps", 3)
    assert result.stdout.splitlines()[:5] == snapshot(
        [
            "   step                stack   next  probability",
            "1  expand  S -> NP VP  NP VP   I     1",
            "2  expand  NP -> N     N VP    I     0.45",
            "3  expand  N -> 'I'    'I' VP  I     0.27",
            "The trace is truncated: raise `--steps`.",
        ]
    )


def test_parse_sentence_file_checks_expectations(run_parse):
    lines = "# Comment\n1 : I saw I\n2 : I saw I\n0 : saw\nI\nfalse : I saw Mars"
    result = run_parse("--sentences", "-", stdin=lines)
    assert result == snapshot(
        CommandResult(
            exit_code=1,
            stdout="""\
ok     2  I saw I  →  1 tree, probability 0.05103
FAIL   3  I saw I  →  expected 2 trees, found 1 tree, probability 0.05103
ok     4  saw  →  no parse: No `S` starts with "saw"
FAIL   5  I  →  no parse: The sentence ends too soon: `S` needs more after "I"
ok     6  I saw Mars  →  no parse: The grammar has no word "Mars"
5 sentences: 3 ok, 2 failed.
Perplexity per word: 2.69603, over 6 words in 2 sentences, leaving out 3 with no probability.
""",
            stderr="",
        )
    )
    assert result.stdout.splitlines()[-1].split()[3].rstrip(",") == f"{0.05103 ** (-1 / 3):.6g}"


def test_parse_sentence_file_accepts_expected_rejection(run_parse):
    assert run_parse("--sentences", "-", stdin="false : saw").exit_code == 0


def test_parse_sentence_file_without_sentence_is_error(run_parse):
    expected_error = "skeleta: <stdin> contains no sentence\n"
    assert run_parse("--sentences", "-", stdin="# Comment\n") == (2, "", expected_error)


def test_parse_without_budget_is_undecided(run_parse):
    assert run_parse("I saw I", "--budget", 0).exit_code == 3
    result = run_parse("--sentences", "-", "--budget", 0, "--format", "json", stdin="I saw I")
    assert (result.exit_code, result.json["count"], result.json["passed"]) == (3, None, None)


def test_parse_output_is_same_with_workers(run_parse, monkeypatch):
    sentences = "\n".join(
        "I saw I" + " with I" * (index % 4) + " saw" * (index % 5 == 0) for index in range(30)
    )
    outputs = []
    for seconds in (math.inf, 0):
        monkeypatch.setattr(parallel, "MIN_SEQUENTIAL_SECONDS", seconds)
        outputs.append(run_parse("--sentences", "-", "--format", "json", stdin=sentences).stdout)
    assert outputs[0] == outputs[1]
    assert [json.loads(line)["line"] for line in outputs[0].splitlines()] == list(range(1, 31))


@pytest.fixture
def run_with_short_output_budget(run_skeleta, monkeypatch, tmp_path):
    """Run `skeleta parse` on a unit cycle, with a budget for formatting that ends at poll 200."""
    monkeypatch.setattr(output_budget, "Budget", lambda _: make_polling_budget(200)[0])
    path = tmp_path / "cycle.cfg"
    path.write_text("S -> S | 'a'")
    return partial(run_skeleta, "parse", path, "--top", "300")


@pytest.mark.parametrize(
    ("output_format", "count_trees"),
    [
        ("text", lambda text: text.count("\nTree ")),
        ("json", lambda text: len(json.loads(text)["trees"])),
        ("brackets", lambda text: len(list(read_trees(text)))),
        ("svg", lambda text: len(ElementTree.fromstring(text).findall(".//{*}svg"))),
        ("latex", lambda text: text.count(r"\end{forest}")),
    ],
)
def test_parse_prints_trees_formatted_within_budget(
    run_with_short_output_budget, output_format, count_trees
):
    exit_code, stdout, stderr = run_with_short_output_budget("a", "--format", output_format)
    assert 2 < count_trees(stdout) < 20
    assert (exit_code, stderr) == (
        3,
        "the time budget ran out before all trees were formatted: "
        "lower `--top` or raise `--budget`\n",
    )


def test_parse_sentence_line_is_undecided_if_formatting_exceeds_budget(
    run_with_short_output_budget,
):
    result = run_with_short_output_budget("--sentences", "-", "--format", "json", stdin="a")
    fields = json.loads(result.stdout)
    assert (result[0], fields["passed"], fields["trees"]) == (3, None, [])
    assert fields["undecided"] == "the time budget ran out before all trees were formatted"


def test_parse_rejects_invalid_arguments(run_parse):
    arguments = [(), ("x", "--start", "Nothing"), ("x", "--sentences", "-"), ("x/N:-1", "--tagged")]
    results = [run_parse(*options) for options in arguments]
    assert {result[:2] for result in results} == {(2, "")}
    assert [result.stderr for result in results] == snapshot(
        [
            "skeleta: give either a sentence in quotes or `--sentences FILE`\n",
            "skeleta: cannot start from `Nothing`: the grammar has no rule for it\n",
            "skeleta: give either a sentence in quotes or `--sentences FILE`\n",
            "skeleta: the weight of `N` in `x/N:-1` must be a number, 0 or more\n",
        ]
    )
