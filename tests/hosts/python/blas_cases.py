"""Every routine with every combination of flags: its arguments, what it reads, and its FLOPs.

Written from the BLAS specification and LAPACK Working Note 41, and sharing nothing with opscope.
"""

import itertools
from dataclasses import dataclass

LAYOUTS = ("fortran", "column", "row")

# Flags, sizes and the remaining arguments, in the order of the Fortran interface.
SIGNATURES = {
    "gemm": ("transa transb", "m n k", "alpha a b beta c"),
    "symm": ("side uplo", "m n", "alpha a b beta c"),
    "hemm": ("side uplo", "m n", "alpha a b beta c"),
    "syrk": ("uplo trans", "n k", "alpha a beta c"),
    "herk": ("uplo trans", "n k", "alpha a beta c"),
    "syr2k": ("uplo trans", "n k", "alpha a b beta c"),
    "her2k": ("uplo trans", "n k", "alpha a b beta c"),
    "trmm": ("side uplo trans diag", "m n", "alpha a b"),
    "trsm": ("side uplo trans diag", "m n", "alpha a b"),
    "gemv": ("trans", "m n", "alpha a x beta y"),
    "symv": ("uplo", "n", "alpha a x beta y"),
    "hemv": ("uplo", "n", "alpha a x beta y"),
    "trmv": ("uplo trans diag", "n", "a x"),
    "trsv": ("uplo trans diag", "n", "a x"),
    "ger": ("", "m n", "alpha x y a"),
    "geru": ("", "m n", "alpha x y a"),
    "gerc": ("", "m n", "alpha x y a"),
}

# Complex symv is part of LAPACK, and has no CBLAS name.
PRECISIONS = {"symv": "sd", "ger": "sd", "geru": "cz", "gerc": "cz"}


@dataclass(frozen=True)
class Shape:
    """A stored operand. A vector has one column."""

    rows: int
    columns: int
    triangle: str = ""
    diagonal: str = "read"  # or "unit", or "real"
    vector: bool = False
    read: bool = True
    written: bool = False


@dataclass
class Case:
    precision: str
    family: str
    layout: str
    flags: dict
    m: int
    n: int
    k: int

    @property
    def routine(self):
        return self.precision + self.family

    @property
    def name(self):
        return f"{self.routine} {self.layout} {''.join(self.flags.values())}"

    @property
    def is_complex(self):
        return self.precision in "cz"

    @property
    def has_alpha(self):
        return "alpha" in SIGNATURES[self.family][2]

    def scalar_is_complex(self, scalar):
        real = self.family == "herk" or (self.family, scalar) == ("her2k", "beta")
        return self.is_complex and not real

    def shapes(self):
        """The operands by argument name."""
        m, n, k = self.m, self.n, self.k
        flags = {name: value.upper() for name, value in self.flags.items()}

        def stored(flag, rows, columns):
            return (rows, columns) if flags[flag] in "NR" else (columns, rows)

        result = Shape(m, n, read=False, written=True)
        if self.family == "gemm":
            a, b = Shape(*stored("transa", m, k)), Shape(*stored("transb", k, n))
            return {"a": a, "b": b, "c": result}
        if self.family == "gemv":
            outputs, inputs = stored("trans", m, n)
            y = Shape(outputs, 1, vector=True, read=False, written=True)
            return {"a": Shape(m, n), "x": Shape(inputs, 1, vector=True), "y": y}
        if self.family.startswith("ger"):
            x, y = Shape(m, 1, vector=True), Shape(n, 1, vector=True)
            return {"x": x, "y": y, "a": Shape(m, n, written=True)}
        if self.family in ("trmv", "trsv"):
            a = Shape(n, n, flags["uplo"], "unit" if flags["diag"] == "U" else "read")
            return {"a": a, "x": Shape(n, 1, vector=True, written=True)}
        if self.family in ("symv", "hemv"):
            a = Shape(n, n, flags["uplo"], "real" if self.family == "hemv" else "read")
            y = Shape(n, 1, vector=True, read=False, written=True)
            return {"a": a, "x": Shape(n, 1, vector=True), "y": y}
        if "side" in flags:
            order = m if flags["side"] == "L" else n
            if "diag" in flags:
                a = Shape(order, order, flags["uplo"], "unit" if flags["diag"] == "U" else "read")
                return {"a": a, "b": Shape(m, n, written=True)}
            a = Shape(order, order, flags["uplo"], "real" if self.family == "hemm" else "read")
            return {"a": a, "b": Shape(m, n), "c": result}
        factor = Shape(*stored("trans", n, k))
        factors = {"a": factor, "b": factor} if self.family.endswith("2k") else {"a": factor}
        return factors | {"c": Shape(n, n, flags["uplo"], read=False, written=True)}

    def flops(self):
        """A complex multiplication counts 6 and a complex addition 2."""
        m, n, k = self.m, self.n, self.k
        order, other = (m, n) if self.flags.get("side", "L").upper() == "L" else (n, m)
        if self.family == "gemm":
            products = sums = m * n * k
        elif self.family in ("gemv", "ger", "geru", "gerc"):
            products = sums = m * n
        elif self.family in ("symv", "hemv"):
            products = sums = n * n
        elif self.family in ("trmv", "trsv"):
            products, sums = n * (n + 1) // 2, n * (n - 1) // 2
        elif self.family in ("symm", "hemm"):
            products = sums = order * order * other
        elif self.family in ("syrk", "herk"):
            products = sums = k * n * (n + 1) // 2
        elif self.family in ("syr2k", "her2k"):
            products, sums = k * n * n, k * n * n + n
        else:
            products = other * order * (order + 1) // 2
            sums = other * order * (order - 1) // 2
        return 6 * products + 2 * sums if self.is_complex else products + sums


def flag_values(precision, family, flag):
    if not flag.startswith("trans"):
        return {"side": "LR", "uplo": "UL", "diag": "NU"}[flag]
    if family in ("herk", "her2k"):
        return "NC"
    return "NT" if family in ("syrk", "syr2k") and precision in "cz" else "NTC"


def all_cases(m, n, k, layouts=LAYOUTS):
    for family, (flag_names, _, _) in SIGNATURES.items():
        names = flag_names.split()
        for precision in PRECISIONS.get(family, "cz" if family.startswith("he") else "sdcz"):
            choices = [flag_values(precision, family, name) for name in names]
            for layout, values in itertools.product(layouts, itertools.product(*choices)):
                flags = dict(zip(names, values, strict=True))
                yield Case(precision, family, layout, flags, m, n, k)
