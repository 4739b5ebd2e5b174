"""faster_ways.py CASE LIBRARY: seeded calls of one kind, each checked against its definition.

It prints the number of calls, and a digest of all outputs. The checks use no BLAS. With --spoiled,
each call has a NaN, an Inf or a singular matrix, and only the digest says anything.
"""

import ctypes
import hashlib
import itertools
import sys

import numpy as np

CASE, LIBRARY, SPOILED = sys.argv[1], ctypes.CDLL(sys.argv[2]), "--spoiled" in sys.argv
TYPES = {"s": np.float32, "d": np.float64, "c": np.complex64, "z": np.complex128}
PADDING = 77
rng = np.random.default_rng(29)
digest = hashlib.sha256()
np.seterr(all="ignore")


def pick(*choices):
    return choices[rng.integers(len(choices))]


def numbers(kind, *shape):
    values = rng.normal(size=shape) + 1j * rng.normal(size=shape)
    return (values if kind in "cz" else values.real).astype(TYPES[kind])


def spoil(matrix):
    if SPOILED:
        matrix[tuple(rng.integers(matrix.shape))] = pick(np.nan, np.inf)
    return matrix


def times(*factors):
    product = factors[0].astype(np.complex128)
    for factor in factors[1:]:
        product = np.einsum("ij,jk->ik", product, factor.astype(np.complex128))
    return product


def expect(found, wanted, kind, scale):
    assert SPOILED or np.abs(found - wanted).max() <= 20 * np.finfo(TYPES[kind]).eps * scale


class Stored:
    """A matrix by columns, amid padding that must stay."""

    def __init__(self, matrix):
        rows, columns = matrix.shape
        self.step = rows + pick(0, 0, 1, 5)
        self.memory = np.full((self.step, columns + 1), PADDING, matrix.dtype, order="F")
        self.values = self.memory[:rows, :columns]
        self.values[:] = matrix

    def finish(self):
        rows, columns = self.values.shape
        assert (self.memory[rows:] == PADDING).all() and (self.memory[:, columns] == PADDING).all()
        digest.update(self.values.tobytes())
        return self.values


def words(arguments, by_reference=True):
    for argument in arguments:
        if isinstance(argument, Stored):
            yield from words([argument.memory, argument.step], by_reference)
        elif isinstance(argument, str):
            yield ctypes.c_char_p(argument.encode())
        elif isinstance(argument, int):
            yield ctypes.byref(ctypes.c_int(argument)) if by_reference else argument
        elif by_reference or argument.ndim or np.iscomplexobj(argument):
            yield argument.ctypes.data_as(ctypes.c_void_p)
        else:
            yield np.ctypeslib.as_ctypes_type(argument.dtype)(argument)


def lapack(name, *arguments, after_work=None):
    """Returns info. With after_work, it asks for the size of the work space first."""
    info = np.full(1, 5, np.int32)

    def call(*more):
        getattr(LIBRARY, name + "_")(*words([*arguments, *more, info]), 1, 1)

    if after_work is None:
        call()
    else:
        call(best := np.zeros(1, TYPES[name[0]]), -1, *after_work)
        call(work := np.zeros(int(best[0].real), best.dtype), len(work), *after_work)
        assert SPOILED or work[0].real >= 1
    assert SPOILED or info[0] == 0
    digest.update(info.tobytes())


def gemm(kind, a, b, letters=None, beta=None, alpha=None):
    """Of the matrices as the product uses them."""
    letters = letters or [pick(*"NTC") for _ in "ab"]
    undo = {"N": lambda x: x, "T": np.transpose, "C": lambda x: x.conj().T}
    (m, k), n = a.shape, b.shape[1]
    alpha = np.array(pick(1, -1, numbers(kind, 1)[0]) if alpha is None else alpha, TYPES[kind])
    beta = np.array(pick(0, 0, 1, -0.5) if beta is None else beta, TYPES[kind])
    c = numbers(kind, m, n) if beta else np.full((m, n), np.nan, TYPES[kind])
    form = pick("fortran", "columns", "rows")
    layout = np.transpose if form == "rows" else lambda x: x
    left, right, out = (Stored(layout(x)) for x in (undo[letters[0]](a), undo[letters[1]](b), c))
    if np.array_equal(left.values, right.values):
        right = pick(left, right)
    rest = [m, n, k, alpha, left, right, beta, out]
    if form == "fortran":
        getattr(LIBRARY, f"{kind}gemm_")(*words([*letters, *rest]), 1, 1)
    else:
        flags = [101 + (form == "columns"), *(111 + "NTC".index(letter) for letter in letters)]
        getattr(LIBRARY, f"cblas_{kind}gemm")(*flags, *words(rest, False))
    wanted = alpha * times(a, b) + (beta * c if beta else 0)
    expect(layout(out.finish()), wanted, kind, 10 * k)


def side(most=40):
    return int(rng.integers(2, most))


def kernel(kind):
    m, k, n = (pick(side(10), side(), side(300)) for _ in "mkn")
    gemm(kind, spoil(numbers(kind, m, k)), numbers(kind, k, n))


SINGLE_BETAS = itertools.cycle([0, 1])


def tiny(kind):
    m, k, n = (int(rng.integers(1, 16)) for _ in "mkn")
    beta = next(SINGLE_BETAS) if kind == "s" else None
    gemm(kind, numbers(kind, m, k), spoil(numbers(kind, k, n)), beta=beta)


def sparse(kind):
    rows, k = side(70) + 30, side(70) + 30
    few = pick(
        np.eye(rows, k),
        np.eye(rows, k)[rng.permutation(rows)],
        rng.random((rows, k)) < 0.02,
        np.zeros((rows, k)),
    )
    few, dense = (few * numbers(kind, rows, k)).astype(TYPES[kind]), numbers(kind, k, side(90))
    spoil(pick(few, dense))
    gemm(kind, *pick((few, dense), (dense.T, few.T)))


def vector(kind):
    m, k = pick(side(), side(600)), side()
    a, x = spoil(numbers(kind, m, k)), numbers(kind, k, 1)
    gemm(kind, a, x, [pick(*"NTC"), pick(*"NT")])
    gemm(kind, x.T, a.T, [pick(*"NT"), pick(*"NT")])


def gram(kind):
    a = spoil(numbers(kind, side(80), side()))
    letters = pick("NT", "TN", "NC", "CN")
    gemm(kind, a, a.conj().T if "C" in letters else a.T, letters, beta=0, alpha=pick(1, -2))


def triangle(kind):
    n, count = side(), side(6) - 1
    whole = numbers(kind, n, n) / n + 4 * np.eye(n, dtype=TYPES[kind])
    matrix = pick(np.triu(whole), np.tril(whole), np.diag(np.diag(whole)))
    if SPOILED:
        matrix[n // 2, n // 2] = pick(0, np.inf)
    given = numbers(kind, n, count)
    a, b, pivots = Stored(matrix), Stored(given), np.zeros(n, np.int32)
    if solves := pick(True, False):
        lapack(kind + "gesv", n, count, a, pivots, b)
    else:
        lapack(kind + "getrf", n, n, a, pivots)
    factors = a.finish()
    assert SPOILED or list(pivots) == list(range(1, n + 1))
    expect(times(np.tril(factors, -1) + np.eye(n), np.triu(factors)), matrix, kind, 5)
    expect(times(matrix, b.finish()) if solves else given, given, kind, n)


def reals(kind, count):
    return np.zeros(count, np.finfo(TYPES[kind]).dtype)


def expect_orthonormal(vectors, kind):
    expect(times(vectors.conj().T, vectors), np.eye(vectors.shape[1]), kind, max(vectors.shape))


def syevd(kind):
    n, is_complex = side(60), kind in "cz"
    matrix = numbers(kind, n, n)
    matrix = matrix + matrix.conj().T
    rwork = [reals(kind, 3 * n)] * is_complex
    if SPOILED or pick(True, False):
        uplo, values = pick(*"UL"), reals(kind, n)
        matrix[0, 0] = np.nan if SPOILED else matrix[0, 0]
        unread = np.tri(n, k=-1, dtype=bool)
        a = Stored(
            np.where(unread if uplo == "U" else unread.T, np.nan, matrix).astype(matrix.dtype)
        )
        name = kind + ("heev" if is_complex else "syev")
        lapack(name, "V", uplo, n, a, values, after_work=rwork)
        assert SPOILED or (np.diff(values) >= 0).all()
        found = [a.finish()]
    else:
        jobs, values, imaginary = [pick(*"NV") for _ in "lr"], numbers(kind, n), numbers(kind, n)
        sides = [Stored(numbers(kind, n, n)) for _ in jobs]
        parts = [values] if is_complex else [values, imaginary]
        lapack(kind + "geev", *jobs, n, Stored(matrix), *parts, *sides, after_work=rwork)
        expect(values.imag if is_complex else imaginary, 0, kind, n)
        found = [each.finish() for each, job in zip(sides, jobs, strict=True) if job == "V"]
        assert not any(v[np.abs(v).argmax(0), range(n)].imag.any() for v in found)
    expect(np.sum(np.abs(values) ** 2), np.sum(np.abs(matrix) ** 2), kind, n**3)
    for vectors in found:
        expect_orthonormal(vectors, kind)
        expect(times(matrix, vectors), vectors * values, kind, n * n)


def svd(kind, matrix, jobs):
    """One job is gesdd's, and two are gesvd's."""
    (m, n), k = matrix.shape, min(matrix.shape)
    left, right = jobs[0], jobs[-1]
    a, values = Stored(matrix), reals(kind, k)
    u = Stored(numbers(kind, m, m if left == "A" else k))
    vt = Stored(numbers(kind, n if right == "A" else k, n))
    rest = [reals(kind, k * (7 + 5 * max(m, n)))] * (kind in "cz")
    rest += [np.zeros(8 * k, np.int32)] * (len(jobs) == 1)
    name = kind + ("gesvd" if len(jobs) == 2 else "gesdd")
    lapack(name, *jobs, m, n, a, values, u, vt, after_work=rest)
    u = a.finish()[:, :k] if left == "O" else u.finish()
    vt = a.finish()[:k] if right == "O" else vt.finish()
    digest.update(values.tobytes())
    assert SPOILED or (np.diff(values) <= 0).all()
    expect(np.sum(values**2), np.sum(np.abs(matrix) ** 2), kind, m * n * k)
    for job, vectors, image in (left, u, matrix.conj().T), (right, vt.conj().T, matrix):
        if job != "N":
            expect_orthonormal(vectors, kind)
            lengths = np.sqrt((np.abs(times(image, vectors[:, :k])) ** 2).sum(0))
            expect(lengths, values, kind, m * n)
    if "N" not in jobs:
        expect(times(u[:, :k] * values, vt[:k]), matrix, kind, m + n)


def gesdd(kind):
    m = side()
    matrix = numbers(kind, m, int(rng.integers(m // 2 + 1, 2 * m)))
    jobs = [u + v for u, v in itertools.product("ASON", repeat=2) if u + v not in ("OO", "NN")]
    svd(kind, matrix, pick(*jobs))


def least_squares(kind, matrix):
    (m, n), count = matrix.shape, pick(1, 2)
    given, values, rank = numbers(kind, m, count), reals(kind, n), np.zeros(1, np.int32)
    b, rcond = Stored(given), np.array(-1, values.dtype)
    rest = [reals(kind, 20000)] * (kind in "cz") + [np.zeros(2000, np.int32)]
    lapack(kind + "gelsd", m, n, count, Stored(matrix), b, values, rcond, rank, after_work=rest)
    residual = given - times(matrix, b.finish()[:n])
    assert SPOILED or rank[0] == n
    expect(times(matrix.conj().T, residual), 0, kind, m * n)
    expect((np.abs(b.values[n:]) ** 2).sum(0), (np.abs(residual) ** 2).sum(0), kind, m * n)


def tall(kind):
    n = side(20)
    matrix = numbers(kind, n * pick(4, 9, 300), n)
    if SPOILED:
        matrix[:, 0] = matrix[:, 1]
    if pick(True, False):
        least_squares(kind, matrix)
    else:
        svd(kind, pick(matrix, matrix.T), pick("S", "N", *[] if SPOILED else ["SS", "NN", "SN"]))


kinds = "sd" if CASE in ("kernel", "tiny") else "sdcz"
rounds = 400 if CASE == "tiny" else 40
for kind in rounds * kinds:
    globals()[CASE](kind)
print(rounds * len(kinds), digest.hexdigest())
