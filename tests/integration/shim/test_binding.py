"""The shim wraps the BLAS that the loader chose, or says that it could not."""

import platform
import shutil
from pathlib import Path

import pytest

from binding_cases import BindingCases, Workshop
from check_support import CANNOT_JUDGE, check
from harness import SYSTEM_LIBRARIES, SYSTEM_PYTHON, messages, mine, need_file, run, run_shimmed
from host_checks import QUIET, blas_file, routine_names

DEBUG = QUIET | {"OPSCOPE_DEBUG": 1}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("cases")).build_cases()


class TestMocks(BindingCases):
    pass


def test_gsl_keeps_the_cblas_that_the_loader_picks(cases):
    need_file(SYSTEM_LIBRARIES / "libgslcblas.so", "libgsl-dev")
    answers = set()
    for name in "openblas", "gslcblas":
        cases.library(f"libon_{name}.so", "gsl_plugin.c", "-lgsl", f"-l{name}")
        answers.add(cases.record(f"opening call libon_{name}.so").stdout)
        assert mine()["calls"] == 1
        assert name in mine()["libraries"][0]
    assert len(answers) == 2


def test_pages_keep_their_protections(cases):
    output = cases.record("opening protections libplugin_no_plt.so").stdout
    assert {"r--p libmock1.so", "r-xp libplugin_no_plt.so"} < set(output.splitlines())


def assert_incomplete_because(result, *words):
    (warning,) = messages(result)
    report = mine()
    assert not report["complete"]
    verdict = check("--max-reusable", 100, "trace.csv", status=CANNOT_JUDGE)
    for text in warning, report["notes"][0], verdict.stderr:
        assert all(word in text for word in words)


def test_a_library_whose_symbols_may_not_be_written(cases):
    result = cases.record("opening hardened libexecutable_symbols.so", QUIET)
    assert_incomplete_because(result, "libexecutable_symbols.so", "refused", "Permission denied")


def test_a_hardened_host_is_recorded_where_symbols_are_no_code(cases):
    cases.library("libapart.so", "mock_blas.c", "-Wl,-z,separate-code")
    cases.record("opening hardened libapart.so")
    assert (mine()["calls"], mine()["complete"]) == (1, True)


def test_a_library_that_no_hook_ever_met(cases):
    result = cases.record("opening only_open libbare.so", QUIET)
    assert_incomplete_because(result, "libbare.so", "start files")


@pytest.mark.unsanitized
def test_a_library_in_another_namespace(cases):
    if tuple(map(int, platform.libc_ver()[1].split("."))) < (2, 35):
        pytest.skip("glibc lists its namespaces from 2.35 on")
    result = cases.record("opening other_namespace", QUIET)
    assert_incomplete_because(result, "libmock1.so", "dlmopen")


@pytest.fixture(scope="module")
def many_libraries(cases):
    """Copies of a library with hundreds of names: more in all than there are thunks."""
    names = [name for name in routine_names() if name not in ("cblas_dgemm", "cblas_dsyrk")]
    names = [name for name in names if name not in ("sgemm_", "dgemm_")]
    (cases.folder / "names.c").write_text("".join(f"void {name}(void) {{}}\n" for name in names))
    first = cases.library("libmany0.so", "mock_blas.c", "names.c")
    for number in range(1, 16384 // len(names) + 2):
        shutil.copy(first, cases.folder / f"libmany{number}.so")


@pytest.mark.usefixtures("many_libraries")
def test_the_thunks_of_unloaded_libraries_are_used_again(cases):
    cases.record("opening open_many libmany close")
    assert (mine()["calls"], mine()["complete"]) == (1, True)


@pytest.mark.usefixtures("many_libraries")
def test_more_libraries_than_there_are_thunks_for(cases):
    assert_incomplete_because(cases.record("opening open_many libmany keep", QUIET), "too many")


def test_debug_says_what_was_wrapped_and_what_was_not(cases):
    said = "\n".join(messages(cases.record("opening call", DEBUG)))
    assert "libmock1.so: dgemm_ cblas_dgemm cblas_dsyrk" in said
    assert "passed over sgemm_" in said and "not a function" in said
    assert "passed over DGEMM" in said
    assert "cblas_dgemm runs in libmock1.so with integers of unknown width" in said
    assert messages(cases.record("opening call", QUIET | {"OPSCOPE_DEBUG": 0})) == []


@pytest.mark.parametrize(("name", "bits"), [("libopenblas.so.0", 32), ("libopenblas64.so.0", 64)])
def test_the_width_of_integers_is_asked_of_the_library(name, bits):
    need_file(SYSTEM_LIBRARIES / name, "libopenblas64-0-pthread")
    empty = "102, 111, c.c_long(0), c.c_long(0), *[c.c_long(1)] * 6"
    code = f"import ctypes as c; c.CDLL('{name}').cblas_sgemv({empty})"
    said = messages(run_shimmed([SYSTEM_PYTHON, "-c", code], env=DEBUG))
    assert said[-1].endswith(f"with integers of {bits} bits")


def test_the_width_is_known_where_a_library_has_only_the_routines_that_it_uses():
    """So PyTorch's wheels link MKL in: they have scopy and no isamax."""
    archive = need_file(SYSTEM_LIBRARIES / "libopenblas.a", "libopenblas-dev")
    Path("exports").write_text("{ global: scopy_; cblas_sgemv; local: *; };")
    options = "-Wl,-u,scopy_,-u,cblas_sgemv,--version-script=exports"
    run(["cc", "-shared", "-o", "libpart.so", options, archive, "-lm"])
    empty = "102, 111, c.c_long(0), c.c_long(0), *[c.c_long(1)] * 6"
    code = f"import ctypes as c; c.CDLL('./libpart.so').cblas_sgemv({empty})"
    said = messages(run_shimmed([SYSTEM_PYTHON, "-c", code], env=DEBUG))
    assert said[-1].endswith("with integers of 32 bits")


def test_the_override_serves_a_library_that_was_opened_by_handle(cases):
    env = {"LD_LIBRARY_PATH": cases.folder, "OPSCOPE_BLAS": blas_file("netlib")}
    assert run_shimmed(cases.command("opening by_handle libmock1.so"), env=env).stdout == "6\n"
    assert mine()["calls"] == 1
