"""What the reports say of LAPACK's calls."""

import pytest

from check_support import save
from harness import mine, need_python, only_site, profile, run, tool
from host_checks import figures, host, using_lapack

N = 200
CHOLESKY = (2 * N**3 + 3 * N**2 + N) // 6
SOLVE = 2 * N**2


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("lapack", ["openblas", "netlib"])
def test_inner_calls_belong_to_the_outer_one(lapack, threads):
    env = using_lapack(lapack) | {"OPENBLAS_NUM_THREADS": threads}
    assert figures(profile([host("lapack"), "svd", "factor_once"], env=env)["sites"]) == {
        "dgesdd": (1, 26 * N**3, 0),
        "dpotrf": (1, CHOLESKY, 0),
        "dpotrs": (20, 20 * SOLVE, 0),
    }


def test_a_repeated_factorization():
    site = profile([host("lapack"), "factor_each"])["sites"][0]
    assert (site["routine"], site["repeats"], site["pattern"]) == ("dpotrf", 19, "loop-invariant")
    assert (site["cache_bytes"], site["waste"]) == (8 * N * N, [])
    assert "potrf once, and potrs" in site["advice"]
    assert not site["operands"]["lhs"]["prepack"]


def test_a_solve_with_the_same_matrix_saves_its_factorization_alone():
    trace = profile([host("lapack"), "solve"])
    share = pytest.approx(19 * CHOLESKY / (20 * (CHOLESKY + SOLVE)))
    for report in trace, mine(save("summary.csv", "--times", "trace.csv")):
        site = only_site(report)
        (waste,) = site["waste"]
        assert (waste["kind"], waste["share"]) == ("same-matrix", share)
        assert 0 < waste["seconds"] == site["seconds_saved"] < site["seconds"]
        assert (site["repeats"], site["reusable"], report["exact_savings"]) == (0, 0, share)
        assert site["evidence"].startswith("19 of 20 calls solve with")
    assert only_site(mine(save("untimed.csv", "trace.csv")))["waste"][0]["seconds"] is None


def test_a_matrix_that_another_routine_has_factored():
    site = only_site(profile([host("lapack"), "factor_once", "solve"]), routine="dposv")
    assert site["waste"][0]["share"] == pytest.approx(CHOLESKY / (CHOLESKY + SOLVE))


@pytest.mark.parametrize("form", ["text", "markdown", "html", "csv"])
def test_every_report_has_the_remedy(form):
    profile([host("lapack"), "solve", "svd"])
    options = ["--format", form] + ["--report", "all"] * (form != "csv")
    words = " ".join(run([tool("opscope-mine"), *options]).stdout.split())
    assert "same-matrix" in words and "call potrf once" in words and "dgesdd" in words


def test_sampled_solves_are_estimated():
    script = """if True:
        import numpy as np
        random = np.random.default_rng(1)
        fixed = random.random((4, 4))
        for step in range(60000):
            np.linalg.solve(fixed if step % 2 else random.random((4, 4)), random.random(4))
    """
    site = only_site(profile([need_python("numpy"), "-c", script]))
    # Of dgesv's 28 + 38 FLOPs at this size, the 38 are dgetrf's.
    assert site["estimated"] and site["flops"] == 60000 * (28 + 38)
    assert site["waste"][0]["share"] == pytest.approx(38 / 66 / 2, abs=0.01)
    assert "lu_factor" in site["advice"] and "lu_solve" in site["advice"]
