"""Editor latencies, from sending an LSP message to a running server to reading its response.

Keystrokes type and delete a letter in seeded random symbols, so each one changes the grammar and
its diagnostics. Requests go to symbols that are chosen in the same way, and count only while the
analyses are running. They start directly after an edit, so the first hover includes building the
tables that later ones reuse.
"""

import os
from collections.abc import Iterator
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, sleep
from unittest.mock import patch

from benchmarks.editing_session import (
    LspPosition,
    choose_symbol_positions,
    measure_keystrokes,
    measure_save,
    sample_memory,
)
from benchmarks.harness import (
    PROGRAMMING_LANGUAGES,
    Row,
    build_duration_row,
    compute_95th_percentile,
    get_corpus_path,
    read_benchmark_manifest,
    read_corpus_text,
)
from tests.lsp.editor import ClientDocument, LspClient


def iter_rows() -> Iterator[Row]:
    yield from _iter_commandtalk_rows()
    yield _measure_cached_open()
    yield from _iter_save_rows()


def _iter_commandtalk_rows() -> Iterator[Row]:
    text = read_corpus_text("nltk/commandtalk.cfg")
    positions = choose_symbol_positions(text, 150)
    with LspClient() as client, sample_memory(client) as memory_samples:
        start_time = perf_counter()
        document = client.open_document(text)
        document.wait_for_diagnostics()
        yield build_duration_row(
            "Open CommandTalk to first diagnostics", perf_counter() - start_time, 1
        )
        document.wait_for_diagnostics("reducible")
        task = "Open CommandTalk to first verified suggestion, including worker start-up"
        yield build_duration_row(task, perf_counter() - start_time, 3)
        document.wait_until_idle()
        yield build_duration_row(
            "Open CommandTalk to all analyses", perf_counter() - start_time, 20
        )

        durations = measure_keystrokes(document, positions[:60])
        task = f"Keystroke to diagnostics on CommandTalk, 95th percentile of {len(durations)}"
        yield build_duration_row(task, compute_95th_percentile(durations), 0.1)
        yield _build_memory_row("opened and edited", memory_samples)
        yield _measure_keystrokes_after_save(document, positions[:40])
        yield from _iter_busy_request_rows(client, document, positions)
        document.wait_until_idle()
        yield build_duration_row(
            "All analyses of CommandTalk after a save", measure_save(document), 7
        )
    yield _build_memory_row("with 40 interrupted saves", memory_samples)


def _build_memory_row(activity: str, memory_samples: list[float]) -> Row:
    peak = max(memory_samples)
    task = f"Peak memory of server and workers on CommandTalk, {activity}"
    return Row(task, f"{peak:,.0f} MB", "1 GB", peak <= 1000)


def _measure_keystrokes_after_save(document: ClientDocument, positions: list[LspPosition]) -> Row:
    """Save before each letter, and type it at a different point of the analyses' first seconds."""
    durations = []
    for index, position in enumerate(positions):
        document.save()
        document.wait_for_notification("skeleta/status", lambda status: status["busy"])
        sleep(index * 0.04)
        durations.append(measure_keystrokes(document, [position])[0])
    task = (
        "A keystroke in CommandTalk just after a save, while the analyses run, "
        f"95th percentile of {len(durations)}"
    )
    return build_duration_row(task, compute_95th_percentile(durations), 0.05)


def _iter_busy_request_rows(
    client: LspClient, document: ClientDocument, positions: list[LspPosition]
) -> Iterator[Row]:
    document.save()
    document.wait_for_notification("skeleta/status", lambda status: status["busy"])
    durations_by_method: dict[str, list[float]] = {"hover": [], "completion": [], "definition": []}
    for position in positions:
        for method, durations in durations_by_method.items():
            start_time = perf_counter()
            document.request(method, position=position)
            if client.latest_notifications["skeleta/status", document.uri]["busy"]:
                durations.append(perf_counter() - start_time)
        sleep(0.02)
    for method, durations in durations_by_method.items():
        task = f"{method.capitalize()} during the analyses, 95th percentile of {len(durations)}"
        row = build_duration_row(task, compute_95th_percentile(durations), 0.02)
        yield row._replace(measured=f"{row.measured}; maximum {max(durations) * 1000:,.0f} ms")


def _measure_cached_open() -> Row:
    """Open CommandTalk in two servers in turn, which share an initially empty result cache."""
    text = read_corpus_text("nltk/commandtalk.cfg")
    with (
        TemporaryDirectory() as directory,
        patch.dict(os.environ, SKELETA_CACHE_DIR=directory, SKELETA_NO_CACHE=""),
    ):
        for _ in range(2):
            with LspClient() as client:
                start_time = perf_counter()
                client.open_document(text, uri="file:///commandtalk.cfg").wait_until_idle()
                seconds = perf_counter() - start_time
    return build_duration_row("Open CommandTalk again to all analyses, with the cache", seconds, 1)


def _iter_save_rows() -> Iterator[Row]:
    names = [entry["file"] for entry in read_benchmark_manifest()]
    with LspClient(settings={"budget": 1}) as client:
        seconds = median(_measure_file_save(client, name) for name in names)
    yield build_duration_row(
        f"Save to all analyses, median of {len(names)} grammars", seconds, 0.25
    )
    with LspClient(settings={"ambiguity": False}) as client:
        _measure_file_save(client, names[0])  # Starts the workers.
        for language, name in PROGRAMMING_LANGUAGES.items():
            task = f"Save to finished learner and suggestion, {language}"
            yield build_duration_row(task, _measure_file_save(client, name), 2)


def _measure_file_save(client: LspClient, name: str) -> float:
    document = client.open_document(get_corpus_path(f"benchmark/{name}").read_text("utf-8"))
    document.wait_for_diagnostics()
    seconds = measure_save(document)
    document.close()
    return seconds
