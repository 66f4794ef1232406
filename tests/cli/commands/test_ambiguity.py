from inline_snapshot import snapshot

from tests.conftest import CommandResult
from tests.lint.rules.test_ambiguous import MISTYPED_OPERATOR

DANGLING_ELSE = "S -> 'if' S | 'if' S 'else' S | 'go'"


def test_ambiguity_json_has_witness_and_trees(run_skeleta):
    result = run_skeleta("ambiguity", "-", "--format", "json", stdin=DANGLING_ELSE)
    assert result.exit_code == 1
    assert result.json == snapshot(
        {
            "verdict": "ambiguous",
            "witness": ["if", "if", "go", "else", "go"],
            "text": "if if go else go",
            "trees": [
                ["S", "if", ["S", "if", ["S", "go"], "else", ["S", "go"]]],
                ["S", "if", ["S", "if", ["S", "go"]], "else", ["S", "go"]],
            ],
            "lines": [1],
            "shortest": True,
            "checked_length": 4,
            "proof": None,
            "causes": [
                {
                    "kind": "dangling else",
                    "message": "`'else' S` can belong to the inner or the outer `'if'`",
                    "rules": [
                        {"rule": "S -> 'if' S", "line": 1},
                        {"rule": "S -> 'if' S 'else' S", "line": 1},
                    ],
                    "suspect": {"rule": "S -> 'if' S 'else' S", "line": 1},
                    "lines": [1],
                    "witness": ["if", "if", "go", "else", "go"],
                    "example": ["if", "if", "go", "else", "go"],
                    "trees": [
                        ["S", "if", ["S", "if", ["S", "go"], "else", ["S", "go"]]],
                        ["S", "if", ["S", "if", ["S", "go"]], "else", ["S", "go"]],
                    ],
                    "accepted": False,
                }
            ],
        }
    )


def test_ambiguity_text_draws_both_trees(run_skeleta):
    assert run_skeleta("ambiguity", "-", stdin=DANGLING_ELSE).stdout == snapshot("""\
ambiguous: 1 cause found, shortest witness of 5 words
witness: if if go else go

1. dangling else, line 1: `'else' S` can belong to the inner or the outer `'if'`

   Tree 1: S -> 'if' S
        S*
    ┌────┴─────┐
    │         S*
    │   ┌───┬──┴─┬────┐
    │   │   S    │    S
    │   │   │    │    │
   if  if  go  else  go

   Tree 2: S -> 'if' S 'else' S
            S*
    ┌─────┬──┴───┬────┐
    │    S*      │    │
    │   ┌─┴─┐    │    │
    │   │   S    │    S
    │   │   │    │    │
   if  if  go  else  go
""")


def test_ambiguity_proof_names_method(run_skeleta):
    assert run_skeleta("ambiguity", "-", stdin="L -> L 'and' 'x' | 'x'") == snapshot(
        CommandResult(
            exit_code=0,
            stdout="unambiguous: proved by an LALR(1) table with no conflict\n",
            stderr="",
        )
    )


def test_ambiguity_without_budget_is_undecided(run_skeleta):
    assert run_skeleta("ambiguity", "-", "--budget", 0, stdin=DANGLING_ELSE) == snapshot(
        CommandResult(exit_code=3, stdout="ambiguity undecided\n", stderr="")
    )


def test_ambiguity_with_undefined_nonterminal_is_undecided(run_skeleta):
    text = "S -> 'go' | Exp\nExpr -> Expr '+' Expr | 'x'"
    result = run_skeleta("ambiguity", "-", "--format", "json", stdin=text)
    assert (result.exit_code, result.json["verdict"], result.json["reason"]) == snapshot(
        (3, "undecided", "the nonterminal `Exp` is undefined")
    )


def test_ambiguity_rejects_syntax_error(run_skeleta):
    assert run_skeleta("ambiguity", "-", stdin="S -> 'x'\nS -> 'y\n")[:2] == (2, "")


def test_ambiguity_counts_accepted_cause(run_skeleta):
    result = run_skeleta("ambiguity", "-", stdin="# skeleta: accept[N -> N N]\nN -> N N | 'x'\n")
    assert result.exit_code == 1
    assert result.stdout.splitlines()[1:] == ["witness: x x x", "", "1 cause accepted by comments"]


def test_ambiguity_text_names_shared_rule_first(run_skeleta):
    assert run_skeleta("ambiguity", "-", stdin=MISTYPED_OPERATOR).stdout == snapshot("""\
ambiguous: 2 causes found, shortest witness of 4 words
line 4 is in both causes found: `Or -> Or ':' Sum`
witness: o : o ;

1. overlapping alternatives, line 4: `Statement -> Labeled` and `Statement -> Expression ';'` both derive `NAME : NAME ;`
   tokens: NAME : NAME ;
   line 2: Tree 1 uses `Labeled -> NAME ':' Statement`
   line 4: Tree 2 uses `Or -> Or ':' Sum`
   line 1: The trees use `Statement -> Expression ';'` on different words
   lines 1 and 3-7: The trees also differ in 6 unit rules

   Tree 1: Statement -> Labeled
    Statement*
         │
     Labeled*
     ┌───┼───────────┐
     │   │      Statement*
     │   │       ┌───┴───┐
     │   │  Expression*  │
     │   │       ┊       │
     │   │     Atom      │
     │   │       │       │
   NAME  :     NAME      ;

   Tree 2: Statement -> Expression ';'
           Statement*
          ┌─────┴─────┐
     Expression*      │
          │           │
         Or*          │
     ┌────┼─────┐     │
     │    │    Sum    │
     │    │     │     │
    Or*   │  Product  │
     ┊    │     │     │
   Atom*  │   Atom    │
     │    │     │     │
   NAME   :   NAME    ;

2. attachment, line 4: ": NAME ;" goes with "NAME", or with "case NAME : NAME", as a child of `Labeled`
   tokens: case NAME : NAME : NAME ;
   witness: case o : o : o ;
   line 2: Tree 1 uses `Labeled -> NAME ':' Statement`
   line 4: Tree 2 uses `Or -> Or ':' Sum`
   lines 1, 3 and 5-7: The trees also differ in 5 unit rules
""")


def test_ambiguity_json_lists_lines_of_differing_rules(run_skeleta):
    result = run_skeleta("ambiguity", "-", "--format", "json", stdin=MISTYPED_OPERATOR).json
    assert (result["witness"], result["lines"]) == snapshot(
        (["o", ":", "o", ";"], [1, 2, 3, 4, 5, 6, 7])
    )
    assert [(cause["suspect"]["line"], cause["lines"]) for cause in result["causes"]] == snapshot(
        [(4, [1, 2, 3, 4, 5, 6, 7]), (4, [1, 2, 3, 4, 5, 6, 7])]
    )
