"""Teaching numba to read a `Struct`, and compiling a function for the types of its annotations."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import Any, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target
from numba.core.typing.templates import AttributeTemplate

from realizer.base.jit.structs import Array2, array_kind, layout_of, scratch, struct_class

# Counting references to arrays would take longer than the arithmetic, so nothing is allocated.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_NUMBERS = {float: types.float64, int: types.int64, bool: types.boolean, complex: types.complex128}
_WORD = ir.IntType(64)


def machine_code_of(
    function: Callable[..., Any], callees: Iterable[Callable[..., Any]], keeps_gil: bool
) -> Callable[..., Any]:
    """A kernel compiled, or loaded from where numba's settings now point. It takes the same arguments as before."""
    annotations = get_type_hints(function, include_extras=True)
    del annotations["return"]
    signature = tuple(map(_numba_type, annotations.values()))
    if kept := FunctionCache(function).load_overload(signature, _LoadingContext()):
        entry = kept.entry_point
    else:
        for callee in callees:
            _register(callee)
        entry = numba.njit(cache=True, nogil=not keeps_gil, **_OPTIONS)(function).compile(signature)
    converters = [_converter(annotation) for annotation in annotations.values()]
    return lambda *values: entry(*map(operator.call, converters, values))


class _LoadingContext:
    """numba's context, without the step that imports all that it can compile. That takes half a second, and 40 MB."""

    def refresh(self) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.target_context, name)


@cache
def _register(function: Callable[..., Any]) -> None:
    extending.register_jitable(**_OPTIONS)(function)


def _converter(annotation: Any) -> Callable[[Any], Any]:
    if kind := array_kind(annotation):
        return kind.check
    if struct_class(annotation):
        return lambda value: 0 if value is None else value.address
    if get_origin(annotation) is Sequence:
        if get_args(annotation)[0] is float:
            return partial(np.array, dtype=np.float64)
        return lambda values: np.array([each.address for each in values], np.int64)
    return lambda value: value


def _numba_type(annotation: Any) -> Any:
    """All arrays may have any strides, so that each function is compiled only once."""
    if kind := array_kind(annotation):
        return types.Array(numba.from_dtype(kind.dtype), kind.dimensions, "A")
    if cls := struct_class(annotation):
        return StructType(cls)
    if items := get_args(annotation):
        item = _numba_type(items[0])
        return types.Array(item, 1, "A") if get_origin(annotation) is Sequence else types.UniTuple(item, len(items))
    return _NUMBERS[annotation]


class StructType(types.Type):
    """A pointer to a struct of one class."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(f"{cls.__module__}.{cls.__qualname__}")


extending.register_model(StructType)(extending.models.OpaqueModel)


@extending.unbox(StructType)
def _from_address(_: StructType, address: Any, call: Any) -> Any:
    return extending.NativeValue(call.pyapi.long_as_voidptr(address))


@extending.infer_getattr
class _FieldTypes(AttributeTemplate):
    key = StructType

    def generic_resolve(self, owner: StructType, name: str) -> Any:
        fields = layout_of(owner.cls).fields
        return next((_numba_type(field.annotation) for field in fields if field.name == name), None)


@extending.lower_getattr_generic(StructType)
def _read_field(context: Any, builder: Any, owner: StructType, pointer: Any, name: str) -> Any:
    field = next(field for field in layout_of(owner.cls).fields if field.name == name)
    kind = _numba_type(field.annotation)

    def load(what: Any, word: int = 0) -> Any:
        return builder.load(cgutils.pointer_add(builder, pointer, field.offset + 8 * word, what.as_pointer()))

    if kind is types.boolean:
        return cgutils.is_not_null(builder, load(_WORD))
    if not isinstance(kind, types.Array):
        return load(context.get_value_type(kind))
    data = load(context.get_data_type(kind.dtype).as_pointer())
    sizes = [load(_WORD, 1 + word) for word in range(2 * kind.ndim)]
    return _array(context, builder, kind, data, sizes[: kind.ndim], sizes[kind.ndim :])


@extending.type_callable(scratch)
def _type_of_scratch(_: Any) -> Callable[[Any, Any], Any]:
    return lambda rows, columns: _numba_type(Array2)


@extending.lower_builtin(scratch, types.Integer, types.Integer)
def _allocate_scratch(context: Any, builder: Any, signature: Any, shape: Any) -> Any:
    data = builder.alloca(ir.DoubleType(), builder.mul(*shape))
    return _array(context, builder, signature.return_type, data, shape, [builder.mul(shape[1], _WORD(8)), _WORD(8)])


def _array(context: Any, builder: Any, kind: Any, data: Any, shape: Any, strides: Any) -> Any:
    """A view of memory that something else owns."""
    array, size = context.make_array(kind)(context, builder), context.get_abi_sizeof(context.get_data_type(kind.dtype))
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None)
    return array._getvalue()


@extending.type_callable(bool)
def _type_of_truth(_: Any) -> Callable[[Any], Any]:
    return lambda value: types.boolean if isinstance(value, StructType) else None


@extending.lower_builtin(bool, StructType)
def _is_there(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.is_not_null(builder, arguments[0])
