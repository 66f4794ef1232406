import pytest
from inline_snapshot import snapshot

from skeleta.errors import UnsupportedEditError
from skeleta.syntax import SourceInfo, read_source_file
from tests.lint.helpers import (
    apply_fix_by_title,
    compute_diagnostics,
    format_diagnostics,
    list_marked_text,
)

MISSPELLED = "S -> Noun Vrb\nNoun -> 'owls'\nVerb -> Stem 's'\nStem -> 'hoot'\n"


def test_undefined_symbol_suggests_similar_name():
    assert format_diagnostics(MISSPELLED) == snapshot("""\
error[undefined-symbol] line 1 «Vrb»
  Undefined nonterminal `Vrb`: did you mean `Verb`?
  fix: Change `Vrb` to `Verb`
  fix: Rename `Verb` to `Vrb`
  fix: Add a rule for `Vrb`
  fix: Change `Vrb` to the terminal `'Vrb'`
""")


def test_undefined_symbol_links_to_other_uses():
    assert format_diagnostics("S -> A gone\nA -> 'a' | gone 'b'") == snapshot("""\
error[undefined-symbol] line 1 «gone»
  Undefined nonterminal `gone`, used in 2 rules: add a rule for it, or write `'gone'` if it is a terminal
  related line 2 «gone»: `gone` is also used here
  fix: Change `gone` to the terminal `'gone'`
  fix: Add a rule for `gone`
""")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S -> 'a' VO\nVP -> 'v'", [("undefined-symbol", "VO")]),
        ("S -> 'a' VP\nPP -> 'p'", [("undefined-symbol", "VP"), ("unreachable", "PP")]),
        ("S -> X 'a' | X X | Y", [("undefined-symbol", "X"), ("undefined-symbol", "Y")]),
        ("%start Top\nS -> A\nA -> 'a'", [("undefined-symbol", "Top")]),
        ("S -> 'x' [0.5] | Gone [0.5]", [("undefined-symbol", "Gone")]),
    ],
)
def test_undefined_symbol_hides_its_consequences(text, expected):
    assert list_marked_text(text) == expected


def test_undefined_symbol_moves_to_first_unsuppressed_use():
    text = "# skeleta: ignore[undefined-symbol]\nS -> X 'a'\nS -> X 'b'"
    assert [diagnostic.span.line for diagnostic in compute_diagnostics(text)] == [2]


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        (MISSPELLED, "Change `Vrb` to `Verb`", MISSPELLED.replace("Vrb", "Verb")),
        (MISSPELLED, "Rename `Verb` to `Vrb`", MISSPELLED.replace("Verb", "Vrb")),
        ("S -> NP PN\nNP -> 'n'", "Change `PN` to `NP`", "S -> NP NP\nNP -> 'n'"),
        ("S -> NP np\nNP -> 'n'", "Change `np` to `NP`", "S -> NP NP\nNP -> 'n'"),
        ("S -> 'the' owl | cat", "Change `owl` to the terminal", "S -> 'the' 'owl' | cat"),
        ("S -> 'the' owl | cat", "Change both undefined", "S -> 'the' 'owl' | 'cat'"),
        ("S -> 'a' B [1.0]\n", "Add a rule", "S -> 'a' B [1.0]\nB -> 'TODO' [1.0]\n"),
    ],
)
def test_undefined_symbol_fixes(text, title, expected):
    assert apply_fix_by_title(text, title) == expected


@pytest.mark.parametrize(
    ("notation", "template", "rule"),
    [
        ("lark", "start: item\n{}", 'item: "todo"\n'),
        ("bison", "%%\ns: item {{ f(); }};\n{}%%\nint main() {{}}\n", 'item: "todo";\n'),
        ("gbnf", "root ::= item\n{}", 'item ::= "TODO"\n'),
    ],
)
def test_undefined_symbol_fix_adds_rule_in_other_notations(notation, template, rule):
    document = read_source_file(template.format(""), SourceInfo(notation=notation)).get_document()
    assert apply_fix_by_title(document, "Add a rule") == template.format(rule)


def test_undefined_symbol_fix_names_line_with_action_that_prevents_it():
    text = "%%\ns: 'a'\n | item { f($1); };\n"
    document = read_source_file(text, SourceInfo(notation="bison")).get_document()
    with pytest.raises(UnsupportedEditError, match="bison notation: line 3 has more than plain"):
        apply_fix_by_title(document, "Change `item` to the terminal")
