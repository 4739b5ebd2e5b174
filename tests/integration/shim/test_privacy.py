"""Who may read what a run writes, and what it leaves outside its folder."""

import os
import shutil
import stat
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import pytest

from harness import environment, mine, run_shimmed, shim_environment
from host_checks import QUIET, assert_products, host
from launch_support import NOBODY, launch

WORK = host("processes")
DAY = 24 * 3600

Recorder = Callable[..., object]


def mode(path: str | Path) -> int:
    return stat.S_IMODE(os.stat(path).st_mode)


def marks_of_this_folder() -> list[Path]:
    found = []
    for mark in Path("/dev/shm").glob("opscope-lost-*"):
        try:
            if f"\n{Path.cwd()}/" in os.readlink(mark):
                found.append(mark)
        except FileNotFoundError:
            continue
    return found


def preloaded(*command: object, **options: object) -> None:
    run_shimmed(command, **options)


@pytest.fixture(params=[launch, preloaded])
def record(request: pytest.FixtureRequest) -> Recorder:
    return request.param


def test_live_files_are_their_owners_alone() -> None:
    env = environment(shim_environment(QUIET))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([WORK, "linger"], env=env, umask=0, **pipes) as program:
        program.stdout.readline()
        (file,) = Path(".trace.csv.live").iterdir()
        assert (mode(file.parent), mode(file)) == (0o700, 0o600)


def test_a_first_trace_follows_the_umask(record: Recorder) -> None:
    record(WORK, "repeat", 1, umask=0o027)
    assert mode("trace.csv") == 0o640


@pytest.mark.parametrize("chosen", [0o600, 0o660])
def test_a_new_trace_keeps_the_mode_even_after_a_run_without_one(
    record: Recorder, chosen: int
) -> None:
    record(WORK, "repeat", 1)
    os.chmod("trace.csv", chosen)
    for calls in 2, 0, 3:
        record(WORK, "repeat", calls, umask=0o022)
    assert (mode("trace.csv"), mine()["calls"]) == (chosen, 3)


def test_a_new_trace_keeps_the_group(record: Recorder) -> None:
    group = NOBODY if os.geteuid() == 0 else os.getgroups()[-1]
    record(WORK, "repeat", 1)
    os.chown("trace.csv", -1, group)
    record(WORK, "repeat", 2)
    assert os.stat("trace.csv").st_gid == group


def test_a_trace_is_written_through_a_link(record: Recorder) -> None:
    os.mkdir("scratch")
    os.symlink("scratch/kept.csv", "trace.csv")
    for calls in 1, 2:
        record(WORK, "repeat", calls)
    assert os.readlink("trace.csv") == "scratch/kept.csv"
    assert sorted(os.listdir()) == ["scratch", "trace.csv"]
    assert sorted(os.listdir("scratch")) == ["kept.csv", "kept.csv.old"]
    assert_products(mine(), calls=2)
    assert_products(mine("scratch/kept.csv.old"), calls=1)


def test_the_mark_of_a_loss_moves_into_the_trace(record: Recorder) -> None:
    record("sh", "-c", '"$0" repeat 3; (ulimit -f 0; "$0" repeat 2); true', WORK)
    assert marks_of_this_folder() == []
    shutil.copy("trace.csv", "copy.csv")
    assert not mine("copy.csv")["complete"]


def test_a_run_that_could_start_no_trace_leaves_no_mark() -> None:
    launch(WORK, "repeat", 3, trace="absent/trace.csv")
    run_shimmed([WORK, "repeat", 3], env={"OPSCOPE_TRACE": "absent/trace.csv"})
    assert marks_of_this_folder() == []


@pytest.mark.parametrize(("age", "left"), [(0, 1), (40 * DAY, 0)])
def test_a_later_run_clears_old_marks_away(age: int, left: int) -> None:
    shared = {"OPSCOPE_TRACE": "absent/trace.csv", "OPSCOPE_RUN": Path.cwd()}
    run_shimmed([WORK, "repeat", 3], env=shared)
    (mark,) = marks_of_this_folder()
    os.utime(mark, (time.time() - age,) * 2, follow_symlinks=False)
    launch("true")
    assert len(marks_of_this_folder()) == left
    mark.unlink(missing_ok=True)
