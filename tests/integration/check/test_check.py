"""opscope-check's limits, and the inputs that it refuses to pass."""

from pathlib import Path

import pytest

from check_support import (
    CANNOT_JUDGE,
    PASSED,
    PRODUCT_FLOPS,
    REGRESSION,
    check,
    judge,
    record,
    save,
    verdicts,
)
from harness import program, run_shimmed

TIDY = """run_id,step,backend,dist,M,K,N,numel,site,role,stat,idx,value
0,0,cpu,normal,4,4,4,16,layer,lhs,l1,0,1.5
0,0,cpu,normal,4,4,4,16,layer,rhs,l1,0,2.5
"""


def callers(sites):
    """The functions of check_work that these sites are in."""
    return [site["site"].split(" < ")[1].split()[0] for site in sites]


def changes(report):
    return dict(zip(callers(report["sites"]), (s["change"] for s in report["sites"]), strict=True))


@pytest.fixture(params=["summary", "trace"])
def baseline(request):
    """200 products, all new."""
    trace = record("old.csv", "encode:150:150:1", "decode:50")
    return save("baseline.csv", trace) if request.param == "summary" else trace


@pytest.mark.parametrize(("added", "status"), [(0, PASSED), (10, PASSED), (11, REGRESSION)])
def test_flops_may_rise_by_five_percent(baseline, added, status):
    report = judge(baseline, record("new.csv", "encode:150", f"decode:{50 + added}"), status=status)
    limit = report["limits"]["max-flops-rise"]
    assert limit["found"] == pytest.approx(added / 200)
    assert callers(limit["sites"]) == (["decode"] if status == REGRESSION else [])
    assert report["baseline"]["flops"] == 200 * PRODUCT_FLOPS
    assert report["current"]["flops"] == (200 + added) * PRODUCT_FLOPS


@pytest.mark.parametrize(("repeats", "status"), [(2, PASSED), (3, REGRESSION)])
def test_reusable_flops_may_rise_by_one_percent_of_the_total(baseline, repeats, status):
    trace = record("new.csv", "encode:150", f"decode:50:{50 - repeats}")
    limits = judge(baseline, trace, status=status)["limits"]
    assert limits["max-reusable-rise"]["found"] == pytest.approx(repeats / 200)
    assert limits["max-flops-rise"]["verdict"] == "passed"


def test_duplicated_work_names_the_site_that_computed_it_first(baseline):
    trace = record("new.csv", "encode:150:150:1", "decode:50", "score:6:6:1")
    report = judge(baseline, trace, status=REGRESSION)
    assert verdicts(report) == {"max-flops-rise": "passed", "max-reusable-rise": "failed"}
    [site] = report["limits"]["max-reusable-rise"]["sites"]
    assert callers([site]) == ["score"]
    assert site["current"]["reusable_flops"] == 6 * PRODUCT_FLOPS
    assert "already computed at" in site["advice"]
    assert "encode" in site["advice"]


def test_every_breach_is_listed_with_its_sites_largest_first(baseline):
    trace = record("new.csv", "encode:170", "decode:100:10")
    limits = ["--max-calls-rise=10", "--max-site-rise=50%", "--max-reusable=30"]
    report = judge(*limits, baseline, trace, status=REGRESSION)
    assert {name: callers(limit["sites"]) for name, limit in report["limits"].items()} == {
        "max-flops-rise": ["decode", "encode"],
        "max-reusable-rise": ["decode"],
        "max-calls-rise": ["decode", "encode"],
        "max-site-rise": ["decode"],
        "max-reusable": ["decode"],
    }


def test_options_move_the_default_limits_and_switch_them_off(baseline):
    trace = record("new.csv", "encode:150", "decode:100:50")
    check("--max-flops-rise=25", "--max-reusable-rise=25%", baseline, trace)
    check("--max-flops-rise=24.9", "--max-reusable-rise=off", baseline, trace, status=REGRESSION)
    check("--max-flops-rise=off", "--max-reusable-rise=24.9", baseline, trace, status=REGRESSION)


def test_many_small_calls_breach_only_the_limit_on_calls(baseline):
    trace = record("new.csv", "encode:150", "decode:50", "tiny:100")
    check(baseline, trace)
    check("--max-calls-rise=50", baseline, trace)
    check("--max-calls-rise=49", baseline, trace, status=REGRESSION)


def test_the_limit_per_site_sees_a_rise_that_a_saving_elsewhere_hides(baseline):
    trace = record("new.csv", "encode:100", "decode:100")
    assert changes(judge(baseline, trace)) == {"encode": "improved", "decode": "grown"}
    check("--max-site-rise=100", baseline, trace)
    check("--max-site-rise=99", baseline, trace, status=REGRESSION)


def test_new_vanished_and_improved_sites_are_listed(baseline):
    trace = record("new.csv", "encode:120", "score:30")
    expected = {"encode": "improved", "decode": "vanished", "score": "new"}
    assert changes(judge(baseline, trace)) == expected
    check("--max-site-rise=1000", baseline, trace, status=REGRESSION)


def test_work_that_only_moves_passes_every_limit():
    old = record("old.csv", "encode:100", "decode:50:5")
    new = record("new.csv", "encode:100", "score:50:5")
    strict = [f"--max-{name}-rise=0" for name in ("flops", "reusable", "calls", "site")]
    report = judge(*strict, old, new)
    assert changes(report) == {"encode": "unchanged", "score": "moved"}
    assert "decode" in report["sites"][1]["baseline"]["site"]


def with_times(summary, nanoseconds):
    """A summary of one site that took so long."""
    Path(summary).write_text(
        "summary,site,calls,flops,reusable_flops,path,detail\n"
        "start,,0,0,0,,format=1.0 processes=1 times=1\n"
        f"site,,1,16,0,routine=sgemm function=f,seen_calls=1 seen_flops=16 ns={nanoseconds}\n"
        "end,,0,0,0,,sites=1\n"
    )
    return summary


def test_time_is_limited_only_on_request():
    old, new = with_times("old.csv", 1000), with_times("new.csv", 1300)
    check(old, new)
    check("--max-time-rise=30", old, new)
    report = judge("--max-time-rise=29", old, new, status=REGRESSION)
    assert [site["site"] for site in report["limits"]["max-time-rise"]["sites"]] == ["f"]


def test_a_limit_on_time_needs_times_in_every_input():
    trace = record("trace.csv", "encode:10")
    timed, plain = save("timed.csv", "--times", trace), save("plain.csv", trace)
    check("--max-time-rise=0", timed, trace)
    for inputs in [plain, trace], [timed, plain]:
        assert "--times" in check("--max-time-rise=5", *inputs, status=CANNOT_JUDGE).stderr
    assert "--times" in check("--save=both.csv", "--times", timed, plain, status=2).stderr


def test_the_cap_needs_no_baseline():
    wasteful = record("a.csv", "encode:60", "decode:40:10")
    check("--max-reusable=30", wasteful)
    report = judge("--max-reusable=29", wasteful, status=REGRESSION)
    assert verdicts(report) == {"max-reusable": "failed"}
    assert report["baseline"] is None
    both = judge("--max-reusable=15", "--no-baseline", wasteful, record("b.csv", "encode:100"))
    assert both["limits"]["max-reusable"]["found"] == pytest.approx(0.15)


def test_the_cap_holds_though_the_baseline_is_as_bad():
    trace = record("trace.csv", "encode:60", "decode:40:10")
    check("--max-reusable=29", trace, trace, status=REGRESSION)


@pytest.mark.parametrize("pattern", ["score", "sc*", "warm up", "warm*", "score check_work.c:*"])
def test_ignored_sites_count_for_nothing(baseline, pattern):
    trace = record("new.csv", "encode:150", "decode:50", "label=warm up", "score:80:1")
    report = judge("--ignore", pattern, "--max-reusable=0", "--max-site-rise=0", baseline, trace)
    assert changes(report)["score"] == "ignored"
    assert report["current"]["calls"] == 200


@pytest.mark.parametrize("pattern", ["check_work.c", "hosts/*.c", "sgemm"])
def test_patterns_fit_files_and_routines(baseline, pattern):
    report = judge("--ignore", pattern, baseline, record("new.csv", "score:300"))
    assert {site["change"] for site in report["sites"]} == {"ignored"}


def test_a_pattern_hides_nothing_else(baseline):
    trace = record("new.csv", "encode:150", "label=layer10", "decode:90", "label=", "score:80")
    report = judge("--ignore=score", "--ignore=layer1", baseline, trace, status=REGRESSION)
    assert callers(report["limits"]["max-flops-rise"]["sites"]) == ["decode"]
    assert report["notes"] == ['--ignore "layer1" matches no site.']


def bad_inputs(whole):
    """Files made from a whole trace, and what the message says of each."""
    lines = Path(whole).read_text().splitlines(keepends=True)
    contents = {
        "empty": ("", "empty"),
        "header": (lines[0], "no process"),
        "unended": ("".join(lines[:-1]), "no end marker"),
        "cut": ("".join(lines[:-2]) + lines[-2][:9], "cut off"),
        "no-calls": (lines[0] + lines[1] + lines[-1].replace(",20,", ",,"), "no BLAS call"),
        "no-rows": (lines[0] + lines[1] + lines[-1], "rows were removed"),
        "foreign": ("name,age\nAda,36\n", "not an opscope"),
    }
    for name, (content, _) in contents.items():
        Path(name).write_text(content)
    return {name: cause for name, (_, cause) in contents.items()} | {"absent": "No such file"}


def test_a_bad_input_never_passes_on_either_side():
    whole = record("whole.csv", "encode:20")
    for name, cause in bad_inputs(whole).items():
        for arguments in [whole, name], [name, whole], ["--max-reusable=100", name]:
            message = check(*arguments, status=CANNOT_JUDGE).stderr
            assert name in message
            assert cause in message
        assert cause in judge(whole, name, status=CANNOT_JUDGE)["problems"][0]


def test_a_killed_program_cannot_be_judged_though_it_did_less(baseline):
    killed = record("killed.csv", "encode:20", "kill", check=False)
    assert "Incomplete" in check(baseline, killed, status=CANNOT_JUDGE).stderr
    check(baseline, record("whole.csv", "encode:20"), killed, status=CANNOT_JUDGE)


def test_a_missing_baseline_says_how_to_make_one():
    message = check("base.csv", record("trace.csv", "encode:1"), status=CANNOT_JUDGE).stderr
    assert "opscope check --save base.csv" in message


def test_merged_runs_get_a_note():
    runs = [record(f"{name}.csv", "encode:10") for name in "ab"]
    (note,) = judge(save("baseline.csv", *runs), *runs)["notes"]
    assert "2 different runs" in note


def test_fewer_processes_than_in_the_baseline_get_a_note():
    """The size of a pool may depend on the machine."""
    for name, script in ("two.csv", '"$0" encode:5; "$0" decode:5'), ("one.csv", '"$0" encode:10'):
        run_shimmed(["sh", "-c", script, program("check_work")], env={"OPSCOPE_TRACE": name})
    notes = judge(save("baseline.csv", "two.csv"), "one.csv")["notes"]
    assert "1 of the baseline's 2 processes" in notes[0]


# Far past the shim's budget for one site: 30,000 new products, then 10,000 of which 9,990 repeat.
SAMPLED = ["tiny:30000", "tiny:10000:10"]


def test_a_verdict_within_the_error_of_estimates_asks_for_full_detail():
    old = record("old.csv", "tiny:40000")
    result = check("--max-reusable-rise=25", old, record("new.csv", *SAMPLED), status=CANNOT_JUDGE)
    assert "OPSCOPE_DETAIL=full" in result.stderr
    check("--max-reusable=25", "new.csv", status=CANNOT_JUDGE)

    exact = record("exact.csv", *SAMPLED, detail="full")
    check("--max-reusable=25", exact)
    check("--max-reusable=24.9", exact, status=REGRESSION)


def test_estimates_decide_what_lies_outside_their_error():
    old = record("old.csv", "tiny:40000")
    check(old, record("worse.csv", "tiny:40000:10"), status=REGRESSION)
    check("--max-reusable-rise=90", old, record("new.csv", *SAMPLED))


def test_an_estimated_run_passes_against_its_own_baseline_and_says_why():
    baseline = save("baseline.csv", record("old.csv", *SAMPLED))
    report = judge("--max-reusable-rise=0", baseline, record("new.csv", *SAMPLED))
    assert report["current"]["estimated"]
    assert "OPSCOPE_DETAIL=full" in report["notes"][0]


@pytest.mark.parametrize("summarised", [False, True])
def test_without_fingerprints_reuse_cannot_be_judged(baseline, summarised):
    def counted(name, *steps):
        trace = record(f"{name}.csv", *steps, detail="counts")
        return save(f"{name}-summary.csv", trace) if summarised else trace

    same, more = counted("same", "encode:150", "decode:50"), counted("more", "encode:300")
    for inputs in [baseline, same], [same, baseline], [same, same]:
        assert "OPSCOPE_DETAIL" in check(*inputs, status=CANNOT_JUDGE).stderr
        check("--max-reusable-rise=off", *inputs)
    report = judge(baseline, more, status=REGRESSION)
    assert verdicts(report) == {"max-flops-rise": "failed", "max-reusable-rise": "undecided"}


def test_one_counted_trace_among_others_leaves_reuse_undecided():
    counted = record("counted.csv", "decode:50", detail="counts")
    check("--max-reusable=10", "--no-baseline", record("a.csv", "encode:50"), counted, status=2)


def test_a_tidy_trace_has_no_exact_reuse_to_judge():
    Path("tidy.csv").write_text(TIDY)
    for baseline in "tidy.csv", save("baseline.csv", "tidy.csv"):
        assert "tidy" in check(baseline, baseline, status=CANNOT_JUDGE).stderr
        assert judge("--max-reusable-rise=off", baseline, "tidy.csv")["current"]["flops"] == 128


def test_a_trace_can_come_through_a_pipe(baseline):
    trace = Path(record("new.csv", "encode:300")).read_text()
    check(baseline, "-", stdin=trace, status=REGRESSION)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a baseline"),
        (["t"], "name a baseline"),
        (["--max-reusable=9", "--max-flops-rise=5", "t"], "name a baseline"),
        (["--no-baseline", "t"], "--max-reusable"),
        (["--max-flops-rise=-1", "t", "t"], "percentage"),
        (["--max-flops-rise=nan", "t", "t"], "percentage"),
        (["--max-site-rise=5x", "t", "t"], "percentage"),
        (["--max-flops-rise=off", "--max-reusable-rise=off", "t", "t"], "nothing to check"),
        (["--format=html", "t", "t"], "markdown"),
        (["--times", "t", "t"], "--save"),
        (["--save=s"], "traces"),
        (["--save=s", "--max-reusable=5", "t"], "checks nothing"),
    ],
)
def test_bad_usage_is_explained(arguments, cause):
    record("t", "encode:1")
    assert cause in check(*arguments, status=CANNOT_JUDGE).stderr
