"""What the benchmarks share: paths, loops of calls, and the rows of their table."""

import os
import statistics
from pathlib import Path

from turns import Run, race

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
PROGRAMS = BUILD / "tests" / "programs"
GEMM = PROGRAMS / "bench_gemm"
MINER = BUILD / "bin" / "opscope-mine"
REMEDIES = HERE / "remedies.py"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "opscope"
PYTHON = CACHE / "full" / "bin" / "python"
QUIET = {"OPSCOPE_QUIET": 1}
SHIM = QUIET | {"LD_PRELOAD": BUILD / "lib" / "libopscope_shim.so"}
UNTRACED = QUIET | {"OPSCOPE_TRACE": ""}
LEAST_SECONDS = 2
DECODING = (1, 4096, 4096)


def races(pairs, *runs):
    return [race(*runs) for _ in range(pairs)]


def show(work, values, target="", digits=3, unit=""):
    low, middle, high = statistics.quantiles(values, method="inclusive")
    figure = f"{middle:.{digits}f}{unit} ({low:.{digits}f} to {high:.{digits}f})"
    print(f"| {work:<56} | {figure:<28} | {target:<12} |", flush=True)


class Loop:
    """A command with enough calls to last for LEAST_SECONDS without opscope."""

    def __init__(self, shape, *options, env=None, program=GEMM, blas_threads=1):
        self.shape, self.options, self.program, self.calls = shape, options, program, 4
        self.env = {"OPENBLAS_NUM_THREADS": blas_threads} | (env or {})
        self.blas_threads = blas_threads
        while (seconds := race(self.run())[0]) < LEAST_SECONDS:
            self.calls = int(self.calls * min(20, 1.2 * LEAST_SECONDS / max(seconds, 1e-3))) + 1

    def run(self, env=None, prefix=(), threads=1):
        options = [*self.options, *["two-threads"] * (threads - 1)]
        command = [*prefix, self.program, *self.shape, self.calls, *options]
        return Run(command, self.env | (env or {}), max(threads, self.blas_threads))

    def ratios(self, pairs, env=SHIM):
        return [recorded / plain for plain, recorded in races(pairs, self.run(), self.run(env))]

    def added_ns(self, results):
        """For each run but the first, which is the plain one, a list over the races."""
        rows = [[(run - plain) / self.calls * 1e9 for run in runs] for plain, *runs in results]
        return list(zip(*rows, strict=True))


def name_of(shape):
    return f"{shape[0]}^3" if len(set(shape)) == 1 else ", ".join(map(str, shape))
