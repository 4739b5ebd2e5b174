"""Programs with very many small calls, shapes or sites: totals stay exact, and traces small."""

from collections import Counter
from pathlib import Path

import pytest
from pytest import approx

from harness import mine, only_site, program, run, run_shimmed, run_unharmed, tool, trace_rows
from host_checks import using_lapack

HOST = program("host_habits")
MB = 1e6


def by_caller(report, figure):
    totals = Counter()
    for site in report["sites"]:
        totals[site["stack"][1]["function"], site["routine"], site["label"]] += site[figure]
    return totals


@pytest.mark.parametrize("detail", ["auto", "counts"])
@pytest.mark.parametrize("library", ["openblas", "netlib"])
def test_a_rare_change_among_calls_that_are_all_alike_is_counted_as_it_is(library, detail):
    env = using_lapack(library) | {"OPSCOPE_DETAIL": detail}
    printed = run_unharmed([HOST, "surprises", 150_000], env=env).stdout
    truth = {tuple(words[:3]): words[3:] for words in map(str.split, printed.splitlines())}
    report = mine()
    assert by_caller(report, "calls") == {key: int(calls) for key, (calls, _) in truth.items()}
    flops = by_caller(report, "flops")
    for key, (_, product_flops) in truth.items():
        assert flops[key] == int(product_flops) or "gemm" not in key[1]


def test_the_trace_is_the_same_where_every_call_is_described():
    def record(**env):
        run_shimmed([HOST, "surprises", 150_000], env=env)
        columns = ("sequence", "site", "product", "weight", "drawn", "delta_weight")
        rows = [[row[c] for c in columns] for row in trace_rows() if row["kind"] == "call"]
        return rows, by_caller(mine(), "flops")

    # These calls are too small to be watched, but none is then counted by habit.
    assert record() == record(OPSCOPE_WATCH=1)


def test_under_the_cache_they_are_recorded_too():
    command = [tool("opscope-run"), HOST, "surprises", 50_000]
    run(command, env={"OPSCOPE_TRACE": "trace.csv"})
    assert mine()["calls"] == 200_000


def test_many_shapes_are_counted_by_size_class():
    flops = int(run_unharmed([HOST, "shapes", 200_000]).stdout)
    report = mine()
    assert (only_site(report)["calls"], only_site(report)["flops"]) == (200_000, flops)
    assert Path("trace.csv").stat().st_size < 8 * MB
    classes = [shape for shape in report["shapes"] if shape["varying"]]
    assert sum(shape["calls"] for shape in classes) > 170_000
    assert "~48" in run([tool("opscope-mine"), "--report", "shapes"]).stdout


def test_a_side_that_never_varies_stays_exact():
    run_shimmed([HOST, "rows", 20_000], env={"OPSCOPE_DETAIL": "counts"})
    classes = [shape for shape in mine()["shapes"] if shape["varying"]]
    assert {(shape["varying"], shape["k"], shape["n"]) for shape in classes} == {("m", 33, 9)}
    for shape in classes:
        assert 1 / 2 < shape["flops"] / shape["calls"] / (2 * 33 * 9) / shape["m"] < 2


def test_a_few_shapes_stay_as_they_are():
    run_shimmed([HOST, "shapes", 20], env={"OPSCOPE_DETAIL": "counts"})
    assert [shape["varying"] for shape in mine()["shapes"]] == [""] * 20


def test_many_sites_with_many_shapes_each_do_not_get_a_row_for_each_call():
    run_shimmed([HOST, "sites-and-shapes", 500_000], env={"OPSCOPE_DETAIL": "counts"})
    rows = trace_rows()
    assert sum(int(row["calls"]) for row in rows) == 500_000
    assert len(rows) < 25_000


def test_workers_share_the_allowance_for_tiny_calls():
    run_shimmed([HOST, "workers", 20])
    rows = trace_rows()
    assert sum(int(row["calls"]) for row in rows) == 20 * 6000
    assert sum(row["kind"] == "call" and not row["weight"] for row in rows) < 20_000


def test_waste_shows_at_a_site_that_comes_after_the_allowance_is_spent():
    for repeats in (0, 1):
        run_shimmed([HOST, "latecomer", repeats], env={"OPSCOPE_TRACE": f"{repeats}.csv"})
        site = only_site(mine(f"{repeats}.csv"), label="late")
        assert site["reusable"] == approx(repeats, abs=0.01)
    assert run([tool("opscope-check"), "0.csv", "1.csv"], check=False).returncode == 1


def test_many_sites_share_one_allowance_and_leave_enough_for_larger_calls():
    run_shimmed([HOST, "many-sites", 1000])
    first_calls = [row for row in trace_rows() if row["kind"] == "call" and not row["weight"]]
    # The allowance is for 10,000 at most, and each site is sure of two.
    assert len(first_calls) <= 10_000 + 2 * 500 + 200
    last = only_site(mine(), label="last")
    assert (last["repeats"], last["estimated"]) == (195, False)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("pool", [10, 300, 3000])
def test_the_range_of_a_small_sample_holds_the_truth(pool, seed):
    calls = 600_000
    run_shimmed([HOST, "late-pool", f"{calls},{pool},{seed}"])
    site = only_site(mine())
    truth = 1 / 2 - pool / calls
    assert site["reusable_low"] - 0.01 <= truth <= site["reusable_high"] + 0.01


def test_a_product_that_comes_thrice_in_one_burst_is_not_taken_for_a_frequent_one():
    run_shimmed([HOST, "triples", 50_000])
    assert [site["reusable"] for site in mine()["sites"]] == approx([2 / 3] * 2, abs=0.04)
