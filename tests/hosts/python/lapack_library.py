"""Calls a LAPACK in any spelling, with each array ending at a page that cannot be touched."""

import ctypes
import functools
import mmap
import re
from array import array
from ctypes import byref, c_char, c_double, c_float, c_int, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path

from blas_memory import FORBIDDEN, PAGE, PROT_NONE, address_of, protect
from lapack_cases import R_PROTOTYPES, SIZES

HEADER = Path("/usr/include/lapacke.h")
CONVENTIONS = ("fortran", "column", "row", "column work", "row work")
WORK_ELEMENTS = 8192
SETTINGS = {"anorm": 90, "rcond": 0.001, "tol": 1e-7, "abstol": 0, "itype": 1}
RANGES = {"V": {"vl": 5, "vu": 25}, "I": {"il": 2, "iu": 3}}


@functools.cache
def prototypes():
    return dict(re.findall(r"lapack_int LAPACKE_(\w+)\(([^)]*)\)", HEADER.read_text()))


@functools.cache
def parameters(routine, convention):
    """(type, name) for each, without the layout. Fortran's are those of LAPACKE's lower level."""
    name = routine if convention in ("column", "row") else f"{routine}_work"
    listed = R_PROTOTYPES.get(routine) or prototypes()[name]
    pairs = [part.replace("const", "").rsplit(None, 1) for part in listed.split(",")]
    return [(kind.strip(), name) for kind, name in pairs if name != "matrix_layout"]


class Stored:
    """One array in memory. `values` has the numbers that are read, by row, column and part."""

    def __init__(self, shape, code, parts, values, row_major, padding, filler):
        self.shape, self.parts, self.row_major = shape, parts, row_major
        lines, length = (shape.rows, shape.columns)[:: 1 if row_major else -1]
        self.leading = length + padding
        numbers = array(code, [filler] * ((lines - 1) * self.leading + length) * parts)
        for (row, column, part), value in values.items():
            numbers[self.index(row, column) + part] = value
        self.code, self.size = code, len(numbers) * numbers.itemsize
        self.end = -(-self.size // PAGE) * PAGE
        self.mapping = mmap.mmap(-1, self.end + PAGE)
        self.mapping[self.end - self.size : self.end] = numbers.tobytes()
        self.address = address_of(self.mapping) + self.end - self.size
        self.filler = array(code, [filler])[0]

    def guard(self):
        protect(self.address + self.size, PAGE, PROT_NONE)

    def index(self, row, column):
        line, offset = (row, column) if self.row_major else (column, row)
        return (line * self.leading + offset) * self.parts

    def results(self):
        """The numbers that are no longer the filler, by place."""
        numbers = array(self.code, self.mapping[self.end - self.size : self.end])
        return {
            (row, column, part): numbers[self.index(row, column) + part]
            for row in range(self.shape.rows)
            for column in range(self.shape.columns)
            for part in range(self.parts)
            if numbers[self.index(row, column) + part] != self.filler
        }


class Lapack:
    def __init__(self, path, prefix, suffix, bits, guarded):
        self.library, self.prefix, self.suffix = ctypes.CDLL(path), prefix, suffix
        self.integer, self.integer_code = (c_int64, "q") if bits == 64 else (c_int32, "i")
        self.guarded, self.work = guarded, {}

    def element(self, kind):
        """The array module's code, and the numbers in an element."""
        code = self.integer_code if "int" in kind else "f" if "float" in kind else "d"
        return code, 1 + ("complex" in kind)

    def kinds(self, case):
        return {name: self.element(kind) for kind, name in parameters(case.routine, "fortran")}

    def _function(self, routine, convention):
        name = f"LAPACKE_{routine}" + "_work" * convention.endswith("work")
        name = f"{routine}_" if convention == "fortran" else name
        return getattr(self.library, self.prefix + name + self.suffix)

    def _work(self, name, filler):
        space = self.work.setdefault(name, (c_double * (2 * WORK_ELEMENTS))())
        space[0] = space[1] = filler
        return space

    def call(self, case, convention, inputs, *, padding=0, filler=0, unreadable=False, **scalars):
        """Returns info and the arrays. `inputs` has each array's values; `scalars` override."""
        fortran, shapes = convention == "fortran", case.arrays()
        listed = parameters(case.routine, convention)
        stored = {}
        for kind, name in listed:
            if name in shapes and kind.endswith("*"):
                has_leading = any(other == f"ld{name}" for _, other in listed)
                layout = has_leading and convention.startswith("row"), padding * has_leading
                values = inputs.get(name, {})
                stored[name] = Stored(shapes[name], *self.element(kind), values, *layout, filler)
                if self.guarded:
                    stored[name].guard()
        known = {size: getattr(case, size) for size in SIZES} | SETTINGS | case.flags
        known |= RANGES.get(case.flags.get("range"), {})
        known |= {f"ld{name}": each.leading for name, each in stored.items()} | scalars

        def scalar(kind, name):
            if name.startswith("l"):
                value = known.get(name, WORK_ELEMENTS if name.endswith("work") else case.m + case.n)
            elif name not in known and fortran and self.guarded:
                return c_void_p(FORBIDDEN)  # a bound of another range than the one asked for
            else:
                value = known.get(name, filler)
            types = {"char": c_char, "float": c_float, "double": c_double}
            value = types.get(kind, self.integer)(value.encode() if kind == "char" else value)
            return byref(value) if fortran else value

        def argument(kind, name):
            if name in stored and kind.endswith("*"):
                return c_void_p(FORBIDDEN if unreadable else stored[name].address)
            if kind.endswith("*"):
                return self._work(name, filler)
            return scalars.get(name) if name == "select" else scalar(kind, name)

        arguments = [argument(*parameter) for parameter in listed]
        function, info = self._function(case.routine, convention), self.integer(0)
        if not fortran:
            return function(c_int(101 if "row" in convention else 102), *arguments), stored
        arguments += [] if case.routine in R_PROTOTYPES else [byref(info)]
        function(*arguments, *[c_size_t(1)] * len(case.flags))
        return info.value, stored
