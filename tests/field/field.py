"""Runs other people's programs plain, recorded and cached, and compares their results.

Exit status: 0 if all are the same, 1 if any workload failed, 2 for bad usage or if plain runs
differ. docs/field.md has the method.
"""

import argparse
import dataclasses
import fnmatch
import json
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from rows import WORKLOADS
from table import Row, Table, medians
from trial import FAILED, UNSTEADY, judge
from workload import Workload, needs

Refuse = Callable[[str], NoReturn]


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/field", description=__doc__)
    option = parser.add_argument
    option("names", nargs="*", metavar="NAME", help="a workload, or a pattern such as 'r-*'")
    option("--ci", action="store_true", help="only the subset that CI runs")
    option("--no-suites", action="store_true", help="leave out the peers' test suites")
    option("--list", action="store_true", help="list the workloads, and run nothing")
    option("--untimed", action="store_true", help="only the plain, recorded and verified runs")
    option(
        "--subject",
        choices=("recording", "ways", "tune"),
        default="recording",
        help="what to try: recording and the cache, opscope run's faster ways, or opscope tune",
    )
    option("--rounds", type=count, default=1, metavar="N", help="pairs of runs for each ratio")
    option("--threads", type=count, metavar="N", help="BLAS threads, in place of each row's own")
    option("--keep", type=Path, metavar="DIR", help="keep traces and outputs in DIR/NAME")
    option("--json", type=Path, metavar="FILE", help="write the figures as JSON too")
    option("--needs", action="store_true", help=argparse.SUPPRESS)
    return parser


def choose(workloads: Sequence[Workload], options: Namespace, refuse: Refuse) -> list[Workload]:
    def fits(workload: Workload, pattern: str) -> bool:
        return fnmatch.fnmatchcase(workload.name, pattern)

    for pattern in options.names:
        if not any(fits(workload, pattern) for workload in workloads):
            refuse(f"no workload is named {pattern}; --list shows them")
    chosen = [
        dataclasses.replace(workload, threads=options.threads or workload.threads)
        for workload in workloads
        if any(fits(workload, pattern) for pattern in options.names or ["*"])
        and (workload.ci or not options.ci)
        and not (workload.suite and (options.no_suites or options.subject == "tune"))
    ]
    if not chosen:
        refuse("these options leave no workload")
    return chosen


def check_outputs(options: Namespace, workloads: Sequence[Workload], refuse: Refuse) -> None:
    """Before the runs, which take long."""
    if options.json and (options.json.is_dir() or not options.json.parent.is_dir()):
        refuse(f"cannot write {options.json}")
    if options.keep:
        if options.keep.exists() and not options.keep.is_dir():
            refuse(f"{options.keep} is not a folder")
        for workload in workloads:
            if (options.keep / workload.name).exists():
                refuse(f"{options.keep / workload.name} exists: delete it, or keep elsewhere")


def show_list(workloads: Sequence[Workload]) -> None:
    width = max(len(workload.name) for workload in workloads)
    for workload in workloads:
        print(f"{workload.name:<{width}}  {'ci' if workload.ci else '':<2}  {workload.about}")


def run_all(workloads: Sequence[Workload], options: Namespace) -> int:
    table = Table(workloads)
    rows: list[Row] = []
    rounds = 0 if options.untimed else options.rounds
    for workload in workloads:
        with tempfile.TemporaryDirectory(prefix="opscope-field-") as scratch:
            folder = Path(options.keep or scratch).resolve() / workload.name
            rows.append(dataclasses.asdict(judge(workload, folder, rounds, options.subject)))
        table.add(workload.name, rows[-1], rows[-1]["outcome"])
    table.finish(rows)
    if options.json:
        figures = {"workloads": rows, "medians": medians(rows)}
        options.json.write_text(json.dumps(figures, indent=2) + "\n")
    outcomes = {row["outcome"] for row in rows}
    return 1 if FAILED in outcomes else 2 if UNSTEADY in outcomes else 0


def main(arguments: list[str], workloads: Sequence[Workload] = WORKLOADS) -> int:
    parser = make_parser()
    options = parser.parse_intermixed_args(arguments)
    chosen = choose(workloads, options, parser.error)
    check_outputs(options, chosen, parser.error)
    if options.list:
        show_list(chosen)
    elif options.needs:
        print(*needs(chosen), sep="\n")
    else:
        return run_all(chosen, options)
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
