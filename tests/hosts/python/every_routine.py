"""Puts every routine of a BLAS through one exercise.

Prints a digest of all results, and writes to expected.json what a profiler should have seen:
[routine, calls, FLOPs, repeats] for each label.
"""

import argparse
import hashlib
import json
import random
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from blas_cases import LAYOUTS, SIGNATURES, all_cases
from blas_library import ALIASES, INVALID_FLAG, Library
from blas_memory import FORBIDDEN, PLACEMENTS, Operand


class Bench:
    def __init__(self, library, layouts):
        self.library, self.layouts = library, layouts
        self.random = random.Random(1).random
        self.digest = hashlib.sha256()
        self.expected = {}

    def cases(self, m=3, n=4, k=2):
        return all_cases(m, n, k, self.layouts)

    def operands(self, case):
        return {name: Operand(case, shape, self.random) for name, shape in case.shapes().items()}

    def place(self, operands, placement="padded", guarded=False):
        for operand in operands.values():
            operand.place(placement, int(self.random() * 256), guarded)
        return operands

    def expect(self, label, case, flops, repeat):
        self.library.label(label)
        totals = self.expected.setdefault(label, [case.routine, 0, 0, 0])
        totals[1:] = totals[1] + 1, totals[2] + flops, totals[3] + repeat

    def absorb(self, operands):
        for operand in operands.values():
            if isinstance(operand, Operand) and operand.shape.written:
                self.digest.update(operand.load())
                operand.store()

    def call(self, label, case, operands, *, repeat=False, idle=False, **scalars):
        self.expect(label, case, 0 if idle else case.flops(), repeat)
        self.library.call(case, operands, **scalars)
        self.absorb(operands)


def spellings(bench):
    """Each product, then the same with other strides, other padding and beta = 1."""
    for case in bench.cases(5, 7, 3):
        operands = bench.operands(case)
        bench.call(case.name, case, bench.place(operands, "tight"))
        bench.call(case.name, case, bench.place(operands, "padded"), repeat=True, beta=1)


def guard_pages(bench, sizes=(3, 4, 2), placements=PLACEMENTS):
    """The same values in each placement, with all else inaccessible and inputs read-only."""
    for case in bench.cases(*sizes):
        operands = bench.operands(case)
        for placement in placements:
            bench.place(operands, placement, guarded=True)
            bench.call(case.name, case, operands, repeat=placement != placements[0])


def large_guard_pages(bench):
    """Large enough for vector loops and for every sketch."""
    guard_pages(bench, (17, 35, 19), ("tight", "diagonal"))


def each_element(bench):
    """Changing any number that BLAS reads makes a new product, and changing the others does not."""
    for case in bench.cases():
        operands = bench.place(bench.operands(case))
        bench.call(f"{case.name}: read", case, operands)
        for operand in operands.values():
            for line, index in operand.positions(read=True):
                value = operand.lines[line][index]
                operand.lines[line][index] += 0.25
                operand.store()
                bench.call(f"{case.name}: read", case, operands)
                operand.lines[line][index] = value
            for line, index in operand.positions(read=False):
                operand.lines[line][index] = float("nan")
            operand.store()
        bench.call(f"{case.name}: unread", case, bench.place(operands), repeat=True)


def each_flag(bench):
    """On the same memory, other flags or another alpha make a new product; a spelling does not."""
    matrices = {}
    for case in all_cases(4, 4, 4, ["fortran"]):
        if not case.is_complex and "C" in case.flags.values():
            continue
        if case.routine not in matrices:
            whole = {
                name: Operand(case, replace(shape, triangle="", diagonal="read"), bench.random)
                for name, shape in case.shapes().items()
            }
            matrices[case.routine] = bench.place(whole)
        operands = matrices[case.routine]
        lower_case = {name: flag.lower() for name, flag in case.flags.items()}
        bench.call(case.name, case, operands)
        bench.call(case.name, case, operands, alpha=0.5, repeat=not case.has_alpha)
        if case.has_alpha and case.scalar_is_complex("alpha"):
            bench.call(case.name, case, operands, alpha=0.5 + 1j)
        bench.call(f"{case.name}: lower", replace(case, flags=lower_case), operands, repeat=True)
        bench.call(f"{case.name}: cblas", replace(case, layout="column"), operands, repeat=True)


def unreadable(operands, names, address=FORBIDDEN):
    stand_ins = {n: SimpleNamespace(address=address, stride=operands[n].stride) for n in names}
    return operands | stand_ins


def nothing_to_do(bench):
    """Empty calls touch nothing; with alpha = 0 or k = 0 the factors may be NULL. Each twice."""
    for case in list(bench.cases()) * 2:
        operands = bench.place(bench.operands(case), "after")
        sizes = SIGNATURES[case.family][1].split()
        factors = [name for name, operand in operands.items() if not operand.shape.written]
        # Netlib's wrapper conjugates copies of x and y before it looks at anything else.
        conjugates = case.flags.get("trans") == "C" or case.family in ("hemv", "gerc")
        if case.layout == "row" and conjugates and "x" in operands:
            continue
        for size in sizes:
            absent = unreadable(operands, *((factors, None) if size == "k" else (operands,)))
            bench.call(case.name, replace(case, **{size: 0}), absent, idle=True)
        if case.has_alpha:
            bench.call(case.name, case, unreadable(operands, factors, None), idle=True, alpha=0)


def invalid(bench):
    """Each argument wrong in turn, with no operand readable. OpenBLAS complains and returns."""
    for case in bench.cases():
        operands = bench.place(bench.operands(case), "tight")
        absent = unreadable(operands, operands)
        for flag in case.flags:
            wrong = replace(case, flags=case.flags | {flag: INVALID_FLAG})
            bench.call(case.name, wrong, absent, idle=True)
        for size in SIGNATURES[case.family][1].split():
            bench.call(case.name, replace(case, **{size: -1}), absent, idle=True)
        for name, operand in operands.items():
            short = SimpleNamespace(address=FORBIDDEN, stride=operand.stride - 1)
            bench.call(case.name, case, absent | {name: short}, idle=True)


def conjugate_only(bench):
    """OpenBLAS's extension: conjugation without transposition, as 'R' or CblasConjNoTrans."""
    for case in bench.cases():
        if case.family in ("gemm", "gemv", "trmm", "trsm") and case.is_complex:
            flag = "transa" if case.family == "gemm" else "trans"
            if case.flags[flag] == "N":
                operands = bench.place(bench.operands(case))
                conjugated = replace(case, flags=case.flags | {flag: "R"})
                bench.call(case.name, case, operands)
                bench.call(case.name, conjugated, operands)
                bench.call(case.name, conjugated, operands, repeat=True)


def batches(bench, sizes=(3, 4, 2), transposes="NTC"):
    """Two groups, of 3 and 2 members, of which one repeats; then the whole batch again."""
    for case in bench.cases(*sizes):
        if case.family != "gemm" or case.layout == "fortran":
            continue
        if not set(case.flags.values()) <= set(transposes):
            continue
        other = replace(case, m=case.m + 2, k=case.k + 4, flags={"transa": "T", "transb": "N"})
        first, second = ([bench.place(bench.operands(c)) for _ in range(2)] for c in (case, other))
        first.append(first[0] | {"c": bench.place(bench.operands(case))["c"]})
        groups = [(case, first), (other, second)]
        for again in (False, True):
            for shape, members in groups:
                for operands in members:
                    bench.expect(case.name, case, shape.flops(), again or operands is first[2])
            bench.library.call_batch(groups)
            for operands in first + second:
                bench.absorb(operands)


def large_batches(bench):
    """OpenBLAS's own batch routine (0.3.29, 0.3.34) crashes on small members."""
    batches(bench, (101, 102, 103), "N")


EXERCISES = (
    spellings,
    guard_pages,
    large_guard_pages,
    each_element,
    each_flag,
    nothing_to_do,
    invalid,
    conjugate_only,
    batches,
    large_batches,
)


def main():
    exercises = {exercise.__name__: exercise for exercise in EXERCISES}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercise", choices=exercises)
    parser.add_argument("library")
    parser.add_argument("--prefix", default="")
    parser.add_argument("--suffix", default="")
    parser.add_argument("--bits", type=int, default=32)
    parser.add_argument("--layouts", nargs="+", default=LAYOUTS)
    parser.add_argument("--dirty-slots", action="store_true")
    parser.add_argument("--alias", choices=ALIASES, default="none")
    options = parser.parse_args()

    library = Library(
        options.library,
        options.prefix,
        options.suffix,
        options.bits,
        options.dirty_slots,
        options.alias,
    )
    bench = Bench(library, options.layouts)
    exercises[options.exercise](bench)
    print(bench.digest.hexdigest())
    Path("expected.json").write_text(json.dumps(bench.expected))


if __name__ == "__main__":
    main()
