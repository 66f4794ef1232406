"""Whether searches end within their budget plus a fifth, as processes, on 300,000 rules.

The times are wall times, and include starting Python, reading the grammar and writing the result.
"""

from collections.abc import Iterator

from benchmarks.commands import generate_workload, run_commands
from benchmarks.harness import Row

_BUDGET_SECONDS = 5
_MAX_SECONDS = _BUDGET_SECONDS * 1.2
_TASKS = ("check", "minimize", "learn", "ambiguity", "conflicts", "compare", "train")


def iter_rows() -> Iterator[Row]:
    workload = generate_workload(300_000)
    for task, result in run_commands(workload, _TASKS, budget_seconds=_BUDGET_SECONDS).items():
        seconds = result.require_exit_code(0, 1, 3).seconds
        yield Row(
            f"`skeleta {task} --budget {_BUDGET_SECONDS}` on {workload.name}",
            f"{seconds:.1f} s",
            f"{_MAX_SECONDS:g} s",
            seconds <= _MAX_SECONDS,
        )
