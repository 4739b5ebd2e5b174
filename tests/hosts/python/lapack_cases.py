"""Every LAPACK routine with every combination of flags: what it reads and writes, and its FLOPs.

Written from LAPACK's manual pages and Working Note 41, and sharing nothing with opscope. The order
and types of the arguments come from the installed lapacke.h.
"""

import itertools
from dataclasses import dataclass
from fractions import Fraction as F
from math import ceil

SIZES = ["m", "n", "k", "nrhs"]
TWINS = {"orgqr": "ungqr", "ormqr": "unmqr", "sygvd": "hegvd"}
TWINS |= {"syev": "heev", "syevd": "heevd", "syevr": "heevr", "syevx": "heevx"}
TWINS |= {"sygv": "hegv", "sygvx": "hegvx", "sygst": "hegst"}
UPLO, JOBZ = {"uplo": "UL"}, {"jobz": "NV"}
FLAGS = {
    **dict.fromkeys(["getrf", "gesv", "getri", "geqrf", "geqp3", "orgqr", "gelsd", "gelsy"], {}),
    **dict.fromkeys(
        [
            "potrf",
            "potrs",
            "posv",
            "potri",
            "pocon",
            "sytrf",
            "sytrs",
            "sysv",
            "hetrf",
            "hetrs",
            "hesv",
        ],
        UPLO,
    ),
    "getrs": {"trans": "NTC"},
    "gecon": {"norm": "1I"},
    "trtrs": UPLO | {"trans": "NTC", "diag": "NU"},
    "trtri": UPLO | {"diag": "NU"},
    "ormqr": {"side": "LR", "trans": "N*"},
    "gels": {"trans": "N*"},
    "syev": JOBZ | UPLO,
    "syevd": JOBZ | UPLO,
    "syevr": JOBZ | UPLO | {"range": "AIV"},
    "sygvd": JOBZ | UPLO,
    "geev": {"jobvl": "NV", "jobvr": "NV"},
    "gees": {"jobvs": "NV", "sort": "N"},
    "gesvd": {"jobu": "ASON", "jobvt": "ASON"},
    "gesdd": {"jobz": "ASON"},
    "sygv": JOBZ | UPLO,
    "sygvx": JOBZ | UPLO | {"range": "AIV"},
    "sygst": UPLO,
    "syevx": JOBZ | UPLO | {"range": "AIV"},
    "ggev": {"jobvl": "NV", "jobvr": "NV"},
    "gelss": {},
}
RECTANGULAR = [
    "getrf",
    "geqrf",
    "geqp3",
    "gels",
    "gelsd",
    "gelss",
    "gelsy",
    "gesvd",
    "gesdd",
    "qrdc2",
    "qrls",
]
QZ_VECTORS = {"jobvl": 16, "jobvr": 20}

# R has no header for these.
R_PROTOTYPES = {
    "dqrdc2": "double* a, lapack_int lda, lapack_int m, lapack_int n, double tol, "
    "lapack_int* rank, double* tau, lapack_int* jpvt, double* work",
    "dqrls": "double* a, lapack_int m, lapack_int n, double* b, lapack_int nrhs, double tol, "
    "double* x, double* rsd, double* qty, lapack_int* rank, lapack_int* jpvt, double* tau, "
    "double* work",
}


def nothing(row, column):
    return False


def everything(row, column):
    return True


@dataclass(frozen=True)
class Array:
    """`reads` tells by row and column what is read: True, or "real" for the real part alone."""

    rows: int
    columns: int = 1
    reads: object = nothing
    kept: int = 0  # the elements that a cache would keep; a triangle counts as its square


def output(rows, columns=1):
    return Array(rows, columns, kept=rows * columns)


def given(rows, columns=1, reads=everything):
    return Array(rows, columns, reads)


def replaced(rows, columns=1, reads=everything):
    return Array(rows, columns, reads, rows * columns)


def triangle(uplo, diagonal=True):
    return lambda row, column: diagonal if row == column else (row < column) == (uplo == "U")


@dataclass
class Case:
    precision: str
    family: str
    flags: dict
    m: int
    n: int
    k: int = 2
    nrhs: int = 2

    @property
    def is_complex(self):
        return self.precision in "cz"

    @property
    def routine(self):
        stem = TWINS.get(self.family, self.family) if self.is_complex else self.family
        return self.precision + stem

    @property
    def name(self):
        return f"{self.routine} {self.m}x{self.n} {''.join(self.flags.values())}"

    @property
    def found(self):
        """How many eigenvalues are found. They are near 10, 20, ..., and the range is (5, 25]."""
        return self.n if self.flags.get("range", "A") == "A" else 2

    def arrays(self):
        """By argument name. Those left out are not referenced."""
        for group in self._solving, self._least_squares, self._spectra:
            if arrays := group():
                return arrays

    def _solving(self):
        m, n, uplo = self.m, self.n, self.flags.get("uplo")
        stored = triangle(uplo, self.flags.get("diag") != "U")
        hermitian = triangle(uplo, "real")
        b, pivots, rcond = replaced(n, self.nrhs), output(n), output(1)
        indefinite = replaced(n, n, hermitian if self.family.startswith("he") else stored)
        return {
            "getrf": {"a": replaced(m, n), "ipiv": output(min(m, n))},
            "getrs": {"a": given(n, n), "ipiv": given(n), "b": b},
            "gesv": {"a": replaced(n, n), "ipiv": pivots, "b": b},
            "getri": {"a": replaced(n, n), "ipiv": given(n)},
            "gecon": {"a": given(n, n), "rcond": rcond},
            "potrf": {"a": replaced(n, n, hermitian)},
            "potrs": {"a": given(n, n, stored), "b": b},
            "posv": {"a": replaced(n, n, hermitian), "b": b},
            "potri": {"a": replaced(n, n, stored)},
            "pocon": {"a": given(n, n, stored), "rcond": rcond},
            "sytrf": {"a": indefinite, "ipiv": pivots},
            "sytrs": {"a": given(n, n, stored), "ipiv": given(n), "b": b},
            "sysv": {"a": indefinite, "ipiv": pivots, "b": b},
            "trtrs": {"a": given(n, n, stored), "b": b},
            "trtri": {"a": replaced(n, n, stored)},
        }.get(self.family.replace("he", "sy"))

    def _least_squares(self):
        m, n, k, nrhs = self.m, self.n, self.k, self.nrhs
        short, known = min(m, n), m if self.flags.get("trans", "N") == "N" else n
        b = replaced(max(m, n), nrhs, lambda row, column: row < known)
        order = m if self.flags.get("side", "L") == "L" else n
        pivoted = {"a": replaced(m, n), "jpvt": replaced(n)}
        linpack = pivoted | {"tau": output(n), "rank": output(1)}
        fit = {"b": given(m, nrhs), "x": output(n, nrhs)}
        spectrum = {"s": output(short), "rank": output(1)}

        def reflectors(row, column):
            return row > column and column < k

        return {
            "geqrf": {"a": replaced(m, n), "tau": output(short)},
            "geqp3": pivoted | {"tau": output(short)},
            "orgqr": {"a": replaced(m, n, reflectors), "tau": given(k)},
            "ormqr": {"a": given(order, k, reflectors), "tau": given(k), "c": replaced(m, n)},
            "gels": {"a": replaced(m, n), "b": b},
            "gelsd": {"a": given(m, n), "b": b} | spectrum,
            "gelss": {"a": Array(m, n, everything, short * n), "b": b} | spectrum,
            "gelsy": pivoted | {"b": b, "rank": output(1)},
            "qrdc2": linpack,
            "qrls": linpack | fit | {"rsd": output(m, nrhs), "qty": output(m, nrhs)},
        }.get(self.family)

    def _spectra(self):
        m, n, flags = self.m, self.n, self.flags
        hermitian = triangle(flags.get("uplo"), "real")
        vectors = flags.get("jobz") == "V"
        values = dict.fromkeys(["w"] if self.is_complex else ["wr", "wi"], output(n))
        wanted = {name[3:]: output(n, n) for name, job in flags.items() if job == "V"}
        if self.family == "geev":
            return {"a": given(n, n)} | values | wanted
        if self.family == "gees":
            return {"a": replaced(n, n), "sdim": output(1)} | values | wanted
        if self.family == "ggev":
            names = ["alpha", "beta"] if self.is_complex else ["alphar", "alphai", "beta"]
            return {"a": given(n, n), "b": given(n, n)} | dict.fromkeys(names, output(n)) | wanted
        if self.family == "sygst":
            return {"a": replaced(n, n, hermitian), "b": given(n, n, triangle(flags["uplo"]))}
        definite = {"b": replaced(n, n, hermitian)} if self.family.startswith("sygv") else {}
        if "range" in flags:
            arrays = {"a": given(n, n, hermitian), "m": output(1), "w": Array(n, kept=self.found)}
            supports = 2 * n if vectors and flags["range"] == "A" else 0
            if self.family == "syevr":
                arrays["isuppz"] = Array(2 * n, kept=supports)
            else:
                arrays["ifail"] = Array(n, kept=self.found * vectors)
            return arrays | definite | {"z": Array(n, n, kept=n * self.found * vectors)}
        if self.family.startswith("sy"):
            return {"a": Array(n, n, hermitian, n * n * vectors), "w": output(n)} | definite
        short, (left, right) = min(m, n), self.singular_jobs()
        in_place = m * short * (left == "O") + short * n * (right == "O")
        arrays = {"a": Array(m, n, everything, in_place), "s": output(short)}
        if left in "AS":
            arrays["u"] = output(m, m if left == "A" else short)
        if right in "AS":
            arrays["vt"] = output(n if right == "A" else short, n)
        return arrays

    def singular_jobs(self):
        job = self.flags.get("jobz")
        if job == "O":
            return "OS" if self.m >= self.n else "SO"
        return job * 2 if job else self.flags["jobu"] + self.flags["jobvt"]

    def steps(self):
        """The (multiplications, additions) of each step. A solve's factorization comes first."""
        m, n, k, r = (F(getattr(self, size)) for size in SIZES)
        long, short = max(m, n), min(m, n)

        def nominal(flops):
            return ceil(flops / 2), ceil(flops / 2)

        def qr(m, n):
            if m > n:
                cube = m * n**2 - n**3 / 3 + n**2 / 2
                return cube + m * n + 23 * n / 6, cube + 5 * n / 6
            cube = n * m**2 - m**3 / 3 - m**2 / 2
            return cube + 2 * n * m + 23 * m / 6, cube + n * m + 5 * m / 6

        def solves(count):
            return count * n * (n + 1) / 2, count * n * (n - 1) / 2

        cube = long * short**2 / 2 - short**3 / 6
        lu = cube + m * n / 2 - short**2 / 2 + 2 * short / 3, cube - m * n / 2 + short / 6
        lu_solve = r * n**2, r * n * (n - 1)
        cholesky = n**3 / 6 + n**2 / 2 + n / 3, n**3 / 6 - n / 6
        ldl = n**3 / 6 + n**2 / 2 + 10 * n / 3, n**3 / 6 - n / 6
        fit = [r * (2 * m * n - short**2 / 2 + linear * short / 2) for linear in (5, 1)]
        form = 2 * m * n * k - (m + n) * k**2 + 2 * k**3 / 3
        left, right = 2 * n * m * k - n * k**2 + n * k, 2 * n * m * k - m * k**2 + m * k
        applied = {"L": (left + n * k, left), "R": (right + n * k - k**2 / 2 + k / 2, right)}
        vectors = self.found * (self.flags.get("jobz") == "V")
        symmetric = nominal(4 * n**3 / 3 + 23 * n**2 * vectors / 3)
        definite = [cholesky, nominal(n**3), symmetric, solves(vectors)]
        sides = [cubes for job, cubes in QZ_VECTORS.items() if self.flags.get(job) == "V"]
        general = nominal((25 if "V" in self.flags.values() else 10) * n**3)
        singular = nominal(4 * long * short**2 - 4 * short**3 / 3)
        if self.family in ("gesvd", "gesdd") and self.singular_jobs() != "NN":
            if self.singular_jobs()[m < n] == "A":
                return [nominal(4 * long**2 * short + 22 * short**3)]
            return [nominal(6 * long * short**2 + 20 * short**3)]
        return {
            "getrf": [lu],
            "getrs": [lu_solve],
            "gesv": [lu, lu_solve],
            "getri": [
                (2 * n**3 / 3 + n**2 / 2 + 5 * n / 6, 2 * n**3 / 3 - 3 * n**2 / 2 + 5 * n / 6)
            ],
            "gecon": [(5 * n**2, 5 * n * (n - 1))],
            "potrf": [cholesky],
            "potrs": [solves(2 * r)],
            "posv": [cholesky, solves(2 * r)],
            "potri": [(n**3 / 3 + n**2 + 2 * n / 3, n**3 / 3 - n**2 / 2 + n / 6)],
            "pocon": [solves(10)],
            "sytrf": [ldl],
            "sytrs": [solves(2 * r)],
            "sysv": [ldl, solves(2 * r)],
            "trtrs": [solves(r)],
            "trtri": [(n**3 / 6 + n**2 / 2 + n / 3, n**3 / 6 - n**2 / 2 + n / 3)],
            **dict.fromkeys(["geqrf", "geqp3", "qrdc2"], [qr(m, n)]),
            "orgqr": [(form + 2 * n * k - k**2 - 5 * k / 3, form + n * k - m * k + k / 3)],
            "ormqr": [applied[self.flags.get("side", "L")]],
            "gels": [qr(long, short), fit],
            **dict.fromkeys(["gelsd", "gelss"], [singular, nominal(4 * m * n * r)]),
            **dict.fromkeys(["gelsy", "qrls"], [qr(m, n), fit]),
            **dict.fromkeys(["syev", "syevd", "syevr", "syevx"], [symmetric]),
            **dict.fromkeys(["sygv", "sygvd", "sygvx"], definite),
            "sygst": [nominal(n**3)],
            "ggev": [nominal((30 + sum(sides)) * n**3)],
            **dict.fromkeys(["geev", "gees"], [general]),
            **dict.fromkeys(["gesvd", "gesdd"], [singular]),
        }[self.family.replace("he", "sy")]

    def flops(self, steps=None):
        per_product, per_sum = (6, 2) if self.is_complex else (1, 1)
        total = sum(
            per_product * products + per_sum * sums for products, sums in self.steps()[:steps]
        )
        assert total == int(total)
        return int(total)


def all_cases(long=5, short=3, flags_by_family=FLAGS, precisions="sdcz"):
    for family, choices in flags_by_family.items():
        sizes = [(long, short), (short, long)] if family in RECTANGULAR else [(long, long)]
        sizes = [(long, short)] if family in ("orgqr", "ormqr") else sizes
        for precision in "cz" if family.startswith("he") else precisions:
            adjoint = "C" if precision in "cz" else "T"
            for (m, n), values in itertools.product(sizes, itertools.product(*choices.values())):
                if values != ("O", "O"):
                    letters = [value.replace("*", adjoint) for value in values]
                    yield Case(precision, family, dict(zip(choices, letters, strict=True)), m, n)
