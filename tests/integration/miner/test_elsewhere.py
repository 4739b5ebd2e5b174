"""The time outside recorded calls: by function where sampling is allowed, and else by line."""

import os
from pathlib import Path

import pytest
from pytest import approx

from check_support import CANNOT_JUDGE, check
from harness import BUILD, mine, program, run, run_shimmed, tool, trace_rows
from host_checks import SOURCES
from launch_support import RUNTIME, as_nobody, launch, need_sampling

HOST = program("host_phases")
SOURCE = (SOURCES / "phases.c").read_text().splitlines()
FIRST, SECOND = (
    next(n for n, line in enumerate(SOURCE, 1) if line.endswith(f"// {word}"))
    for word in ("first", "second")
)


def text():
    return " ".join(run([tool("opscope-mine")]).stdout.split())


def seconds_by_function(report):
    return {place["function"]: place["seconds"] for place in report["elsewhere"]}


def test_functions_get_their_processor_time():
    need_sampling()
    assert launch(HOST, "between").returncode == 0
    report = mine()
    seconds = seconds_by_function(report)
    assert (seconds["assemble"], seconds["smooth"]) == approx((0.6, 0.2), rel=0.25)
    assert report["elsewhere"][0]["library"] == str(HOST)
    assert "The rest, by function" in text() and "host_phases: assemble" in text()


def test_threads_and_children_share_the_elapsed_time():
    need_sampling()
    launch(HOST, "workers")
    report = mine()
    seconds = seconds_by_function(report)
    assert seconds["assemble"] == approx(seconds["smooth"], rel=0.5)
    assert sum(seconds.values()) <= report["program_seconds"] * (1 + 1e-9)


def test_sleep_is_waiting():
    need_sampling()
    launch(HOST, "asleep")
    assert sum(seconds_by_function(mine()).values()) < 0.25
    assert "waiting: for input" in text()


def test_a_program_with_no_blas_call_gets_a_report_and_never_passes_the_gate():
    need_sampling()
    result = run([tool("opscope"), HOST, "foreign"], env=RUNTIME)
    assert "with no BLAS call" in result.stderr
    report = mine()
    about = {place["function"]: place["about"] for place in report["elsewhere"]}
    assert about["dgemm_kernel_ZEN"].startswith("a statically linked BLAS")
    assert about["fftw_execute"].startswith("FFTW")
    assert about["dnnl_primitive_execute"].startswith("oneDNN")
    assert report["complete"] and report["calls"] == 0
    check("trace.csv", "trace.csv", status=CANNOT_JUDGE)
    check("--save", "baseline.csv", "trace.csv", status=CANNOT_JUDGE)


def test_such_a_trace_overwrites_no_other_file():
    need_sampling()
    Path("trace.csv").write_text("my,notes\n")
    launch(HOST, "foreign")
    assert Path("trace.csv").read_text() == "my,notes\n"


def test_the_program_gets_no_signal_thread_or_descriptor():
    need_sampling()
    assert launch(HOST, "watchful").stdout == run([HOST, "watchful"]).stdout
    assert "assemble" in seconds_by_function(mine())


@pytest.mark.unsanitized
def test_a_stripped_program_is_named_as_a_whole():
    need_sampling()
    run(
        [
            "cc",
            "-O1",
            "-s",
            "-D_GNU_SOURCE",
            SOURCES / "phases.c",
            "-o",
            "app",
            "-lblas",
            "-pthread",
        ]
    )
    launch("./app", "between")
    first = mine()["elsewhere"][0]
    assert (first["library"], first["function"]) == (os.path.abspath("app"), None)
    assert "app (stripped)" in text()


@pytest.mark.unsanitized
def test_an_ordinary_user_is_sampled_or_told_why_not():
    run(["cp", "-r", BUILD / "bin", BUILD / "lib", HOST, "."])
    as_nobody(["bin/opscope-record", "./host_phases", "between"], 0o777)
    is_allowed = int(Path("/proc/sys/kernel/perf_event_paranoid").read_text()) <= 2
    found = mine()["elsewhere"]
    if found is None:
        assert "perf_event_paranoid" in text()
    else:
        assert found[0]["function"] == "assemble" and (is_allowed or os.geteuid() != 0)


@pytest.mark.parametrize("how", ["refused", "switched off", "preloaded"])
def test_without_samples_the_time_lies_between_lines(how):
    if how == "preloaded":
        run_shimmed([HOST, "between"])
    else:
        prefix = [program("host_without_sampling")] * (how == "refused")
        env = RUNTIME | {"OPSCOPE_SAMPLE": "0" if how == "switched off" else None}
        run([*prefix, tool("opscope-record"), HOST, "between"], env=env)
    report = mine()
    assert report["elsewhere"] is None
    lines = [[(s[end] or {}).get("line") for end in ("after", "before")] for s in report["between"]]
    assert lines[0] == [FIRST, SECOND] and [SECOND, FIRST] in lines and [SECOND, None] in lines
    assert report["between"][0]["seconds"] > 0.55
    assert sum(stretch["program_share"] for stretch in report["between"]) > 0.8
    assert f"between between phases.c:{FIRST} and between phases.c:{SECOND}" in text()
    assert ("--cap-add PERFMON" in text()) == (how == "refused")


def test_time_in_a_parent_that_makes_no_call_is_not_lost():
    launch("sh", "-c", 'sleep 1; "$@"', "sh", program("host_processes"), "repeat", 1)
    first = mine()["between"][0]
    assert (first["after"], first["before"]) == (None, None) and first["seconds"] > 0.9
    assert "while no process that calls BLAS was running" in text()


def test_rows_on_time_add_nothing_to_the_sums_of_calls():
    launch(HOST, "between")
    others = [row for row in trace_rows() if row["kind"] in ("between", "profile", "machine")]
    assert others and {row[sum] for row in others for sum in ("calls", "flops", "ns")} == {"0"}
