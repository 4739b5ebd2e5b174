"""Rows, columns and slices that were multiplied before, against a plain count."""

import pytest
from pytest import approx

from harness import only_site
from workload_runs import record, site_of, truth_of

KINDS = [
    ("growing", {}, "growing"),
    ("growing", {"layers": 4}, "growing"),
    ("sliding", {"layers": 3}, "overlap"),
    ("shuffled", {}, "overlap"),
    ("edited", {"axis": 0, "scattered": True}, "overlap"),
    ("edited", {"axis": 0, "scattered": False, "layers": 6}, "overlap"),
    ("edited", {"axis": 1, "scattered": True, "layers": 6}, "few-changes"),
    ("edited", {"axis": 1, "scattered": False}, "few-changes"),
]


def assert_finds_the_truth(name, options, **calling):
    """Every call of a run this short is examined, so there is no error to allow for."""
    site = site_of(name, **options, **calling)
    repeats, reusable = truth_of(name, **options)
    assert reusable > 0.2
    assert (site["repeats"], site["reusable"]) == (repeats, approx(reusable))
    assert (site["verdict"], site["exact"]) == ("delta", True)
    return site


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(("name", "options", "pattern"), KINDS)
def test_each_kind_of_reuse_whichever_factor_is_fixed(name, options, pattern, mirrored):
    assert assert_finds_the_truth(name, options | {"mirrored": mirrored})["pattern"] == pattern


@pytest.mark.parametrize("trans", ["NN", "NT", "TN", "TT"])
@pytest.mark.parametrize("layout", ["row", "col"])
def test_every_layout_and_transposition(layout, trans):
    for options in (
        {"axis": 0, "mirrored": trans[0] == "T"},
        {"axis": 1, "mirrored": trans[1] == "T"},
    ):
        assert_finds_the_truth("edited", options, layout=layout, trans=trans, pad=4, beta=1)


@pytest.mark.parametrize("dtype", ["float64", "complex64", "complex128"])
def test_every_precision(dtype):
    assert_finds_the_truth("sliding", {"dtype": dtype}, fortran=True, trans="TN", pad=2)


@pytest.mark.parametrize(("layout", "trans"), [("row", "NN"), ("col", "NN"), ("row", "TN")])
def test_gemv(layout, trans):
    calling = {"gemv": True, "layout": layout, "trans": trans, "pad": 2}
    few_coordinates = {"axis": 1, "m": 1, "changed": 2, "mirrored": True}
    site = assert_finds_the_truth("edited", few_coordinates, **calling)
    assert "the 2 changed elements of rhs" in site["advice"]
    assert_finds_the_truth("growing", {"n": 1}, **calling)


def test_advice_gives_the_figures():
    assert "the 2 changed columns of lhs" in site_of("edited", axis=1, changed=2)["advice"]
    # Calls of 2 to 30 rows have one new row each.
    advice = site_of("growing")["advice"]
    assert advice.startswith(f"Only {29 / sum(range(2, 31)):.1%} of rows are new")
    assert "KV cache" in advice


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("fresh", {}),
        ("fresh", {"relu": True, "m": 1, "calls": 300}),
        ("fresh", {"relu": True, "m": 1, "mirrored": True, "gemv": True, "calls": 300}),
        ("fresh", {"relu": True, "m": 8, "k": 3, "calls": 300}),
        ("training", {}),
        ("walk", {"layers": 3}),
    ],
)
def test_no_exact_saving_where_there_is_none(name, options):
    report = record(name, **options)
    assert only_site(report)["reusable"] < 0.005
    assert report["exact_savings"] == 0


@pytest.mark.parametrize(
    "options",
    [
        {"calls": 30_000, "axis": 1},
        {"calls": 30_000, "axis": 0, "until": 20_000},
        {"calls": 2_000, "axis": 1, "until": 600},
        {"calls": 150, "axis": 0, "layers": 200},
        {"calls": 1_500, "axis": 0, "until": 900, "m": 40, "k": 400, "n": 200},
        {"calls": 300, "axis": 1, "layers": 5, "m": 40, "k": 400, "n": 200},
    ],
)
def test_long_runs_stay_within_three_points(options):
    options = {"m": 6, "k": 6, "n": 2, "changed": 1} | options
    assert site_of("edited", **options)["reusable"] == approx(
        truth_of("edited", **options)[1], abs=0.03
    )


def site_and_truth_where_reuse_ends(until):
    """Weights that move are hashed every time, so the last burst comes near call 1,000."""
    options = {"calls": 1_500, "until": until, "changed": 1, "m": 40, "k": 400, "n": 200}
    return site_of("edited", **options, addresses=2_000), truth_of("edited", **options)[1]


def test_reuse_that_ends_before_the_last_burst_is_not_claimed_after_it():
    site, truth = site_and_truth_where_reuse_ends(900)
    assert site["reusable"] == approx(truth, abs=0.03)


def test_the_range_allows_for_reuse_that_ends_after_the_last_burst():
    site, truth = site_and_truth_where_reuse_ends(1_200)
    assert site["reusable_low"] <= truth <= site["reusable_high"]


def test_reaching_the_cap_lowers_the_claim_and_is_reported():
    report = record("many_rows")
    assert only_site(report)["reusable"] < 0.5
    assert any("reached its cap" in note for note in report["notes"])
    small = record("many_rows", rows=1000)
    assert (only_site(small)["reusable"], small["notes"]) == (approx(0.5), [])
