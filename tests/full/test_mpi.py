"""The HPC Challenge benchmark on two ranks under Open MPI."""

import re
from pathlib import Path

import pytest

from harness import mine, need_command, run, run_shimmed, tool
from host_checks import using_blas

ORDER = 256

# hpcc reads one setting from the start of each line, after two lines of title.
SETTINGS = f"""opscope test
HPL of order {ORDER} in blocks of 32, on 1 x 2 ranks
HPL.out
8
1
{ORDER}
1
32
0
1
1
2
16.0
""" + "\n".join(
    map(str, [1, 2, 1, 4, 1, 2, 1, 1, 1, 1, 1, 1, 2, 64, 0, 0, 1, 8, "#", 0, 1, 0, 1, ""])
)

# Its report is mostly timings; these are the results of its arithmetic.
RESULTS = re.compile(r"(?m)^(Success|DGEMM_N|HPL_RnormI|HPL_Xnorm1|PTRANS_residual)=(.*)$")


def launch(runner, *wrapper):
    Path("hpccinf.txt").write_text(SETTINGS)
    mpirun = [need_command("mpirun.openmpi", "openmpi-bin"), "--allow-run-as-root", "-n", 2]
    options = ["--oversubscribe", "--mca", "btl", "self,vader", "--mca", "mpi_yield_when_idle", 1]
    runner([*mpirun, *options, *wrapper, need_command("hpcc")], env=using_blas("openblas"))
    results = dict(RESULTS.findall(Path("hpccoutf.txt").read_text()))
    Path("hpccoutf.txt").unlink()
    return results


@pytest.mark.parametrize("how", ["preloading mpirun", "recording each rank"])
def test_hpcc(how):
    plain = launch(run)
    assert plain["Success"] == "1"
    shimmed = (
        launch(run_shimmed) if how == "preloading mpirun" else launch(run, tool("opscope-record"))
    )
    assert shimmed == plain

    files = sorted(str(path) for path in Path().glob("trace*"))
    assert files == ["trace.0.csv", "trace.1.csv"]
    merged, ranks = mine(*files), [mine(file) for file in files]
    assert merged["complete"]
    assert merged["calls"] == sum(rank["calls"] for rank in ranks)
    assert len(merged["sites"]) < sum(len(rank["sites"]) for rank in ranks)

    # The DGEMM test runs once on every rank, and once more on a single one.
    n = int(plain["DGEMM_N"])
    square = [
        s for s in merged["shapes"] if (s["routine"], s["m"], s["k"], s["n"]) == ("dgemm", n, n, n)
    ]
    assert [(shape["calls"], shape["flops"]) for shape in square] == [(3, 3 * 2 * n**3)]
    assert "dtrsm" in {site["routine"] for site in merged["sites"]}
