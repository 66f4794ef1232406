"""The parser's kernels as machine code, with an empty kernel cache, and without Numba."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import pytest
from hypothesis import given

from skeleta import jit
from skeleta.errors import SkeletaError
from skeleta.parsing import engine, parse, warm_up
from tests.oracles import generate_grammars

requires_numba = pytest.mark.skipif(find_spec("numba") is None, reason="Numba is not installed")

FALLBACK_NOTE = (
    "Numba is not available ({reason}), so the parser runs in the Python interpreter, "
    "which is much slower on large grammars and long sentences"
)
COMPILATION_NOTE = "Compiling the parser's kernels. This happens once per installation."
CLI_SCRIPT = "from skeleta.cli import main; main()"


def run_python(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | environment, check=False
    )


def collect_kernels():
    modules = [module for name, module in sys.modules.items() if name.startswith(engine.__name__)]
    values = (value for module in modules for value in vars(module).values())
    return {value for value in values if type(value) is jit.Kernel}


def compute_all_results(grammar, words):
    forest = parse(grammar, words)
    try:
        rule_counts = forest.rule_counts()
    except SkeletaError as error:  # Critical ε-rules have infinite expected counts.
        rule_counts = str(error)
        assert rule_counts == (
            "cannot compute expected rule counts: "
            "the grammar's derivations of the empty string have no finite expected size"
        )
    trees = list(islice(forest.trees(), 4))
    return forest.count, forest.log_probability, trees, rule_counts, forest.expected


@requires_numba
def test_warm_up_compiles_every_kernel(monkeypatch):
    kernels = collect_kernels()
    for kernel in kernels:
        monkeypatch.setattr(kernel, "_machine_code", None)
    warm_up()
    assert [kernel._machine_code is not None for kernel in kernels] == [True] * 7


def test_kernel_checksums_cover_engine_package():
    directories = {kernel._source_directory for kernel in collect_kernels()}
    assert directories == {Path(engine.__file__).parent}


@requires_numba
@given(generate_grammars(weighted=True))
def test_compiled_kernels_match_interpreted_kernels(grammar):
    for words in ("", "a", "ab", "aaa", "abab"):
        with jit.force_mode("interpreted"):
            expected = compute_all_results(grammar, words)
        with jit.force_mode("compiled"):
            assert compute_all_results(grammar, words) == expected


def test_small_job_imports_neither_numba_nor_numpy(samples):
    script = (
        "import sys; from skeleta import parsing, syntax;"
        "grammar = syntax.read(open(sys.argv[1]).read()).grammar;"
        "forest = parsing.parse(grammar, 'I saw an astronomer with telescope'.split());"
        "print(forest.count, len(forest.choices()), {'numba', 'numpy'} & set(sys.modules))"
    )
    assert run_python(script, samples / "astronomer.pcfg").stdout == "2 1 set()\n"


@requires_numba
def test_cached_kernels_load_without_numba_and_numpy():
    warm_up()
    script = (
        "import sys; from skeleta import parsing; parsing.warm_up();"
        "print({'llvmlite', 'numba', 'numpy'} & set(sys.modules))"
    )
    assert run_python(script).stdout == "{'llvmlite'}\n"


@pytest.mark.parametrize(
    ("numba_source", "reason"),
    [
        ("raise ModuleNotFoundError(\"No module named 'numba'\")", "No module named 'numba'"),
        ("raise OSError('cannot load libllvmlite.so')", "cannot load libllvmlite.so"),
        ("import sys; sys.dtype", "module 'sys' has no attribute 'dtype'"),
    ],
)
def test_broken_numba_gives_interpreted_kernels_and_one_note(tmp_path, numba_source, reason):
    (tmp_path / "numba.py").write_text(numba_source)
    script = (
        "from skeleta import parsing, syntax; parsing.warm_up();"
        "print(parsing.parse(syntax.read(\"S -> S S | 'x'\").grammar, 'x' * 10).count)"
    )
    result = run_python(script, PYTHONPATH=str(tmp_path), NUMBA_CACHE_DIR=str(tmp_path))
    assert (result.returncode, result.stdout) == (0, "4862\n")
    assert result.stderr == FALLBACK_NOTE.format(reason=reason) + "\n"


@requires_numba
@pytest.mark.slow
def test_parse_command_runs_with_jit_disabled(corpus):
    sentence = (corpus / "treebank/wsj_sentences.txt").read_text().splitlines()[0]
    expected = float((corpus / "treebank/wsj_viterbi_logprobs.txt").read_text().split()[0])
    arguments = "parse", corpus / "treebank/wsj.pcfg", sentence, "--format", "json"
    result = run_python(CLI_SCRIPT, *arguments, NUMBA_DISABLE_JIT="1")
    assert result.returncode == 0
    assert json.loads(result.stdout)["trees"][0]["log_probability"] == pytest.approx(expected)
    assert result.stderr == FALLBACK_NOTE.format(reason="NUMBA_DISABLE_JIT is set") + "\n"


@requires_numba
@pytest.mark.slow
def test_check_command_decides_examples_with_empty_kernel_cache(corpus, tmp_path):
    sentences = (corpus / "treebank/wsj_sentences.txt").read_text().splitlines()[:20]
    examples = "".join(f"#> {sentence}\n" for sentence in sentences)
    grammar_path = tmp_path / "treebank.pcfg"
    grammar_path.write_text(examples + (corpus / "treebank/wsj.pcfg").read_text())
    arguments = "check", grammar_path, "--format", "json"
    cache_directory = tmp_path / "cache"
    result = run_python(CLI_SCRIPT, *arguments, NUMBA_CACHE_DIR=str(cache_directory))
    assert result.returncode == 0  # An undecided example gives exit code 3.
    assert result.stderr.splitlines().count(COMPILATION_NOTE) == 1
    assert len(list(cache_directory.rglob("_run_earley-*.kernel"))) == 1


@requires_numba
@pytest.mark.parametrize(
    ("arguments", "files", "environment", "reason"),
    [
        (
            ["coverage"],
            {"numba.py": "raise ImportError('Numba needs NumPy 2.4 or less')"},
            {},
            "Numba needs NumPy 2.4 or less",
        ),
        (
            ["parse"],
            {"llvmlite.py": "raise ModuleNotFoundError('No module named llvmlite')"},
            {},
            "No module named llvmlite",
        ),
        (
            ["train", "--iterations", "1"],
            {},
            {"NUMBA_NUM_THREADS": "0"},
            "Number of threads specified must be > 0.",
        ),
    ],
)
def test_commands_run_with_broken_numba_installation(
    tmp_path, run_skeleta, arguments, files, environment, reason
):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (grammar_path := tmp_path / "g.pcfg").write_text("S -> S S [0.4] | 'x' [0.6]\n")
    (sentences_path := tmp_path / "sentences.txt").write_text("x " * 10)
    arguments = [*arguments, grammar_path, "--sentences", sentences_path]
    script = f"from skeleta import parsing; parsing.warm_up(); {CLI_SCRIPT}"
    # The kernel cache is empty, because a cached kernel does not need Numba.
    directories = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path)}
    result = run_python(script, *arguments, **directories, **environment)
    assert (result.returncode, result.stdout) == (0, run_skeleta(*arguments).stdout)
    assert result.stderr.splitlines().count(FALLBACK_NOTE.format(reason=reason)) == 1
