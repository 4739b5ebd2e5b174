"""pytest --opscope."""

import hashlib
import os
from pathlib import Path

from pytest import mark

from harness import need_python
from package_support import write
from pytest_support import check_that_only_passes_are_saved, run_pytest, saved

SUITE = """
    import pytest
    TIMES = int(os.environ.get("TIMES", 1))
    def test_one():
        square(1)
    def test_the_same_product():
        square(TIMES)
    def test_no_product():
        pass
    @pytest.mark.opscope(max_reusable=10)
    def test_wasteful():
        square(4)
    @pytest.mark.opscope(max_flops=2 * 60**3)
    @pytest.mark.parametrize("times", [1, 2])
    def test_costly(times):
        square(times)
    """


def pytest(*options, times=1):
    result = run_pytest(*options, write("test_job.py", SUITE), times=times)
    lines = result.stdout.splitlines()
    return {line.split()[1].split("::")[1] for line in lines if line[:7] == "FAILED "}, result


def test_without_the_option_nothing_is_judged():
    failed, result = pytest()
    assert result.returncode == 0 and "= opscope =" not in result.stdout


def test_each_test_is_judged_on_its_own_calls():
    failed, result = pytest("--opscope")
    assert failed == {"test_wasteful", "test_costly[2]"}
    failures, summary = result.stdout.split("= opscope =")
    assert "75% of the FLOPs are exactly reusable" in failures
    assert "864,000 of them are at test_job.py:7" in failures
    assert "test_job.py:7 in test_job.py::test_wasteful" in summary
    assert "test_the_same_product" not in summary


def test_a_baseline():
    chosen = ("-k", "not wasteful and not costly")
    assert pytest("--opscope-baseline", "work", *chosen)[1].returncode == 4
    assert pytest("--opscope-save", "work", *chosen)[1].returncode == 0
    assert len(os.listdir("work")) == 2
    assert pytest("--opscope-baseline", "work", *chosen)[1].returncode == 0
    failed, result = pytest("--opscope-baseline", "work", *chosen, times=2)
    assert failed == {"test_the_same_product"} and "rose by 100%" in result.stdout
    assert pytest("--opscope-baseline", "work", *chosen, times=0)[0] == {"test_the_same_product"}
    assert "test_wasteful has no baseline" in pytest("--opscope-baseline", "work")[1].stdout


def write_squares(path, times=1):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    write(path, f"def test_it(): square({times} * int(os.environ['TIMES']))")


def name_for(test, readable):
    return f"{readable}-{hashlib.sha256(test.encode()).hexdigest()[:8]}.csv"


@mark.parametrize("settings", [None, "pytest.ini"])
def test_the_place_of_the_folder_plays_no_part(settings):
    """Once the folder exists, pytest takes it for a path to test, and moves its root."""
    write_squares("project/tests/test_job.py")
    if settings:
        Path("project", settings).touch()
    for _ in range(2):
        assert run_pytest("--opscope-save", "../saved", cwd="project").returncode == 0
        assert list(saved("saved")) == [
            name_for("tests/test_job.py::test_it", "tests-test_job.py-test_it")
        ]
    os.rename("project", "checkout")
    for folder, *options in (
        ("checkout", "--opscope-baseline", "../saved"),
        ("checkout", "--opscope-baseline=../saved", "--rootdir=tests"),
        ("checkout/tests", "--opscope-baseline", "../../saved", "test_job.py"),
        (".", "--opscope-baseline", "saved", "checkout"),
    ):
        assert "rose by 100%" in run_pytest(*options, times=2, cwd=folder).stdout, options


def test_a_baseline_from_another_root_is_kept_up_to_date():
    write_squares("project/test_job.py")
    run_pytest("--opscope-save=saved", "project")
    run_pytest("--opscope-save=../saved", times=2, cwd="project")
    (text,) = saved("saved").values()
    assert f",2,{2 * 2 * 60**3}," in text


def test_a_new_test_leaves_its_namesakes_baseline_alone():
    write_squares("test_job.py")
    run_pytest("--opscope-save=saved")
    before = saved("saved")
    write_squares("more/test_job.py", times=3)
    result = run_pytest("--opscope-save=saved", "--opscope-baseline=saved", "more")
    assert result.returncode == 0 and "has no baseline" in result.stdout
    assert len(saved("saved")) == 2 and before.items() < saved("saved").items()


def test_only_a_test_that_passes_changes_its_baseline():
    check_that_only_passes_are_saved(need_python("numpy"))


def test_a_test_that_passes_is_saved_whatever_its_work():
    assert pytest("--opscope-save=saved")[0] == {"test_wasteful", "test_costly[2]"}
    assert len(saved("saved")) == 5
    pytest("--opscope-save=saved", times=0)
    assert len(saved("saved")) == 4
