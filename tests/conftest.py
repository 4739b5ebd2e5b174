"""Gives every test a folder of its own, and keeps a skipped test from looking like a pass."""

import os

import pytest

pytest.register_assert_rewrite(
    "binding_cases",
    "cache_support",
    "check_support",
    "install_support",
    "harness",
    "host_checks",
    "numpy_cases",
)

import harness  # noqa: E402

CTEST_SKIP_CODE = 77


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_collection_modifyitems(config, items):
    if harness.SANITIZE:
        left_out = [item for item in items if item.get_closest_marker("unsanitized")]
        items[:] = [item for item in items if item not in left_out]
        config.hook.pytest_deselected(items=left_out)


def pytest_sessionfinish(session, exitstatus):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        return
    if reporter.stats.get("skipped"):
        if os.environ.get("OPSCOPE_TEST_NO_SKIP"):
            reporter.write_line("\nerror: a test was skipped in a run that allows no skips")
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        else:
            session.exitstatus = CTEST_SKIP_CODE
    elif exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and reporter.stats.get("deselected"):
        session.exitstatus = CTEST_SKIP_CODE
