import dataclasses
import math
from itertools import count
from pathlib import PurePath

import pytest

from skeleta import lint
from skeleta.budget import Budget
from skeleta.lint import analysis_cache
from skeleta.lint.analysis import AnalysisOutput
from skeleta.syntax import SourceInfo, read, read_source_file
from skeleta.workspace import result_cache
from skeleta.workspace.settings import Settings

GRAMMAR = "S -> S S | A 'x' | B 'y'\nA -> 'a'\nB -> 'a'\n"


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.delenv("SKELETA_NO_CACHE")
    monkeypatch.setenv("SKELETA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(analysis_cache, "MIN_CACHED_CPU_SECONDS", 0)
    return tmp_path / "cache"


def run_analysis(result, document=None, seconds=10, undecided=None):
    """Return the final result of an analysis that computes `result` on a cache miss."""
    analysis = dataclasses.replace(lint.AMBIGUITY_ANALYSIS, describe_undecided=lambda *_: undecided)
    outputs = iter([AnalysisOutput("intermediate", []), AnalysisOutput(result, [])])
    budget = Budget(seconds, clock=lambda: 0)
    *_, output = analysis_cache.iter_cached_outputs(
        analysis, document or read(GRAMMAR), budget, outputs
    )
    return output.result


def describe_diagnostics():
    diagnostics = lint.run_all_checks(read(GRAMMAR), Settings(), Budget(60)).diagnostics
    return [
        (str(diagnostic), repr(diagnostic.fixes), diagnostic.trees) for diagnostic in diagnostics
    ]


@pytest.mark.parametrize(("min_cpu_share", "expected_entry_count"), [(math.inf, 4), (0, 6)])
def test_cached_diagnostics_equal_computed_diagnostics(
    cache_directory, monkeypatch, min_cpu_share, expected_entry_count
):
    """On an idle machine, the two analyses with small shares of the budget get a second entry."""
    monkeypatch.setattr(analysis_cache, "_MIN_CPU_SHARE", min_cpu_share)
    expected = describe_diagnostics()
    assert expected
    assert len(list(cache_directory.glob("results/*"))) == expected_entry_count
    assert describe_diagnostics() == expected


def test_cache_is_keyed_by_text_and_source_info():
    assert (run_analysis("first"), run_analysis("second")) == ("first", "first")
    assert run_analysis("edited", read("#\n" + GRAMMAR)) == "edited"
    renamed = read_source_file(GRAMMAR, SourceInfo(PurePath("g.gr"))).get_document()
    assert run_analysis("renamed", renamed) == "renamed"


def test_cache_is_not_used_for_much_larger_budget():
    results = [run_analysis(seconds, seconds=seconds) for seconds in (10, 5, 100, 10)]
    assert results == [10, 10, 100, 100]


@pytest.mark.parametrize("options", [{"undecided": "whether it is ambiguous"}, {"seconds": 0}])
def test_unfinished_analysis_is_not_cached(options):
    assert (run_analysis("first", **options), run_analysis("second", **options)) == (
        "first",
        "second",
    )


def run_until_timeout(result, seconds):
    """Return the result of an analysis that computes `result` and stays undecided."""
    analysis = dataclasses.replace(lint.AMBIGUITY_ANALYSIS, describe_undecided=lambda *_: "whether")
    cache = analysis_cache.TimeoutCache(read(GRAMMAR), seconds, [analysis])
    return cache.compute_output(analysis, Budget(1), lambda: AnalysisOutput(result, [])).result


def test_timeout_is_reused_unless_budget_is_larger(monkeypatch):
    monkeypatch.setattr(analysis_cache, "monotonic", lambda: 0)
    results = [run_until_timeout(seconds, seconds) for seconds in (5, 4, 6, 5)]
    assert results == [5, 5, 6, 6]
    run_analysis("finished")
    assert run_until_timeout(5, 5) == "finished"


def test_timeout_on_busy_machine_is_not_cached(monkeypatch):
    monkeypatch.setattr(analysis_cache, "monotonic", count(step=100).__next__)
    assert (run_until_timeout("first", 5), run_until_timeout("second", 5)) == ("first", "second")


def read_lark_file(directory, imported_text):
    (directory / "words.lark").write_text(imported_text)
    info = SourceInfo(directory / "main.lark")
    return read_source_file("%import .words.word\nstart: word\n", info).get_document()


@pytest.mark.parametrize("changed_text", ['word: "a" | "b"', 'word.2: "a"'])
def test_cache_is_keyed_by_imported_text(tmp_path, changed_text):
    assert run_analysis("first", read_lark_file(tmp_path, 'word: "a"')) == "first"
    assert run_analysis("second", read_lark_file(tmp_path, 'word: "a"')) == "first"
    assert run_analysis("third", read_lark_file(tmp_path, changed_text)) == "third"


def test_cache_is_keyed_by_parser_in_adjacent_python_file(tmp_path):
    assert run_analysis("earley", read_lark_file(tmp_path, 'word: "a"')) == "earley"
    (tmp_path / "main.py").write_text('Lark.open("main.lark", parser="lalr")\n')
    assert run_analysis("lalr", read_lark_file(tmp_path, 'word: "a"')) == "lalr"


def test_cache_is_keyed_by_code_version(monkeypatch):
    run_analysis("old")
    monkeypatch.setattr(result_cache, "_compute_code_fingerprint", lambda: b"new")
    assert run_analysis("new") == "new"


@pytest.mark.parametrize(
    "corrupt_data",
    [lambda data: b"", lambda data: data[:-5], lambda data: data[:40] + b"?!" + data[42:]],
)
def test_corrupt_entry_is_recomputed(cache_directory, corrupt_data):
    run_analysis("first")
    [path] = cache_directory.glob("results/*")
    path.write_bytes(corrupt_data(path.read_bytes()))
    assert run_analysis("second") == "second"


def test_unwritable_cache_is_ignored(cache_directory):
    cache_directory.write_text("not a directory")
    assert (run_analysis("first"), run_analysis("second")) == ("first", "second")


def test_cache_size_is_bounded(cache_directory, monkeypatch):
    monkeypatch.setattr(result_cache, "MAX_CACHE_BYTES", 1000)
    for index in range(30):
        result_cache.store_result(str(index), index)
    sizes = [path.stat().st_size for path in cache_directory.glob("results/*")]
    assert 500 < sum(sizes) <= 1000


def test_editor_does_not_reuse_result_that_check_cut_short():
    document = read("S -> A | B\nA -> 'a' 'x'\nB -> 'b' 'y'\n")
    analysis = lint.MINIMIZATION_ANALYSIS
    sizes = []
    for variant in (analysis.restrict_to_diagnostics(), analysis):
        *_, output = lint.iter_analysis_outputs(variant, document, Budget(60))
        assert output.diagnostics == []
        sizes.append(output.result.after.nonterminals)
    assert sizes == [3, 2]
