"""Causes that need the wheels, their symbols, or another language."""

import json
import shutil
from pathlib import Path

import pytest

from harness import cached_file, cached_python, mine, need_command, run, run_shimmed, tool, total
from launch_support import launch, need_sampling
from slow_cases import KINDS, SCRIPT, targets_of


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("walks", "LONG_matmul"),
        ("contraction", "optimize=True"),
        ("old_kernels", "Nehalem"),
        ("rotated_svd", "than dgesdd"),
    ],
)
def test_a_cause_in_the_wheels_and_none_in_its_twin(name, words):
    need_sampling()
    slow = launch(cached_python(), SCRIPT, name)
    (target,) = targets_of(mine(), KINDS[name])
    assert words in target["advice"] and target["program_share"] > 0.15
    assert launch(cached_python(), SCRIPT, name, "--mended").stdout == slow.stdout
    assert targets_of(mine(), KINDS[name]) == []


def outside(*command):
    need_sampling()
    assert launch(*command).returncode == 0
    return targets_of(mine(), "outside-blas")


def test_a_stripped_numpy_gets_its_likely_causes_and_the_package_with_symbols():
    (target,) = outside("/usr/bin/python3", SCRIPT, "walks")
    assert "likely" in target["advice"] and "python3-numpy-dbgsym" in target["advice"]
    assert target["condition"]


@pytest.mark.parametrize(("first", "count"), [("NA", 1), ("1", 0)])
def test_r_multiplies_by_itself_where_there_is_an_na(first, count):
    script = f"a <- matrix(runif(490000), 700); a[1] <- {first}; for (i in 1:3) b <- (a + i) %*% a"
    found = outside(need_command("Rscript"), "-e", script)
    assert ["matprod" in target["advice"] for target in found] == [True] * count


@pytest.mark.parametrize(("call", "count"), [("sum(a)", 0), ("cor(a[, 1:40])", 1)])
def test_only_a_loop_of_rs_that_multiplies_is_taken_for_a_product(call, count):
    script = f"a <- matrix(runif(2e6), 5000); for (i in 1:200) b <- {call}"
    found = outside(need_command("Rscript"), "-e", script)
    assert ["crossprod" in target["advice"] for target in found] == [True] * count


def test_numpy_handing_small_products_to_blas_is_not_outside_it():
    script = "import numpy; a = numpy.ones((200000, 2, 2))\nfor i in range(20): a @ (a + i)"
    assert outside(cached_python(), "-c", script) == []


def test_julias_generic_product():
    script = "a = rand(1:9, 900, 900); for i in 1:20; a * (a .+ i); end"
    (target,) = outside(cached_file("julia", "bin/julia"), "--startup-file=no", "-e", script)
    assert "Float64" in target["advice"]


@pytest.mark.parametrize(("flags", "count"), [([], 1), (["-fexternal-blas", "-lblas"], 0)])
def test_fortrans_matmul(flags, count):
    Path("app.f90").write_text("""
        real(8) :: a(900, 900), b(900, 900)
        call random_number(a)
        do i = 1, 15
            b = matmul(a, a)
            a(1, 1) = b(2, 2) / 900
        end do
        print *, a(1, 1) > 0
        end
    """)
    run([need_command("gfortran"), "-O2", "app.f90", "-o", "app", *flags])
    assert ["-fexternal-blas" in target["advice"] for target in outside("./app")] == [True] * count


BANDED = """
import numpy as np
from scipy.linalg import blas, solve_banded
for i in range(7):
    print(solve_banded((2, 2), np.ones((5, 900)) + np.eye(5, 1, -2) * 9, np.ones(900))[i])
    x = np.arange(5000) * (1 + 1j)
    print(blas.zdotc(x, x + i), np.vdot(x, x), blas.dspmv(3, 1, np.ones(6), np.ones(3)))
"""


def test_timed_routines_in_the_wheels():
    assert (
        run_shimmed([cached_python(), "-c", BANDED]).stdout
        == run([cached_python(), "-c", BANDED]).stdout
    )
    report = mine()
    assert [total(report, "calls", routine=name) for name in ("dgbsv", "zdotc", "dspmv")] == [
        7,
        14,
        7,
    ]


MKL = """
import ctypes as c, numpy as np, sys
mkl = c.CDLL(sys.prefix + "/lib/libmkl_rt.so")
n, one, x, out = c.c_int(5000), c.c_int(1), np.arange(5000) * (1 + 2j), np.zeros(1, complex)
at = lambda array: c.c_void_p(array.ctypes.data)
for name in "zdotc_", "ZDOTC", "zdotc":
    getattr(mkl, name)(at(out), c.byref(n), at(x), c.byref(one), at(x), c.byref(one))
    print(out)
mkl.LAPACKE_dlange.restype = c.c_double
print(mkl.LAPACKE_dlange(102, ord("M"), 50, 50, at(x), 50), np.vdot(x, x))
"""


def test_timed_routines_in_mkl():
    command = [cached_python("mkl"), "-c", MKL]
    assert run_shimmed(command).stdout == run(command).stdout
    report = mine()
    assert [total(report, "calls", routine=name) for name in ("zdotc", "dlange")] == [4, 1]


@pytest.mark.parametrize(
    ("name", "path", "vendors"),
    [
        ("full", "bin/python", ["OpenBLAS", "OpenBLAS"]),
        ("mkl", "bin/python", ["MKL"]),
        ("julia", "bin/julia", ["OpenBLAS"]),
        ("R", "bin/Rscript", ["OpenBLAS"]),
        ("", "octave-cli", ["OpenBLAS"]),
    ],
)
def test_the_doctor_knows_an_interpreters_libraries(name, path, vendors):
    interpreter = cached_file(name, path) if name else shutil.which(path)
    report = json.loads(run([tool("opscope"), "doctor", "--format=json", interpreter]).stdout)
    assert [library["vendor"] for library in report["libraries"]] == vendors
    assert all(each["version"] and each["gflops"] > 1 for each in report["libraries"])
