import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.editing import apply_fix
from tests.syntax.ebnf.expressions import read_document


def read_gbnf(text):
    return read_document(text, "gbnf")


@pytest.mark.parametrize(
    ("rhs", "accepted", "rejected"),
    [
        ('"a" [01]', ["a0", "a1"], ["a", "A0"]),
        (r'"\x41\u00e9\U0001F600\t\"\\\[\]"', ['Aé😀\t"\\[]'], ["A"]),
        (r"[-a-c\]^] [a-]", ["-a", "b-", "]a", "^a"], ["da", "ab"]),
        (r"[^\na-y] .", ["z\n", "é😀"], ["a.", "\n."]),
        ('"a"{2} "b"{ 1 , 2 } "c"{1,}', ["aabc", "aabbcc"], ["abc", "aabbbc", "aab"]),
        ('"ab"+ "#" # comment', ["abab#"], ["abb#"]),
        ('\n  "a" |\n  ( "b"\n  | ) []', ["a", "b", ""], ["ab"]),
        ('"a\nb"', ["a\nb"], ["ab"]),
        ('<think> "a" | <[12]> | !<think>', ["<think>a"], ["<[12]>", "a"]),
    ],
)
def test_items_match_as_in_llama_cpp(rhs, accepted, rejected):
    document = read_gbnf(f"root ::= {rhs}\n")
    assert [item for item in accepted + rejected if skeleta.parse(document, item).count] == accepted


def test_each_invalid_rule_gets_one_error():
    rules = [
        'a ::= "x', "b ::= [x", 'c ::= ("x"', 'd ::= "x")', "e ::= 'x'", r'f ::= "\d"', r"g ::= [\.]",
        r'h ::= "\x4"', 'i ::= * "x"', 'j ::= "x"{,2}', 'k ::= "x"{3,2}', "l ::= [z-a]",
        'm ::= "x"\n  | "y"', 'n ::= "x" |', "o ::=", 'p ::= "x"\n  "y"', 'q ::= "x";', 'root ::= "x"',
    ]  # fmt: skip
    document = read_gbnf("\n".join(rules))
    assert document.grammar.size.rules == 1
    assert list(map(str, document.errors)) == snapshot(
        [
            '1:7: error[syntax]: unexpected `"`: the string is not closed',
            "2:7: error[syntax]: unexpected `[`: the character class is not closed",
            "3:7: error[syntax]: `(` is not closed",
            "4:10: error[syntax]: `)` has no matching `(`",
            "5:7: error[syntax]: unexpected `'x'`: a string has double quotes",
            "6:7: error[syntax]: unknown escape `\\d`: write `[0-9]`",
            "7:7: error[syntax]: unknown escape `\\.`: write `.` without the backslash",
            "8:7: error[syntax]: `\\x` requires 2 hexadecimal digits",
            "9:7: error[syntax]: `*` must follow the item that it repeats",
            "10:10: error[syntax]: unexpected `{,2}`: write a count as `{2}`, `{2,}` or `{2,5}`",
            "11:10: error[syntax]: the minimum count, 3, exceeds the maximum, 2",
            "12:7: error[syntax]: `[z-a]` matches no character",
            "14:3: error[syntax]: a line cannot start with `|`: the rule ends with the previous line",
            '15:11: error[syntax]: llama.cpp continues a rule after `|`, and would read the next rule as a part of this one: write `""` for the empty string',
            '16:3: error[syntax]: llama.cpp continues a rule after `::=`, and would read the next rule as a part of this one: write `""` for the empty string',
            "18:3: error[syntax]: expected a rule such as `name ::= items`: a rule continues on the next line only after `|` or inside parentheses",
            "19:10: error[syntax]: unexpected `;`: a rule ends with its line",
        ]
    )


@pytest.mark.parametrize(
    "text", ["root ::= 'x'", 'root ::= "x" # c\n  | "y"', 'root ::= a |\na ::= "x"', 'a ::= "x"']
)
def test_syntax_fix_removes_error(text):
    document = read_gbnf(text)
    assert apply_fix(document, document.errors[0].fixes[0]).document.errors == ()


def test_llama_syntax_reports_what_only_skeleta_reads():
    document = read_gbnf('root ::= a_b{2000}\na_b ::= "x"\na_b ::= "y"\n')
    diagnostics = document.get_diagnostics("llama-syntax")
    assert list(map(str, diagnostics)) == snapshot(
        [
            "3:1: error[llama-syntax]: llama.cpp refuses an underscore in a name: write `a-b`",
            "1:10: error[llama-syntax]: llama.cpp expands at most 1,999 copies of an item: use a lower count, or `*` or `+`",
            "2:1: warning[llama-syntax]: this definition of `a_b` has no effect, because the one on line 3 replaces it: join their alternatives with `|`",
        ]
    )
    assert apply_fix(document, diagnostics[0].fixes[0]).document.text == snapshot("""\
root ::= a-b{2000}
a-b ::= "x"
a-b ::= "y"
""")
    with pytest.warns(UserWarning, match="has no effect|llama.cpp"):
        assert [skeleta.parse(document, text, start="a_b").count for text in "xy"] == [0, 1]


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ('root ::= a_b [01]\na_b ::= "x"', "gbnf"),
        ("root ::= 'a' root | 'b'", "nltk"),
        ('<a> ::= "x" <a> | "y"', "nltk"),
        ('a = "x" / 1*DIGIT', "abnf"),
    ],
)
def test_content_selects_notation(text, notation):
    document = read_document(text, "ebnf")
    assert (document.notation.name, document.get_diagnostics("llama-syntax")) == (notation, ())


@pytest.mark.parametrize(("head", "extension"), [("root ::= ", "gbnf"), ("a = ", "abnf")])
@pytest.mark.parametrize("opener", ["[", "<", "[\n "])
def test_many_unclosed_brackets_are_one_error(head, extension, opener):
    assert len(read_document(head + opener * 20_000, extension).errors) == 1
