"""opscope-record."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, SHIM, VERSION, environment, mine, run, tool
from host_checks import assert_products, host, library
from launch_support import RUNTIME


def record(*arguments, env=None, recorder=None, **options):
    command = [recorder or tool("opscope-record"), *arguments]
    return run(command, env=RUNTIME | (env or {}), check=False, **options)


def test_it_records_to_the_default_path():
    result = record(host("processes"), "distinct", 3)
    assert (result.returncode, result.stdout) == (0, "finished\n")
    assert len(result.stderr.splitlines()) == 1
    assert_products(mine(), calls=3)


@pytest.mark.parametrize("path", ["out.csv", "out-%p.csv"])
def test_the_output_option_wins_over_the_environment(path):
    result = record("-o", path, "--", host("processes"), "repeat", 3, env={"OPSCOPE_TRACE": "no"})
    (trace,) = os.listdir()
    assert trace.startswith("out") and "static" not in result.stderr
    assert_products(mine(trace), calls=3)


def test_arguments_and_input_belong_to_the_program():
    result = record("sh", "-c", 'cat; echo "$@"', "sh", "-o", "--help", stdin="input\n")
    assert result.stdout == "input\n-o --help\n"


def test_it_passes_on_the_exit_status():
    assert record(host("processes"), "end", "exit").returncode == 7


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGABRT])
def test_it_passes_on_the_signal(number):
    assert record(host("processes"), "die", int(number)).returncode == -number


def test_terminating_it_terminates_the_program():
    command = [tool("opscope-record"), host("processes"), "linger"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(RUNTIME), **pipes) as recorder:
        assert recorder.stdout.readline() == b"ready\n"
        recorder.terminate()
        assert recorder.wait(60) == -signal.SIGTERM
    assert not mine()["complete"]


@pytest.mark.unsanitized
def test_the_program_inherits_the_signal_state_unchanged():
    command = [host("state"), "signals"]

    def as_under_nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    recorded = record(*command, preexec_fn=as_under_nohup)
    assert (recorded.returncode, recorded.stdout) == (
        0,
        run(command, preexec_fn=as_under_nohup).stdout,
    )


@pytest.mark.unsanitized
def test_it_keeps_another_preload():
    other = library("write_faults")
    preloads = record("printenv", "LD_PRELOAD", env={"LD_PRELOAD": other}).stdout
    assert {Path(path).name for path in preloads.replace(":", " ").split()} == {
        other.name,
        SHIM.name,
    }


@pytest.mark.parametrize("stale_trace", [False, True])
def test_it_explains_why_nothing_was_recorded(stale_trace):
    if stale_trace:
        record(host("processes"), "repeat", 1)
    result = record(host("processes"), "repeat", 0)
    assert result.returncode == 0
    for cause in "static", "OPSCOPE_DEBUG", "einsum", "convolution":
        assert cause in result.stderr


def test_a_program_that_cannot_start():
    Path("text").write_text("")
    for name, status in ("absent", 127), ("text", 126):
        result = record(f"./{name}")
        assert result.returncode == status
        assert name in result.stderr and len(result.stderr.splitlines()) == 1


@pytest.mark.parametrize("arguments", [[], ["-o"], ["-o", "out.csv"], ["--bogus", "true"]])
def test_bad_usage(arguments):
    result = record(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert "opscope-record" in result.stderr


def test_help_and_version():
    assert "-o" in record("--help").stdout
    assert VERSION in record("--version").stdout


# LD_PRELOAD splits at spaces and has no quoting.
@pytest.mark.parametrize("folder", ["moved", "with space"])
def test_an_installed_copy_finds_its_shim_after_a_move(folder):
    run(["cmake", "--install", BUILD, "--prefix", "installed"])
    shutil.move("installed", folder)
    os.symlink(f"{folder}/bin/opscope-record", "link")
    assert record(host("processes"), "repeat", 3, recorder="./link").returncode == 0
    assert_products(mine(), calls=3)
