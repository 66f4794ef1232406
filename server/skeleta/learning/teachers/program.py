"""A program that answers membership queries on its standard streams."""

import subprocess
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import TIMEOUT_MAX, Thread
from typing import Self

from skeleta.automata.skeleton import Skeleton
from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.learning.examples.bracketing import format_bracketing
from skeleta.text.messages import format_source_text

_MAX_REPLY_BYTES = 1000
_MAX_QUOTED_LENGTH = 200
_EXIT_TIMEOUT_SECONDS = 1
_ANSWERS = {"yes": True, "no": False}


class ProgramTeacher:
    """A context manager for a process that reads a bracketed skeleton per line, and answers each.

    The process starts at the first query, without a shell. It inherits standard error.

    Args:
        command: The program and its arguments.
        budget: The deadline for all answers.
    """

    def __init__(self, command: Sequence[str], budget: Budget) -> None:
        self._command = command
        self._budget = budget
        self._total_seconds = budget.remaining_seconds
        self._process: subprocess.Popen[bytes] | None = None
        self._queries: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Close the input of the process, and kill it if it does not exit."""
        self._queries.put(b"")
        if self._process is not None and self._wait_for_exit(self._process) is None:
            self._process.kill()
            self._process.wait()

    def is_member(self, skeleton: Skeleton) -> bool:
        """Return the program's answer for `skeleton`.

        Raises:
            SkeletaError: The program cannot start, exits, answers neither `yes` nor `no`, or is
                silent from the middle of the budget to its end.
            OutOfBudgetError: The budget expired during a shorter wait.
        """
        process = self._process or self._start_process()
        query = format_bracketing(skeleton)
        quoted_query = format_source_text(query, _MAX_QUOTED_LENGTH)
        self._queries.put(f"{query}\n".encode())
        timeout = min(self._budget.remaining_seconds, TIMEOUT_MAX)
        try:
            reply = self._replies.get(timeout=timeout)
        except Empty:
            if 2 * timeout < self._total_seconds:
                raise OutOfBudgetError("the time budget ran out") from None
            raise SkeletaError(
                f"the teacher did not answer {quoted_query} within {timeout:.1f} s: it must write "
                "`yes` or `no` and a line end for each line, and flush its output"
            ) from None
        if not reply:
            status = self._wait_for_exit(process)
            event = "closed its output" if status is None else f"exited with status {status}"
            raise SkeletaError(f"the teacher {event} before it answered {quoted_query}")
        text = reply.decode(errors="replace").strip()
        if text.lower() not in _ANSWERS:
            quoted_reply = format_source_text(text) if text else "an empty line"
            raise SkeletaError(
                f"the teacher answered {quoted_query} with {quoted_reply}: expected `yes` or `no`"
            )
        return _ANSWERS[text.lower()]

    def _start_process(self) -> subprocess.Popen[bytes]:
        try:
            process = subprocess.Popen(self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            message = f"cannot start the teacher `{self._command[0]}`: {error.strerror}"
            raise SkeletaError(message) from None
        self._process = process
        Thread(target=self._exchange_lines, args=[process], daemon=True).start()
        return process

    def _exchange_lines(self, process: subprocess.Popen[bytes]) -> None:
        """Write each query and read its reply. This is a thread because both calls can block."""
        assert process.stdin is not None
        assert process.stdout is not None
        with suppress(OSError), process.stdout, process.stdin:
            while query := self._queries.get():
                process.stdin.write(query)
                process.stdin.flush()
                self._replies.put(process.stdout.readline(_MAX_REPLY_BYTES))
        self._replies.put(b"")

    @staticmethod
    def _wait_for_exit(process: subprocess.Popen[bytes]) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(_EXIT_TIMEOUT_SECONDS)
        return None
