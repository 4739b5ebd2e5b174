"""Measures what recording and mining cost, and what the cache gains.

scripts/bench builds, then runs this.

Each figure comes from pairs of runs, with and without opscope, that take turns (see turns.py). It
is the median over the pairs, with the quartiles as its spread.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from turns import Run, race

HERE = Path(__file__).resolve().parent
BUILD = HERE.parent.parent / "build"
GEMM = BUILD / "tests" / "programs" / "bench_gemm"
MINER = BUILD / "bin" / "opscope-mine"
REMEDIES = HERE / "remedies.py"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "opscope"
QUIET = {"OPSCOPE_QUIET": 1}
SHIM = QUIET | {"LD_PRELOAD": BUILD / "lib" / "libopscope_shim.so"}
UNTRACED = QUIET | {"OPSCOPE_TRACE": ""}
LEAST_SECONDS = 0.5
CUBES = {1024: 1.03, 256: 1.06, 64: 1.15}
DECODING = (1, 4096, 4096)


def races(pairs, *runs):
    return [race(*runs) for _ in range(pairs)]


def show(work, values, target="", digits=3, unit=""):
    low, middle, high = statistics.quantiles(values, method="inclusive")
    figure = f"{middle:.{digits}f}{unit} ({low:.{digits}f} to {high:.{digits}f})"
    print(f"| {work:<56} | {figure:<28} | {target:<12} |", flush=True)


class Loop:
    """A bench_gemm command with enough calls for half a second without opscope."""

    def __init__(self, shape, *options, env=None):
        self.shape, self.options, self.env, self.calls = shape, options, env or {}, 4
        while (seconds := race(self.run())[0]) < LEAST_SECONDS:
            self.calls = int(self.calls * min(20, 1.2 * LEAST_SECONDS / max(seconds, 1e-3))) + 1

    def run(self, env=None, prefix=(), threads=1):
        options = [*self.options, *["two-threads"] * (threads - 1)]
        command = [*prefix, GEMM, *self.shape, self.calls, *options]
        return Run(command, self.env | (env or {}), threads)

    def ratios(self, pairs, env=SHIM):
        return [recorded / plain for plain, recorded in races(pairs, self.run(), self.run(env))]

    def added_ns(self, results):
        """For each run but the first, which is the plain one, a list over the races."""
        rows = [[(run - plain) / self.calls * 1e9 for run in runs] for plain, *runs in results]
        return list(zip(*rows, strict=True))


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
    uftrace = loop.run(prefix=["uftrace", "record", "--force", "-A", sizes])
    uftrace.threads = 2  # its writer may have the other core
    ours, theirs = loop.added_ns(races(pairs, loop.run(), loop.run(SHIM), uftrace))
    show("sgemm 4^3, added to a call", ours, digits=0, unit=" ns")
    show("  uftrace adds", theirs, digits=0, unit=" ns")
    show("  ours over uftrace's", [a / b for a, b in zip(ours, theirs, strict=True)], 0.5, 2)


def threads(pairs):
    # OpenBLAS's threads queue for its buffer lock, which would drown the shim's share.
    netlib = next(Path("/usr/lib").glob("*/blas/libblas.so.3"))
    loop = Loop((4, 4, 4), env={"LD_PRELOAD": netlib})
    recorded = SHIM | {"LD_PRELOAD": f"{SHIM['LD_PRELOAD']}:{netlib}"}
    runs = [loop.run(env, threads=count) for count in (1, 2) for env in (None, recorded)]
    results = races(pairs, *runs)
    (one,) = loop.added_ns(result[:2] for result in results)
    (two,) = loop.added_ns(result[2:] for result in results)
    show("netlib's sgemm 4^3, added to a call on one thread", one, digits=0, unit=" ns")
    show("  on two threads, over that", [b / a for a, b in zip(one, two, strict=True)], 1, 2)
    plain = [result[2] / result[0] for result in results]
    show("  the plain call itself, on two threads over one", plain, digits=2)


def programs(pairs):
    scripts = {
        "scikit-learn grid search": ["grid_search.py"],
        "torch decoder of width 64": ["decoder.py", 64, 40],
        "torch decoder of width 256": ["decoder.py", 256, 8],
    }
    for work, (script, *arguments) in scripts.items():
        command = ["/usr/bin/python3", HERE / script, *arguments]
        results = races(pairs, Run(command), Run(command, SHIM))
        seconds = statistics.median(plain for plain, _ in results)
        ratios = [recorded / plain for plain, recorded in results]
        show(f"{work}, whole process of {seconds:.1f} s", ratios, 1.05)


def predictions(pairs):
    """The share of a run that the report says can be saved, and the share that the remedy saves."""
    python = CACHE / "full" / "bin" / "python"
    for name in ("time_steps", "sampler", "exponential", "duplicates"):
        command = [python, REMEDIES, name]
        predicted, saved = [], []
        for _ in range(pairs):
            # Not in turns: a process that is stopped still ages.
            (plain,), (fixed,) = race(Run(command)), race(Run([*command, "--fixed"]))
            race(Run(command, SHIM | {"OPSCOPE_TRACE": f"{name}.csv"}))
            mined = subprocess.check_output([MINER, "--format", "json", f"{name}.csv"])
            predicted.append(100 - 100 / json.loads(mined)["predicted_speedup"])
            saved.append(100 - 100 * fixed / plain)
        real = statistics.median(saved)
        show(f"{name}: saved by the remedy", saved, digits=0, unit="%")
        show("  predicted", predicted, f"{0.6 * real:.0f} to {real + 5:.0f}%", 0, "%")


def rewrites(pairs):
    """The seconds that the report says a rewrite saves, and those that it does."""
    kinds = "order inverse symmetric transposed diagonal identity triangular constant zero batch"
    for kind in *kinds.split(), "unread":
        command = [CACHE / "full" / "bin" / "python", HERE / "rewrites.py", kind]
        recording = SHIM | {"OPSCOPE_TRACE": f"{kind}.csv", "OPSCOPE_WATCH": int(kind == "unread")}
        predicted, saved = [], []
        for _ in range(pairs):
            race(timing := Run([*command, "--saving"]))
            race(Run(command, recording))
            mined = subprocess.check_output([MINER, "--format", "json", f"{kind}.csv"])
            targets = json.loads(mined)["targets"]
            predicted.append(sum(t["seconds"] for t in targets if t["kind"] == kind) * 1e3)
            saved.append(float(timing.output) * 1e3)
        show(f"{kind}: saved by the rewrite", saved, digits=0, unit=" ms")
        show("  predicted", predicted, f"{1.25 * statistics.median(saved):.0f} ms", 0, " ms")


def speed_ups(pairs, command, *options, threads=1, fresh_folder=False):
    """Of the whole process under opscope-run, whose output must be the same."""
    ratios = []
    for _ in range(pairs):
        if fresh_folder:
            shutil.rmtree("folder", ignore_errors=True)
        plain = Run(command, threads=threads)
        cached = Run([BUILD / "bin" / "opscope-run", *options, *command], UNTRACED, threads)
        # Not in turns: the cache would take a stop for the time of a call.
        ratios.append(race(plain)[0] / race(cached)[0])
        if plain.output != cached.output:
            raise SystemExit(f"{command} prints something else with the cache")
    return ratios


def cache(pairs):
    def program(*arguments):
        return [CACHE / "full" / "bin" / "python", REMEDIES, *arguments]

    for name in ("time_steps", "sampler", "exponential", "neighbours_grid", "pca_grid"):
        show(f"{name}: times as fast", speed_ups(pairs, program(name)), digits=2)
    folder = ("--cache", "folder")
    workers = program("pca_grid", "--workers")
    ratios = speed_ups(pairs, workers, *folder, threads=2, fresh_folder=True)
    show("  two workers, --cache", ratios, digits=2)
    show(
        "  a second run, --cache", speed_ups(pairs + 1, program("pca_grid"), *folder)[1:], digits=2
    )
    show("Octave's solver.m", speed_ups(pairs, ["octave-cli", HERE / "solver.m"]), digits=2)
    ratios = speed_ups(pairs, program("duplicates"), "--allow-rounding")
    show("duplicates, --allow-rounding", ratios, digits=2)


def generation(pairs):
    command = [CACHE / "models" / "bin" / "python", HERE / "generate.py"]
    ratios = speed_ups(pairs, command, "--allow-rounding")
    show("distilgpt2 with no KV cache, --allow-rounding", ratios, digits=2)


def no_repeats(pairs):
    cached = SHIM | UNTRACED | {"OPSCOPE_CACHE": "memory"}
    for shape in [(side,) * 3 for side in (4, 16, 40, 64, 256, 1024)] + [DECODING]:
        for edits, options in (("all rows new", ()), ("one element new", ("sparse-edits",))):
            ratios = Loop(shape, *options).ratios(pairs, cached)
            show(f"cache on, sgemm {name_of(shape)}, {edits}", ratios, 1.02)


def start(pairs):
    def milliseconds(env):
        began = time.perf_counter()
        os.waitpid(os.posix_spawn("/bin/true", ["true"], env), 0)
        return (time.perf_counter() - began) * 1e3

    preload = {"LD_PRELOAD": str(SHIM["LD_PRELOAD"])}
    added = [milliseconds(preload) - milliseconds({}) for _ in range(30 * pairs)]
    show("a process without BLAS, added to its start", added, "0.3 ms", 2, " ms")


def mining(pairs):
    def miner_of(calls):
        settings = {"OPSCOPE_DETAIL": "full", "OPSCOPE_TRACE": f"{calls}.csv"}
        race(Run([GEMM, 8, 8, 8, calls, "many-sites"], SHIM | settings))
        os.sync()
        race(Run(["wc", "-l", f"{calls}.csv"]))  # into the page cache
        return Run([MINER, f"{calls}.csv"], threads=2)

    small = miner_of(3_000_000)
    python = CACHE / "full" / "bin" / "python"
    duckdb = Run([python, HERE / "group_by.py", "3000000.csv"], threads=2)
    results, memory = [], []
    for _ in range(pairs):
        results.append(race(small, duckdb))
        memory.append(small.peak_bytes / int(duckdb.output.split()[-1]))
    show("mining 3 million calls", [ours for ours, _ in results], digits=2, unit=" s")
    show("  time over DuckDB's group-by", [ours / theirs for ours, theirs in results], 1, 2)
    show("  memory over DuckDB's", memory, 1, 2)
    large = miner_of(30_000_000)
    # Ten small runs take turns with one large, so that both meet the same noise.
    ten_small = Run(["sh", "-c", 'for i in $(seq 10); do "$@"; done', "sh", *small.command], {}, 2)
    wall, user, disk = [], [], []
    for _ in range(min(pairs, 3)):
        race(ten_small, large)
        wall.append(10 * large.seconds / ten_small.seconds)
        user.append(10 * large.user_seconds / ten_small.user_seconds)
        disk.append(large.disk_bytes / 1e9)
    show("mining 30 million calls, time over 3 million", wall, 12, 1)
    show("  the same in user processor time", user, digits=1)
    show("  read from disk, not from the page cache", disk, digits=1, unit=" GB")
    # Half of the calls are distinct products.
    growth = (large.peak_bytes - small.peak_bytes) / (27_000_000 / 2)
    show("  memory for each further distinct product", [growth] * 2, "64 bytes", 0, " bytes")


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
    measures = (products, tiny, threads, programs, predictions, start, mining, variations)
    measures += (rewrites, cache, generation, no_repeats)
    groups = {measure.__name__: measure for measure in measures}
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
