"""Runs installed modules' tests with pytest, and writes each test's outcome to ./outcomes.

A test may fail, as long as it does so without opscope too.
"""

import sys
from pathlib import Path

import pytest


class Outcomes:
    def __init__(self) -> None:
        self.of_test: dict[str, list[str]] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.of_test.setdefault(report.nodeid, []).append(report.outcome)


if __name__ == "__main__":
    outcomes = Outcomes()
    # Capturing by descriptor would swallow the shim's warnings.
    options = ["-q", "-p", "no:cacheprovider", "--capture=sys", "--basetemp=scratch"]
    status = pytest.main([*options, "--pyargs", *sys.argv[1:]], plugins=[outcomes])
    lines = [f"{'/'.join(phases)} {test}\n" for test, phases in outcomes.of_test.items()]
    Path("outcomes").write_text("".join(lines))
    sys.exit(0 if status == pytest.ExitCode.TESTS_FAILED else status)
