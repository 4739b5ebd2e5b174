"""A program that fails halfway has done less work, which is no improvement."""

import re
import uuid
from pathlib import Path

import pytest

from check_support import CANNOT_JUDGE, REGRESSION, check, end_run, judge, record, save
from harness import ROOT, mine, program, run, run_shimmed, tool
from sample_inputs import render

FIXTURES = ROOT / "tests/fixtures"


def failed(name, *steps, ending="status=1", **options):
    return end_run(record(name, *steps, **options), ending)


def as_summary(trace):
    return save(f"summary-{trace}", trace)


@pytest.mark.parametrize("form", [str, as_summary])
@pytest.mark.parametrize(
    ("ending", "cause"), [("status=3", "ended with status 3"), ("signal=9", "ended by signal 9")]
)
def test_a_new_failure_cannot_be_judged(form, ending, cause):
    whole = form(end_run(record("whole.csv", "encode:20"), "status=0"))
    half = form(failed("half.csv", "encode:10", ending=ending))
    report = judge(whole, half, status=CANNOT_JUDGE)
    assert cause in report["problems"][0] and report["sites"] == []
    assert cause in check("--max-reusable", 50, half, status=CANNOT_JUDGE).stderr
    assert judge("--max-reusable", 50, whole)["notes"] == []


def launch(trace, script):
    command = [tool("opscope-record"), "-o", trace, "sh", "-c", script, program("check_work")]
    run(command, check=False)
    return trace


@pytest.mark.parametrize(("ending", "cause"), [("exit 3", "status 3"), ("kill $$", "signal 15")])
def test_a_launched_script_that_fails_between_its_steps(ending, cause):
    whole = launch("whole.csv", '"$0" encode:5; "$0" decode:5')
    check(whole, whole)
    half = launch("half.csv", f'"$0" encode:5; {ending}')
    assert cause in check(whole, half, status=CANNOT_JUDGE).stderr


def test_a_script_that_removes_the_trace_between_its_steps():
    whole = launch("whole.csv", '"$0" encode:5')
    cleaned = launch("cleaned.csv", '"$0" encode:30; rm cleaned.csv; "$0" encode:5')
    assert "removed or moved its earlier part" in check(whole, cleaned, status=CANNOT_JUDGE).stderr


def as_rank(rank, job):
    return {"OMPI_COMM_WORLD_RANK": rank, "OMPI_COMM_WORLD_SIZE": 2, "PMIX_NAMESPACE": job}


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize("how", ["launched", "preloaded"])
def test_a_rank_that_fails_without_any_blas_call(order, how):
    def run_job(name, status):
        job = f"{name}-{uuid.uuid4()}"
        commands = [["bash", "-c", f"exit {status}"], [program("check_work"), "encode:5"]]
        for rank, command in order(list(enumerate(commands))):
            env = as_rank(rank, job) | {"OPSCOPE_TRACE": f"{name}.csv"}
            if how == "launched":
                run([tool("opscope-record"), *command], env=env, check=False)
            else:
                run_shimmed(command, env=env, check=False)
        return f"{name}.1.csv"

    whole = run_job("whole", 0)
    check(whole, whole)
    assert "made no BLAS call" in check(whole, run_job("bad", 1), status=CANNOT_JUDGE).stderr


def test_the_first_step_of_a_gathered_run_fails_without_any_blas_call():
    whole = launch("whole.csv", '"$0" encode:5')
    env = {"OPSCOPE_RUN": uuid.uuid4()}
    run([tool("opscope-record"), "false"], env=env, check=False)
    run([tool("opscope-record"), program("check_work"), "encode:5"], env=env)
    assert "exit status 1" in check(whole, "trace.csv", status=CANNOT_JUDGE).stderr


def test_the_serial_step_of_a_job_is_pointed_out():
    rank = 'OMPI_COMM_WORLD_SIZE=2 OMPI_COMM_WORLD_RANK=$rank "$0" encode:5'
    launch("trace.csv", f'for rank in 0 1; do {rank}; done; "$0" decode:5')
    ranks = ["trace.0.csv", "trace.1.csv"]
    assert any("trace.csv holds more work" in note for note in mine(*ranks)["notes"])
    assert not any("more work" in note for note in mine(*ranks, "trace.csv")["notes"])


@pytest.mark.parametrize("detail", ["full", "counts"])
def test_any_row_of_calls_that_is_removed_shows(detail):
    trace = record("trace.csv", "encode:6", "decode:3", detail=detail)
    rows = Path(trace).read_text().splitlines(keepends=True)
    places = [i for i, row in enumerate(rows) if row.startswith(("call,", "count,"))]
    assert len(places) >= 2
    for i in places:
        refused = check(trace, "-", stdin="".join(rows[:i] + rows[i + 1 :]), status=CANNOT_JUDGE)
        assert re.search("rows (were )?removed", refused.stderr)


def test_no_cut_hides_the_status():
    text = Path(launch("trace.csv", '"$0" encode:1; exit 3')).read_text()
    # The samples' rows are all alike, and can be many.
    text = re.sub(r"(\nprofile,.*)(\nprofile,.*)+", r"\1", text)
    for length in range(text.rindex("\nend,"), len(text)):
        check("--max-reusable=50", "-", stdin=text[:length], status=CANNOT_JUDGE)


def test_a_failure_after_all_the_work_is_one_too():
    check(record("a.csv", "encode:5"), failed("b.csv", "encode:5"), status=CANNOT_JUDGE)


def test_a_program_that_always_fails_is_gated_against_its_baseline():
    baseline = save("baseline.csv", failed("first.csv", "encode:10"))
    (note,) = judge(baseline, failed("same.csv", "encode:10"))["notes"]
    assert "status 1, as the baseline's did" in note
    check(baseline, failed("more.csv", "encode:20"), status=REGRESSION)
    check(baseline, record("mended.csv", "encode:10"))
    for ending in "status=2", "signal=1":
        check(baseline, failed("other.csv", "encode:10", ending=ending), status=CANNOT_JUDGE)


def test_several_rows_tell_of_one_failure():
    trace = record("trace.csv", "encode:2")
    for ending in "", "status=0", "status=7", "status=7", "":
        end_run(trace, ending)
    assert mine()["failures"] == [{"status": 7, "signal": None, "runs": 1, "ranks": []}]
    assert mine(record("good.csv", "encode:2"))["failures"] == []


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv", "folded"])
def test_every_report_says_so(form):
    result = render(form, failed("trace.csv", "encode:2"))
    assert "ended with status 1" in " ".join((result.stdout + result.stderr).split())


def test_one_more_rank_that_fails_shows_through_merged_summaries():
    def job(name, failing):
        traces = [record(f"{name}.csv", "encode:5", rank=rank) for rank in range(4)]
        for rank in failing:
            end_run(traces[rank], "status=1")
        parts = [as_summary(trace) for trace in traces]
        return [traces, parts, [save(f"{name}.csv", *parts)]]

    [baseline] = job("before", [0])[-1]
    for inputs in job("same", [0]):
        check(baseline, *inputs)
    for inputs in job("worse", [0, 2, 3]):
        assert "status 1 in ranks 0, 2-3" in check(baseline, *inputs, status=CANNOT_JUDGE).stderr
        assert mine(*inputs)["failures"][0]["ranks"] == ["0", "2", "3"]


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_baseline_without_statuses_accepts_a_failure_only_with_the_same_work(saved_again):
    baseline = FIXTURES / "summary-1.1.csv"
    baseline = save("again.csv", baseline) if saved_again else baseline
    rows = (FIXTURES / "trace-1.1.csv").read_text().replace("format=1.1", "format=1.2")
    Path("same.csv").write_text(rows)
    (note,) = judge(baseline, end_run("same.csv", "status=1"))["notes"]
    assert "too old to hold a status" in note
    Path("half.csv").write_text(re.sub(r"call,1,1,5,.*\n", "", rows))
    check(baseline, "half.csv")
    assert "too old" in check(baseline, end_run("half.csv", "status=1"), status=CANNOT_JUDGE).stderr


def test_a_failed_run_replaces_a_good_baseline_only_on_request():
    before = Path(save("baseline.csv", record("whole.csv", "encode:20"))).read_text()
    half = failed("half.csv", "encode:10")
    for source in half, as_summary(half):
        errors = check("--save", "baseline.csv", source, status=CANNOT_JUDGE).stderr
        assert "status 1" in errors and "remove baseline.csv" in errors
        assert Path("baseline.csv").read_text() == before
    assert "status 1" in check("--save", "new.csv", half).stderr
    assert "status 1" in check("--save", "baseline.csv", "--keep-incomplete", half).stderr
    assert mine(save("baseline.csv", failed("again.csv", "encode:12")))["calls"] == 12


@pytest.mark.parametrize("ending", ["status=one", "status=-1", "status=256", "status=1 signal=2"])
def test_a_damaged_status_is_no_success(ending):
    trace = failed("trace.csv", "encode:1", ending=ending)
    lines = len(Path(trace).read_text().splitlines())
    assert f"trace.csv:{lines}: " in check("--save=-", trace, status=CANNOT_JUDGE).stderr
