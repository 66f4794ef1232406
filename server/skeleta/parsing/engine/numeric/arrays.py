"""Flat containers for kernels. They are built on `array.array`, so they do not import NumPy."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from skeleta import jit

type IntArray = array[int]
type FloatArray = array[float]


def make_int_array(length: int, value: int = 0) -> IntArray:
    return array("i", [value]) * length


def make_float_array(length: int, value: float = 0.0) -> FloatArray:
    return array("d", [value]) * length


def append_zeros(values: array[Any], count: int) -> None:
    values.frombytes(bytes(count * values.itemsize))


def gather_values(values: Sequence[int], indices: Iterable[int]) -> IntArray:
    """Return `values[index]` for each of `indices`."""
    return array("i", [values[index] for index in indices])


class CsrMultimap(NamedTuple):
    """Lists of integers by integer key, in compressed sparse row (CSR) layout.

    The list for `key` is `values[offsets[key] : offsets[key + 1]]`.
    """

    offsets: IntArray
    values: IntArray

    def get_values(self, key: int) -> IntArray:
        return self.values[self.offsets[key] : self.offsets[key + 1]]


def build_multimap(key_count: int, keys: Sequence[int], values: Sequence[int]) -> CsrMultimap:
    """Group `values` by the parallel `keys`, which are below `key_count`. The order is stable."""
    value_counts = [0] * key_count
    for key in keys:
        value_counts[key] += 1
    offsets = array("i", accumulate(value_counts, initial=0))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return CsrMultimap(offsets, gather_values(values, order))


@jit.helper
def is_heap_empty(heap: IntArray) -> bool:
    """A heap is a binary min-heap in `heap[1:]`, with its size in `heap[0]`."""
    return heap[0] == 0


@jit.helper
def push_heap(heap: IntArray, value: int) -> None:
    """Insert `value` into `heap`, which must have capacity for it."""
    index = heap[0] + 1
    heap[0] = index
    while index > 1 and heap[index >> 1] > value:
        heap[index] = heap[index >> 1]
        index >>= 1
    heap[index] = value


@jit.helper
def pop_heap(heap: IntArray) -> int:
    """Remove and return the minimum of `heap`, which must not be empty."""
    minimum, last_value = heap[1], heap[heap[0]]
    size = heap[0] - 1
    heap[0] = size
    index = 1
    while 2 * index <= size:
        child = 2 * index
        if child < size and heap[child + 1] < heap[child]:
            child += 1
        if heap[child] >= last_value:
            break
        heap[index] = heap[child]
        index = child
    heap[index] = last_value
    return minimum
