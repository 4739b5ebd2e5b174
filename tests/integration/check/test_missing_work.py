"""The gate never passes on work that is missing, and never fails an unchanged program."""

import glob
import os
import shutil
import subprocess

import pytest

from check_support import CANNOT_JUDGE, REGRESSION, check, judge, record, save, verdicts
from harness import environment, mine, program, run, run_shimmed, shim_environment, tool
from host_checks import host, using_blas

WORK = program("check_work")


def traces():
    return sorted(glob.glob("trace*.csv"))


@pytest.mark.parametrize("who", ["child_shut_out", "parent_shut_out"])
@pytest.mark.parametrize(("how", "cause"), [("privileges", "denied"), ("size", "too large")])
def test_a_process_that_cannot_write_its_first_row(who, how, cause):
    os.chmod(".", 0o777)
    run_shimmed([host("processes"), "repeat", 1], env={"OPSCOPE_TRACE": "before.csv"})
    run_shimmed([host("interruptions"), who, how])
    errors = check("before.csv", "trace.csv", status=CANNOT_JUDGE).stderr
    assert "could not write" in errors and cause in errors
    check("--save", "summary.csv", "trace.csv", status=CANNOT_JUDGE)


def test_the_loss_travels_with_the_trace_where_some_process_can_write():
    run_shimmed([host("interruptions"), "child_shut_out", "size"])
    with open("trace.csv") as trace:
        result = check("--max-reusable", 99, "-", stdin=trace.read(), status=CANNOT_JUDGE)
    assert "too large" in result.stderr


@pytest.mark.parametrize("failing", [["true"], ["./absent"]])
@pytest.mark.parametrize(
    ("launcher", "name"), [({}, "trace.csv"), ({"PMI_RANK": 1}, "trace.1.csv")]
)
def test_an_earlier_trace_does_not_stand_in_for_a_run_that_recorded_nothing(
    failing, launcher, name
):
    run([tool("opscope-record"), WORK, "encode:5"], env=launcher)
    save("baseline.csv", name)
    run([tool("opscope-record"), *failing], check=False)
    assert "recorded nothing" in check("baseline.csv", name, status=CANNOT_JUDGE).stderr
    assert mine(f"{name}.old")["calls"] == 5


def test_a_run_that_recorded_nothing_leaves_other_traces_alone():
    names = {record(name, "encode:1") for name in ("trace-good.csv", "trace.csv.csv", "t.csv")}
    run([tool("opscope-record"), "true"])
    assert set(os.listdir()) == names


LAUNCHERS = {
    "rank alone": lambda rank, size, job: {"PMI_RANK": rank},
    "size": lambda rank, size, job: {"OMPI_COMM_WORLD_RANK": rank, "OMPI_COMM_WORLD_SIZE": size},
    "job": lambda rank, size, job: {"PMIX_RANK": rank, "PMIX_NAMESPACE": job},
}


def launch(launcher, size, job, name="trace.csv"):
    for rank in range(size):
        env = LAUNCHERS[launcher](rank, size, job) | {"OPSCOPE_TRACE": name}
        run_shimmed([WORK, "encode:5"], env=env)


@pytest.mark.parametrize("launcher", LAUNCHERS)
def test_a_rank_left_from_an_earlier_run(launcher):
    launch(launcher, 2, "first")
    save("baseline.csv", *traces())
    launch(launcher, 2, "second")
    assert judge("baseline.csv", *traces())["notes"] == []
    launch(launcher, 1, "third")
    errors = check("baseline.csv", *traces(), status=CANNOT_JUDGE).stderr
    assert "trace.1.csv is left from an earlier run than trace.0.csv" in errors


def test_ranks_left_beside_a_run_without_a_launcher():
    launch("job", 2, "first")
    save("baseline.csv", *traces())
    record("trace.csv", "encode:5")
    assert "earlier run" in check("baseline.csv", *traces(), status=CANNOT_JUDGE).stderr


def test_runs_may_be_merged_on_purpose():
    launch("job", 2, "first", "a.csv")
    launch("job", 1, "second", "b.csv")
    report = mine("a.0.csv", "a.1.csv", "b.0.csv")
    assert report["complete"] and report["calls"] == 15
    assert any("2 different runs" in note for note in report["notes"])


@pytest.mark.parametrize(
    ("variable", "inherited"),
    [
        ("PMI_RANK", {"PMIX_RANK": 0}),
        ("PMIX_RANK", {"PMI_RANK": 1}),
        ("PMI_RANK", {"OMPI_COMM_WORLD_RANK": 2}),
        ("PMI_ID", {}),
        ("PALS_RANKID", {}),
    ],
)
def test_no_rank_is_lost(variable, inherited):
    for rank in range(4):
        run_shimmed([WORK, f"encode:{rank + 1}"], env=inherited | {variable: rank})
    report = mine(*traces())
    assert report["complete"] and report["calls"] == 1 + 2 + 3 + 4


def test_no_rank_of_an_unknown_launcher_is_lost():
    """They start together, and each has ended before the next makes its first call."""
    script = 'echo; read -r go; exec "$0" encode:5'
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    env = environment(shim_environment())
    ranks = [subprocess.Popen(["sh", "-c", script, WORK], env=env, **pipes) for _ in range(4)]
    for rank in ranks:
        rank.stdout.readline()
    for rank in ranks:
        rank.communicate(b"\n")
    assert mine(*traces())["calls"] == 4 * 5


def test_work_that_leaves_blas_is_not_called_a_saving():
    before, after = record("a.csv", "encode:80", "score:20"), record("b.csv", "score:20")
    assert any("need not be a saving" in note for note in judge(before, after)["notes"])
    check("--max-flops-fall", 80, before, after)
    limit = judge("--max-flops-fall", 79, before, after, status=REGRESSION)["limits"]
    assert limit["max-flops-fall"]["found"] == pytest.approx(0.8)
    assert "fell by 80%" in limit["max-flops-fall"]["message"]
    assert [site["change"] for site in limit["max-flops-fall"]["sites"]] == ["vanished"]
    rise = judge("--max-flops-fall", 0, after, before, status=REGRESSION)
    assert verdicts(rise)["max-flops-fall"] == "passed"


def test_removing_repeats_needs_no_warning():
    assert judge(record("a.csv", "encode:80:1"), record("b.csv", "encode:1"))["notes"] == []


def test_a_changed_library_is_noted():
    for name in "openblas", "netlib":
        env = using_blas(name) | {"OPSCOPE_TRACE": f"{name}.csv"}
        run_shimmed([host("processes"), "repeat", 3], env=env)
    save("baseline.csv", "openblas.csv")
    (note,) = judge("baseline.csv", "netlib.csv")["notes"]
    assert "library has changed" in note
    assert judge("baseline.csv", "openblas.csv")["notes"] == []


@pytest.mark.parametrize("detail", ["auto", "full"])
def test_threads_that_take_overlapping_windows_from_a_queue(detail):
    def windows(distinct):
        run_shimmed([host("interruptions"), "windows", distinct], env={"OPSCOPE_DETAIL": detail})
        return "trace.csv"

    shutil.copy(windows(200), "first.csv")
    save("baseline.csv", "first.csv")
    for _ in range(20):
        check("--max-reusable-rise", 0, "baseline.csv", windows(200))
    report = judge("baseline.csv", windows(190), status=REGRESSION)
    assert report["limits"]["max-reusable-rise"]["found"] == pytest.approx(10 / 200)


def test_repeats_count_the_same_whichever_process_makes_them():
    def split(name, *shares):
        script = "; ".join(f'"$0" {share}' for share in shares)
        run_shimmed(["sh", "-c", script, WORK], env={"OPSCOPE_TRACE": name})
        return name

    apart = save("apart.csv", split("a.csv", "encode:10:10:1", "encode:10:10:1"))
    together = split("b.csv", "encode:10:5:1", "encode:10:5:6")
    for pair in (apart, together), (together, apart):
        assert judge(*pair)["limits"]["max-reusable-rise"]["found"] == 0
    distinct = split("c.csv", "encode:10:10:1", "encode:10:10:11")
    assert verdicts(judge(distinct, apart, status=REGRESSION))["max-reusable-rise"] == "failed"
