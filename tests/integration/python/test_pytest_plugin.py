"""pytest --opscope."""

import os

from harness import need_python, run
from package_support import PACKAGE, write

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
    command = [need_python("numpy"), "-m", "pytest", "-p", "opscope._pytest", "-rf", *options]
    env = PACKAGE | {"TIMES": times, "COLUMNS": 200}
    result = run([*command, write("test_job.py", SUITE)], env=env, check=False)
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
