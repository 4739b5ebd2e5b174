"""Runs a wasteful formula, or times it against its rewrite: rewrites.py KIND [--saving]

With --saving it prints the seconds that the rewrite saves over all rounds.
"""

import sys
import time

import numpy as np
from scipy.linalg import blas

SIDE, ROUNDS = 500, 30
generator = np.random.default_rng(2)

# Each makes its operands from two matrices and a vector; then the formula, and its rewrite.
KINDS = {
    "order": (lambda a, b, v: (a, b, v), lambda a, b, v: a @ b @ v, lambda a, b, v: a @ (b @ v)),
    "inverse": (lambda a, b, v: (a, v), lambda a, v: np.linalg.inv(a) @ v, np.linalg.solve),
    "symmetric": (lambda a, b, v: (a, a.T.copy()), np.matmul, lambda a, _: a @ a.T),
    "transposed": (
        lambda a, b, v: (a, b),
        lambda a, b: a.T @ b + b.T @ a,
        lambda a, b: (p := a.T @ b) + p.T,
    ),
    "diagonal": (
        lambda a, b, v: (np.diag(v), b),
        np.matmul,
        lambda d, b: d.diagonal()[:, None] * b,
    ),
    "identity": (lambda a, b, v: (np.eye(SIDE), b), np.matmul, lambda _, b: b.copy()),
    "triangular": (
        lambda a, b, v: (np.tril(a), b),
        np.matmul,
        lambda t, b: blas.dtrmm(1, t.T, b.T, side=1).T,
    ),
    "constant": (
        lambda a, b, v: (a, np.ones_like(b)),
        np.matmul,
        lambda a, _: a.sum(axis=1, keepdims=True).repeat(SIDE, axis=1),
    ),
    "zero": (lambda a, b, v: (a, np.zeros_like(b)), np.matmul, lambda a, _: np.zeros_like(a)),
    "batch": (lambda a, b, v: (a, b), lambda a, b: [a @ v for v in b], lambda a, b: b @ a.T),
    "unread": (
        lambda a, b, v: (a, b),
        lambda a, b: np.trace(a @ b),
        lambda a, b: np.einsum("ij,ji->", a, b),
    ),
}


def timed(function, operands):
    began = time.perf_counter()
    result = function(*operands)
    return time.perf_counter() - began, result


if __name__ == "__main__":
    prepare, formula, rewrite = KINDS[sys.argv[1]]
    saving = 0
    for _ in range(ROUNDS):
        operands = prepare(*generator.normal(size=(2, SIDE, SIDE)), generator.normal(size=SIDE))
        if "--saving" in sys.argv:
            (slow, expected), (fast, result) = timed(formula, operands), timed(rewrite, operands)
            np.testing.assert_allclose(result, expected, rtol=1e-5, atol=1e-6)
            saving += slow - fast
        else:
            formula(*operands)
    print(saving)
