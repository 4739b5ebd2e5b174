"""Every LAPACK routine, in each spelling and layout, on real libraries."""

from harness import SYSTEM_LIBRARIES, need_file
from host_checks import check_every_lapack_routine, using_lapack


def check(exercise, *options, lapack="netlib"):
    lapacke = need_file(SYSTEM_LIBRARIES / "liblapacke.so.3", "liblapacke-dev")
    check_every_lapack_routine(exercise, lapacke, *options, env=using_lapack(lapack))


# Netlib, because optimized kernels themselves read past the end of an operand.
def test_each_call_counts_once_and_nothing_is_read_that_lapack_does_not_read():
    check("spellings")


def test_every_input_matters():
    check("each_input", "--sizes", 4, 3)


def test_queries_and_invalid_calls_do_no_work():
    check("nothing_to_do", lapack="openblas")


def test_a_matrix_that_was_factored_before():
    check("same_matrix")


def test_a_call_that_asks_the_caller_never_repeats():
    check("sorting")
