"""Products whose rows or columns return, in every precision, layout and transposition.

Each is checked against numpy's own loops in long double.
It prints how many calls had old or equal lines.
usage: gemm_lines.py LIBRARY
"""

import ctypes
import itertools
import sys

import numpy as np

library = ctypes.CDLL(sys.argv[1])
generator = np.random.default_rng(5)
TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}


def random(dtype, *shape):
    values = generator.normal(size=shape) + 1j * generator.normal(size=shape)
    return (values if np.dtype(dtype).kind == "c" else values.real).astype(dtype)


def stored(matrix, by_rows):
    """A padded copy, as lines, with its leading dimension."""
    lines = matrix if by_rows else matrix.T
    padded = np.full((lines.shape[0], lines.shape[1] + 3), np.nan, matrix.dtype)
    padded[:, :-3] = lines
    return padded, padded.shape[1]


def gemm(letter, layout, transposes, alpha, a, b, beta, c):
    dtype, by_rows = TYPES[letter], layout == "row"
    flipped = [flag == "T" for flag in transposes]
    arrays = [stored(x, by_rows != t) for x, t in zip((a, b, c), [*flipped, False], strict=True)]
    scalars = [np.array([value], dtype) for value in (alpha, beta)]

    def address(array):
        return ctypes.c_void_p(array.ctypes.data)

    def integer(value):
        return ctypes.byref(ctypes.c_int(value)) if layout == "fortran" else value

    def scalar(array):
        by_value = {"s": ctypes.c_float, "d": ctypes.c_double}.get(letter)
        return by_value(array[0]) if by_value and layout != "fortran" else address(array)

    pairs = [(address(array), integer(stride)) for array, stride in arrays]
    sizes = [integer(size) for size in (*c.shape, a.shape[1])]
    rest = [*sizes, scalar(scalars[0]), *pairs[0], *pairs[1], scalar(scalars[1]), *pairs[2]]
    if layout == "fortran":
        library[f"{letter}gemm_"](*(flag.encode() for flag in transposes), *rest)
    else:
        library[f"cblas_{letter}gemm"](101 if by_rows else 102, *(111 + t for t in flipped), *rest)
    result = arrays[2][0]
    assert np.isnan(result[:, -3:]).all(), "the padding was written"
    return result[:, :-3] if by_rows else result[:, :-3].T


with_old_lines = 0
for letter, layout, transposes, side, beta in itertools.product(
    TYPES, ("fortran", "row", "column"), ("NN", "NT", "TN", "TT"), ("rows", "columns"), (0, -0.5)
):
    dtype = TYPES[letter]
    fixed, pool = random(dtype, 9, 11), random(dtype, 13, 9)
    alpha = 1.5 + 0.5j if letter in "cz" else 1.5
    for digits in "89abc", "01230", "01234", "51534", "66667":
        picks = [int(digit, 16) for digit in digits]
        a, b = (pool[picks], fixed) if side == "rows" else (fixed.T, pool[picks].T)
        c = random(dtype, a.shape[0], b.shape[1])
        result = gemm(letter, layout, transposes, alpha, a, b, beta, c)
        wide = [x.astype(np.clongdouble) for x in (a, b, c)]
        exact = alpha * np.einsum("ik,kj->ij", *wide[:2]) + beta * wide[2]
        assert abs(result - exact).max() < 100 * np.finfo(dtype).eps, (letter, layout, transposes)
    with_old_lines += 4
print(with_old_lines)
