"""The budget of a command includes reading its grammar, but not waiting for standard input."""

import io
from time import monotonic

import pytest

from skeleta import budget
from skeleta.cli import inputs, run_command_line

GRAMMAR = "#> a\nS -> 'a' | S S\n"


@pytest.fixture
def delay_function(monkeypatch):
    """Return a decorator that makes each call take an hour on the clock of the budgets."""
    delays = []
    monkeypatch.setattr(budget, "monotonic", lambda: monotonic() + sum(delays))
    monkeypatch.setattr(budget, "_paused_seconds", 0.0)

    def wrap_function(function):
        def call_with_delay(*arguments):
            delays.append(3600)
            return function(*arguments)

        return call_with_delay

    return wrap_function


@pytest.mark.parametrize("command", ["ambiguity", "check", "conflicts", "coverage", "generate"])
def test_budget_includes_reading(run_skeleta, monkeypatch, delay_function, command):
    monkeypatch.setenv("SKELETA_NO_CACHE", "1")
    assert run_skeleta(command, "-", stdin=GRAMMAR).exit_code in (0, 1)
    monkeypatch.setattr(inputs, "read_source_file", delay_function(inputs.read_source_file))
    assert run_skeleta(command, "-", stdin=GRAMMAR).exit_code == 3


def test_budget_excludes_waiting_for_standard_input(monkeypatch, delay_function):
    class SlowStream(io.BytesIO):
        read = delay_function(io.BytesIO.read)

    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(SlowStream(GRAMMAR.encode())))
    assert run_command_line(["ambiguity", "-"]) == 1


def test_minimize_reports_missing_step_as_timeout_after_budget(run_skeleta):
    text = "S -> A 'x' | B 'y'\nA -> 'a'\nB -> 'a'\n"
    result = run_skeleta("minimize", "-", "--only=1", "--budget=0", stdin=text)
    assert result.exit_code == 3
    assert "the time budget ran out before step 1 was found" in result.stderr
