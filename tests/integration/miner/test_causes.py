"""Causes that lie in a program's calls, on real programs."""

import textwrap
from pathlib import Path

import pytest

from harness import mine, need_python, run, run_shimmed, tool
from host_checks import using_lapack
from slow_cases import CAUSES, KINDS, SCRIPT, targets_of

pytestmark = pytest.mark.unsanitized

WORDS = {
    "symmetric_spectra": "np.linalg.eigh",
    "rotations": "than dsyevd",
    "all_vectors": "full_matrices=False",
    "triangle": "solve_triangular",
    "diagonal": "is diagonal",
    "band": "bandwidth of 2",
    "chain_spectra": "eigh_tridiagonal",
    "blocks": "order up to 220",
    "one_by_one": "700,000 calls",
    "small_systems": "120,000 calls",
    "adjacency": "99.5% zeros",
}


@pytest.mark.parametrize("name", WORDS)
def test_a_cause_is_found_at_its_line_and_not_in_the_mended_twin(name):
    command = [need_python("scipy"), SCRIPT, name]
    slow = run_shimmed(command)
    report = mine()
    (target,) = targets_of(report, KINDS[name])
    assert target["edit"]["text"].endswith("# the cause") and WORDS[name] in target["advice"]
    assert report["possible_speedup"] > 1.2 > report["predicted_speedup"]
    assert (target["condition"] is not None) == (
        KINDS[name] == "small-calls" or name == "all_vectors"
    )
    Path("trace.csv").unlink()
    assert run_shimmed([*command, "--mended"]).stdout == slow.stdout
    # Two of the twins need no BLAS.
    assert name in ("diagonal", "adjacency") or targets_of(mine(), KINDS[name]) == []


def python(script, **env):
    start = "import numpy as np\nrng = np.random.default_rng(0)\n"
    Path("job.py").write_text(start + textwrap.dedent(script))
    run_shimmed([need_python("numpy"), "job.py"], env=env)
    return mine()


@pytest.mark.parametrize("spoiler", ["a[-1, 0] += 1e-13", "a[1, 0] += i > 5"])
def test_one_element_spoils_a_pattern(spoiler):
    report = python(f"""
        for i in range(12):
            a = rng.random((200, 200)); a += a.T.copy()
            {spoiler}
            np.linalg.eig(a)
    """)
    assert targets_of(report, "driver") == []


def test_a_sparse_factor_that_keeps_changing_is_not_worth_converting():
    report = python("""
        import scipy.sparse
        a, x = np.zeros((1500, 1500)), rng.random(1500)
        for i in range(300):
            a[i, -i] = 1
            a @ x
    """)
    assert targets_of(report, "sparse") == []


def test_a_small_sparse_factor_is_not_worth_the_sparse_types_own_cost():
    report = python("""
        import scipy.sparse
        a, x = (rng.random((100, 100)) < 0.03) * 0.1, rng.random(100)
        for i in range(100000):
            x[i % 100] += 1
            a @ x
    """)
    assert targets_of(report, "sparse") == []


def test_a_sparse_solvers_calls_are_not_the_users_to_cache_or_batch():
    report = python("""
        import scipy.sparse as sp, scipy.sparse.linalg as sl
        line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(70, 70))
        a = sp.kronsum(line, line).tocsc()
        for i in range(12):
            sl.spsolve(a, np.full(4900, i + 1.0))
    """)
    (target,) = report["targets"]
    assert "splu" in target["advice"] and "Cache" not in target["advice"]


def test_other_work_in_a_loop_is_not_put_down_to_its_small_calls():
    report = python("""
        a, v, other = rng.random((3, 3)), rng.random(3), rng.random(20000)
        for i in range(12000):
            a @ v
            np.sin(other[:8000])
    """)
    assert targets_of(report, "small-calls") == []


def test_a_reference_blas_is_named_and_no_second_is_saved_twice():
    script = """
        a, b = rng.random((2, 400, 400))
        for i in range(10):
            a @ b
            (a + i) @ b
    """
    report = python(script, **using_lapack("netlib"))
    (target,) = targets_of(report, "library")
    assert "/blas/libblas.so.3" in target["advice"] and "OpenBLAS" in target["advice"]
    assert target["edit"] == {"function": "", "file": "", "line": 0, "text": None}
    assert sum(each["program_share"] for each in report["targets"]) <= report["seen_share"]
    released = sum(t["program_share"] for t in report["targets"] if t["kind"] not in CAUSES)
    assert report["predicted_speedup"] == pytest.approx(1 / (1 - released))
    assert targets_of(python(script, **using_lapack("openblas")), "library") == []
    assert "The BLAS library" not in run([tool("opscope-mine")]).stdout
