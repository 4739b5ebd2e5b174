"""The distribution's torch."""

import pytest

from harness import need_python, profile, total
from host_checks import SCRIPTS, figures, marked_line, sites_at, using_blas

SCRIPT = SCRIPTS / "torch_programs.py"


def run_program(name, blas="openblas"):
    return profile([need_python("torch"), SCRIPT, name], env=using_blas(blas))


def test_products():
    report = run_program("products")
    product = 2 * 48 * 64 * 32
    assert figures(sites_at(report, SCRIPT, "matrix")) == {"sgemm": (5, 5 * product, 4)}
    assert figures(sites_at(report, SCRIPT, "vector")) == {"sgemv": (5, 5 * 2 * 48 * 64, 4)}
    assert figures(sites_at(report, SCRIPT, "batch")) == {"sgemm": (20, 20 * product, 16)}


def test_a_decoder_with_no_kv_cache():
    report = run_program("decoder")
    # After the first step, each of 2 layers projects the same memory to keys and values again.
    assert total(report, "repeats") == 19 * 2
    repeated = 19 * 2 * (2 * 100 * 64 * 128)
    # Both figures come from a separate probe that hashed every operand and row.
    assert repeated / report["flops"] == pytest.approx(0.55, abs=0.03)
    assert report["exact_savings"] == pytest.approx(0.86, abs=0.03)
    verdicts = {site["verdict"] for site in report["sites"] if site["exact"]}
    assert verdicts >= {"memoize", "delta"}
    assert f"torch_programs.py:{marked_line(SCRIPT, 'decoder')} via" in report["sites"][0]["site"]
