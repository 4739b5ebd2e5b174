"""A trace tells how its run ended, and an earlier run's never stands in for it."""

import os
import shutil
import signal
import socket
import subprocess
from pathlib import Path

import pytest

from harness import BUILD, environment, mine, run, run_shimmed, tool, trace_rows
from host_checks import assert_products, host
from launch_support import LAUNCHERS, RUNTIME, as_nobody, launch

WORK = host("processes")


def endings(path: str = "trace.csv") -> list[str]:
    details = [row["detail"] for row in trace_rows(path) if row["kind"] == "run"]
    return [detail for detail in details if detail.startswith(("status=", "signal="))]


def traces() -> list[str]:
    return sorted(str(path) for path in Path().rglob("*.csv"))


def script(text: str) -> list[str | Path]:
    return ["sh", "-c", text, WORK]


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize(
    ("text", "ending"),
    [
        ('"$0" repeat 3', "status=0"),
        ('exec "$0" end exit', "status=7"),
        ('"$0" end exit; true', "status=0"),
        ('"$0" repeat 3; kill -TERM $$', "signal=15"),
    ],
)
def test_a_launcher_writes_how_its_program_ended(launcher: str, text: str, ending: str) -> None:
    launch(*script(text), launcher=launcher)
    assert endings() == [ending]
    assert not [row for row in trace_rows() if row["kind"] == "gap"]


@pytest.mark.parametrize("start", ["launcher", "preload"])
@pytest.mark.parametrize("name", ["trace.csv", "%p.csv", "%r/%h.csv"])
def test_every_file_of_the_run_gets_the_status_and_no_other(start: str, name: str) -> None:
    for folder in "01":
        os.mkdir(folder)
    run_shimmed([WORK, "repeat", 1], env={"OPSCOPE_TRACE": "trace-other.csv"})
    other = Path("trace-other.csv").read_bytes()
    ranks = script('PMI_RANK=0 "$0" repeat 1; PMI_RANK=1 "$0" repeat 1; exit 3')
    if start == "launcher":
        launch(*ranks, trace=name)
    else:
        run_shimmed(ranks, env={"OPSCOPE_TRACE": name}, check=False)
    assert [endings(path) for path in traces() if "other" not in path] == 2 * [["status=3"]]
    assert Path("trace-other.csv").read_bytes() == other


@pytest.mark.parametrize("how", ["exit", "_exit", "_Exit", "quick_exit"])
def test_under_a_preload_the_first_process_writes_its_failure(how: str) -> None:
    run_shimmed([WORK, "end", how], check=False)
    assert endings() == ["status=7"]


@pytest.mark.unsanitized
def test_a_failure_is_written_from_a_small_signal_stack() -> None:
    assert run_shimmed([WORK, "exit_on_small_stack"], check=False).returncode == signal.SIGUSR1
    assert endings() == [f"status={signal.SIGUSR1:d}"]


@pytest.mark.parametrize("shell", ["sh", "bash"])
def test_under_a_preload_a_childs_failure_is_its_parents_business(shell: str) -> None:
    run_shimmed([shell, "-c", '"$0" end exit; ("$0" repeat 1; exit 5); true', WORK])
    assert endings() == []


def test_the_launcher_of_one_rank_leaves_the_others_files_alone() -> None:
    for rank, scenario in enumerate([["repeat", 3], ["end", "exit"], ["repeat", 3]]):
        launch(WORK, *scenario, env={"PMI_RANK": rank, "OPSCOPE_RUN": "job"})
    assert [endings(path) for path in traces()] == [["status=0"], ["status=7"], ["status=0"]]


def test_a_step_of_a_shared_run_that_fails_before_its_first_call() -> None:
    for command in [WORK, "repeat", 3], ["false"]:
        launch(*command, env={"OPSCOPE_RUN": "nightly"})
    assert endings() == ["status=0", "status=1"]


def test_the_run_lasts_until_its_program_ends() -> None:
    launch(*script('"$0" repeat 3; sleep 0.3'))
    end, last = [row for row in trace_rows() if row["kind"] in ("end", "run")][-2:]
    assert int(last["start"]) - int(end["start"]) >= 0.3e9


def between_two_steps(
    text: str = '"$0" repeat 3; echo; read -r go', env: dict[str, str] | None = None
) -> subprocess.Popen[bytes]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [tool("opscope-record"), *script(text)]
    launcher = subprocess.Popen(
        command, env=environment(RUNTIME | (env or {})), start_new_session=True, **pipes
    )
    launcher.stdout.readline()
    return launcher


@pytest.mark.parametrize("shared", [{}, {"OPSCOPE_RUN": "nightly"}])
def test_a_killed_launcher_leaves_no_whole_trace(shared: dict[str, str]) -> None:
    launch(WORK, "repeat", 1, env=shared)
    with between_two_steps(env=shared) as launcher:
        os.killpg(launcher.pid, signal.SIGKILL)
    if shared:
        launch(WORK, "repeat", 1, env=shared)
    piped = run([tool("opscope-mine"), "-"], stdin=Path("trace.csv").read_text())
    assert "launcher was killed" in " ".join(piped.stdout.split())
    assert not mine()["complete"]


def test_a_step_that_outlives_its_killed_launcher_leaves_no_whole_trace() -> None:
    with between_two_steps('(echo; read -r go; "$0" repeat 3); true') as launcher:
        launcher.kill()
        launcher.wait()
        launcher.communicate(b"\n")
    report = mine()
    assert (report["calls"], report["complete"]) == (3, False)


def test_traces_that_the_launcher_cannot_find_do_not_await_it() -> None:
    late = 'exec 3<&0; OPSCOPE_TRACE=own.csv "$0" repeat 2; (read -r go <&3; "$0" repeat 3) & echo'
    with between_two_steps(late) as launcher:
        launcher.wait()
        launcher.communicate(b"\n")
    assert_products(mine("own.csv"), calls=2)
    assert_products(mine(), calls=3)


def test_a_trace_is_left_to_a_run_that_is_between_two_steps() -> None:
    with between_two_steps('"$0" repeat 3; echo; read -r go; "$0" repeat 3') as launcher:
        launch(WORK, "repeat", 1)
        launcher.communicate(b"\n")
    assert [mine(path)["calls"] for path in traces()] == [1, 6]
    assert mine(*traces())["complete"]


def test_a_launcher_inside_another() -> None:
    launch(*script(f'"$0" repeat 1; {tool("opscope-record")} "$0" repeat 2; "$0" repeat 3'))
    assert_products(mine(), calls=6)


@pytest.mark.parametrize("launcher", LAUNCHERS)
@pytest.mark.parametrize("name", ["t.csv", "t-%p.csv", "%h.csv", "t-%r.csv", "%h/%p.csv"])
@pytest.mark.parametrize(("before", "after"), [(None, None), (1, 1), (1, None), (None, 0)])
def test_a_run_that_records_nothing_leaves_no_earlier_trace(
    launcher: str, name: str, before: int | None, after: int | None
) -> None:
    os.mkdir(socket.gethostname())
    launch(WORK, "repeat", 3, trace=name, env={"PMI_RANK": before})
    (earlier,) = traces()
    result = launch("true", launcher=launcher, trace=name, env={"PMI_RANK": after})
    assert traces() == [] and f"{earlier} is an earlier run's trace" in result.stderr
    assert_products(mine(f"{earlier}.old"), calls=3)


def test_a_baseline_that_only_looks_like_one_of_the_names_stays() -> None:
    launch(WORK, "repeat", 3, trace="baseline.csv")
    launch("true", trace="%p.csv")
    assert traces() == ["baseline.csv"]


def test_runs_that_the_pid_keeps_apart_add_up() -> None:
    for _ in range(2):
        launch(WORK, "repeat", 3, trace="%p.csv")
    assert_products(mine(*traces()), calls=6)


def test_an_earlier_trace_under_the_alternative_name() -> None:
    Path("trace.csv").write_text("precious")
    for count in 1, 2:
        launch(WORK, "repeat", count)
    latest, _ = traces()
    assert_products(mine(latest), calls=2)
    launch("true")
    assert traces() == ["trace.csv"] and Path("trace.csv").read_text() == "precious"


def test_a_job_with_fewer_ranks_leaves_none_of_the_earlier_jobs() -> None:
    for size in 3, 2:
        for rank in reversed(range(size)):
            launch(WORK, "repeat", size, env={"PMI_RANK": rank, "PMI_SIZE": size})
    assert traces() == ["trace.0.csv", "trace.1.csv"]
    assert_products(mine(*traces()), calls=4)


def test_the_earlier_trace_is_gone_before_the_program_starts() -> None:
    launch(WORK, "repeat", 3)
    assert launch("ls").stdout == "trace.csv.old\n"


def test_a_trace_still_knows_of_the_one_that_it_replaced() -> None:
    results = [launch(WORK, "repeat", 1, env={"PMI_RANK": 0}) for _ in range(3)]
    assert "generation=2" in trace_rows("trace.0.csv")[0]["detail"]
    assert "the earlier trace is now trace.0.csv.old" in results[-1].stderr


@pytest.mark.parametrize("name", ["trace.csv", "%p.csv"])
@pytest.mark.parametrize("obstacle", ["folder", "old"])
def test_it_refuses_where_an_earlier_trace_cannot_be_moved(name: str, obstacle: str) -> None:
    for part in "bin", "lib":
        shutil.copytree(BUILD / part, part, ignore=shutil.ignore_patterns("*.a", "python*"))
    launch(WORK, "repeat", 3, trace=name)
    (earlier,) = traces()
    if obstacle == "old":
        Path(f"{earlier}.old").write_text("precious")
    before = {path: path.read_bytes() for path in Path().glob("*.csv*")}
    result = as_nobody(
        ["bin/opscope-record", "-o", name, "echo", "ran"], 0o555 if obstacle == "folder" else 0o777
    )
    assert (result.returncode, result.stdout) == (2, "") and earlier in result.stderr
    assert {path: path.read_bytes() for path in Path().glob("*.csv*")} == before
