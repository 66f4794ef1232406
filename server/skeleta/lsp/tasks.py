"""Ownership of the asyncio tasks that work on one version of a file."""

import asyncio
from collections.abc import Coroutine
from typing import Any


class CancellableTasks:
    """A set of running tasks that can be cancelled together."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def start_task[T](self, coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Start a task whose result the caller awaits."""
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def start_background_task[T](self, coroutine: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Start a task whose exception goes to the event loop's handler as soon as it occurs."""
        task = self.start_task(coroutine)
        task.add_done_callback(_raise_task_exception)
        return task

    def cancel_all(self) -> None:
        for task in self._tasks:
            task.cancel()


def _raise_task_exception(task: asyncio.Task[Any]) -> None:
    if not task.cancelled():
        task.result()
