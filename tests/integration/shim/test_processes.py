"""Children, exec, scripts and sudden ends: nothing is lost and nothing is doubled."""

import os
import platform
import signal

import pytest

from harness import messages, mine, profile, run_shimmed, run_unharmed, total
from host_checks import PRODUCT_FLOPS, QUIET, assert_products, host

EXEC_FAMILY = ["execv", "execve", "execvp", "execvpe", "execl", "execlp", "execle", "fexecve"]
if tuple(map(int, platform.libc_ver()[1].split("."))) >= (2, 34):
    EXEC_FAMILY.append("execveat")


@pytest.mark.parametrize("child_ends_by", ["exit", "_exit"])
def test_a_forked_child_starts_with_no_history(child_ends_by):
    report = profile([host("processes"), "fork", child_ends_by])
    assert_products(report, calls=3 + 2 + 1, repeats=3 + 1)


def test_children_that_write_at_once_share_one_trace():
    assert_products(profile([host("processes"), "fork_many", 8]), calls=8 * 3000, repeats=0)
    assert os.listdir() == ["trace.csv"]


@pytest.mark.parametrize("how", ["exit", "_exit", "_Exit", "quick_exit"])
def test_every_orderly_end_completes_the_trace(how):
    shimmed = run_unharmed([host("processes"), "end", how], status=7)
    assert_products(mine(), calls=3, repeats=2)
    assert len(messages(shimmed)) == 1


@pytest.mark.parametrize("function", EXEC_FAMILY)
def test_exec(function):
    assert_products(profile([host("processes"), "exec", function]), calls=3 + 2, repeats=2 + 1)


def test_recording_goes_on_after_a_failed_exec():
    assert_products(profile([host("processes"), "exec_fails"]), calls=3 + 2, repeats=4)


def test_a_failed_exec_does_not_pass_for_an_orderly_end():
    report = profile([host("processes"), "exec_fails", "killed"], status=-signal.SIGKILL)
    assert not report["complete"]


@pytest.mark.parametrize("how", ["vfork", "fork", "posix_spawn"])
def test_spawning(how):
    assert_products(profile([host("processes"), "spawn", how]), calls=3 + 2 + 1, repeats=3 + 1)


def test_a_vfork_child_that_exits_leaves_its_parent_recording():
    shimmed = run_unharmed([host("processes"), "spawn", "vfork_fails"])
    assert_products(mine(), calls=3 + 1, repeats=3)
    assert len(messages(shimmed)) == 1


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_a_script_gives_one_trace(shell):
    script = 'mkdir -p inner; "$0" repeat 4; (cd inner; "$0" repeat 4) | cat; exec "$0" repeat 4'
    shimmed = run_unharmed([shell, "-c", script, host("processes")])
    assert_products(mine(), calls=3 * 4, repeats=3 * 3)
    assert len(messages(shimmed)) == 3
    assert (sorted(os.listdir()), os.listdir("inner")) == (["inner", "trace.csv"], [])


def test_processes_without_blas_calls_leave_no_sign():
    shimmed = run_unharmed(["sh", "-c", 'ls; "$0" repeat 0; /bin/true', host("processes")])
    assert (shimmed.stderr, os.listdir()) == ("", [])


def test_calls_from_constructors_and_destructors():
    assert_products(profile([host("lifetime")]), calls=6, repeats=5)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGABRT])
def test_a_killed_process_leaves_all_but_its_last_moments(number):
    report = profile([host("processes"), "die", int(number)], status=-number)
    assert not report["complete"]
    assert total(report, "calls", label="early") == 500
    assert total(report, "repeats", label="early") == 499


@pytest.mark.parametrize("microseconds", range(1000, 21000, 2000))
def test_exit_from_a_signal_handler(microseconds):
    command = [host("processes"), "exit_in_handler", microseconds]
    result = run_shimmed(command, check=False, timeout=60, env=QUIET)
    assert result.returncode == signal.SIGALRM
    assert "does not return" not in result.stderr
    report = mine()
    assert report["flops"] == report["calls"] * PRODUCT_FLOPS
    assert len(messages(result)) == (0 if report["complete"] else 1)
