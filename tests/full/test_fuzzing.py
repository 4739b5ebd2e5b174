"""A short, seeded run of the libFuzzer target over every layout and dialect."""

import csv
import io
import os
import re
from pathlib import Path

from harness import BUILD, ROOT, need_command, run
from sample_inputs import csv_text, record_every_layout, write_hostile_trace

RUNS = 30_000
MOST_SEED_ROWS = 60


def build_target():
    folder = BUILD / "fuzz"
    settings = {
        "CMAKE_C_COMPILER": need_command("clang"),
        "CMAKE_C_FLAGS": "-fsanitize=fuzzer-no-link",
        "CMAKE_C_FLAGS_RELWITHDEBINFO": "-O1 -g",
        "OPSCOPE_SANITIZE": "address,undefined",
        "OPSCOPE_FUZZ": "ON",
    }
    run(["cmake", "-S", ROOT, "-B", folder, *(f"-D{key}={settings[key]}" for key in settings)])
    jobs = len(os.sched_getaffinity(0))
    run(["cmake", "--build", folder, "--target", "fuzz_readers", "-j", jobs], timeout=900)
    return folder / "tests" / "programs" / "fuzz_readers"


def write_seeds(corpus):
    corpus.mkdir()
    for name, path in record_every_layout(Path.cwd()).items():
        header, *rows = csv.reader(io.StringIO(path.read_text()))
        # Small seeds run quickly: a trace's first rounds, and a few elements of each tidy vector.
        rows = [row for row in rows if name != "tidy" or int(row[header.index("idx")]) < 2]
        rows = [header, *(rows[:MOST_SEED_ROWS] if name == "tidy" else rows[:14] + rows[14:][-1:])]
        (corpus / name).write_text(csv_text(rows))
        (corpus / f"{name}-joined").write_text(csv_text(rows[:8]) + csv_text(r[::-1] for r in rows))
        dialect = csv_text([["Title"], *rows], delimiter=";", lineterminator="\r\n")
        (corpus / f"{name}-utf-16").write_text(dialect, encoding="utf-16", newline="")
    write_hostile_trace()
    Path("trace.csv").rename(corpus / "hostile")


def test_the_readers_survive_fuzzing():
    write_seeds(Path("corpus"))
    options = [f"-runs={RUNS}", "-seed=1", "-max_len=16384", "-timeout=30", "-close_fd_mask=2"]
    result = run([build_target(), *options, "corpus"], timeout=900)
    assert re.search(rf"#{RUNS}\s+DONE", result.stderr)
