import json
import shlex
import sys
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from skeleta.automata import difference
from skeleta.syntax import read

EXAMPLES = "((the owl) hoots)\n((the mouse) sleeps)\n"
TARGET = read("S -> NP 'hoots' | NP 'sleeps'\nNP -> 'the' 'owl' | 'the' 'mouse'").grammar

TEACHER_SOURCE = r"""
import re, sys
for index, line in enumerate(sys.stdin):
    if index == {failure_index}:
        {failure}
    is_member = re.fullmatch(r"\(\(the (owl|mouse)\) (hoots|sleeps)\)\n", line)
    print("yes" if is_member else "no", flush=True)
"""


@pytest.fixture(autouse=True)
def write_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("owls.txt").write_text(EXAMPLES)


def build_teacher_arguments(failure="pass", failure_index=3):
    source = TEACHER_SOURCE.format(failure=failure, failure_index=failure_index)
    command = shlex.join([sys.executable, "-c", source])
    return ["learn", "--examples", "owls.txt", "--teacher", command, "--answers", "answers.json"]


def count_saved_answers():
    steps = json.loads(Path("answers.json").read_text())["steps"]
    return sum(len(step["answers"]) for step in steps)


def test_examples_alone_give_a_generalization_that_passes_its_tests(run_skeleta):
    result = run_skeleta("learn", "--examples", "-", stdin="(a b)\n(a (a b) b)\n(1 : 2)\n()")
    assert (result.exit_code, result.stdout) == snapshot(
        (
            0,
            """\
# This grammar is a generalization of 4 examples. No teacher has checked it.

#> a b
#> a a b b
#> true : 1 : 2
#> true :

%start S
S -> | 'a' 'b' | 'a' S 'b' | '1' ':' '2'
""",
        )
    )
    assert run_skeleta("check", "-", stdin=result.stdout).exit_code == 0


@pytest.mark.parametrize(
    ("text", "expected_note", "expected_sentence"),
    [
        (
            "(s (np owls) (vp hoot))",
            "the first word after each opening bracket is read as a terminal. "
            "If it is a label, pass `--labels yes`.",
            "s np owls vp hoot",
        ),
        (
            "( (S (NP-1 (N owls)) (VP (V try) (S (NP (-NONE- *-1)) (VP (V hoot))))) )",
            "removed 1 trace and the function tags and indices of `NP-1`",
            "owls try hoot",
        ),
    ],
)
def test_learn_states_how_it_reads_labeled_trees(
    run_skeleta, text, expected_note, expected_sentence
):
    result = run_skeleta("learn", "--examples", "-", stdin=text)
    assert f"<stdin>: {expected_note}" in result.stderr.splitlines()
    assert f"#> {expected_sentence}" in result.stdout.splitlines()


def test_teacher_program_gives_the_exact_grammar(run_skeleta):
    result = run_skeleta(*build_teacher_arguments(), "--format", "json")
    assert difference(read(result.json["grammar"]).grammar, TARGET) is None
    assert (result.json["learner"], result.stderr) == snapshot(
        (
            {
                "finished": True,
                "method": "queries",
                "states": 2,
                "membership_queries": 14,
                "equivalence_queries": 0,
            },
            "This grammar agrees with 14 answers and 2 examples.\n",
        )
    )
    assert count_saved_answers() == result.json["learner"]["membership_queries"]
    assert run_skeleta(*build_teacher_arguments("sys.exit(1)", 0)).stdout == result.json["grammar"]


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        ("sys.exit(7)", "the teacher exited with status 7 before it answered `"),
        ("print('maybe', flush=True)", "with `maybe`: expected `yes` or `no`"),
        ("print(flush=True)", "with an empty line: expected `yes` or `no`"),
    ],
)
def test_failing_teacher_is_reported_and_answers_are_kept(run_skeleta, failure, message):
    result = run_skeleta(*build_teacher_arguments(failure))
    assert (result.exit_code, result.stdout, count_saved_answers()) == (2, "", 3)
    assert message in result.stderr
    assert difference(read(run_skeleta(*build_teacher_arguments()).stdout).grammar, TARGET) is None


def test_answers_are_saved_while_the_teacher_runs(run_skeleta, monkeypatch):
    monkeypatch.setattr("skeleta.learning.examples.driver._SAVE_INTERVAL_SECONDS", 0)
    copy_answers = "import shutil; shutil.copy('answers.json', 'copy.json')"
    assert run_skeleta(*build_teacher_arguments(copy_answers)).exit_code == 0
    Path("copy.json").replace("answers.json")
    assert count_saved_answers() == 3


def test_silent_teacher_is_reported(run_skeleta):
    result = run_skeleta(*build_teacher_arguments("sys.stdin.read()", 0), "--budget", "1")
    assert result.exit_code == 2
    assert result.stderr.endswith("for each line, and flush its output\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"version": 2}', "the answers have version 2, and this skeleta reads version 1"),
        ("S -> 'a'", "this is not an answers file of `skeleta learn`"),
    ],
)
def test_unreadable_answers_file_is_left_unchanged(run_skeleta, content, message):
    Path("answers.json").write_text(content)
    result = run_skeleta(*build_teacher_arguments())
    assert (result.exit_code, Path("answers.json").read_text()) == (2, content)
    assert result.stderr.startswith(f"skeleta: answers.json: {message}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "give a grammar file, or bracketed sentences with `--examples FILE`"),
        ("g.cfg --interactive", "`--interactive` needs `--examples FILE`"),
        ("g.cfg --examples owls.txt", "give either a grammar or `--examples`, not both"),
        ("--examples owls.txt --trace", "`--trace` does not apply to `--examples`"),
        ("--examples owls.txt --answers a", "`--answers` needs `--teacher` or `--interactive`"),
        (
            "--examples owls.txt --teacher ./missing",
            "cannot start the teacher `./missing`: No such file or directory",
        ),
    ],
)
def test_learn_rejects_invalid_options(run_skeleta, arguments, message):
    result = run_skeleta("learn", *arguments.split())
    assert (result.exit_code, result.stderr) == (2, f"skeleta: {message}\n")


def test_interactive_session_stops_and_resumes(run_skeleta):
    arguments = ["learn", "--examples", "owls.txt", "--interactive", "--answers", "answers.json"]
    first = run_skeleta(*arguments, stdin="9\nall\nundo\n1\nanswers\nchange 1\nstop\n")
    assert (first.exit_code, first.stderr.partition("\n\n")[2], first.stdout) == snapshot(
        (
            0,
            """\
Which of these are complete sentences?
   1. the owl    (the owl)
   2. the mouse  (the mouse)
Right ones (Enter for none): Not accepted: `9` is not within the numbers 1 to 2.
Right ones (Enter for none): \n\
Which phrases fit the gap in “___ hoots”?
  Structure: (___ hoots)
  As in:     ((the owl) hoots)
   1. the mouse         (the mouse)
   2. the owl hoots     ((the owl) hoots)
   3. the mouse sleeps  ((the mouse) sleeps)
Right ones (Enter for none): \n\
Which of these are complete sentences?
   1. the owl    (the owl)
   2. the mouse  (the mouse)
Right ones (Enter for none): \n\
Which phrases fit the gap in “___ hoots”?
  Structure: (___ hoots)
  As in:     ((the owl) hoots)
   1. the owl hoots     ((the owl) hoots)
   2. the mouse sleeps  ((the mouse) sleeps)
Right ones (Enter for none):    1. the owl    (the owl)  [accepted]
   2. the mouse  (the mouse)  [rejected]
Right ones (Enter for none): \n\
Which phrases fit the gap in “___ hoots”?
  Structure: (___ hoots)
  As in:     ((the owl) hoots)
   1. hoots
   2. the
   3. owl
   4. sleeps
   5. mouse
   6. the mouse  (the mouse)
Right ones (Enter for none): \n\
This grammar is provisional: it agrees with 2 answers and 2 examples, and questions remain.
""",
            """\
# This grammar is provisional: it agrees with 2 answers and 2 examples, and questions remain.

#> the owl hoots
#> the mouse sleeps

%start S
S -> TheOwl 'hoots' | TheMouse 'sleeps'
TheMouse -> 'the' 'mouse'
TheOwl -> 'the' 'owl'
""",
        )
    )
    second = run_skeleta(*arguments, stdin="")
    assert second.stdout == first.stdout
