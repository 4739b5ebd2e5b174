"""Repeats at any distance, between threads and between processes."""

import os
from pathlib import Path

import pytest
from pytest import approx

from harness import mine, only_site, program, run, run_shimmed, tool, total, trace_rows

WASTE = program("host_waste")


def report_of(*arguments, env=None):
    run_shimmed([WASTE, *arguments], env=env)
    return mine()


@pytest.mark.parametrize("shuffled", [0, 1])
@pytest.mark.parametrize(
    ("inputs", "epochs", "side"),
    [(300_000, 2, 4), (60_000, 10, 8), (12_000, 2, 8), (2_000, 200, 4), (40_000, 3, 16)],
)
def test_epochs_are_found_at_any_size_and_order(inputs, epochs, side, shuffled):
    site = only_site(report_of("epochs", f"{inputs},{epochs},{shuffled},{side}"))
    truth = 1 - 1 / epochs
    assert site["repeats"] / site["calls"] == approx(truth, abs=0.03)
    assert site["reusable_low"] - 0.01 <= truth <= site["reusable_high"] + 0.01
    assert site["reusable_high"] - site["reusable_low"] < 0.06
    assert inputs / 2 < site["cache_results"] < inputs * 1.2


def test_fresh_inputs_are_never_repeats_and_the_range_says_so():
    site = only_site(report_of("epochs", "200000,1,0,8"))
    assert (site["repeats"], site["reusable_low"]) == (0, 0)
    assert site["reusable_high"] < 0.01
    assert "Nothing to reuse" in run([tool("opscope-mine"), "--report", "reuse"]).stdout


def test_calls_that_a_probe_cannot_tell_apart_widen_the_range_and_add_no_repeat():
    site = only_site(report_of("alike", 200_000))
    assert site["repeats"] / site["calls"] == approx(0.25, abs=0.03)
    assert site["reusable_high"] - site["reusable_low"] > 0.3


def test_a_wide_range_is_never_nothing_to_reuse():
    report_of("epochs", "30000,1,0,8")
    rows = trace_rows()
    counted = {"kind": "count", "weight": ""}
    undrawn = [row | {"drawn": ""} | (counted if row["weight"] == "1" else {}) for row in rows]
    lines = [rows[0].keys(), *(row.values() for row in undrawn)]
    Path("bursts.csv").write_text("".join(",".join(line) + "\n" for line in lines))
    text = run([tool("opscope-mine"), "--report=reuse", "bursts.csv"]).stdout
    assert "Nothing to reuse" not in text
    assert "may repeat" in text


def test_rows_grow_far_slower_than_calls():
    def rows(calls):
        report_of("epochs", f"{calls},1,0,4")
        return len(trace_rows())

    assert rows(2_000_000) < 3 * rows(200_000)


def test_the_gate_passes_an_unchanged_program_and_fails_new_epochs():
    report_of("epochs", "60000,2,1,8")
    run([tool("opscope-check"), "--save", "baseline.csv", "trace.csv"])
    report_of("epochs", "60000,2,0,8")
    run([tool("opscope-check"), "baseline.csv", "trace.csv"])
    report_of("epochs", "30000,4,0,8")
    assert run([tool("opscope-check"), "baseline.csv", "trace.csv"], check=False).returncode == 1


@pytest.mark.threaded
def test_between_threads_the_earlier_call_is_the_original():
    follower, leader = report_of("turns", 2000)["sites"]
    assert "follow" in [frame["function"] for frame in follower["stack"]]
    assert (follower["repeats"], leader["repeats"]) == (2000, 0)


@pytest.mark.parametrize(("count", "tolerance"), [(100, 0), (9000, 0), (200_000, 0.05)])
def test_calls_that_another_process_made_first(count, tolerance):
    report = report_of("workers", count)
    site = only_site(report)
    assert site["repeats"] == 0
    assert site["repeats_across_processes"] == approx(count / 2, rel=tolerance)
    kinds = [target["kind"] for target in report["targets"]]
    assert [kind for kind in kinds if kind != "small-calls"] == ["across-processes"]


def test_separate_runs_do_not_repeat_each_other():
    for name in ("a.csv", "b.csv"):
        run_shimmed([WASTE, "distinct", 50], env={"OPSCOPE_TRACE": name})
    assert total(mine("a.csv", "b.csv"), "repeats_across_processes") == 0


@pytest.mark.parametrize(("count", "tolerance"), [(40, 0), (9000, 0.35)])
def test_ranks_repeat_each_other_in_traces_and_in_summaries(count, tolerance):
    for rank in range(3):
        run_shimmed([WASTE, "distinct", count], env={"OMPI_COMM_WORLD_RANK": rank})
        run([tool("opscope-check"), "--save", f"{rank}.csv", f"trace.{rank}.csv"])
        assert os.path.getsize(f"{rank}.csv") < 3000
    traces = mine("trace.0.csv", "trace.1.csv", "trace.2.csv")
    assert total(traces, "repeats_across_processes") == 2 * count
    assert traces["predicted_speedup"] == 1
    run([tool("opscope-check"), "--save", "both.csv", "0.csv", "1.csv"])
    for summaries in (["0.csv", "1.csv", "2.csv"], ["both.csv", "2.csv"]):
        found = total(mine(*summaries), "repeats_across_processes")
        assert found == approx(2 * count, rel=tolerance)
