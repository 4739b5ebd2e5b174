"""The cluster recipe of docs/ci.md, on two ranks."""

import os
import re
from pathlib import Path

import pytest

from check_support import CANNOT_JUDGE, PRODUCT_FLOPS, REGRESSION, judge, save
from harness import BUILD, ROOT, mine, need_command, program, run

# Rank 0 makes 100 new products. Rank 1 makes the same 100, then the work in its arguments.
APP = f"""#!/bin/sh
[ "${{OMPI_COMM_WORLD_RANK:-$SLURM_PROCID}}" = 1 ] || set --
exec '{program("check_work")}' encode:100:100:1 "$@"
"""


def mpirun(command, env):
    launcher = [need_command("mpirun", "openmpi-bin"), "--allow-run-as-root", "--oversubscribe"]
    run([*launcher, "-np", "2", *command], env=env, check=False)


def like_srun(command, env):
    for rank in range(2):
        run(command, env=env | {"SLURM_STEP_ID": 0, "SLURM_PROCID": rank}, check=False)


def run_job(launch, *work):
    """Returns the summaries that the ranks left."""
    [recipe] = re.findall(r"```sh\n(#!/bin/sh\n.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)
    Path("reduce.sh").write_text(recipe)
    Path("app").write_text(APP)
    Path("app").chmod(0o755)
    local = Path("node-local").resolve()
    local.mkdir(exist_ok=True)
    env = {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}", "TMPDIR": local}
    launch(["sh", "reduce.sh", "./app", *work], env)
    assert not list(local.rglob("*.csv"))
    summaries = sorted(map(str, Path().rglob("*.csv")))
    assert summaries == ["summaries/0.csv", "summaries/1.csv"]
    return summaries


@pytest.mark.parametrize("launch", [mpirun, like_srun])
def test_each_rank_reduces_its_own_trace_and_only_summaries_are_gathered(launch):
    summaries = run_job(launch, "decode:50:5")
    report = mine(*summaries)
    assert (report["complete"], report["flops"]) == (True, 250 * PRODUCT_FLOPS)
    assert [(site["calls"], site["repeats"]) for site in report["sites"]] == [(50, 45), (200, 0)]
    baseline = save("baseline", *summaries)

    judge(baseline, *run_job(launch, "decode:50:5"))
    worse = judge(baseline, *run_job(launch, "decode:50:5", "score:25"), status=REGRESSION)
    assert worse["limits"]["max-flops-rise"]["found"] == pytest.approx(0.1)


def test_a_killed_rank_keeps_the_job_from_passing():
    baseline = save("baseline", *run_job(like_srun, "decode:50"))
    report = judge(baseline, *run_job(like_srun, "kill"), status=CANNOT_JUDGE)
    assert "no end marker" in report["problems"][0]
