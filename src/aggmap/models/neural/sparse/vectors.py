"""Vectors of float32 for Numba kernels, each held in one or several of the processor's registers.

Left to itself, Numba keeps a loop's running sums in memory, which is several times slower. Arrays
are addressed as if they were flat, and no index is checked.
Numba does not see an edit to this file: delete its cached kernels in __pycache__ after one.
"""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, njit
from numba.core import cgutils, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, register_model

# Floats in a register. Where registers are narrower than 8, LLVM uses several for one.
LANES = 16 if "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features()) else 8
# The widths of vectors. AggMapNet's first filters and its blocks' channels are a multiple of WIDE,
# and all filters of NARROW. Four wide sums and a wide factor just fit AVX2's 16 registers. No
# result depends on a width.
WIDE, NARROW = 3 * LANES, 16

kernel = njit(cache=True, nogil=True, error_model="numpy")

_REGISTER = ir.VectorType(ir.FloatType(), LANES)
_ALIGNMENT = 64  # bytes: a cache line, and what TensorFlow needs to take an array without a copy


def aligned(*shape: int, zeros: bool = False) -> np.ndarray:
    """A new float32 array that starts on a cache line. A register that straddles two is slow."""
    size = prod(shape)
    spare = (np.zeros if zeros else np.empty)(size + _ALIGNMENT // 4, np.float32)
    start = -spare.ctypes.data % _ALIGNMENT // 4
    return spare[start : start + size].reshape(shape)


class Vector(types.Type):
    """Numba's type of ``width`` floats, a multiple of `LANES`."""

    def __init__(self, width: int) -> None:
        self.n_registers = width // LANES
        super().__init__(name=f"Vector({width})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.ArrayType(_REGISTER, vector.n_registers))


@intrinsic(prefer_literal=True)
def load(_: Any, array: Any, start: Any, width: Any) -> Any:
    """``array.flat[start : start + width]``, for a constant ``width``."""
    vector = Vector(width.literal_value)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        addresses = _addresses(context, builder, array, arguments, vector)
        return cgutils.pack_array(builder, [builder.load(at, align=4) for at in addresses])

    return vector(array, types.intp, width), generate


@intrinsic
def store(_: Any, array: Any, start: Any, vector: Any) -> Any:
    """``array.flat[start : start + width] = vector``."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        for number, at in enumerate(_addresses(context, builder, array, arguments, vector)):
            builder.store(builder.extract_value(arguments[2], number), at, align=4)

    return types.void(array, types.intp, vector), generate


@intrinsic(prefer_literal=True)
def full(_: Any, value: Any, width: Any) -> Any:
    """``np.full(width, value)``, for a constant ``width``."""
    vector = Vector(width.literal_value)

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        return cgutils.pack_array(builder, [_broadcast(builder, arguments[0])] * vector.n_registers)

    return vector(types.float32, width), generate


@intrinsic
def add_product(_: Any, total: Any, factor: Any, vector: Any) -> Any:
    """``total + factor * vector``, for a scalar ``factor``."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_REGISTER, [_REGISTER] * 3)
        fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{LANES}f32")
        factors = _broadcast(builder, arguments[1])

        def add(totals: Any, values: Any) -> Any:
            return builder.call(fused, [factors, values, totals])

        return _by_register(builder, add, arguments[0], arguments[2])

    return vector(vector, types.float32, vector), generate


def _where(comparison: str) -> Any:
    @intrinsic
    def where(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
        def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
            def choose(left: Any, right: Any, then: Any, otherwise: Any) -> Any:
                holds = builder.fcmp_ordered(comparison, left, right)
                return builder.select(holds, then, otherwise)

            return _by_register(builder, choose, *arguments)

        return then(left, right, then, otherwise), generate

    return where


# Each is ``np.where(left <comparison> right, then, otherwise)``.
where_greater, where_equal = _where(">"), _where("==")


@intrinsic
def nonzero_lanes(_: Any, vector: Any) -> Any:
    """An integer whose bit i is set if the vector's float i is not zero."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        integer = ir.IntType(64)
        bits = integer(0)
        for number, register in enumerate(cgutils.unpack_tuple(builder, arguments[0])):
            flags = builder.fcmp_unordered("!=", register, _REGISTER(None))
            own = builder.zext(builder.bitcast(flags, ir.IntType(LANES)), integer)
            bits = builder.or_(bits, builder.shl(own, integer(number * LANES)))
        return bits

    return types.int64(vector), generate


def _addresses(context: Any, builder: Any, array: Any, arguments: Any, vector: Vector) -> list[Any]:
    if array.dtype != types.float32 or array.layout != "C":
        raise TypeError(f"Vectors need a C-contiguous float32 array, not {array}.")
    data = context.make_array(array)(context, builder, arguments[0]).data
    first = builder.bitcast(builder.gep(data, [arguments[1]]), _REGISTER.as_pointer())
    return [cgutils.gep(builder, first, number) for number in range(vector.n_registers)]


def _by_register(builder: Any, operation: Callable[..., Any], *vectors: Any) -> Any:
    registers = zip(*(cgutils.unpack_tuple(builder, vector) for vector in vectors), strict=True)
    return cgutils.pack_array(builder, [operation(*each) for each in registers])


def _broadcast(builder: Any, scalar: Any) -> Any:
    first = builder.insert_element(_REGISTER(None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))
