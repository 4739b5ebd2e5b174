"""The routines that are only counted and timed."""

import re

import pytest

from binding_cases import Workshop
from check_support import judge, save
from harness import (
    ROOT,
    messages,
    mine,
    need_python,
    only_site,
    profile,
    program,
    run,
    run_shimmed,
    run_unharmed,
    sites,
    tool,
    total,
    trace_rows,
)
from host_checks import using_lapack
from launch_support import RUNTIME
from slow_cases import targets_of

HOST = program("host_timed")
LIBRARIES = ["openblas", "netlib"]


def calls_by_routine(report):
    return {s["routine"]: total(report, "calls", routine=s["routine"]) for s in report["sites"]}


@pytest.mark.parametrize("library", LIBRARIES)
def test_results_in_every_register_reach_the_program(library):
    report = profile([HOST, "returns", 5000], env=using_lapack(library))
    expected = {"ddot": 6, "sdot": 3, "zdotc": 3, "cdotu": 3, "zdotu": 3, "daxpy": 3, "dlange": 1}
    assert calls_by_routine(report) == expected
    assert all(site["timed_only"] and site["flops"] == 0 for site in report["sites"])
    assert {site["stack"][0]["function"] for site in report["sites"]} == {"returns"}


def test_short_vectors_are_not_counted():
    assert calls_by_routine(profile([HOST, "returns", 4095])) == {"dlange": 1}


@pytest.mark.parametrize("convention", ["", "-DRESULT_FIRST"])
def test_a_complex_dot_works_in_both_conventions(tmp_path, convention):
    workshop = Workshop(tmp_path)
    workshop.library("libdots.so", "dots.c", *convention.split())
    result = run_unharmed(
        [workshop.program("app", "dots.c", "-DHOST", "-ldots", *convention.split())]
    )
    assert result.stdout.split()[:2] == ["15000", "-30000"]
    assert [(row["m"], row["calls"]) for row in trace_rows() if row["kind"] == "timed"] == [
        ("5000", "1")
    ]


@pytest.mark.parametrize("library", LIBRARIES)
def test_arguments_on_the_stack_arrive_and_inner_calls_are_recorded(library):
    report = profile([HOST, "many-arguments"], env=using_lapack(library))
    assert only_site(report, timed_only=True)["routine"] == "dgesvx"
    inner = only_site(report, routine="dgetrf")
    assert [frame["function"] for frame in inner["stack"][:2]] == ["dgesvx_", "many_arguments"]


def test_inner_calls_have_their_own_time_and_one_line_in_the_report():
    report = profile([HOST, "hessenberg", 4], env=using_lapack("netlib"))
    outer = only_site(report, timed_only=True)
    assert (outer["routine"], outer["calls"]) == ("dgehrd", 4)
    assert total(report, "seconds") <= report["program_seconds"]
    assert (
        total(report, "repeats", routine="dgemm")
        == 3 / 4 * total(report, "calls", routine="dgemm")
        > 0
    )
    table = run([tool("opscope-mine")]).stdout.split("\n\n")[1]
    assert re.search(r"timed\.c:\d+ +dgehrd +200 x 200 +4 ", table) and "dgemm" not in table


def test_inner_calls_are_served():
    command = [
        tool("opscope-run"),
        "--verify",
        "--serve-all",
        "-o",
        "trace.csv",
        HOST,
        "hessenberg",
        4,
    ]
    run(command, env=RUNTIME | using_lapack("netlib"))
    assert total(mine(), "served", routine="dgemm") > 0


def test_they_count_towards_no_limit_of_the_gate():
    run_shimmed([HOST, "products-and-dots", 1], env={"OPSCOPE_TRACE": "before.csv"})
    run_shimmed([HOST, "products-and-dots", 20000])
    assert total(mine(), "calls", routine="ddot") == 20000
    limits = ["--max-calls-rise=0", "--max-site-rise=0", "--max-time-rise=2000"]
    for baseline in "before.csv", save("baseline.csv", "--times", "before.csv"):
        verdict = judge(*limits, baseline, "trace.csv")
        assert verdict["current"]["calls"] == 5 and len(verdict["sites"]) == 1


def test_recording_goes_on_after_a_jump_out_of_one():
    report = profile([HOST, "jump-out"], env=using_lapack("netlib"))
    assert report["complete"]
    assert (total(report, "calls", routine="sgemm"), total(report, "calls", routine="dgehrd")) == (
        3,
        2,
    )


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("scenario", "is_so", "words"),
    [("fill", 0, "stride of 0"), ("columns", 1, "one gemv or gemm")],
)
def test_a_fill_and_dots_of_columns_are_named(scenario, is_so, words):
    run_shimmed([HOST, scenario, 1 - is_so], env=using_lapack("netlib"))
    assert targets_of(mine(), "driver") == []
    run_shimmed([HOST, scenario, is_so], env=using_lapack("netlib"))
    (target,) = targets_of(mine(), "driver")
    assert words in target["advice"] and target["edit"]["function"] == scenario


def test_they_never_take_the_thunks_of_other_routines():
    """Each copy of LAPACK has over 1,000 that are only timed, and there are thunks for 16,384."""
    script = """if True:
        import ctypes, shutil, sys
        for copy in range(20):
            lapack = ctypes.CDLL(shutil.copy(sys.argv[1], f"./liblapack{copy}.so"))
        one, a, pivot, info = ctypes.c_int(1), ctypes.c_double(2), ctypes.c_int(), ctypes.c_int()
        lapack.dgetrf_(*map(ctypes.byref, (one, one, a, one, pivot, info)))
    """
    environment = using_lapack("netlib") | {"OPSCOPE_DEBUG": 1}
    lapack = environment["LD_LIBRARY_PATH"].split(":")[0] + "/liblapack.so.3"
    result = run_shimmed([need_python(), "-c", script, lapack], env=environment)
    assert any("too many are timed already" in line for line in messages(result))
    report = mine()
    assert report["complete"] and len(sites(report, routine="dgetrf")) == 1


def test_the_table_agrees_with_scipys_signatures():
    """scipy's were made from LAPACK's Fortran sources, and the table from its C headers."""
    script = """if True:
        from scipy.linalg import cython_blas, cython_lapack
        for module in cython_blas, cython_lapack:
            for name, capsule in module.__pyx_capi__.items():
                print(name, repr(capsule).split('"')[1].count("*"), repr(capsule).count("char *"))
    """
    lines = run([need_python("scipy"), "-c", script]).stdout.splitlines()
    known = {name: (int(words), int(flags)) for name, words, flags in map(str.split, lines)}
    table = (ROOT / "core/call/timed.inc").read_text()
    rows = re.findall(r'(?m)^TIMED\((\w+), "(\w+)", .*?"(.*?)"', table)
    ours = {p + stem: (len(word), word.count("f")) for stem, some, word in rows for p in some}
    shared = ours.keys() & known.keys()
    assert len(shared) > 800
    assert {name: ours[name] for name in shared} == {name: known[name] for name in shared}
