"""What recording costs."""

import os
import statistics
import time
from pathlib import Path

from figures import (
    CACHE,
    DECODING,
    HERE,
    PROGRAMS,
    PYTHON,
    REMEDIES,
    SHIM,
    Loop,
    name_of,
    races,
    show,
)
from turns import Run, race

TALL = (100_000, 4, 4)


def products(pairs):
    targets = {(1024,) * 3: 1.02, (256,) * 3: 1.02, (64,) * 3: 1.03, DECODING: 1.02}
    for shape, target in targets.items():
        for edits, options in (("all rows new", ()), ("one element new", ("sparse-edits",))):
            show(f"sgemm {name_of(shape)}, {edits}", Loop(shape, *options).ratios(pairs), target)
    show(f"sgemm {name_of(DECODING)}, beta = 1", Loop(DECODING, "beta").ratios(pairs), 1.05)
    show(f"sgemm {name_of(TALL)}, all rows new", Loop(TALL).ratios(pairs))


def lapack(pairs):
    for routine in ("getrf", "potrf", "syevd"):
        for size in (32, 128, 1024):
            ratios = Loop((routine, size), program=PROGRAMS / "bench_lapack").ratios(pairs)
            show(f"d{routine} of {size}", ratios, 1.05 if size == 32 else 1.02)


def tiny(pairs):
    loop = Loop((4, 4, 4))
    sizes = "cblas_sgemm@arg4/i32,arg5/i32,arg6/i32"
    uftrace = loop.run(prefix=["uftrace", "record", "--force", "-A", sizes])
    uftrace.threads = 2  # its writer may have the other core
    ours, theirs = loop.added_ns(races(pairs, loop.run(), loop.run(SHIM), uftrace))
    show("sgemm 4^3, added to a call", ours, "20 ns", digits=0, unit=" ns")
    show("  uftrace adds", theirs, digits=0, unit=" ns")
    show("  ours over uftrace's", [a / b for a, b in zip(ours, theirs, strict=True)], 0.1, 2)


def threads(pairs):
    # OpenBLAS's threads queue for its buffer lock, which would drown the shim's share.
    # OpenBLAS's threads would queue for a lock of its own.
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


def cores(pairs):
    """With more cores than there are: the shim's own time, over a BLAS that scales perfectly."""
    idle = PROGRAMS / "libbench_idle_blas.so"
    for shape in ((1024,) * 3, (256,) * 3, DECODING):
        show(
            f"sgemm {name_of(shape)}, BLAS on 2 threads", Loop(shape, blas_threads=2).ratios(pairs)
        )
        loop = Loop(shape)
        seconds, calls = race(loop.run())[0], loop.calls
        for count in (16, 64):
            loop.calls = calls * count
            plain = {"LD_PRELOAD": idle, "OPENBLAS_NUM_THREADS": count}
            recorded = plain | SHIM | {"LD_PRELOAD": f"{SHIM['LD_PRELOAD']}:{idle}"}
            results = races(pairs, loop.run(plain), loop.run(recorded))
            show(f"  implied at {count} cores", [1 + (b - a) / seconds for a, b in results], 1.05)


def show_whole(work, pairs, command, target):
    results = races(pairs, Run(command, {}), Run(command, SHIM))
    seconds = statistics.median(plain for plain, _ in results)
    show(f"{work}, {seconds:.1f} s", [recorded / plain for plain, recorded in results], target)


def programs(pairs):
    def script(name, *arguments):
        return ["/usr/bin/python3", HERE / name, *arguments]

    show_whole("scikit-learn grid search", pairs, script("grid_search.py"), 1.02)
    show_whole("torch decoder of width 256", pairs, script("decoder.py", 256, 8), 1.02)
    show_whole("torch decoder of width 64", pairs, script("decoder.py", 64, 40), 1.04)
    for name in [
        "time_steps",
        "sampler",
        "exponential",
        "duplicates",
        "pca_grid",
        "neighbours_grid",
    ]:
        show_whole(name, pairs, [PYTHON, REMEDIES, name], 1.03)


def languages(pairs):
    """In each, one program of few large calls, and then those of many smaller ones."""
    for name in ("kriging.R", "bootstrap.R"):
        with_lines = f"source('{HERE / name}', keep.source = TRUE)"
        show_whole(name, pairs, ["Rscript", "-e", with_lines], 1.03)
    for name in ("kriging.m", "solver.m", "kalman.m"):
        show_whole(name, pairs, ["octave-cli", HERE / name], 1.03)
    for name in ("kriging.jl", "kalman.jl"):
        show_whole(name, pairs, [CACHE / "julia/bin/julia", HERE / name], 1.03)


def start(pairs):
    def milliseconds(env):
        began = time.perf_counter()
        os.waitpid(os.posix_spawn("/bin/true", ["true"], env), 0)
        return (time.perf_counter() - began) * 1e3

    preload = {"LD_PRELOAD": str(SHIM["LD_PRELOAD"])}
    added = [milliseconds(preload) - milliseconds({}) for _ in range(30 * pairs)]
    show("a process without BLAS, added to its start", added, "0.3 ms", 2, " ms")


def variations(pairs):
    mkl = {"LD_PRELOAD": CACHE / "mkl" / "lib" / "libmkl_rt.so"}
    cases = {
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
