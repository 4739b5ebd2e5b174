"""Threads that end early, outlast main, fork, or are cancelled."""

import pytest

from harness import profile, total
from host_checks import FULL_DETAIL, PRODUCT_FLOPS, assert_products, host, library, using_blas

pytestmark = pytest.mark.threaded

WORKERS = 4


def threads(*arguments, blas="openblas", **options):
    env = using_blas(blas) | FULL_DETAIL
    return profile([host("threads"), *arguments], env=env, timeout=120, **options)


@pytest.mark.parametrize("blas", ["openblas", "netlib"])
def test_threads_repeat_each_other(blas):
    report = threads("together", blas=blas)
    assert_products(report, calls=WORKERS * 2000, repeats=(WORKERS - 1) * 2000)


def test_threads_that_end_early():
    calls = 100 * WORKERS * 5
    assert_products(threads("short_lived", 100), calls, repeats=calls - 5)


def test_calls_from_thread_destructors():
    assert_products(threads("key_destructors"), calls=WORKERS * 4, repeats=WORKERS * 4 - 1)


@pytest.mark.unsanitized
def test_main_thread_ends_first():
    assert_products(threads("main_ends_first"), calls=3 + 5, repeats=2)


# Netlib, because OpenBLAS frees its buffers at exit and holds a lock of its own across fork.
@pytest.mark.parametrize("how", ["exit", "_exit"])
@pytest.mark.parametrize("attempt", range(5))
def test_threads_still_running_at_exit(how, attempt):
    report = threads("running_at_exit", how, blas="netlib")
    assert total(report, "calls", label="announced") == 3 * 100
    assert report["flops"] == report["calls"] * PRODUCT_FLOPS
    assert report["complete"]


# The sanitizers' allocators can be left locked by a fork.
@pytest.mark.unsanitized
def test_fork_while_other_threads_are_inside_blas():
    report = threads("fork_while_busy", 40, blas="netlib")
    assert total(report, "calls", label="announced") == 2 * 100
    assert total(report, "calls", label="child") == 40 * 2
    assert total(report, "repeats", label="child") == 40
    assert report["complete"]


# Sanitized frames are several times larger.
@pytest.mark.unsanitized
@pytest.mark.parametrize("sketch", ["auto", "all"])
def test_a_64_kib_stack(sketch):
    env = using_blas("netlib") | {"OPSCOPE_SKETCH": sketch}
    assert_products(profile([host("threads"), "small_stack", 64], env=env), calls=2000)


def test_a_pending_cancellation_waits_for_the_host():
    assert_products(threads("cancellation"), calls=2000 + WORKERS * 5, repeats=WORKERS * 5)


@pytest.mark.parametrize("how", ["exit", "_exit"])
def test_exit_with_a_cancellation_pending(how):
    report = threads("exit_with_cancellation_pending", how, blas="netlib", status=7)
    assert_products(report, calls=3)


def test_calls_beside_dlopen_and_exceptions():
    command = [host("cxx", "g++"), "beside_loader", library("constructor")]
    report = profile(command, timeout=120)
    assert total(report, "calls", label="loader") == 200 * 2
    assert_products(report, calls=200 * 2 + 2 * 2**8)
