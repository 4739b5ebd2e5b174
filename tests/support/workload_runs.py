"""Running the workloads of workloads.py under the shim."""

import json

import workloads

from harness import SYSTEM_PYTHON, mine, only_site, run_shimmed, run_unharmed


def record(name, *, env=None, compare=False, **options):
    """Records a workload, with `compare` beside a plain run. Returns the report."""
    command = [SYSTEM_PYTHON, workloads.__file__, name, json.dumps(options)]
    (run_unharmed if compare else run_shimmed)(command, env=env)
    return mine()


def site_of(name, **options):
    """The report's one site."""
    return only_site(record(name, **options))


def truth_of(name, **options):
    """The true number of repeats and reusable share."""
    return workloads.true_reuse(workloads.products(name, **options))
