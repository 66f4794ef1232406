import nltk
import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.automata import difference
from skeleta.syntax import read
from tests.conftest import CommandResult

GRAMMAR = "S -> N V\nN -> 'owls' | 'hunt'\nV -> 'hunt' | 'hoot'\n"


@pytest.mark.parametrize("options", [[], ["--algorithm", "table"], ["--trace"]])
def test_learn_prints_equivalent_nltk_grammar(run_skeleta, options):
    result = run_skeleta("learn", "-", *options, stdin=GRAMMAR)
    assert result.exit_code == 0
    assert len(nltk.CFG.fromstring(result.stdout).productions()) == 7
    assert difference(read(result.stdout).grammar, read(GRAMMAR).grammar) is None
    assert result.stdout.startswith("# Round 1") == ("--trace" in options)


def test_learn_json_has_statistics(run_skeleta):
    statistics = run_skeleta("learn", "-", "--format", "json", stdin=GRAMMAR).json["learner"]
    assert statistics == snapshot(
        {
            "finished": True,
            "method": "queries",
            "states": 4,
            "membership_queries": 11,
            "equivalence_queries": 1,
        }
    )


def test_learn_rejects_oversized_result(run_skeleta):
    text = f"S -> {'A ' * 30}| B\nA -> 'a' | 'b'\nB -> 'a'"
    result = run_skeleta("learn", "-", stdin=text)
    assert (result.exit_code, result.stdout, result.stderr.splitlines()[-1]) == snapshot(
        (
            2,
            "",
            "skeleta: the resulting grammar has 1,073,741,827 rules, and the limit is 1,000,000. `skeleta minimize` gives a small one",
        )
    )


def test_learn_without_budget_prints_no_grammar(run_skeleta):
    assert run_skeleta(
        "learn", "-", "--budget", "0", "--format", "json", stdin=GRAMMAR
    ) == snapshot(
        CommandResult(
            exit_code=3,
            stdout='{"grammar": null, "learner": {"finished": false, "method": "direct", "states": 0, "membership_queries": 0, "equivalence_queries": 0}}\n',
            stderr="The learner did not finish: the time budget ran out. It had made 0 batches of membership queries.\n",
        )
    )


def test_learn_keeps_sentences_of_overlapping_repetitions(run_skeleta, write_file):
    source = write_file("g.cfg", "S -> X* 'a' | Y* 'b'\nX -> 'x' | 'z'\nY -> 'y' | 'z'\n")
    learned = write_file("learned.cfg", run_skeleta("learn", source).stdout)
    result = run_skeleta("compare", source, learned, "--only", "sentences", "--format", "json")
    assert (result.json["sentences"], result.json["only_in_first"]) == ("same", [])


def test_learn_gives_the_structure_of_the_converted_operators(run_skeleta):
    text = "S -> A* ('b' | 'c')+\nA -> 'a' 'x'?\n"
    result = run_skeleta("learn", "-", stdin=text)
    assert skeleta.compare(result.stdout, skeleta.convert(text)).structure == "same"
    assert "learns the rules of `skeleta convert`" in result.stderr
    assert "*" not in result.stderr
