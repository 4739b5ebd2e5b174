"""The gate on LAPACK's calls, across libraries, and against baselines of earlier formats."""

from itertools import permutations
from pathlib import Path

import pytest

from check_support import REGRESSION, judge, save
from harness import ROOT, mine, run_shimmed
from host_checks import host, using_lapack

FIXTURES = ROOT / "tests/fixtures"
STRICT = ["--max-flops-rise=0", "--max-reusable-rise=0", "--max-calls-rise=0", "--max-site-rise=0"]

# lapack-summary-1.0.csv is of these steps on netlib, as the shim of format 1.0 recorded them.
STEPS = ["by_handle", "product", "factor_each", "svd", "unlisted"]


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


@pytest.mark.parametrize("saved_again", [False, True])
def test_an_unchanged_program_passes_against_format_1_0(saved_again):
    baseline = FIXTURES / "lapack-summary-1.0.csv"
    baseline = save("again.csv", baseline) if saved_again else baseline
    record("trace.csv", *STEPS)
    for current in "trace.csv", save("current.csv", "trace.csv"):
        report = judge(*STRICT, baseline, current)
        assert report["baseline"]["calls"] == report["current"]["calls"] == 1
        (note,) = report["notes"]
        assert "format 1.0" in note and "save the baseline again" in note


def test_distant_repeats_are_left_out_against_format_1_0():
    """The fixture is of the same command, as the shim of format 1.0 recorded it."""
    run_shimmed([host("waste"), "epochs", "100000,2,0,8"])
    report = judge(*STRICT, FIXTURES / "epochs-summary-1.0.csv", "trace.csv")
    assert report["current"]["reusable_flops"] > 2 * report["baseline"]["reusable_flops"]
    assert any("older format could not show" in note for note in report["notes"])


def test_new_work_that_format_1_0_could_have_seen_still_fails():
    record("trace.csv", "product", *STEPS[1:])
    report = judge(FIXTURES / "lapack-summary-1.0.csv", "trace.csv", status=REGRESSION)
    assert report["current"]["calls"] == 2


def test_format_1_1_opens_and_leaves_nothing_out():
    trace, summary = FIXTURES / "trace-1.1.csv", FIXTURES / "summary-1.1.csv"
    for fixture in trace, summary:
        report = mine(fixture)
        assert (report["complete"], report["calls"], report["flops"]) == (True, 7, 3 * 66 + 38 + 32)
        solve = report["sites"][0]
        assert (solve["routine"], solve["idle_calls"], solve["repeats"]) == ("dgesv", 2, 1)
        assert solve["waste"][0]["share"] == pytest.approx(2 * 38 / (3 * 66))
        assert solve["cache_bytes"] == 8 * 4 + 8 * 16 + 4 * 4
    assert judge(*STRICT, summary, trace)["notes"] == []
    assert Path(save("again.csv", summary)).read_text() == summary.read_text().replace(
        "format=1.1", "format=1.2"
    )


def test_format_1_2_opens_and_leaves_nothing_out():
    """Ranks 0 and 2 of 3 each make one product twice, and rank 2 exits with status 3."""
    trace, summary = FIXTURES / "trace-1.2.csv", FIXTURES / "summary-1.2.csv"
    for fixture in trace, summary:
        report = mine(fixture)
        assert (report["complete"], report["calls"], report["flops"]) == (True, 4, 4 * 32)
        assert report["sites"][0]["repeats"] == 2
        assert report["failures"] == [{"status": 3, "signal": None, "runs": 1, "ranks": ["2"]}]
        assert " runs=2 ranks=0|2 world_size=3 " in Path(save("again.csv", fixture)).read_text()
    (note,) = judge(*STRICT, summary, trace)["notes"]
    assert "as the baseline's did" in note
    assert Path(save("again.csv", summary)).read_text() == summary.read_text()


def test_formats_may_be_joined_in_any_order():
    texts = [(FIXTURES / f"trace-1.{minor}.csv").read_text() for minor in range(3)]
    for parts in permutations(texts):
        Path("joined.csv").write_text("".join(parts))
        report = mine("joined.csv")
        assert (report["complete"], report["calls"]) == (True, 28 + 7 + 4)
