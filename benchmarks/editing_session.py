"""Simulated typing in a running language server, and measurement of its processes."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from random import Random
from time import perf_counter

import psutil

from tests.lsp.editor import ClientDocument, LspClient

type LspPosition = dict[str, int]


def list_server_processes(client: LspClient) -> list[psutil.Process]:
    """Return the server process and its workers."""
    server = psutil.Process(client.process.pid)
    return [server, *server.children(recursive=True)]


def measure_resident_megabytes(client: LspClient) -> float:
    """Return the sum of the resident sizes of the server and its workers."""
    total_bytes = 0
    for process in list_server_processes(client):
        with suppress(psutil.NoSuchProcess):
            total_bytes += process.memory_info().rss
    return total_bytes / 1e6


@contextmanager
def sample_memory(client: LspClient) -> Iterator[list[float]]:
    """Yield a list to which `measure_resident_megabytes` is appended ten times a second."""
    samples, stop_event = [0.0], threading.Event()

    def append_samples() -> None:
        while not stop_event.wait(0.1):
            samples.append(measure_resident_megabytes(client))

    thread = threading.Thread(target=append_samples)
    thread.start()
    try:
        yield samples
    finally:
        stop_event.set()
        thread.join()


def choose_symbol_positions(text: str, count: int) -> list[LspPosition]:
    """Return `count` seeded random positions, each inside the first right-hand symbol of a rule."""
    positions = [
        {"line": line_index, "character": match.end() - 1}
        for line_index, line in enumerate(text.split("\n"))
        if (match := re.match(r"[^#].*?-> *[A-Za-z_]{2}", line))
    ]
    return Random(0).choices(positions, k=count)


def measure_keystrokes(document: ClientDocument, positions: list[LspPosition]) -> list[float]:
    """Type and delete a letter at each position, and return each wait for new diagnostics."""
    durations = []
    for start in positions:
        after_letter = {**start, "character": start["character"] + 1}
        for end, text in ((start, "x"), (after_letter, "")):
            start_time = perf_counter()
            document.send_changes({"range": {"start": start, "end": end}, "text": text})
            document.wait_for_diagnostics()
            durations.append(perf_counter() - start_time)
    return durations


def measure_save(document: ClientDocument) -> float:
    """Insert a comment line and save. Return the time until all analyses have finished."""
    origin = {"line": 0, "character": 0}
    document.send_changes({"range": {"start": origin, "end": origin}, "text": "#\n"})
    start_time = perf_counter()
    document.save()
    document.wait_until_idle()
    return perf_counter() - start_time
