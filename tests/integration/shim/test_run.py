"""opscope-run, as its user runs it."""

import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from cache_support import entries, forge, totals
from harness import SANITIZER_RUNTIME, environment, mine, only_site, run, shim_environment, tool
from host_checks import SOURCES, host, marked_line, using_lapack

# This host's clock counts FLOPs, one for each nanosecond.
CYCLE = [host("clocked"), "cycle", 3]
ONCE_EACH = [host("clocked"), "once_each", 3]
PRODUCT_NS = 2 * 128 * 512 * 128


def settings(env=None):
    sanitizer = shim_environment() | {"LD_PRELOAD": SANITIZER_RUNTIME or None}
    return sanitizer | using_lapack("netlib") | (env or {})


def opscope_run(*arguments, env=None):
    return run([tool("opscope-run"), *arguments], env=settings(env), check=False)


def words(result):
    return " ".join(result.stdout.split())


def test_it_ends_with_one_line_for_all_processes():
    twice = ["sh", "-c", '"$@"; "$@"; exit 7', "sh", *CYCLE]
    result = opscope_run("--serve-all", *twice)
    assert (result.returncode, result.stdout) == (7, 2 * run(CYCLE, env=settings()).stdout)
    assert result.stderr == (
        f"opscope-run: served 54 calls, saved about {54 * PRODUCT_NS // 10**6} ms, "
        "and used 396 KiB of memory at most in a process\n"
    )
    assert not list(Path().iterdir())


def test_a_killed_program_still_counts_and_its_signal_is_passed_on():
    result = opscope_run("--serve-all", host("cached"), "killed")
    assert (result.returncode, totals(result).served) == (-signal.SIGKILL, 18)


def test_a_program_without_blas_and_one_that_is_missing():
    assert (
        opscope_run("true").stderr
        == "opscope-run: served 0 calls: no BLAS or LAPACK call was seen\n"
    )
    assert opscope_run("true", env={"OPSCOPE_QUIET": 1}).stderr == ""
    missing = opscope_run("./missing")
    assert (missing.returncode, missing.stderr.count("\n")) == (127, 1)


def test_a_trace_is_written_when_asked_for():
    opscope_run("--serve-all", "-o", "served.csv", *CYCLE)
    assert only_site(mine("served.csv"))["served"] == 27
    assert "27 of 30 calls" in run([tool("opscope-mine"), "served.csv"]).stdout


def test_recording_with_the_cache_on_still_writes_the_default_trace():
    run([tool("opscope-record"), *CYCLE], env=settings({"OPSCOPE_CACHE": "memory"}))
    assert mine()["calls"] == 30


def test_a_folder_may_be_named_memory_and_holds_wherever_the_program_goes():
    moving = ["sh", "-c", 'cd / && exec "$@"', "sh", *ONCE_EACH]
    served = [totals(opscope_run("--cache", "memory", *moving)).served for _ in range(2)]
    assert (served, len(entries("memory"))) == ([0, 3], 3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name the program"),
        (
            ["--cache-size", "many", "true"],
            '--cache-size takes a size such as 512M or 2G, not "many"',
        ),
        (["--folder-size", "-1", "true"], "--folder-size takes a size"),
        (["--runs", "2", "true"], "go with --prove"),
        (["--prove", "--runs", "0", "true"], "--runs takes a whole number of 1 or more"),
        (["--prove", "-o", "t.csv", "true"], "leave out -o"),
        (["--cache", "", "true"], "--cache takes a name"),
        (["--cache", "/tmp", "true"], "cannot use the cache folder /tmp"),
        (["--cache", "/dev/null", "true"], "Not a directory"),
    ],
)
def test_bad_usage(arguments, cause):
    result = opscope_run(*arguments)
    assert (result.returncode, cause in result.stderr) == (2, True), result.stderr


def test_verify_finds_an_injected_fault_and_uses_the_computed_result():
    options = ["--serve-all", "--cache", "folder"]
    right = opscope_run(*options, *ONCE_EACH).stdout
    sound = opscope_run(*options, "--verify", *ONCE_EACH)
    assert (sound.returncode, totals(sound).verified, totals(sound).different) == (0, 3, 0)
    forge(entries()[0])
    assert opscope_run(*options, *ONCE_EACH).stdout != right
    result = opscope_run(*options, "--verify", *ONCE_EACH)
    assert (result.returncode, result.stdout, totals(result).different) == (1, right, 1)
    assert "other values for a dgemm of shape 128, 512, 128" in result.stderr


def test_prove_gives_the_speed_up_and_the_lines():
    result = opscope_run("--prove", "--runs", 2, "--serve-all", *CYCLE)
    assert result.returncode == 0
    line = marked_line(SOURCES / "cached.c", "product") - 1
    assert re.fullmatch(
        r"The same: status and standard output agree in every run\. .*"
        r"It (runs|ran) [\d.]+ times as fast \([\d.]+ to [\d.]+ in 2 pairs of runs\): .*"
        r" served 27 calls, .*"
        rf"Served from the cache .* large_product cached\.c:{line} \[dgemm\] 27 of 30 calls"
        r" 27 served: a repeat, from the cache",
        words(result),
    )
    assert not list(Path().iterdir())


def test_prove_finds_an_injected_fault_in_output_and_in_a_file():
    options = ["--serve-all", "--cache", "folder"]
    opscope_run(*options, *ONCE_EACH)
    to_file = ["--compare", "out.txt", "sh", "-c", '"$@" > out.txt', "sh", *ONCE_EACH]
    assert "and 1 file agree" in words(opscope_run("--prove", "--runs", 1, *options, *to_file))
    forge(entries()[0])
    for command, where in (ONCE_EACH, "standard output"), (to_file, "out.txt"):
        result = opscope_run("--prove", *options, *command)
        assert result.returncode == 1
        assert words(result).startswith(f"Different: with the cache, {where} differs at line 1")
    assert opscope_run("--prove", "--verify", *options, *ONCE_EACH).returncode == 1


@pytest.mark.parametrize(
    ("script", "status", "verdict"),
    [
        (
            "echo; od -An -N8 -tx8 /dev/urandom",
            2,
            "Cannot judge: from one plain run to the next, standard output differs at line 2",
        ),
        ('[ -z "$OPSCOPE_CACHE" ]', 1, "it ends with exit status 1, not with exit status 0"),
        ("echo pid $$; date +%T.%N", 0, "It prints times and process ids that vary"),
        ("echo 1.0000000${OPSCOPE_CACHE:+1}", 1, "line 1 (1.00000001 for 1)"),
        ("true", 0, "It prints nothing"),
        ("exit 3", 2, "cannot judge: the plain run failed with exit status 3"),
        ("kill -KILL $$", 2, "cannot judge: the plain run failed with signal 9"),
        ("no-such-command", 2, "cannot judge: the program did not start"),
    ],
)
def test_prove_on_other_programs(script, status, verdict):
    result = opscope_run("--prove", "--runs", 1, "sh", "-c", script)
    assert (result.returncode, verdict in words(result) + result.stderr) == (status, True), result


def test_prove_takes_a_tolerance_and_lines_to_ignore():
    script = "echo 1.0000000${OPSCOPE_CACHE:+1}; echo mode 7 $OPSCOPE_CACHE"
    options = ["--tolerance", "1e-7", "--ignore", r"^mode \d"]
    result = opscope_run("--prove", "--runs", 1, *options, "sh", "-c", script)
    assert (result.returncode, "relative difference of 1.0e-08" in words(result)) == (0, True)


def test_prove_shows_its_progress_on_a_terminal_alone():
    """It is quiet for a second, which has passed when the third run starts."""
    arguments = ["--prove", "--runs", "1", "sh", "-c", "sleep 0.55; echo 1"]
    screen, terminal = os.openpty()
    subprocess.run(
        [tool("opscope-run"), *arguments],
        stdin=subprocess.DEVNULL,
        stderr=terminal,
        env=environment(settings()),
        check=True,
    )
    drawn = os.read(screen, 4096).decode()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"\rRun 3 of 4 \(plain\): about [\d.]+ s left *\r +\r$", drawn)
    assert "Run 3" not in opscope_run(*arguments).stderr


def test_prove_does_not_take_a_file_of_an_earlier_run():
    Path("out.txt").write_text("old")
    options = ["--prove", "--compare", "out.txt"]
    stale = opscope_run(*options, "true")
    assert (stale.returncode, "did not write out.txt" in stale.stderr) == (2, True)
    assert Path("out.txt").read_text() == "old"
    lazy = opscope_run(*options, "sh", "-c", '[ -n "$OPSCOPE_CACHE" ] || echo new > out.txt')
    assert (lazy.returncode, "out.txt is not written" in words(lazy)) == (1, True)


# A product is kept at first sight, and a factorization at second, which loses one of its repeats.
@pytest.mark.parametrize(("scenario", "count", "served"), [("cycle", 3, 1), ("steps", 40, 38 / 39)])
def test_the_miner_says_what_it_would_get(scenario, count, served):
    run([tool("opscope-record"), host("clocked"), scenario, count], env=settings())
    # The clocked BLAS is a slow library too.
    (target,) = [target for target in mine()["targets"] if target["kind"] != "library"]
    assert target["cache_command"] == "opscope-run"
    # Hashing and copying take under 2% of either call.
    assert 0.98 * served < target["cache_seconds"] / target["seconds"] < served
    assert "With no edit, opscope run makes it about" in run([tool("opscope-mine")]).stdout


def test_the_miner_promises_nothing_for_calls_that_are_too_small():
    run([tool("opscope-record"), host("waste"), "invariants", 5000], env=settings())
    targets = mine()["targets"]
    assert targets and all(target["cache_command"] is None for target in targets)
