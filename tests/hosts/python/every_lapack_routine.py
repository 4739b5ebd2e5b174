"""Puts every routine of a LAPACK through one exercise.

Prints a digest of all results, and writes to expected.json what a profiler should have seen for
each label: [routine, calls, FLOPs, repeats], then any further keys of its site.
"""

import argparse
import ctypes
import hashlib
import json
import math
import random
from array import array
from pathlib import Path

from lapack_cases import FLAGS, Case, all_cases
from lapack_library import CONVENTIONS, SETTINGS, Lapack, parameters

SOLVES = ["gesv", "posv", "sysv", "hesv", "gels", "gelsd", "gelss", "gelsy", "qrls"]


class Bench:
    def __init__(self, library, conventions, cases):
        self.library, self.conventions, self.cases = library, conventions, cases
        self.random = random.Random(1).random
        self.digest = hashlib.sha256()
        self.expected = {}
        self.label = getattr(ctypes.CDLL(None), "opscope_label", len)

    def number(self, case, name, row, column, part):
        """Matrices are diagonally dominant, and pivots valid."""
        if name == "jpvt":
            return row + 1 if case.family.startswith("qr") else 0
        if name == "ipiv":
            return row + 1
        if name == "b" and case.family == "sygvx":
            # Near the identity, so that the eigenvalues are near those of a.
            return (row == column and part == 0) + self.random() / 100
        on_diagonal = name in "ab" and row == column and part == 0
        return 10 * (row + 1) * on_diagonal + self.random() / 2

    def inputs(self, case):
        kinds = self.library.kinds(case)
        return {
            name: {
                (row, column, part): self.number(case, name, row, column, part)
                for row in range(shape.rows)
                for column in range(shape.columns)
                for part in range(1 if shape.reads(row, column) == "real" else kinds[name][1])
                if shape.reads(row, column)
            }
            for name, shape in case.arrays().items()
        }

    def call(self, label, case, convention, inputs, *, repeat=False, idle=False, **options):
        self.label(label.encode())
        totals = self.expected.setdefault(label, [case.routine, 0, 0, 0, {}])
        totals[1:4] = totals[1] + 1, totals[2] + case.flops() * (not idle), totals[3] + repeat
        info, stored = self.library.call(case, convention, inputs, **options)
        assert info == 0 or idle, (label, info)
        results = {name: each.results() for name, each in stored.items() if each.shape.kept}
        # Beyond what was found, these hold whatever the library leaves there.
        for name in {"w", "z", "isuppz", "ifail"} & results.keys():
            shape = stored[name].shape
            found = [at for at in results[name] if at[1] * shape.rows + at[0] < shape.kept]
            results[name] = {at: results[name][at] for at in found}
        self.digest.update(repr((info, results)).encode())
        return results

    def expect(self, label, **keys):
        self.expected[label][4].update(keys)


def assert_same_results(first, second, label):
    """In the places that both calls wrote. Padding may change the last bits."""
    for name, numbers in first.items():
        for place in numbers.keys() & second[name].keys():
            close = math.isclose(numbers[place], second[name][place], rel_tol=1e-3, abs_tol=1e-3)
            assert close, f"{label}: the library reads more than the case says, for {name}{place}"


def spellings(bench):
    """Each call, then the same with padding, and with other values in all that is not read."""
    for case in bench.cases:
        kinds = bench.library.kinds(case)
        sizes = {name: array(code).itemsize * parts for name, (code, parts) in kinds.items()}
        kept = sum(shape.kept * sizes[name] for name, shape in case.arrays().items())
        for convention in bench.conventions:
            label, inputs = f"{case.name} {convention}", bench.inputs(case)
            first = bench.call(label, case, convention, inputs, filler=77)
            second = bench.call(label, case, convention, inputs, repeat=True, padding=2, filler=-55)
            assert_same_results(first, second, label)
            bench.expect(label, cache_bytes=kept)


def each_input(bench):
    """Changing any number that is read, or any scalar that is used, makes a new call."""
    for case in bench.cases:
        inputs = bench.inputs(case)
        bench.call(case.name, case, "fortran", inputs)
        for name, values in inputs.items():
            for place, value in values.items():
                changed = value % case.n + 1 if isinstance(value, int) else value + 0.125
                bench.call(case.name, case, "fortran", inputs | {name: values | {place: changed}})
        others = {name: value + 1 for name, value in SETTINGS.items()}
        others |= {"V": {"vl": 4, "vu": 26}}.get(case.flags.get("range"), {})
        for kind, name in parameters(case.routine, "fortran"):
            if name in others and not kind.endswith("*"):
                bench.call(case.name, case, "fortran", inputs, **{name: others[name]})
        if case.flags.get("range") == "I":
            bench.call(case.name, case, "fortran", inputs, il=1, iu=2)


def nothing_to_do(bench):
    """Queries and invalid calls. OpenBLAS complains of the latter, and returns."""
    for case in bench.cases:
        inputs = bench.inputs(case)
        names = [name for kind, name in parameters(case.routine, "fortran") if "*" not in kind]
        wrong = [{name: "?"} for name in case.flags] + [{"n": -1}, {"lda": 1}]
        for scalars in wrong:
            bench.call(case.name, case, "fortran", inputs, idle=True, unreadable=True, **scalars)
        for name in sorted({"lwork", "lrwork", "liwork"} & set(names)):
            bench.call(case.name, case, "fortran", inputs, idle=True, **{name: -1})
        is_eigenproblem = "ev" in case.family or "gv" in case.family
        # Only the library can tell that these are invalid.
        if "lwork" in names and case.family[:2] not in ("he", "sy") or is_eigenproblem:
            bench.call(case.name, case, "fortran", inputs, idle=True, lwork=1)
        place = next(iter(inputs["a"]))
        with_nan = inputs | {"a": inputs["a"] | {place: math.nan}}
        bench.call(case.name, case, "column", with_nan, idle=True)


def same_matrix(bench):
    """One matrix with three right-hand sides, then the last again, then another matrix."""
    for case in bench.cases:
        if case.family in SOLVES:
            inputs = bench.inputs(case)
            for changed in "b", "b", "b", None, "a":
                inputs |= {changed: bench.inputs(case)[changed]} if changed else {}
                bench.call(case.name, case, "fortran", inputs, repeat=not changed)
            bench.expect(case.name, same_matrix=round(2 * case.flops(1) / (5 * case.flops()), 9))


def sorting(bench):
    """What gees does depends on a function of the caller's, which may answer differently."""
    case = Case("d", "gees", {"jobvs": "V", "sort": "S"}, 4, 4)
    inputs, limit = bench.inputs(case), [0]
    signature = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.POINTER(ctypes.c_double)] * 2)
    select = signature(lambda real, _: real[0] > limit[0])
    for threshold in 15, 25:
        limit[0] = threshold
        bench.call(case.name, case, "fortran", inputs, select=select)


def main():
    exercises = {
        f.__name__: f for f in (spellings, each_input, nothing_to_do, same_matrix, sorting)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercise", choices=exercises)
    parser.add_argument("library")
    parser.add_argument("--prefix", default="")
    parser.add_argument("--suffix", default="")
    parser.add_argument("--bits", type=int, default=32)
    parser.add_argument("--conventions", nargs="+", default=CONVENTIONS)
    parser.add_argument("--sizes", nargs=2, type=int, default=[5, 3])
    parser.add_argument("--r", action="store_true", help="R's routines, in place of LAPACK's")
    parser.add_argument("--unguarded", action="store_true", help="for kernels that read ahead")
    options = parser.parse_args()

    families = ({"qrdc2": {}, "qrls": {}}, "d") if options.r else (FLAGS, "sdcz")
    library = Lapack(
        options.library, options.prefix, options.suffix, options.bits, not options.unguarded
    )
    bench = Bench(library, options.conventions, list(all_cases(*options.sizes, *families)))
    exercises[options.exercise](bench)
    print(bench.digest.hexdigest())
    Path("expected.json").write_text(json.dumps(bench.expected))


if __name__ == "__main__":
    main()
