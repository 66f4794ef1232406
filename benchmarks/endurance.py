"""A long editing session: 50 open grammars of 500 rules, and 5,000 edits with a save every 20."""

from collections.abc import Iterator
from functools import partial
from time import sleep

from benchmarks.editing_session import (
    choose_symbol_positions,
    list_server_processes,
    measure_keystrokes,
    measure_resident_megabytes,
)
from benchmarks.harness import Row, build_duration_row, compute_95th_percentile, measure_seconds
from benchmarks.synthetic import generate_grammar_text
from tests.lsp.editor import LspClient

_FILE_COUNT = 50
_ROUND_COUNT = 5
_POSITIONS_PER_ROUND = 10
_IDLE_SECONDS = 10


def iter_rows() -> Iterator[Row]:
    keystroke_durations, hover_durations, memory_samples = [], [], []
    with LspClient() as client:
        documents = [
            client.open_document(generate_grammar_text(500, seed)) for seed in range(_FILE_COUNT)
        ]
        for _ in range(_ROUND_COUNT):
            for document in documents:
                positions = choose_symbol_positions(document.text, _POSITIONS_PER_ROUND)
                keystroke_durations += measure_keystrokes(document, positions)
                document.save()
                hover_durations.append(
                    measure_seconds(partial(document.request_hover, position=positions[0]))
                )
            for document in documents:
                document.wait_until_idle()
            memory_samples.append(measure_resident_megabytes(client))
        sleep(1)
        initial_cpu_seconds = _measure_cpu_seconds(client)
        sleep(_IDLE_SECONDS)
        idle_cpu_seconds = _measure_cpu_seconds(client) - initial_cpu_seconds
    for name, durations, max_ratio in (
        ("Keystroke", keystroke_durations, 0.1),
        ("Hover", hover_durations, 0.02),
    ):
        task = f"{name} with {_FILE_COUNT} open files, 95th percentile of {len(durations):,}"
        yield build_duration_row(task, compute_95th_percentile(durations), max_ratio)
    sizes = ", ".join(f"{megabytes:.0f}" for megabytes in memory_samples)
    is_bounded = memory_samples[-1] <= 1.1 * max(memory_samples[: _ROUND_COUNT // 2 + 1])
    yield Row("Memory after each 1,000 edits", f"{sizes} MB", "stops growing", is_bounded)
    measured = f"{idle_cpu_seconds:.2f} s"
    yield Row(
        f"CPU time in {_IDLE_SECONDS} idle seconds", measured, "none", idle_cpu_seconds < 0.02
    )


def _measure_cpu_seconds(client: LspClient) -> float:
    cpu_times = [process.cpu_times() for process in list_server_processes(client)]
    return sum(times.user + times.system for times in cpu_times)
