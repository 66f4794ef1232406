"""Compiling, caching and linking, on small kernels."""

import math
import runpy
from array import array
from pathlib import Path
from typing import NamedTuple

import pytest

from skeleta import jit
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import OutOfBudgetError

compiler = pytest.importorskip("skeleta.jit.compiler")
code_cache = pytest.importorskip("skeleta.jit.code_cache")
linker = pytest.importorskip("skeleta.jit.linker")

KERNEL_SOURCE = """
def store_step_limit(output, max_steps):
    output[0] = max_steps + get_offset()
    return 0
"""
HELPER_SOURCE = """
def get_offset():
    return {offset}
"""
COMPILED_STEP_LIMIT = 1_000_000


@pytest.fixture
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def source_directory(tmp_path):
    """A kernel and its helper, in sibling packages."""
    directory = tmp_path / "source"
    (directory / "kernels").mkdir(parents=True)
    (directory / "helpers").mkdir()
    (directory / "kernels/store.py").write_text(KERNEL_SOURCE)
    (directory / "helpers/offset.py").write_text(HELPER_SOURCE.format(offset=1))
    return directory


def run_fresh_kernel(source_directory):
    """Load and run the kernel as a new process would. Return its offset if it ran compiled."""
    code_cache.compute_source_checksum.cache_clear()
    helper = runpy.run_path(str(source_directory / "helpers/offset.py"))["get_offset"]
    kernel_path = source_directory / "kernels/store.py"
    namespace = {"__name__": "__main__", "get_offset": jit.helper(helper)}
    exec(compile(kernel_path.read_text(), kernel_path, "exec"), namespace)
    output = array("q", [0])
    with jit.force_mode("compiled"):
        jit.Kernel(namespace["store_step_limit"], source_directory)(UNLIMITED, output)
    return output[0] - COMPILED_STEP_LIMIT


def test_cached_kernel_is_loaded_without_compiling(source_directory, cache_directory, jit_events):
    assert [run_fresh_kernel(source_directory), run_fresh_kernel(source_directory)] == [1, 1]
    assert jit_events == [True, False]
    assert len(list(cache_directory.rglob("*.kernel"))) == 1


@pytest.mark.usefixtures("cache_directory", "jit_events")
def test_helper_change_in_sibling_package_invalidates_cache(source_directory):
    assert run_fresh_kernel(source_directory) == 1
    (source_directory / "helpers/offset.py").write_text(HELPER_SOURCE.format(offset=2))
    assert run_fresh_kernel(source_directory) == 2


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:40], lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:]],
    ids=["truncated", "flipped_bit"],
)
def test_damaged_cache_file_is_replaced(source_directory, cache_directory, jit_events, damage):
    run_fresh_kernel(source_directory)
    [path] = cache_directory.rglob("*.kernel")
    path.write_bytes(damage(path.read_bytes()))
    assert [run_fresh_kernel(source_directory), run_fresh_kernel(source_directory)] == [1, 1]
    assert jit_events == [True, False, True, False]


def test_unreadable_cache_is_bypassed(source_directory, cache_directory, jit_events):
    run_fresh_kernel(source_directory)
    [path] = cache_directory.rglob("*.kernel")
    path.unlink()
    path.mkdir()
    assert run_fresh_kernel(source_directory) == 1
    assert jit_events == [True, False, True, False]


@pytest.mark.usefixtures("cache_directory")
def test_code_for_other_processor_is_not_loaded(source_directory, monkeypatch, jit_events):
    run_fresh_kernel(source_directory)
    monkeypatch.setattr(code_cache, "describe_target", lambda: "other processor")
    assert run_fresh_kernel(source_directory) == 1
    assert jit_events == [True, False, True, False]


@pytest.mark.parametrize(("user_cache", "compilation_count"), [("cache", 1), ("__pycache__/x", 2)])
def test_unwritable_package_uses_user_cache_if_writable(
    source_directory, monkeypatch, jit_events, user_cache, compilation_count
):
    (source_directory / "__pycache__").touch()
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("SKELETA_CACHE_DIR", str(source_directory / user_cache))
    assert [run_fresh_kernel(source_directory), run_fresh_kernel(source_directory)] == [1, 1]
    assert jit_events == [True, False] * compilation_count


class Operands(NamedTuple):
    flags: bytearray
    indices: array
    scalars: tuple[int, float, bool]


def test_machine_code_receives_each_argument_type():
    def sum_operands(operands, output):
        integer, real, is_negated = operands.scalars
        total = operands.flags[1] + operands.indices[1] + integer + math.log(real)
        output[0] = -total if is_negated else total
        return integer

    operands = Operands(bytearray([0, 200]), array("i", [0, -7]), (2**40, 0.5, True))
    expected, actual = array("d", [0]), array("d", [0])
    machine_code = linker.link_kernel(compiler.compile_kernel(sum_operands, (operands, actual)))
    assert machine_code(operands, actual) == sum_operands(operands, expected)
    assert actual == expected
    operands.indices.append(1)  # Raises BufferError if a view was not released.
    with pytest.raises(TypeError, match="bytes-like object"):
        machine_code(operands, None)


def test_exception_in_machine_code_is_raised():
    def require_positive(value):
        if value <= 0:
            raise ValueError
        return value

    machine_code = linker.link_kernel(compiler.compile_kernel(require_positive, (1,)))
    assert machine_code(3) == 3
    with pytest.raises(RuntimeError, match="raised an exception"):
        machine_code(0)


def test_compile_kernel_rejects_call_of_numba_runtime():
    def get_exponent(value):
        return math.frexp(value)[1]

    with pytest.raises(TypeError, match="calls Numba's numba_frexp"):
        compiler.compile_kernel(get_exponent, (1.0,))


def test_link_kernel_rejects_undefined_function():
    with pytest.raises(RuntimeError, match="`missing_function`, which is not defined"):
        linker.link_kernel(linker.ObjectCode((), ("missing_function",)))


@pytest.mark.usefixtures("cache_directory")
def test_compiled_kernel_stops_when_cancelled(jit_events):
    def count_slices(slice_count, max_steps):
        slice_count[0] += 1
        return jit.PAUSED

    slice_count = array("i", [0])
    budget = Budget(is_cancelled=lambda: slice_count[0] == 3)
    with jit.force_mode("compiled"), pytest.raises(OutOfBudgetError, match="time budget"):
        jit.Kernel(count_slices, Path(__file__).parent)(budget, slice_count)
    assert (slice_count[0], jit_events) == (3, [True, False])
