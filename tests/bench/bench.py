"""Measures what recording and mining cost, and what the cache gains.

scripts/bench builds, then runs this.

Each figure comes from pairs of runs, with and without opscope, that take turns (see turns.py). It
is the median over the pairs, with the quartiles as its spread.
"""

import argparse
import os
import tempfile

import causes
import gains
import mining
import recording
from figures import BUILD

MEASURES = (
    recording.products,
    recording.lapack,
    recording.tiny,
    recording.threads,
    recording.cores,
    recording.programs,
    recording.languages,
    recording.start,
    recording.variations,
    mining.trace_size,
    mining.mining,
    gains.predictions,
    gains.rewrites,
    causes.causes,
    gains.cache,
    gains.ways,
    gains.generation,
    gains.no_repeats,
    gains.hits,
)


def main():
    groups = {measure.__name__: measure for measure in MEASURES}
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--pairs", type=int, default=9, help="of runs for each figure (9)")
    parser.add_argument("groups", nargs="*", help=f"some of: {', '.join(groups)}")
    arguments = parser.parse_args()
    if arguments.pairs < 2 or set(arguments.groups) - set(groups):
        parser.error(f"give 2 or more pairs, and groups out of: {', '.join(groups)}")
    print(f"| {'Work':<56} | {'Median (quartiles)':<28} | {'At most':<12} |")
    print(f"|{'-' * 58}|{'-' * 30}|{'-' * 14}|")
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        os.chdir(folder)
        for name in arguments.groups or groups:
            groups[name](arguments.pairs)


if __name__ == "__main__":
    main()
