"""`skeleta check` on the corpus's `benchmark` directory, as a process, without the result cache.

It runs on one core and then on two. The target of 12 L is a third of 36 L, the time of a sequential
run when the target was set. Searches are limited by wall time, so both runs need idle cores.
"""

from collections.abc import Iterator

from benchmarks.harness import Row, build_duration_row, get_corpus_path, read_benchmark_manifest
from benchmarks.processes import SKELETA_COMMAND, can_select_two_cores, run_on_cores

_MAX_REFERENCE_RATIO = 12
_MAX_CPU_RATIO = 1.2


def iter_rows() -> Iterator[Row]:
    task = f"`skeleta check` on a directory of {len(read_benchmark_manifest())} grammars"
    if not can_select_two_cores():
        yield Row(task, "not measured: this system cannot run a process on 1 and 2 cores")
        return
    command = [*SKELETA_COMMAND, "check", get_corpus_path("benchmark")]
    sequential, sequential_cpu_seconds = run_on_cores(command, 1)
    parallel, cpu_seconds = run_on_cores(command, 2)
    seconds = parallel.require_exit_code(0, 1).seconds
    sequential_seconds = sequential.require_exit_code(0, 1).seconds
    yield build_duration_row(f"{task}, on two cores", seconds, _MAX_REFERENCE_RATIO)
    cpu_ratio = cpu_seconds / sequential_cpu_seconds
    yield Row(
        f"{task}, two cores against one",
        f"{cpu_ratio:.2f}× the CPU time; {seconds:.1f} s against {sequential_seconds:.1f} s",
        f"at most {_MAX_CPU_RATIO}× the CPU time of one core, and less wall time",
        cpu_ratio <= _MAX_CPU_RATIO and seconds < sequential_seconds,
    )
