"""No command turns a file that `nltk.data.load` accepts into one that it rejects."""

from pathlib import Path

import nltk
import pytest
from inline_snapshot import snapshot

from tests.conftest import CommandResult

UNWEIGHTED_TEXT = "# café\nS -> 'a' | 'b'\n"
WEIGHTED_TEXT = "S -> A [0.5] | B [0.5]\nA -> 'a' [1.0]\nB -> 'a' [1.0]\n"


@pytest.fixture
def count_nltk_rules(monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [str(Path.cwd())])
    return lambda name: len(nltk.data.load(name, cache=False).productions())


def test_train_writes_weights_of_cfg_to_pcfg(run_skeleta, write_file, count_nltk_rules):
    path = write_file("g.cfg", UNWEIGHTED_TEXT, "latin-1")
    assert run_skeleta("train", path, "--trees", "-", "--write", stdin="(S a) (S b)") == snapshot(
        CommandResult(
            exit_code=0,
            stdout="",
            stderr="""\
Counted the rules in 2 trees.
g.cfg is unchanged, because NLTK reads weights only in a `.pcfg` file.
Wrote the probabilities of 2 rules to g.pcfg.
""",
        )
    )
    assert path.read_text("latin-1") == UNWEIGHTED_TEXT
    assert Path("g.pcfg").read_text("latin-1") == "# café\nS -> 'a' [0.5] | 'b' [0.5]\n"
    assert count_nltk_rules("g.cfg") == count_nltk_rules("g.pcfg") == 2


def test_minimize_writes_unweighted_pcfg_to_cfg(run_skeleta, write_file, count_nltk_rules):
    path = write_file("g.pcfg", WEIGHTED_TEXT)
    assert run_skeleta("minimize", path, "--write", "--ignore-probabilities").exit_code == 0
    assert (count_nltk_rules("g.pcfg"), count_nltk_rules("g.cfg")) == (4, 2)


def test_train_never_overwrites_sibling_file(run_skeleta, write_file):
    path, sibling = write_file("g.cfg", UNWEIGHTED_TEXT), write_file("g.pcfg", WEIGHTED_TEXT)
    assert run_skeleta("train", path, "--trees", "-", "--write", stdin="(S a) (S b)") == snapshot(
        CommandResult(
            exit_code=2,
            stdout="",
            stderr="""\
Counted the rules in 2 trees.
skeleta: g.cfg is unchanged, because NLTK reads weights only in a `.pcfg` file. The result belongs in g.pcfg, which already exists: delete it, or pass it instead
""",
        )
    )
    assert (path.read_text(), sibling.read_text()) == (UNWEIGHTED_TEXT, WEIGHTED_TEXT)


def test_train_writes_in_place_if_nltk_already_rejects_file(run_skeleta, write_file):
    path = write_file("g.cfg", "S → a | b\n")
    assert run_skeleta("train", path, "--trees", "-", "--write", stdin="(S a) (S b)").exit_code == 0
    assert path.read_text() == "S → a [0.5] | b [0.5]\n"
