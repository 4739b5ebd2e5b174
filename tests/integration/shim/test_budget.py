"""What OPSCOPE_DETAIL=auto leaves out, and what must hold all the same."""

from pathlib import Path

import pytest
from pytest import approx

from harness import mine, need_python, only_site, program, run_shimmed, trace_rows
from workload_runs import record, site_of, truth_of

FULL = {"OPSCOPE_DETAIL": "full"}


def report_of(workload, calls, env=None):
    run_shimmed([program("known_answers"), workload, calls], env=env)
    return mine()


def test_a_sites_first_ten_thousand_calls_are_all_fingerprinted():
    report = report_of("pool", 10_000)
    site = only_site(report)
    assert (site["coverage"], site["repeats"], site["estimated"]) == (1, 9_900, False)
    assert report["notes"] == []


@pytest.mark.unsanitized
@pytest.mark.parametrize(("size", "columns", "calls"), [(300, 300, 500), (200, 1, 1000)])
def test_a_short_run_of_larger_calls_has_exact_repeats(size, columns, calls):
    script = (
        "import numpy as np\n"
        f"pool = np.random.default_rng(0).normal(size=(8, {size}, {size}))\n"
        f"weights = pool[7, :, :{columns}].copy()\n"
        f"for i in range({calls}): pool[i % 7] @ weights\n"
    )
    run_shimmed([need_python("numpy"), "-c", script])
    site = only_site(mine())
    assert (site["coverage"], site["repeats"], site["estimated"]) == (1, calls - 7, False)


@pytest.mark.parametrize(
    ("workload", "recur"),
    [("pool", 1), ("pool-from-halfway", 0.5), ("pool-until-halfway", 0.5), ("fresh", 0)],
)
def test_a_long_run_thins_out_and_keeps_its_figures(workload, recur):
    calls = 1_000_000
    report = report_of(workload, calls)
    site = only_site(report)
    assert (site["calls"], site["flops"]) == (calls, calls * 128)
    assert site["recur"] == approx(recur, abs=0.02)
    assert site["reusable"] == approx(recur, abs=0.02 if recur else 0)
    fingerprinted = sum(row["kind"] == "call" for row in trace_rows())
    assert site["coverage"] == approx(fingerprinted / calls)
    assert site["coverage"] < 0.1
    assert site["estimated"]
    assert ["estimates" in note for note in report["notes"]] == [True]


def test_repeats_between_sites_survive_thinning():
    report = report_of("twice", 200_000)
    assert [site["recur"] for site in report["sites"]] == approx([1, 0], abs=0.02)


def test_two_runs_give_the_same_findings():
    def findings():
        site = only_site(report_of("pool-from-halfway", 300_000))
        timed = ("seconds", "seconds_saved", "program_share", "warning")
        return {key: value for key, value in site.items() if key not in timed}

    assert findings() == findings()


def test_full_fingerprints_every_call():
    site = only_site(report_of("pool", 30_000, FULL))
    assert (site["coverage"], site["repeats"], site["estimated"]) == (1, 29_900, False)


def test_counts_keeps_totals_and_claims_nothing():
    report = report_of("pool", 30_000, {"OPSCOPE_DETAIL": "counts"})
    site = only_site(report)
    assert (site["calls"], site["flops"], site["coverage"]) == (30_000, 30_000 * 128, 0)
    assert (site["verdict"], report["exact_savings"]) == ("none", 0)
    assert site["seconds"] > 0
    assert Path("trace.csv").stat().st_size < 20_000


def test_a_cache_for_a_tiny_product_comes_with_a_warning():
    run_shimmed([program("known_answers"), "pool", 1000])
    header, *rows = Path("trace.csv").read_text().splitlines()
    place = header.split(",").index("ns")

    def warning_at(ns):
        timed = [[*row.split(",")[:place], str(ns), *row.split(",")[place + 1 :]] for row in rows]
        Path("timed.csv").write_text("\n".join([header, *map(",".join, timed), ""]))
        return only_site(mine("timed.csv"))["warning"]

    assert "costs about as much as this product" in warning_at(60)
    assert warning_at(60_000) is None


def test_repeats_against_a_large_operand_are_marked_witnessed():
    report = record("large", compare=True)
    site = only_site(report)
    assert (site["repeats"], site["witnessed"], site["coverage"]) == (22, True, 1)
    assert any("witnessed" in note for note in report["notes"])


@pytest.mark.parametrize("options", [{"env": FULL}, {"beta": 1}, {"side": 512}])
def test_only_auto_with_beta_zero_and_over_a_mebibyte_is_witnessed(options):
    site = site_of("large", **options)
    assert (site["repeats"], site["witnessed"]) == (22, False)
    assert site_of("large", edit="hidden", **options)["repeats"] == 0


@pytest.mark.parametrize("inputs", [1, 3])
def test_an_edit_that_changes_the_result_is_never_a_repeat(inputs):
    assert site_of("large", edit="seen", inputs=inputs)["repeats"] == 0


@pytest.mark.parametrize(("rows", "side", "beta"), [(64, 200, 0), (4, 400, 0), (4, 400, 1)])
def test_finite_differences_on_a_steady_factor_are_no_repeats(rows, side, beta):
    script = f"""
import numpy as np; from scipy.linalg.blas import dgemm
rng = np.random.default_rng(0)
w, bias = (np.asfortranarray(rng.random((n, {side}))) for n in ({side}, {rows}))
for _ in range(50): dgemm(1, rng.random(bias.shape), w, {beta}, bias)
for _ in range(200):
    x, place = rng.random(bias.shape), tuple(rng.integers({side}, size=2))
    for value in w[place] + 1e-6, w[place]:
        w[place] = value
        dgemm(1, x, w, {beta}, bias)
"""
    run_shimmed([need_python("numpy", "scipy"), "-c", script])
    sites = mine()["sites"]
    assert sum(site["calls"] for site in sites) == 450
    assert [site["repeats"] for site in sites] == [0, 0]
    # Each second call shares all columns of w but one with the call before it.
    assert sum(site["reusable_flops"]["columns"] for site in sites) <= (
        200 * 2 * rows * side * (side - 1) * (1 + 1e-9)
    )


def test_an_edit_that_met_only_zeros_is_caught_by_the_whole_hashes():
    assert site_of("large", edit="hidden", inputs=1)["repeats"] <= 1


@pytest.mark.parametrize(
    "call",
    [
        "lapack.dtrtrs(a, x, lower=1)",
        "lapack.dpotrs(a, x, lower=1)",
        "blas.dtrsv(a, x, lower=1)",
        "blas.dtrsm(1, a, x[None], side=1, lower=1)",
        "blas.dsymv(1, a, x, lower=1)",
    ],
)
def test_a_large_triangle_is_witnessed_too(call):
    def site_with(edit):
        script = (
            "import numpy as np; from scipy.linalg import blas, lapack\n"
            "random = np.random.default_rng(0).random\n"
            "a = np.asfortranarray(random((640, 640)) + 640 * np.eye(640))\n"
            "inputs = random((2, 640))\n"
            f"for i in range(24): x = inputs[i % 2]; a[77, 5] += {edit}; {call}\n"
        )
        run_shimmed([need_python("numpy", "scipy"), "-c", script])
        return only_site(mine())

    site = site_with(edit=0)
    assert (site["repeats"], site["witnessed"]) == (22, True)
    assert site_with(edit=1)["repeats"] == 0


@pytest.mark.parametrize("axis", [0, 1])
def test_rows_and_slices_against_a_large_operand(axis):
    truth = truth_of("large_edited", axis=axis)[1]
    assert truth - 0.03 <= site_of("large_edited", axis=axis)["reusable"] <= truth + 1e-9


def test_one_line_may_serve_many_large_layers():
    options = {"layers": 60, "calls": 5, "changed": 1, "m": 4, "k": 520, "n": 520}
    site = site_of("edited", **options)
    assert (site["reusable"], site["witnessed"]) == (approx(4 / 5 * 3 / 4), True)


def test_a_large_factor_may_be_the_one_that_changes():
    options = {"calls": 30, "m": 6000, "k": 48, "n": 2, "changed": 600}
    assert site_of("edited", **options)["reusable"] == approx(29 / 30 * 0.9)


@pytest.mark.parametrize("axis", [0, 1])
def test_no_row_or_slice_is_claimed_against_a_large_operand_that_changed(axis):
    assert site_of("large_edited", axis=axis, edit_weights=True)["reusable"] == 0
