"""Scheduling of checks.

after each edit             the fast checks
after a short pause         the examples
after a longer pause        the analyses that are quick on this file
on open and on save         everything
"""

import asyncio
import math
import os
from collections.abc import Iterable
from contextlib import aclosing
from functools import partial
from time import perf_counter

from skeleta import lint
from skeleta.errors import SkeletaError
from skeleta.ide import hover
from skeleta.lsp.analysis_state import AnalysisState
from skeleta.lsp.errors import await_shared_task, make_content_modified_error
from skeleta.lsp.open_file import FileVersion, OpenFile
from skeleta.lsp.publish import publish_diagnostics, publish_examples, publish_status
from skeleta.lsp.server import server
from skeleta.lsp.workers.checks import FAST_CHECKS, Check, iter_check_outputs
from skeleta.lsp.workers.dispatch import build_job, get_budget_seconds

_DEBOUNCE_SECONDS = 0.001
"""Edits that are this close together are checked once."""
_MIN_SLOW_CHECK_SECONDS = 0.25
"""If the fast checks take longer than this, they wait for a pause as long as their duration."""
_MAX_CHECK_DELAY_SECONDS = 1.0

# The minimum pause in typing before each stage.
_EXAMPLE_DELAY_SECONDS = 0.08
_PRECOMPUTE_DELAY_SECONDS = 0.4
_ANALYSIS_DELAY_SECONDS = 0.7
_DELAY_FACTOR = 3
"""Each pause is also at least this many times the duration of the fast checks."""

_MIN_CONCURRENT_ANALYSES = 2
"""Even on one core, the ambiguity search does not wait for minimization."""


def schedule_checks_after_edit(file: OpenFile) -> None:
    file.tasks.start_background_task(_check_after_edit(file))
    file.tasks.start_background_task(_precompute_hover_tables(file))


def start_all_checks(file: OpenFile) -> None:
    version = file.get_current_version()
    for state in version.states.values():
        if state.runs_fast_checks_in_worker:
            start_check(version, state, FAST_CHECKS)
    publish_diagnostics(version)
    for state in version.states.values():
        start_check(version, state, lint.EXAMPLE_ANALYSIS)
        for analysis in lint.select_analyses(state.document, version.settings):
            start_check(version, state, analysis)
    publish_status(version)
    file.release_stale_version()
    file.tasks.start_background_task(_precompute_hover_tables(file))


def start_check(version: FileVersion, state: AnalysisState, check: Check) -> asyncio.Task[None]:
    """Return the task of `check`. It is started unless it is running or has succeeded."""
    if state.failures.pop(check, None) is not None or check not in state.tasks:
        state.running_checks.add(check)
        is_cached = _load_cached_output(version, state, check)
        state.tasks[check] = version.tasks.start_background_task(
            _run_check(version, state, check, is_cached=is_cached)
        )
    return state.tasks[check]


async def wait_for_check(
    version: FileVersion, states: Iterable[AnalysisState], check: Check
) -> None:
    """Wait until `check` has ended in each of `states`. A failed check is not retried.

    Raises:
        JsonRpcException: The file changed in the meantime.
    """
    tasks = [_ensure_check_started(version, state, check) for state in states]
    for task in tasks:
        await await_shared_task(task)
    if not version.is_current:
        raise make_content_modified_error()


async def wait_for_fast_checks(version: FileVersion) -> None:
    """Wait until every state of `version` has the result of the fast checks."""
    states = version.states.values()
    for state in states:
        state.run_inline_fast_checks()
    worker_states = [state for state in states if state.runs_fast_checks_in_worker]
    await wait_for_check(version, worker_states, FAST_CHECKS)


def _ensure_check_started(
    version: FileVersion, state: AnalysisState, check: Check
) -> asyncio.Task[None]:
    return state.tasks.get(check) or start_check(version, state, check)


async def _check_after_edit(file: OpenFile) -> None:
    is_slow = file.fast_check_seconds > _MIN_SLOW_CHECK_SECONDS
    await asyncio.sleep(file.fast_check_seconds if is_slow else _DEBOUNCE_SECONDS)
    start_time = perf_counter()
    version = file.get_current_version()
    await wait_for_fast_checks(version)
    publish_diagnostics(version)
    file.fast_check_seconds = min(perf_counter() - start_time, _MAX_CHECK_DELAY_SECONDS)
    publish_status(version)
    file.release_stale_version()

    await _wait_for_pause(file, _EXAMPLE_DELAY_SECONDS)
    for state in version.states.values():
        _ensure_check_started(version, state, lint.EXAMPLE_ANALYSIS)

    await _wait_for_pause(file, _ANALYSIS_DELAY_SECONDS)
    pending_analyses = [
        (state, analysis)
        for state in version.states.values()
        for analysis in lint.select_analyses(state.document, version.settings)
        if analysis not in state.tasks and version.is_check_quick(state.document.key, analysis)
    ]
    for state, analysis in pending_analyses:
        start_check(version, state, analysis)
    if pending_analyses:
        publish_status(version)


async def _wait_for_pause(file: OpenFile, min_seconds: float) -> None:
    """Sleep. The next edit cancels the calling task, so this returns only if typing has paused."""
    await asyncio.sleep(max(min_seconds, _DELAY_FACTOR * file.fast_check_seconds))


async def _precompute_hover_tables(file: OpenFile) -> None:
    """Build the tables for hovers one at a time, so that requests are served in between."""
    await _wait_for_pause(file, _PRECOMPUTE_DELAY_SECONDS)
    for state in file.get_current_version().states.values():
        for _ in hover.precompute_tables(state.document):
            await asyncio.sleep(_DEBOUNCE_SECONDS)


def _load_cached_output(version: FileVersion, state: AnalysisState, check: Check) -> bool:
    """Take the output of `check` from the result cache, and return whether it was there."""
    if not isinstance(check, lint.Analysis) or check == lint.EXAMPLE_ANALYSIS:
        return False
    entry = lint.load_cached_output(check, state.document, get_budget_seconds(version))
    if entry:
        state.outputs[check] = entry.output
        version.file.analysis_seconds[state.document.key, check] = entry.cpu_seconds
    return entry is not None


async def _run_check(
    version: FileVersion, state: AnalysisState, check: Check, *, is_cached: bool
) -> None:
    is_example_check = check == lint.EXAMPLE_ANALYSIS
    try:
        if not is_cached and (not is_example_check or state.document.examples):
            await _wait_for_free_core(state, check)
            await _stream_check_outputs(version, state, check)
    except SkeletaError as error:
        state.failures[check] = str(error)
        version.file.analysis_seconds[state.document.key, check] = math.inf
    except asyncio.CancelledError as error:
        if not version.is_current:
            # A frame of `asyncio.wait` refers to this task, and that cycle would retain `version`.
            raise error.with_traceback(None) from None
        state.failures[check] = "it was cancelled"  # By the button of its progress indicator.
    finally:
        state.running_checks.discard(check)
        if version.is_current:
            publish_diagnostics(version)
            publish_status(version)
            if is_example_check:
                publish_examples(version)


async def _wait_for_free_core(state: AnalysisState, check: Check) -> None:
    """Wait while the running analyses that precede `check` in priority occupy every core."""
    analyses: list[Check] = [
        lint.MINIMIZATION_ANALYSIS,
        lint.AMBIGUITY_ANALYSIS,
        lint.REDUNDANCY_ANALYSIS,
        lint.CONSISTENCY_ANALYSIS,
    ]
    preceding = analyses[: analyses.index(check)] if check in analyses else []
    core_count = max(os.process_cpu_count() or 1, _MIN_CONCURRENT_ANALYSES)
    while len(running := state.running_checks.intersection(preceding)) >= core_count:
        tasks = [state.tasks[analysis] for analysis in running]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)


async def _stream_check_outputs(version: FileVersion, state: AnalysisState, check: Check) -> None:
    """Run `check` in a worker, and publish each output as it arrives."""
    file, key = version.file, state.document.key
    is_interactive = check in (FAST_CHECKS, lint.EXAMPLE_ANALYSIS)
    pool = server.foreground_pool if is_interactive else server.background_pool
    job = build_job(version, check.name, partial(iter_check_outputs, check, key))
    file_name = file.path.name if file.path else None
    last_output_time = None
    try:
        with server.show_progress(
            check.progress_title, file_name, on_cancel=state.tasks[check].cancel
        ):
            async with aclosing(pool.stream_job(job)) as timed_outputs:
                async for output, cpu_seconds in timed_outputs:
                    state.outputs[check] = output
                    file.analysis_seconds[key, check] = cpu_seconds
                    last_output_time = perf_counter()
                    publish_diagnostics(version)
                    publish_status(version)
    except asyncio.CancelledError:
        # An early output does not make a check quick if it was still running long afterwards.
        if last_output_time is not None:
            file.analysis_seconds[key, check] += perf_counter() - last_output_time
        raise
