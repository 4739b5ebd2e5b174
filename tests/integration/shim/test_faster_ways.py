"""The ways that opscope run computes a call faster, and what it says about them."""

import collections
import re
import textwrap
from pathlib import Path

import pytest

from cache_support import EVERYTHING, VERIFYING, entries, totals
from harness import SYSTEM_LIBRARIES, mine, need_python, program, run, run_shimmed, tool, trace_rows
from host_checks import SCRIPTS, using_lapack
from launch_support import RUNTIME

OPENBLAS = SYSTEM_LIBRARIES / "openblas-pthread/libopenblas.so.0"
FORCED = EVERYTHING | {"OPSCOPE_EQUIVALENT": 1}
TRACED = {"OPSCOPE_TRACE": "trace.csv", "OPSCOPE_DETAIL": "counts"}
WAYS = ["kernel", "sparse", "vector", "gram", "triangle", "syevd", "gesdd", "tall"]


def calls(case, *options):
    return [need_python("numpy"), SCRIPTS / "faster_ways.py", case, OPENBLAS, *options]


def services():
    """The calls of ./trace.csv by how they were served, or why not."""
    found = collections.Counter()
    for row in trace_rows():
        if row["kind"] == "served":
            pairs = dict(pair.split("=") for pair in row["detail"].split())
            found[pairs["how"]] += int(pairs.get("calls") or pairs["missed"])
    return found


@pytest.mark.parametrize("way", WAYS)
def test_a_way_meets_the_routines_definition_and_its_own_standard(way):
    result = run_shimmed(calls(way), env=FORCED | TRACED)
    count = int(result.stdout.split()[0])
    # A factor that is 2% non-zero can fail the probe, and a small matrix be ill-conditioned.
    assert services()[way] >= 0.9 * count
    verified = totals(run_shimmed(calls(way), env=FORCED | VERIFYING))
    assert verified.verified >= 0.9 * count and verified.different == 0, verified.warnings


@pytest.mark.parametrize("way", ["tiny", *(way for way in WAYS if way != "gesdd")])
def test_nan_inf_and_singular_input_get_the_routines_own_bits(way):
    # Netlib's LAPACK would hand its own products to the forced ways.
    env = FORCED if way in ("sparse", "vector", "gram", "kernel") else FORCED | TRACED
    env = {"OPSCOPE_CACHE": "memory", "OPSCOPE_ROUNDING": 1} if way == "tiny" else env
    cached = run_shimmed(calls(way, "--spoiled"), env=env)
    if "OPSCOPE_TRACE" in env:
        assert services()[way] == 0
    else:
        assert cached.stdout == run(calls(way, "--spoiled")).stdout


def test_tiny_products_get_the_same_answers_recorded_or_not():
    env = {"OPSCOPE_CACHE": "memory", "OPSCOPE_ROUNDING": 1, "OPENBLAS_CORETYPE": "Nehalem"}
    alone, recorded = (run_shimmed(calls("tiny"), env=env | more) for more in ({}, TRACED))
    assert alone.stdout == recorded.stdout
    has_kernel = "avx2" in Path("/proc/cpuinfo").read_text()
    # Half of the 400 calls with floats add to their result, which the library does sooner.
    assert totals(alone).served == services()["kernel"] == (400 + 200) * has_kernel


def opscope_run(*options, script, env=None):
    start = "import numpy as np, scipy.linalg as sl\nrng = np.random.default_rng(0)\n"
    Path("job.py").write_text(start + textwrap.dedent(script))
    command = [tool("opscope"), *options, need_python("scipy"), "job.py"]
    return run(command, env=RUNTIME | using_lapack("openblas") | (env or {}))


LEVELS = """
    w, x = np.diag(rng.random(700)), rng.random((700, 700))
    for i in range(12):
        w[i, i] = 2
        print((w @ (x + i)).sum().round(3))
    s = x[:300, :300] + x[:300, :300].T
    for i in range(4):
        print(np.linalg.eig(s + i)[0].real.max().round(6))
    for i in range(3):
        x @ x[::-1].copy()
        x[:3, :3] @ x[:3, i]
"""


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("options", "product", "spectrum"),
    [
        ([], "not allowed without --allow-rounding", "not allowed without --allow-equivalent"),
        (["--allow-rounding"], "by the non-zeros", "not allowed without --allow-equivalent"),
        (["--allow-equivalent"], "by the non-zeros", "by syevd"),
    ],
)
def test_the_statistics_say_what_each_level_serves(options, product, spectrum):
    result = opscope_run("run", "--stats", *options, script=LEVELS)
    assert result.stdout == run([need_python(), "job.py"]).stdout
    text = " ".join(result.stderr.split())
    assert re.search(rf"job.py:7 \[dgemm\] \d+ of 12 calls 12 (not )?served: {product}", text)
    assert re.search(rf"job.py:10 \[dgeev\] \d+ of 4 calls 4 (not )?served: {spectrum}", text)
    assert re.search(r"job.py:12 \[dgemm\] [12] of 3 calls .*? 1 not served: never repeated", text)
    assert "job.py:13 [dgemv] 0 of 3 calls 3 not served: too small" in text
    assert [path.name for path in Path().iterdir()] == ["job.py"]


@pytest.mark.unsanitized
def test_a_result_that_had_no_room_is_called_evicted():
    script = "x = rng.random((4, 500, 500))\nfor i in range(16): x[i % 4] @ x[0]"
    options = ["--stats", "--serve-all", "--cache-size", "1M"]
    stats = opscope_run("run", *options, script=script).stderr
    assert "12 not served: repeated, but evicted" in stats


@pytest.mark.unsanitized
def test_the_report_says_what_each_level_would_gain():
    text = " ".join(opscope_run(script=LEVELS).stderr.split())
    gains = mine()["run_speedups"]
    assert gains["same_bits"] < gains["rounding"] < gains["equivalent"]
    assert "opscope run --allow-rounding makes" in text and "--allow-equivalent makes" in text
    opscope_run(script="for i in range(9): np.linalg.eig(rng.random((200, 200)) @ sl.hilbert(200))")
    assert mine()["run_speedups"]["equivalent"] == 1


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("last_column", "gains"), [("rng.random(60000)", True), ("x[:, 0]", False)]
)
def test_an_ill_conditioned_tall_matrix_is_promised_nothing(last_column, gains):
    script = f"""
        x = rng.random((60000, 40))
        for i in range(4):
            x[:, 0] += 1
            x[:, -1] = {last_column}
            sl.svd(x, full_matrices=False)
    """
    opscope_run(script=script)
    assert (mine()["run_speedups"]["equivalent"] > 1.1) == gains


@pytest.mark.unsanitized
def test_equal_calls_get_equal_answers_and_a_folder_keeps_the_levels_apart():
    script = """
        s = rng.random((300, 300)); s += s.T.copy()
        print(*{hash(sl.eigh(s, driver="ev")[1].tobytes()) for i in range(5)})
    """
    env = {"PYTHONHASHSEED": 0}
    plain = opscope_run("record", script=script, env=env).stdout
    answers = [
        opscope_run("run", *options, script=script, env=env).stdout
        for options in (
            ["--allow-equivalent"],
            ["--allow-equivalent", "--cache=folder"],
            ["--cache=folder"],
            ["--allow-equivalent", "--cache=folder"],
        )
    ]
    assert answers[2] == plain != answers[0] == answers[1] == answers[3]
    assert len(answers[0].split()) == 1


@pytest.mark.parametrize("kind", "sdcz")
def test_a_fill_gives_the_same_bits_at_the_default_level(kind):
    Path("job.py").write_text(f"""if True:
        import ctypes, numpy as np
        library = ctypes.CDLL("{OPENBLAS}")
        numbers = ctypes.byref(ctypes.c_int(3001)), *(ctypes.byref(ctypes.c_int(i)) for i in (0, 1))
        for value in 0, -0.0, 1.5 - 2j, np.nan:
            for is_fortran in True, False:
                x = np.array([value]).astype("{"fdFD"["sdcz".index(kind)]}")
                y = np.full(3003, 7, x.dtype)
                source, target = (ctypes.c_void_p(a.ctypes.data) for a in (x, y[1:]))
                if is_fortran:
                    library.{kind}copy_(numbers[0], source, numbers[1], target, numbers[2])
                else:
                    library.cblas_{kind}copy(3001, source, 0, target, 1)
                assert y[1:-1].tobytes() == 3001 * x.tobytes() and y[0] == y[-1] == 7
    """)
    command, env = [need_python("numpy"), "job.py"], {"OPSCOPE_CACHE": "memory"}
    assert totals(run_shimmed(command, env=env)).served == 8
    assert totals(run_shimmed(command, env=env | VERIFYING)).verified == 8
    run_shimmed(command, env=env | TRACED)
    assert services()["fill"] == 8 == mine()["calls"]


def test_a_folder_shows_its_size_and_hits_and_is_cleared():
    def folder(*options):
        return run([tool("opscope"), "cache", "folder", *options]).stdout

    command = [tool("opscope-run"), "--serve-all", "--cache=folder", program("host_processes")]
    for _ in range(3):
        run([*command, "repeat", 4], env=RUNTIME)
    Path("folder/mine.txt").write_text("kept")
    assert "in 1 result\n" in folder() and "Hits: 2 " in folder() and "second" in folder()
    assert folder("--clear").startswith("Removed 1 result")
    assert not entries() and Path("folder/mine.txt").exists()
    assert "in 0 results\n" in folder() and "Hits: 0 " in folder()
    run([*command, "repeat", 4], env=RUNTIME)
    assert len(entries()) == 1
    missing = run([tool("opscope"), "cache", "nowhere"], check=False)
    assert (missing.returncode, Path("nowhere").exists()) == (2, False)


@pytest.mark.unsanitized
def test_a_graded_matrix_keeps_its_small_singular_values():
    script = """
        g, d = rng.standard_normal((120, 120)), np.geomspace(1, 1e-10, 120)
        p = g @ g.T / 120 + np.eye(120)
        values = sl.svd(p * np.outer(d, d), lapack_driver="gesvd")[1]
        print(np.log(values).sum() - np.linalg.slogdet(p)[1] - 2 * np.log(d).sum())
    """
    assert abs(float(opscope_run("run", "--allow-equivalent", script=script).stdout)) < 1e-6


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "call",
    [
        "np.linalg.eig(np.diag(rng.random(300)))",
        "sl.eigh(np.diag(rng.random(300)), driver='ev')",
        "sl.svd(np.diag(rng.random(300)), lapack_driver='gesvd')",
        "rng.random((100, 5000), 'f').T @ rng.random((100, 4), 'f')",
    ],
)
def test_a_call_that_its_routine_does_sooner_is_left_to_it(call):
    env = {"OPENBLAS_NUM_THREADS": 1}
    assert "served 0 calls" in opscope_run("run", "--allow-equivalent", script=call, env=env).stderr
