"""LAPACK's own testers, which exit 0 even when they fail, so their output is compared."""

import re

import pytest

from harness import SYSTEM_LIBRARIES, host_errors, mine, need_file, run, run_shimmed
from host_checks import using_lapack

FOLDER = SYSTEM_LIBRARIES / "lapack"


def shortened(settings):
    """Without the size 50, which takes most of the time."""
    return re.sub(r"(?m)^(0 1 2 3 5 10) 50\b", r"\1 16", settings)


def run_tester(name, input_name):
    """Returns the routines that were recorded, having checked that the output is the same."""
    command = [need_file(FOLDER / name, "liblapack-test")]
    options = {"stdin": shortened((FOLDER / input_name).read_text()), "env": using_lapack("netlib")}
    results = [runner(command, **options) for runner in (run, run_shimmed)]
    plain, recorded = (re.sub(r"Total time used.*", "", result.stdout) for result in results)
    assert (recorded, host_errors(results[1])) == (plain, host_errors(results[0]))
    assert "passed the threshold" in plain and "failed to pass" not in plain
    report = mine()
    assert report["complete"]
    return {site["routine"][1:] for site in report["sites"] if site["flops"] > 0}


@pytest.mark.parametrize("precision", "dc")
def test_linear_equations(precision):
    expected = "getrf getrs gesv getri gecon potrf potrs posv potri pocon sytrf sytrs sysv trtrs "
    expected += "trtri geqrf geqp3 gels gelsd gelss gelsy"
    assert run_tester(f"xlintst{precision}", f"{precision}test.in") >= set(expected.split())


@pytest.mark.parametrize(
    ("precision", "input_name", "expected"),
    [
        ("d", "sep.in", "syev syevd syevr syevx"),
        ("c", "sep.in", "heev heevd heevr heevx"),
        ("s", "svd.in", "gesvd gesdd"),
        ("z", "zed.in", "geev gees"),
        ("d", "dsg.in", "sygv sygvd sygvx"),
        ("z", "zsg.in", "hegv hegvd hegvx"),
        ("d", "dgd.in", "ggev"),
        ("c", "cgd.in", "ggev"),
    ],
)
def test_eigenvalues(precision, input_name, expected):
    assert run_tester(f"xeigtst{precision}", input_name) >= set(expected.split())
