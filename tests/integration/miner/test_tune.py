"""opscope tune, on scripts whose time and results follow a setting by construction.

Each makes one real BLAS call on one thread, so that two threads are the first setting to try.
"""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import TIMEOUT_SECONDS, environment, need_python, program, run, tool
from host_checks import using_lapack

pytestmark = pytest.mark.unsanitized

TUNE = [tool("opscope"), "tune"]


@pytest.fixture(autouse=True)
def with_two_cores():
    doctor = json.loads(run([tool("opscope"), "doctor", "--format", "json", "true"]).stdout)
    if min(doctor["processors"], doctor["quota"] or 2) < 2:
        pytest.skip("it needs two cores")


def script(plain="sleep 0.3; echo 1", tuned="echo 1"):
    Path("app").write_text(f"""#!/bin/bash
        {program("host_processes")} repeat 1 >/dev/null
        if [ $OPENBLAS_NUM_THREADS = 1 ]; then {plain}; else {tuned}; fi
    """)
    Path("app").chmod(0o755)
    return "./app"


def tune(*arguments, **options):
    return json.loads(run([*TUNE, "--format", "json", *arguments], **options).stdout)


def first_trial(report):
    (threads,) = report["trials"][0]["settings"].items()
    assert threads[0] == "OPENBLAS_NUM_THREADS"
    return report["trials"][0]


def test_the_winner_is_a_line_to_paste_and_a_file_to_keep():
    result = run([*TUNE, "--save", "best.env", script(), "it's", "$HOME"])
    assert "many times" in result.stderr.splitlines()[0] and " left: " in result.stderr
    *_, verdict, line = result.stdout.splitlines()
    assert "times as fast" in verdict and "opscope" not in line
    script(tuned='echo "$@"')
    assert run(["sh", "-c", line]).stdout == "it's $HOME\n"
    assert run(["sh", "-c", "set -a; . ./best.env; ./app 7"]).stdout == "7\n"
    assert Path("best.env").read_text().startswith("OPENBLAS_NUM_THREADS=")


@pytest.mark.parametrize(
    ("tuned", "options", "result", "wins"),
    [
        ("echo 1", [], "same", True),
        ("echo 1.0000001", [], "close", True),
        ("echo 1.0001", [], "different", False),
        ("echo 1.0001", ["--tolerance", "1e-3"], "close", True),
        ("echo 2", ["--negligible", "3"], "close", True),
        ("echo 1; echo on threads", ["--ignore", "thread"], "same", True),
        ("echo 1; exit 3", [], "failed", False),
        ("echo 1; kill -ILL $$", [], "failed", False),
        ("sleep 100", [], "cut-short", False),
    ],
)
def test_each_result(tuned, options, result, wins):
    report = tune(*options, script(tuned=tuned))
    assert first_trial(report)["result"] == result
    assert (report["speedup"] > 2, bool(report["settings"])) == (wins, wins)
    assert wins or (report["speedup"], report["command"]) == (1, "./app")


def test_times_are_left_out_and_random_numbers_are_not_compared():
    stamp = "echo $$ at $(date +%T.%N), took $SECONDS s"
    report = tune(script(f"sleep 0.3; {stamp}", stamp))
    assert first_trial(report)["result"] == "same"
    assert any("times and process ids" in note for note in report["notes"])
    draw = "od -An -N8 -tu8 /dev/urandom"
    report = tune(script(f"sleep 0.3; {draw}", draw))
    assert {trial["result"] for trial in report["trials"]} == {"not-compared"}
    assert any("standard output differs at line 1" in note for note in report["notes"])
    report = tune(
        "--compare", "out", script(f"sleep 0.3; {draw}; echo 1 >out", f"{draw}; echo 2 >out")
    )
    assert (first_trial(report)["result"], report["speedup"]) == ("different", 1)


@pytest.mark.parametrize("kind", ["<f8", ">f8", "<c16", "<f4"])
@pytest.mark.parametrize(("change", "result"), [(3e-7, "close"), (1e-5, "different")])
def test_arrays_are_compared_by_their_elements(kind, change, result):
    save = f"""import numpy as np
a = np.arange(12).reshape(3, 4).astype("{kind}"); a[0, 1] = np.nan; np.save("a", a)
a[2, 1] *= 1 + {change}; np.save("b", a)"""
    run([need_python("numpy"), "-c", save])
    app = script("cp a.npy out.npy", "cp b.npy out.npy")
    trial = first_trial(tune("--compare", "out.npy", app))
    assert trial["result"] == result
    assert trial["largest_difference"] == pytest.approx(change, rel=0.3) or (
        trial["detail"].startswith("out.npy differs at element 10 (9.00009 for 9)")
    )
    assert Path("out.npy").read_bytes() == Path("a.npy").read_bytes()


def is_alive(pid_file):
    return any(Path("/proc", pid).exists() for pid in Path(pid_file).read_text().split())


LEAVE_A_CHILD = "(trap '' TERM; setsid sleep 100 & echo $! >>pids) >/dev/null"


@pytest.mark.parametrize("end", ["exit 1", "sleep 100"])
def test_a_trial_that_ends_badly_leaves_no_process(end):
    tune(script("echo 1", f"{LEAVE_A_CHILD}; {end}"))
    assert not is_alive("pids")


def test_an_interruption_leaves_no_process_and_the_plain_runs_file():
    app = script("echo plain >out", f"echo half >out; {LEAVE_A_CHILD}; sleep 100")
    Path("best.env").write_text("EARLIER=1\n")
    command = [*TUNE, "--compare", "out", "--save", "best.env", app]
    with subprocess.Popen(
        ["env", "--default-signal=INT", *command],
        env=environment(),
        stdin=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        while not Path("pids").exists() and process.poll() is None:
            time.sleep(0.01)
        time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(TIMEOUT_SECONDS) == -signal.SIGINT
    assert not is_alive("pids")
    assert (Path("out").read_text(), Path("best.env").read_text()) == ("plain\n", "EARLIER=1\n")


def test_a_program_that_writes_files_is_let_finish():
    app = script("mkdir lock && rmdir lock", "mkdir lock && sleep 0.8 && rmdir lock")
    assert first_trial(tune(app))["result"] == "same"


def test_every_run_gets_the_input():
    report = tune(script("cat >>seen; sleep 0.3", "cat >>seen"), stdin="data\n")
    runs = sum(trial["runs"] for trial in report["trials"])
    assert set(lines := Path("seen").read_text().splitlines()) == {"data"} and len(lines) > runs + 2


def test_a_budget_with_no_room_claims_nothing():
    report = tune("--budget", "0.1", script("echo >>runs; sleep 0.2"))
    assert (report["speedup"], report["trials"]) == (1, [])
    assert "untried" in report["notes"][0] and Path("runs").read_text() == "\n\n"


def test_a_reference_blas_is_replaced():
    code = "import numpy as np; a = np.ones((1100, 1100)); print((a @ (a + 1)).sum())"
    env = using_lapack("netlib")
    report = tune(need_python("numpy"), "-c", code, env=env)
    trial = report["trials"][0]
    assert trial["settings"]["LD_PRELOAD"].endswith("/libopenblas.so.0")
    assert trial["result"] == "same"
    run([tool("opscope"), need_python(), "-c", code], env=env | trial["settings"])
    assert "vendor=OpenBLAS" in Path("trace.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        ([], {}, "name the program"),
        (["--budget", "0", "true"], {}, "more than 0"),
        (["--ignore", "(", "true"], {}, "regular expression"),
        (["--save", "no/such/file", "touch", "ran"], {}, "cannot write"),
        (["--save", ".", "touch", "ran"], {}, "folder"),
        (["--compare", "out", "true"], {}, "did not write out"),
        (["false"], {}, "failed with exit status 1"),
        (["no-such-program"], {}, "did not start"),
        (["true"], {"OMPI_COMM_WORLD_RANK": 1, "OMPI_COMM_WORLD_SIZE": 2}, "before mpirun"),
    ],
)
def test_it_cannot_judge(arguments, env, cause):
    result = run([*TUNE, *arguments], env=env, check=False)
    assert (result.returncode, result.stdout, cause in result.stderr) == (2, "", True)
    assert not list(Path().iterdir())
