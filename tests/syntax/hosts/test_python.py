"""Which text the Python host finds. Running the code is the reference."""

import textwrap

import nltk
import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.diagnostics import Severity
from skeleta.errors import SkeletaError
from skeleta.limits import MAX_EMBEDDED_OPERATIONS
from tests.syntax.hosts.helpers import get_span_text, read_python

IMPORTS = "import inspect, nltk, textwrap\nfrom nltk import CFG\n"

READABLE_PROGRAMS = [
    "g = CFG.fromstring(\"S -> 'a'\")",
    "g = nltk.grammar.CFG.fromstring(input='S -> \"a\"')",
    "from nltk.grammar import CFG as G\ng = G.fromstring(r'S -> \"\\n\"')",
    "import nltk as n\ng = n.CFG.fromstring(f\"S -> '{{}}'\")",
    "g = CFG.fromstring('S -> A\\n'  # \"comment\"\n  'A -> \"\\N{SNOWMAN}\\x41\\101\"')",
    "é = 'é'; t = 'S -> \"é\"'; g = CFG.fromstring(t)",
    "a = 'S -> A\\n'\nb: str = 'A -> \"a\"'\ng = CFG.fromstring(a + b)",
    "t = 'S -> A'\nt += ' B'\nt = t + ' C'\ng = CFG.fromstring(t)\nt = 'S -> D'",
    "g = CFG.fromstring(textwrap.dedent('''\\\n    S -> A \\\n      | B\n    A -> B\n    '''))",
    "g = CFG.fromstring(inspect.cleandoc('''\n  S -> A\n  ''') + 'B'.strip() + ' C '.rstrip())",
    "g = CFG.fromstring('\\n'.join(['S -> A', 'A -> \"a\"']))",
    "rules = ['S -> A', 'B']\ng = CFG.fromstring(' | '.join(rules))",
    "rules = [\n 'S -> A',\n 'A -> B',\n]\ng = CFG.fromstring(rules)",
    "g = CFG.fromstring('S -> A\\nA -> B'.splitlines())",
    "def f():\n  return CFG.fromstring(T)\nT = 'S -> A'\ng = f()",
    "t = 'S -> B'\ndef f():\n  t = 'S -> A'\n  return CFG.fromstring(t)\ng = f()",
    "t = 'S -> A'\ndef f(t):\n  t = 1\nx = [t for t in 'ab']\ng = CFG.fromstring(t)",
    "t = 'S -> A'\nclass C:\n  t = 'S -> B'\n  def f(self): return CFG.fromstring(t)\ng = C().f()",
    "t = 'S -> B'\nif 0:\n  pass\nelse:\n  t = 'S -> A'\n  g = CFG.fromstring(t)",
    "try:\n  t = 'S -> A'\nfinally: pass\nfor _ in 'ab': g = CFG.fromstring(t)",
    "if 0: pass\nelif (g := CFG.fromstring('S -> A')):\n  pass",
    "# CFG.fromstring('S -> B')\n'''CFG.fromstring('S -> B')'''\ng = CFG.fromstring('S -> A')",
]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("program", READABLE_PROGRAMS)
def test_host_reads_the_grammar_that_nltk_receives(program, line_end):
    text = (IMPORTS + program).replace("\n", line_end)
    variables = {}
    exec(text, variables)
    actual = skeleta.to_nltk(read_python(text).get_document().grammar)
    assert actual.productions() == variables["g"].productions()


def get_failure(program):
    source_file = read_python(program)
    assert source_file.documents == ()
    (region,) = source_file.unreadable_regions
    assert get_span_text(program, region.diagnostic.span) == "CFG.fromstring"
    return region.diagnostic.message.removeprefix(
        "this grammar is built at run time, so it cannot be read: "
    )


CONTROL_FLOW = "the value of `t` depends on the control flow"
NO_LITERAL = "`t` is not assigned a string literal"


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("CFG.fromstring(f'S -> {x}')", "its text is an f-string with replacement fields"),
        ("CFG.fromstring('S -> %s' % x)", "its text depends on `'S -> %s' % x`"),
        ("CFG.fromstring('S -> A' + f.read())", "its text depends on `f.read()`"),
        ("CFG.fromstring(*arguments)", "its text depends on `*arguments`"),
        ("CFG.fromstring()", "the call has no argument `input`"),
        ("CFG.fromstring([])", "its text has no string literal"),
        ("CFG.fromstring(t)", "`t` is not assigned in this file"),
        ("from m import t\nCFG.fromstring(t)", NO_LITERAL),
        ("t = 'S -> A'\nt, u = f()\nCFG.fromstring(t)", NO_LITERAL),
        ("t = 'S -> A'\nt = (\nCFG.fromstring(t)", NO_LITERAL),
        ("t = 'S -> A'\nfor t in x:\n  CFG.fromstring(t)", NO_LITERAL),
        ("t = 'S -> A'\nif x: t = 'S -> B'\nCFG.fromstring(t)", NO_LITERAL),
        ("t = 'S -> A'\ndef f(t):\n  CFG.fromstring(t)", NO_LITERAL),
        ("t = 'S -> A'\n[CFG.fromstring(t) for t in x]", "`t` is a parameter or a loop variable"),
        ("t = 'S -> A'\nfor w in x:\n  t += ' B'\nCFG.fromstring(t)", CONTROL_FLOW),
        ("t = 'S -> A'\nwhile x:\n  t += ' B'\n  CFG.fromstring(t)", CONTROL_FLOW),
        ("t = 'S -> A'\nwhile x:\n  CFG.fromstring(t)\n  t = 'S -> B'", CONTROL_FLOW),
        ("if x:\n  t = 'S -> A'\nelse:\n  t = 'S -> B'\nCFG.fromstring(t)", CONTROL_FLOW),
        ("t = 'S -> A'\ndef f():\n  CFG.fromstring(t)\nf()\nt = 'S -> B'", CONTROL_FLOW),
        ("t = t + 'S -> A'\nCFG.fromstring(t)", CONTROL_FLOW),
        (
            "t = 'S -> A'\ndef f():\n  global t\n  t += ' B'\nCFG.fromstring(t)",
            "a function assigns to `t`",
        ),
        ("t = ['S -> A']\nt.append(x)\nCFG.fromstring('\\n'.join(t))", "its text depends on `t`"),
        ("t = ['S -> A']\nt.append(x)\nCFG.fromstring(t)", "its text depends on `['S -> A']`"),
        (
            "print CFG.fromstring('S -> A')",
            "this grammar cannot be read, because its statement is not valid Python",
        ),
    ],
)
def test_host_says_why_a_grammar_is_unreadable(program, reason):
    assert get_failure(program) == reason


def test_host_limits_a_string_that_doubles():
    program = f"t = '{'A ' * 50_000}'\n" + "t = t + t\n" * 60 + "CFG.fromstring(t)"
    assert get_failure(program) == snapshot(
        "this grammar cannot be read: the Python string has 64,100,000 characters, and the limit is 64,000,000"
    )


def test_host_limits_the_operands_of_an_expression(monkeypatch):
    limit = MAX_EMBEDDED_OPERATIONS._replace(maximum=100)
    monkeypatch.setattr("skeleta.syntax.hosts.python.evaluation.MAX_EMBEDDED_OPERATIONS", limit)
    assert get_failure("t = ''\n" + "t = t + t\n" * 60 + "CFG.fromstring(t)") == snapshot(
        "this grammar cannot be read: the Python expression has 101 operands and line parts, and the limit is 100"
    )


def test_host_does_not_recurse_on_long_chains():
    program = "t = 'S ->'\n" + "t += ' A'\n" * 3000 + "CFG.fromstring(t)"
    assert len(read_python(program).get_document().grammar.rules[0].rhs) == 3000


@pytest.mark.parametrize(
    "program",
    [
        "from mine import CFG\nCFG.fromstring('S -> A')",
        "class CFG: pass\nCFG.fromstring('S -> A')",
        "import pylark\npylark.Lark('start: A')",
        "from nltk import CFG, Tree\nTree.fromstring('(S a)')",
        "MyCFG.fromstring('S -> A')",
    ],
)
def test_host_ignores_other_functions(program):
    assert read_python(program).keys == ()


@pytest.mark.parametrize(
    "other_line",
    ["print 'x'", "f(1,", "def f(", "x = 'open", ")", "%time 1", "!ls (", "  x", "if x:", "\0"],
)
def test_host_reads_past_an_invalid_line(other_line):
    program = f"{other_line}\nt = 'S -> A'\n{other_line}\nCFG.fromstring(t)\n{other_line}"
    assert read_python(program).get_document().region.text == "S -> A"


def test_host_reads_every_prefix_without_an_exception():
    program = IMPORTS + "\n".join(READABLE_PROGRAMS[2:9])
    for length in range(len(program)):
        source_file = read_python(program[:length])
        assert len(source_file.keys) == len(set(source_file.keys))


def test_host_passes_the_arguments_of_lark():
    program = "ROOT = 'sum'\nlark.Lark('sum: A', start=[ROOT, 'b'], parser='lalr')"
    source_file = read_python(program)
    region = source_file.get_document().region
    info = region.adapt_info(source_file.info)
    assert (region.notation_name, info.start, info.parser) == ("lark", "sum", "lalr")


def test_keys_select_by_name_and_number():
    source_file = read_python(
        textwrap.dedent("""\
            text = 'A -> X'
            first = CFG.fromstring(text)
            again = CFG.fromstring(text)
            g = CFG.fromstring(input())
            g = CFG.fromstring('B -> X')
            g = CFG.fromstring('C -> X')
            """)
    )

    def select(key):
        try:
            return source_file.get_document(key).grammar.start
        except SkeletaError as error:
            return str(error)

    keys = [None, "first", "again", "text", "1", "2", "3", "4", "5", "g"]
    assert {key: select(key) for key in keys} == snapshot(
        {
            None: "the file contains 3 grammars: select `first`, `3` (line 5) or `4` (line 6)",
            "first": "A",
            "again": "A",
            "text": "A",
            "1": "A",
            "2": "line 4, column 5: this grammar is built at run time, so it cannot be read: its text depends on `input()`",
            "3": "B",
            "4": "C",
            "5": "the file has no grammar `5`: select `first`, `3` (line 5) or `4` (line 6)",
            "g": "the file contains 2 grammars named `g`: select `3` (line 5) or `4` (line 6)",
        }
    )


@pytest.mark.parametrize(
    ("loader", "grammar_text"),
    [
        ("CFG", "S → 'a'"),
        ("CFG", "S -> 'a'  # comment"),
        ("CFG", "S -> 'a'\n  | 'b'"),
        ("CFG", "S -> 'a' [1.0]"),
        ("CFG", "S -> + | -"),
        ("PCFG", "S -> 'a'"),
        ("PCFG", "S -> 'a' [0.5]"),
        ("PCFG", "S -> 'a' [1/2] | 'b' [1/2]"),
    ],
)
def test_text_that_nltk_refuses_has_an_error(tmp_path, loader, grammar_text):
    with pytest.raises(ValueError, match=r"Unable to parse|do not sum to 1"):
        getattr(nltk, loader).fromstring(grammar_text)
    path = tmp_path / "parser.py"
    path.write_text(f"{loader}.fromstring({grammar_text!r})")
    assert Severity.ERROR in {diagnostic.severity for diagnostic in skeleta.check(path)}


def test_unquoted_word_is_a_nonterminal_as_in_nltk():
    grammar = read_python("CFG.fromstring('S -> owls hoot')").get_document().grammar
    assert list(grammar.undefined_nonterminals) == ["owls", "hoot"]
