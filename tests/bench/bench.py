"""Measures what recording and mining cost. scripts/bench builds, then runs this.

Each figure comes from pairs of runs, with and without opscope, in alternating order. It is the
median over the pairs, with the quartiles as its spread.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
GEMM = BUILD / "tests" / "programs" / "bench_gemm"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "opscope"
SHIM = {"LD_PRELOAD": BUILD / "lib" / "libopscope_shim.so", "OPSCOPE_QUIET": 1}
LEAST_SECONDS = 0.5
CUBES = {1024: 1.03, 256: 1.06, 64: 1.15}
DECODING = (1, 4096, 4096)


def execute(command, env=None):
    """Returns standard output, wall-clock seconds and peak KiB."""
    inherited = {key: value for key, value in os.environ.items() if "OPSCOPE_" not in key}
    threads = {"OPENBLAS_NUM_THREADS": 1, "MKL_NUM_THREADS": 1, "OMP_NUM_THREADS": 1}
    settings = {key: str(value) for key, value in (inherited | threads | (env or {})).items()}
    # Or the shim would be timed as it frees the blocks of an earlier trace.
    for old in Path().glob("trace.csv*"):
        old.unlink()
    start = time.perf_counter()
    with subprocess.Popen(map(str, command), env=settings, stdout=subprocess.PIPE) as process:
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}")
    return output, time.perf_counter() - start, usage.ru_maxrss


def interleave(rounds, *runs):
    """A list of results for each round, in which the runs take turns to go first."""
    results = []
    for number in range(rounds):
        order = list(enumerate(runs))[:: -1 if number % 2 else 1]
        results.append([result for _, result in sorted((i, run()) for i, run in order)])
    return results


def show(work, values, target="", digits=3, unit=""):
    low, middle, high = statistics.quantiles(values, method="inclusive")
    figure = f"{middle:.{digits}f}{unit} ({low:.{digits}f} to {high:.{digits}f})"
    print(f"| {work:<56} | {figure:<28} | {target:<12} |", flush=True)


class Loop:
    """A bench_gemm command with enough calls for half a second without opscope."""

    def __init__(self, shape, *options, env=None):
        self.shape, self.options, self.env, self.calls = shape, options, env or {}, 4
        while (seconds := self.seconds()) < LEAST_SECONDS:
            self.calls = int(self.calls * min(20, 1.15 * LEAST_SECONDS / seconds)) + 1

    def seconds(self, env=None, prefix=(), options=()):
        command = [*prefix, GEMM, *self.shape, self.calls, *self.options, *options]
        return float(execute(command, self.env | (env or {}))[0].split()[-1])

    def ratios(self, pairs, env=SHIM):
        results = interleave(pairs, self.seconds, lambda: self.seconds(env))
        return [recorded / plain for plain, recorded in results]


def name_of(shape):
    return f"{shape[0]}^3" if len(set(shape)) == 1 else ", ".join(map(str, shape))


def products(pairs):
    targets = {(side,) * 3: target for side, target in CUBES.items()} | {DECODING: 1.05}
    for shape, target in targets.items():
        for edits, options in (("all rows new", ()), ("one element new", ("sparse-edits",))):
            show(f"sgemm {name_of(shape)}, {edits}", Loop(shape, *options).ratios(pairs), target)


def tiny(pairs):
    loop = Loop((4, 4, 4))
    sizes = "cblas_sgemm@arg4/i32,arg5/i32,arg6/i32"
    uftrace = ["uftrace", "record", "--force", "-A", sizes]
    results = interleave(
        pairs, loop.seconds, lambda: loop.seconds(SHIM), lambda: loop.seconds(prefix=uftrace)
    )
    added = [[(run - plain) / loop.calls * 1e9 for run in runs] for plain, *runs in results]
    show("sgemm 4^3, added to a call", [ours for ours, _ in added], digits=0, unit=" ns")
    show("  uftrace adds", [theirs for _, theirs in added], digits=0, unit=" ns")
    show("  ours over uftrace's", [ours / theirs for ours, theirs in added], 0.5, digits=2)


def threads(pairs):
    # OpenBLAS's threads queue for its buffer lock, so netlib, which has none, shows our share best.
    for library, env in (("OpenBLAS", {}), ("netlib", {"OPSCOPE_BLAS": netlib()})):
        plain = {"LD_PRELOAD": env["OPSCOPE_BLAS"]} if env else {}
        loop = Loop((4, 4, 4), env=plain)
        results = interleave(
            pairs,
            *(
                lambda e=settings, o=options, loop=loop: loop.seconds(e, options=o)
                for options in ((), ("two-threads",))
                for settings in (None, SHIM | env)
            ),
        )
        for title, first in (("one thread", 0), ("two threads", 2)):
            added = [(runs[first + 1] - runs[first]) / loop.calls * 1e9 for runs in results]
            target = "as with one" if first else ""
            show(f"{library} 4^3, {title}, added to a call", added, target, 0, " ns")


def netlib():
    return next(Path("/usr/lib").glob("*/blas/libblas.so.3"))


def programs(pairs):
    for work, script in (("scikit-learn grid search", "grid_search"), ("torch decoder", "decoder")):
        command = ["/usr/bin/python3", HERE / f"{script}.py"]
        results = interleave(
            pairs, lambda c=command: execute(c)[1], lambda c=command: execute(c, SHIM)[1]
        )
        seconds = statistics.median(plain for plain, _ in results)
        ratios = [recorded / plain for plain, recorded in results]
        show(f"{work}, whole process of {seconds:.1f} s", ratios, 1.05)


def start(pairs):
    results = interleave(
        30 * pairs, lambda: execute(["/bin/true"])[1], lambda: execute(["/bin/true"], SHIM)[1]
    )
    added = [(recorded - plain) * 1e3 for plain, recorded in results]
    show("a process without BLAS, added to its start", added, "1 ms", 2, " ms")


def mining(pairs):
    def record(calls):
        settings = {"OPSCOPE_DETAIL": "full", "OPSCOPE_TRACE": f"{calls}.csv"}
        execute([GEMM, 8, 8, 8, calls, "many-sites"], SHIM | settings)
        os.sync()
        return lambda: execute([BUILD / "bin" / "opscope-mine", f"{calls}.csv"])[1:]

    def group_by():
        command = [CACHE / "full" / "bin" / "python", HERE / "group_by.py", "3000000.csv"]
        return tuple(map(float, execute(command)[0].split()))

    small = record(3_000_000)
    results = interleave(pairs, small, group_by)
    show("mining 3 million calls", [ours[0] for ours, _ in results], digits=2, unit=" s")
    for index, what in enumerate(("time", "memory")):
        ratios = [ours[index] / theirs[index] for ours, theirs in results]
        show(f"  {what} over DuckDB's group-by", ratios, 1, digits=2)
    results = interleave(min(pairs, 3), small, record(30_000_000))
    show("mining 30 million calls, time over 3 million", [b[0] / a[0] for a, b in results], 12, 1)
    # Half of the calls are distinct products.
    growth = [(b[1] - a[1]) * 1024 / (27_000_000 / 2) for a, b in results]
    show("  memory for each further distinct product", growth, "64 bytes", 0, " bytes")


def variations(pairs):
    mkl = {"LD_PRELOAD": CACHE / "mkl" / "lib" / "libmkl_rt.so"}
    cases = {
        "beta = 1": (("beta",), {}, SHIM),
        "transposed": (("transposed",), {}, SHIM),
        "OPSCOPE_DETAIL=full": ((), {}, SHIM | {"OPSCOPE_DETAIL": "full"}),
        "OPSCOPE_DETAIL=counts": ((), {}, SHIM | {"OPSCOPE_DETAIL": "counts"}),
        "AVX-512 kernels": ((), {"OPENBLAS_CORETYPE": "SkylakeX"}, SHIM),
        "MKL": ((), mkl, SHIM | {"LD_PRELOAD": f"{SHIM['LD_PRELOAD']}:{mkl['LD_PRELOAD']}"}),
        "MKL_VERBOSE, no opscope": ((), mkl, {"MKL_VERBOSE": 1, "MKL_VERBOSE_OUTPUT_FILE": "log"}),
    }
    if "avx512vl" not in Path("/proc/cpuinfo").read_text():
        del cases["AVX-512 kernels"]
    for title, (options, plain, measured) in cases.items():
        for shape in ((256,) * 3, (64,) * 3, DECODING):
            ratios = Loop(shape, *options, env=plain).ratios(pairs, measured)
            show(f"{title}: {name_of(shape)}", ratios, digits=2)


def main():
    groups = {f.__name__: f for f in (products, tiny, threads, programs, start, mining, variations)}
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
