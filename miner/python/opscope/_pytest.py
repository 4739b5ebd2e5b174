"""pytest --opscope: each test is recorded, and judged on its own calls."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from opscope._baselines import baseline_of
from opscope._blocks import Recording, record
from opscope._product import call

MARKER = "opscope(max_reusable=PERCENT, max_flops=COUNT): limits that hold under --opscope"
LIMITS = {"max_reusable", "max_flops"}
SHOWN_TARGETS = 10


@dataclass
class Attempt:
    """One run of a test, from its setup to its teardown."""

    run: Recording | None = None
    is_cut_short: bool = False

    def note(self, report: pytest.TestReport) -> None:
        """unittest tells of a failure or a skip only in reports, and raises nothing."""
        # A subtest reports before the run is over, and to skip one is part of the test.
        self.is_cut_short |= report.failed or (report.skipped and self.run is not None)

    def whole_run(self) -> Recording | None:
        return None if self.is_cut_short else self.run


ATTEMPT = pytest.StashKey[Attempt]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("opscope").addoption
    add("--opscope", action="store_true", help="report each test's needless linear algebra")
    add("--opscope-save", metavar="DIR", help="also save each test's work as its baseline")
    add("--opscope-baseline", metavar="DIR", help="also fail a test that adds or duplicates work")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", MARKER)
    save, baseline = (config.getoption(f"opscope_{name}") for name in ("save", "baseline"))
    start = config.invocation_params.dir
    if baseline and not (start / baseline).is_dir():
        raise pytest.UsageError(f"there is no folder {baseline}: make it with --opscope-save")
    if config.getoption("opscope") or save or baseline:
        config.pluginmanager.register(Judge(save and start / save, baseline and start / baseline))


def _baseline_in(folder: Path, item: pytest.Item) -> Path:
    return baseline_of(item.nodeid, item.path, item.config.invocation_params.dir, folder)


def _limits_of(item: pytest.Item) -> dict[str, float]:
    limits: dict[str, float] = {}
    for marker in item.iter_markers("opscope"):
        numbers = all(isinstance(value, int | float) for value in marker.kwargs.values())
        if marker.args or set(marker.kwargs) - LIMITS or not numbers:
            pytest.fail(f"the marker is {MARKER}", pytrace=False)
        limits = dict(marker.kwargs) | limits
    return limits


def _check(*arguments: object) -> Iterator[str]:
    checked = call("check", arguments)
    if checked.returncode != 0:
        yield checked.stdout + checked.stderr


def _breaches(run: Recording, limits: dict[str, float]) -> Iterator[str]:
    findings = run.findings
    if "max_reusable" in limits and findings["calls"] > 0:
        yield from _check("--max-reusable", limits["max_reusable"], run.trace)
    if findings["flops"] > limits.get("max_flops", findings["flops"]):
        site = max(findings["sites"], key=lambda site: site["flops"])
        yield (
            f"{findings['flops']:,} FLOPs, where max_flops allows {limits['max_flops']:,.0f}. "
            f"{site['flops']:,} of them are at {site['site']}."
        )
    if limits and not findings["complete"]:
        yield "\n".join(["Cannot judge the limits.", *findings["notes"]])


def _save(run: Recording, baseline: Path) -> Iterator[str]:
    baseline.parent.mkdir(parents=True, exist_ok=True)
    if run.findings["calls"] > 0:
        yield from _check("--save", baseline, run.trace)
    elif run.findings["complete"]:
        baseline.unlink(missing_ok=True)


def _fail(report: pytest.TestReport, failures: list[str]) -> None:
    if failures:
        report.outcome, report.longrepr = "failed", "\n".join(failures)


class Judge:
    def __init__(self, save: Path | None, baseline: Path | None) -> None:
        self.save, self.baseline = save, baseline
        self.results: dict[str, dict[str, Any]] = {}

    def _judge(
        self, run: Recording, item: pytest.Item, report: pytest.TestReport
    ) -> dict[str, Any]:
        confirmed = [target for target in run.findings["targets"] if not target["condition"]]
        result: dict[str, Any] = {"targets": confirmed[:SHOWN_TARGETS]}
        failures = list(_breaches(run, _limits_of(item)))
        if self.baseline and (baseline := _baseline_in(self.baseline, item)).exists():
            failures += _check(baseline, run.trace)
        elif self.baseline and run.findings["calls"] > 0:
            result["is_new"] = True
        _fail(report, failures)
        return result

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        _limits_of(item)

    # The old kind of wrapper, which pytest 7 has too.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, None]:
        is_judged = self.save or self.baseline or item.get_closest_marker("opscope")
        with record(detail="full" if is_judged else None, runner="/_pytest/") as run:
            yield
        item.stash.setdefault(ATTEMPT, Attempt()).run = run

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, None]:
        report = (yield).get_result()
        attempt = item.stash.setdefault(ATTEMPT, Attempt())
        attempt.note(report)
        run = attempt.whole_run()
        if call.when == "call" and run:
            # On the report, it reaches the main process from xdist's workers.
            report.opscope = self._judge(run, item, report)
        if call.when == "teardown":
            del item.stash[ATTEMPT]
            if run and self.save:
                _fail(report, list(_save(run, _baseline_in(self.save, item))))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if result := getattr(report, "opscope", None):
            self.results[report.nodeid] = result

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        write = terminalreporter.write_line
        terminalreporter.section("opscope")
        targets = [
            (test, each) for test, result in self.results.items() for each in result["targets"]
        ]
        targets.sort(key=lambda pair: -(pair[1]["seconds"] or 0))
        for test, target in targets[:SHOWN_TARGETS]:
            edit = target["edit"]
            write(f"{Path(edit['file']).name}:{edit['line']} in {test}", bold=True)
            write(f"    {target['advice']} That saves {1e3 * (target['seconds'] or 0):.3g} ms.")
        if not targets:
            write("No test does needless linear algebra that opscope can see.")
        for test, result in self.results.items():
            if result.get("is_new"):
                write(f"{test} has no baseline yet: run it with --opscope-save", yellow=True)
