import io
import sys
import threading

import pytest

from skeleta.cli.output import progress
from tests.lsp.editor import poll_until


class TerminalBuffer(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    return TerminalBuffer()


def test_show_progress_draws_nothing_for_short_work(terminal, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_DISPLAY_DELAY_SECONDS", 600)
    thread_count = threading.active_count()
    with progress.show_progress("Testing", 2) as advance_step:
        advance_step("first.cfg")
    assert (terminal.getvalue(), threading.active_count()) == ("", thread_count)


def test_show_progress_draws_latest_title_after_delay(terminal, monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_DISPLAY_DELAY_SECONDS", 0.01)
    with progress.show_progress("Testing", 2) as advance_step:
        advance_step("[red]first.cfg")
        poll_until(lambda: "[red]first.cfg" in terminal.getvalue())
        advance_step("second.cfg")
        poll_until(lambda: "second.cfg" in terminal.getvalue())
    assert sys.stderr is terminal
