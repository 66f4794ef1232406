"""Start-up time is mostly imports, so each command has modules that it must not import."""

import subprocess
import sys

import pytest

REPORT_MODULES_SCRIPT = """
import atexit, sys
from skeleta.cli import main

atexit.register(lambda: print(*sys.modules, file=sys.stderr))
main()
"""
GRAMMAR = """\
#> owls hoot
S -> Noun Verb | Name Verb 'loudly'
Noun -> 'owls' | 'doves'
Name -> 'owls' | 'doves'
Verb -> 'hoot' | 'coo'
"""
HEAVY_MODULES = {
    "asyncio",
    "importlib.metadata",
    "lark",
    "llvmlite",
    "lsprotocol",
    "multiprocessing",
    "nltk",
    "numba",
    "numpy",
    "pygls",
    "rich.console",
    "shutil",
    "skeleta.syntax.ebnf",
    "skeleta.syntax.hosts.python.calls",
    "skeleta.unification",
}
ANALYSES = {"skeleta.ambiguity", "skeleta.minimization", "skeleta.parsing.engine"}
DIAGNOSIS_MODULES = {"msgspec", "skeleta.lint.registry"}


@pytest.fixture
def list_imported_modules(tmp_path, monkeypatch):
    monkeypatch.setenv("SKELETA_NO_CACHE", "1")
    (tmp_path / "birds.cfg").write_text(GRAMMAR)

    def list_imported_modules(*arguments):
        command = [sys.executable, "-c", REPORT_MODULES_SCRIPT, *arguments]
        result = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
        assert result.returncode in (0, 1), result.stderr
        return set(result.stderr.splitlines()[-1].split())

    return list_imported_modules


@pytest.mark.parametrize(
    ("command", "operands", "expected_analyses"),
    [
        ("parse", ["owls hoot"], {"skeleta.parsing.engine"}),
        ("minimize", [], {"skeleta.minimization"}),
        ("ambiguity", [], {"skeleta.ambiguity"}),
        ("format", [], set()),
        ("info", [], set()),
        ("generate", [], set()),
        ("diagram", [], set()),
        ("compare", ["birds.cfg"], set()),
    ],
)
def test_command_imports_only_its_analysis(
    list_imported_modules, command, operands, expected_analyses
):
    modules = list_imported_modules(command, "birds.cfg", *operands)
    assert modules & (HEAVY_MODULES | DIAGNOSIS_MODULES | ANALYSES) == expected_analyses


@pytest.mark.parametrize(
    ("command", "expected_analyses"), [("check", ANALYSES), ("conflicts", {"skeleta.ambiguity"})]
)
def test_diagnosing_command_imports_no_heavy_module(
    list_imported_modules, command, expected_analyses
):
    modules = list_imported_modules(command, "birds.cfg")
    assert modules & (HEAVY_MODULES | ANALYSES) == expected_analyses


def test_version_imports_no_grammar_code(list_imported_modules):
    modules = list_imported_modules("--version")
    assert modules & {*HEAVY_MODULES, "dataclasses", "skeleta.grammar", "typing"} == set()
