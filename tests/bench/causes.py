"""The seconds that the report says a cause's remedy saves, over those that it does."""

import json
import statistics
import subprocess
import sys
import time

from figures import BUILD, HERE, MINER, PYTHON, show

sys.path.append(str(HERE.parent / "support"))

from slow_cases import KINDS, SCRIPT, targets_of


def seconds_of(*command):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def causes(pairs):
    """In whole runs with the libraries' own threads. Each claim is set against its own run."""
    for name, kind in KINDS.items():
        recorded = [BUILD / "bin/opscope-record", PYTHON, SCRIPT, name]
        mended = statistics.median(seconds_of(*recorded, "--mended") for _ in range(pairs))
        ratios = []
        for _ in range(pairs):
            gain = seconds_of(*recorded) - mended
            report = json.loads(subprocess.check_output([MINER, "--format", "json"]))
            ratios.append(sum(target["seconds"] for target in targets_of(report, kind)) / gain)
        show(f"{name} ({kind}): claimed over gained", ratios, "0.5 to 2", 2)
