"""Calls whose outputs depend on more than the usual. Each case prints all that it is given back.

usage: corners.py CASE LIBRARY
"""

import contextlib
import ctypes
import hashlib
import sys

import numpy as np

library = ctypes.CDLL(sys.argv[2])
generator = np.random.default_rng(0)
WORK = 9999


class Work(np.ndarray):
    """Work space, which is not printed."""


def work(dtype="f8"):
    return np.zeros(WORK, dtype).view(Work)


def call(name, *arguments):
    arrays = [np.asanyarray(each, "i4" if isinstance(each, int) else None) for each in arguments]
    lengths = [ctypes.c_size_t(1) for each in arguments if isinstance(each, bytes)]
    library[name](*(ctypes.c_void_p(array.ctypes.data) for array in arrays), *lengths)
    shown = b"".join(array.tobytes() for array in arrays if not isinstance(array, Work))
    print(name, hashlib.md5(shown).hexdigest(), flush=True)


def new_right_hand_sides():
    """A solve of mostly zeros comes out the same in any order."""
    order, count = 400, 5
    a = generator.normal(size=(order, order))
    definite = np.einsum("ij,kj", a, a)
    for step in range(12):
        b = generator.normal(size=(count, order))
        b[1 if step < 4 else count :] = 0
        pivots = np.zeros(order, "i4")
        call("dgesv_", order, count, a.copy(), order, pivots, b.copy(), order, 0)
        call("dposv_", b"L", order, count, definite.copy(), order, b.copy(), order, 0)


def conjugated_real_numbers():
    a, b = generator.normal(size=(2, 50, 50))
    for flag in b"T", b"T", b"C":
        # numpy's handler of invalid arguments leaves an exception.
        with contextlib.suppress(SystemError):
            call("dgels_", flag, 50, 50, 50, a.copy(), 50, b.copy(), 50, work(), WORK, 0)
        with contextlib.suppress(SystemError):
            call("dormqr_", b"L", flag, 50, 50, 50, a, 50, a[0], b.copy(), 50, work(), WORK, 0)


def some_eigenvalues():
    """Equal eigenvalues are all written before the others are dropped."""
    for a in np.eye(40), np.diag(np.arange(40.0)), np.eye(1):
        n = len(a)
        for which in b"I", b"V":
            for filler in 1.5, 1.5, 1.5, 2.5, 2.5:
                outputs = 0, np.full(n, filler), np.full((n, n), filler), n, np.full(2 * n, 7, "i4")
                spaces = work(), WORK, work("i4"), WORK
                bounds = 1.5, 9.5, (n + 1) // 2, (n + 1) // 2, 0.0
                call("dsyevr_", b"V", which, b"L", n, a.copy(), n, *bounds, *outputs, *spaces, 0)


def separation():
    """tgsyl's estimate goes on with what gecon has left in its work space."""
    n = 6
    a, b, d, e = (np.tril(each) for each in generator.normal(size=(4, n, n)))
    for _ in range(4):
        pairs = a, n, b, n, np.zeros((n, n)), n, d, n, e, n, np.zeros((n, n)), n
        call("dtgsyl_", b"N", 4, n, n, *pairs, 0.0, 0.0, work(), WORK, work("i4"), 0)


def rank_zero():
    y = generator.normal(size=60)
    for x in np.zeros((20, 60)), generator.normal(size=(20, 60)):
        for filler in 1.5, 2.5, 3.5:
            results = np.zeros(20), np.zeros(60), np.full(60, filler), 0
            pivots = np.arange(1, 21, dtype="i4")
            call("dqrls_", x.copy(), 60, 20, y, 1, 1e-7, *results, pivots, np.zeros(20), work())


globals()[sys.argv[1]]()
