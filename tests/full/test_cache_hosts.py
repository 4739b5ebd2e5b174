"""Libraries' own test suites and real hosts, with the cache on."""

import re
import shutil
from pathlib import Path

import pytest

from cache_support import EVERYTHING, IN_FOLDER, VERIFYING, run_cached, totals
from harness import (
    SYSTEM_LIBRARIES,
    cached_file,
    cached_python,
    need_command,
    need_file,
    need_python,
    run,
    run_shimmed,
)
from host_checks import SCRIPTS, using_lapack

pytestmark = pytest.mark.unsanitized


def check_tester(path, settings, summary=None):
    """The testers seldom repeat themselves, so a first run fills a folder for a second."""
    outputs = []
    for cache in None, IN_FOLDER, IN_FOLDER | VERIFYING, IN_FOLDER:
        runner = run_shimmed if cache else run
        result = runner([path], stdin=settings, env=using_lapack("netlib") | (cache or {}))
        output = Path(summary).read_text() if summary else result.stdout
        outputs.append(re.sub(r"Total time used.*", "", output))
        if summary:
            Path(summary).unlink()
        if cache:
            assert totals(result).warnings == []
    assert outputs[1:] == outputs[:1] * 3
    assert "passed" in outputs[0].lower() and "fail" not in outputs[0].lower()
    assert totals(result).served > 1000


@pytest.mark.parametrize(("precision", "level"), [("d", 2), ("z", 2), ("s", 3), ("z", 3)])
def test_blas_testers(precision, level):
    folder, stem = SYSTEM_LIBRARIES / "blas", f"{precision}blat{level}"
    tester = need_file(folder / f"xblat{level}{precision}", "libblas-test")
    settings = (folder / f"{stem}.in").read_text()
    shorter = re.sub(r"\d( +NUMBER OF VALUES OF N\n)[\d ]+", r"2\g<1>2 5 ", settings)
    check_tester(tester, shorter, f"{stem}.out")


@pytest.mark.parametrize(
    ("name", "input_name"),
    [
        ("xlintstd", "dtest.in"),
        ("xlintstc", "ctest.in"),
        ("xeigtstd", "sep.in"),
        ("xeigtstc", "sep.in"),
        ("xeigtsts", "svd.in"),
        ("xeigtstz", "zed.in"),
        ("xeigtstd", "dsg.in"),
    ],
)
def test_lapack_testers(name, input_name):
    folder = SYSTEM_LIBRARIES / "lapack"
    tester = need_file(folder / name, "liblapack-test")
    settings = (folder / input_name).read_text()
    # A file for each call adds up, so there are two small sizes.
    settings = re.sub(r"\d+(\s+Number of values of [MN]\n).*", r"2\g<1>2 5", settings)
    settings = re.sub(r"\d+(\s+Number of values of (?:NB|NRHS))", r"2\1", settings)
    check_tester(tester, settings)


def test_scipys_linalg_tests():
    python = need_python("scipy", "pytest")
    modules = [
        f"scipy.linalg.tests.test_{name}"
        for name in ("basic", "decomp", "decomp_cholesky", "lapack", "blas", "matfuncs", "solvers")
    ]
    command = [
        python,
        "-m",
        "pytest",
        "-v",
        "-p",
        "no:cacheprovider",
        "--capture=sys",
        "--pyargs",
        *modules,
    ]
    plain = run(command, check=False)
    cached = run_shimmed(command, env=EVERYTHING | VERIFYING, check=False)
    outcomes = [re.findall(r"::(\S+) ([A-Z]+)", result.stdout) for result in (plain, cached)]
    assert outcomes[1] == outcomes[0], cached.stdout[-6000:] + cached.stderr[-2000:]
    assert sum(outcome == "PASSED" for _, outcome in outcomes[0]) > 1000
    assert (totals(cached).verified > 1000, totals(cached).warnings) == (True, [])


@pytest.mark.parametrize(
    ("name", "repeats"),
    [("time_steps", 149), ("sampler", 149), ("pca_grid", 33), ("grid_search", 95)],
)
@pytest.mark.parametrize("threads", [1, 2])
def test_programs_on_the_wheels(name, repeats, threads):
    command = [cached_python(), SCRIPTS / "scipy_programs.py", name]
    assert run_cached(command, EVERYTHING, {"OPENBLAS_NUM_THREADS": threads}).served >= repeats


def test_kept_factors_are_not_checked_by_right_hand_sides_of_zeros():
    """On two threads this library's gesv and getrs differ, but not for such columns."""
    script = """if True:
        import hashlib, numpy as np
        from scipy.linalg.lapack import dgesv
        generator = np.random.default_rng(0)
        a = generator.normal(size=(400, 400))
        for step in range(20):
            b = generator.normal(size=(400, 5))
            b[:, 1 if step < 10 else 5 :] = 0
            print(hashlib.md5(dgesv(a, b)[2].tobytes()).hexdigest())
    """
    command = [cached_python(), "-c", script]
    assert run_cached(command, EVERYTHING, {"OPENBLAS_NUM_THREADS": 1}).in_part == 19
    run_cached(command, EVERYTHING, {"OPENBLAS_NUM_THREADS": 2})


def test_mkl_with_changing_threads_and_alignment():
    script = """if True:
        import ctypes, hashlib, numpy as np
        set_threads = ctypes.CDLL("libmkl_rt.so").MKL_Set_Num_Threads
        values = np.random.default_rng(1).normal(size=(300, 300))
        room = np.empty(values.size + 16)
        for step in range(48):
            set_threads(1 + step % 2)
            start = -room.ctypes.data // 8 % 8 + step // 2 % 4
            a = room[start : start + values.size].reshape(values.shape)
            a[:] = values
            results = a @ a, a @ a[0], np.linalg.solve(a, a[step]), np.linalg.eigvalsh(a)
            print([hashlib.md5(result).hexdigest() for result in results])
    """
    python = cached_python("mkl")
    env = {"LD_LIBRARY_PATH": python.parent.parent / "lib"}
    assert run_cached([python, "-c", script], EVERYTHING, env).served >= 2 * 40


def run_on_mkl(script, settings, *arguments):
    python = cached_python("mkl")
    env = {"LD_LIBRARY_PATH": python.parent.parent / "lib", "MKL_DYNAMIC": "FALSE"}
    return run_cached([python, "-c", script, *arguments], settings, env).served


@pytest.mark.parametrize("change", ["MKL_Domain_Set_Num_Threads(n, 5)", "MKL_Set_Num_Stripes(n)"])
def test_mkls_finer_settings_are_part_of_the_key(change):
    script = f"""if True:
        import ctypes, hashlib, numpy as np
        a = np.random.default_rng(1).normal(size=(500, 500))
        b, mkl = np.empty_like(a), ctypes.CDLL("libmkl_rt.so")
        data, size = ctypes.c_void_p(b.ctypes.data), ctypes.byref(ctypes.c_int(500))
        pivots, info = (ctypes.c_int * 500)(), (ctypes.c_int * 1)()
        for n in 1, 2, 1, 2:
            mkl.{change}
            b[:] = a
            mkl.dgetrf_(size, size, data, size, pivots, info)
            print(hashlib.md5(b).hexdigest())
    """
    assert run_on_mkl(script, EVERYTHING) == 2


@pytest.mark.parametrize(
    ("choice", "branches"),
    [
        ('os.environ["MKL_CBWR"] = branch', ["AUTO", "COMPATIBLE"]),
        # No function of MKL tells of this variable, and no variable of this function.
        ('os.environ["MKL_ENABLE_INSTRUCTIONS"] = branch', ["AVX512", "AVX512_E1"]),
        ('ctypes.CDLL("libmkl_rt.so").MKL_CBWR_Set(int(branch))', ["2", "3"]),
    ],
    ids=["both", "variable", "function"],
)
def test_a_branch_of_mkl_that_a_script_picks_is_part_of_the_key(choice, branches):
    script = f"""if True:
        import ctypes, hashlib, os, sys
        branch = sys.argv[1]
        {choice}
        import numpy as np
        room = np.empty(2 * 90_000 + 8)
        a, c = room[-room.ctypes.data // 8 % 8 :][: 2 * 90_000].reshape(2, 300, 300)
        a[:] = np.random.default_rng(1).normal(size=a.shape)
        print(hashlib.md5(np.matmul(a, a, out=c)).hexdigest())
    """
    assert [run_on_mkl(script, IN_FOLDER, branch) for branch in 2 * branches] == [0, 0, 1, 1]


def run_julia(script, settings):
    command = [cached_file("julia", "bin/julia"), "--startup-file=no", "-e", script]
    return run_cached(command, settings).served


def test_julia_gets_no_result_of_a_library_that_was_replaced():
    original = need_file(SYSTEM_LIBRARIES / "libopenblas64.so.0", "libopenblas64-0-pthread")
    script = """
        using LinearAlgebra
        BLAS.lbt_forward(abspath("libown.so"))
        a = reshape(sin.(1:40000), 200, 200)
        println(hash(string(a * a)))
    """
    for _ in range(2):
        shutil.copyfile(original, "libown.so")
        assert [run_julia(script, IN_FOLDER) for _ in range(2)] == [0, 1]


def test_julia_with_a_routine_of_its_own_in_the_librarys_place():
    script = """
        using LinearAlgebra
        a = ones(50, 50)
        seen = Ref(0)
        count() = (seen[] += 1; nothing)
        a * a
        BLAS.lbt_set_forward("dgemm_", @cfunction(count, Cvoid, ()), 64, 0, 0)
        for _ in 1:3 mul!(zeros(50, 50), a, a) end
        println(seen[])
    """
    assert run_julia(script, EVERYTHING) == 0


def test_julia_with_changing_threads_and_a_switched_library():
    other = need_file(SYSTEM_LIBRARIES / "libopenblas64.so.0", "libopenblas64-0-pthread")
    script = f"""
        using LinearAlgebra
        a = reshape(sin.(1:40000), 200, 200)
        for library in (nothing, "{other}")
            isnothing(library) || BLAS.lbt_forward(library)
            for step in 1:6
                BLAS.set_num_threads(1 + step % 2)
                println(hash(string(a * a)))
            end
        end
    """
    assert run_julia(script, EVERYTHING) == 8


def test_r_leaves_qty_alone_at_rank_zero():
    library = need_file("/usr/lib/R/lib/libR.so", "r-base-core")
    command = [need_python("numpy"), SCRIPTS / "corners.py", "rank_zero", library]
    assert run_cached(command, EVERYTHING).served == 4


def test_r_and_octave():
    r_script = """
        set.seed(1); a <- matrix(rnorm(4e4), 200); y <- rnorm(200)
        for (i in 1:5) {
            cat(sprintf("%a", c(solve(a, y + i), eigen(crossprod(a))$values)))
            cat(sprintf("%a", coef(lm(y ~ a[, 1:9]))))
        }
    """
    r_command = [need_command("R", "r-base-core"), "--vanilla", "--no-echo"]
    assert run_cached(r_command, EVERYTHING, stdin=r_script).served >= 4 * 4
    octave_script = (
        'rand("seed", 1); a = rand(200); for i = 1:5 disp(num2hex(a * a \\ rand(200, 1))) end'
    )
    octave = [need_command("octave-cli", "octave"), "--norc", "--no-history", "--eval"]
    assert run_cached([*octave, octave_script], EVERYTHING).served >= 4 * 2
