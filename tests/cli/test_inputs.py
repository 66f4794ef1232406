"""Files as people save them give the result of a clean file, or a message that names the cause."""

import os
from pathlib import Path
from unicodedata import normalize

import nltk
import pytest
from inline_snapshot import snapshot

from skeleta.syntax import get_grammar_extensions, get_host_extensions
from skeleta.text.messages import format_list
from tests.conftest import CommandResult
from tests.git_support import commit_all

ACCENTED_GRAMMAR = "S -> Név 'x' | 'thé' 'x'\nNév -> 'café'\n"


def decompose_accents(text):
    return normalize("NFD", text)


def get_codes(result):
    return [diagnostic["code"] for diagnostic in result.json]


@pytest.mark.parametrize(
    "arguments",
    [["café", "--start", "Név"], ["owl/Név x", "--tagged"], ["thé:0.5|the:0.5 x", "--tagged"]],
)
def test_parse_matches_decomposed_accents(run_skeleta, write_file, arguments):
    path = write_file("g.cfg", ACCENTED_GRAMMAR)
    result = run_skeleta("parse", path, *map(decompose_accents, arguments), "--format", "json")
    assert result.json["count"] == "1"


def test_train_matches_decomposed_accents(run_skeleta, write_file):
    tree = "(S (Név café) x)"
    arguments = "train", write_file("g.cfg", ACCENTED_GRAMMAR), "--trees", "-"
    expected = run_skeleta(*arguments, stdin=tree)
    assert expected.exit_code == 0
    assert run_skeleta(*arguments, stdin=decompose_accents(tree)) == expected


@pytest.mark.parametrize("text", [ACCENTED_GRAMMAR, "S -> 'a' Név"])
def test_compare_matches_decomposed_accents(run_skeleta, write_file, text):
    paths = write_file("a.cfg", text), write_file("b.cfg", decompose_accents(text))
    assert run_skeleta("compare", *paths).exit_code == 0


@pytest.mark.parametrize("word", ["'->'", '"=>"', "':='", "'a->b'"])
def test_quoted_arrow_continues_rule(run_skeleta, word):
    result = run_skeleta("generate", "-", stdin=f"Op -> '.' |\n      {word}\n")
    assert result.stdout.split() == [".", word[1:-1]]


@pytest.mark.parametrize(
    "text",
    [
        "S -> 'a' \u200f| B\u200f\n\u200fB -> 'b'\n\u200f# note\n\u200f#> b\u200f",
        "S -> a | B\u200e\nB -> b\n#> \u200e b",
        "S → «a» | B\nB → 「b」\n#> b",
    ],
)
def test_direction_marks_and_typographic_quotes_are_read(run_skeleta, text):
    assert run_skeleta("generate", "-", stdin=text).stdout == "a\nb\n"
    assert get_codes(run_skeleta("check", "-", "--format", "json", stdin=text)) == ["nltk-syntax"]
    converted_text = run_skeleta("convert", "-", stdin=text).stdout
    assert len(nltk.CFG.fromstring(converted_text).productions()) == 3
    assert converted_text.splitlines()[-1].startswith("#> ")


def test_typing_error_gets_one_specific_message(run_skeleta):
    def get_error_message(text):
        diagnostics = run_skeleta("check", "-", "--format", "json", stdin=text).json
        [error] = (diagnostic for diagnostic in diagnostics if diagnostic["code"] != "nltk-syntax")
        return error["message"]

    texts = [
        "S -> 'a' [O.7] | 'b' [0.3]",
        "S -> 'a' [TODO] | 'b' [0.3]",
        "S -> 'a' {0.7}",
        "S -> 'a' 0.7]",
        "S -> 'a' [Adj",
        "S -> 'a' ｜ 'b'",
        "S → a ∣ b",
        "S -> (Det) owl\nDet -> the | +",
        "S -> 'a'\n<<<<<<< HEAD",
        "S -> 'a' /* first */",
    ]
    assert {text: get_error_message(text) for text in texts} == snapshot(
        {
            "S -> 'a' [O.7] | 'b' [0.3]": "`[O.7]` is not a weight: write one like `[0.25]`",
            "S -> 'a' [TODO] | 'b' [0.3]": "`[TODO]` is not a weight: write one like `[0.25]`",
            "S -> 'a' {0.7}": "`{0.7}` is not a weight: write one like `[0.25]`",
            "S -> 'a' 0.7]": "this weight has no `[`: write `[0.7]`",
            "S -> 'a' [Adj": "cannot read the operators of this rule: brackets must match and have content, and `?`, `*` and `+` must directly follow an item. Quote them if they are terminals",
            "S -> 'a' ｜ 'b'": "`｜` (U+FF5C) is not `|`: write `|`, or quote it",
            """\
S -> (Det) owl
Det -> the | +\
""": "`(Det)` is one terminal, but contains the nonterminal `Det`: put spaces between symbols, or quote the terminals. If it is optional, write one alternative with it and one without",
            "S → a ∣ b": "`∣` (U+2223) is not `|`: write `|`, or quote it",
            """\
S -> 'a'
<<<<<<< HEAD\
""": "this is a git merge conflict marker: keep one version, and delete the markers",
            "S -> 'a' /* first */": "a comment starts with `#`, not `/*`",
        }
    )


def test_guessed_encoding_gets_note(run_skeleta):
    data = "S -> 'сова'\n".encode("cp1251")
    assert run_skeleta("generate", "-", stdin=data).stderr == snapshot(
        "<stdin>: read `ñîâà` as Windows-1252. If that is wrong, pass `--encoding`.\n"
    )
    assert run_skeleta("generate", "-", "--encoding", "cp1251", stdin=data) == (0, "сова\n", "")
    assert run_skeleta("generate", "-", "--encoding", "klingon", stdin=data) == snapshot(
        CommandResult(
            exit_code=2,
            stdout="",
            stderr="skeleta: cannot read <stdin> as klingon: unknown encoding: klingon\n",
        )
    )
    trees = "(S кот спит)".encode("cp1251")
    assert run_skeleta("train", "--trees", "-", stdin=trees).stderr == snapshot("""\
<stdin>: read `êîò` as Windows-1252. If that is wrong, pass `--encoding`.
Counted the rules in 1 tree.
""")


def test_windows_1252_curly_quotes_delimit_words(run_skeleta):
    result = run_skeleta("generate", "-", stdin="S -> “owl” | ‘hen’\n".encode("cp1252"))
    assert result == (0, "owl\nhen\n", "")


@pytest.mark.parametrize("command", [["parse", "a a"], ["ambiguity"], ["generate"]])
def test_suspicious_start_symbol_gets_note(run_skeleta, command):
    result = run_skeleta(command[0], "-", *command[1:], stdin="A -> 'a'\nS -> A A\n")
    assert result.stderr == snapshot(
        "<stdin>: the start symbol is `A`, but `S` looks like the root. If it is, add `%start S`.\n"
    )


@pytest.mark.parametrize(
    "command",
    [
        ["info"],
        ["minimize"],
        ["learn"],
        ["ambiguity"],
        ["generate"],
        ["convert"],
        ["parse", "go"],
        ["compare", "other.cfg"],
        ["train", "--sentences", "sentences.txt"],
    ],
)
def test_every_command_names_reachable_undefined_nonterminal(run_skeleta, write_file, command):
    path = write_file("g.cfg", "S -> 'go' | Exp\nExpr -> Expr '+' Unreachable | 'x'\n")
    write_file("other.cfg", "S -> 'go'\n")
    write_file("sentences.txt", "go\n")
    result = run_skeleta(command[0], path, *command[1:])
    assert result.stderr.splitlines()[0] == "g.cfg: undefined nonterminal `Exp`"


@pytest.mark.parametrize("command", [["info"], ["generate"], ["parse", "the dog"], ["minimize"]])
def test_every_command_reports_suspicious_terminal(run_skeleta, command):
    text = "S -> Det Nuon | Det Noun\nDet -> the\nNoun -> dog\n"
    result = run_skeleta(command[0], "-", *command[1:], stdin=text)
    assert result.stderr.splitlines()[0] == snapshot(
        "<stdin>: line 1: `Nuon` has no rules, so it is read as a terminal. Did you mean `Noun`?"
    )


@pytest.mark.parametrize("command", [["check"], ["format", "--check"]])
def test_wildcard_is_expanded_without_shell(run_skeleta, write_file, command):
    for name in ("a.cfg", "b.cfg", "nested/c.cfg", "[d].pcfg"):
        write_file(name, "S->Typo\n")

    def get_reported_names(pattern):
        lines = run_skeleta(*command, pattern).stdout.splitlines()
        return sorted({line.split("cfg")[0] + "cfg" for line in lines if "cfg" in line[:14]})

    assert get_reported_names("*.cfg") == ["a.cfg", "b.cfg"]
    assert get_reported_names("**/[bc].cfg") == ["b.cfg", "nested/c.cfg"]
    assert get_reported_names("[d].pcfg") == ["[d].pcfg"]
    assert run_skeleta(*command, "*.gr").exit_code == 2


@pytest.mark.parametrize("command", ["check", "format"])
def test_directory_without_grammar_is_error(run_skeleta, write_file, command):
    write_file("project/setup.cfg", "[metadata]\nname = owls\n")
    result = run_skeleta(command, "project")
    extensions = format_list(
        [*get_grammar_extensions(), *get_host_extensions()], "or", max_count=20
    )
    expected_error = f"skeleta: project contains no grammar in a {extensions} file\n"
    assert (result.exit_code, result.stderr) == (2, expected_error)


@pytest.mark.parametrize("command", ["check", "format"])
def test_unreadable_subdirectory_is_error(run_skeleta, write_file, monkeypatch, command):
    write_file("project/a.cfg", "S -> 'a'\n")
    write_file("project/private/b.cfg", "S -> 'b'\n")
    original_scandir = os.scandir

    def scan_directory(path):
        if Path(path).name == "private":
            raise PermissionError(13, "Permission denied", str(path))
        return original_scandir(path)

    monkeypatch.setattr(os, "scandir", scan_directory)
    result = run_skeleta(command, "project")
    expected_error = "skeleta: cannot read project/private: Permission denied\n"
    assert (result.exit_code, result.stderr) == (2, expected_error)


def test_dangling_link_is_error_unless_hidden(run_skeleta, write_file):
    write_file("a.cfg", "S -> 'a'\n")
    Path(".#a.cfg").symlink_to("lock")
    assert run_skeleta("check", ".").exit_code == 0
    Path("b.cfg").symlink_to("deleted.cfg")
    assert run_skeleta("check", ".") == snapshot(
        CommandResult(
            exit_code=2,
            stdout="Checked 1 file: no findings so far. 1 input could not be processed.\n",
            stderr="skeleta: cannot read b.cfg: No such file or directory\n",
        )
    )


def test_git_revision_is_decoded_like_working_copy(run_skeleta, write_file):
    path = write_file("my birds.cfg", "S -> 'сова'\n", "cp1251")
    commit_all(".")
    assert run_skeleta("compare", f"HEAD:{path}", path).exit_code == 0


def test_git_revision_imports_from_same_revision(run_skeleta, write_file):
    write_file("sql/main.lark", "start: noun INT\n%import .nouns.noun\n%import common.INT\n")
    write_file("sql/nouns.lark", 'noun: "owl"\r\n')
    commit_all(".")
    assert run_skeleta("compare", "HEAD:sql/main.lark", "sql/main.lark").exit_code == 0
    write_file("sql/nouns.lark", 'noun: "bat"\n')
    assert run_skeleta("compare", "HEAD:sql/main.lark", "sql/main.lark").exit_code == 1
    assert run_skeleta("parse", "HEAD:sql/main.lark", "owl1").exit_code == 0


def test_key_selects_grammar_in_file(run_skeleta, write_file):
    write_file("g.cfg", "S -> 'a'\n")
    assert run_skeleta("generate", "g.cfg::1") == (0, "a\n", "")
    assert run_skeleta("generate", "g.cfg::2") == snapshot(
        CommandResult(
            exit_code=2,
            stdout="",
            stderr="skeleta: g.cfg: the file has no grammar `2`: select `1`\n",
        )
    )


def test_notation_option_overrides_extension(run_skeleta, write_file):
    path = write_file("g.y", "S -> 'a'\n")
    assert run_skeleta("generate", path)[:2] == (2, "")
    assert run_skeleta("generate", path, "--notation", "nltk") == (0, "a\n", "")
    result = run_skeleta("generate", path, "--notation", "antlr")
    assert result.stderr.partition(": use `nltk`")[0] == "skeleta: unsupported notation `antlr`"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.lark", 'start: "go" | exp\nexpr: "x"\n'),
        ("g.y", "%%\ns: 'g' | exp;\nexpr: 'x';\n"),
        ("g.gbnf", 'root ::= "go" | exp\nexpr ::= "x"\n'),
    ],
)
@pytest.mark.parametrize(
    ("command", "expected_exit_code"),
    [
        (["ambiguity"], 3),
        (["conflicts"], 2),
        (["conflicts", "--ll1"], 2),
        (["convert", "--to", "nltk"], 2),
        (["diagram"], 0),
    ],
)
def test_undefined_nonterminal_is_named_and_proves_nothing_in_other_notations(
    run_skeleta, write_file, name, text, command, expected_exit_code
):
    result = run_skeleta(*command, write_file(name, text))
    assert (result.exit_code, result.stderr.splitlines()[0]) == (
        expected_exit_code,
        f"{name}: undefined nonterminal `exp`",
    )


@pytest.mark.parametrize(
    ("pattern", "expected_paths"),
    [
        ("hw ?.lark", ["hw 1.lark", "hw 2.lark"]),
        ("*/hw.*", ["ada/hw.gbnf"]),
        ("a*", ["ada/hw.gbnf"]),
    ],
)
def test_test_command_expands_wildcard(run_skeleta, write_file, pattern, expected_paths):
    write_file("hw 1.lark", 'start: "a"\n')
    write_file("hw 2.lark", 'start: "a"\n')
    write_file("ada/hw.gbnf", 'root ::= "a"\n')
    result = run_skeleta("test", pattern, "--sentences", "-", "--format", "json", stdin="a\n")
    assert [(row["path"], row["passed"]) for row in result.json] == [
        (path, 1) for path in expected_paths
    ]
