"""slow_programs.py NAME [--mended]: a program that is slow for one cause, or its mended twin.

Each docstring is the kind of finding that names the cause. The line with a comment makes the call.
"""

import os
import sys

NAME, MENDED = sys.argv[1], "--mended" in sys.argv
SETTINGS = {
    ("two_pools", True): {"OPENBLAS_THREAD_TIMEOUT": "4"},
    ("worker_pools", True): {"OPENBLAS_NUM_THREADS": "1"},
    ("old_kernels", False): {"OPENBLAS_CORETYPE": "Nehalem"},
    ("one_thread", False): {"OPENBLAS_NUM_THREADS": "1"},
}
os.environ.update(SETTINGS.get((NAME, MENDED), {}))

import numpy as np  # noqa: E402
import scipy.linalg  # noqa: E402
import scipy.sparse  # noqa: E402

rng = np.random.default_rng(3)


def walks():
    """outside-blas"""
    edges = rng.integers(2, size=(500, 500)).astype(float if MENDED else int)
    return sum((edges @ edges[::-1].copy())[step, step] for step in range(10))


def contraction():
    """outside-blas"""
    left, right = rng.random((2, 450, 450))
    return sum(np.einsum("ab,bc", left * step, right, optimize=MENDED).sum() for step in range(50))


def two_pools():
    """threads"""
    matrices = (rng.random((280, 280)) for _ in range(200))
    return sum(scipy.linalg.lu_factor(a @ a)[0][0, 0] for a in matrices)


def invert_some(seed):
    own = np.random.default_rng(seed)
    return sum(np.linalg.inv(own.random((280, 280)) + np.eye(280))[0, 0] > 0 for _ in range(50))


def worker_pools():
    """threads"""
    import multiprocessing

    with multiprocessing.get_context("fork").Pool() as pool:
        return sum(pool.map(invert_some, range(2 * os.cpu_count())))


def large_products():
    return sum((rng.random((1400, 1400)) @ rng.random((1400, 1400)))[0, 0] for _ in range(12))


def old_kernels():
    """library"""
    return large_products()


def one_thread():
    """threads"""
    return large_products()


def symmetric_spectra():
    """driver"""
    decompose = np.linalg.eigh if MENDED else np.linalg.eig
    total = 0
    for a in rng.random((12, 350, 350)):
        total += decompose(a + a.T)[0].real.max()  # the cause
    return total


def rotations():
    """driver"""
    driver, total = "evd" if MENDED else "ev", 0
    for a in rng.random((3, 700, 700)):
        total += scipy.linalg.eigh(a, driver=driver)[0][-1]  # the cause
    return total


def rotated_svd():
    """driver"""
    driver, total = "gesdd" if MENDED else "gesvd", 0
    for a in rng.random((3, 550, 550)):
        total += scipy.linalg.svd(a, lapack_driver=driver)[1][0]  # the cause
    return total


def all_vectors():
    """driver"""
    total = 0
    for a in rng.random((6, 2500, 30)):
        total += np.linalg.svd(a, full_matrices=not MENDED)[1][0]  # the cause
    return total


def solves(matrix, mended):
    total = 0
    for b in rng.random((40, len(matrix))):
        matrix[0, 0] += 1
        total += (mended(b) if MENDED else np.linalg.solve(matrix, b))[0]  # the cause
    return total


def triangle():
    """driver"""
    upper = np.triu(rng.random((1100, 1100))) + 1100 * np.eye(1100)
    return solves(upper, lambda b: scipy.linalg.solve_triangular(upper, b))


def diagonal():
    """driver"""
    scales = np.diag(1 + rng.random(1100))
    return solves(scales, lambda b: b / scales.diagonal())


def band():
    """driver"""
    matrix = sum(np.eye(1100, k=k) for k in range(-2, 3)) + 6 * np.eye(1100)

    def solve(b):
        rows = np.ones((5, 1100))
        rows[2] = matrix.diagonal()
        return scipy.linalg.solve_banded((2, 2), rows, b)

    return solves(matrix, solve)


def chain_spectra():
    """driver"""
    total = 0
    for middle in rng.random((4, 1100)):
        beside = np.ones(1099)
        matrix = np.diag(middle) + np.diag(beside, 1) + np.diag(beside, -1)
        if MENDED:
            total += scipy.linalg.eigvalsh_tridiagonal(middle, beside)[-1]
        else:
            total += np.linalg.eigvalsh(matrix)[-1]  # the cause
    return total


def blocks():
    """driver"""
    matrix = scipy.linalg.block_diag(*(rng.random((5, 220, 220)) + 220 * np.eye(220)))
    parts = [slice(start, start + 220) for start in range(0, 1100, 220)]
    return solves(matrix, lambda b: np.hstack([np.linalg.solve(matrix[p, p], b[p]) for p in parts]))


def one_by_one():
    """small-calls"""
    turn, points, total = rng.random((3, 3)), rng.random((700_000, 3)), 0
    if MENDED:
        return (points @ turn.T)[:, 0].sum()
    for point in points:
        total += (turn @ point)[0]  # the cause
    return total


def small_systems():
    """small-calls"""
    systems, total = rng.random((20, 6000, 4, 4)) + 4 * np.eye(4), 0
    for stack in systems:
        for system in [stack] if MENDED else stack:
            total += np.linalg.inv(system).sum()  # the cause
    return total


def adjacency():
    """sparse"""
    edges, total = (rng.random((2000, 2000)) < 0.005).astype(float), 0
    edges = scipy.sparse.csr_array(edges) if MENDED else edges
    for _ in range(80):
        total += (edges @ rng.random((2000, 80))).sum()  # the cause
    return total


print(f"{globals()[NAME]():.7g}")
