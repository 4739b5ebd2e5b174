"""A launched program gets each signal once, keeps its terminal, and ends with its launcher."""

import contextlib
import fcntl
import os
import select
import signal
import subprocess
import termios
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest

from harness import TIMEOUT_SECONDS, environment, run, tool
from host_checks import host
from launch_support import LAUNCHERS, RUNTIME

Sender = Callable[[int, int], None]


class Job:
    """A launcher in a group of its own, whose program tells which signals it gets."""

    def __init__(self, launcher: subprocess.Popen[bytes]) -> None:
        self.launcher = launcher
        self.pid = launcher.pid

    def line(self) -> str:
        assert select.select([self.launcher.stdout], [], [], TIMEOUT_SECONDS)[0]
        return self.launcher.stdout.readline().decode().strip()

    def helpers(self, program: int) -> list[int]:
        children = run(["pgrep", "-P", self.pid]).stdout.split()
        return [int(child) for child in children if int(child) != program]

    def remaining_signals(self) -> list[int]:
        """The launcher relays SIGRTMAX last, so any second copy of a signal comes before it."""
        os.kill(self.pid, signal.SIGRTMAX)
        numbers = [int(line) for line in iter(self.line, "")]
        assert self.launcher.wait() == 0
        return numbers


@contextlib.contextmanager
def started(*steps: str, launcher: str = "opscope-record", **options: object) -> Iterator[Job]:
    command = [tool(launcher), host("signals"), *steps]
    options = options or {"start_new_session": True}
    env = environment(RUNTIME)
    with subprocess.Popen(
        command, env=env, stdout=subprocess.PIPE, bufsize=0, **options
    ) as process:
        try:
            yield Job(process)
        finally:
            process.kill()


def state(pid: int) -> str:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


def await_state(pid: int, wanted: str) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while state(pid) != wanted:
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_each_signal_arrives_once(launcher: str, send: Sender) -> None:
    names = "HUP INT QUIT ABRT USR1 USR2 PIPE ALRM TERM CONT URG XCPU WINCH PWR RTMIN"
    with started(launcher=launcher) as job:
        job.line()
        for name in names.split():
            send(job.pid, signal.Signals[f"SIG{name}"])
            assert int(job.line()) == signal.Signals[f"SIG{name}"]
        assert job.remaining_signals() == []


def test_queued_signals_are_all_counted() -> None:
    with started() as job:
        job.line()
        for send in 3 * [os.killpg, os.kill]:
            send(job.pid, signal.SIGRTMIN)
        assert job.remaining_signals() == 6 * [signal.SIGRTMIN]


def test_a_signal_to_the_group_does_not_hide_a_later_one_to_the_launcher() -> None:
    with started() as job:
        job.line()
        for send in 2 * [os.killpg, os.kill]:
            send(job.pid, signal.SIGTERM)
            assert int(job.line()) == signal.SIGTERM
            # Once this has come through, the launcher is done with the lower number.
            os.kill(job.pid, signal.SIGWINCH)
            assert int(job.line()) == signal.SIGWINCH
        assert job.remaining_signals() == []


def test_a_signal_to_each_process_arrives_once() -> None:
    with started() as job:
        program = int(job.line())
        for pid in *job.helpers(program), job.pid, program:
            os.kill(pid, signal.SIGTERM)
        assert job.remaining_signals() == [signal.SIGTERM]


def test_what_another_sent_to_the_helper_hides_nothing() -> None:
    with started() as job:
        run(["sh", "-c", 'kill "$@"', "sh", *job.helpers(int(job.line()))])
        os.kill(job.pid, signal.SIGTERM)
        assert job.remaining_signals() == [signal.SIGTERM]


def test_signals_still_arrive_once_the_helper_is_gone() -> None:
    with started() as job:
        (helper,) = job.helpers(int(job.line()))
        os.kill(helper, signal.SIGKILL)
        os.kill(job.pid, signal.SIGTERM)
        assert job.remaining_signals() == [signal.SIGTERM]


def test_a_search_by_name_finds_the_launcher_alone_or_the_whole_job() -> None:
    with started() as job:
        program = int(job.line())

        def found(*pattern: str) -> set[int]:
            return set(map(int, run(["pgrep", "-g", job.pid, *pattern]).stdout.split()))

        assert found("opscope-record") == found("-f", "bin/opscope-record") == {job.pid}
        assert found("-f", "host_signals") == {job.pid, program, *job.helpers(program)}


def test_a_program_that_has_left_the_group_still_gets_its_signals() -> None:
    with started("own_group") as job:
        job.line()
        os.killpg(job.pid, signal.SIGTERM)
        assert job.remaining_signals() == [signal.SIGTERM]


def test_a_program_that_signals_its_own_group() -> None:
    with started("tell_group") as job:
        job.line()
        assert job.remaining_signals() == [signal.SIGUSR1]


def test_a_signal_for_the_parent_reaches_the_launchers_parent() -> None:
    told = []
    earlier = signal.signal(signal.SIGUSR1, lambda number, _: told.append(number))
    with started("tell_parent") as job:
        job.line()
        assert job.remaining_signals() == []
    signal.signal(signal.SIGUSR1, earlier)
    assert told == [signal.SIGUSR1]


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize("case", ["plain", "other_user", "no_helper"])
def test_nothing_outlives_a_killed_launcher(launcher: str, case: str) -> None:
    with started(case, launcher=launcher) as job:
        program = int(job.line())
        (helper,) = job.helpers(program)
        handles = [os.pidfd_open(pid) for pid in (program, helper)]
        if case == "no_helper":
            os.kill(helper, signal.SIGKILL)
        job.launcher.kill()
        for handle in handles:
            assert select.select([handle], [], [], TIMEOUT_SECONDS)[0]
            os.close(handle)


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_the_job_stops_and_continues_as_one(send: Sender) -> None:
    with started(preexec_fn=os.setpgrp) as job:
        program = int(job.line())
        for _ in range(2):
            send(job.pid, signal.SIGTSTP)
            assert os.WSTOPSIG(os.waitpid(job.pid, os.WUNTRACED)[1]) == signal.SIGTSTP
            assert state(program) == "T"
            send(job.pid, signal.SIGCONT)
            assert int(job.line()) == signal.SIGCONT
            os.kill(job.pid, signal.SIGWINCH)
            assert int(job.line()) == signal.SIGWINCH
        assert job.remaining_signals() == []


def test_a_program_that_is_stopped_and_continued_alone() -> None:
    with started(preexec_fn=os.setpgrp) as job:
        program = int(job.line())
        os.kill(program, signal.SIGSTOP)
        await_state(program, "T")
        os.kill(program, signal.SIGCONT)
        assert job.remaining_signals() == [signal.SIGCONT]


def test_a_stopped_group_is_continued_through_the_launcher() -> None:
    with started(preexec_fn=os.setpgrp) as job:
        program = int(job.line())
        processes = [job.pid, program, *job.helpers(program)]
        os.killpg(job.pid, signal.SIGSTOP)
        for pid in processes:
            await_state(pid, "T")
        os.kill(job.pid, signal.SIGCONT)
        assert job.remaining_signals() == [signal.SIGCONT]


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_the_program_keeps_its_terminal(launcher: str) -> None:
    keyboard, terminal = os.openpty()
    options = {
        "stdin": terminal,
        "start_new_session": True,
        "preexec_fn": lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    }
    with started("read", launcher=launcher, **options) as job:
        os.close(terminal)
        os.write(keyboard, b"typed\n")
        assert job.line() == "read typed"
        assert os.getpgid(int(job.line())) == os.tcgetpgrp(keyboard)
        for key, number in (b"\x03", signal.SIGINT), (b"\x1c", signal.SIGQUIT):
            os.write(keyboard, key)
            assert int(job.line()) == number
        # A hang-up goes to the session's leader alone, which is the launcher.
        os.close(keyboard)
        assert int(job.line()) == signal.SIGHUP
        assert job.remaining_signals() == [signal.SIGCONT]
