from pathlib import PurePath

import pytest
from inline_snapshot import snapshot

from skeleta.editing import apply_fix
from skeleta.syntax import SourceInfo, read, read_source_file

MISSPELLED = "S -> NP VP\nNP -> Det Nuon | Det Noun\nDet -> the\nNoun -> dog\nVP -> barks\n"


def list_suspicious_terminals(text):
    document = read(text)
    assert document.errors == ()
    diagnostics = document.get_diagnostics("suspicious-terminal")
    return [
        (document.find_occurrence_at(diagnostic.span.start).symbol.word, diagnostic.fixes[0].title)
        for diagnostic in diagnostics
    ]


def test_suspicious_terminal_fix_corrects_misspelling():
    document = read(MISSPELLED)
    (diagnostic,) = document.get_diagnostics("suspicious-terminal")
    assert str(diagnostic) == snapshot(
        "2:11: warning[suspicious-terminal]: `Nuon` has no rules, so it is read as a terminal. Did you mean `Noun`?"
    )
    (fix,) = diagnostic.fixes
    assert not fix.safe
    assert apply_fix(document, fix).document.text == MISSPELLED.replace("Nuon", "Noun")


def test_suspicious_terminal_fix_adds_missing_rule():
    document = read("Clause -> Subj Verb\nSubj -> Art Noun\n")
    diagnostics = document.get_diagnostics("suspicious-terminal")
    assert list(map(str, diagnostics)) == snapshot(
        [
            "1:16: warning[suspicious-terminal]: `Verb` has no rules, so it is read as a terminal, but it is spelled like a nonterminal",
            "2:9: warning[suspicious-terminal]: `Art` has no rules, so it is read as a terminal, but it is spelled like a nonterminal",
            "2:13: warning[suspicious-terminal]: `Noun` has no rules, so it is read as a terminal, but it is spelled like a nonterminal",
        ]
    )
    assert apply_fix(document, diagnostics[0].fixes[0]).document.text == snapshot("""\
Clause -> Subj Verb
Subj -> Art Noun
Verb -> TODO
""")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S -> A1 B2\nA1 -> a1\nB1 -> b1", [("B2", "Add a rule for `B2`")]),
        ("S -> NP VP\nNP -> owls", [("VP", "Add a rule for `VP`")]),
        ("Top -> Subj ran\nSubj -> Noun", [("Noun", "Add a rule for `Noun`")]),
        ("expr -> expr + trem | term\nterm -> x", [("trem", "Change to `term`")]),
        ("S -> Np v | NP\nNP -> owls", [("Np", "Change to `NP`")]),
        ("S -> det N\nDet -> the\nN -> owl", [("det", "Change to `Det`")]),
        ("<list> ::= item , <list> | .\n<item> ::= x", [("item", "Change to `item`")]),
        ("1 ROOT Dish Dihs\n1 Dish soup", [("Dihs", "Change to `Dish`")]),
        (
            "Top -> Mood\nMood -> Mood-Past | Mood-Now",
            [
                ("Mood-Past", "Add a rule for `Mood-Past`"),
                ("Mood-Now", "Add a rule for `Mood-Now`"),
            ],
        ),
    ],
)
def test_suspicious_terminal_reports_likely_nonterminals(text, expected):
    assert list_suspicious_terminals(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "S -> Name Verb\nName -> Sam | New York | Herb | Vera\nVerb -> verb | runs",
        "S -> I Verb | The Noun Verb\nNoun -> noun | nouns\nVerb -> run",
        "Stmt -> IF Expr THEN Stmt | ID\nExpr -> NUMBER | Expr PLUS Expr",
        "S -> a A | b B\nA -> a\nB -> b",
        "stmt -> while test do stmt | text\ntest -> tests | x",
        "While -> while Cond\nCond -> COND",
        "<stmt> ::= BEGIN <Stmt> END | Noun\n<Stmt> ::= x",
        "S -> Nuon 'a' | Noun\nNoun -> 'dog'",
    ],
)
def test_suspicious_terminal_ignores_ordinary_terminals(text):
    assert list_suspicious_terminals(text) == []


def read_pcfg(text):
    return read_source_file(text, SourceInfo(PurePath("a.pcfg"))).get_document()


def test_suspicious_comment_names_weights_and_makes_conversion_unsafe():
    document = read_pcfg("S -> 'a' S # 0.25\nS -> 'b' # 0.75\n")
    (diagnostic,) = document.get_diagnostics("suspicious-comment")
    assert str(diagnostic) == snapshot(
        "1:12: warning[suspicious-comment]: Comments are ignored, so the grammar does not have the weights `0.25` and `0.75`: write a weight in square brackets, as in `[0.25]`"
    )
    (note,) = document.get_diagnostics("nltk-syntax")
    assert [fix.safe for fix in (*diagnostic.fixes, *note.fixes)] == [False, False]


@pytest.mark.parametrize(
    ("text", "fixed_text"),
    [
        ("S -> 'a' S # 0.25\nS -> 'b' # 0.75\n", "S -> 'a' S [0.25]\nS -> 'b' [0.75]\n"),
        ("S -> a  // p=0.5\n  | b  // p=.5", "S -> a [0.5]\n  | b [.5]"),
        ("S -> A; # 1\nA -> a; #1/3\nA -> b; # (2/3)", "S -> A [1];\nA -> a [1/3];\nA -> b [2/3];"),
        ("S -> 'a' [0.5]\nS -> 'b' # 50%", "S -> 'a' [0.5]\nS -> 'b' [50%]"),
    ],
)
def test_suspicious_comment_fix_turns_comments_into_weights(text, fixed_text):
    document = read(text)
    (diagnostic,) = document.get_diagnostics("suspicious-comment")
    fixed_document = apply_fix(document, diagnostic.fixes[0]).document
    assert fixed_document.text == fixed_text
    assert fixed_document.grammar.is_weighted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "P -> a // b | a",
            snapshot(
                "`// b | a` is read as a comment: if `//` is a terminal, quote the terminals, and otherwise move the comment to its own line"
            ),
        ),
        (
            "Expr -> Expr // Term\nTerm -> x",
            snapshot(
                "`// Term` is read as a comment: if `//` is a terminal, quote the terminals, and otherwise move the comment to its own line"
            ),
        ),
        (
            "Url -> scheme : // host | path",
            snapshot(
                "`// host | path` is read as a comment: if `//` is a terminal, quote the terminals, and otherwise move the comment to its own line"
            ),
        ),
        (
            "S -> a # S | b",
            snapshot(
                "`# S | b` is read as a comment: if `#` is a terminal, quote the terminals, and otherwise move the comment to its own line"
            ),
        ),
    ],
)
def test_suspicious_comment_reports_marker_that_could_be_terminal(text, expected):
    (diagnostic,) = read(text).get_diagnostics("suspicious-comment")
    assert diagnostic.message == expected


@pytest.mark.parametrize(
    "text",
    [
        "S -> 'a' # 1\nS -> 'b' # 2",
        "S -> 'a' [0.5] # 0.4\nS -> 'b' [0.5] # 0.6",
        "S -> A # 3.1\nA -> 'a'\nA -> 'b'",
        "S -> a // the simplest sentence",
        "S -> a # | b",
        "S -> a | #",
        "S -> 'a' // b | a",
        "// nouns\nS -> a // a",
    ],
)
def test_suspicious_comment_ignores_ordinary_comments(text):
    assert read(text).get_diagnostics("suspicious-comment") == ()
