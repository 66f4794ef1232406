import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

import skeleta
from skeleta.editing import apply_fix, apply_grammar_edit
from skeleta.grammar import Size, Terminal
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax import export_document, format_document, read
from skeleta.text.span import Position
from tests.syntax import invariants
from tests.syntax.ebnf.expressions import (
    count_matches,
    count_parses,
    format_gbnf,
    generate_definitions,
)

LEXICON = "\nA -> 'a'\nB -> 'b'\n"
TEXTBOOK = """\
# A clause.
S → NP VP
NP → (Det) Adj* N  # no pronouns
VP → V {NP | 'loudly'} \\
   | V
Det → 'the'
Adj → 'old' | 'wise'
N → 'owls'
V → 'hoot'
#> 1 : old wise owls hoot loudly
"""


def list_sentences(text):
    return sorted("".join(words) for words in skeleta.generate(read(text).grammar, max_length=3))


@pytest.mark.parametrize(
    ("rhs", "expected"),
    [
        ("(A) B", ["ab", "b"]),
        ("( A ) B", ["ab", "b"]),
        ("[A] B", ["ab", "b"]),
        ("A? B", ["ab", "b"]),
        ("(A A) B", ["aab", "b"]),
        ("A* 'b'", ["aab", "ab", "b"]),
        ("'a'+ B", ["aab", "ab"]),
        ("{A | B} B", ["ab", "bb"]),
        ("(A|'b') B", ["ab", "bb"]),
        ("[A | B] B", ["ab", "b", "bb"]),
        ("{A} B", ["aab", "ab", "b"]),
        ("(A | ε) B", ["ab", "b"]),
        ("(A B)+", ["ab"]),
        ("({A | B}) B", ["ab", "b", "bb"]),
        ("((A) B) A", ["a", "aba", "ba"]),
        ("(A B) (A B)?", ["ab"]),
        ("(A\n   | B)\n   B ;", ["ab", "bb"]),
    ],
)
def test_operator_has_its_meaning(rhs, expected):
    assert list_sentences(f"S -> {rhs}{LEXICON}") == expected


@settings(max_examples=30)
@given(generate_definitions(has_characters=False))
def test_counts_equal_brute_force_also_after_conversion(definitions):
    text = format_gbnf(definitions).replace('""', "ε") + "unused -> ('a' 'b')?\n"
    document = read(text)
    assert (document.errors, count_parses(document)) == ((), count_matches(definitions))
    converted_text = export_document(document)
    nltk.CFG.fromstring(converted_text)
    assert count_parses(read(converted_text)).keys() == count_matches(definitions).keys()


def test_unquoted_words_allow_operators():
    document = read("NP -> Det (Adj) Noun+\nDet -> the\nAdj -> old\nNoun -> owl | barn\n")
    assert (document.errors, document.grammar.size) == ((), Size(4, 5))
    assert document.assumptions[-1] == "parentheses mean optional, as on line 1"


@pytest.mark.parametrize(
    ("text", "rhs"),
    [
        ("S -> A* B\nA* -> 'a'", ("A*", "B")),
        ("S -> A+B 'c'", ("A+B", Terminal("c"))),
        ("S -> ( S ) | a", (Terminal("("), "S", Terminal(")"))),
        ("S -> 'a' (0.5)", (Terminal("a"),)),
    ],
)
def test_valid_file_keeps_its_meaning(text, rhs):
    document = read(text)
    assert (document.errors, document.grammar.rules[0].rhs) == ((), rhs)


def test_unclear_operator_gets_error_that_says_why():
    texts = [
        "E -> F | E '+' F\nF -> (E) | 'x'",
        f"S -> (A) (A | B){LEXICON}",
        f"S -> {{A}} {{A | B}}{LEXICON}",
        f"S -> (A B{LEXICON}",
        "S -> A* [1.0]\nA -> 'a' [1.0]",
        "list -> item* end\nitem -> ( a | b ) c",
        "<list> ::= <item> {, <item>}\n<item> ::= a",
        "sum -> item* + x\nitem -> x | -\nend -> ; x ;",
    ]
    assert [str(error) for text in texts for error in read(text).errors] == snapshot(
        [
            "2:6: error[syntax]: these brackets could be terminals, or an operator: write `'(' E ')'`, or `E?` or `E*`",
            "1:10: error[syntax]: these parentheses could mean one of the alternatives, or at most one, because those on line 1 mean optional: write `{A | B}` for one, or `[A | B]` for at most one",
            "1:10: error[syntax]: these braces could mean one of the alternatives, or any number, because those on line 1 mean repetition: write `(A | B)` for one, or `(A | B)*` for any number",
            "1:6: error[syntax]: cannot read the operators of this rule: brackets must match and have content, and `?`, `*` and `+` must directly follow an item. Quote them if they are terminals",
            "1:6: error[syntax]: a grammar with weights cannot have operators or groups, because they have no probability: write rules such as `Items -> Item Items |` for `Item*`",
            "2:9: error[syntax]: this could be an operator or a terminal: quote all terminals to use operators",
            "1:28: error[syntax]: this could be an operator or a terminal: quote all terminals to use operators",
            "1:8: error[syntax]: this could be an operator or a terminal: quote all terminals to use operators",
        ]
    )


@pytest.mark.parametrize("text", [f"S -> (A) (A | B){LEXICON}", f"S -> {{A}} {{A | B}}{LEXICON}"])
def test_each_fix_selects_one_meaning(text):
    document = read(text)
    assert [apply_fix(document, fix).document.errors for fix in document.errors[0].fixes] == [
        (),
        (),
    ]


def test_helpers_are_in_no_tree_size_or_message():
    document = read(TEXTBOOK)
    tree = skeleta.parse(document, "old wise owls hoot loudly").parses[0].tree
    assert str(tree) == "(S (NP (Adj old) (Adj wise) (N owls)) (VP (V hoot) loudly))"
    assert document.grammar.size == Size(7, 9)
    assert list(map(str, skeleta.check(document))) == snapshot(
        [
            "3:6: information[nltk-syntax]: NLTK would refuse this file: it has no operators or groups"
        ]
    )


def test_conversion_expands_operators_and_keeps_comments():
    assert export_document(read(TEXTBOOK)) == snapshot("""\
# A clause.
S -> NP VP
# no pronouns
NP -> Det_opt Adj_star N
VP -> V NP_or_loudly | V
Det -> 'the'
Adj -> 'old' | 'wise'
N -> 'owls'
V -> 'hoot'
Det_opt -> Det |
Adj_star -> Adj Adj_star |
NP_or_loudly -> NP | 'loudly'
#> 1 : old wise owls hoot loudly
""")


def test_rename_and_format_keep_operators():
    edit = GrammarEdit(rename={"Adj": "Modifier", Terminal("loudly"): Terminal("now")})
    edited = apply_grammar_edit(read(TEXTBOOK), edit).document
    assert edited.text == TEXTBOOK.replace("Adj", "Modifier").replace("loudly", "now")
    assert format_document(read("S->(A)   B*|A" + LEXICON)) == "S -> (A) B* | A" + LEXICON


def test_completion_starts_after_bracket():
    context = read(TEXTBOOK).get_completion_context(Position(2, 8))
    assert (context.prefix, context.span.column) == ("De", 6)


@settings(max_examples=60)
@given(st.data())
def test_mutated_text_satisfies_invariants(data):
    start, source = data.draw(st.tuples(*[st.integers(0, len(TEXTBOOK))] * 2))
    mutated = (
        TEXTBOOK[:start] + TEXTBOOK[source:][:5] + TEXTBOOK[start + data.draw(st.integers(0, 5)) :]
    )
    invariants.check_document(read(mutated))
    invariants.check_incremental(TEXTBOOK, mutated)
    invariants.check_formatting(mutated)
