"""The budget at full scale."""

from pathlib import Path

import pytest

from harness import mine, only_site, program, run_shimmed


def peak_kibibytes(workload, calls):
    return int(run_shimmed([program("known_answers"), workload, calls, "peak"]).stdout.split()[-1])


@pytest.mark.parametrize(("workload", "recur"), [("pool", 1), ("pool-from-halfway", 0.5)])
def test_trace_and_memory_stay_small(workload, recur):
    short_run = peak_kibibytes(workload, 1_000_000)
    assert peak_kibibytes(workload, 100_000_000) < short_run + 2 * 1024
    assert Path("trace.csv").stat().st_size < 100e6
    site = only_site(mine())
    assert (site["calls"], site["flops"]) == (100_000_000, 128 * 100_000_000)
    assert site["recur"] == pytest.approx(recur, abs=0.02)
