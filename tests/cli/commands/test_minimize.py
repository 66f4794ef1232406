import os
import subprocess
import sys

import nltk
import pytest
from inline_snapshot import snapshot

from tests.conftest import CommandResult

GRAMMAR = "# Owls\nS ::= A 'x' | B 'y'\nA ::= 'a'\nB ::= 'a'\nSpare ::= 'z'\n"
SUSPICIOUS_START_GRAMMAR = "N -> 'owls'\nS -> N V\nV -> 'hoot'\n"


def test_minimize_prints_nltk_grammar_without_unused_rules(run_skeleta, write_file):
    path = write_file("owls.cfg", GRAMMAR)
    result = run_skeleta("minimize", path)
    assert result == snapshot(
        CommandResult(
            exit_code=0,
            stdout="""\
# Owls
S -> A 'x' | A 'y'
A -> 'a'
""",
            stderr="""\
owls.cfg (4 nonterminals, 5 rules): can be reduced to 2 nonterminals and 3 rules, which is minimal
Removed 1 unreachable or unproductive rule of `Spare`.
""",
        )
    )
    assert len(nltk.CFG.fromstring(result.stdout).productions()) == 3
    assert path.read_text() == GRAMMAR


def test_minimize_json_report(run_skeleta):
    assert run_skeleta("minimize", "-", "--format", "json", stdin=GRAMMAR).json == snapshot(
        {
            "grammar": """\
# Owls
S -> A 'x' | A 'y'
A -> 'a'
""",
            "before": {"nonterminals": 4, "rules": 5},
            "after": {"nonterminals": 2, "rules": 3},
            "lower_bound": 2,
            "minimal": True,
            "learner": {
                "finished": True,
                "method": "queries",
                "states": 2,
                "membership_queries": 8,
                "equivalence_queries": 1,
            },
            "steps": [
                {
                    "id": 1,
                    "kind": "duplicate",
                    "reason": "`A` and `B` derive the same skeletons: merge them into `A`",
                    "symbols": ["A", "B"],
                    "name": "A",
                    "depends_on": [],
                    "lines": [2, 4],
                    "saving": {"nonterminals": 1, "rules": 1},
                    "adds_ambiguity": False,
                    "changes_example_counts": False,
                    "warnings": [],
                }
            ],
            "notes": ["Removed 1 unreachable or unproductive rule of `Spare`."],
        }
    )


def test_minimize_without_budget_claims_no_reduction(run_skeleta, samples):
    result = run_skeleta("minimize", "-", "--budget", 0, stdin=(samples / "orders.cfg").read_text())
    assert result.stderr == snapshot(
        "<stdin> (24 nonterminals, 46 rules): no smaller grammar found (24 nonterminals; lower bound 1); the learner did not finish\n"
    )


def test_minimize_write_keeps_notation_line_ends_and_unused_rules(run_skeleta, write_file):
    path = write_file("owls.cfg", GRAMMAR.replace("\n", "\r\n"))
    assert run_skeleta("minimize", path, "--write").stdout == ""
    assert path.read_bytes() == b"# Owls\r\nS ::= A 'x' | A 'y'\r\nA ::= 'a'\r\nSpare ::= 'z'\r\n"
    run_skeleta("minimize", path, "--write", "--drop-unused")
    assert path.read_bytes() == b"# Owls\r\nS ::= A 'x' | A 'y'\r\nA ::= 'a'\r\n"


def test_minimize_diff_marks_missing_final_newline(run_skeleta):
    result = run_skeleta("minimize", "-", "--diff", stdin="S -> A B\nA -> 'a'\nB -> 'a'")
    assert result.stdout == snapshot("""\
--- <stdin>
+++ <stdin>
@@ -1,3 +1,2 @@
-S -> A B
+S -> A A
 A -> 'a'
-B -> 'a'
\\ No newline at end of file
""")


@pytest.mark.parametrize(
    ("name", "word", "encoding"),
    [
        ("g.cfg", "é", "utf-8-sig"),
        ("my grammar.cfg", "é", "latin-1"),
        ("g.cfg", "сова", "cp1251"),
        ('sub directory/"g".cfg', "表", "shift_jis"),
    ],
)
def test_minimize_diff_applies_with_git(run_skeleta, write_file, name, word, encoding):
    path = write_file(name, f"S -> A | B\nA -> '{word}'\nB -> '{word}'\n", encoding)
    diff = run_skeleta("minimize", path, "--diff").stdout_bytes
    subprocess.run(["git", "apply", "-p0"], input=diff, check=True)
    assert path.read_bytes() == f"S -> A\nA -> '{word}'\n".encode(encoding)


def test_minimize_deletes_nothing_if_start_is_suspicious(run_skeleta, write_file):
    path = write_file("owls.cfg", SUSPICIOUS_START_GRAMMAR)
    assert run_skeleta("minimize", path, "--write", "--drop-unused") == snapshot(
        CommandResult(
            exit_code=2,
            stdout="",
            stderr="""\
owls.cfg: the start symbol is `N`, but `S` looks like the root. If it is, add `%start S`.
skeleta: declare the start symbol before deleting unused rules
""",
        )
    )
    assert path.read_text() == SUSPICIOUS_START_GRAMMAR


@pytest.mark.parametrize(
    ("text", "rule_count"),
    [
        ("S -> 'a' [0.5] | Loop [0.5]\nLoop -> Loop [1.0]\nSpare -> 'z' [1.0]\n", 3),
        ("S -> A [0.5] | B [0.5]\rA -> 'a' [1.0]\rB -> 'a' [1.0]\r", 2),
    ],
)
def test_minimize_prints_pcfg_that_nltk_loads(run_skeleta, text, rule_count):
    output = run_skeleta("minimize", "-", stdin=text).stdout
    assert len(nltk.PCFG.fromstring(output).productions()) == rule_count


@pytest.mark.parametrize(
    ("weight", "options", "note"),
    [
        ("[1.0]", ["--ignore-probabilities"], "Removed the probabilities."),
        ("", [], "Removed the probabilities, which cannot be preserved while some are missing."),
    ],
)
def test_minimize_omits_ignored_or_incomplete_probabilities(run_skeleta, weight, options, note):
    text = f"S -> A B {weight}\nA -> 'a' [0.5] | 'b' [0.5]\nB -> 'a' [0.1] | 'b' [0.9]\n"
    result = run_skeleta("minimize", "-", *options, stdin=text)
    assert [line.rstrip() for line in result.stdout.splitlines()] == ["S -> A A", "A -> 'a' | 'b'"]
    assert result.stderr.splitlines()[-1] == note


@pytest.mark.slow
def test_minimize_is_independent_of_hash_seed(corpus):
    path = corpus / "benchmark/real-elsa.cfg"
    command = [sys.executable, "-m", "skeleta", "minimize", "--format", "json", path]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second


def test_minimize_diff_lists_steps_with_reasons(run_skeleta, samples):
    text = (samples / "orders.cfg").read_text()
    result = run_skeleta("minimize", "-", "--diff", "--only", 6, "--only", 9, stdin=text)
    assert result.stdout.startswith("--- ")
    assert result.stderr == snapshot("""\
Step 3 (duplicate): `Size` and `Cup` derive the same skeletons: merge them into `Size`
Step 6 (duplicate, requires 3): `Products` and `Dishes` derive the same skeletons: merge them into `Products`
Step 9 (interchangeable): `Request`, `Command` and `Cancellation` always occur in the same contexts: merge them into `Utterance_kind`
<stdin> (24 nonterminals, 46 rules): can be reduced to 20 nonterminals and 40 rules (lower bound 13 nonterminals)
Also applied step 3, which the selection requires.
""")


def test_minimize_applies_level_keep_and_name(run_skeleta, samples):
    text = (samples / "orders.cfg").read_text()
    options = ["--level", "duplicates", "--keep", "Dish", "--name", "1=Count", "--format", "json"]
    report = run_skeleta("minimize", "-", *options, stdin=text).json
    assert [(step["symbols"], step["name"]) for step in report["steps"]] == snapshot(
        [
            (["Beverage", "Drink"], "Count"),
            (["Snack", "Pastry"], "Snack"),
            (["Product", "Cancelled"], "Product"),
            (["Size", "Cup"], "Size"),
            (["Products", "Dishes"], "Products"),
            (["Many", "Several"], "Many"),
        ]
    )


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--only=first", "'first' is not a step id"),
        ("--only=7", "there is no step 7: the suggestion has 1 step"),
        ("--name=Owl", "'Owl' is not of the form ID=NAME"),
        ("--name=1=Spare", "`Spare` is the name of a nonterminal with other skeletons"),
        ("--keep=Owl", "cannot keep `Owl`"),
    ],
)
def test_minimize_rejects_invalid_choice(run_skeleta, write_file, option, message):
    path = write_file("owls.cfg", GRAMMAR)
    result = run_skeleta("minimize", path, "--write", option)
    assert result.exit_code == 2
    assert message in result.stderr
    assert path.read_text() == GRAMMAR


def test_minimize_prints_first_warnings_without_diff(run_skeleta):
    text = "".join(
        f"#> 2 : w{index}\nS -> A{index} | B{index}\nA{index} -> 'w{index}'\nB{index} -> 'w{index}'\n"
        for index in range(6)
    )
    lines = run_skeleta("minimize", "-", "--level", "duplicates", stdin=text).stderr.splitlines()
    assert lines[1] == "  Changes the number of trees of the example on line 1."
    assert lines[10] == "In all, 6 steps have a warning. --diff lists them."
