"""Sites are the user's lines in R, Octave and Julia, and around Python's compiled code."""

import re
import shlex

import pytest

from harness import (
    SYSTEM_PYTHON,
    cached_file,
    cached_python,
    need_command,
    only_site,
    profile,
    run,
    total,
)
from host_checks import SOURCES, functions, marked_line, places, sites_at
from numpy_cases import calls_at, run_program

R, OCTAVE, JULIA = (SOURCES / "languages" / f"model.{ending}" for ending in ("R", "m", "jl"))


def work_at(report, script, mark, **fields):
    found = {"sites": sites_at(report, script, mark)}
    return total(found, "calls", **fields), total(found, "repeats", **fields)


def target_at(report, script, mark):
    line = marked_line(script, mark)
    return next(target for target in report["targets"] if target["edit"]["line"] == line)


@pytest.fixture(params=["Debian", "conda-forge"])
def rscript(request):
    if request.param == "Debian":
        return need_command("Rscript", "r-base-core")
    return cached_file("R", "bin/Rscript")


def with_lines(rscript, part):
    return profile([rscript, "-e", f'source("{R}", keep.source = TRUE)', part])


class TestR:
    def test_lines(self, rscript):
        report = with_lines(rscript, "lines")
        expected = {"invariant": (12, 11), "fresh": (12, 0), "first": (12, 0), "second": (12, 12)}
        assert {mark: work_at(report, R, mark) for mark in expected} == expected
        assert len(report["sites"]) == 4 and report["notes"] == []
        assert functions(sites_at(report, R, "second")[0])[0] == "total_of"
        assert "out of the loop" in target_at(report, R, "invariant")["advice"]
        assert f"model.R:{marked_line(R, 'first')}" in target_at(report, R, "second")["advice"]

    def test_expressions_and_the_command_that_gives_lines(self, rscript):
        report = profile([rscript, R, "lines"])
        assert {site["site"]: site["repeats"] for site in report["sites"]} == {
            "weights %*% weights": 11,
            "fresh() %*% weights": 0,
            "w %*% x in predict_all": 0,
            "w %*% x in total_of": 12,
        }
        assert "weights %*% weights" in [target["edit"]["text"] for target in report["targets"]]
        (note,) = report["notes"]
        arguments = shlex.split(note.split("run: opscope Rscript")[1])
        assert work_at(profile([rscript, *arguments, "lines"]), R, "invariant") == (12, 11)

    def test_a_packages_repeat_is_at_the_users_line(self, rscript):
        report = with_lines(rscript, "library")
        site = max(sites_at(report, R, "library"), key=lambda site: site["flops"] * site["exact"])
        assert site["site"].startswith(f"model.R:{marked_line(R, 'library')} via MASS::mvrnorm")
        assert work_at(report, R, "library", routine="dsyevr") == (24, 11)
        assert "mvrnorm" in target_at(report, R, "library")["advice"]

    def test_an_argument_belongs_where_it_is_written(self, rscript):
        report = with_lines(rscript, "arguments")
        expected = {"lazy": " via base::eigen", "lazy product": "", "braces": " via base::solve"}
        for mark, library in expected.items():
            name = sites_at(report, R, mark)[0]["site"]
            assert name.startswith(f"model.R:{marked_line(R, mark)}{library}")
            assert "identity" not in name and "twice" not in name and "tryCatch" not in name

    def test_calls_that_r_builds_anew_each_time_share_a_site(self, rscript):
        report = with_lines(rscript, "built")
        assert [site["calls"] for site in sites_at(report, R, "mapply")] == [6]
        assert [site["calls"] for site in sites_at(report, R, "do.call")] == [6]
        # It calls the function from C, and once more from R.
        assert len(sites_at(report, R, "optimize")) == 2

    def test_rewrites_are_in_r(self, rscript):
        report = with_lines(rscript, "formulas")
        expected = {
            "symmetric": "crossprod(x)",
            "inverse": "solve(a, b)",
            "order": "A %*% (B %*% C)",
            "diagonal": "d * b",
            "transposed": "t(p)",
        }
        assert sorted(target["kind"] for target in report["targets"]) == sorted(expected)
        for kind, advice in expected.items():
            assert advice in target_at(report, R, kind)["advice"]

    def test_the_advice_for_a_solve_is_one_edit_and_works_where_qr_would_drop_columns(
        self, rscript
    ):
        start = "x <- seq(0, 10, length = 100); a <- exp(-outer(x, x, '-')^2) + 1e-8 * diag(100)"
        (target,) = profile([rscript, "-e", f"{start}; for (i in 1:9) solve(a, x + i)"])["targets"]
        factoring, solving = re.search(r"keep (.*) and use (.*), or", target["advice"]).groups()
        check = f"{start}; b <- sin(x); {factoring}; cat(max(abs(a %*% {solving} - b)) < 1e-5)"
        assert run([rscript, "-e", check]).stdout == "TRUE"

    def test_mclapply(self, rscript):
        report = with_lines(rscript, "workers")
        assert work_at(report, R, "worker") == (4, 2) and report["complete"]

    def test_columns_are_those_that_the_user_sees(self, rscript):
        (site,) = sites_at(with_lines(rscript, "columns"), R, "columns")
        assert "columns of the left matrix" in site["evidence"]

    def test_errors_interrupts_collections_and_exit(self, rscript):
        report = with_lines(rscript, "trouble")
        assert work_at(report, R, "trouble") == (6, 5) and report["complete"]


@pytest.fixture(params=["Debian", "conda-forge"])
def octave(request):
    if request.param == "Debian":
        command, env = need_command("octave-cli", "octave"), {}
    else:
        command = cached_file("octave", "bin/octave-cli")
        env = {"OCTAVE_HOME": command.parents[1]}
    return lambda part: profile([command, "--norc", "--no-history", OCTAVE, part], env=env)


class TestOctave:
    def test_lines(self, octave):
        report = octave("lines")
        assert work_at(report, OCTAVE, "invariant") == (12, 11)
        assert work_at(report, OCTAVE, "fresh") == (12, 0)
        assert work_at(report, OCTAVE, "solve", routine="dgetrf") == (12, 11)
        assert "lu(A)" in target_at(report, OCTAVE, "solve")["advice"]
        for inner, outer in ("function", "caller"), ("anonymous", "anonymous caller"):
            (site,) = sites_at(report, OCTAVE, outer)
            assert places(site) == [("model.m", marked_line(OCTAVE, m)) for m in (inner, outer)]
        assert functions(sites_at(report, OCTAVE, "caller")[0])[0] == "apply"

    def test_a_librarys_repeat_is_at_the_users_line(self, octave):
        report = octave("library")
        assert re.match(r"model\.m:\d+ via expm\.m:\d+", report["sites"][0]["site"])
        assert "same expm 12 times" in target_at(report, OCTAVE, "library")["advice"]

    def test_columns_are_those_that_the_user_sees(self, octave):
        (site,) = sites_at(octave("columns"), OCTAVE, "columns")
        assert "columns of the left matrix" in site["evidence"]

    def test_errors_and_exit(self, octave):
        report = octave("trouble")
        assert work_at(report, OCTAVE, "function") == (4, 3) and report["complete"]


@pytest.fixture(params=["julia", "julia1.10"])
def julia(request):
    command = [cached_file(request.param, "bin/julia"), "--startup-file=no", "--threads=2", JULIA]
    return lambda part: profile([*command, part])


class TestJulia:
    def test_lines(self, julia):
        report = julia("lines")
        expected = {
            "invariant": (20, 19),
            "fresh": (20, 0),
            "caller": (40, 19),
            "top level": (1, 0),
        }
        assert {mark: work_at(report, JULIA, mark) for mark in expected} == expected
        site = sites_at(report, JULIA, "invariant")[0]
        assert site["site"].startswith(f"model.jl:{marked_line(JULIA, 'inlined')} via ")
        assert {"square", "step", "lines"} <= set(functions(site))

    def test_a_librarys_repeat_is_at_the_users_line(self, julia):
        report = julia("library")
        assert work_at(report, JULIA, "library", routine="dgesdd") == (24, 11)
        assert "same pinv 12 times" in target_at(report, JULIA, "library")["advice"]

    def test_threads_and_tasks(self, julia):
        report = julia("tasks")
        assert [work_at(report, JULIA, mark)[0] for mark in ("thread", "task")] == [8, 6]

    def test_errors_finalizers_and_exit(self, julia):
        report = julia("trouble")
        assert work_at(report, JULIA, "inlined") == (3, 2) and report["complete"]


def test_numba_is_named_by_its_python_caller():
    script = SOURCES / "languages" / "jitted.py"
    report = profile([cached_python(), script])
    assert [work_at(report, script, mark) for mark in ("first", "second")] == [(3, 2), (1, 0)]


def test_an_embedded_python():
    config = f"{SYSTEM_PYTHON}-config"
    options = run([config, "--embed", "--includes", "--ldflags"]).stdout.split()
    source = SOURCES / "languages" / "embedded.c.in"
    run(["cc", "-x", "c", source, "-fno-pie", "-no-pie", "-o", "embedded", *options])
    assert "PyCode_Type" in run(["nm", "-D", "--defined-only", "embedded"]).stdout
    report = run_program("./embedded", "lines", env={"PYTHONHOME": "/usr"})
    assert calls_at(report, "constructor") == 300


def test_a_thread_that_is_not_rs_gets_native_frames(rscript):
    with open("worker.c", "w") as source:
        source.write(WORKER)
    run(["cc", "-shared", "-fPIC", "-g", "worker.c", "-o", "worker.so"])
    report = profile([rscript, "-e", 'dyn.load("worker.so"); invisible(.C("start"))'])
    assert functions(only_site(report, routine="dqrdc2")) == ["work"]


WORKER = """
#include <pthread.h>
void dqrdc2_(double *, int *, int *, int *, double *, int *, double *, int *, double *);
static void *work(void *unused) {
    double x[4] = {1, 2, 3, 5}, tolerance = 1e-7, extra[2], space[4];
    int two = 2, rank, pivots[2] = {1, 2};
    dqrdc2_(x, &two, &two, &two, &tolerance, &rank, extra, pivots, space);
    return unused;
}
void start(void) {
    pthread_t thread;
    pthread_create(&thread, 0, work, 0);
    pthread_join(thread, 0);
}
"""
