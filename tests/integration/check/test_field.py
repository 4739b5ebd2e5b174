"""scripts/field can fail. Each row here is a sound program with one fault added."""

import json
import sys
from pathlib import Path
from typing import Any

import pytest

from harness import BUILD, ROOT, run
from host_checks import host

sys.path.append(str(ROOT / "tests" / "field"))

import field
import runs
import table
from workload import Workload

pytestmark = pytest.mark.unsanitized

CYCLE = f"'{host('cached')}' cycle 3"
RECORDED = "[[ $LD_PRELOAD && ! $OPSCOPE_CACHE ]]"
VERIFIED = "[[ $OPSCOPE_VERIFY ]]"
CACHED = "[[ $OPSCOPE_CACHE && ! $OPSCOPE_VERIFY ]]"


@pytest.fixture(autouse=True)
def this_build(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(runs, "BUILD", BUILD)


def judge(command: str, *options: str, **more: Any) -> tuple[int, table.Row]:
    """The exit status, and the row of figures."""
    status = field.main(["--json", "rows.json", *options], [Workload("row", "", command, **more)])
    return status, json.loads(Path("rows.json").read_text())["workloads"][0]


def test_a_sound_program_gets_every_figure(capsys: pytest.CaptureFixture[str]) -> None:
    status, row = judge(f"{CYCLE}; pwd; date +%N.", "--rounds", "2", ignore=r"^\d+\.$")
    assert (status, row["outcome"], row["problems"]) == (0, "same", [])
    assert (row["calls"], row["verified_calls"]) == (30, 27)
    assert len(row["overheads"]) == len(row["gains"]) == 2
    missing = {key for _, key, _ in table.COLUMNS if not row[key]}
    assert missing - {"named_share"} == {"equivalent_gain", "tuned_gain"}
    assert "1 same, 0 unsteady, 0 failed" in capsys.readouterr().out


@pytest.mark.parametrize(("subject", "key"), [("ways", "equivalent_gain"), ("tune", "tuned_gain")])
def test_another_subject_gets_its_own_figure(subject: str, key: str) -> None:
    status, row = judge(CYCLE, "--subject", subject)
    assert (status, row["problems"], row["overhead"]) == (0, [], None) and row[key] > 0


@pytest.mark.parametrize(
    ("condition", "fault", "problem"),
    [
        (RECORDED, "echo 2 >out", "the recorded run changed a result: out has '2' for '1'"),
        (VERIFIED, "echo 2 >>out", "the verified run changed a result"),
        (CACHED, "echo 2", "the cached-1 run changed a result: stdout"),
        (RECORDED, "rm out", "the recorded run left no result in out*"),
        (RECORDED, "echo 1 >out2", "only one run wrote out2"),
        (RECORDED, "kill -SEGV $$", "the recorded run died of SIGSEGV"),
        (VERIFIED, "exit 1", "the verified run exited with 1"),
        ("true", "exit 3", "the plain-0 run exited with 3"),
        ("true", ": >out", "the plain-0 run left no result"),
        ("[[ $OPSCOPE_TRACE == *-1.csv ]]", f"{CYCLE} >/dev/null", "opscope-check exited with 1"),
    ],
)
def test_each_fault_fails(condition: str, fault: str, problem: str) -> None:
    command = f"{CYCLE}; echo 1 >out; if {condition}; then {fault}; fi"
    status, row = judge(command, results="stdout out*")
    assert (status, row["outcome"]) == (1, "failed")
    assert problem in row["problems"][0]


def test_a_program_whose_calls_are_not_seen_fails() -> None:
    status, row = judge("echo 1")
    assert (status, row["problems"]) == (1, ["nothing was recorded"])


def test_a_program_whose_plain_runs_differ_does_not_pass() -> None:
    status, row = judge(f"{CYCLE}; echo $$")
    assert (status, row["outcome"], row["problems"]) == (2, "unsteady", [])


def test_a_suite_may_fail_tests_but_only_the_same_ones() -> None:
    Path("peer.py").write_text(
        "import os\n"
        "def test_broken(): assert False\n"
        "def test_harmed(): assert 'OPSCOPE_VERIFY' not in os.environ\n"
    )
    command = f'{CYCLE}; {sys.executable} "$RUNNERS/outcomes.py" peer.py'
    setup = f"cp '{Path('peer.py').resolve()}' ."
    status, row = judge(command, setup=setup, results="outcomes", suite=True)
    assert (status, row["tests"], len(row["problems"])) == (1, 2, 1)
    assert "test_harmed" in row["problems"][0]


def test_the_script_lists_and_refuses_without_installing() -> None:
    script = ROOT / "scripts" / "field"
    assert len(run([script, "--list", "--no-suites"]).stdout.splitlines()) >= 20
    refusal = run([script, "misspelt"], check=False)
    assert (refusal.returncode, refusal.stdout) == (2, "")
    assert "no workload is named misspelt" in refusal.stderr
