"""Every command on huge and degenerate grammars, as a process with 4 GB of address space.

Searches get a budget of 5 s. A command passes if it prints no traceback, is not killed, and ends
within its budget plus a margin for reading and printing: 2 s and five times the time of `info`.
"""

from collections.abc import Iterator

from benchmarks.commands import Workload, generate_workload, run_commands
from benchmarks.harness import Row
from benchmarks.processes import ProcessResult
from skeleta.grammar import Tree

_BUDGET_SECONDS = 5
_MEMORY_LIMIT_BYTES = 4 << 30
_EXIT_CODE_LABELS = {2: " (rejected)", 3: " (undecided)"}


def iter_rows() -> Iterator[Row]:
    for workload in _iter_workloads():
        results = run_commands(
            workload, budget_seconds=_BUDGET_SECONDS, memory_limit_bytes=_MEMORY_LIMIT_BYTES
        )
        max_seconds = _BUDGET_SECONDS + 2 + 5 * results["info"].seconds
        durations = ", ".join(
            f"{command} {result.seconds:.1f} s{_EXIT_CODE_LABELS.get(result.exit_code, '')}"
            for command, result in results.items()
        )
        peak_megabytes = max(result.megabytes for result in results.values())
        failures = "".join(
            f"; {command} fails"
            for command, result in results.items()
            if _has_crashed(result) or result.seconds > max_seconds
        )
        measured = f"{durations}; at most {peak_megabytes:,.0f} MB{failures}"
        yield Row(workload.name, measured, f"no crash, within {max_seconds:.0f} s", not failures)


def _has_crashed(result: ProcessResult) -> bool:
    has_fatal_message = "Traceback" in result.stderr or "out of memory" in result.stderr
    return has_fatal_message or not 0 <= result.exit_code <= 3


def _build_workload(name: str, data: bytes, sentence: str) -> Workload:
    return Workload(name, data, [Tree("S", sentence.split())])


def _iter_workloads() -> Iterator[Workload]:
    yield from map(generate_workload, (30_000, 300_000))
    text = "".join(f"A{index} -> A{index + 1}\n" for index in range(20_000)) + "A20000 -> 'a'\n"
    yield _build_workload("A chain of 20,000 rules", text.encode(), "a")
    text = (
        "".join(f"A{index} -> A{index + 1} A{index + 1}\n" for index in range(60)) + "A60 -> 'a'\n"
    )
    yield _build_workload("A shortest sentence of 2^60 words", text.encode(), "a a")
    text = f"S ->{' A' * 10_000}\nA -> 'a' | 'b'\n"
    yield _build_workload("A rule of 10,000 symbols", text.encode(), "a " * 10_000)
    text = "S -> N N\nN -> " + " | ".join(f"'w{index}'" for index in range(100_000)) + "\n"
    yield _build_workload("100,000 words under one preterminal", text.encode(), "w1 w99999")
    yield _build_workload("A binary file", bytes(range(256)) * 4096, "a")
    yield _build_workload("An empty file", b"", "a")
