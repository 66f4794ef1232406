import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.editing import apply_fix
from tests.syntax.ebnf.expressions import read_document


def read_abnf(text):
    return read_document(text, "abnf")


@pytest.mark.parametrize(
    ("text", "accepted", "rejected"),
    [
        ('a = "aB1"', ["ab1", "AB1"], ["ab"]),
        ('a = %s"aB" %i"c"', ["aBc", "aBC"], ["abc"]),
        ('a = "k"', ["k", "K"], ["\N{KELVIN SIGN}"]),
        ("a = %d97.98 / %b1100011 / %X30-39", ["ab", "c", "7"], ["AB", "a"]),
        ("a = %x80-FFFFFFFF", ["é", "😀"], ["e"]),
        ('a = 2*3"x" *1"y" 2"z"', ["xxzz", "xxxyzz"], ["xzz", "xxyyzz"]),
        ('a = b\nB = "x"\nb =/ "y"', ["x", "y"], ["b"]),
        ('a = 0<anything> <b>\nb = "x"', ["x"], [""]),
        ("a = 2hexdig CRLF LWSP", ["aF\r\n", "00\r\n\t\r\n "], ["ag\r\n", "00\n", "00\r\n\r\n"]),
        ('a = HEXDIG DIGIT\ndigit = "x"', ["1x"], ["11", "xx"]),
        ('a = BIT\nBIT =/ "2"', ["0", "2"], ["3"]),
    ],
)
def test_elements_match_as_rfc_defines(text, accepted, rejected):
    document = read_abnf(text)
    assert [item for item in accepted + rejected if skeleta.parse(document, item).count] == accepted


def test_text_of_rfc_pages_is_read():
    document = read_abnf(
        '   a =  "x" /\n\nAuthor            Standards Track         [Page 3]\n\f\n'
        'RFC 9999          Title          May 2031\n\n        b\n  b\n   = "y"\n'
    )
    assert (document.errors, skeleta.parse(document, "y").count) == ((), 1)


def test_prose_value_is_not_undefined_and_proves_nothing():
    document = read_abnf('a = "x" <host, see elsewhere>\n')
    assert skeleta.decide_ambiguity(document).verdict == "undecided"
    with pytest.warns(UserWarning, match="not decided: whether the grammar is ambiguous"):
        assert skeleta.check(document) == []


def test_start_ignores_case():
    assert skeleta.load('a = B-c\nB-c = "x"\n', notation="abnf", start="b-C").grammar.start == "B-c"


def test_each_invalid_rule_gets_one_error():
    rules = [
        'a = "x" | "y"', "b = 'x'", 'c ::= "x"', 'd = "x', 'e = ("x"', 'f = "x"]', 'g = "x" /',
        'h = "x"*', "i = 1#a", "j = %x5A-41", "k = %x110000", "l = %xG", "m_n = a", 'o = "é"',
        "p = 3*2a", "q = a+", "r =", "stray", 'z = "x"', 'Z = "y"',
    ]  # fmt: skip
    document = read_abnf("\n".join(rules))
    assert document.grammar.size.rules == 1
    assert list(map(str, document.errors)) == snapshot(
        [
            "1:9: error[syntax]: unexpected `|`: write `/`",
            "2:5: error[syntax]: unexpected `'x'`: write `%s\"x\"`",
            "3:3: error[syntax]: unexpected `::=`: write `=`",
            '4:5: error[syntax]: unexpected `"`: the string is not closed on its line',
            "5:5: error[syntax]: `(` is not closed",
            "6:8: error[syntax]: `]` has no matching `[`",
            '7:9: error[syntax]: expected an element after `/`: `""` is the empty string',
            "8:8: error[syntax]: `*` must directly precede the item that it repeats, as in `*item`",
            '9:5: error[syntax]: unexpected `1#`: comments start with `;`, and the list `1#item` is `item *("," item)`',
            "10:5: error[syntax]: the range ends before it starts",
            "11:5: error[syntax]: the value exceeds `%x10FFFF`, the last Unicode character",
            "12:5: error[syntax]: `%xG` is not a valid value: write it as `%x41`, `%d65`, `%x41-5A` or `%x0D.0A`",
            "13:1: error[syntax]: `m_n` is not a valid name: use a letter, followed by letters, digits and hyphens",
            "14:5: error[syntax]: a string can contain only printable ASCII: write `%xE9` instead",
            "15:5: error[syntax]: the minimum count, 3, exceeds the maximum, 2",
            "16:6: error[syntax]: unexpected `+`: write `1*item` for one or more items",
            '17:3: error[syntax]: expected an element after `=`: `""` is the empty string',
            "18:1: error[syntax]: expected `name = elements`: a line that continues a rule must be indented",
            "20:3: error[syntax]: `z` is already defined on line 19: `=/` adds alternatives",
        ]
    )


@pytest.mark.parametrize("text", ['a = "x" | "y"', "a = 'x'", 'a ::= "x"', 'a = "x"\na = "y"'])
def test_syntax_fix_removes_error(text):
    document = read_abnf(text)
    assert apply_fix(document, document.errors[0].fixes[0]).document.errors == ()


def test_copy_note_separates_alternatives_with_a_slash():
    document = read_abnf('s = "1" a / "2" b\na = "3" / "4"\nb = "3" / "4"\n')
    (diagnostic,) = (item for item in skeleta.check(document) if item.code == "reducible")
    assert list(diagnostic.notes) == ['`b = "3" / "4"` copies `a = "3" / "4"`.']
