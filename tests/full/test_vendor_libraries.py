"""The libraries inside wheels, with their renamed symbols, and MKL."""

import pytest

from cache_support import check_stale_outputs
from harness import cached_python, profile
from host_checks import (
    check_every_lapack_routine,
    check_every_routine,
    figures,
    find_in_python,
    host,
)
from numpy_cases import NumpyCases, check_routines

WHEELS = {
    "numpy": ("full", "numpy.libs/libscipy_openblas64_*", "--prefix scipy_ --suffix 64_ --bits 64"),
    "scipy": ("full", "scipy.libs/libscipy_openblas*", "--prefix scipy_"),
    "numpy 1.26": ("numpy1", "numpy.libs/libopenblas64_*", "--suffix 64_ --bits 64"),
}


def conda_library(environment, name):
    return cached_python(environment).parent.parent / "lib" / name


@pytest.fixture(params=["full", "numpy1"])
def python(request):
    return cached_python(request.param)


class TestNumpyWheels(NumpyCases):
    pass


@pytest.mark.parametrize("exercise", ["spellings", "large_batches"])
@pytest.mark.parametrize("wheel", WHEELS)
def test_every_routine_of_a_wheel(wheel, exercise):
    environment, pattern, options = WHEELS[wheel]
    blas = find_in_python(cached_python(environment), pattern)
    check_every_routine(exercise, blas, *options.split(), env={"LD_LIBRARY_PATH": blas.parent})


@pytest.mark.parametrize("exercise", ["spellings", "large_batches"])
def test_every_routine_of_a_current_openblas(exercise):
    check_every_routine(exercise, conda_library("py3.13", "libopenblas.so.0"))


@pytest.mark.parametrize("exercise", ["spellings", "batches"])
@pytest.mark.parametrize(("interface", "bits"), [("LP64", 32), ("ILP64", 64)])
def test_every_routine_of_mkl(exercise, interface, bits):
    env = {"MKL_INTERFACE_LAYER": interface, "MKL_THREADING_LAYER": "SEQUENTIAL"}
    check_every_routine(exercise, conda_library("mkl", "libmkl_rt.so"), "--bits", bits, env=env)


@pytest.mark.parametrize(("alias", "bits"), [("bare", 32), ("upper", 32), ("index64", 64)])
def test_the_spellings_of_mkl(alias, bits):
    mkl = conda_library("mkl", "libmkl_rt.so")
    env = {"MKL_THREADING_LAYER": "SEQUENTIAL"}
    check_every_routine("spellings", mkl, "--alias", alias, "--bits", bits, env=env)


def check_lapack(library, *options, env=None):
    conventions = ["--conventions", "fortran", "row", "column work"]
    check_every_lapack_routine("spellings", library, *conventions, "--unguarded", *options, env=env)


@pytest.mark.parametrize("wheel", ["numpy", "scipy"])
def test_every_lapack_routine_of_a_wheel(wheel):
    environment, pattern, options = WHEELS[wheel]
    library = find_in_python(cached_python(environment), pattern)
    check_lapack(library, *options.split(), env={"LD_LIBRARY_PATH": library.parent})


@pytest.mark.parametrize(("interface", "bits"), [("LP64", 32), ("ILP64", 64)])
def test_every_lapack_routine_of_mkl(interface, bits):
    env = {"MKL_INTERFACE_LAYER": interface, "MKL_THREADING_LAYER": "SEQUENTIAL"}
    check_lapack(conda_library("mkl", "libmkl_rt.so"), "--bits", bits, env=env)


@pytest.mark.parametrize("family", ["sygv", "sygvx", "sygst", "syevx", "ggev", "gelss"])
@pytest.mark.parametrize("interface", ["LP64", "ILP64"])
def test_what_mkl_does_not_write_stays_as_it_was(family, interface):
    env = {"MKL_INTERFACE_LAYER": interface, "MKL_THREADING_LAYER": "SEQUENTIAL"}
    # The narrow interface fills the rest of ifail from uninitialized memory of its own.
    option = "--unsteady-ifail" if interface == "LP64" else "--bits=64"
    check_stale_outputs(family, conda_library("mkl", "libmkl_rt.so"), option, env=env)


def test_a_program_has_the_same_figures_on_mkl():
    command = [host("lapack"), "solve", "factor_each", "svd"]
    on_mkl = profile(command, env={"LD_LIBRARY_PATH": conda_library("mkl", "")})
    assert "mkl" in on_mkl["libraries"][0]
    assert figures(on_mkl["sites"]) == figures(profile(command)["sites"])


def test_numpy_on_mkl():
    check_routines(cached_python("mkl"))
