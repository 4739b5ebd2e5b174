"""Sequences of products, and a plain count of what in them is reusable.

A workload yields (lhs, rhs) pairs. As a program, this sends them all through one call site:

    python3 workloads.py NAME '{"layout": "col", "trans": "NT"}'
"""

import ctypes
import hashlib
import itertools
import json
import sys
from collections import defaultdict

import numpy as np


def generator():
    return np.random.default_rng(7)


def pool(calls=20, inputs=4):
    random = generator()
    weights = random.normal(size=(48, 40))
    choices = random.normal(size=(inputs, 32, 48))
    for call in range(calls):
        yield choices[call % inputs], weights


def fresh(calls=60, m=32, k=48, n=40, relu=False):
    random = generator()
    weights = random.normal(size=(k, n))
    for _ in range(calls):
        x = random.normal(size=(m, k))
        yield (x * (x > 0) if relu else x), weights


def one_element(calls=40):
    """Each call differs from the first in one element of its own, in either factor."""
    random = generator()
    factors = [random.normal(size=(9, 13)), random.normal(size=(13, 7))]
    yield factors
    for call in range(calls):
        edited = [factor.copy() for factor in factors]
        edited[call % 2].flat[[0, -1, *range(3, 90, 4)][call // 2]] *= 1 + 2**-20
        yield edited


def walk(calls=40, step=0.03, layers=1):
    random = generator()
    weights = random.normal(size=(layers, 48, 40))
    inputs = random.normal(size=(layers, 32, 48))
    for _ in range(calls):
        inputs = inputs + step * random.normal(size=inputs.shape)
        yield from zip(inputs, weights, strict=True)


def jitter(calls=40, noise=1e-4):
    random = generator()
    for lhs, rhs in pool(calls):
        yield lhs + noise * random.normal(size=lhs.shape), rhs


def training(calls=60):
    """A fixed batch, with weights that change."""
    random = generator()
    batch, targets = random.normal(size=(32, 48)), random.normal(size=(32, 40))
    weights = random.normal(size=(48, 40))
    for _ in range(calls):
        yield batch, weights
        # einsum does not call BLAS, so the trace holds the workload alone.
        errors = np.einsum("ik,kj", batch, weights) - targets
        weights = weights - 1e-3 * np.einsum("ki,kj", batch, errors)


def growing(calls=30, layers=1, k=24, n=20):
    random = generator()
    weights = random.normal(size=(layers, k, n))
    tokens = random.normal(size=(layers, calls, k))
    for length in range(1, calls + 1):
        yield from zip(tokens[:, :length], weights, strict=True)


def sliding(calls=40, layers=1, window=16, hop=3):
    random = generator()
    weights = random.normal(size=(layers, 24, 20))
    series = random.normal(size=(layers, calls * hop + window, 24))
    for start in range(0, calls * hop, hop):
        yield from zip(series[:, start : start + window], weights, strict=True)


def edited(calls=40, layers=1, axis=0, changed=4, scattered=True, m=30, k=40, n=20, until=None):
    """Replaces a few rows (axis 0) or slices (axis 1) of lhs a call, or all of it after `until`."""
    random = generator()
    weights = random.normal(size=(layers, k, n))
    inputs = random.normal(size=(layers, m, k))
    for call in range(calls):
        for x, w in zip(inputs, weights, strict=True):
            lines = x.T if axis else x
            start = random.integers(len(lines) - changed + 1)
            picks = random.permutation(len(lines)) if scattered else np.arange(start, len(lines))
            picks = picks[:changed] if until is None or call < until else slice(None)
            lines[picks] = random.normal(size=lines[picks].shape)
            yield x.copy(), w


def shuffled(calls=40):
    """Batches drawn from a larger set, half of whose rows are zero."""
    random = generator()
    weights = random.normal(size=(24, 20))
    rows = random.normal(size=(300, 24)) * (np.arange(300) % 2)[:, None]
    for _ in range(calls):
        yield rows[random.integers(300, size=16)], weights


def large(calls=24, inputs=2, edit=None, side=640):
    """One row against a matrix of over 1 MiB, of which `edit` changes one element a call."""
    random = generator()
    weights = random.normal(size=(side, side))
    choices = random.normal(size=(inputs, 1, side))
    if edit == "hidden":
        choices[:, 0, 77] = 0
    for call in range(calls):
        if edit:
            weights[77, 5] += 1
        yield choices[call % inputs], weights.copy()


def large_edited(axis, calls=40, edit_weights=False, side=640):
    """As `edited`, against a matrix of over 1 MiB, of which one element may change a call."""
    for call, (lhs, rhs) in enumerate(edited(calls, axis=axis, changed=2, m=8, k=side, n=side)):
        if edit_weights:
            rhs[77, 5] = call
        yield lhs, rhs.copy()


def many_rows(calls=40, rows=100_000):
    """More distinct rows than the shim may remember; the second half of the calls revisits them."""
    weights = generator().normal(size=(2, 2))
    for call in range(calls):
        x = np.random.default_rng(call % (calls // 2)).normal(size=(rows, 2))
        yield (x if call < calls // 2 else x[::-1]), weights


def products(name, mirrored=False, dtype="float32", **options):
    """With `mirrored`, each product is transposed, so that lhs is the fixed factor."""
    for pair in globals()[name](**options):
        lhs, rhs = (np.asarray(f * (1 + 2j) if "complex" in dtype else f, dtype) for f in pair)
        yield (rhs.T, lhs.T) if mirrored else (lhs, rhs)


def true_reuse(pairs):
    """The number of repeats, and the share of FLOPs that is reusable, by the definitions."""
    seen_products, seen_lines, previous = set(), defaultdict(set), {}
    repeats = saved = flops = 0
    for lhs, rhs in pairs:
        keys = [(f.shape, hashlib.sha1(f.tobytes()).digest()) for f in (lhs, rhs)]
        shares = [tuple(keys) in seen_products]
        seen_products.add(tuple(keys))
        for side, lines in enumerate((lhs, rhs.T)):
            fixed = (side, keys[1 - side])
            contents = [line.tobytes() for line in lines if line.any()]
            shares.append(sum(line in seen_lines[fixed] for line in contents) / len(lines))
            seen_lines[fixed].update(contents)
            if fixed in previous and previous[fixed].shape == lines.shape:
                shares.append(np.mean((lines == previous[fixed]).all(0) & lines.any(0)))
            previous[fixed] = lines
        repeats += shares[0]
        flops += lhs.size * rhs.shape[1]
        saved += lhs.size * rhs.shape[1] * max(shares)
    return repeats, saved / flops


class Blas:
    """Calls OpenBLAS through the global scope, where a preload comes first."""

    def __init__(
        self, layout="row", trans="NN", fortran=False, pad=0, beta=0, gemv=False, addresses=1
    ):
        ctypes.CDLL("libopenblas.so.0", ctypes.RTLD_GLOBAL)
        self.library = ctypes.CDLL(None)
        self.row_major = layout == "row" and not fortran
        self.trans, self.fortran, self.pad, self.beta, self.gemv = trans, fortran, pad, beta, gemv
        self.offsets = itertools.cycle(range(addresses))
        self.random = generator()

    def stored(self, matrix, trans):
        """A copy at the next of so many addresses, with new garbage in padding of a new width."""
        lines = matrix if self.row_major == (trans == "N") else matrix.T
        leading = lines.shape[1] + int(self.random.integers(self.pad + 1))
        offset = next(self.offsets)
        memory = np.empty(offset + len(lines) * leading, matrix.dtype)[offset:]
        memory = memory.reshape(len(lines), leading)
        memory[:, : lines.shape[1]] = lines
        memory[:, lines.shape[1] :] = self.random.normal()
        return memory, leading

    def argument(self, value, dtype):
        if isinstance(value, np.ndarray):
            return value.ctypes
        if isinstance(value, str):
            return value.encode() if self.fortran else 111 + "NT".index(value)
        if isinstance(value, int):
            return np.array(value, np.int32).ctypes if self.fortran else value
        by_value = {"float32": ctypes.c_float, "float64": ctypes.c_double}.get(dtype.name)
        return by_value(value) if by_value and not self.fortran else np.array(value, dtype).ctypes

    def multiply(self, lhs, rhs):
        (m, k), n = lhs.shape, rhs.shape[1]
        garbage = self.random.normal(size=(m, n)).astype(lhs.dtype)
        a, b, c = map(self.stored, (lhs, rhs, garbage), (*self.trans, "N"))
        sizes = [*self.trans, m, n, k]
        if self.gemv:
            sizes = [self.trans[0], *((m, k) if self.trans[0] == "N" else (k, m))]
            b = (np.repeat(rhs[::-1, 0], 2), -2)
            c = (garbage, 1)
        name = "sdcz"["fdFD".index(lhs.dtype.char)] + ("gemv" if self.gemv else "gemm")
        function = self.library[f"{name}_" if self.fortran else f"cblas_{name}"]
        layout = [] if self.fortran else [101 if self.row_major else 102]
        values = [*sizes, 1.0, *a, *b, float(self.beta), *c]
        function(*layout, *(self.argument(value, lhs.dtype) for value in values))
        return c[0]


def main(name, settings):
    options = json.loads(settings)
    calling = ("layout", "trans", "fortran", "pad", "beta", "gemv", "addresses")
    blas = Blas(**{key: options.pop(key) for key in calling if key in options})
    results = hashlib.sha1()
    for lhs, rhs in products(name, **options):
        results.update(blas.multiply(lhs, rhs).tobytes())
    print(results.hexdigest())


if __name__ == "__main__":
    main(*sys.argv[1:])
