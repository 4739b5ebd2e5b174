"""The table of the field set's figures."""

import statistics
from collections.abc import Callable, Sequence
from typing import Any

from trial import FAILED, SAME, UNSTEADY
from workload import Workload

# The fields of a trial's Figures, by name.
Row = dict[str, Any]

# A heading, the field of Figures, and its form.
COLUMNS: tuple[tuple[str, str, Callable[[Any], str]], ...] = (
    ("Threads", "threads", str),
    ("    Time", "seconds", "{:.1f} s".format),
    ("Seen", "seen_share", "{:.0%}".format),
    ("Named", "named_share", "{:.0%}".format),
    ("Lines", "lines_share", "{:.0%}".format),
    ("Overhead", "overhead", lambda ratio: f"{ratio - 1:+.1%}"),
    ("     Trace", "trace_bytes", lambda size: f"{size / 1e6:.2f} MB"),
    ("Predicted", "predicted_speedup", "{:.2f}x".format),
    ("Possible", "possible_speedup", "{:.2f}x".format),
    ("  Gain", "gain", "{:.2f}x".format),
    ("Equivalent", "equivalent_gain", "{:.2f}x".format),
    ("Tuned", "tuned_gain", "{:.2f}x".format),
    ("Verified", "verified_calls", "{:,}".format),
)


class Table:
    """Markdown, printed a row at a time."""

    def __init__(self, workloads: Sequence[Workload]) -> None:
        self.width = max(len(name) for name in ("Workload", *(w.name for w in workloads)))
        self.line("Workload", [heading for heading, _, _ in COLUMNS], "Outcome")
        rules = ["-" * (len(heading) - 1) + ":" for heading, _, _ in COLUMNS]
        self.line("-" * self.width, rules, "-" * len(UNSTEADY))

    def line(self, name: str, cells: list[str], outcome: str) -> None:
        cells = [cell.rjust(len(column[0])) for cell, column in zip(cells, COLUMNS, strict=True)]
        row = [name.ljust(self.width), *cells, outcome.ljust(len(UNSTEADY))]
        print(f"| {' | '.join(row)} |", flush=True)

    def add(self, name: str, values: Row, outcome: str = "") -> None:
        cells = ["" if values.get(key) is None else form(values[key]) for _, key, form in COLUMNS]
        self.line(name, cells, outcome)

    def finish(self, rows: list[Row]) -> None:
        self.add("Median", medians(rows))
        print()
        for row in rows:
            for problem in row["problems"]:
                print(f"{row['name']}: {problem}")
            if row["unsteady"]:
                print(f"{row['name']}: two plain runs differ: {row['unsteady']}")
        outcomes = [row["outcome"] for row in rows]
        print(", ".join(f"{outcomes.count(o)} {o}" for o in (SAME, UNSTEADY, FAILED)))


def medians(rows: list[Row]) -> Row:
    """Over the programs that did not fail. Test suites are no typical work."""
    programs = [row for row in rows if row["tests"] is None and row["outcome"] != FAILED]
    keys = [key for _, key, _ in COLUMNS if key not in ("threads", "verified_calls")]
    known = {key: [row[key] for row in programs if row[key] is not None] for key in keys}
    return {key: statistics.median(values) if values else None for key, values in known.items()}
