"""Causes that lie in a program's surroundings. A test cannot choose the machine's load, so these
traces are written here: 10 s, of which 100 products of order 1,000 take `seconds`, on cores that do
40 GFLOP/s. On one core, a tuned library would take about 6 s for them."""

from urllib.parse import quote

import pytest
from pytest import approx

from harness import mine, run, tool
from sample_inputs import BEGAN, SECOND, TRACE_HEADER, csv_text
from slow_cases import CAUSES

COLUMNS = [*TRACE_HEADER.split(","), "start", "drawn", "equal_rows", "equal_columns"]
OPENBLAS = "vendor=OpenBLAS kernels=Zen"


def process_rows(
    number, *, seconds, threads, busy, waiting, idle, machine, libraries, order, tasks
):
    yield {"kind": "process", "detail": f"format=1.2 run=1 began={BEGAN} host=h pid={number}"}
    yield {"kind": "machine", "detail": f"vectors=3 mflops=40000 mhz=3000 {machine}"}
    tasks = tasks or 1 + len(libraries) * (threads - 1)
    yield {"kind": "clock", "thread": 1, "start": 1, "detail": f"threads={tasks} idle={SECOND}"}
    for site, library in enumerate(libraries, 1):
        yield {"kind": "library", "id": site, "detail": f"blas=/l/{site}.so {library}"}
        frame = f"function=main file={quote('app.c')} line={site} module=app"
        detail = f"library={site} threads={threads} routine=dgemm {frame}"
        yield {"kind": "site", "id": site, "detail": detail}
        calls = 100 * (1000 // order) ** 3 // len(libraries)
        yield {
            **{"kind": "count", "thread": 1, "id": site, "m": order, "k": order, "n": order},
            **{"calls": calls, "flops": calls * 2 * order**3},
            "ns": int(seconds * SECOND / len(libraries)),
        }
    running = int(10 * SECOND * busy)
    all_threads = f"all_running={running} all_delayed={int(running * waiting / (1 - waiting))}"
    detail = (
        f"running={10 * SECOND} threads={tasks} {all_threads} idle={int((1 + 10 * idle) * SECOND)}"
    )
    yield {"kind": "clock", "thread": 1, "start": 10 * SECOND, "detail": detail}
    yield {"kind": "end", "start": 10 * SECOND}


def cause(processes=1, **changes):
    """The one cause of this trace, or None."""
    usual = {"seconds": 9.5, "threads": 4, "busy": 4, "waiting": 0.4, "idle": 0, "order": 1000}
    usual |= {"machine": "processors=4", "libraries": [OPENBLAS], "tasks": None}
    rows = [
        {"process": number, "calls": 0, "flops": 0, "ns": 0} | row
        for number in range(1, processes + 1)
        for row in process_rows(number, **usual | changes)
    ]
    with open("trace.csv", "w") as file:
        file.write(csv_text([COLUMNS, *([row.get(name, "") for name in COLUMNS] for row in rows)]))
    found = [target for target in mine(with_threads=True)["targets"] if target["kind"] in CAUSES]
    assert len(found) <= 1
    return found[0] if found else None


FASTER = "processors=4 mflops=200000"


@pytest.mark.parametrize(
    ("changes", "remedy"),
    [
        ({"libraries": [OPENBLAS] * 2}, "OPENBLAS_THREAD_TIMEOUT=4"),
        ({"processes": 4, "busy": 1}, "4 processes each run BLAS on 4 threads"),
        ({"processes": 2, "busy": 2}, "OPENBLAS_NUM_THREADS=2"),
        ({"threads": 16}, "OPENBLAS_NUM_THREADS=4"),
        ({"threads": 16, "libraries": ["vendor=MKL"]}, "MKL_NUM_THREADS=4"),
        ({"threads": 16, "libraries": [f"{OPENBLAS} openmp=1"]}, "OMP_NUM_THREADS=4"),
        ({"machine": f"{FASTER} quota=2000", "busy": 2}, "quota of 2 processors"),
        ({"tasks": 9}, "The program has 9 threads"),
    ],
)
def test_threads_that_wait_get_the_setting_for_their_cause(changes, remedy):
    target = cause(**{"machine": FASTER} | changes)
    assert (target["kind"], target["condition"]) == ("threads", None) and remedy in target["advice"]
    assert 5 < target["seconds"] < 9.5
    assert cause(**{"machine": FASTER} | changes | {"waiting": 0.05}) is None


def test_waiting_is_no_cause_where_one_thread_would_be_no_faster():
    assert cause(threads=16, seconds=6) is None


def test_other_programs_load_is_a_condition_and_is_not_told_twice():
    target = cause(machine=FASTER, busy=1.5)
    assert "so busy" in target["condition"] and "OPENBLAS_NUM_THREADS=1" in target["advice"]
    assert "The machine was busy" not in run([tool("opscope-mine")]).stdout


ALONE = {"threads": 1, "busy": 1, "waiting": 0, "idle": 3, "seconds": 6.5}


def test_one_thread_beside_idle_cores():
    target = cause(**ALONE)
    assert target["kind"] == "threads" and "OPENBLAS_NUM_THREADS=4" in target["advice"]
    assert 6.5 / 2 < target["seconds"] < 6.5 * 3 / 4


@pytest.mark.parametrize(
    "change",
    [
        {"idle": 0.3},
        {"order": 100},
        {"machine": "processors=1"},
        {"machine": "processors=2 smt=1"},
        {"machine": "processors=4 quota=1000"},
        {"processes": 2},
        {"busy": 3},
    ],
    ids=str,
)
def test_one_thread_is_right_where_more_would_gain_nothing(change):
    assert cause(**ALONE | change) is None


def test_old_kernels_save_what_the_processors_own_would():
    old = {"libraries": ["vendor=OpenBLAS kernels=Nehalem"], "idle": 0}
    fast = {"machine": "processors=4 mflops=100000", "seconds": 9}
    target = cause(**ALONE | old | fast)
    assert target["kind"] == "library" and "OPENBLAS_CORETYPE=Haswell" in target["advice"]
    assert target["seconds"] == approx(9 - 200 / 100, rel=0.2)
    assert cause(**ALONE | old) is None
    assert cause(**ALONE | fast | {"idle": 0}) is None
