"""Netlib's level 2 and 3 testers, which exit 0 even when they fail, so their output is compared."""

import re
from pathlib import Path

import pytest

from harness import SYSTEM_LIBRARIES, host_errors, mine, need_file, run, run_shimmed, total
from host_checks import using_blas

FOLDER = SYSTEM_LIBRARIES / "blas"
INTERCEPTED = ("gemm", "symm", "hemm", "syrk", "herk", "syr2k", "her2k", "trmm", "trsm", "gemv")
INTERCEPTED += ("symv", "hemv", "trmv", "trsv", "ger", "geru", "gerc")

pytestmark = [pytest.mark.parametrize("precision", "sdcz"), pytest.mark.parametrize("level", "23")]


def run_tester(name, input_name, summary=None):
    """Returns the tester's output, having checked that the shim does not change it."""
    command = [need_file(FOLDER / name, "libblas-test")]
    options = {"stdin": (FOLDER / input_name).read_text(), "env": using_blas("netlib")}
    outputs = []
    for runner in run, run_shimmed:
        result = runner(command, **options)
        outputs.append(
            (Path(summary).read_text() if summary else result.stdout, host_errors(result))
        )
        if summary:
            Path(summary).unlink()
    assert outputs[1] == outputs[0]
    assert "FAIL" not in outputs[0][0]
    return outputs[0][0]


def check_counts(output, level, ends_with_empty_gemv=False, without_error_exits=()):
    """The tester prints how many valid calls it made; its checks of error exits add a few."""
    announced, tested = {}, set()
    for name, calls in re.findall(r"(?:cblas_)?(\w+) +PASSED THE .*\( *(\d+) CALLS\)", output):
        tested.add(name.lower())
        if name[1:].lower() in INTERCEPTED:
            announced[name.lower()] = announced.get(name.lower(), 0) + int(calls)
    assert len(announced) in ((5, 6) if level == "2" else (6, 9))

    report = mine()
    assert report["complete"]
    assert {site["routine"] for site in report["sites"]} == tested
    for routine, calls in announced.items():
        idle = sum(
            site["calls"]
            for site in report["sites"]
            if site["routine"] == routine and site["flops"] == 0
        )
        announced_empty_calls = ends_with_empty_gemv and routine.endswith("gemv")
        assert (idle > announced_empty_calls) == (routine not in without_error_exits)
        assert total(report, "calls", routine=routine) == calls + idle - announced_empty_calls
    return report


def test_fortran_interface(precision, level):
    stem = f"{precision}blat{level}"
    output = run_tester(f"xblat{level}{precision}", f"{stem}.in", f"{stem}.out")
    # The level 2 tester ends with one valid gemv of no columns, from a line of its own.
    check_counts(output, level, ends_with_empty_gemv=level == "2")


def test_c_interface(precision, level):
    output = run_tester(f"x{precision}cblat{level}", f"{precision}in{level}")
    # In place of the error exits of gerc, it tests those of geru a second time.
    report = check_counts(output, level, without_error_exits=("cgerc", "zgerc"))
    if (precision, level) == ("s", "3"):
        passed = re.findall(r"cblas_s(\w+) +PASSED", output)
        assert sum(family in INTERCEPTED for family in passed) == 18
        assert total(report, "calls", routine="sgemm") == 34992 + 56
