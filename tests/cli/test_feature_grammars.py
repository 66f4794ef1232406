import pytest
from inline_snapshot import snapshot

from tests.unification.support import AGREEMENT, UNBOUNDED


@pytest.fixture(autouse=True)
def write_grammars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "owls.fcfg").write_text(AGREEMENT)
    (tmp_path / "unbounded.fcfg").write_text(UNBOUNDED)


def test_parse_prints_clash_with_links_and_closest_sentence(run_skeleta):
    result = run_skeleta("parse", "owls.fcfg", "these owl hoot")
    assert (result.exit_code, result.stdout) == (
        1,
        snapshot("""\
these owl hoot
^^^^^^^^^
no parse: `these` is `NUM=pl` (line 7) and `owl` is `NUM=sg` (line 9); line 3 needs them equal
  owls.fcfg:7: `these` is `NUM=pl`
  owls.fcfg:9: `owl` is `NUM=sg`
  owls.fcfg:3: `NP[NUM=?n] -> Det[NUM=?n] N[NUM=?n]` needs them equal

The closest sentence that parses: these owls hoot
                     S
           ┌─────────┴──────────┐
      NP[NUM=pl]           VP[NUM=pl]
     ┌─────┴─────┐              │
Det[NUM=pl]  N[NUM=pl]  V[NUM=pl, -TRANS]
     │           │              │
   these       owls           hoot
"""),
    )


def test_check_links_clash_in_example(run_skeleta):
    result = run_skeleta("check", "-", "--format", "json", stdin=f"{AGREEMENT}#> this owls hoots\n")
    assert result.json == snapshot(
        [
            {
                "path": "<stdin>",
                "code": "example-failed",
                "severity": "error",
                "message": "`this` is `NUM=sg` (line 6) and `owls` is `NUM=pl` (line 10); line 3 needs them equal",
                "line": 15,
                "column": 4,
                "end_line": 15,
                "end_column": 13,
                "notes": ['The closest sentence that parses: "this owl hoots"'],
                "related": [
                    {
                        "message": "`this` is `NUM=sg`",
                        "line": 6,
                        "column": 16,
                        "end_line": 6,
                        "end_column": 22,
                    },
                    {
                        "message": "`owls` is `NUM=pl`",
                        "line": 10,
                        "column": 14,
                        "end_line": 10,
                        "end_column": 20,
                    },
                    {
                        "message": "`NP[NUM=?n] -> Det[NUM=?n] N[NUM=?n]` needs them equal",
                        "line": 3,
                        "column": 15,
                        "end_line": 3,
                        "end_column": 36,
                    },
                ],
                "fixes": [
                    {"title": 'Change the sentence to "this owl hoots"', "safe": False},
                    {"title": "Expect no parse", "safe": False},
                ],
            }
        ]
    )


@pytest.mark.parametrize("arguments", [["parse", "a b"], ["generate"], ["ambiguity"]])
def test_unbounded_structures_exit_as_undecided(run_skeleta, arguments):
    result = run_skeleta(arguments[0], "unbounded.fcfg", *arguments[1:])
    assert result.exit_code == 3
    assert "undecided: the feature structures grow without bound\n" in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("arguments", "operation"),
    [
        (["minimize"], "minimization"),
        (["learn"], "learning"),
        (["diagram"], "a railroad diagram"),
        (["coverage"], "rule coverage"),
        (["parse", "owls hoot", "--surprisal"], "surprisal"),
        (["convert"], "conversion to another notation"),
        (["compare", "owls.fcfg"], "comparison"),
        (["parse", "owls hoot", "--trace", "top-down"], "tracing a parse"),
    ],
)
def test_context_free_command_is_refused(run_skeleta, arguments, operation):
    result = run_skeleta(arguments[0], "owls.fcfg", *arguments[1:])
    assert result == (2, "", f"skeleta: {operation} is not offered for feature grammars\n")
