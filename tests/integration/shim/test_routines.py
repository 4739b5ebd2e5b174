"""Every routine, in each spelling and layout, on real libraries."""

import textwrap

import pytest

from harness import SYSTEM_LIBRARIES, SYSTEM_PYTHON, mine, need_file, profile, run_shimmed
from host_checks import BLAS_NAMES, blas_file, check_every_routine, figures, library

EVERY_SKETCH = {"OPSCOPE_SKETCH": "all"}


@pytest.mark.parametrize("name", BLAS_NAMES)
def test_each_call_counts_once_with_its_flops_and_repeats(name):
    check_every_routine("spellings", blas_file(name))


def test_plain_names_with_64_bit_integers():
    blas = need_file(SYSTEM_LIBRARIES / "libopenblas64.so.0", "libopenblas64-0-pthread")
    check_every_routine("spellings", blas, "--bits", "64")


def test_garbage_above_32_bit_integers():
    check_every_routine("spellings", blas_file("openblas"), "--dirty-slots")


def test_cblas_without_a_fortran_interface():
    blas = need_file(SYSTEM_LIBRARIES / "libgslcblas.so.0", "libgsl-dev")
    check_every_routine("spellings", blas, "--layouts", "row", "column")


# Netlib, because optimized kernels themselves read past the end of an operand.
@pytest.mark.parametrize("exercise", ["guard_pages", "large_guard_pages", "nothing_to_do"])
def test_nothing_is_read_that_blas_does_not_read(exercise):
    check_every_routine(exercise, blas_file("netlib"), env=EVERY_SKETCH)


def test_invalid_calls_are_forwarded_unread():
    check_every_routine("invalid", blas_file("openblas"), env=EVERY_SKETCH)


def test_every_element_that_is_read_matters_and_no_other():
    check_every_routine("each_element", blas_file("netlib"))


def test_flags_and_alpha_matter_and_spellings_do_not():
    check_every_routine("each_flag", blas_file("openblas"))


def test_conjugation_without_transposition():
    check_every_routine("conjugate_only", blas_file("openblas"))


# BLIS has a batch routine, netlib has none, and OpenBLAS gained one after 0.3.21.
@pytest.mark.parametrize("name", BLAS_NAMES)
def test_each_member_of_a_batch_is_a_call(name):
    check_every_routine("large_batches" if name == "openblas" else "batches", blas_file(name))


def call_through_ctypes(blas, statements):
    prelude = f"""
        from ctypes import *
        scope = CDLL({str(blas)!r})
        def i(value): return byref(c_int(value))
        def d(value): return byref(c_double(value))
    """
    return profile([SYSTEM_PYTHON, "-c", textwrap.dedent(prelude + statements)])


# Callers in C often leave them out, so they cannot be read.
def test_hidden_string_lengths_are_passed_as_one():
    code = f"""
        from ctypes import *
        def i(value): return byref(c_int(value))
        def d(value): return byref(c_double(value))
        flags = b"Left", b"Upper", b"No transpose", b"Non-unit"
        blas = CDLL({str(library("length_echo"))!r})
        blas.dtrsm_(*flags, i(1), i(1), d(2), d(3), i(4), d(5), i(6))
    """
    result = run_shimmed([SYSTEM_PYTHON, "-c", textwrap.dedent(code)])
    assert result.stdout == "L U N N 1 1 2 3 4 5 6\n"
    assert figures(mine()["sites"]) == {"dtrsm": (1, 1, 0)}


def test_empty_operands_with_a_leading_dimension_of_zero():
    report = call_through_ctypes(
        blas_file("openblas"),
        """
        c = c_double(3)
        empty = None, i(0)
        scope.dgemm_(b"N", b"N", i(1), i(1), i(0), d(1), None, i(1), *empty, d(2), byref(c), i(1))
        print(c.value)
        """,
    )
    assert figures(report["sites"]) == {"dgemm": (1, 0, 0)}


def test_offsets_beyond_32_bits():
    report = call_through_ctypes(
        blas_file("netlib"),
        """
        import mmap
        MAP_NORESERVE, stride = 0x4000, 2**30 + 1
        memory = mmap.mmap(-1, 8 * (4 * stride + 1), mmap.MAP_PRIVATE | MAP_NORESERVE)
        a = (c_double * (4 * stride + 1)).from_buffer(memory)
        b, c = (c_double * 5)(1, 2, 3, 4, 5), c_double()
        for last in 1, 2, 1:
            a[4 * stride] = last
            factors = a, i(stride), b, i(5)
            scope.dgemm_(b"N", b"N", i(1), i(1), i(5), d(1), *factors, d(0), byref(c), i(1))
            print(c.value)
        """,
    )
    assert figures(report["sites"]) == {"dgemm": (3, 3 * 10, 1)}
