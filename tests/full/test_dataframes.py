"""pandas and DuckDB read a trace with no options, and their sums by site are exact."""

import json
import os

import pytest

from harness import cached_python, mine, need_command, run, run_shimmed
from host_checks import PRODUCT_FLOPS, host

READERS = {
    "pandas": """
import pandas
sums = pandas.read_csv("trace.csv").groupby("site")[["calls", "flops"]].sum().values
""",
    "duckdb": """
import duckdb
sums = duckdb.sql("select sum(calls), sum(flops) from 'trace.csv' group by site").fetchall()
""",
}
PRINT_SUMS = "print(sorted([int(calls), int(flops)] for calls, flops in sums if calls))"


def read_with(reader):
    result = run([cached_python(), "-c", READERS[reader] + PRINT_SUMS])
    assert result.stderr == ""
    return json.loads(result.stdout)


@pytest.mark.parametrize("reader", READERS)
@pytest.mark.parametrize("detail", ["counts", "auto"])
def test_a_short_trace(reader, detail):
    run_shimmed([host("processes"), "repeat", 7], env={"OPSCOPE_DETAIL": detail})
    assert read_with(reader) == [[7, 7 * PRODUCT_FLOPS]]


# Both guess each column's type, and DuckDB the quoting too, from the rows that come first.
@pytest.mark.parametrize("reader", READERS)
def test_a_long_trace_with_surprises_at_its_end(reader):
    env = {"OPSCOPE_RUN": os.getpid(), "OPSCOPE_DETAIL": "full"}
    run_shimmed([host("processes"), "distinct", 100_000], env=env)
    run_shimmed([host("labels"), "awkward_file", 'a,b "c"\nd'], env=env)
    run_shimmed([host("state"), "special_values"], env=env | {"OPSCOPE_SKETCH": "all"})
    expected = [[3, 3 * PRODUCT_FLOPS], [21, 21 * 2 * 40**3], [100_000, 100_000 * PRODUCT_FLOPS]]
    assert read_with(reader) == expected


def test_a_default_trace_whose_last_rows_are_of_another_kind():
    env = {"OPSCOPE_RUN": os.getpid()}
    for _ in range(5):
        run_shimmed([host("processes"), "distinct", 9000], env=env)
    for _ in range(2):
        run_shimmed(
            [host("interruptions"), "many_labels", 20], env=env | {"OPSCOPE_DETAIL": "counts"}
        )
    assert sum(calls for calls, _ in read_with("pandas")) == 5 * 9000 + 2 * 20 * 2000


@pytest.mark.parametrize("writer", ["write.csv", "write.csv2"])
def test_a_trace_that_went_through_r(writer):
    run_shimmed([host("processes"), "repeat", 7])
    run([need_command("Rscript"), "-e", f'{writer}(read.csv("trace.csv"), "saved.csv")'])
    assert mine("saved.csv") == mine("trace.csv")
