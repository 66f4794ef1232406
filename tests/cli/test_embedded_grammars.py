"""Python files and notebooks through the command line and the API."""

import json
import re
from pathlib import Path

import nltk
import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.syntax import get_grammar_extensions, get_host_extensions
from tests.conftest import CommandResult
from tests.syntax.hosts.helpers import build_notebook

PROGRAM = '''\
import nltk
birds = nltk.CFG.fromstring("""
    S -> A | B
    A -> 'owls'
    B -> 'owls'
""")
text = "S->'cats' | Typo"
cats = nltk.CFG.fromstring(text)
other = nltk.CFG.fromstring(input())
'''
REDUCIBLE_CODES = ["--ignore", "reducible,ambiguous,redundant-rule"]


@pytest.fixture(autouse=True)
def write_project(write_file, use_temporary_working_directory):
    write_file("src/parser.py", PROGRAM)
    write_file("src/setup.py", "print('no grammar')\n")
    write_file("src/broken.ipynb", "{")


def test_check_takes_every_grammar_in_a_directory(run_skeleta):
    assert run_skeleta("check", "src", *REDUCIBLE_CODES) == snapshot(
        CommandResult(
            exit_code=1,
            stdout="""\
src/parser.py:7:10: error[nltk-syntax]: NLTK would refuse this grammar: it needs a space before `->`
 7 | text = "S->'cats' | Typo"
   |          ^^
   = safe fix: Convert the grammar to NLTK's notation

src/parser.py:7:21: error[undefined-symbol]: Undefined nonterminal `Typo`
 7 | text = "S->'cats' | Typo"
   |                     ^^^^
   = fix: Add a rule for `Typo`

src/parser.py:9:9: information[unreadable-grammar]: this grammar is built at run time, so it cannot be read: its text depends on `input()`
 9 | other = nltk.CFG.fromstring(input())
   |         ^^^^^^^^^^^^^^^^^^^

Checked 1 file: 2 errors and 1 note. `--fix` applies the safe fixes.
""",
            stderr="",
        )
    )
    codes = {diagnostic.code for diagnostic in skeleta.check("src/parser.py")}
    assert codes >= {"ambiguous", "undefined-symbol", "unreadable-grammar"}


def test_key_selects_one_grammar(run_skeleta):
    assert run_skeleta("check", "src/parser.py::birds", *REDUCIBLE_CODES).exit_code == 0
    assert run_skeleta("generate", "src/parser.py::1").stdout == "owls\n"
    assert skeleta.load("src/parser.py::text").key == "cats"
    run_skeleta("format", "src/parser.py::birds")
    assert Path("src/parser.py").read_text() == PROGRAM
    run_skeleta("format", "src")
    assert Path("src/parser.py").read_text() == PROGRAM.replace("S->'c", "S -> 'c")
    with pytest.warns(UserWarning, match="Typo"):
        assert skeleta.format_grammar(Path("src/parser.py")) == Path("src/parser.py").read_text()


def test_selection_errors_name_the_choices(run_skeleta):
    names = ["parser.py", "parser.py::dogs", "parser.py::other", "setup.py", "broken.ipynb"]
    assert [run_skeleta("info", f"src/{name}").stderr for name in names] == snapshot(
        [
            "skeleta: src/parser.py: the file contains 2 grammars: select `birds` or `cats`, as in src/parser.py::birds\n",
            "skeleta: src/parser.py: the file has no grammar `dogs`: select `birds` or `cats`\n",
            "skeleta: src/parser.py:9:9: this grammar is built at run time, so it cannot be read: its text depends on `input()`\n",
            "skeleta: src/setup.py: the file contains no grammar\n",
            "skeleta: src/broken.ipynb:1:2: the file is not a valid notebook: expecting property name enclosed in double quotes\n",
        ]
    )


def test_file_without_grammar_is_an_error_only_by_itself(run_skeleta):
    assert run_skeleta("check", "src/setup.py").exit_code == 2
    assert run_skeleta("check", "src/setup.py", "--only-grammars").exit_code == 0
    assert run_skeleta("format", "src/*.py").exit_code == 0
    assert run_skeleta("check", "src/broken.ipynb").exit_code == 1
    assert run_skeleta("format", "src/broken.ipynb").exit_code == 2


@pytest.mark.parametrize(
    ("name", "embed", "encoding"),
    [
        ("a.py", lambda code: code.replace("\n", "\r\n"), "utf-8-sig"),
        ("a.py", lambda code: f"# coding: cp1251\n{code}", "cp1251"),
        ("a.ipynb", build_notebook, "utf-8"),
    ],
)
def test_minimize_writes_only_the_grammar(run_skeleta, write_file, name, embed, encoding):
    program = PROGRAM.replace("owls", "совы")
    path = write_file(name, embed(program), encoding)
    assert run_skeleta("generate", f"{name}::birds").stdout == "совы\n"
    assert run_skeleta("minimize", f"{name}::birds", "--write").exit_code == 0
    expected = program.replace("A | B", "A").replace("    B -> 'совы'\n", "")
    assert path.read_bytes() == embed(expected).encode(encoding)


def test_train_does_not_write_weights_that_the_call_rejects(run_skeleta, write_file):
    write_file("trees.txt", "(S (A owls))")
    result = run_skeleta("train", "src/parser.py::birds", "--trees", "trees.txt", "--write")
    assert (result.exit_code, result.stderr.splitlines()[-1]) == snapshot(
        (
            2,
            "skeleta: src/parser.py is unchanged, because NLTK reads no weights in `CFG.fromstring`: change the call first",
        )
    )
    assert Path("src/parser.py").read_text() == PROGRAM


def test_train_prints_the_grammar_or_writes_it_into_its_string(run_skeleta, write_file):
    write_file("trees.txt", "(S (A owls))")
    result = run_skeleta("train", "src/parser.py::birds", "--trees", "trees.txt")
    assert result.stdout == snapshot("""\
S -> A [1.0] | B [0.0]
A -> 'owls' [1.0]
B -> 'owls' [1.0]
""")
    path = write_file("empty.py", 'g = PCFG.fromstring("""\n""")\nprint(g)\n')
    run_skeleta("train", path, "--trees", "trees.txt", "--write")
    assert path.read_text() == snapshot('''\
g = PCFG.fromstring("""%start S

S -> A [1.0]
A -> 'owls' [1.0]
""")
print(g)
''')


def test_feature_clash_cites_lines_of_the_python_file(run_skeleta, write_file):
    rules = "S -> D[N=?n] N[N=?n]\nD[N=pl] -> 'these'\nN[N=sg] -> 'dog'"
    write_file("a.py", f'import nltk\n\ng = FeatureGrammar.fromstring("""\n{rules}\n""")')
    assert run_skeleta("parse", "a.py", "these dog").stdout.splitlines()[2] == snapshot(
        "no parse: `these` is `N=pl` (line 5) and `dog` is `N=sg` (line 6); line 4 needs them equal"
    )


@pytest.mark.parametrize(("parser", "has_conflict"), [("lalr", True), ("earley", False)])
def test_lark_arguments_select_start_symbol_and_conflicts(write_file, parser, has_conflict):
    path = write_file("a.py", f"""Lark('e: e "+" e | "n"', start="e", parser="{parser}")""")
    codes = {diagnostic.code for diagnostic in skeleta.check(path)}
    assert (skeleta.load(path).grammar.start, "conflict" in codes) == ("e", has_conflict)


def test_spelling_that_nltk_refuses_is_noted_and_fixed(run_skeleta, write_file):
    program = 'CFG.fromstring("""\n  S → "a"\n""")'
    path = write_file("a.py", program)
    assert run_skeleta("minimize", path) == snapshot(
        CommandResult(
            exit_code=0,
            stdout='S -> "a"\n',
            stderr="""\
a.py: line 2: NLTK would refuse this grammar: its only arrow is `->`, not `→`
a.py (1 nonterminal, 1 rule): minimal
""",
        )
    )
    assert run_skeleta("check", path, "--fix").exit_code == 0
    assert path.read_text() == program.replace("→", "->")


def test_string_that_two_calls_load_is_edited_once(run_skeleta, write_file):
    program = "t = '{}'\nCFG.fromstring(t)\nPCFG.fromstring(t)"
    path = write_file("a.py", program.format('S ->  "a"|"b"|"b"'))
    run_skeleta("format", path)
    run_skeleta("check", path, "--fix")
    assert path.read_text() == program.format('S -> "a" | "b"')


def test_pre_commit_hook_selects_every_supported_extension():
    hooks = (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text()
    pattern = re.search(r"files: (.*)", hooks)[1]
    extensions = [*get_grammar_extensions(), *get_host_extensions()]
    assert [item for item in [*extensions, ".pyc"] if re.search(pattern, item)] == extensions


@pytest.mark.parametrize(
    ("name", "sentence"),
    [("lark_calc.py", "a = 1+2"), ("lark_fruitflies.py", "fruit flies like bananas")],
)
def test_corpus_lark_grammar_parses_its_example(corpus, name, sentence):
    assert skeleta.parse(corpus / "python" / name, sentence).count == (1 if "calc" in name else 2)


def load_with_nltk(path):
    """Return the grammars of a corpus file, by running its statements up to the last call."""
    code = path.read_text()
    if path.suffix == ".ipynb":
        cells = (cell for cell in json.loads(code)["cells"] if cell["cell_type"] == "code")
        sources = ("".join(cell["source"]) for cell in cells)
        code = "\n".join(source for source in sources if "CFG.fromstring" in source)
    variables = {"nltk": nltk, "CFG": nltk.CFG, "FCFG": nltk.grammar.FeatureGrammar}
    assignments = re.findall(
        r'(?ms)^\w+ = (?:[\w.]*\.fromstring\(|)""".*?"""\)?|^\w+ = [\w.]*\.fromstring\(\w.*?\)',
        code,
    )
    exec("\n".join(assignments), variables)
    return {name: value for name, value in variables.items() if isinstance(value, nltk.CFG)}


@pytest.mark.parametrize(
    "name", ["aligned_bars.py", "cs50_parser.py", "exercise.py", "tutorial.ipynb"]
)
def test_corpus_file_has_the_grammar_of_nltk_and_no_error(corpus, name):
    path = corpus / "python" / name
    expected_grammars = load_with_nltk(path)
    assert expected_grammars
    for key, expected in expected_grammars.items():
        document = skeleta.load(f"{path}::{key}")
        actual = skeleta.to_nltk(document)
        assert (actual.start(), set(actual.productions())) == (
            expected.start(),
            set(expected.productions()),
        )
        assert (document.errors, document.load_error) == ((), None)
