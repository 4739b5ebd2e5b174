"""No call is lost when a process idles, is stopped or killed, or jumps out of the shim."""

import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import (
    SANITIZE,
    environment,
    messages,
    mine,
    need_python,
    profile,
    run,
    run_shimmed,
    shim_environment,
    tool,
    total,
    trace_rows,
)
from host_checks import FULL_DETAIL, PRODUCT_FLOPS, SCRIPTS, assert_products, host, using_blas


def command(*arguments):
    return [host("interruptions"), *map(str, arguments)]


@contextlib.contextmanager
def running(*arguments, env=None):
    """The host, once it has said that it is ready."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    settings = environment(shim_environment(env))
    with subprocess.Popen(command(*arguments), env=settings, text=True, **pipes) as process:
        try:
            assert process.stdout.readline() == "ready\n"
            yield process
        finally:
            process.kill()


def calls_in_the_file(path="trace.csv"):
    return sum(int(row["calls"]) for row in trace_rows(path))


@pytest.mark.parametrize("count", [100, 50_000])
def test_an_idle_process_shows_every_call_also_once_it_is_killed(count):
    with running("idle", count):
        live = mine()
    for report in live, mine():
        assert (report["calls"], report["flops"]) == (count, count * PRODUCT_FLOPS)
        assert not report["complete"]


def test_the_next_run_takes_a_killed_ones_rows_along_to_the_old_trace():
    with running("idle", 100):
        pass
    run_shimmed(command("idle", 3))
    assert sorted(os.listdir()) == ["trace.csv", "trace.csv.old"]
    assert (calls_in_the_file("trace.csv.old"), calls_in_the_file()) == (100, 3)


def test_rows_are_not_added_to_another_trace_of_the_same_name():
    run_shimmed(command("idle", 3), env={"OPSCOPE_TRACE": "other.csv"})
    with running("idle", 100):
        pass
    os.replace("other.csv", "trace.csv")
    assert_products(mine(), calls=3)


@pytest.mark.parametrize("detail", ["auto", "full"])
@pytest.mark.parametrize("microseconds", range(500, 120_000, 17_000))
def test_a_kill_loses_at_most_the_call_under_way(microseconds, detail):
    result = run_shimmed(
        command("killed_at_work", microseconds), env={"OPSCOPE_DETAIL": detail}, check=False
    )
    assert result.returncode == -signal.SIGKILL
    assert mine()["calls"] - int(result.stdout) in (0, 1)


def test_opscope_record_makes_a_killed_programs_trace_whole():
    result = run([tool("opscope-record"), *command("killed_at_work", 3000)], check=False)
    assert os.listdir() == ["trace.csv"]
    assert calls_in_the_file() - int(result.stdout) in (0, 1)
    assert not mine()["complete"]


def test_mining_a_busy_program_never_doubles_a_call():
    with running("busy_threads", 2, env=FULL_DETAIL) as process:
        counts = []
        while process.poll() is None:
            if Path("trace.csv").exists() and Path("trace.csv").stat().st_size > 0:
                report = mine()
                assert 2 * total(report, "repeats") <= report["calls"]
                counts.append(report["calls"])
    assert counts and max(counts) <= mine()["calls"] == 200_000


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
@pytest.mark.parametrize("attempt", range(3))
def test_a_pool_that_ends_with_its_block(method, attempt):
    run_shimmed([need_python("numpy"), SCRIPTS / "pools.py", method])
    report = mine()
    assert report["complete"] and os.listdir() == ["trace.csv"]
    assert report["calls"] == calls_in_the_file() == 600
    assert total(report, "repeats") + total(report, "repeats_across_processes") == 600 - 25


@pytest.mark.parametrize(("number", "complete"), [(signal.SIGTERM, True), (signal.SIGKILL, False)])
def test_only_asking_a_worker_to_stop_is_an_orderly_end(number, complete):
    report = profile(command("stop_worker", int(number)))
    assert (report["calls"], report["complete"]) == (30_000, complete)


def test_another_programs_time_limit_is_no_orderly_end():
    script = 'sleep 3 | timeout --foreground 1 "$0" idle 100'
    assert run_shimmed(["sh", "-c", script, host("interruptions")], check=False).returncode == 124
    report = mine()
    assert (report["calls"], report["complete"]) == (100, False)


def test_a_long_stop_loses_nothing():
    with running("busy_threads", 4, env=FULL_DETAIL) as process:
        for _ in range(2):
            time.sleep(0.02)
            process.send_signal(signal.SIGSTOP)
            time.sleep(2.2)
            process.send_signal(signal.SIGCONT)
        assert process.wait() == 0
    assert_products(mine(), calls=400_000)


@pytest.mark.parametrize("detail", ["auto", "full"])
def test_a_handler_that_jumps_out(detail):
    env = using_blas("netlib") | {"OPSCOPE_DETAIL": detail}
    report = profile(command("time_outs", int(signal.SIGALRM)), env=env)
    assert report["complete"]
    assert total(report, "calls", label="afterwards") == 1000


@pytest.mark.unsanitized
@pytest.mark.parametrize("detail", ["auto", "full"])
def test_no_handler_can_jump_out_of_the_heap(detail):
    env = using_blas("netlib") | {"OPSCOPE_DETAIL": detail}
    uses, exposed = map(int, run_shimmed([host("heap_calls")], env=env).stdout.split())
    assert uses > 0 and exposed == 0


def test_a_daemon():
    # The run returns once the daemon has closed its standard output.
    run_shimmed(command("daemon"))
    assert_products(mine(), calls=200 + 100, repeats=199 + 99)


@pytest.mark.parametrize("end", ["exit", "_exit"])
def test_a_child_that_runs_no_fork_handler_is_a_process_of_its_own(end):
    report = profile(command("clone", end))
    assert report["processes"] == 2
    assert_products(report, calls=201 + 100, repeats=200 + 99)


@pytest.mark.parametrize(
    ("spoil", "cause"), [(os.remove, "removed"), (lambda path: os.truncate(path, 0), "cut")]
)
def test_a_trace_that_is_spoilt_meanwhile(spoil, cause):
    with running("idle_then_more", 100) as process:
        spoil("trace.csv")
        errors = process.communicate()[1]
    (line,) = errors.splitlines()
    assert process.returncode == 0 and cause in line and "incomplete" in line


def test_a_trace_that_is_moved_meanwhile():
    with running("idle_then_more", 100) as process:
        os.rename("trace.csv", "moved.csv")
        assert "has since been moved" in process.communicate()[1]
    assert_products(mine("moved.csv"), calls=200)


def test_many_threads_with_many_labels_stay_within_the_cap():
    env = using_blas("netlib")
    plain = run(command("many_labels", 64), env=env)
    shimmed = run_shimmed(command("many_labels", 64), env=env)
    assert len(messages(shimmed)) == 1 and mine()["calls"] == 64 * 2000
    assert SANITIZE or int(shimmed.stdout) - int(plain.stdout) < 64 << 10
