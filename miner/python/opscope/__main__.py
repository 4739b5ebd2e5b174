"""python -m opscope [OPTIONS] SCRIPT [ARGUMENTS...]: records a script, and prints the report."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from opscope._product import command


def main() -> int:
    parser = argparse.ArgumentParser("python -m opscope", allow_abbrev=False)
    parser.description = "Records a script or module, and prints the report."
    parser.add_argument("-o", "--output", metavar="FILE", help="keep the trace")
    parser.add_argument("--format", default="text", help="as for opscope-mine")
    parser.add_argument("--watch", action="store_true", help="look for results that are not read")
    parser.add_argument("-m", dest="is_module", action="store_true", help="SCRIPT is a module")
    parser.add_argument("script", metavar="SCRIPT")
    parser.add_argument("arguments", metavar="ARGUMENTS", nargs=argparse.REMAINDER)
    options = parser.parse_args()
    program = [sys.executable, *["-m"] * options.is_module, options.script, *options.arguments]
    # Ctrl-C ends the script, and what it has done is still reported.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    with tempfile.TemporaryDirectory(prefix="opscope-") as folder:
        trace = Path(options.output or Path(folder, "trace.csv"))
        recording = [command("record"), "-o", str(trace).replace("%", "%%")]
        quiet = {} if options.output else {"OPSCOPE_QUIET": "1"}
        status = subprocess.call(
            [*recording, *["--watch"] * options.watch, "--", *program], env=os.environ | quiet
        )
        if trace.exists():
            mined = subprocess.call([command("mine"), "--format", options.format, "--", trace])
            status = status or mined
    return 128 - status if status < 0 else status


if __name__ == "__main__":
    sys.exit(main())
