"""Link a kernel's object code into this process. This needs LLVM, but neither Numba nor NumPy."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Final, NamedTuple

import llvmlite
from llvmlite import binding

ENTRY_POINT_NAME: Final = "skeleta_kernel_entry_point"
KERNEL_FAILED: Final = -(2**63)
"""The result of the entry point if the kernel raised an exception."""

_ENTRY_POINT_TYPE = ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.py_object)


class ObjectCode(NamedTuple):
    """A compiled kernel.

    Attributes:
        object_files: Native object files, one of which defines `ENTRY_POINT_NAME`.
        imported_names: The functions of Python and the C library that they call.
    """

    object_files: tuple[bytes, ...]
    imported_names: tuple[str, ...]


@cache
def describe_target() -> str:
    """Return a text that differs between processes that cannot share object code."""
    cpu = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    return " ".join((llvmlite.__version__, binding.get_process_triple(), *cpu))


def link_kernel(code: ObjectCode) -> Callable[..., int]:
    """Return the kernel of `code` as a Python function.

    Raises:
        RuntimeError: `code` calls a function that is not in this process.
    """
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    target_machine = binding.Target.from_triple(
        binding.get_process_triple()
    ).create_target_machine()
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine)
    for name in code.imported_names:
        if not binding.address_of_symbol(name):  # LLVM would abort the process.
            raise RuntimeError(f"the kernel calls `{name}`, which is not defined")
    for object_file in code.object_files:
        engine.add_object_file(binding.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    entry_point = _ENTRY_POINT_TYPE(engine.get_function_address(ENTRY_POINT_NAME))
    engine.detach()  # The machine code lives as long as the process.

    def run_machine_code(*arguments: object) -> int:
        result: int = entry_point(arguments)
        if result == KERNEL_FAILED:
            raise RuntimeError("a compiled kernel raised an exception")
        return result

    return run_machine_code
