"""The options of the sentence commands that the user guides do not show in full."""

import math

import pytest

WEIGHTED_GRAMMAR = "S -> 'a' S [0.25] | 'b' [0.75]"


def test_surprisal_json_has_null_for_impossible_prefix(run_skeleta):
    arguments = "parse", "-", "a b a", "--surprisal", "--format", "json"
    result = run_skeleta(*arguments, stdin=WEIGHTED_GRAMMAR)
    expected = [pytest.approx(math.log(0.25)), pytest.approx(math.log(0.1875)), None]
    assert (result.exit_code, result.json["prefix_log_probabilities"]) == (1, expected)


def test_latex_of_sentence_file_is_one_document(run_skeleta, write_file):
    write_file("sentences.txt", "a b\nb a\nb\n")
    arguments = "parse", "-", "--sentences", "sentences.txt", "--format", "latex"
    output = run_skeleta(*arguments, stdin=WEIGHTED_GRAMMAR).stdout
    commands = r"\begin{document}", r"\subsection", r"\begin{forest}", r"\end{document}"
    assert list(map(output.count, commands)) == [1, 3, 2, 1]


def test_parse_failure_offers_prose_option(run_skeleta):
    result = run_skeleta("parse", "-", "A b.", "--format", "json", stdin=WEIGHTED_GRAMMAR)
    note = "To ignore case and separate punctuation, pass `--prose`"
    assert result.json["failure"]["notes"][0] == note


@pytest.mark.parametrize(("only", "exit_code"), [("sentences", 0), ("structure", 1)])
def test_compare_exit_code_follows_selected_verdict(run_skeleta, write_file, only, exit_code):
    paths = write_file("a.cfg", "S -> 'a' S | 'a'"), write_file("b.cfg", "S -> S 'a' | 'a'")
    assert run_skeleta("compare", *paths, "--only", only).exit_code == exit_code


@pytest.mark.parametrize(
    ("options", "has_long_sentence"), [((), False), (("--max-length", 1000), True)]
)
def test_samples_have_natural_length_by_default(run_skeleta, options, has_long_sentence):
    arguments = "generate", "-", "--seed", 0, "-n", 50, *options
    lines = run_skeleta(*arguments, stdin="S -> S S | 'a'").stdout.splitlines()
    assert (max(len(line.split()) for line in lines) > 25) == has_long_sentence


def test_default_sample_length_grows_if_short_sentences_are_rare(run_skeleta):
    grammar = f"S -> 'a' [0.0000001] | {"'b' " * 60}[0.9999999]"
    assert run_skeleta("generate", "-", "--seed", 0, "-n", 1, stdin=grammar).stdout.count("b") == 60


def test_info_json_has_first_and_follow_sets(run_skeleta):
    result = run_skeleta(
        "info", "-", "--first-follow", "--format", "json", stdin="S -> 'a' S 'b' |"
    )
    expected = {"first": ["a"], "nullable": True, "follow": ["b"], "can_end": True}
    assert result.json["first_follow"] == {"S": expected}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("generate", "-", "--cover", "-n", 3), "omit `--seed` and `--count`"),
        (("parse", "-", "a/S", "--tagged", "--surprisal"), "omit either it or `--tagged`"),
        (("parse", "-", "b", "--surprisal", "--format", "svg"), "or `--format json`"),
        (("test", "-"), "pass `--sentences FILE` or `--reference GRAMMAR`"),
    ],
)
def test_incompatible_options_are_usage_errors(run_skeleta, arguments, message):
    result = run_skeleta(*arguments, stdin=WEIGHTED_GRAMMAR)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.endswith(f"{message}\n")
