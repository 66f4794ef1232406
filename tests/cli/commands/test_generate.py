import json

import pytest
from inline_snapshot import snapshot

DYCK_GRAMMAR = "S -> '(' S ')' S |"


def test_generate_lists_shortest_sentences_first(run_skeleta):
    assert run_skeleta("generate", "-", "-n", 4, stdin=DYCK_GRAMMAR).stdout == snapshot("""\
true :
( )
( ) ( )
( ( ) )
""")


def test_generate_seed_determines_sample(run_skeleta):
    first, repeated, other = (
        run_skeleta("generate", "-", "--seed", seed, stdin=DYCK_GRAMMAR) for seed in (0, 0, 1)
    )
    assert first.stdout == repeated.stdout != other.stdout
    assert first.stderr == snapshot(
        "The grammar has no probabilities, so its alternatives are equally likely.\n"
    )


def test_generate_quotes_terminal_with_space(run_skeleta):
    options = "--start", "N", "--format", "json"
    result = run_skeleta("generate", "-", *options, stdin="S -> N N\nN -> 'a b'")
    assert result.json == {"sentence": "'a b'", "words": ["a b"]}


def test_generate_without_sentence_exits_with_1(run_skeleta):
    result = run_skeleta("generate", "-", "--max-length", 1, stdin="S -> 'a' 'b'")
    assert result == (1, "", "`S` has no sentence of up to 1 word.\n")


@pytest.mark.parametrize(
    "text",
    [
        "S -> '#' 'x' | '0' ':' 'x'",
        "S -> '%' 'x' | ';' 'x' |",
        "S -> 'false' ':' | '2:' 'x'",
        "S -> 'a\tb' | 'ice cream'",
    ],
)
def test_generate_output_reads_back_as_same_sentences(run_skeleta, write_file, text):
    path = write_file("g.cfg", text)

    def get_sentences(result):
        assert result.exit_code == 0
        return [json.loads(line)["sentence"] for line in result.stdout.splitlines()]

    generated = run_skeleta("generate", path).stdout
    parsed = run_skeleta("parse", path, "--sentences", "-", "--format", "json", stdin=generated)
    assert get_sentences(parsed) == get_sentences(run_skeleta("generate", path, "--format", "json"))


@pytest.mark.parametrize("options", [[], ["--cover"]])
@pytest.mark.parametrize(
    ("name", "text", "rule_count"),
    [
        ("g.lark", r'start: "# a" | "*c" | " e" | "g\n"', 4),
        ("g.abnf", 's = ";" / "0 : 1" / SP / CRLF / ""', 5),
        ("g.y", "%%\ns: '%' 'y' | '*' 'x' | ';' | %empty;", 4),
    ],
)
def test_generate_output_reads_back_in_other_notations(
    run_skeleta, write_file, name, text, rule_count, options
):
    path = write_file(name, text + "\n")
    generated = run_skeleta("generate", path, *options).stdout
    coverage = run_skeleta(
        "coverage", path, "--sentences", "-", "--format", "json", stdin=generated
    )
    assert len(generated.splitlines()) == coverage.json["covered"] == rule_count
    assert coverage.json["uncovered"] == []
