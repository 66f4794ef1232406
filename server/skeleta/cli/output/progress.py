"""Progress indication on standard error."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
lazy from threading import Lock, Timer

lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from skeleta import jit
from skeleta.cli.output.streams import print_note
from skeleta.render.control_characters import escape_control_characters

_DISPLAY_DELAY_SECONDS = 0.3
"""Shorter work shows no progress. Importing rich would take longer than such work itself."""


class _DelayedDisplay:
    """The progress of one task, which is drawn once a timer thread calls `start_drawing`."""

    def __init__(self, title: str, step_count: int | None) -> None:
        self._lock = _get_display_lock()
        self._title = title
        self._step_count = step_count
        self._completed_count = 0
        self._progress: Progress | None = None

    def start_drawing(self) -> None:
        with self._lock:
            self._progress = Progress(
                BarColumn() if self._step_count else SpinnerColumn(),
                TextColumn("{task.description}", markup=False),
                TimeElapsedColumn(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._progress.add_task("", total=self._step_count)
            self._update_task()
            self._progress.start()

    def advance_step(self, title: str) -> None:
        with self._lock:
            self._title = title
            self._completed_count += 1
            self._update_task()

    def stop_drawing(self) -> None:
        if self._progress:
            self._progress.stop()

    def _update_task(self) -> None:
        if progress := self._progress:
            description = escape_control_characters(self._title)
            [task_id] = progress.task_ids
            progress.update(task_id, description=description, completed=self._completed_count)


@cache
def _get_display_lock() -> Lock:
    lock = Lock()
    if sys.platform != "win32":
        # A child that is forked while the timer thread imports rich could never import again.
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


@contextmanager
def show_progress(title: str, step_count: int | None = None) -> Iterator[Callable[[str], None]]:
    """Show a spinner, or a bar of `step_count` steps, if standard error is a terminal.

    Yields:
        A function that advances by one step and replaces `title`.
    """
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    display = _DelayedDisplay(title, step_count)
    timer = Timer(_DISPLAY_DELAY_SECONDS, display.start_drawing)
    timer.start()
    try:
        yield display.advance_step
    finally:
        timer.cancel()
        timer.join()
        display.stop_drawing()


def install_jit_listeners() -> None:
    """Print one note when kernel compilation starts, and one if Numba is unavailable."""
    is_announced = False

    def announce_compilation(is_compiling: bool) -> None:
        nonlocal is_announced
        if is_compiling and not is_announced:
            is_announced = True
            print_note("Compiling the parser's kernels. This happens once per installation.")

    jit.set_compilation_listener(announce_compilation)
    jit.set_fallback_listener(print_note)
