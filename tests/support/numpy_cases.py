"""The tests that every CPython with numpy must pass. A subclass supplies the fixture `python`."""

import re

import pytest

from harness import only_site, profile, total
from host_checks import SCRIPTS, figures, functions, library, marked_line, places, sites_at

SCRIPT = SCRIPTS / "numpy_programs.py"
PRODUCT_FLOPS = 2 * 16 * 24 * 8


def run_program(python, *arguments, **options):
    return profile([python, SCRIPT, *arguments], **options)


def calls_at(report, mark):
    return sum(site["calls"] for site in sites_at(report, SCRIPT, mark))


def check_routines(python, **options):
    """Five rounds of a @ b, a @ v and a.T @ a, in each precision. Returns the report."""
    report = run_program(python, "routines", **options)
    real = {"gemm": PRODUCT_FLOPS, "gemv": 2 * 16 * 24, "syrk": 16 * 24 * 25}
    assert figures(report["sites"]) == {
        precision + family: (5, 5 * flops * (4 if precision in "cz" else 1), 4)
        for precision in "sdcz"
        for family, flops in real.items()
    }
    return report


class NumpyCases:
    def test_routines(self, python):
        check_routines(python)

    def test_each_line_is_a_site(self, python):
        report = run_program(python, "lines")
        expected = {
            "plain": 1,
            "first caller": 2,
            "second caller": 3,
            "helper": 2 + 3,
            "generator": 4,
            "constructor": 300,
            "continuation": 1,
            "library": 6,
        }
        assert {mark: calls_at(report, mark) for mark in expected} == expected
        assert len({site["site"] for site in report["sites"]}) == len(report["sites"]) == 7
        (first,) = sites_at(report, SCRIPT, "first caller")
        assert functions(first) == ["helper", "lines", "<module>"]

    def test_a_name_gives_the_users_line_and_the_librarys(self, python):
        (site,) = sites_at(run_program(python, "lines"), SCRIPT, "library")
        line = marked_line(SCRIPT, "library")
        assert re.search(rf"numpy_programs\.py:{line} via _?linalg\.py:\d+", site["site"])

    def test_a_freed_code_objects_address_is_reused(self, python):
        found = [places(site)[0] for site in run_program(python, "recycled_code")["sites"]]
        assert sorted(found) == sorted((f"généré_{n % 2}.py", n + 1) for n in range(1, 31))

    def test_a_path_that_changes_after_thousands_of_calls(self, python):
        sites = run_program(python, "long_streaks")["sites"]
        found = [(functions(site)[1], site["calls"]) for site in sites]
        callers = [("one", 60_000)] * 2 + [("other", 60_000), ("generate", 60_000)]
        assert sorted(found) == sorted(callers + [("<module>", 3000)] * 10)

    def test_far_lines(self, python):
        found = {places(s)[0]: s["calls"] for s in run_program(python, "far_lines")["sites"]}
        assert found == {("far.py", 5403): 2, ("far.py", 5704): 2}

    def test_a_deep_stack_keeps_its_innermost_frames(self, python):
        assert functions(only_site(run_program(python, "deep")))[:2] == ["helper", "descend"]

    def test_threads_beside_a_busy_one(self, python):
        (site,) = sites_at(run_program(python, "threads"), SCRIPT, "thread")
        assert (site["calls"], site["repeats"]) == (100, 99)

    @pytest.mark.parametrize("attempt", range(3))
    def test_daemon_threads_at_exit(self, python, attempt):
        report = run_program(python, "daemon_threads")
        assert calls_at(report, "daemon") == 2
        assert report["complete"]

    @pytest.mark.parametrize("method", ["fork", "spawn"])
    def test_multiprocessing(self, python, method):
        report = run_program(python, "workers", method)
        assert figures(sites_at(report, SCRIPT, "worker")) == {"dgemm": (9, 9 * PRODUCT_FLOPS, 6)}
        assert report["complete"]

    def test_a_native_thread_gets_its_native_path(self, python):
        report = run_program(python, "native_thread", library("plugin_openblas"))
        assert functions(only_site(report, routine="sgemm"))[:2] == [
            "plugin_digest",
            "native_worker",
        ]

    def test_the_users_own_library_keeps_its_frames(self, python):
        report = run_program(python, "own_library", library("plugin_openblas"))
        names = functions(only_site(report, routine="sgemm"))
        assert names == ["plugin_digest", "own_library", "<module>"]

    def test_labels_through_ctypes(self, python):
        report = run_program(python, "labels")
        assert [total(report, "calls", label=label) for label in ("encode", "decode")] == [1, 2]

    def test_no_floating_point_warning(self, python):
        assert run_program(python, "special_values", env={"OPSCOPE_SKETCH": "all"})["calls"] == 4
