"""Kernels: hot loops with one source, which run in the interpreter or as machine code.

A kernel is a function over numbers, `array.array`s, `bytearray`s and named tuples of these. In
machine code an array is a bare pointer, so a kernel may only index it, and never from the end. It
must not allocate, and may call only functions that are decorated with `helper`, and those of the
built-ins and `math` that Numba compiles without its run-time library.

The last parameter of a kernel is `max_steps`, the approximate number of inner iterations in one
time slice. At that limit the kernel saves its state in its arrays and returns `PAUSED`. The budget
is polled between slices, and the next slice may be compiled although the previous was interpreted.

A kernel is interpreted until the current job has used enough CPU time to justify loading LLVM.
It is then loaded from the kernel cache. After a cache miss, the time that the kernel spends in the
interpreter and in the compiler is excluded from all budgets, so results do not depend on the cache.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from time import monotonic, thread_time
from typing import Final, Literal, NamedTuple
lazy import logging

from skeleta.budget import Budget, pause_budgets
lazy from skeleta.jit import code_cache, compiler, linker

type ExecutionMode = Literal["auto", "interpreted", "compiled"]

FINISHED: Final = 0
"""The return value of a kernel that has finished and has no result of its own."""

PAUSED: Final = -1
"""The return value of a kernel that has reached `max_steps`."""

_MAX_INTERPRETED_STEPS = 10_000
_MAX_COMPILED_STEPS = 1_000_000


class _LoadThreshold(NamedTuple):
    """The conditions for loading a kernel from the cache, which cannot be interrupted."""

    min_interpreted_seconds: float
    min_remaining_seconds: float


_FIRST_LOAD_THRESHOLD = _LoadThreshold(min_interpreted_seconds=0.03, min_remaining_seconds=0.3)
"""The first load also loads LLVM."""
_LATER_LOAD_THRESHOLD = _LoadThreshold(min_interpreted_seconds=0.01, min_remaining_seconds=0.05)

_MAX_UNCACHED_SECONDS = 1.0
"""The CPU time for which a kernel is interpreted after a cache miss, before it is compiled."""

_MAX_UNREPORTED_SECONDS = 0.2
"""The CPU time for which a job is interpreted before a failure of Numba is reported."""

_MAX_IDLE_SECONDS = 1.0
"""A kernel call that follows a longer interval without calls starts a new job."""


def _log_compilation(is_compiling: bool) -> None:
    if is_compiling:
        logging.getLogger("skeleta").info("compiling a parser kernel (once per installation)")


def _log_fallback(message: str) -> None:
    logging.getLogger("skeleta").warning(message)


class _JitState:
    """The state that all kernels of a process share.

    Attributes:
        job_seconds: The CPU time that the current job has spent in interpreted kernels.
        fallback_message: The description of a failure of Numba that is not yet reported.
    """

    def __init__(self) -> None:
        self.compilation_listener: Callable[[bool], None] = _log_compilation
        self.fallback_listener: Callable[[str], None] = _log_fallback
        self.unregistered_helpers: list[Callable[..., object]] = []
        self.is_llvm_loaded = False
        self.has_numba_failed = False
        self.fallback_message: str | None = None
        self.job_seconds = 0.0
        self.last_activity_time = 0.0

    def record_interpreted_slice(self, seconds: float) -> None:
        current_time = monotonic()
        if current_time - self.last_activity_time > _MAX_IDLE_SECONDS + seconds:
            self.job_seconds = 0.0
        self.job_seconds += seconds
        self.last_activity_time = current_time
        if self.job_seconds > _MAX_UNREPORTED_SECONDS:
            self.report_fallback()

    def report_fallback(self) -> None:
        if message := self.fallback_message:
            self.fallback_message = None
            self.fallback_listener(message)

    def should_load(self, budget: Budget) -> bool:
        threshold = _LATER_LOAD_THRESHOLD if self.is_llvm_loaded else _FIRST_LOAD_THRESHOLD
        return (
            self.job_seconds > threshold.min_interpreted_seconds
            and budget.remaining_seconds > threshold.min_remaining_seconds
        )


_state = _JitState()
_mode: ContextVar[ExecutionMode] = ContextVar("mode", default="auto")


def set_compilation_listener(listener: Callable[[bool], None]) -> None:
    """Call `listener(True)` before each kernel is compiled, and `listener(False)` afterwards.

    Compiling takes seconds and cannot be interrupted. Loading from the cache is not reported.
    The default listener logs at level INFO.
    """
    _state.compilation_listener = listener


def set_fallback_listener(listener: Callable[[str], None]) -> None:
    """Call `listener(message)`, once per process, if a job needs Numba and cannot use it.

    The default listener logs a warning.
    """
    _state.fallback_listener = listener


@contextmanager
def force_mode(mode: ExecutionMode) -> Iterator[None]:
    """Run the kernels in the block in `mode`, whatever the size of the job.

    Without a working Numba, kernels are interpreted in mode "compiled" too.
    """
    token = _mode.set(mode)
    try:
        yield
    finally:
        _mode.reset(token)


def helper[F: Callable[..., object]](function: F) -> F:
    """Allow kernels to call `function`. It remains a Python function for all other callers."""
    _state.unregistered_helpers.append(function)
    return function


class Kernel:
    """Wraps `function(*arguments, max_steps) -> int`, to be called as `kernel(budget, *arguments)`.

    Args:
        function: The source of the kernel.
        source_directory: A directory that contains, at any depth, every helper, type and constant
            that `function` uses. A change to a Python file in it invalidates the cached code.
    """

    def __init__(self, function: Callable[..., int], source_directory: Path) -> None:
        self._function = function
        self._source_directory = source_directory
        self._machine_code: Callable[..., int] | None = None
        self._is_cache_miss = False
        self._uncached_seconds = 0.0
        self.__doc__ = function.__doc__

    def __call__(self, budget: Budget, *arguments: object) -> int:
        """Run time slices until one returns a value other than `PAUSED`, and return that value.

        Raises:
            OutOfBudgetError: `budget` expired before the kernel finished.
        """
        while True:
            budget.raise_if_expired()
            if (result := self._run_slice(budget, arguments)) != PAUSED:
                return result

    def _run_slice(self, budget: Budget, arguments: tuple[object, ...]) -> int:
        mode = _mode.get()
        if mode == "interpreted":
            return self._interpret_slice(arguments)
        if self._machine_code is None and not _state.has_numba_failed:
            self._acquire_machine_code(budget, arguments, is_forced=mode == "compiled")
        if self._machine_code is not None:
            return self._machine_code(*arguments, _MAX_COMPILED_STEPS)
        if self._is_cache_miss and not _state.has_numba_failed:
            return self._interpret_uncached_slice(arguments)
        return self._interpret_slice(arguments)

    def _interpret_slice(self, arguments: tuple[object, ...]) -> int:
        start_time = thread_time()
        result = self._function(*arguments, _MAX_INTERPRETED_STEPS)
        _state.record_interpreted_slice(thread_time() - start_time)
        return result

    def _interpret_uncached_slice(self, arguments: tuple[object, ...]) -> int:
        """Interpret, outside the budget, a slice that a filled cache would run as machine code."""
        start_time = thread_time()
        with pause_budgets():
            result = self._interpret_slice(arguments)
        self._uncached_seconds += thread_time() - start_time
        return result

    def _acquire_machine_code(
        self, budget: Budget, arguments: tuple[object, ...], *, is_forced: bool
    ) -> None:
        """Load or compile the kernel if the policy calls for it, and report a failure of Numba."""
        should_compile = is_forced or self._uncached_seconds > _MAX_UNCACHED_SECONDS
        if not should_compile and (self._is_cache_miss or not _state.should_load(budget)):
            return
        arguments = (*arguments, _MAX_COMPILED_STEPS)
        try:
            if should_compile:
                with pause_budgets():
                    self._machine_code = self._load(arguments) or self._compile(arguments)
            else:
                self._machine_code = self._load(arguments)
        except Exception as error:  # A broken Numba, llvmlite or NumPy can raise any exception.
            _state.has_numba_failed = True
            _state.fallback_message = _format_fallback_message(error)
            if should_compile:
                _state.report_fallback()
        self._is_cache_miss = self._machine_code is None
        _state.is_llvm_loaded = True
        _state.last_activity_time = monotonic()

    def _load(self, arguments: tuple[object, ...]) -> Callable[..., int] | None:
        if os.environ.get("NUMBA_DISABLE_JIT", "") not in ("", "0"):
            raise RuntimeError("NUMBA_DISABLE_JIT is set")
        object_code = code_cache.load_code(self._function, self._source_directory, arguments)
        return object_code and linker.link_kernel(object_code)

    def _compile(self, arguments: tuple[object, ...]) -> Callable[..., int]:
        compiler.resolve_lazy_imports(self._function)  # This can define more helpers.
        while _state.unregistered_helpers:
            compiler.register_helper(_state.unregistered_helpers.pop())
        _state.compilation_listener(True)
        try:
            object_code = compiler.compile_kernel(self._function, arguments)
        finally:
            _state.compilation_listener(False)
        machine_code = linker.link_kernel(object_code)
        code_cache.store_code(self._function, self._source_directory, arguments, object_code)
        return machine_code


def _format_fallback_message(error: Exception) -> str:
    reason = str(error).strip().partition("\n")[0] or type(error).__name__
    return (
        f"Numba is not available ({reason}), so the parser runs in the Python interpreter, "
        "which is much slower on large grammars and long sentences"
    )
