"""Runs pytest with the plugin."""

from functools import partial
from pathlib import Path

from harness import need_python, run
from package_support import PACKAGE, write

ENDINGS = """
    import unittest
    import pytest
    BROKEN = "BROKEN" in os.environ
    def work(ending, done=1):
        square(done if BROKEN else 5)
        if BROKEN:
            ending()
    class Case(unittest.TestCase):
        def test_fails(self):
            work(self.fail)
        def test_fails_at_once(self):
            work(self.fail, done=0)
        def test_raises(self):
            work(lambda: 1 / 0)
        def test_skips(self):
            work(lambda: self.skipTest("no"))
        def test_skips_at_once(self):
            work(lambda: self.skipTest("no"), done=0)
        def test_subtest_fails(self):
            with self.subTest():
                work(self.fail)
        def test_cleanup_fails(self):
            work(lambda: self.addCleanup(self.fail))
        @(unittest.expectedFailure if BROKEN else lambda test: test)
        def test_fails_as_expected(self):
            work(self.fail)
    def test_fails():
        work(pytest.fail)
    def test_skips():
        work(pytest.skip, done=0)
    def test_teardown_fails(request):
        work(lambda: request.addfinalizer(pytest.fail))
    """


def run_pytest(*options, times=1, cwd=None, interpreter=None, **env):
    command = [interpreter or need_python("numpy"), "-m", "pytest", "-p", "opscope._pytest", "-rf"]
    env |= PACKAGE | {"TIMES": times, "COLUMNS": 200}
    return run([*command, *options], env=env, check=False, cwd=cwd)


def saved(folder):
    return {path.name: path.read_text() for path in Path(folder).iterdir()}


def check_that_only_passes_are_saved(interpreter, *options):
    pytest = partial(run_pytest, *options, write("test_job.py", ENDINGS), interpreter=interpreter)
    assert pytest("--opscope-save=saved").returncode == 0
    before = saved("saved")
    assert len(before) == ENDINGS.count("def test_")
    assert pytest("--opscope-save=saved", BROKEN=1).returncode == 1
    assert saved("saved") == before
    assert pytest("--opscope-baseline=saved", "-k", "skips", BROKEN=1).returncode == 0
