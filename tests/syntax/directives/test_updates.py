"""Directives follow every edit, and never start to apply to an unrelated rule."""

import pytest

from skeleta import lint
from skeleta.budget import Budget
from skeleta.editing import apply_fix, apply_grammar_edit
from skeleta.grammar import Terminal
from skeleta.grammar.edit import GrammarEdit
from skeleta.refactor.extract import build_extract_edit
from skeleta.refactor.inline import build_inline_edit
from skeleta.syntax import export_document, read
from skeleta.workspace.settings import Settings
from tests.refactor.helpers import read_selection

IGNORE = "# skeleta: ignore[undefined-symbol]"
DANGLING_ELSE = "S -> 'if' S | 'if' S 'else' S | 'go'\n"


def edit_text(text, **changes):
    return apply_grammar_edit(read(text), GrammarEdit(**changes)).document.text


def list_unsuppressed_undefined(text):
    document = read(text)
    return [
        name
        for name in document.grammar.undefined_nonterminals
        if not document.is_suppressed("undefined-symbol", document.find_occurrences(name)[0].span)
    ]


@pytest.mark.parametrize(
    ("statement", "remainder"),
    [
        (f"{IGNORE}\nS -> Todo", ""),
        (f"{IGNORE}\n\n# Later\nS -> Todo", "\n# Later\n"),
        (f"S -> Todo  {IGNORE}", ""),
        (
            "# skeleta: ignore[cycle, example-failed, vacuous-example]\n#> b\nS -> S",
            "# skeleta: ignore[example-failed, vacuous-example]\n#> b\n",
        ),
        (f"{IGNORE} until May\nS -> Todo", "#  until May\n"),
        ("# skeleta: ignore-file[cycle]\nS -> Todo", "# skeleta: ignore-file[cycle]\n"),
        ("# skeleta: accept[S -> S S]\nS -> S S", ""),
        ("# skeleta: accept[T -> T T]\nS -> S S", "# skeleta: accept[T -> T T]\n"),
    ],
)
def test_directive_is_deleted_with_its_rule(statement, remainder):
    edited_text = edit_text(f"S -> 'a'\n{statement}\nS -> Typo\n", replace={1: []})
    assert edited_text == f"S -> 'a'\n{remainder}S -> Typo\n"


def test_ignore_on_deleted_row_stays_with_its_statement():
    edited_text = edit_text(f"S -> Todo\n  | 'b'  {IGNORE}\nS -> Typo 'a'\n", replace={1: []})
    assert edited_text == f"{IGNORE}\nS -> Todo\nS -> Typo 'a'\n"


@pytest.mark.parametrize(
    "statement",
    [
        f"{IGNORE}\nS -> Todo 'a'  # one\n  | Later  # two",
        f"S -> Todo 'a'  {IGNORE}\n  | Later  # two",
        f"S -> Todo 'a'  # one\n  | Later  {IGNORE}",
    ],
)
def test_ignore_covers_each_part_of_statement_split_by_export(statement):
    exported_text = export_document(read(f"{statement}\nS -> Typo\n"))
    assert list_unsuppressed_undefined(exported_text) == ["Typo"]
    assert exported_text.count(IGNORE) == 2


def test_ignore_follows_extracted_symbols():
    document, span = read_selection(f"{IGNORE}\nS -> 'a' «Todo»\nS -> Typo\n")
    edited = apply_grammar_edit(document, build_extract_edit(document, span)).document
    assert edited.text == f"{IGNORE}\nS -> 'a' S_part\nS -> Typo\n{IGNORE}\nS_part -> Todo\n"


@pytest.mark.parametrize(
    ("user", "expected"),
    [("S -> A 'a'", f"{IGNORE}\nS -> Todo 'a'"), ("S -> A 'a' | Typo", "S -> Todo 'a' | Typo")],
)
def test_ignore_follows_inlined_rule_unless_it_would_cover_another(user, expected):
    document = read(f"{user}\n{IGNORE}\nA -> Todo\n")
    edited = apply_grammar_edit(document, build_inline_edit(document, "A")).document
    assert edited.text == f"{expected}\n"


def test_comment_of_deleted_rule_does_not_become_example():
    assert edit_text("S -> 'a'\nS -> 'b'  #> note\n", replace={1: []}) == "S -> 'a'\n# > note\n"


def test_renamed_terminal_does_not_become_count():
    edited_text = edit_text("S -> 'a' ':' 'b'\n#> a : b\n", rename={Terminal("a"): Terminal("1")})
    assert edited_text == "S -> '1' ':' 'b'\n#> true : 1 : b\n"


def find_diagnostics(document, code):
    diagnostics = lint.run_all_checks(document, Settings(), Budget(2)).diagnostics
    return [diagnostic for diagnostic in diagnostics if diagnostic.code == code]


def accept_all_causes(document):
    """Apply the "accept" fix until no ambiguity is reported. There is at least one."""
    assert find_diagnostics(document, "ambiguous")
    while diagnostics := find_diagnostics(document, "ambiguous"):
        (fix,) = [fix for fix in diagnostics[0].fixes if fix.title.startswith("Accept")]
        document = apply_fix(document, fix).document
    return document


def rename(renames):
    return lambda document: apply_grammar_edit(document, GrammarEdit(rename=renames)).document


def inline(name):
    return lambda document: apply_grammar_edit(document, build_inline_edit(document, name)).document


def extract(first_rule, first_symbol, last_rule, last_symbol):
    def apply_extract(document):
        first = document.get_rule_origin(first_rule).symbols[first_symbol]
        last = document.get_rule_origin(last_rule).symbols[last_symbol]
        edit = build_extract_edit(document, first.extend_to(last))
        return apply_grammar_edit(document, edit).document

    return apply_extract


def minimize(document):
    diagnostic, *_ = find_diagnostics(document, "reducible")
    return apply_fix(document, diagnostic.fixes[-1]).document


def export(document):
    return read(export_document(document))


@pytest.mark.parametrize(
    ("text", "transform"),
    [
        (DANGLING_ELSE, rename({"S": "Stmt"})),
        (DANGLING_ELSE, rename({Terminal("else"): Terminal("a | b]")})),
        ("S -> 'x' A | B 'y'\nA -> 'y'\nB -> 'x'\n", rename({Terminal("x"): Terminal("z")})),
        ("S -> A | B\nA -> 'x' | 'y'\nB -> 'x' | 'z'\n", rename({"A": "Z"})),
        ("E -> E '+' E | E '*' E | 'x'\n", rename({"E": "Expr"})),
        ("S -> I S | I S 'else' S | 'go'\nI -> 'if'\n", inline("I")),
        ("E -> E Op E | 'x'\nOp -> '+' | '*'\n", inline("Op")),
        ("T -> A '.'\nA -> 'x' B | 'x' 'y'\nB -> 'y'\n", inline("A")),
        (DANGLING_ELSE, extract(1, 2, 1, 3)),
        (DANGLING_ELSE, extract(0, 0, 1, 3)),
        ("S -> 'x' A | B 'y' | 'z'\nA -> 'y'\nB -> 'x'\n", extract(1, 0, 2, 0)),
        ("S -> A | '(' B ')'\nA -> A A | 'x'\nB -> B B | 'x'\n", minimize),
        ("E' -> E' E' | 'x'\n", export),
    ],
)
def test_accepted_ambiguity_stays_accepted_after_edit(text, transform):
    document = accept_all_causes(read(text))
    edited = transform(document)
    assert edited.grammar != document.grammar
    assert find_diagnostics(edited, "ambiguous") == []


def test_accept_key_is_updated_in_place():
    template = "@ -> @ @ | 'a'  # Fine: skeleta: accept[@ -> @ @] for now\n"
    assert edit_text(template.replace("@", "S"), rename={"S": "T"}) == template.replace("@", "T")
