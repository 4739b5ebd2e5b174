"""What a trace takes to store, and to mine."""

import os
from pathlib import Path

from figures import GEMM, HERE, MINER, PYTHON, SHIM, show
from turns import Run, race


def trace_size(_pairs):
    for detail in ("auto", "full"):
        settings = {"OPSCOPE_DETAIL": detail, "OPSCOPE_TRACE": f"{detail}.csv"}
        race(Run([GEMM, 8, 8, 8, 1_000_000, "many-sites"], SHIM | settings))
        trace = Path(f"{detail}.csv").read_bytes()
        size = len(trace) / trace.count(b"\ncall,")
        show(f"trace for a fingerprinted call, {detail}", [size] * 2, "150 bytes", 0, " bytes")


def mining(pairs):
    def miner_of(calls):
        settings = {"OPSCOPE_DETAIL": "full", "OPSCOPE_TRACE": f"{calls}.csv"}
        race(Run([GEMM, 8, 8, 8, calls, "many-sites"], SHIM | settings))
        os.sync()
        race(Run(["wc", "-l", f"{calls}.csv"]))  # into the page cache
        return Run([MINER, f"{calls}.csv"], threads=2)

    small = miner_of(3_000_000)
    duckdb = Run([PYTHON, HERE / "group_by.py", "3000000.csv"], threads=2)
    results, memory = [], []
    for _ in range(pairs):
        results.append(race(small, duckdb))
        memory.append(small.peak_bytes / int(duckdb.output.split()[-1]))
    show("mining 3 million calls", [ours for ours, _ in results], digits=2, unit=" s")
    show("  time over DuckDB's group-by", [ours / theirs for ours, theirs in results], 0.5, 2)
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
