"""The gate on LAPACK's calls, across libraries, and against baselines of earlier formats."""

import re
from pathlib import Path

import pytest

from check_support import CANNOT_JUDGE, REGRESSION, judge, save
from check_support import record as record_work
from harness import ROOT, mine, need_python, run_shimmed
from host_checks import host, using_lapack

FIXTURES = ROOT / "tests/fixtures"
STRICT = ["--max-flops-rise=0", "--max-reusable-rise=0", "--max-calls-rise=0", "--max-site-rise=0"]

# lapack-summary-1.0.csv is of these steps on netlib, as the shim of format 1.0 recorded them. It
# has no call for the first.
STEPS = ["by_handle", "product", "factor_each", "svd", "unlisted"]
OLD_BASELINE = FIXTURES / "lapack-summary-1.0.csv"


def record(trace, *steps, lapack="netlib"):
    run_shimmed([host("lapack"), *steps], env=using_lapack(lapack) | {"OPSCOPE_TRACE": trace})
    return trace


def test_a_factorization_that_moves_into_a_loop_fails():
    baseline = save("baseline.csv", record("before.csv", "factor_once"))
    report = judge(baseline, record("after.csv", "factor_each"), status=REGRESSION)
    for limit in "max-flops-rise", "max-reusable-rise":
        assert [site["routine"] for site in report["limits"][limit]["sites"]] == ["dpotrf"]
    judge(baseline, record("after.csv", "solve"), status=REGRESSION)


def test_another_library_changes_nothing():
    steps = ["solve", "factor_each", "svd"]
    traces = [record(f"{name}.csv", *steps, lapack=name) for name in ("netlib", "openblas")]
    assert mine(traces[0])["libraries"] != mine(traces[1])["libraries"]
    assert {site["change"] for site in judge(*STRICT, *traces)["sites"]} == {"unchanged"}


def undecided(*arguments):
    """The limits that ask for a new baseline. No other may be undecided."""
    limits = judge(*arguments, status=CANNOT_JUDGE)["limits"].items()
    messages = {name: limit["message"] for name, limit in limits if limit["verdict"] != "passed"}
    assert all("save the baseline again" in message for message in messages.values())
    return set(messages)


@pytest.mark.parametrize("saved_again", [False, True])
def test_an_unchanged_program_passes_against_format_1_0(saved_again):
    baseline = save("again.csv", OLD_BASELINE) if saved_again else OLD_BASELINE
    record("trace.csv", *STEPS[1:])
    for current in "trace.csv", save("current.csv", "trace.csv"):
        for sides in (baseline, current), (current, baseline):
            report = judge(*STRICT, "--max-flops-fall=0", *sides)
            assert report["baseline"]["calls"] == report["current"]["calls"] == 1
            (note,) = report["notes"]
            assert "only one run recorded" in note and "save the baseline again" in note


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_call_that_format_1_0_may_have_missed_asks_for_a_new_baseline(saved_again):
    baseline = save("again.csv", OLD_BASELINE) if saved_again else OLD_BASELINE
    record("trace.csv", *STEPS)
    assert undecided(*STRICT, baseline, "trace.csv") == {name[2:-2] for name in STRICT}
    assert undecided("--max-flops-fall=0", "trace.csv", baseline) == {"max-flops-fall"}


def test_distant_repeats_ask_for_a_new_baseline_against_format_1_0():
    """The fixture is of the same command, as the shim of format 1.0 recorded it."""
    run_shimmed([host("waste"), "epochs", "100000,2,0,8"])
    baseline = FIXTURES / "epochs-summary-1.0.csv"
    assert undecided(*STRICT, baseline, "trace.csv") == {"max-reusable-rise"}


def test_a_run_with_nothing_that_format_1_0_lists_does_not_pass():
    text = re.sub(r"site,main lapack.c:62 .*\n", "", OLD_BASELINE.read_text())
    Path("old.csv").write_text(text.replace("sites=11", "sites=10"))
    (problem,) = judge("old.csv", record("trace.csv", *STEPS[2:]), status=CANNOT_JUDGE)["problems"]
    assert "Nothing to compare" in problem


def test_more_work_at_a_site_of_format_1_0_fails():
    report = judge(OLD_BASELINE, record("trace.csv", "product", *STEPS[1:]), status=REGRESSION)
    assert report["current"]["calls"] == 2


def as_format(version, trace):
    """A release's trace of products is today's, but for its first row."""
    text = re.sub(r" routines=[\w|]+", "", Path(trace).read_text())
    Path(trace).write_text(text.replace("format=1.2", f"format={version}"))
    return trace


@pytest.mark.parametrize("steps", [["encode:50:5"], ["encode:60", "decode:500:500:100"]])
def test_a_breach_that_format_1_0_cannot_have_missed_fails(steps):
    baseline = as_format("1.0", record_work("old.csv", "encode:50"))
    judge(baseline, record_work("new.csv", *steps), status=REGRESSION)


ONE_LINE = """
import ctypes, sys, numpy as np
side, by_handle = map(int, sys.argv[1:])
gemm = ctypes.CDLL("libblas.so.3").cblas_dgemm if by_handle else lambda *arguments: None
a, b, c = np.random.default_rng(0).normal(size=(3, side, side))
x, y, z = (ctypes.c_void_p(array.ctypes.data) for array in (a, b, c))
one, zero = ctypes.c_double(1), ctypes.c_double(0)
b @ a, gemm(101, 111, 111, side, side, side, one, x, side, y, side, zero, z, side)
"""


def test_a_script_may_have_more_calls_on_a_line_than_format_1_0_saw():
    def record_line(trace, side, by_handle):
        command = [need_python("numpy"), "line.py", side, int(by_handle)]
        run_shimmed(command, env={"OPSCOPE_TRACE": trace})
        return trace

    Path("line.py").write_text(ONE_LINE)
    baseline = as_format("1.0", record_line("old.csv", 64, by_handle=False))
    assert len(mine(record_line("new.csv", 64, by_handle=True))["sites"]) == 1
    assert undecided(baseline, "new.csv") == {"max-flops-rise"}
    judge(baseline, record_line("new.csv", 80, by_handle=False), status=REGRESSION)


def test_a_new_site_fails_against_format_1_1():
    baseline = as_format("1.1", record("old.csv", "product"))
    for step in "by_handle", "svd":
        judge(baseline, record("new.csv", "product", step), status=REGRESSION)


def test_only_the_routines_that_one_side_lacks_are_left_out():
    text = Path(save("old.csv", record("trace.csv", "unlisted"))).read_text()
    Path("old.csv").write_text(text.replace("|gesdd", ""))
    report = judge(*STRICT, "old.csv", record("new.csv", "unlisted", "svd"))
    assert {site["routine"] for site in report["sites"] if site["change"] == "ignored"} == {
        "dgesdd"
    }
    judge("old.csv", record("new.csv", "unlisted", "unlisted", "svd"), status=REGRESSION)


# pencils-summary-1.2.csv is of these steps on netlib, from a shim that listed none of sygv, sygvx,
# sygst, syevx, ggev and gelss. In the first two steps, both shims record the same calls.
PENCILS = ["sygvd", "ggev3", "sygv", "sygvx", "sygst", "syevx", "ggev", "gelss"]
PENCILS += ["sygv_2stage", "sytrf_aa_2stage"]
PENCILS_BASELINE = FIXTURES / "pencils-summary-1.2.csv"


def record_pencils(*steps):
    run_shimmed([host("pencils"), *steps], env=using_lapack("netlib"))
    return "trace.csv"


def test_an_unchanged_program_passes_against_a_baseline_that_lists_fewer_routines():
    for current in record_pencils(*PENCILS), save("current.csv", "trace.csv"):
        for sides in (PENCILS_BASELINE, current), (current, PENCILS_BASELINE):
            report = judge(*STRICT, "--max-flops-fall=0", *sides)
            assert {site["change"] for site in report["sites"]} == {"unchanged", "ignored"}
            assert any("only one run recorded" in note for note in report["notes"])


@pytest.mark.parametrize("step", PENCILS[:2])
def test_more_work_in_a_namesake_of_an_unlisted_routine_fails(step):
    judge(*STRICT, PENCILS_BASELINE, record_pencils(*PENCILS, step), status=REGRESSION)
