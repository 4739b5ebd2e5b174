"""Calls a BLAS in any spelling, through its own handle."""

import ctypes
from ctypes import byref, c_double, c_float, c_int, c_int32, c_int64, c_size_t, c_void_p

from blas_cases import SIGNATURES

INVALID_FLAG = "?"
CBLAS_LAYOUTS = {"row": 101, "column": 102}
_CBLAS_FLAGS = {
    "tran": {"N": 111, "T": 112, "C": 113, "R": 114},
    "uplo": {"U": 121, "L": 122},
    "diag": {"N": 131, "U": 132},
    "side": {"L": 141, "R": 142},
}

# MKL's further names for the same functions.
ALIASES = {
    "none": lambda name: name,
    "bare": lambda name: name.rstrip("_"),
    "upper": lambda name: name.rstrip("_").upper(),
    "index64": lambda name: name.rstrip("_") + "_64",
}


def cblas_flag(name, value):
    return 99 if value == INVALID_FLAG else _CBLAS_FLAGS[name[:4]][value]


def real_type(case):
    return c_float if case.precision in "sc" else c_double


class Library:
    def __init__(self, path, prefix, suffix, bits, dirty_slots=False, alias="none"):
        self.blas = ctypes.CDLL(path)
        self.scope = ctypes.CDLL(None)
        self.prefix, self.suffix = prefix, suffix
        self.integer = c_int64 if bits == 64 else c_int32
        self.dirty_slots = dirty_slots
        self.respell = ALIASES[alias]

    def find(self, name):
        return getattr(self.blas, self.respell(self.prefix + name + self.suffix), None)

    def label(self, text):
        if hasattr(self.scope, "opscope_label"):
            self.scope.opscope_label(text.encode())

    def call(self, case, operands, alpha=0.75, beta=0.0):
        """Each operand has an address and a stride."""
        _, sizes, others = SIGNATURES[case.family]
        fortran = case.layout == "fortran"
        scalars = {"alpha": complex(alpha), "beta": complex(beta)}

        def passed(value):
            if fortran:
                return byref(value)
            if self.dirty_slots and isinstance(value, c_int32):
                # The ABI leaves the upper half of a 32-bit argument's slot undefined.
                return c_int64(0x5A5A5A5A << 32 | value.value & 0xFFFFFFFF)
            return value

        if fortran:
            arguments = [flag.encode() for flag in case.flags.values()]
        else:
            arguments = [c_int(CBLAS_LAYOUTS[case.layout])]
            arguments += [c_int(cblas_flag(*flag)) for flag in case.flags.items()]
        arguments += [passed(self.integer(getattr(case, size))) for size in sizes.split()]
        for name in others.split():
            if name in operands:
                operand = operands[name]
                arguments += [c_void_p(operand.address), passed(self.integer(operand.stride))]
            elif case.scalar_is_complex(name):
                arguments.append((real_type(case) * 2)(scalars[name].real, scalars[name].imag))
            else:
                arguments.append(passed(real_type(case)(scalars[name].real)))
        if fortran:
            arguments += [c_size_t(1)] * len(case.flags)
        self.find(f"{case.routine}_" if fortran else f"cblas_{case.routine}")(*arguments)

    def call_batch(self, groups, alpha=0.75):
        """Each group is a gemm case and its members' operands. Loops where there is no batch."""
        cases = [case for case, _ in groups]
        batch = self.find(f"cblas_{cases[0].routine}_batch")
        if not batch:
            for case, members in groups:
                for operands in members:
                    self.call(case, operands, alpha)
            return

        def vector(kind, values):
            values = list(values)
            return (kind * len(values))(*values)

        def scalar(value):
            parts = [value, 0] if cases[0].is_complex else [value]
            return vector(real_type(cases[0]), parts * len(groups))

        def operand(name):
            addresses = (each[name].address for _, members in groups for each in members)
            strides = (members[0][name].stride for _, members in groups)
            return vector(c_void_p, addresses), vector(self.integer, strides)

        batch(
            c_int(CBLAS_LAYOUTS[cases[0].layout]),
            *(vector(c_int, (cblas_flag(f, c.flags[f]) for c in cases)) for f in cases[0].flags),
            *(vector(self.integer, (getattr(case, size) for case in cases)) for size in "mnk"),
            scalar(alpha),
            *operand("a"),
            *operand("b"),
            scalar(0),
            *operand("c"),
            self.integer(len(groups)),
            vector(self.integer, (len(members) for _, members in groups)),
        )
