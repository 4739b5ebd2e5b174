"""Repeats calls with other numbers in all that they do not read, and prints all that they leave.

A cache that restores less than a library writes, or more, changes the output. The last line is the
number of calls that repeat an earlier one which succeeded.
"""

import argparse
import ctypes
import hashlib
import itertools

import numpy as np
from lapack_cases import FLAGS, Case
from lapack_library import parameters

TYPES = {"s": "f4", "d": "f8", "c": "c8", "z": "c16"}
WORK = 1 << 15
BLOCKED = 70  # above LAPACK's block sizes

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("family", choices=FLAGS)
parser.add_argument("library", type=ctypes.CDLL)
parser.add_argument("--bits", type=int, default=32)
parser.add_argument("--unsteady-ifail", action="store_true", help="print only its defined part")
options = parser.parse_args()
family, library, integer = options.family, options.library, f"i{options.bits // 8}"
generator = np.random.default_rng(0)


def aligned(values, dtype):
    """Some kernels' bits depend on the address."""
    values = np.asarray(values, dtype)
    space = np.empty(values.nbytes + 64, "u1")
    array = np.ndarray(values.shape, dtype, space, -space.ctypes.data % 64, order="F")
    array[...] = values
    return array


def type_of(kind):
    if "int" in kind or kind == "char":
        return "S1" if kind == "char" else integer
    return TYPES["sdcz"[("double" in kind) + 2 * ("complex" in kind)]]


def call(case, inputs, scalars, filler, w_filler):
    """Returns whether it found all that was asked for."""
    shapes, arguments = case.arrays(), {}
    known = {"m": case.m, "n": case.n, "nrhs": case.nrhs, "lwork": WORK} | case.flags | scalars
    leading = max(case.m, case.n) + 1
    for kind, name in parameters(case.routine, "fortran"):
        if not kind.endswith("*"):
            values = leading if name.startswith("ld") else known[name]
        elif name.endswith("work"):
            values = np.full(WORK, filler)
        else:
            values = np.full((leading, leading), w_filler if name == "w" else filler)
        array = arguments[name] = aligned(values, type_of(kind))
        if name in inputs:
            shape = shapes[name]
            is_read = np.vectorize(shape.reads, otypes=[bool])
            places = is_read(*np.ogrid[: shape.rows, : shape.columns]).nonzero()
            array[places] = inputs[name][places]
    info = aligned(filler, integer)
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in (*arguments.values(), info)]
    library[f"{case.routine}_"](*pointers, *[ctypes.c_size_t(1)] * len(case.flags))
    if options.unsteady_ifail and "ifail" in arguments and case.flags["jobz"] == "V":
        defined = arguments["m"][0, 0] if info == 0 and case.n > 1 else 0
        arguments["ifail"][defined : case.n, 0] = 0
    digests = {
        name: hashlib.md5((array[:1] if name == "work" else array).tobytes()).hexdigest()[:8]
        for name, array in arguments.items()
        if array.ndim == 2 or name == "work"
    }
    print(case.name, info, digests, flush=True)
    asked = {"A": case.n, "I": scalars["iu"] - scalars["il"] + 1}.get(case.flags.get("range"))
    return info == 0 and (asked is None or arguments["m"][0, 0] == asked)


def problems(case):
    """Pairs of matrices, each with scalars."""
    side = max(case.m, case.n, case.nrhs)
    noise = generator.normal(size=(4, side, side))
    a, b = noise[:2] + (1j * noise[2:] if case.is_complex else 0)
    unit = np.eye(side)
    if family.startswith("sy"):
        a, b = a + a.conj().T, unit + (b + b.conj().T) / (8 * side)
    usual = {"itype": 1, "vl": 0.5, "vu": 9.5, "abstol": 0, "rcond": 1e-4}
    usual |= {"il": (case.n + 1) // 2, "iu": min(case.n, case.n // 2 + 3)}
    yield a, b, usual
    if case.n == BLOCKED:
        return
    yield a, b, usual | {"itype": 2, "il": 1, "iu": case.n, "vl": 1e3, "vu": 2e3}  # all, or none
    yield a, b, usual | {"itype": 3, "abstol": 1e-6, "rcond": 0.5}
    yield unit, unit, usual  # equal eigenvalues
    yield 0 * a, b, usual
    yield a, -b, usual  # not definite
    # Where it fails, LAPACK's sygvx can write more vectors than there is room for.
    if family == "syevx" or (family == "sygvx" and case.flags["jobz"] == "N"):
        yield a * np.nan, b, usual


def main():
    sizes = [(1, 1), (2, 2), (9, 9), (BLOCKED, BLOCKED)]
    sizes += [(9, 7), (7, 9), (30, 4), (4, 30)] * (family == "gelss")
    choices, repeats = FLAGS[family], 0
    for precision, (m, n), *letters in itertools.product(TYPES, sizes, *choices.values()):
        case = Case(precision, family, dict(zip(choices, letters, strict=True)), m, n)
        for a, b, scalars in problems(case):
            inputs = {"a": a, "b": b}
            fillers = (3, 3), (5, 3), (7, 7)
            succeeded = [call(case, inputs, scalars, *each) for each in fillers]
            if all(succeeded) and (n > 1 or "range" not in case.flags):
                # Bisection may leave any of w as it was, so that is an input.
                repeats += 2 if case.flags.get("range", "A") == "A" else 1
    print(repeats)


main()
