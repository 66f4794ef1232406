import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.editing import apply_fix
from tests.conflicts.oracles import read_bison, requires_bison, run_bison

DANGLING_ELSE = """\
%token IF ELSE GO
%%
stmt: IF '(' GO ')' stmt { f(); } | IF '(' GO ')' stmt ELSE stmt | GO;
"""
OPERATORS = """\
%token NUM POW "**"
%%
e: e '*' e { $$ = $1 * $3; } | e '+' e | e '-' e | e POW e
 | '-' e { $$ = -$2; } | e '!' | e '?' e ':' e | NUM;
"""
PARTLY_DECLARED = """\
%token NUM
%left '+' // sums
%right '^'
%%
e: e '+' e | e '-' e | e '*' e | e '^' e | e '<' e | NUM;
"""


def list_warnings(text):
    diagnostics = skeleta.check(read_bison(text))
    return [str(item) for item in diagnostics if item.severity != "information"]


def apply_precedence_fix(text):
    document = read_bison(text)
    (fix,) = {
        fix.title: fix
        for item in skeleta.check(document)
        if item.code == "conflict"
        for fix in item.fixes
    }.values()
    assert not fix.safe
    return fix.title, apply_fix(document, fix).document.text


def test_conflict_is_reported_on_the_reduced_rule():
    assert list_warnings(DANGLING_ELSE) == snapshot(
        [
            "3:7: warning[conflict]: Shift/reduce conflict on `ELSE`, a real ambiguity: the example has two parse trees. Example: `IF ( GO ) IF ( GO ) GO • ELSE GO`"
        ]
    )


def test_conflict_within_expect_is_not_reported():
    assert list_warnings(f"%expect 1\n{DANGLING_ELSE}") == []


def test_conflict_reports_wrong_expect():
    assert list_warnings(f"%expect 2\n{DANGLING_ELSE}") == snapshot(
        [
            "1:1: warning[conflict]: The grammar has 1 shift/reduce conflict, not 2, so Bison refuses it"
        ]
    )


def test_expect_rr_applies_only_to_glr():
    text = "%expect-rr 1\n%%\ns: a | b; a: 'x' { f(); }; b: 'x' { g(); };"
    assert list_warnings(f"%glr-parser\n{text}") == []
    assert list_warnings(text) == snapshot(
        [
            "3:31: warning[conflict]: Reduce/reduce conflict on the end of the input, a real ambiguity: the example has two parse trees. Example: `x •`"
        ]
    )


def test_conflict_of_merged_states_is_not_reported_for_ielr():
    text = "%%\ns: 'a' e 'c' | 'a' f 'd' | 'b' f 'c' | 'b' e 'd'; e: 'x' {1}; f: 'x' {2};"
    assert list_warnings(f"%define lr.type ielr\n{text}") == []
    assert list_warnings(text) == snapshot(
        [
            "2:66: warning[conflict]: Reduce/reduce conflict on `'c'` and `'d'`, not an ambiguity: the parser only needs more lookahead or context. Example: `a x • c`"
        ]
    )


def test_conflict_is_not_reported_without_parser_generator():
    assert [item.code for item in skeleta.check("S -> A 'x' 'y' | 'w' 'x' 'z'\nA -> 'w'")] == []


def test_fix_binds_else_to_nearest_if():
    assert apply_precedence_fix(DANGLING_ELSE) == snapshot(
        (
            "Declare precedence, from loosest to tightest: `%precedence THEN` and `%precedence ELSE`",
            """\
%token IF ELSE GO
%precedence THEN
%precedence ELSE
%%
stmt: IF '(' GO ')' stmt %prec THEN { f(); } | IF '(' GO ')' stmt ELSE stmt | GO;
""",
        )
    )


def test_fix_declares_conventional_levels():
    assert apply_precedence_fix(OPERATORS) == snapshot(
        (
            "Declare precedence, from loosest to tightest: `%right '?' ':'`, `%left '+' '-'`, `%left '*'`, `%precedence UMINUS`, `%right \"**\"` and `%precedence '!'`",
            """\
%token NUM POW "**"
%right '?' ':'
%left '+' '-'
%left '*'
%precedence UMINUS
%right "**"
%precedence '!'
%%
e: e '*' e { $$ = $1 * $3; } | e '+' e | e '-' e | e POW e
 | '-' e %prec UMINUS { $$ = -$2; } | e '!' | e '?' e ':' e | NUM;
""",
        )
    )


def test_fix_extends_existing_declarations():
    assert apply_precedence_fix(PARTLY_DECLARED) == snapshot(
        (
            "Declare precedence, from loosest to tightest: `%left '<'`, `%left '-'` and `%left '*'`",
            """\
%token NUM
%left '<'
%left '+' '-' // sums
%left '*'
%right '^'
%%
e: e '+' e | e '-' e | e '*' e | e '^' e | e '<' e | NUM;
""",
        )
    )


@requires_bison
@pytest.mark.parametrize("text", [DANGLING_ELSE, OPERATORS, PARTLY_DECLARED])
def test_fix_leaves_no_conflict_in_bison(text, tmp_path):
    _, fixed_text = apply_precedence_fix(text)
    assert run_bison(fixed_text, tmp_path)[:2] == (0, "")
    assert list_warnings(fixed_text) == []


def test_fix_reads_operator_classes_from_token_names():
    text = "%token NUM MULOP ADDOP RELOP\n%%\ne: e MULOP e | e ADDOP e | e RELOP e | NUM;\n"
    assert apply_precedence_fix(text)[0] == (
        "Declare precedence, from loosest to tightest: "
        "`%left RELOP`, `%left ADDOP` and `%left MULOP`"
    )
