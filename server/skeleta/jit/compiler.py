"""Compile kernels with Numba into object code that runs without Numba.

Importing this module takes about half a second, and raises if Numba is missing or broken.
"""

from array import array
from collections.abc import Callable
from types import LazyImportType, ModuleType
from typing import Any

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import models, register_jitable, register_model

from skeleta.jit.linker import ENTRY_POINT_NAME, KERNEL_FAILED, ObjectCode

# A kernel does not allocate, so it needs no reference counts from the Numba runtime (NRT).
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_ITEM_TYPES = {"B": types.uint8, "i": types.int32, "q": types.int64, "d": types.float64}

_POINTER = ir.IntType(8).as_pointer()
_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)
_BUFFER_VIEW = ir.ArrayType(_POINTER, 10)
"""The size and alignment of a `Py_buffer`, whose first field is the address of the data."""


class ArrayPointer(types.CPointer):  # type: ignore[misc]
    """The Numba type of an array that is passed as the address of its first item.

    Numba's array type has seven machine words and tests each index for being negative. With bare
    pointers, kernels run about twice as fast and compile in half the time.
    """


register_model(ArrayPointer)(models.PointerModel)


def resolve_lazy_imports(function: Callable[..., object]) -> None:
    """Import what `function` refers to, because Numba reads globals without resolving them."""
    namespace, names = function.__globals__, function.__code__.co_names
    for name in names:
        if isinstance(namespace.get(name), LazyImportType):
            namespace[name] = namespace[name].resolve()
        if isinstance(namespace.get(name), ModuleType):
            for attribute_name in vars(namespace[name]).keys() & names:
                getattr(namespace[name], attribute_name)


def register_helper(function: Callable[..., object]) -> None:
    """Allow compiled code to call `function`, which is inlined at each call."""
    resolve_lazy_imports(function)
    register_jitable(forceinline=True, **_OPTIONS)(function)


@global_compiler_lock  # type: ignore[untyped-decorator]
def compile_kernel(function: Callable[..., int], arguments: tuple[object, ...]) -> ObjectCode:
    """Return the object code of `function` for the types of `arguments`.

    Raises:
        TypeError: `function` needs Numba's run-time library, which later processes do not load.
    """
    signature = types.int64(*map(_infer_type, arguments))
    dispatcher = numba.njit(signature, no_cpython_wrapper=True, **_OPTIONS)(function)
    compilation = dispatcher.overloads[signature.args]
    entry_library = compilation.target_context.codegen().create_library(ENTRY_POINT_NAME)
    entry_library.enable_object_caching()
    entry_library.add_ir_module(_EntryPointBuilder(compilation).build_module())

    object_files, external_names = [], set()
    for library in (compilation.library, entry_library):
        _, _, (object_file, bitcode) = library.serialize_using_object_code()
        object_files.append(object_file)
        module = binding.parse_bitcode(bitcode)
        external_names |= {item.name for item in module.functions if item.is_declaration}
    external_names.remove(compilation.fndesc.mangled_name)
    imports = sorted(name for name in external_names if not name.startswith("llvm."))
    if runtime_names := [name for name in imports if name.startswith(("numba_", "NRT_"))]:
        raise TypeError(f"the kernel {function.__name__} calls Numba's {runtime_names[0]}")
    return ObjectCode(tuple(object_files), tuple(imports))


def _infer_type(value: object) -> Any:
    if isinstance(value, array | bytearray):
        return ArrayPointer(_ITEM_TYPES[memoryview(value).format])
    if isinstance(value, tuple):
        return types.BaseTuple.from_types([_infer_type(item) for item in value], type(value))
    return numba.typeof(value)


class _EntryPointBuilder:
    """Builds `int64 entry_point(PyObject *arguments)`, which unboxes a tuple and calls the kernel.

    Unlike Numba's wrapper, it calls only the C API of Python.
    """

    def __init__(self, compilation: Any) -> None:
        self._context = compilation.target_context
        self._descriptor = compilation.fndesc
        self._module = self._context.create_module(ENTRY_POINT_NAME)
        function_type = ir.FunctionType(_INT64, [_POINTER])
        self._function = ir.Function(self._module, function_type, ENTRY_POINT_NAME)
        self._builder = ir.IRBuilder(self._function.append_basic_block())
        self._view = cgutils.alloca_once(self._builder, _BUFFER_VIEW, zfill=True)

    def build_module(self) -> Any:
        builder, descriptor = self._builder, self._descriptor
        values = self._unbox_items(descriptor.argtypes, self._function.args[0])
        error = self._call_python("PyErr_Occurred", _POINTER)
        with builder.if_then(cgutils.is_not_null(builder, error)):
            builder.ret(_INT64(KERNEL_FAILED))
        kernel = self._context.declare_function(self._module, descriptor)
        status, result = self._context.call_conv.call_function(
            builder, kernel, descriptor.restype, descriptor.argtypes, values
        )
        builder.ret(builder.select(status.is_error, _INT64(KERNEL_FAILED), result))
        return self._module

    def _unbox_items(self, item_types: Any, tuple_object: Any) -> list[Any]:
        return [
            self._unbox_value(
                item_type,
                self._call_python("PyTuple_GetItem", _POINTER, tuple_object, _INT64(index)),
            )
            for index, item_type in enumerate(item_types)
        ]

    def _unbox_value(self, value_type: Any, boxed: Any) -> Any:
        builder = self._builder
        match value_type:
            case types.BaseTuple():
                items = self._unbox_items(value_type, boxed)
                return self._context.make_tuple(builder, value_type, items)
            case ArrayPointer():
                # The caller holds the array and the GIL, so the address outlives the view.
                self._call_python("PyObject_GetBuffer", _INT32, boxed, self._view, _INT32(0))
                address = builder.load(cgutils.gep_inbounds(builder, self._view, 0, 0))
                self._call_python("PyBuffer_Release", ir.VoidType(), self._view)
                return builder.bitcast(address, self._context.get_value_type(value_type))
            case types.Float():
                return self._call_python("PyFloat_AsDouble", ir.DoubleType(), boxed)
            case _:  # An integer or a boolean.
                integer = self._call_python("PyLong_AsLongLong", _INT64, boxed)
                return builder.trunc(integer, self._context.get_value_type(value_type))

    def _call_python(self, name: str, result_type: Any, *arguments: Any) -> Any:
        function_type = ir.FunctionType(result_type, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self._module, function_type, name)
        return self._builder.call(function, arguments)
