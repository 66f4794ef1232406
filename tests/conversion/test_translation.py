import os
import warnings
from itertools import product
from random import Random

import lark
import nltk
import pytest
from hypothesis import assume, given, settings
from inline_snapshot import snapshot

import skeleta
from skeleta.budget import UNLIMITED
from skeleta.conversion.convert import convert_grammar
from skeleta.errors import SkeletaError
from skeleta.grammar.analysis.fixpoints import compute_productive
from skeleta.grammar.analysis.left_recursion import find_left_recursive_components
from skeleta.parsing import parse
from skeleta.syntax import read, write
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.syntax.ebnf.expressions import (
    TEXTS,
    count_matches,
    count_parses,
    format_abnf,
    generate_definitions,
    read_document,
)


def convert_document(document, notation, **options):
    assume(document.grammar.start in compute_productive(document.grammar))
    return convert_grammar(document, notation, UNLIMITED, **options).text


@given(generate_grammars())
def test_left_recursion_removal_preserves_sentences(grammar):
    text = convert_document(read(write(grammar)), "nltk", removes_left_recursion=True)
    result = read(text).grammar
    nltk.CFG.fromstring(text)
    assert find_left_recursive_components(result) == []
    assert count_trees_by_sentence(result, 4).keys() == count_trees_by_sentence(grammar, 4).keys()


@settings(max_examples=60)
@given(generate_grammars())
def test_gbnf_has_words_between_single_spaces(grammar):
    document = read_document(convert_document(read(write(grammar)), "gbnf"), "gbnf")
    assert (document.errors, document.get_diagnostics("left-recursion")) == ((), ())
    texts = {"".join(words) for words in skeleta.generate(document, max_length=6)}
    assert texts == {" ".join(words) for words in count_trees_by_sentence(grammar, 3)}


@settings(max_examples=25)
@given(generate_definitions())
def test_abnf_converts_with_same_sentences(definitions):
    source, expected = (
        read_document(format_abnf(definitions), "abnf"),
        set(count_matches(definitions)),
    )
    as_gbnf = read_document(convert_document(source, "gbnf"), "gbnf")
    as_nltk = read(convert_document(source, "nltk"))
    assert count_parses(as_gbnf).keys() == expected
    assert count_parses(as_nltk).keys() == expected


def test_gbnf_keeps_comments_and_examples():
    document = read(
        "# A clause.\nS -> Det noun_phrase [1]\nDet -> 'the' [0.5] | [0.5]\n"
        "noun_phrase -> noun_phrase 'and' root [0.5] | root [0.5]\nroot -> 'o\"w' [1]\n"
        '#> 1 : the o"w\n#noun_phrase> 0 : the\n'
    )
    result = convert_grammar(document, "gbnf", UNLIMITED)
    assert tuple(result) == snapshot(
        (
            """\
root ::= S
# A clause.
S ::= (Det " ")? noun-phrase
Det ::= "the"
noun-phrase ::= root2 (" " "and" " " root2)*
root2 ::= "o\\"w"

#> the o"w
#noun-phrase> false : the
""",
            [
                "omitted the weights",
                "removed the left recursion of `noun_phrase`, which changes trees",
                "wrote `noun_phrase` as `noun-phrase` and `root` as `root2`, so that the names are valid in GBNF",
            ],
        )
    )
    assert skeleta.check(read_document(result.text, "gbnf")) == []


def test_nltk_gets_names_for_operators():
    document = read_document('root ::= word ("," word)* "end"?\nword ::= [ab]{1,2}\n#> a,b', "gbnf")
    assert tuple(convert_grammar(document, "nltk", UNLIMITED)) == snapshot(
        (
            """\
%start root
root -> word word_star end_opt
word -> Character Character_opt
Character -> 'a' | 'b'
word_star -> ',' word word_star |
end_opt -> 'e' 'n' 'd' |
Character_opt -> Character |

#> a , b
""",
            ["each character of a sentence is one word: parse `list(text)`"],
        )
    )


@pytest.mark.parametrize(
    ("text", "notation", "message"),
    [
        ("root ::= [^a]", "nltk", r"cannot express `\[\^a\]` without character classes"),
        ('root ::= "\\n"', "nltk", r"the terminal `\\n` cannot be written"),
        ("root ::= missing", "gbnf", "it has no rules for `missing`"),
        ('root ::= root "a"', "gbnf", "`root` derives no sentence"),
        ('root ::= "a"', "abnf", "cannot convert to `abnf`: use `nltk`"),
    ],
)
def test_conversion_names_what_it_cannot_express(text, notation, message):
    with pytest.raises(SkeletaError, match=message):
        convert_grammar(read_document(text, "gbnf"), notation, UNLIMITED)


def test_dense_left_recursion_has_polynomial_size():
    names = [f"N{index}" for index in range(10)]
    text = "".join(
        f"{lhs} -> {' | '.join(f'{name} {lhs!r}' for name in names)} | 'x'\n" for lhs in names
    )
    with warnings.catch_warnings(action="ignore"):
        result = skeleta.convert(text, to="gbnf")
    assert len(result) < 60_000
    assert skeleta.parse(read_document(result, "gbnf"), "x N3 N9 N0", top=0).count > 0


def is_accepted_by_lark(parser, text):
    try:
        parser.parse(text)
    except lark.UnexpectedInput:
        return False
    except RuntimeError as error:  # Lark found several parses of a start rule that can be empty.
        assert "multiple start symbol items" in str(error)
    return True


@pytest.mark.parametrize(
    "rhs",
    ['"a"{2,} | "b"{0,2} "c"', '("a" | "")+ [^a]?', 'root "ab" | [bc]{1} | ""', '"a"{0} "b"??'],
)
def test_lark_accepts_sentences_of_gbnf(rhs):
    document = read_document(f"root ::= {rhs}", "gbnf")
    parser = lark.Lark(convert_grammar(document, "lark", UNLIMITED).text)
    accepted = {text for text in TEXTS if is_accepted_by_lark(parser, text)}
    assert accepted == count_parses(document).keys()


def test_lark_reads_escaped_characters():
    document = read_document(r'root ::= [\x2D^/\\\]\n"] [^,-] "\"\\\t\x00/é" .', "gbnf")
    parser = lark.Lark(convert_grammar(document, "lark", UNLIMITED).text)
    accepted = [
        first for first in '-^/\\]\n"a.' if is_accepted_by_lark(parser, f'{first}a"\\\t\0/é\n')
    ]
    assert "".join(accepted) == '-^/\\]\n"'


def test_lark_gets_words_with_spaces():
    document = read("S -> (Det) N 'hoot'\nDet -> 'the'\nN -> 'owls' | N 'and' N\n#> owls hoot")
    text = convert_grammar(document, "lark", UNLIMITED).text
    assert text == snapshot("""\
start: s
s: (det " ")? n " " "hoot"
det: "the"
n: "owls" | n " " "and" " " n

//> owls hoot
""")
    texts = ["the owls and owls hoot", "owls hoot", "theowls hoot", " owls hoot"]
    assert [is_accepted_by_lark(lark.Lark(text), item) for item in texts] == [
        True,
        True,
        False,
        False,
    ]


LARK_GRAMMAR = r"""
start: "[" [value ("," value)*] "]"
?value: ESCAPED_STRING | INT | "no"i | /#(?!0)[0-9]{2}/ | start
%import common (ESCAPED_STRING, INT, WS)
%ignore WS
//> [1, "a"]
"""


def test_lark_tokens_become_rules_in_gbnf():
    result = convert_grammar(read_document(LARK_GRAMMAR, "lark"), "gbnf", UNLIMITED)
    assert tuple(result) == snapshot(
        (
            """\
root ::= ignored start
start ::= "[" ignored (value ("," ignored value)*)? "]" ignored
value ::= ESCAPED-STRING ignored | INT ignored | [Nn] [Oo] ignored | "#" [0-9]{2} ignored | start
ignored ::= [\\t\\n\\x0C\\r ]*
ESCAPED-STRING ::= "\\"" ([^\\n"\\\\] | "\\\\" [^\\n])* "\\""
INT ::= [0-9]+

#> [1, "a"]
""",
            [
                "omitted any actions, aliases and precedence declarations",
                "cannot express the lookarounds, anchors or backtracking of `/#(?!0)[0-9]{2}/`, so the result may accept texts that Lark rejects",
                "wrote `ESCAPED_STRING` as `ESCAPED-STRING`, so that the names are valid in GBNF",
            ],
        )
    )
    document, parser = read_document(result.text, "gbnf"), lark.Lark(LARK_GRAMMAR)
    for text in ["[]", " [ 12 ,No,[#12] ] ", r'["a\"b\\"]', r'["a\"]', '["a"b"]', "[1 2]", "[,]"]:
        assert bool(skeleta.parse(document, text).count) == is_accepted_by_lark(parser, text), text


def test_comments_are_kept_wherever_they_are():
    document = read_document(
        "%{ /* Code. */ %}\n%token A // A token.\n%%\n/* Two\n   lines. */\n"
        "s: t // First.\n | A; // > Second. skeleta: keep\n\n// Apart.\n\nt: 'b';\n// Last.\n",
        "y",
    )
    assert tuple(convert_grammar(document, "gbnf", UNLIMITED)) == snapshot(
        (
            """\
root ::= s
# A token.
# Two
# lines.
# First.
# > Second.
s ::= t | "A"
# Apart.
t ::= "b"
# Last.
""",
            [
                "omitted 1 `skeleta:` directive",
                "omitted any actions, aliases and precedence declarations",
            ],
        )
    )


def test_trailing_comments_are_kept_in_lark():
    document = read("S -> 'a' N  # A clause.\nN -> 'b'  # One.\nN -> 'c'  #> Two.\n")
    assert convert_grammar(document, "lark", UNLIMITED).text == snapshot("""\
start: s
// A clause.
s: "a" " " n
// One.
// > Two.
n: "b" | "c"
""")


def test_note_says_if_llama_cpp_needs_too_many_stacks():
    def convert_levels(level_count):
        text = "".join(f"N{i} -> N{i + 1} 'a' | N{i + 1} 'b'\n" for i in range(level_count))
        return convert_grammar(read(f"{text}N{level_count} -> 'c'"), "gbnf", UNLIMITED).notes

    assert convert_levels(14) == []
    assert convert_levels(15) == snapshot(
        [
            "llama.cpp stalls on this grammar: `root` can start in at least 32,768 ways, and it keeps a stack for each. Factor out common prefixes, or use an engine with a chart parser"
        ]
    )


LEXER_PATTERNS = ["a+", "[ab]+", "a|ab", "ab?", "a.*?b", "b(?!a)", "(ab)+", "b{1,2}", "a ?", "b+a"]
IGNORED_PATTERNS = [[], [" "], [" +"], [" +", "#[^ ]*"], [" ", "#a?"]]


def generate_lexer_grammar(random):
    def generate_item(names):
        return random.choice(names) + random.choice(["", "", "", "?", "*", "+", "~2"])

    def generate_body(names):
        return " ".join(generate_item(names) for _ in range(random.randint(1, 2)))

    tokens = ["A", "A", "B", '"a"', '"#"']
    lines = [
        f"start: {generate_body([*tokens, 'x'])}",
        f"x: {generate_body(tokens)} | B",
        *map("{}: /{}/".format, "AB", random.sample(LEXER_PATTERNS, 2), strict=True),
        *(f"%ignore /{pattern}/" for pattern in random.choice(IGNORED_PATTERNS)),
    ]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SKELETA_EXAMPLES", "40"))))
def test_gbnf_has_the_sentences_of_lark_unless_a_note_says_otherwise(seed):
    random = Random(seed)
    text, algorithm = generate_lexer_grammar(random), random.choice(["earley", "earley", "lalr"])
    try:
        parser = lark.Lark(text, parser=algorithm)
    except lark.GrammarError:
        return
    source = read_document(f'// parser="{algorithm}"\n{text}', "lark")
    result = convert_grammar(source, "gbnf", UNLIMITED)
    document = read_document(result.text, "gbnf")
    texts = ["".join(item) for size in range(5) for item in product("ab #", repeat=size)]
    expected = {item for item in texts if is_accepted_by_lark(parser, item)}
    actual = {
        item
        for item in texts
        if parse(document.grammar, document.tokenizer.split_sentence(item)).accepted
    }
    is_approximate = any("cannot express" in note for note in result.notes)
    assert actual >= expected if is_approximate else actual == expected, text


def test_gbnf_requires_the_separators_of_the_lexer():
    text = 'start: NAME NAME+ "=" NAME\nNAME: /[a-z]+/\n%ignore /[ \\n]+/\n%ignore /#[^\\n]*/\n'
    assert tuple(convert_grammar(read_document(text, "lark"), "gbnf", UNLIMITED)) == snapshot(
        (
            """\
root ::= ignored start ("#" [^\\n]*)?
start ::= NAME ignored ([\\n ] | "#" [^\\n]* "\\n") NAME ignored (([\\n ] | "#" [^\\n]* "\\n") NAME ignored)* "=" ignored NAME ignored
ignored ::= ([\\n ] | "#" [^\\n]* "\\n")*
NAME ::= [a-z]+
""",
            ["omitted any actions, aliases and precedence declarations"],
        )
    )


def test_lark_tokens_become_words_in_nltk():
    result = convert_grammar(read_document(LARK_GRAMMAR, "lark"), "nltk", UNLIMITED)
    assert [item.code for item in skeleta.check(read(result.text))] == []


@pytest.mark.parametrize("name", ["a", "start"])
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_lark_conversion_keeps_the_start_argument_of_a_python_call(name, tmp_path):
    path = tmp_path / "parser.py"
    path.write_text(f"""from lark import Lark\nLark('{name}: "x" b\\nb: "y"', start="b")\n""")
    text = skeleta.convert(skeleta.load(path), to="lark")
    assert lark.Lark(text).parse("y").data == "start"
    assert skeleta.load(path).grammar.start == "b"
    assert "suspicious-start" not in {diagnostic.code for diagnostic in skeleta.check(path)}
