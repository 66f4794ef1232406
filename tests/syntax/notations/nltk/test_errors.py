import pytest
from inline_snapshot import snapshot

from skeleta.editing import apply_fix
from skeleta.errors import GrammarSyntaxError
from skeleta.syntax import read

VALID_LINE = "Top -> 'x' Top | 'y'\n"


@pytest.mark.parametrize(
    ("line", "fixed_line", "expected"),
    [
        (
            "S -> 'six' 'o\\'clock'",
            "S -> 'six' \"o'clock\"",
            snapshot('quotes have no escapes: write `"o\'clock"` [Write `"o\'clock"`]'),
        ),
        (
            "S -> 'o'clock' | 'b'",
            "S -> \"o'clock\" | 'b'",
            snapshot('a quote ends the terminal: write `"o\'clock"` [Write `"o\'clock"`]'),
        ),
        (
            "S -> 'a | 'b'",
            "S -> 'a' | 'b'",
            snapshot("the quote of `'a` is never closed: write `'a'` [Close the quote]"),
        ),
        (
            "S -> \"owl'",
            'S -> "owl"',
            snapshot('the quote of `"owl\'` is never closed: write `"owl"` [Close the quote]'),
        ),
        (
            "S -> 'a' [0.5] 'b' [0.5]",
            "S -> 'a' [0.5] | 'b' [0.5]",
            snapshot(
                "this alternative already has the weight `[0.5]`: is a `|` missing? [Insert `|`]"
            ),
        ),
        (
            "S -> 'a' 0.5",
            "S -> 'a' [0.5]",
            snapshot(
                "write `0.5` as `[0.5]` if it is a weight, and otherwise quote it [Write `[0.5]`]"
            ),
        ),
        (
            "S -> A; A -> 'a';",
            "S -> A;\nA -> 'a';",
            snapshot(
                "a second rule starts on this line: put each rule on its own line [Break the line]"
            ),
        ),
        (
            "S -> A B A -> 'a'",
            "S -> A B\nA -> 'a'",
            snapshot(
                "a second rule starts on this line: put each rule on its own line [Break the line]"
            ),
        ),
        (
            "E -> E + E",
            "E -> E '+' E",
            snapshot("`+` is neither a name nor a quoted terminal: write `'+'` [Write `'+'`]"),
        ),
        ("S = A B", "S -> A B", snapshot("`=` is not an arrow: write `->` [Write `->`]")),
        ("S: A B", "S -> A B", snapshot("`:` is not an arrow: write `->` [Write `->`]")),
        ("S - > A", "S -> A", snapshot("`- >` is not an arrow: write `->` [Write `->`]")),
        (
            "'S' -> A",
            "S -> A",
            snapshot(
                "the left-hand side `'S'` is quoted, and only a nonterminal can have rules [Remove the quotes]"
            ),
        ),
        (
            "; note",
            "# ; note",
            snapshot("a comment starts with `#`, not `;` [Make the line a comment]"),
        ),
        (
            "% note",
            "# % note",
            snapshot(
                "the only directive is `%start`, and a comment starts with `#` [Make the line a comment]"
            ),
        ),
        (
            "S -> A\x07B",
            "S -> AB",
            snapshot(
                "a name cannot contain the control character U+0007 [Remove the control character]"
            ),
        ),
        (
            "- S -> A",
            "S -> A",
            snapshot("a rule starts with its left-hand side, not with `-` [Remove `-`]"),
        ),
        (
            "'S -> A",
            "S -> A",
            snapshot(
                "the left-hand side `'S` is quoted, and only a nonterminal can have rules [Remove the quotes]"
            ),
        ),
        (
            "S -> 'a' 0.5]",
            "S -> 'a' [0.5]",
            snapshot("this weight has no `[`: write `[0.5]` [Write `[0.5]`]"),
        ),
        (
            "S -> A ｜ B",
            "S -> A | B",
            snapshot("`｜` (U+FF5C) is not `|`: write `|`, or quote it [Write `|`]"),
        ),
    ],
)
def test_syntax_error_names_cause_and_offers_fix(line, fixed_line, expected):
    document = read(VALID_LINE + line)
    (error,) = document.errors
    (fix,) = error.fixes
    assert error.span.line == 1
    assert f"{error.message} [{fix.title}]" == expected
    fixed_document = apply_fix(document, fix).document
    assert (fixed_document.text, fixed_document.errors) == (VALID_LINE + fixed_line, ())


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "S -> 'a' [-0.3]",
            snapshot("the weight `-0.3` is negative: write a probability, not its logarithm"),
        ),
        ("S -> 'a' [1/0]", snapshot("`1/0` is not a number: write a weight like `[0.25]`")),
        ("S -> 'a' [0.5.5]", snapshot("`0.5.5` is not a number: write a weight like `[0.25]`")),
        (
            "S -> 'a' [1e999999999]",
            snapshot("the exponent of `1e999999999` is too large: use at most three digits"),
        ),
        ("S -> 'a' [0.5", snapshot("the weight in `[0.5` is not closed: write it like `[0.25]`")),
        (
            "0.5 S -> 'a' | 'b'",
            snapshot(
                "this weight precedes several alternatives: give each its own line and weight"
            ),
        ),
        (
            "S -> NP, VP",
            snapshot("symbols are separated by spaces, and alternatives by `|`, not by commas"),
        ),
        ("S -> A \\ B", snapshot("a `\\` continues a rule only at the end of a line")),
        (
            "A B -> 'c'",
            snapshot(
                "the left-hand side `A B` has 2 symbols, and a context-free rule has one: join the words of a name with `_`"
            ),
        ),
        (
            "S NP VP",
            snapshot(
                "this line has no arrow: write a rule as `S -> …`, or start a comment with `#`"
            ),
        ),
        (
            "   'z'",
            snapshot(
                "this line has no arrow: to continue the rule above, start it with `|`, or end the line above with `\\`"
            ),
        ),
        ("%start", snapshot("write the start symbol as `%start S`, with one unquoted name")),
        (
            "S",
            snapshot(
                "this line has no arrow: write a rule as `S -> …`, or start a comment with `#`"
            ),
        ),
        (
            "<<<<<<< HEAD",
            snapshot(
                "this is a git merge conflict marker: keep one version, and delete the markers"
            ),
        ),
    ],
)
def test_syntax_error_without_fix_names_cause(line, expected):
    (error,) = read(VALID_LINE + line).errors
    assert (error.span.line, error.fixes) == (1, ())
    assert error.message == expected


@pytest.mark.parametrize(
    ("text", "fixed_text", "expected"),
    [
        (
            "S -> aSb | ab",
            "S -> a S b | a b",
            snapshot(
                "`aSb` is one terminal, but contains the nonterminal `S`: put spaces between symbols, or quote the terminals"
            ),
        ),
        (
            "Sum -> Sum+id | (Sum) | id",
            "Sum -> Sum + id | ( Sum ) | id",
            snapshot(
                "`Sum+id` is one terminal, but contains the nonterminal `Sum`: put spaces between symbols, or quote the terminals"
            ),
        ),
        (
            'import nltk\ng = nltk.CFG.fromstring("""\nS -> \'a\'\n""")',
            "\n\nS -> 'a'\n",
            snapshot(
                "this is Python source, which skeleta does not read: keep only the rules between the triple quotes"
            ),
        ),
        (
            '"""S -> A\nA -> \'a\'"""',
            "S -> A\nA -> 'a'",
            snapshot(
                "this is Python source, which skeleta does not read: keep only the rules between the triple quotes"
            ),
        ),
        (
            "S NP VP\nNP owls\nVP hoot",
            "S -> NP VP\nNP -> owls\nVP -> hoot",
            snapshot(
                "the rules have no arrows: write `->` after each left-hand side, as in `S -> NP VP`"
            ),
        ),
        (
            "# c\nS\ta S b\nS\tc",
            "# c\nS ->\ta S b\nS ->\tc",
            snapshot(
                "the rules have no arrows: write `->` after each left-hand side, as in `S -> a S b`"
            ),
        ),
        (
            "<s> <n> 'v'\n<n> 'a' | 'b'",
            "<s> -> <n> 'v'\n<n> -> 'a' | 'b'",
            snapshot(
                "the rules have no arrows: write `->` after each left-hand side, as in `<s> -> <n> 'v'`"
            ),
        ),
        (
            "S\tN\t1.0\r\nN\towls\t1.0\r\n",
            "S ->\tN\t1.0\r\nN ->\towls\t1.0\r\n",
            "the rules have no arrows: write `->` after each left-hand side, as in `S -> N 1.0`",
        ),
        (
            "E – E – T | T\nT – x",
            "E -> E – T | T\nT -> x",
            "the rules have `–` instead of an arrow: write `->`",
        ),
        (
            "S > N V\nN > owls\nV > hoot",
            "S -> N V\nN -> owls\nV -> hoot",
            "the rules have `>` instead of an arrow: write `->`",
        ),
        (
            "S -> \x93owl\x94 \x91s\x92",
            "S -> \"owl\" 's'",
            snapshot(
                "these control characters are Windows-1252 quotes that were decoded as Latin-1: open the file as Windows-1252, or write straight quotes"
            ),
        ),
    ],
)
def test_one_fix_repairs_all_occurrences_of_a_cause(text, fixed_text, expected):
    document = read(text)
    (error,) = document.errors
    assert error.message == expected
    assert apply_fix(document, error.fixes[0]).document.text == fixed_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "expr = term, {'+', term};\nterm = 'x';",
            snapshot(
                "this is ISO EBNF, which skeleta does not read: write `name = a, b | c ;` as `name -> a b | c`, or name an ABNF file `.abnf` (2 lines)"
            ),
        ),
        (
            "%token A\n%%\ns : A s\n  | t\n  ;\nt : ;\n%%",
            snapshot(
                "this is yacc-style notation: write `name : a b | c` as `name -> a b | c`, or name the file `.y` or `.lark` (5 lines)"
            ),
        ),
        (
            "% start S\nS -> NP[NUM=?n] VP[NUM=?n]\nNP[NUM=sg] -> 'dog'",
            snapshot(
                "this is a grammar with feature structures: write them as in `NP[NUM=sg]`, in an `.fcfg` file or for `FeatureGrammar.fromstring` (2 lines)"
            ),
        ),
        (
            "s --> np, vp.\nnp --> [dog].\nvp --> [runs], np.",
            snapshot(
                "this is a Prolog DCG, which skeleta does not read: write `s --> np, vp.` as `s -> np vp`, and `[word]` as `'word'` (2 lines)"
            ),
        ),
        (
            "Sum <- A / B\nA <- 'a'",
            snapshot(
                "this is a PEG, which skeleta does not read: write `a <- b / c` as `a -> b | c` (2 lines)"
            ),
        ),
        (
            "[S] ||| [NP] ||| -0.3\n[NP] ||| owl ||| -1.2",
            snapshot(
                "this is the `|||` notation of cdec and Moses, which skeleta does not read: write `[S] ||| [NP] [VP] ||| -0.36` as `S -> NP VP [0.7]`, with a probability (2 lines)"
            ),
        ),
        (
            "\x1b[32mS -> A\x1b[0m\n\x1b[32mA -> 'a'\x1b[0m",
            snapshot(
                "this is terminal output with color codes, which skeleta does not read: save it as plain text (2 lines)"
            ),
        ),
        (
            "[metadata]\nname = x\nversion = 1\n",
            snapshot("this file is not a grammar: a grammar has rules such as `S -> NP VP`"),
        ),
        (
            "set default=0\nset timeout=5\n",
            snapshot("this file is not a grammar: a grammar has rules such as `S -> NP VP`"),
        ),
        (
            "[redirects]\n/old = /new\n/a = /b",
            snapshot("this file is not a grammar: a grammar has rules such as `S -> NP VP`"),
        ),
        (
            "Dear reader\nthis is prose\n",
            snapshot("this file is not a grammar: a grammar has rules such as `S -> NP VP`"),
        ),
    ],
)
def test_unsupported_notation_gets_one_error(text, expected):
    document = read(text)
    (error,) = document.errors
    assert document.unsupported_notation in error.message
    assert error.message == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "E -> E || E | id",
            snapshot("write `| |` for an empty alternative, or quote the terminals if `||` is one"),
        ),
        (
            "S -> a S 1 | b 2",
            snapshot(
                "numbers such as `1` could be weights or terminals: put weights in square brackets, or quote the terminals"
            ),
        ),
        (
            "S -> v 1.5 | v 2.5",
            snapshot(
                "numbers such as `1.5` could be weights or terminals: put weights in square brackets, or quote the terminals"
            ),
        ),
    ],
)
def test_text_with_two_readings_is_an_error(text, expected):
    (error,) = read(text).errors
    assert error.message == expected


def test_one_operator_does_not_make_a_long_file_ebnf():
    document = read(VALID_LINE * 20 + "S -> Top*\nS Top")
    assert [str(error) for error in document.errors] == snapshot(
        [
            "22:1: error[syntax]: this line has no arrow: write a rule as `S -> …`, or start a comment with `#`"
        ]
    )
    assert document.unsupported_notation is None


def test_read_recovers_after_invalid_lines():
    document = read("S -> A\n  | 'b\n  | C\nB 'b'\nC -> 'c'")
    assert list(map(str, document.grammar.rules)) == ["S -> A", "S -> C", "C -> 'c'"]
    assert [error.span.start for error in document.errors] == [(1, 4), (3, 0)]
    assert document.names_in_invalid_statements == {"S", "A", "B", "C"}
    with pytest.raises(GrammarSyntaxError, match=r"^line 2, column 5: "):
        document.require_no_syntax_errors()
