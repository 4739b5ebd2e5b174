"""scipy and scikit-learn, from the distribution and from PyPI."""

import re

import pytest

from harness import cached_python, mine, need_python, profile, run_unharmed, sites
from host_checks import SCRIPTS, figures, marked_line, places, sites_at

SCRIPT = SCRIPTS / "scipy_programs.py"


@pytest.fixture(params=["system", "wheels"])
def python(request):
    return need_python("scipy", "sklearn") if request.param == "system" else cached_python()


def test_numpy_and_scipy_in_one_process(python):
    report = profile([python, SCRIPT, "both_libraries"])
    for mark in "numpy", "scipy":
        calls, flops, repeats = figures(sites_at(report, SCRIPT, mark))["dgemm"]
        assert (calls, flops) == (3, 3 * 2 * 16 * 24 * 8)
        assert repeats >= 2
    assert figures(sites_at(report, SCRIPT, "backwards")) == {"dgemv": (3, 3 * 2 * 16 * 24, 2)}


def test_lapack_calls_belong_to_the_python_line(python):
    report = profile([python, SCRIPT, "decompositions"])
    svd, qr = (sites_at(report, SCRIPT, mark) for mark in ("numpy svd", "scipy qr"))
    assert figures(svd)["dgesdd"][1] == 26 * 200**3
    assert figures(qr).keys() == {"dgeqrf", "dorgqr"}
    assert len(svd) + len(qr) == len(report["sites"])


def working_calls(site):
    return site["calls"] - site["idle_calls"]


def test_time_steps_factor_one_matrix(python):
    first = profile([python, SCRIPT, "time_steps"])["sites"][0]
    assert sites_at({"sites": [first]}, SCRIPT, "time step")
    assert (first["routine"], first["calls"], first["pattern"]) == ("dgesv", 150, "same-matrix")
    assert first["evidence"].startswith("149 of 150") and "lu_factor" in first["advice"]


def test_a_sampler_decomposes_one_covariance(python):
    first = profile([python, SCRIPT, "sampler"])["sites"][0]
    assert sites_at({"sites": [first]}, SCRIPT, "density")
    assert (first["routine"], working_calls(first), first["repeats"]) == ("dsyevr", 150, 149)
    assert first["pattern"] == "loop-invariant"


def test_a_pca_grid_decomposes_each_fold_twelve_times(python):
    report = profile([python, SCRIPT, "pca_grid"])
    decompositions = sites(report, routine="dgesdd")
    assert sum(map(working_calls, decompositions)) == 3 * 12 + 1  # and the final fit
    assert (decompositions[0], decompositions[0]["repeats"]) == (report["sites"][0], 3 * 11)
    assert decompositions[0]["cache_results"] == 3


def test_grid_search_recomputes_its_gram_matrices(python):
    report = profile([python, SCRIPT, "grid_search"])
    # Five training folds of 480 rows for each of 20 alphas, then one refit on all 600.
    flops = (100 * 480 + 600) * 100 * 101
    assert figures(report["sites"])["dsyrk"] == (101, flops, 95)
    first = report["sites"][0]
    assert (first["routine"], first["repeats"]) == ("dsyrk", 95)
    assert (first["verdict"], first["exact"]) == ("memoize", True)
    line = marked_line(SCRIPT, "grid search")
    assert re.search(rf"scipy_programs\.py:{line} via \w+\.py:\d+", first["site"])


def test_openmp_workers(python):
    report = profile([python, SCRIPT, "clustering"], env={"OMP_NUM_THREADS": 2})
    # Three iterations and a last assignment, each over 8 chunks of 256 samples.
    assert figures(report["sites"])["dgemm"][:2] == (4 * 8, 4 * 2 * 2048 * 16 * 8)
    in_python = {places(site)[0][0].endswith(".py") for site in sites(report, routine="dgemm")}
    assert in_python == {True, False}


def test_with_opencv_imported_first():
    report = profile([cached_python(), SCRIPT, "after_opencv"], env={"OMP_NUM_THREADS": 2})
    assert figures(sites_at(report, SCRIPT, "opencv")) == {"dgemm": (1, 2 * 200**3, 0)}
    assert figures(report["sites"])["dgemm"][0] == 1 + 2 * 3 + 4 * 8
    assert len(report["libraries"]) == 3 and report["complete"]


def test_finite_differences_change_one_row_at_a_time(python):
    evaluations = int(run_unharmed([python, SCRIPT, "finite_differences"]).stdout.split()[0])
    report = mine()
    loss = sites_at(report, SCRIPT, "loss")
    flops = evaluations * 2 * 32 * 8 * 200
    assert figures(loss) == {"dgemm": (evaluations, flops, 0)}
    # Of the 257 evaluations of a gradient, 256 keep 31 of the 32 rows.
    reusable = sum(site["reusable"] * site["flops"] for site in loss) / flops
    assert reusable == pytest.approx(256 / 257 * 31 / 32, abs=0.03)
    assert report["sites"][0] in loss
    assert (report["sites"][0]["verdict"], report["sites"][0]["exact"]) == ("delta", True)
