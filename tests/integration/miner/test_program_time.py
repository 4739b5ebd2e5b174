"""The whole program's time, and each thread's part in it. The traces' clocks are set by hand."""

import time

import pytest
from pytest import approx

from harness import ROOT, mine, program, run, run_shimmed, tool, trace_rows
from sample_inputs import BEGAN, SECOND, write_clocked_trace


def figures(*paths):
    report = mine(*paths)
    return report["program_seconds"], report["seen_share"], 1 - 1 / report["predicted_speedup"]


def test_one_thread():
    write_clocked_trace("t.csv", [(0, 10, 6, 0)])
    assert figures("t.csv") == approx((10, 0.6, 0.54))
    (target,) = mine("t.csv")["targets"]
    assert (target["seconds"], target["program_share"]) == approx((5.4, 0.54))
    assert run([tool("opscope-mine"), "t.csv"]).stdout.startswith(
        "The program ran for 10 s. It could run about 2.2 times as fast.\n"
    )


@pytest.mark.parametrize("apart", [False, True])
def test_no_second_counts_twice(apart):
    write_clocked_trace("together.csv", [(0, 10, 6, 0)] * 4, apart=apart)
    assert figures("together.csv") == approx((10, 0.6, 0.54))
    assert mine("together.csv")["targets"][0]["seconds"] == approx(5.4)
    write_clocked_trace("in_turn.csv", [(0, 5, 3, 0), (5, 10, 3, 0)], apart=apart)
    assert figures("in_turn.csv") == approx((10, 0.6, 0.54), rel=0.01)


def test_a_busy_machine_gives_seconds_and_shares_of_the_same_run():
    write_clocked_trace("t.csv", [(0, 10, 6, 8)])
    report = mine("t.csv")
    assert figures("t.csv") == approx((10, 0.6, 0.54))
    assert [report["seconds_saved"], report["targets"][0]["seconds"]] == approx([5.4, 5.4])
    assert "The machine was busy" in run([tool("opscope-mine"), "t.csv"]).stdout


@pytest.mark.parametrize(("offset", "seconds"), [(0, 10), (100, 20)])
def test_ranks_overlap_and_runs_add_up_also_as_summaries(offset, seconds):
    for rank in range(2):
        write_clocked_trace(
            f"{rank}.csv", [(0, 10, 6, 0)], rank=rank, began=BEGAN + rank * offset * SECOND
        )
        run([tool("opscope-check"), "--times", "--save", f"s{rank}.csv", f"{rank}.csv"])
    run([tool("opscope-check"), "--times", "--save", "both.csv", "s0.csv", "s1.csv"])
    for inputs in (["0.csv", "1.csv"], ["s0.csv", "s1.csv"], ["both.csv"]):
        assert figures(*inputs) == approx((seconds, 0.6, 0.54))


@pytest.mark.parametrize("format_name", ["text", "markdown", "html"])
def test_where_little_is_seen_the_report_says_what_the_rest_is(format_name):
    write_clocked_trace("t.csv", [(0, 10, 0.006, 0)])
    text = run([tool("opscope-mine"), "--format", format_name, "t.csv"]).stdout
    text = text[text.find("<h1>") + 1 :]
    assert text.index("Nothing here is worth") < text.index("99.9%") < text.index("not look into")


def test_inputs_without_clocks_give_null():
    for name in ("trace-1.0.csv", "summary-1.0.csv"):
        report = mine(ROOT / "tests" / "fixtures" / name)
        assert {report[key] for key in ("program_seconds", "seen_share", "predicted_speedup")} == {
            None
        }
        assert {target["program_share"] for target in report["targets"]} == {None}


def test_the_run_lasts_until_a_parent_that_calls_no_blas_ends():
    began = time.monotonic()
    run_shimmed([program("host_waste"), "workers", 10])
    outer = time.monotonic() - began
    workers_ended = max(int(row["start"]) for row in trace_rows() if row["kind"] == "end")
    report = mine()
    assert report["complete"]
    assert workers_ended / SECOND + 0.25 <= report["program_seconds"] <= outer
