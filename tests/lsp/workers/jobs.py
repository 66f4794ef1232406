"""Job functions for the pool's tests. Workers import this module."""

import os
import time

from skeleta.jit import kernel


def yield_process_id(budget):
    yield os.getpid()


def exhaust_memory(budget):
    yield bytearray(4 << 30)


def ignore_budget(budget):
    yield os.getpid()
    time.sleep(600)


def print_to_stdout(budget):
    print("noise", flush=True)
    yield 1


def raise_internal_error(budget):
    yield 1 / 0


def report_fallback(budget):
    kernel._state.fallback_listener("Numba is missing")
    yield 1


def simulate_compilation(seconds, budget):
    """Report a compilation, and sleep through it without polling `budget`."""
    kernel._state.compilation_listener(True)
    try:
        yield os.getpid()
    finally:
        time.sleep(seconds)
        kernel._state.compilation_listener(False)
    yield "compiled"
