"""Puts one workload through opscope's commands, and judges it."""

import json
import re
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from runs import BUILD, Failure, Run, in_turns, set_up, tool
from workload import Workload

SAME, UNSTEADY, FAILED = "same", "unsteady", "failed"


@dataclass
class Figures:
    """A row of the table. What was not measured is None."""

    name: str
    threads: int
    outcome: str = SAME
    problems: list[str] = field(default_factory=list)
    unsteady: str | None = None
    seconds: float | None = None
    seen_share: float | None = None
    named_share: float | None = None
    lines_share: float | None = None
    overhead: float | None = None
    trace_bytes: int | None = None
    predicted_speedup: float | None = None
    possible_speedup: float | None = None
    gain: float | None = None
    equivalent_gain: float | None = None
    tuned_gain: float | None = None
    tuned_settings: dict[str, str] | None = None
    calls: int | None = None
    verified_calls: int | None = None
    tests: int | None = None
    overheads: list[float] = field(default_factory=list)
    gains: list[float] = field(default_factory=list)


def call(name: str, *arguments: str | Path) -> str:
    command = [tool(name), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        words = " ".join((done.stderr or done.stdout).split())[:400]
        raise Failure(f"{name} exited with {done.returncode}: {words}")
    return done.stdout


def mine(trace: Path) -> Any:
    """The JSON report of a whole trace. It is kept beside the trace, as is the text report."""
    if not trace.exists():
        raise Failure("nothing was recorded")
    text = call("opscope-mine", "--format", "json", trace)
    trace.with_suffix(".json").write_text(text)
    trace.with_suffix(".txt").write_text(call("opscope-mine", trace))
    report = json.loads(text)
    if not report["calls"]:
        raise Failure("nothing was recorded")
    if not report["complete"]:
        raise Failure(f"the trace is incomplete: {' '.join(report['notes'])}")
    return report


def share_with(report: Any, key: str) -> float | None:
    """The share of the run in recorded calls and in this list, where the trace has it."""
    if report[key] is None:
        return None
    return float(report["seen_share"] + sum(entry["program_share"] for entry in report[key]))


class Trial:
    def __init__(self, workload: Workload, folder: Path) -> None:
        self.workload, self.folder = workload, folder
        self.figures = Figures(workload.name, workload.threads)
        self.plain_runs: list[Run] = []

    def run(self, name: str, *launcher: str | Path) -> Run:
        return Run(self.workload, self.folder, name, launcher)

    def recording(self, name: str) -> Run:
        return self.run(name, tool("opscope-record"), "-o", self.trace(name), "--")

    def trace(self, name: str) -> Path:
        return self.folder / f"{name}.csv"

    def run_plain(self) -> Run:
        run = self.run(f"plain-{len(self.plain_runs)}").alone()
        self.plain_runs.append(run)
        self.figures.unsteady = self.figures.unsteady or run.difference(self.plain_runs[0])
        return run

    def compare(self, run: Run, plain: Run | None = None) -> None:
        """opscope is blamed for a difference only where plain runs agree."""
        difference = run.difference(plain or self.plain_runs[0])
        if difference and len(self.plain_runs) < 2:
            self.run_plain()
        if difference and not self.figures.unsteady:
            raise Failure(f"the {run.name} run changed a result: {difference}")

    def start(self) -> None:
        """The first run gives the expected results, and fills the system's caches."""
        set_up(self.workload, self.folder)
        run = self.run_plain()
        self.figures.seconds = run.seconds
        if self.workload.suite:
            self.figures.tests = sum(text.count(b"\n") for text in run.results.values())

    def record(self) -> None:
        run, figures = self.recording("recorded").alone(), self.figures
        report = mine(self.trace("recorded"))
        figures.calls, figures.seen_share = report["calls"], report["seen_share"]
        figures.predicted_speedup = report["predicted_speedup"]
        figures.possible_speedup = report["possible_speedup"]
        figures.named_share = share_with(report, "elsewhere")
        figures.lines_share = share_with(report, "between")
        figures.trace_bytes = self.trace("recorded").stat().st_size
        self.compare(run)
        call("opscope-check", "--save", self.trace("baseline"), self.trace("recorded"))
        self.gate("recorded")

    def verify(self) -> None:
        """A served call that differs fails the run, by the status of opscope-run."""
        run = self.run("verified", tool("opscope-run"), "--verify", "--serve-all", "--").alone()
        counts = re.findall(r"verified ([\d,]+) call", run.errors)
        self.figures.verified_calls = sum(int(count.replace(",", "")) for count in counts)
        self.compare(run)

    def time_recording(self, number: int) -> None:
        plain, recorded = self.run(f"paired-{number}"), self.recording(f"recorded-{number}")
        in_turns(plain, recorded)
        self.figures.overheads.append(recorded.seconds / plain.seconds)
        self.compare(recorded, plain)

    def time_cache(self, number: int) -> None:
        """In whole runs, as the cache would take a wait for its turn for the time of a call."""
        plain = self.run_plain()
        cached = self.run(f"cached-{number}", tool("opscope-run"), "--").alone()
        self.figures.seconds = statistics.median(run.seconds for run in self.plain_runs[1:])
        self.figures.gains.append(plain.seconds / cached.seconds)
        self.compare(cached)

    def check_ways(self) -> None:
        """A suite must pass on the ways' answers. Under --verify a program gets the real ones."""
        option = "--serve-all" if self.workload.suite else "--verify"
        self.compare(self.run("ways", tool("opscope-run"), "--allow-equivalent", option).alone())

    def time_ways(self) -> None:
        """In turns, since the faster ways do not go by the clock. Those would name a trace, and
        would wake opscope-run each time, which alone adds 2%."""
        shim = f"LD_PRELOAD={BUILD}/lib/libopscope_shim.so"
        settings = ["--unset=OPSCOPE_TRACE", shim, "OPSCOPE_CACHE=memory", "OPSCOPE_EQUIVALENT=1"]
        plain, served = self.run("beside", "env"), self.run("equivalent", "env", *settings)
        in_turns(plain, served)
        self.figures.equivalent_gain = plain.seconds / served.seconds

    def tune(self) -> None:
        """From the libraries' own numbers of threads, as a user would start."""
        threads = [f"--unset={pool}_NUM_THREADS" for pool in ("OPENBLAS", "MKL", "OMP")]
        files = [f"--compare={name}" for name in self.plain_runs[0].results if name != "stdout"]
        ignored = [f"--ignore={self.workload.ignore}"] if self.workload.ignore else []
        options = ["--format=json", "--negligible=1e-9", *files, *ignored, "--"]
        start = ["env", *threads, "RUNNER_PRINTS_SUMS=1"]
        run = self.run("tuned", *start, tool("opscope"), "tune", *options).alone()
        report = json.loads((run.folder / "stdout").read_text())
        self.figures.tuned_gain, self.figures.tuned_settings = report["speedup"], report["settings"]

    def gate(self, name: str) -> None:
        """An unchanged program must pass against its own baseline."""
        call("opscope-check", self.trace("baseline"), self.trace(name))

    def attempt(self, step: Callable[..., None], *arguments: int | str) -> bool:
        try:
            step(*arguments)
        except Failure as failure:
            self.figures.problems.append(str(failure))
            return False
        return True

    def take_steps(self, rounds: int, subject: str) -> None:
        if not self.attempt(self.start):
            return
        if subject == "ways":
            if self.attempt(self.check_ways) and rounds and not self.workload.suite:
                self.attempt(self.time_ways)
        elif subject == "tune":
            self.attempt(self.tune)
        else:
            self.record_and_cache(rounds)

    def record_and_cache(self, rounds: int) -> None:
        # Both are tried, so that a fault of recording hides none of the cache.
        sound = [self.attempt(self.record), self.attempt(self.verify)]
        if self.workload.suite or not rounds or not all(sound):
            return
        for number in range(1, rounds + 1):
            self.attempt(self.time_recording, number)
            self.attempt(self.time_cache, number)
        if not self.figures.problems and not self.figures.unsteady:
            self.attempt(self.gate, "recorded-1")


def judge(workload: Workload, folder: Path, rounds: int, subject: str = "recording") -> Figures:
    """Runs a workload in a folder that does not exist yet, and returns its Figures."""
    trial = Trial(workload, folder)
    trial.take_steps(rounds, subject)
    figures = trial.figures
    figures.overhead = statistics.median(figures.overheads) if figures.overheads else None
    figures.gain = statistics.median(figures.gains) if figures.gains else None
    figures.outcome = FAILED if figures.problems else UNSTEADY if figures.unsteady else SAME
    return figures
