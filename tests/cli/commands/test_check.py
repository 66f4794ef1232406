import math
import os

import pytest
from inline_snapshot import snapshot

from skeleta.cli import parallel
from tests.conftest import CommandResult

TYPO_GRAMMAR = "S -> Noun Vrb\nNoun -> 'owls'\nVerb -> 'hoot'\n"
DUPLICATE_RULE_GRAMMAR = "# café\r\nS -> 'a' | 'b'\r\nS -> 'a'\r\n"


@pytest.fixture(autouse=True)
def write_project(write_file):
    write_file("typo.cfg", TYPO_GRAMMAR)
    write_file("setup.cfg", "[metadata]\nname = owls\n")


def test_check_text_report(run_skeleta):
    result = run_skeleta("check", "typo.cfg")
    assert result.exit_code == 1
    assert result.stdout == snapshot("""\
typo.cfg:1:11: error[undefined-symbol]: Undefined nonterminal `Vrb`: did you mean `Verb`?
 1 | S -> Noun Vrb
   |           ^^^
   = fix: Change `Vrb` to `Verb`

Checked 1 file: 1 error.
""")


def test_check_aligns_carets_after_wide_characters_in_long_line(run_skeleta):
    result = run_skeleta("check", "-", stdin="S -> " + "'a' " * 500 + "'猫'\tGone" + " 'b'" * 500)
    source_line, caret_line = result.stdout.splitlines()[1:3]
    assert len(source_line) < 110
    assert caret_line.index("^^^^") == source_line.index("Gone") + 1


def test_check_escapes_direction_override(run_skeleta):
    assert run_skeleta("check", "-", stdin="S -> 'a\u202eb' | 'a\u202eb'").stdout == snapshot("""\
<stdin>:1:14: warning[duplicate-rule]: `S -> 'a\\u202eb'` repeats the rule on line 1
 1 | S -> 'a\\u202eb' | 'a\\u202eb'
   |                   ^^^^^^^^^^
   = line 1: The first copy
   = safe fix: Remove duplicate rule

Checked 1 file: 1 warning. `--fix` applies the safe fixes.
""")


def test_check_json_report(run_skeleta):
    assert run_skeleta("check", "typo.cfg", "--format", "json").json == snapshot(
        [
            {
                "path": "typo.cfg",
                "code": "undefined-symbol",
                "severity": "error",
                "message": "Undefined nonterminal `Vrb`: did you mean `Verb`?",
                "line": 1,
                "column": 11,
                "end_line": 1,
                "end_column": 14,
                "notes": [],
                "related": [],
                "fixes": [
                    {"title": "Change `Vrb` to `Verb`", "safe": False},
                    {"title": "Rename `Verb` to `Vrb`", "safe": False},
                    {"title": "Add a rule for `Vrb`", "safe": False},
                    {"title": "Change `Vrb` to the terminal `'Vrb'`", "safe": False},
                ],
            }
        ]
    )


def test_check_github_report_escapes_properties_and_message(run_skeleta, write_file):
    path = write_file("a,b.cfg", "S -> '5%0A' | '5%0A'")
    assert run_skeleta("check", path, "--format", "github").stdout == snapshot(
        "::warning file=a%2Cb.cfg,line=1,endLine=1,col=15,endColumn=21,title=skeleta (duplicate-rule)::`S -> '5%250A'` repeats the rule on line 1\n"
    )


def test_check_sarif_report(run_skeleta, write_file):
    path = write_file("a b.cfg", "S -> '{0}' | '{0}'").absolute()
    log = run_skeleta("check", path, "--format", "sarif").json
    [run] = log["runs"]
    [result] = run["results"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["rules"][result.pop("ruleIndex")]["id"] == "duplicate-rule"
    assert run["invocations"] == [{"executionSuccessful": True, "toolExecutionNotifications": []}]
    assert result == snapshot(
        {
            "ruleId": "duplicate-rule",
            "level": "warning",
            "message": {"text": "`S -> '{{0}}'` repeats the rule on line 1"},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": "a%20b.cfg"},
                        "region": {
                            "startLine": 1,
                            "startColumn": 14,
                            "endLine": 1,
                            "endColumn": 19,
                        },
                    }
                }
            ],
            "relatedLocations": [
                {
                    "id": 1,
                    "message": {"text": "The first copy"},
                    "physicalLocation": {
                        "artifactLocation": {"uri": "a%20b.cfg"},
                        "region": {"startLine": 1, "startColumn": 6, "endLine": 1, "endColumn": 11},
                    },
                }
            ],
        }
    )


def test_check_sarif_report_includes_unreadable_file(run_skeleta):
    result = run_skeleta("check", "missing.cfg", "--format", "sarif")
    assert result.exit_code == 2
    assert result.json["runs"][0]["invocations"] == snapshot(
        [
            {
                "executionSuccessful": False,
                "toolExecutionNotifications": [
                    {
                        "level": "error",
                        "message": {"text": "cannot read missing.cfg: No such file or directory"},
                        "locations": [
                            {"physicalLocation": {"artifactLocation": {"uri": "missing.cfg"}}}
                        ],
                    }
                ],
            }
        ]
    )


@pytest.mark.parametrize(
    ("text", "exit_code", "codes"),
    [
        ("S -> 'a'", 0, set()),
        ("", 0, set()),
        ("S -> 'a'\n#> b", 1, {"example-failed"}),
        ("S -> S S | 'a'", 0, {"ambiguous"}),
        ("S -> A 'x' | B 'y'\nA -> 'a' | 'b'\nB -> 'a' | 'b'", 0, {"reducible"}),
        ("S -> 'a' | 'b", 1, {"syntax"}),
        ("#> 0 : The dogs barks.\nS -> 'the' 'dogs' 'barks'", 0, {"vacuous-example"}),
    ],
)
def test_check_fails_only_on_errors(run_skeleta, text, exit_code, codes):
    result = run_skeleta("check", "-", "--format", "json", stdin=text)
    assert result.exit_code == exit_code
    assert {diagnostic["code"] for diagnostic in result.json} == codes


def test_check_skips_configuration_file_unless_named(run_skeleta):
    diagnostics = run_skeleta("check", ".", "--format", "json").json
    assert [diagnostic["path"] for diagnostic in diagnostics] == ["typo.cfg"]
    assert run_skeleta("check", "setup.cfg").exit_code == 1
    assert run_skeleta("check", "setup.cfg", "--only-grammars").exit_code == 0


def test_check_only_grammars_accepts_directory_without_grammar(run_skeleta, write_file):
    write_file("server/redirects.cfg", "[redirects]\n/old -> /new\n")
    assert run_skeleta("check", "server").exit_code == 2
    assert run_skeleta("check", "server", "--only-grammars") == snapshot(
        CommandResult(exit_code=0, stdout="Checked 0 files: nothing to report.\n", stderr="")
    )


def test_check_continues_after_unreadable_file(run_skeleta):
    result = run_skeleta("check", "missing.cfg", "typo.cfg")
    assert (result.exit_code, result.stdout.splitlines()[-1], result.stderr) == snapshot(
        (
            2,
            "Checked 1 file: 1 error. 1 input could not be processed.",
            "skeleta: cannot read missing.cfg: No such file or directory\n",
        )
    )


def test_check_ignores_codes_from_option_and_project(run_skeleta, write_file):
    assert run_skeleta("check", "typo.cfg", "--ignore", "undefined-symbol").exit_code == 0
    assert run_skeleta("check", "typo.cfg", "--ignore", "undefined").exit_code == 2
    write_file("pyproject.toml", '[tool.skeleta]\nignore = ["undefined-symbol"]\n')
    assert run_skeleta("check", "typo.cfg").exit_code == 0


@pytest.mark.parametrize(
    ("project_text", "message"),
    [
        ('[tool.skeleta]\nignore = ["unreachble"]\n', "`unreachble` is not a diagnostic code"),
        ("[tool.skeleta]\ntrees = 21\n", "`trees` cannot be `21`"),
        ("[project]\nname = owls\n", "pyproject.toml is not valid TOML"),
        ("[tool.skeleta\n", "pyproject.toml is not valid TOML"),
    ],
)
def test_check_reports_invalid_project_settings_once(
    run_skeleta, write_file, project_text, message
):
    write_file("pyproject.toml", project_text)
    write_file("other.cfg", "S -> 'a'\n")
    result = run_skeleta("check", ".")
    assert (result.exit_code, result.stderr.count(message)) == (2, 1)


def test_check_fix_applies_only_safe_fixes(run_skeleta, write_file):
    path = write_file("repeated.cfg", DUPLICATE_RULE_GRAMMAR, "latin-1")
    result = run_skeleta("check", ".", "--fix", "--format", "json")
    assert [diagnostic["code"] for diagnostic in result.json] == ["undefined-symbol"]
    assert path.read_bytes() == b"# caf\xe9\r\nS -> 'a' | 'b'\r\n"
    assert path.with_name("typo.cfg").read_text() == TYPO_GRAMMAR


@pytest.mark.parametrize("command", [["check", "--fix"], ["format"], ["minimize", "--write"]])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.gbnf", 'root ::= "a" [01]\n'),
        ("g.lark", 'start: "a" ["b"]\n'),
        ("g.abnf", 'word = "a" ["b"]\n'),
        ("g.fcfg", "S[N=1] -> 'a'\n"),
    ],
)
def test_file_in_other_notation_is_never_rewritten_as_nltk(
    run_skeleta, write_file, command, name, text
):
    path = write_file(name, text)
    run_skeleta(*command, path)
    assert path.read_text() == text


def test_check_fix_rejects_standard_input(run_skeleta):
    assert run_skeleta("check", "-", "--fix", stdin=DUPLICATE_RULE_GRAMMAR) == snapshot(
        CommandResult(
            exit_code=2,
            stdout="",
            stderr="skeleta: `--fix` changes files in place, so it cannot take standard input\n",
        )
    )


def test_check_finds_no_error_in_samples(run_skeleta, samples):
    assert run_skeleta("check", samples).exit_code == 0


def test_check_undecided_example_exits_with_3(run_skeleta):
    result = run_skeleta("check", "-", "--budget", 0, "--format", "json", stdin="#> a\nS -> 'a'\n")
    assert result.exit_code == 3
    assert [diagnostic["message"] for diagnostic in result.json] == snapshot(
        ["This example is undecided: the time budget ran out"]
    )
    assert result.stderr == snapshot(
        "Not decided in <stdin>: 1 example, whether a rule is redundant, whether the grammar is minimal, whether similar nonterminals are consistent and whether the grammar is ambiguous.\n"
    )


def test_check_summary_lists_undecided_analyses(run_skeleta):
    assert run_skeleta("check", "-", "--budget", 0, stdin="S -> S S | 'a'\n") == snapshot(
        CommandResult(
            exit_code=0,
            stdout="""\
Checked 1 file: no findings so far.
Not decided in <stdin>: whether a rule is redundant, whether the grammar is minimal, whether similar nonterminals are consistent and whether the grammar is ambiguous.
""",
            stderr="",
        )
    )


def test_check_text_prints_errors_first_and_summarizes_frequent_warning(run_skeleta):
    text = "S -> 's'\n" + "".join(f"U{index} -> 'u'\n" for index in range(15)) + "S -> Missing\n"
    assert run_skeleta("check", "-", stdin=text).stdout == snapshot("""\
<stdin>:17:6: error[undefined-symbol]: Undefined nonterminal `Missing`
 17 | S -> Missing
    |      ^^^^^^^
    = fix: Add a rule for `Missing`

<stdin>:2:1: warning[unreachable]: `U0` is unreachable from `S`
 2 | U0 -> 'u'
   | ^^
   = fix: Delete `U0` and what only it uses
   = 14 more of this kind, on lines 3-16. `--format json` lists them.

Checked 1 file: 1 error and 15 warnings.
""")
    assert len(run_skeleta("check", "-", "--format", "json", stdin=text).json) == 16


def test_check_output_is_same_with_workers(run_skeleta, write_file, monkeypatch):
    texts = ["S -> S S | 'a'\n", "S -> 'open\n", "S -> A | B\nA -> 'a' | 'b'\nB -> 'a' | 'b'\n"]
    for index in range(6):
        write_file(f"g{index}.cfg", texts[index % 3])
    write_file("script.py", "import nltk\nnltk.CFG.fromstring('S -> Typo')\n")
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    results = []
    for seconds in (math.inf, 0):
        monkeypatch.setattr(parallel, "MIN_SEQUENTIAL_SECONDS", seconds)
        results.append(run_skeleta("check", ".", "missing.cfg"))
    assert results[0] == results[1]
    assert results[0].stdout.splitlines()[-1].startswith("Checked 8 files: ")


@pytest.mark.parametrize(
    ("name", "text", "argument", "expected_excerpt"),
    [
        ("empty/notes.md", "", "empty", "empty contains no grammar in a "),
        ("script.py", "print(1)\n", "script.py", "script.py passes no grammar to "),
        ("pyproject.toml", "[tool.skeleta\n", "typo.cfg", "pyproject.toml"),
    ],
)
def test_check_sarif_report_includes_input_failure(
    run_skeleta, write_file, name, text, argument, expected_excerpt
):
    write_file(name, text)
    result = run_skeleta("check", argument, "--format", "sarif")
    [invocation] = result.json["runs"][0]["invocations"]
    [notification] = invocation["toolExecutionNotifications"]
    assert (result.exit_code, invocation["executionSuccessful"]) == (2, False)
    assert result.stderr == f"skeleta: {notification['message']['text']}\n"
    assert expected_excerpt in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "word"),
    [
        ("g.y", "//> 0 : NUMM + NUM\n%token NUM\n%%\ne: NUM '+' NUM;\n", "NUMM"),
        ("g.fcfg", "#> 0 : Owl hoots\nS -> N[NUM=sg] 'hoots'\nN[NUM=sg] -> 'owl'\n", "Owl"),
        ("g.py", 'g = CFG.fromstring(\'#> *owls hoot.\\nS -> "owls" "hoot"\')\n', "hoot."),
    ],
)
def test_check_reports_vacuous_example_in_other_notations(
    run_skeleta, write_file, name, text, word
):
    first_line = run_skeleta("check", write_file(name, text)).stdout.splitlines()[0]
    assert first_line.partition(": ")[2] == (
        "warning[vacuous-example]: This example tests no rule: "
        f'it is rejected because the grammar lacks "{word}"'
    )
