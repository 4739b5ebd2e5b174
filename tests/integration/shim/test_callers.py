"""C++, Fortran, GSL and LAPACK as callers, and error handlers that never return."""

import pytest

from harness import mine, only_site, profile, run, run_unharmed
from host_checks import (
    BLAS_NAMES,
    PRODUCT_FLOPS,
    SOURCES,
    figures,
    functions,
    host,
    sites_at,
    using_blas,
)

# Five equal products of 6×6 by 6×4, then one solve with the 6×6.
FIVE_PRODUCTS_AND_A_SOLVE = {"dgemm": (5, 5 * 2 * 6 * 6 * 4, 4), "dtrsm": (1, 4 * 6 * 6, 0)}


def test_cxx_names_are_demangled():
    (site,) = sites_at(profile([host("cxx", "g++"), "layers"]), SOURCES / "cxx.cpp", "forward")
    assert (site["calls"], site["flops"], site["repeats"]) == (5, 5 * PRODUCT_FLOPS, 4)
    assert any("model::Layer<float>::forward" in name for name in functions(site))


@pytest.mark.parametrize("blas", BLAS_NAMES)
def test_gfortran(blas):
    report = profile([host("fortran", "gfortran")], env=using_blas(blas))
    assert figures(report["sites"]) == FIVE_PRODUCTS_AND_A_SOLVE
    assert figures(sites_at(report, SOURCES / "fortran.f90", "dgemm")).keys() == {"dgemm"}


def test_gsl():
    report = profile([host("gsl", "libgsl-dev")])
    assert figures(report["sites"]) == FIVE_PRODUCTS_AND_A_SOLVE
    assert "main" in functions(only_site(report, routine="dtrsm"))


def test_the_edit_of_a_stripped_program_is_not_inside_gsl():
    run(["strip", "-o", "app", host("gsl", "libgsl-dev")])
    (target,) = profile(["./app"])["targets"]
    assert "gsl" not in (target["edit"]["function"] or "")


@pytest.mark.parametrize("blas", ["openblas", "netlib"])
def test_calls_after_a_longjmp_from_the_error_handler(blas):
    assert run_unharmed([host("error_jump")], env=using_blas(blas)).stdout.count("refused") == 3
    assert (mine()["calls"], mine()["flops"]) == (3 + 3, 3 * PRODUCT_FLOPS)


@pytest.mark.parametrize("blas", ["openblas", "netlib"])
def test_calls_after_an_exception_from_the_error_handler(blas):
    result = run_unharmed([host("cxx", "g++"), "throwing_handler"], env=using_blas(blas))
    assert result.stdout == "caught SGEMM\n" * 3
    assert (mine()["calls"], mine()["flops"]) == (3 + 3, 3 * PRODUCT_FLOPS)


@pytest.mark.parametrize("version", ["3.99.0 (main)", "3.9.2", "3.14.0a1", "4.11.0"])
def test_an_unknown_python_gets_native_frames_and_a_note(version):
    report = profile([host("future_python"), version])
    assert functions(only_site(report))[-1] == "main"
    (note,) = report["notes"]
    assert version.split()[0] in note


@pytest.mark.parametrize("language", ["R", "Octave", "Julia"])
def test_an_unknown_interpreter_gets_native_frames_and_a_note(language):
    report = profile([host(f"future_{language.upper()}")])
    assert functions(only_site(report))[-1] == "main"
    (note,) = report["notes"]
    assert f"not {language} lines" in note


@pytest.mark.parametrize("threads", [1, 2])
def test_an_unlisted_lapack_routine_is_one_frame_above_its_products(threads):
    report = profile([host("lapack"), "unlisted"], env={"OPENBLAS_NUM_THREADS": threads})
    paths = [(*functions(site)[:2], site["routine"]) for site in report["sites"]]
    assert {path[:2] for path in paths} == {("dgelqf_", "main"), ("main", "dgelqf")}
    assert len(set(paths)) == len(paths)
    # Householder's method takes 4n³/3, nearly all of it in BLAS.
    assert 0.7 < report["flops"] / (4 * 200**3 / 3) < 1.5
