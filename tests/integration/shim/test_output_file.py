"""Where the trace goes, and what happens when it cannot."""

import fcntl
import os
import resource
import socket
import subprocess
import termios
from pathlib import Path

import pytest

from harness import (
    environment,
    messages,
    mine,
    profile,
    run,
    run_shimmed,
    run_unharmed,
    shim_environment,
    tool,
    trace_rows,
)
from host_checks import FULL_DETAIL, PRODUCT_FLOPS, QUIET, assert_products, host, library

MANY = 5000


def repeat(times, **options):
    return run_shimmed([host("processes"), "repeat", times], **options)


def other_file(*known):
    (name,) = set(os.listdir()) - set(known)
    return name


def test_the_closing_line_says_what_was_recorded_and_where():
    (line,) = messages(repeat(37))
    assert "37 " in line and "trace.csv" in line


def test_an_earlier_trace_becomes_old():
    for times in 1, 2:
        repeat(times)
    (line,) = messages(repeat(3))
    assert "trace.csv.old" in line
    assert (mine()["calls"], mine("trace.csv.old")["calls"]) == (3, 2)
    assert sorted(os.listdir()) == ["trace.csv", "trace.csv.old"]


@pytest.mark.parametrize(
    "content", ["precious", "site,calls,flops\nmine,1,2\n", "\0" * 5000], ids=len
)
def test_another_file_is_left_untouched(content):
    Path("trace.csv").write_text(content)
    result = run_shimmed(["sh", "-c", '"$0" repeat 3; "$0" repeat 2', host("processes")], env=QUIET)
    assert Path("trace.csv").read_text() == content
    elsewhere = other_file("trace.csv")
    assert elsewhere in messages(result)[0]
    assert_products(mine(elsewhere), calls=3 + 2)


def test_another_file_named_old_is_left_untouched():
    repeat(1)
    Path("trace.csv.old").write_text("precious")
    (*_, line) = messages(repeat(2))
    assert Path("trace.csv.old").read_text() == "precious"
    elsewhere = other_file("trace.csv", "trace.csv.old")
    assert elsewhere in line
    assert {mine()["calls"], mine(elsewhere)["calls"]} == {1, 2}


def test_processes_that_start_together_set_an_earlier_trace_aside_once():
    repeat(2)
    run_shimmed([host("processes"), "fork_many", 8])
    assert (mine()["calls"], mine("trace.csv.old")["calls"]) == (8 * 3000, 2)


def test_an_empty_file_is_used():
    Path("trace.csv").touch()
    repeat(3)
    assert_products(mine(), calls=3)


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_a_folder_or_pipe_in_the_way(make):
    make("trace.csv")
    result = repeat(3, timeout=60)
    elsewhere = other_file("trace.csv")
    assert elsewhere in result.stderr
    assert_products(mine(elsewhere), calls=3)


def test_a_trace_that_another_run_is_writing_is_left_to_it():
    command, env = [host("processes"), "linger"], environment(shim_environment(QUIET))
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as first:
        assert first.stdout.readline() == b"ready\n"
        second = repeat(2)
    assert first.returncode == 0
    elsewhere = other_file("trace.csv")
    assert elsewhere in second.stderr
    assert_products(mine(), calls=5)
    assert_products(mine(elsewhere), calls=2)


def test_chdir_before_the_first_call():
    os.mkdir("inner")
    assert_products(profile([host("processes"), "chdir", "inner"]), calls=3)
    assert os.listdir("inner") == []


@pytest.mark.parametrize("first_closed", [3, 0])
def test_the_host_replaces_every_descriptor(first_closed):
    command = [host("processes"), "replace_descriptors", first_closed]
    run(command)
    plain = Path("own.txt").read_bytes()
    run_shimmed(command)
    assert Path("own.txt").read_bytes() == plain
    assert_products(mine(), calls=3 + 1 + MANY + 1)


def test_standard_error_is_a_broken_pipe():
    assert_products(profile([host("processes"), "broken_stderr"]), calls=3)


def run_into_trouble(scenario="distinct", env=None, **options):
    """The host finishes as usual, and the shim says one thing, which is returned."""
    command = [host("processes"), scenario, MANY]
    (warning,) = messages(run_unharmed(command, env=FULL_DETAIL | (env or {}), **options))
    return warning


def assert_cut_short():
    report = mine()
    assert not report["complete"]
    assert 0 < report["calls"] < MANY
    assert report["flops"] == report["calls"] * PRODUCT_FLOPS


def test_a_missing_folder():
    warning = run_into_trouble(env={"OPSCOPE_TRACE": "absent/trace.csv"})
    assert "absent/trace.csv" in warning and "No such file" in warning


def test_standard_output_is_no_place_for_a_trace():
    assert "not supported" in run_into_trouble(env={"OPSCOPE_TRACE": "/dev/fd/1"})


def test_a_device_that_is_always_full():
    assert "No space left" in run_into_trouble(env={"OPSCOPE_TRACE": "/dev/full"})


def test_an_unwritable_folder():
    os.mkdir("sealed", 0o555)
    warning = run_into_trouble("unprivileged", env={"OPSCOPE_TRACE": "sealed/trace.csv"})
    assert "Permission denied" in warning


@pytest.mark.parametrize("limit", [0, 100, 50_000])
def test_a_file_size_limit(limit):
    def set_limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    assert "too large" in run_into_trouble(preexec_fn=set_limit)
    if limit == 50_000:
        assert_cut_short()


@pytest.mark.parametrize("room", [50_000, 50_033, 100_001])
def test_the_disk_fills(room):
    faults = {"LD_PRELOAD": library("write_faults"), "FAULT_AFTER": room, "FAULT_FULL": 1}
    assert "No space left" in run_into_trouble(env=faults)
    assert_cut_short()


def test_a_short_write():
    faults = {"LD_PRELOAD": library("write_faults"), "FAULT_AFTER": 50_000}
    command = [host("processes"), "distinct", MANY]
    warnings = messages(run_unharmed(command, env=faults | FULL_DETAIL | QUIET))
    assert Path("write-was-cut").exists()
    # Finishing the write and giving up are both sound; a silent gap is not.
    if warnings:
        assert len(warnings) == 1
        assert_cut_short()
    else:
        assert_products(mine(), calls=MANY)


def test_placeholders_in_the_path():
    env = {"OPSCOPE_TRACE": "%h-%p-%r.csv", "PMI_RANK": 5}
    pid = run_shimmed([host("processes"), "print_pid", 3], env=env).stdout.strip()
    assert_products(mine(f"{socket.gethostname()}-{pid}-5.csv"), calls=3)


def test_a_file_for_each_forked_process():
    run_shimmed([host("processes"), "fork", "exit"], env={"OPSCOPE_TRACE": "%p.csv"})
    assert sorted(mine(name)["calls"] for name in os.listdir()) == [2, 4]
    assert_products(mine(*os.listdir()), calls=6, repeats=4)


@pytest.mark.parametrize(
    "variable", ["OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"]
)
@pytest.mark.parametrize(("setting", "stem"), [(None, "trace"), ("job.csv", "job")])
def test_each_rank_has_its_own_file(variable, setting, stem):
    for rank in 0, 1:
        launcher = {variable: rank, "SLURM_STEP_ID": 0 if variable == "SLURM_PROCID" else None}
        repeat(3 + rank, env=launcher | {"OPSCOPE_TRACE": setting, "OPSCOPE_RUN": "job"})
    files = [f"{stem}.0.csv", f"{stem}.1.csv"]
    assert sorted(os.listdir()) == files
    report = mine(*files)
    assert_products(report, calls=3 + 4, repeats=2 + 3)
    assert len(report["sites"]) == 1


SALLOC = {"SLURM_STEP_ID": 4294967290}
PTY = {"SLURM_STEP_ID": 0, "SLURM_PTY_PORT": 40000, "SLURM_STEP_NUM_TASKS": 1}
SLURM_PMIX = {"PMIX_RANK": 0, "PMIX_NAMESPACE": "slurm.pmix.7.0"}
SLURM_PMI2 = {"PMI_RANK": 0, "PMI_JOBID": "7.0"}


@pytest.mark.parametrize(
    ("variables", "name"),
    [
        pytest.param({}, "trace.csv", id="batch script"),
        pytest.param(SALLOC, "trace.csv", id="salloc"),
        pytest.param({"SLURM_STEP_ID": -6}, "trace.csv", id="salloc, signed"),
        pytest.param(PTY, "trace.csv", id="srun --pty"),
        pytest.param(PTY | SLURM_PMIX, "trace.csv", id="srun --pty --mpi=pmix"),
        pytest.param(PTY | SLURM_PMI2, "trace.csv", id="srun --pty --mpi=pmi2"),
        pytest.param(PTY | {"SLURM_PTY_PORT": None}, "trace.0.csv", id="srun -n 1"),
        pytest.param(SALLOC | {"PMI_RANK": 0}, "trace.0.csv", id="mpirun in salloc"),
        pytest.param(PTY | SLURM_PMI2 | {"MPI_LOCALRANKID": 0}, "trace.0.csv", id="hydra in pty"),
    ],
)
def test_a_shell_in_a_slurm_allocation_is_no_rank(variables: dict[str, object], name: str) -> None:
    repeat(3, env={"SLURM_JOB_ID": 7, "SLURM_PROCID": 0} | variables)
    assert os.listdir() == [name]


def test_of_a_wide_step_only_the_task_with_the_terminal_is_a_shell() -> None:
    env = PTY | {"SLURM_PROCID": 0, "SLURM_STEP_NUM_TASKS": 4}
    keyboard, terminal = os.openpty()
    repeat(2, env=env, preexec_fn=lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0))
    repeat(3, env=env)
    os.close(terminal)
    os.close(keyboard)
    assert (mine("trace.csv")["calls"], mine("trace.0.csv")["calls"]) == (2, 3)


def test_an_exported_run_gathers_several_programs():
    for times in 2, 3:
        repeat(times, env={"OPSCOPE_RUN": "nightly"})
    assert os.listdir() == ["trace.csv"]
    assert_products(mine(), calls=2 + 3, repeats=1 + 2)


def test_awkward_characters_in_the_path():
    folder = Path('a, "b"\n100%p é')
    folder.mkdir()
    run_shimmed(["sh", "-c", '"$0" repeat 3; true', host("processes")], cwd=folder)
    assert_products(mine(folder / "trace.csv"), calls=3)


def test_the_miner_explains_a_trace_that_was_never_written():
    repeat(0)
    result = run([tool("opscope-mine")], check=False)
    assert result.returncode == 2
    assert "trace.csv" in result.stderr and "static" in result.stderr


def test_columns_sum_to_exact_totals():
    run_shimmed([host("processes"), "distinct", MANY])
    rows = trace_rows()
    assert sum(int(row["calls"] or 0) for row in rows) == MANY
    assert sum(int(row["flops"] or 0) for row in rows) == MANY * PRODUCT_FLOPS
