"""Netlib's testers, with every faster way forced on."""

import re
from pathlib import Path

import pytest

from cache_support import EVERYTHING, VERIFYING, totals
from harness import SYSTEM_LIBRARIES, need_file, run, run_shimmed
from host_checks import using_lapack

FORCED = EVERYTHING | {"OPSCOPE_EQUIVALENT": 1}
BLAS, LAPACK = SYSTEM_LIBRARIES / "blas", SYSTEM_LIBRARIES / "lapack"


def check(tester, settings, summary=None, more=None):
    """They exit 0 even when they fail, and a failure changes what they print."""
    outputs = []
    for runner, env in (run, {}), (run_shimmed, FORCED | (more or {})):
        result = runner([tester], stdin=settings, env=using_lapack("netlib") | env)
        output = Path(summary).read_text() if summary else result.stdout
        outputs.append(re.sub(r"Total time used.*", "", output))
        if summary:
            Path(summary).unlink()
    assert outputs[1] == outputs[0] and "passed" in outputs[0].lower()
    done = totals(result)
    assert done.served + done.verified > 100 and done.warnings == []


@pytest.mark.parametrize("precision", "sdcz")
def test_blas(precision):
    stem = f"{precision}blat3"
    tester = need_file(BLAS / f"xblat3{precision}", "libblas-test")
    check(tester, (BLAS / f"{stem}.in").read_text(), f"{stem}.out")
    check(BLAS / f"x{precision}cblat3", (BLAS / f"{precision}in3").read_text())


def settings_of(name, sizes):
    """Two sizes and two block sizes, since every call is hashed and kept too."""
    settings = (LAPACK / name).read_text()
    settings = re.sub(r"\d+(\s+Number of values of [MN]\n)", r"2\1", settings)
    for letter, values in zip("MN", sizes, strict=True):
        settings = re.sub(rf"(?m)^.*(Values of {letter}\b)", rf"{values} \1", settings)
    return re.sub(r"\d+(\s+Number of values of (?:NB|NRHS))", r"2\1", settings)


@pytest.mark.parametrize("more", [{}, VERIFYING], ids=["served", "verified"])
@pytest.mark.parametrize(
    ("name", "input_name", "sizes"),
    [
        ("xlintstd", "dtest.in", ("3 10", "3 10")),
        ("xlintstc", "ctest.in", ("3 10", "3 5")),
        ("xeigtsts", "sep.in", ("", "3 20")),
        ("xeigtstz", "sep.in", ("", "3 20")),
        ("xeigtstd", "svd.in", ("30 10", "10 16")),
        ("xeigtstc", "svd.in", ("10 16", "30 10")),
        ("xeigtstd", "ded.in", ("", "")),
        ("xeigtstz", "zed.in", ("", "")),
    ],
)
def test_lapack(name, input_name, sizes, more):
    check(need_file(LAPACK / name, "liblapack-test"), settings_of(input_name, sizes), more=more)
