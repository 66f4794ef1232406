"""Measuring the wall time and peak memory of a command."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

# A child's peak memory starts at its parent's size, so a minimal process starts the command.
_MEASURING_SCRIPT = """
import resource, subprocess, sys, time
if memory_limit := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_AS, (memory_limit, memory_limit))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
start_time = time.perf_counter()
exit_code = subprocess.run(sys.argv[2:]).returncode
seconds = time.perf_counter() - start_time
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print("", f"{seconds} {peak / (1e6 if sys.platform == 'darwin' else 1e3)} {exit_code}", sep="\\n")
"""

SKELETA_COMMAND = (sys.executable, "-m", "skeleta")


class ProcessResult(NamedTuple):
    """The outcome of a command. `megabytes` is the peak of its largest process."""

    seconds: float
    megabytes: float
    exit_code: int
    stdout: str
    stderr: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"

    def require_exit_code(self, *allowed_codes: int) -> ProcessResult:
        """Return this result, or exit if the command failed: a failure is not a fast run."""
        if self.exit_code not in allowed_codes or "Traceback" in self.stderr:
            sys.exit(f"A measured command exited with {self.exit_code}:\n{self.stderr}")
        return self


def run_process(
    command: Sequence[object],
    *,
    stdin: str = "",
    environment: Mapping[str, str] | None = None,
    directory: Path | str | None = None,
    memory_limit_bytes: int = 0,
) -> ProcessResult:
    """Run and measure `command`. A `memory_limit_bytes` also limits its CPU time to 120 s."""
    wrapper = sys.executable, "-S", "-c", _MEASURING_SCRIPT, str(memory_limit_bytes)
    completed = subprocess.run(
        [*wrapper, *map(str, command)],
        input=stdin,
        capture_output=True,
        text=True,
        errors="replace",
        check=True,
        env={**os.environ, **(environment or {})},
        cwd=directory,
    )
    stdout, _, measurements = completed.stdout.rstrip().rpartition("\n")
    seconds, megabytes, exit_code = measurements.split()
    return ProcessResult(float(seconds), float(megabytes), int(exit_code), stdout, completed.stderr)


def can_select_two_cores() -> bool:
    """Return whether `run_on_cores` works for one core and for two."""
    return hasattr(os, "sched_setaffinity") and len(os.sched_getaffinity(0)) >= 2


def run_on_cores(command: Sequence[object], core_count: int) -> tuple[ProcessResult, float]:
    """Run `command` on `core_count` cores. Also return its CPU seconds, with its workers'."""
    all_cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(all_cores)[:core_count])  # The command inherits it.
    before = os.times()
    try:
        result = run_process(command)
    finally:
        os.sched_setaffinity(0, all_cores)
    after = os.times()
    user_seconds = after.children_user - before.children_user
    return result, user_seconds + after.children_system - before.children_system
