import math
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.editing import apply_grammar_edit
from skeleta.errors import LimitError
from skeleta.grammar.edit import GrammarEdit
from skeleta.parsing import parse
from skeleta.syntax import SourceInfo, read, read_source_file
from skeleta.syntax.notations.nltk.detection import score_text
from skeleta.workspace.encoding import decode_file
from tests.syntax import invariants
from tests.syntax.spellings import generate_spelled_grammars, read_with_nltk, round_weights


def read_named(text, name):
    return read_source_file(text, SourceInfo(PurePath(name))).get_document()


def format_rules(text, name="grammar"):
    document = read_named(text, name)
    assert document.errors == ()
    return "; ".join(
        str(rule) if rule.weight is None else f"{rule} [{rule.weight}]"
        for rule in document.grammar.rules
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S->A\nA-->'a'|'b'\nB => 'c'", "S -> A; A -> 'a'; A -> 'b'; B -> 'c'"),
        ("<s> ::= <a b> s <typo>\n<a b> ::= (<s>)", "s -> a b 's' typo; a b -> '(' s ')'"),
        ("S -> <b> S </b> | x", "S -> '<b>' S '</b>'; S -> 'x'"),
        ("S -> PRP$ -LRB- E'' NP-SBJ=2 'x'", "S -> PRP$ -LRB- E'' NP-SBJ=2 'x'"),
        ("E' -> E' '+' T' | T' 'and' E'", "E' -> E' '+' T'; E' -> T' 'and' E'"),
        ("S -> A'b' A' 'B | A'barn owls'", "S -> A 'b' A ' ' B; S -> A 'barn owls'"),
        ("V -> don't | can't | 's", 'V -> "don\'t"; V -> "can\'t"; V -> "\'s"'),
        ("वाक्य -> संज्ञा\nसंज्ञा -> 'उल्लू'", "वाक्य -> संज्ञा; संज्ञा -> 'उल्लू'"),
        ("S -> e\u0301\né -> 'a'", "S -> é; é -> 'a'"),
        ("S -> ‘don’t’ “b c”", "S -> 'don’t' 'b c'"),
        ("S\u00a0->\u200b'a'\t'b'", "S -> 'a' 'b'"),
        ("S -> 'a' '#' # c\n// d\n-- e\n\n  | '//' // f\n  ;", "S -> 'a' '#'; S -> '//'"),
        ("S -> 'a' |\n     'b'\nT ->\n  'c'", "S -> 'a'; S -> 'b'; T -> 'c'"),
        ("S\n  -> 'a'\n  -> 'b'", "S -> 'a'; S -> 'b'"),
        ("S -> 'a \\\n   b' \\\n | 'c' \\", "S -> 'a b'; S -> 'c'"),
        ("S -> epsilon 'a' | λ\nepsilon -> ε", "S -> epsilon 'a'; S -> ε; epsilon -> ε"),
        ("L -> λ x . L | λ", "L -> 'λ' 'x' '.' L; L -> ε"),
        ("S -> C# a.m. U.S. c++ who? :", "S -> 'C#' 'a.m.' 'U.S.' 'c++' 'who?' ':'"),
        ("S -> ( S | )", "S -> '(' S; S -> ')'"),
        ("S -> a 0,5 | b 0,5", "S -> 'a' [1/2]; S -> 'b' [1/2]"),
        ("S -> N\nN -> Nancy | Sam", "S -> N; N -> 'Nancy'; N -> 'Sam'"),
        (
            "S -> 'a' [0,5] | 'b' [1e-05] | (25%)",
            "S -> 'a' [1/2]; S -> 'b' [1/100000]; S -> ε [1/4]",
        ),
        ("S -> 0.5 'a' | 0.5 'b'", "S -> 'a' [1/2]; S -> 'b' [1/2]"),
        ("1 S NP v # c\n2\tNP\tthe dog", "S -> NP 'v' [1]; NP -> 'the' 'dog' [2]"),
    ],
)
def test_read_accepts_alternative_spellings(text, expected):
    assert format_rules(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("D -> 0 | 1", "D -> '0'; D -> '1'"),
        ("S -> S 0 | 1", "S -> S '0'; S -> '1'"),
        ("S -> 0 S 1 | 0 1", "S -> '0' S '1'; S -> '0' '1'"),
        ("E -> E + 1 | 2", "E -> E '+' '1'; E -> '2'"),
        ("N -> 0.5 | 1.5", "N -> '0.5'; N -> '1.5'"),
        ("S -> v 1.0 | v 2.0 | last", "S -> 'v' '1.0'; S -> 'v' '2.0'; S -> 'last'"),
        ("S -> D D 1\nD -> 0 0.5 | 1 0.5", "S -> D D [1]; D -> '0' [1/2]; D -> '1' [1/2]"),
        ("S -> V 1\nV -> ran 1", "S -> V [1]; V -> 'ran' [1]"),
        ("0 -> 'a' 1\n1 -> 'b' 0", "0 -> 'a' 1; 1 -> 'b' 0"),
        ("A -> id [ 0 ] | ( 1 )\nB -> c", "A -> 'id' '[' '0' ']'; A -> '(' '1' ')'; B -> 'c'"),
        ("S -> T (1)\nT -> a (0.5)", "S -> T [1]; T -> 'a' [1/2]"),
        ("S -> id = E ;\nE -> id", "S -> 'id' '=' E ';'; E -> 'id'"),
        ("S -> id = E ;\nE -> id;", "S -> 'id' '=' E; E -> 'id'"),
    ],
)
def test_dialect_disambiguates_numbers_and_punctuation(text, expected):
    assert format_rules(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "S -> A B 1.0\nA -> a 0.5\nA -> b 0.5\nB -> c 1.0\n",
        "S -> A B ;\nA -> a ;\nB -> b ;\nB -> c ;\n",
        "1 S A B\n1 A a\n1 B b\n",
        "1 S -> A B\n2 A -> a\n3 B -> b\n",
    ],
)
@pytest.mark.parametrize("last_line", ["C", "C -", "C ->", "C -> d", "C -> 'x", "C -> A*", "C : d"])
def test_dialect_is_stable_while_a_line_is_incomplete(text, last_line):
    before = read(text).grammar.rules
    assert read(text + last_line).grammar.rules[: len(before)] == before


def test_read_accepts_printed_nltk_grammar():
    text = (
        "Grammar with 3 productions (start state = TOP)\n"
        "    , -> ',' [1.0]\n"
        "    '' -> \"''\" [1.0]\n"
        "    TOP -> , '' NP|<DT-NN> '3\\\\/4' [1e-05]"
    )
    assert read(text).grammar.start == "TOP"
    assert format_rules(text) == (
        ", -> ',' [1]; '' -> \"''\" [1]; TOP -> , '' NP|<DT-NN> '3\\/4' [1/100000]"
    )


def test_read_uses_last_start_directive():
    assert read("%start A\nS -> 'a'\n% start B # c").grammar.start == "B"


def test_incremental_read_reuses_unchanged_rules():
    before = read("S -> A\nA -> 'a'\n")
    assert read("# c\nS  -> A\nA -> 'a'\n", before).grammar is before.grammar
    after = read("S -> A A\nB -> 'b'\nA -> 'a'\n", before)
    assert after.grammar.rules[-1] is before.grammar.rules[-1]


def test_incremental_read_resolves_newly_defined_name():
    before = read("top -> noun\nother -> x\n")
    assert read(before.text + "noun -> owl", before).grammar.rules[0].rhs == ("noun",)


def test_read_handles_long_statements_up_to_the_limit():
    document = read("N -> " + "|".join(f"'w{number}'" for number in range(5000)))
    assert document.grammar.size == (1, 5000)
    assert document.find_occurrence_at(document.get_rule_origin(4321).body.start).rule_index == 4321
    with pytest.raises(LimitError, match="100,001 symbols"):
        read("S ->" + " 'a'" * 100_001)


@pytest.mark.parametrize("text", ["S -> 'a'\n \\", "\\\n\nS -> 'a'", "\\\nS -> 'a'"])
def test_read_ignores_isolated_backslash(text):
    document = read(text)
    assert (document.grammar, document.errors) == (read("S -> 'a'").grammar, ())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "1 S -> NP VP\n2 NP -> 'owls'\n3 NP -> 'mice'\n4 VP -> 'hoot'",
            "S -> NP VP; NP -> 'owls'; NP -> 'mice'; VP -> 'hoot'",
        ),
        ("1. S -> A\n2. A -> a | b", "S -> A; A -> 'a'; A -> 'b'"),
        ("(1) S -> A\n(2) A -> 'a'", "S -> A; A -> 'a'"),
        ("[0] S -> A\n[1] A -> 'a'", "S -> A; A -> 'a'"),
        ("7) S -> A\n3) A -> 'a'", "S -> A; A -> 'a'"),
        ("1: S -> A [1.0]\n2: A -> 'a' [1.0]", "S -> A [1]; A -> 'a' [1]"),
        ("1 S -> 'a' | 'b'", "S -> 'a'; S -> 'b'"),
        ("10 S -> A\n20 A -> a\n30 A -> b\n45 A -> c", "S -> A; A -> 'a'; A -> 'b'; A -> 'c'"),
        ("1 S -> A\n3 A -> a\n1 A -> b", "S -> A [1]; A -> 'a' [3]; A -> 'b' [1]"),
        ("(1) S -> A\n(0.5) A -> a\n(0.5) A -> b", "S -> A [1]; A -> 'a' [1/2]; A -> 'b' [1/2]"),
        ("1 S -> A\n1 A -> a", "S -> A [1]; A -> 'a' [1]"),
    ],
)
def test_dialect_distinguishes_rule_numbers_from_weights(text, expected):
    assert format_rules(text) == expected


def test_rule_numbers_survive_deletion_of_a_rule():
    document = read("1 S -> A\n2 A -> 'a'\n3 A -> 'b'\n4 A -> 'c'\n")
    result = apply_grammar_edit(document, GrammarEdit({2: []}))
    assert result.document.text == "1 S -> A\n2 A -> 'a'\n4 A -> 'c'\n"


DISHES = "1 ROOT Dish Dish\n3 Dish soup\n1 Dish rice\n"


def test_gr_file_gives_sentence_probability_from_relative_weights():
    forest = parse(read_named(DISHES, "dishes.gr").grammar, ["soup", "soup"])
    assert forest.log_probability == pytest.approx(math.log(0.5625))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.gr", "1 S a\n2 S b\n3 T c", "S -> 'a' [1/3]; S -> 'b' [2/3]; T -> 'c' [1]"),
        ("a.GR", "0.2\tS\ta\n0.2\tS\tb", "S -> 'a' [1/2]; S -> 'b' [1/2]"),
        ("a.gr", "3 S -> a\n1 S -> b", "S -> 'a' [3/4]; S -> 'b' [1/4]"),
        ("a.gr", "0 S a\n0 S b", "S -> 'a' [0]; S -> 'b' [0]"),
        ("a.gr", "S -> 'a' [0.2]", "S -> 'a' [1/5]"),
        ("a.pcfg", "3 S a\n1 S b", "S -> 'a' [3]; S -> 'b' [1]"),
    ],
)
def test_only_leading_weights_in_gr_file_are_relative(name, text, expected):
    assert format_rules(text, name) == expected


def test_relative_weights_are_renormalized_after_an_edit():
    before = read_named(DISHES, "dishes.gr")
    after = before.reparse_text(DISHES + "4 Dish tea\n")
    assert [rule.weight for rule in after.grammar.rules] == [1, 0.375, 0.125, 0.5]
    assert after.grammar.rules[0] is before.grammar.rules[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("S -> a S b | lambda", "S -> 'a' S 'b'; S -> ε"),
        ("<S> ::= a <S> b | <epsilon>", "S -> 'a' S 'b'; S -> ε"),
        ("<S> ::= 'a' <S> | <empty>", "S -> 'a' S; S -> ε"),
        ("S -> 'a' S [0.5] | Λ [0.5]", "S -> 'a' S [1/2]; S -> ε [1/2]"),
        ("S -> a S | eps", "S -> 'a' S; S -> ε"),
        ("E -> lambda x . E | x", "E -> 'lambda' 'x' '.' E; E -> 'x'"),
        ("S -> lambda\nlambda -> 'a'", "S -> lambda; lambda -> 'a'"),
        ("<S> ::= <empty>\n<empty> ::= a", "S -> empty; empty -> 'a'"),
    ],
)
def test_epsilon_word_is_empty_only_as_undefined_whole_alternative(text, expected):
    assert format_rules(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Dish -> soup:0.75 | rice:0.25", "Dish -> 'soup' [3/4]; Dish -> 'rice' [1/4]"),
        ("S -> A A:1\nA -> a:.5 | b:5e-1", "S -> A A [1]; A -> 'a' [1/2]; A -> 'b' [1/2]"),
        ("S -> A:1.0  # c\nA -> 'a':1.0", "S -> A [1]; A -> 'a' [1]"),
        ("Time -> 12:30 | a:1 | a:0.5 b", "Time -> '12:30'; Time -> 'a:1'; Time -> 'a:0.5' 'b'"),
        ("NP -> Sam 'S\n'S -> 's", "NP -> 'Sam' 'S; 'S -> \"'s\""),
        ("V -> 's | 'd | 'll", 'V -> "\'s"; V -> "\'d"; V -> "\'ll"'),
        ("NP -> he 'S | it 'S\n'S -> is", "NP -> 'he' 'S; NP -> 'it' 'S; 'S -> 'is'"),
        ("S -> 's ' 'd x'", "S -> 's ' 'd x'"),
    ],
)
def test_read_accepts_colon_weights_and_clitics(text, expected):
    assert format_rules(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "S\nA -> a\nS -> A A",
        "# c\n\nS  # start\nA -> 'a'\nS -> A A",
        "<S>\n<A> ::= a\n<S> ::= <A> <A>",
        "S\n1 A a\n1 S A A",
    ],
)
def test_name_alone_on_first_line_is_start_symbol(text):
    document = read(text)
    assert (document.errors, document.grammar.start, document.grammar.size) == ((), "S", (2, 2))
    invariants.check_converting(text)
    invariants.check_incremental(text, f"B -> 'b'\n{text}")
    invariants.check_incremental(f"B -> 'b'\n{text}", text)


@pytest.mark.parametrize(
    "line",
    [
        "S -> ‘owl’ ‘s’",
        "S -> “owl” “s”",
        "S -> „owl“ «s»",
        'S -> ‘owl’ "s"',
        "S->“owl” ‘s’  # “note”",
    ],
)
def test_windows_1252_quotes_delimit_terminals(line):
    assert format_rules(decode_file("a.cfg", line.encode("cp1252")).text) == "S -> 'owl' 's'"


@pytest.mark.parametrize(
    ("text", "score"),
    [("S -> A\n# c\nA -> 'a'", 1), ("S -> 'a'\nA = b", 0.5), ("a: b\nb: c", 0), ("", 0)],
)
def test_score_text_is_fraction_of_valid_statements(text, score):
    assert score_text(text) == score


@given(generate_spelled_grammars())
def test_every_spelling_gives_the_same_grammar(case):
    grammar, text, comments = case
    document = read(text)
    assert document.errors == ()
    assert document.grammar == grammar
    assert len(list(document.find_comments())) == len(comments)


NLTK_NAMES = ["S", "A-B", "A/B", "A^B", "A<B>", "/x", "_", "7", "été", "A->B", "epsilon", "lambda"]
NLTK_STRINGS = [
    "'a'",
    '"it\'s"',
    "'|'",
    "'#'",
    "'a b'",
    "'->'",
    "'[1]'",
    "'\\'",
    "'a #b'",
    "';'",
    "''",
]


@st.composite
def generate_nltk_texts(draw):
    """Draw valid NLTK text with unusual names, weight positions, spacing and continuations."""
    names = draw(st.lists(st.sampled_from(NLTK_NAMES), min_size=1, max_size=4))
    lines = [f"{names[0]} -> 'word'"]
    for lhs in names:
        tokens = []
        for index in range(draw(st.integers(1, 3))):
            alternative = draw(st.lists(st.sampled_from(names + NLTK_STRINGS), max_size=3))
            if weight := draw(st.sampled_from(["", "[0.5]", "[1]", "[.25]", "[1.]"])):
                alternative.insert(draw(st.integers(0, len(alternative))), weight)
            tokens += ["|", *alternative] if index else alternative
        line = draw(st.sampled_from(["", " ", "\t"])) + f"{lhs} ->"
        for previous, token in zip(["->", *tokens], tokens, strict=False):
            separators = [" ", " ", "\t", " \\\n "]
            if previous[-1] in "'\"]|" or token[0] in "[|" or token == "'a'":
                separators.append("")
            line += draw(st.sampled_from(separators)) + token
        lines += [line, *draw(st.sampled_from([[], [""], ["# c \\"], [f"% start {lhs}"]]))]
    return "\n".join(lines)


@given(generate_nltk_texts())
def test_read_agrees_with_nltk_on_valid_nltk_text(text):
    document = read(text)
    assert document.errors == ()
    assert round_weights(document.grammar) == read_with_nltk(text)
    assert document.get_diagnostics("nltk-syntax") == ()
