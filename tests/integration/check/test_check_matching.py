"""Sites match across rebuilds, folders and edits that leave the work alone."""

from pathlib import Path

import pytest

from check_support import REGRESSION, judge, save
from harness import need_python, run, run_shimmed

STRICT = [f"--max-{name}-rise=0" for name in ("flops", "reusable", "calls", "site")]

SOURCE = """
#include <cblas.h>
static float a[64 * 64], b[64 * 64], c[64 * 64];
PADDING
__attribute__((noinline)) static void multiply(int side, int input) {
    for (int i = 0; i < side * side; i++)
        a[i] = b[i] = (float)(input * 4096 + i + 1);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, side, side, side, 1, a, side, b, side,
                0, c, side);
}
int main(int argc, char **argv) {
    for (int i = 0; i < 9 + argc; i++) {
        ADDED
        multiply(8, i); /* small */
        multiply(16, i); /* large */
    }
    return 0;
}
"""
PADDING = "\n" * 90 + "int unused(volatile int *x) { return *x * *x + *x; }\n"


def record_build(folder, flags, *, padding="", added="", git=False):
    """Builds the source in a folder of its own, and returns its trace."""
    folder = Path(folder).resolve()
    (folder / "src").mkdir(parents=True)
    if git:
        (folder / ".git").mkdir()
    source = folder / "src/model.c"
    source.write_text(SOURCE.replace("PADDING", padding).replace("ADDED", added))
    blas = run(["pkg-config", "--cflags", "--libs", "openblas"]).stdout.split()
    run(["cc", *flags, "-fno-optimize-sibling-calls", source, "-o", folder / "model", *blas])
    run_shimmed([folder / "model"], cwd=folder)
    return folder / "trace.csv"


BUILDS = {"debug": ["-g"], "symbols": [], "stripped": ["-s"]}


@pytest.mark.parametrize("flags", BUILDS.values(), ids=BUILDS)
def test_sites_match_in_another_folder_after_lines_and_code_shift(flags):
    baseline = save("baseline.csv", record_build("one", [*flags, "-O0"]))
    trace = record_build("other place", [*flags, "-O2"], padding=PADDING)
    sites = judge(*STRICT, baseline, trace)["sites"]
    assert [site["change"] for site in sites] == ["unchanged"] * 2
    assert all(site["baseline"]["site"] != site["current"]["site"] for site in sites)


@pytest.mark.parametrize("flags", BUILDS.values(), ids=BUILDS)
def test_an_added_line_is_told_from_its_neighbours_in_one_function(flags):
    baseline = save("baseline.csv", record_build("one", flags))
    trace = record_build("two", flags, added="multiply(12, i);")
    report = judge(baseline, trace, status=REGRESSION)
    assert sorted(site["change"] for site in report["sites"]) == ["new", "unchanged", "unchanged"]
    [culprit] = report["limits"]["max-flops-rise"]["sites"]
    assert culprit["current"]["flops"] == 10 * 2 * 12**3


def test_work_that_shifts_between_lines_of_one_function_is_no_rise_of_a_site():
    twice = "multiply(8, 100 + i);"
    baseline = record_build("one", ["-g"], added=f"for (int k = 0; k < argc + 1; k++) {twice}")
    trace = record_build("two", ["-g"], added=f"{twice}\n{twice}")
    assert len(judge(*STRICT, baseline, trace)["sites"]) == 4


@pytest.mark.parametrize(("git", "file"), [(True, "src/model.c"), (False, "model.c")])
def test_two_checkouts_give_the_same_summary(git, file):
    one = Path(save("one.csv", record_build("one", ["-g"], git=git))).read_text()
    two = Path(save("two.csv", record_build("deep/two", ["-g"], git=git))).read_text()
    assert one == two
    assert f" file={file} " in one


SCRIPT = """
import numpy as np
def fit(x):
    return np.linalg.multi_dot([x, x + 1, x + 2])
fit(np.arange(1024.0).reshape(32, 32))
"""


def test_python_sites_match_and_keep_no_folder_of_this_machine():
    python = need_python("numpy")
    for folder, padding in ("one", ""), ("two", "\n" * 20):
        Path(folder).mkdir()
        Path(folder, "tune.py").write_text(padding + SCRIPT)
        run_shimmed([python, Path(folder, "tune.py").resolve()], cwd=folder)
    baseline = save("baseline.csv", "one/trace.csv")
    sites = judge(*STRICT, baseline, "two/trace.csv")["sites"]
    assert {site["change"] for site in sites} == {"unchanged"}
    assert all(site["baseline"]["site"].startswith("tune.py:4 via ") for site in sites)
    assert "file=/" not in Path(baseline).read_text()
