"""Garbage collector settings.

Grammars are large and acyclic. At Python's default threshold, collections free almost nothing and
can take half of the running time.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATION_THRESHOLD = 200_000


def set_process_gc_threshold() -> None:
    """Raise the collection threshold permanently. For processes that skeleta owns."""
    gc.set_threshold(_ALLOCATION_THRESHOLD)


@contextmanager
def raise_gc_threshold() -> Iterator[None]:
    """Raise the collection threshold during the block. The outermost block restores it."""
    previous_threshold = gc.get_threshold()[0]
    if not 0 < previous_threshold < _ALLOCATION_THRESHOLD:
        yield
        return
    set_process_gc_threshold()
    try:
        yield
    finally:
        gc.set_threshold(previous_threshold)


@contextmanager
def freeze_large_allocation() -> Iterator[None]:
    """Collect nothing during the block. If it allocates much, never traverse those objects again.

    This is for data that lives until the end of a process that skeleta owns.
    """
    threshold = gc.get_threshold()[0]
    gc.set_threshold(0)
    try:
        yield
        if gc.get_count()[0] > 2 * _ALLOCATION_THRESHOLD:
            gc.freeze()
    finally:
        gc.set_threshold(threshold)
