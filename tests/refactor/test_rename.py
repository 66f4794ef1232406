import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.errors import GrammarSyntaxError, SkeletaError
from skeleta.grammar import Terminal
from skeleta.refactor.rename import compute_rename_edits
from skeleta.syntax import SourceInfo, read, read_source_file, write
from skeleta.text.edit import apply_edits
from tests.oracles import enumerate_skeletons, generate_grammars
from tests.syntax.support import read_toy

TEXT = "%start S\nS -> NP 'hoot' | Gone  # NP first\nNP -> 'owls' | 'NP'\n#NP> owls\n#> owls hoot\n"


def rename(text, old, new, read_document=read):
    return apply_edits(text, compute_rename_edits(read_document(text), old, new))


@pytest.mark.parametrize(
    ("old", "new", "replacements"),
    [
        ("NP", "Subj", {"> NP": "> Subj", "NP ->": "Subj ->", "#NP>": "#Subj>"}),
        ("S", "Top", {"t S": "t Top", "S ->": "Top ->"}),
        ("Gone", "Later", {"Gone": "Later"}),
        ("NP", "NP", {}),
        (Terminal("owls"), "mice", {"owls": "mice"}),
        (Terminal("owls"), "'mice'", {"owls": "mice"}),
        (Terminal("hoot"), "o'clock", {"'hoot'": '"o\'clock"', " hoot": " o'clock"}),
    ],
)
def test_rename_updates_rules_start_and_examples(old, new, replacements):
    expected = TEXT
    for old_text, new_text in replacements.items():
        expected = expected.replace(old_text, new_text)
    assert rename(TEXT, old, new) == expected


def test_rename_quotes_terminal_with_space_in_examples():
    examples = read(rename(TEXT, Terminal("owls"), "barn owls")).examples
    assert [example.words for example in examples] == [("barn owls",), ("barn owls", "hoot")]


@pytest.mark.parametrize(
    ("template", "old", "new", "old_text", "new_text"),
    [
        ("S -> @|B\n@ -> 'a'\nB -> 'b'\n", "A", "Noun", "A", "Noun"),
        ("S->@'x'[1.0]\n@::='a'[1];\n", "A", "Noun", "A", "Noun"),
        ("S -> 'b'\u00a0@ \u200b@\t# c\u0085\n\ufeff@ -> 'a'\n", "A", "Noun", "A", "Noun"),
        ("S -> 'a' 'b' \"@\"\nS -> 'c'|“@”\n", Terminal("x"), "y", "x", "y"),
        ("<s> ::= <@> 'x'\n<@> ::= 'y'\n", "np", "<noun phrase>", "np", "noun phrase"),
    ],
)
def test_rename_changes_only_the_name(template, old, new, old_text, new_text):
    assert rename(template.replace("@", old_text), old, new) == template.replace("@", new_text)


def test_rename_in_another_notation_updates_directives():
    template = '; skeleta: accept[@ -> @ @]\n@ <- @ @ / N . N <- "a" .\n;@> a\n'
    text = template.replace("@", "S")
    assert rename(text, "S", "Top", read_toy) == template.replace("@", "Top")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("NP", "S", "`S` is already in use, so renaming `NP` would merge them"),
        ("NP", "Gone", "`Gone` is already in use"),
        ("Nothing", "X", "the grammar has no symbol `Nothing`"),
        (Terminal("owls"), "hoot", "`'hoot'` is already in use"),
        (Terminal("owls"), "a'b\"c", "both kinds of quote"),
        ("NP", "", "the new name is empty"),
        ("NP", " ", "the new name is empty"),
        ("NP", "A\nB", "cannot rename `NP` to `A\\nB`"),
        *(
            ("NP", name, f"cannot rename `NP` to `{name}`: `{name}` cannot be the name")
            for name in ["A | B", "A -> B", "'x'", "#x", "[0.5]"]
        ),
    ],
)
def test_rename_rejects_invalid_name(old, new, message):
    with pytest.raises(SkeletaError, match=re.escape(message)):
        rename(TEXT, old, new)


@pytest.mark.parametrize("name", ["a", "b"])
def test_rename_rejects_name_of_unquoted_terminal(name):
    with pytest.raises(SkeletaError, match="unless you quote them first"):
        rename("S -> a B\nB -> b", "B", name)


def test_rename_preserves_compatibility_with_nltk():
    with pytest.raises(SkeletaError, match=r"cannot rename `S` to `PRP\$`: NLTK would refuse"):
        rename("S -> 'a'", "S", "PRP$")
    assert rename("S → 'a'", "S", "PRP$") == "PRP$ → 'a'"


def test_rename_rejects_syntax_errors():
    with pytest.raises(GrammarSyntaxError, match="line 2, column 6"):
        rename("S -> A 's'\nA -> 'a", "A", "B")


@given(generate_grammars(), st.text("Xy1 _-'\"<>|#$ε\\", max_size=3))
def test_rename_rejects_name_or_preserves_skeletons(grammar, name):
    try:
        renamed = read(rename(write(grammar), "S", name))
    except SkeletaError:
        assert not (name.isascii() and name.isalpha())
    else:
        assert not renamed.errors
        assert enumerate_skeletons(renamed.grammar, 3) == enumerate_skeletons(grammar, 3)


@pytest.mark.parametrize(
    ("notation", "template"),
    [
        (
            "lark",
            "//{0}> 1\nstart: {0}\n// skeleta: accept[{0} -> {0} '+' {0}]\n"
            '{0} : {0} "+" {0}|"1"  // e\n',
        ),
        (
            "bison",
            "%type <int> {0}\n%start {0}\n%destructor {{ e($$); }} {0}\n%%\n//{0}> 1\n"
            "{0} :{0} '+'|'1' ;\n",
        ),
        ("gbnf", '#{0}> 1\nroot::={0}\n# skeleta: keep\n{0}::="1"|"e" {0}\n'),
        ("abnf", ';{0}> 1\r\n{0} = "(" {0} ")"\r\n{0} =/ "1" ; e\r\n'),
        ("features", "% start {0}\n#{0}> 1\n{0}[e=e]->{0}[e=?e]/{0}|'1'\n"),
    ],
)
def test_rename_changes_only_the_name_in_each_notation(notation, template):
    def read_document(text):
        return read_source_file(text, SourceInfo(notation=notation)).get_document()

    assert rename(template.format("e"), "e", "sum", read_document) == template.format("sum")
