"""Reading and editing Bison files, compared with Bison."""

import re
from itertools import islice
from random import Random

import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.editing import apply_grammar_edit
from skeleta.errors import UnsupportedEditError
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax import format_document
from tests.conflicts.oracles import read_bison, requires_bison, run_bison
from tests.syntax import invariants

SAMPLE = r"""%{
/* %} */ char *close = "%}";
%}
%union { int value; struct { char *text; } name; }
%token <value> NUM 300 "number" PLUS "+"
%type <value> exp
%left '-' "+"
%precedence NEG
%start lines
%%
// One line.
line: '\n' | exp '\n'   { printf("%d }", $exp); /* } */ } | error '\n';
lines[all] /* any */ :   %empty | lines { open('{'); } line
exp: NUM
   | exp[left]  PLUS exp[right] { $$ = $left + $right; }
   | '-' %prec NEG exp { if ($2) { $$ = -$2; } }
   ; | WORD {} ;
%token WORD;
//exp> - NUM + number
%%
int main(void) { label: return 0; }
"""


def test_reader_handles_actions_aliases_and_labels():
    document = read_bison(SAMPLE)
    assert (document.errors, document.grammar.start) == ((), "lines")
    assert list(map(document.printer.format_rule, document.grammar.rules)) == snapshot(
        [
            "line: '\\n'",
            "line: exp '\\n'",
            "line: error '\\n'",
            "lines: %empty",
            "lines: lines $@1 line",
            'exp: "number"',
            'exp: exp "+" exp',
            "exp: '-' exp",
            "exp: WORD",
            "$@1",
        ]
    )
    assert document.grammar.declarations.rule_words == snapshot(
        ("\\n", "\\n", "\\n", None, None, "NUM", "PLUS", "NEG", "WORD", None)
    )
    assert skeleta.check(document) == []
    assert document.examples[0].words == ("-", "NUM", "+", "number")


@pytest.mark.parametrize("options", [{}, {"seed": 0}, {"cover": True}])
def test_generated_sentences_have_no_error_token(options):
    document = read_bison("%%\ns: 'a' | error 'b' | 'c' t;\nt: error | 'd';")
    assert set(islice(skeleta.generate(document, **options), 50)) == {("a",), ("c", "d")}


INVALID_TEXTS = [
    "%token A\n%tokn B\n%%\ns: A;\nz: s;",
    "%token A\n%%\ns: A;\nA: s;\nz: s;",
    "%%\ns: 'a'\n | 'ab';\nz: s;",
    "%%\ns: 'a'\n | '\\q';\nz: s;",
    "%%\ns: 'a'\n | \"b;\nz: s;",
    "%%\ns: 'a'\n | 'b' { if (x) { ;\nz: s;",
    "%%\ns: 'a'\n | 'b' { f('); };\nz: s;",
    "%%\ns: 'a'\n | 'b' %empty;\nz: s;",
    "%%\ns: 'a'\n | 'b' %prec 'a' %prec 'b';\nz: s;",
    "%%\ns: 'a'\n | 'b'* ;\nz: s;",
    "%%\ns: 'a';\nt 'b';\nz: s;",
    "%left 'a'\n%right 'a'\n%%\ns: 'a';\nz: s;",
    "%token A\ns: A;\nz: s;",
    "%expect many\n%%\ns: 'a';\nz: s;",
    "%%\nz: 'a';\n/* open\ns: 'b';",
]


def test_error_messages():
    assert [str(read_bison(text).errors[0]) for text in INVALID_TEXTS] == snapshot(
        [
            "2:1: error[syntax]: `%tokn` is not a declaration: did you mean `%token`?",
            "4:1: error[syntax]: `A` is a token, so it cannot have rules",
            "3:4: error[syntax]: `'ab'` must contain exactly one byte: use double quotes for a string",
            "3:4: error[syntax]: `\\q` is not a valid escape sequence",
            "3:4: error[syntax]: this quote is not closed on its line",
            "3:8: error[syntax]: this `{` has no matching `}`",
            "3:12: error[syntax]: this quote is not closed on its line",
            "3:8: error[syntax]: `%empty` is in a rule that is not empty",
            "3:18: error[syntax]: a rule can have only one `%prec`",
            "3:7: error[syntax]: expected a symbol, an action, `|` or `;`, not `*`",
            "3:1: error[syntax]: expected a rule, as in `name: symbols ;`, not `t`",
            "2:8: error[syntax]: `'a'` already has a precedence",
            "2:1: error[syntax]: expected a `%%` line before the first rule",
            "1:1: error[syntax]: `%expect` takes one number",
            "3:1: error[syntax]: this comment has no `*/`",
        ]
    )


@requires_bison
@pytest.mark.parametrize("text", INVALID_TEXTS)
def test_error_is_on_the_line_that_bison_reports(text, tmp_path):
    document = read_bison(text)
    line_number = re.search(r"g\.y:(\d+)\S* error", run_bison(text, tmp_path).stderr)[1]
    assert [error.span.line + 1 for error in document.errors] == [int(line_number)]
    assert "z" in document.grammar.nonterminals


def test_mutated_text_satisfies_invariants():
    random = Random(0)
    for _ in range(150):
        start, source = random.randrange(len(SAMPLE)), random.randrange(len(SAMPLE))
        inserted_text = SAMPLE[source : source + random.randrange(8)]
        mutated = SAMPLE[:start] + inserted_text + SAMPLE[start + random.randrange(8) :]
        invariants.check_document(read_bison(mutated))
        invariants.check_document(read_bison(SAMPLE[:start]))
        invariants.check_incremental(SAMPLE, mutated, read_bison)
        invariants.check_formatting(mutated, read_bison)


def test_unchanged_rules_are_reused():
    document = read_bison(SAMPLE)
    edited = document.reparse_text(SAMPLE.replace("exp: NUM", "exp: NUM NUM"))
    assert edited.parsed.lowering.definitions[0] is document.parsed.lowering.definitions[0]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_do_not_matter(line_end):
    assert read_bison(SAMPLE.replace("\n", line_end)).grammar == read_bison(SAMPLE).grammar


def test_deeply_nested_and_unclosed_actions_are_read_in_linear_time():
    assert read_bison("%%\ns: 'a' " + "{" * 50_000 + "}" * 50_000 + ";").errors == ()
    assert len(read_bison("%%\n" + "s: 'a' {\n" * 5_000).errors) == 20


def rename_nonterminal(old_name, new_name):
    return apply_grammar_edit(read_bison(SAMPLE), GrammarEdit(rename={old_name: new_name})).document


def test_rename_keeps_the_name_that_an_action_uses():
    lines = rename_nonterminal("exp", "term").text.splitlines()
    assert [line for line in lines if "term" in line] == snapshot(
        [
            "%type <value> term",
            "line: '\\n' | term[exp] '\\n'   { printf(\"%d }\", $exp); /* } */ } | error '\\n';",
            "term: NUM",
            "   | term[left]  PLUS term[right] { $$ = $left + $right; }",
            "   | '-' %prec NEG term { if ($2) { $$ = -$2; } }",
            "//term> - NUM + number",
        ]
    )


def test_rename_refuses_token_name():
    with pytest.raises(UnsupportedEditError, match="`NUM` is the name of a token"):
        rename_nonterminal("exp", "NUM")


def test_minimize_merges_only_rules_without_actions():
    text = "%%\ns: a b c d;\na: 'x' | 'y';\nb: 'x' | 'y'; // Same.\nc: 'z' { f(); };\nd: 'z' { g(); };\n"
    assert skeleta.minimize(read_bison(text)).text == snapshot("""\
%%
s: a a c d;
a: 'x' | 'y';
// Same.
c: 'z' { f(); };
d: 'z' { g(); };
""")


@requires_bison
def test_bison_loads_edited_text(tmp_path):
    expected = run_bison(SAMPLE, tmp_path)
    assert expected.exit_code == 0
    for text in (rename_nonterminal("exp", "term").text, format_document(read_bison(SAMPLE))):
        result = run_bison(text, tmp_path)
        assert (result.exit_code, result.counts) == (0, expected.counts)


def test_minimize_adds_no_conflict():
    rules = "s: 'a' e 'c' | 'a' f 'd' | 'b' g 'd' | 'b' f 'c';\ne: 'x';\ng: 'x';\nf: 'x' { f(); };"
    document = read_bison(f"%%\n{rules}")
    suggestion = skeleta.minimize(document)
    assert suggestion.text == document.text
    assert suggestion.notes == snapshot(
        (
            "Kept 1 rule that the notation protects from edits.",
            "A smaller grammar was discarded, as it cannot be written: it has more LALR(1) conflicts.",
        )
    )


def test_minimize_does_not_reorder_a_reduce_reduce_conflict():
    # After a merge of `v` into `t`, the parser that Bison generates would no longer accept `b a`.
    text = "%%\ns: t 'c' | 'c' u 'a' | 'b' v;\nt: 'c' | u;\nu: u | 'a';\nv: 'c' | u;\n"
    suggestion = skeleta.minimize(read_bison(text))
    assert suggestion.text == text
    assert "could resolve a reduce/reduce conflict differently" in suggestion.notes[-1]


def test_compare_says_that_it_ignores_precedence():
    first, second = (
        read_bison(f"%{kind} '+'\n%%\ne: e '+' e | 'n';") for kind in ("left", "right")
    )
    assert skeleta.compare(first, second).format_notes() == snapshot(
        ["Only the rules are compared, without the precedence declarations."]
    )


@pytest.mark.parametrize(
    ("extra_rules", "is_reducible"), [("", True), ("s: 'r' t | 'r' 'q'; t: 'q';", False)]
)
def test_reducible_is_reported_only_if_minimize_merges(extra_rules, is_reducible):
    document = read_bison(
        "%%\ns: 'x' list | 'y' list2;\n"
        "list: 'a' | 'b' 'c' | list ',' 'a' | list ';' 'b';\n"
        f"list2: 'a' | 'b' 'c' | list2 ',' 'a' | list2 ';' 'b';\n{extra_rules}"
    )
    codes = {diagnostic.code for diagnostic in skeleta.check(document)}
    assert bool(skeleta.minimize(document).edits) == ("reducible" in codes) == is_reducible
