"""opscope.record(), opscope.cache() and python -m opscope."""

import json
import os

import pytest

from harness import mine, need_python, run, shim_environment
from package_support import PACKAGE, python, write


def test_a_block_has_its_own_calls_and_leaves_nothing_behind():
    result = python("""
        square(5)
        before = dict(os.environ)
        for times in 3, 0, 7:
            with opscope.record() as run:
                square(times)
            square(1)
            assert run.findings["complete"] and run.findings["calls"] == times
        assert [site["repeats"] for site in run.findings["sites"]] == [6]
        assert "Where the time went" in str(run)
        ranking = run.report("text", "--report=reuse")
        assert "job.py:7" in ranking and "out of the loop" in ranking
        assert dict(os.environ) == before
        assert "OPSCOPE" not in os.popen("env").read().replace("OPSCOPE_TEST", "")
        """)
    assert (result.stderr, os.listdir()) == ("", ["job.py"])


def test_a_library_that_is_loaded_inside_the_block():
    write(
        "job.py",
        prelude="import opscope\n",
        code="""
        with opscope.record("kept 100%.csv") as run:
            import numpy as np
            np.ones((9, 9)) @ np.ones((9, 9))
        """,
    )
    run([need_python("numpy"), "job.py"], env=PACKAGE)
    assert mine("kept 100%.csv")["calls"] == 1


def test_an_error_passes_through_and_the_calls_stay():
    python("""
        try:
            with opscope.record() as run:
                square(2)
                str(run)
        except opscope.Error as error:
            assert "until the block has ended" in str(error)
        else:
            raise SystemExit(1)
        assert run.findings["calls"] == 2
        """)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ('record("absent/trace.csv")', "cannot write"),
        ('record(detail="most")', "counts, auto or full"),
        ('cache(cache_size="much")', "takes a size"),
        ('cache("/dev/null/cache")', "cannot use the cache folder"),
    ],
)
def test_a_bad_argument_is_named(call, cause):
    result = python(f"with opscope.{call}:\n    print('ran')\n", check=False)
    assert cause in result.stderr.splitlines()[-1] and result.stdout == ""


def test_threads_that_are_older_than_the_block():
    python("""
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor(3) as pool:
            for _ in range(3):
                list(pool.map(square, [2] * 6))
                with opscope.record() as run:
                    list(pool.map(square, [2] * 6))
                assert run.findings["complete"] and run.findings["calls"] == 12
        """)


def test_blocks_come_and_go_while_threads_work():
    python("""
        import threading
        done = threading.Event()
        def work():
            while not done.is_set():
                assert np.allclose(np.linalg.inv(weights) @ weights, np.eye(60))
        threads = [threading.Thread(target=work) for _ in range(3)]
        [thread.start() for thread in threads]
        for turn in range(60):
            with opscope.cache(serve_all=True) if turn % 6 == 0 else opscope.record() as run:
                square(1)
        done.set()
        [thread.join() for thread in threads]
        assert run.findings["calls"] >= 1
        """)


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_the_workers_that_a_block_starts(method):
    python(f"""
        import multiprocessing
        def use_pool():
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                pool.map(square, [5] * 4)
        if __name__ == "__main__":
            use_pool()
            for _ in range(2):
                with opscope.record() as run:
                    use_pool()
                assert run.findings["complete"] and run.findings["calls"] == 20, run.findings
        """)


@pytest.mark.unsanitized
def test_a_thousand_blocks_take_no_more_memory_than_a_hundred():
    python("""
        def size_after(blocks):
            for _ in range(blocks):
                with opscope.record():
                    square(2)
            pages = int(open("/proc/self/statm").read().split()[1])
            return pages * os.sysconf("SC_PAGESIZE"), len(os.listdir("/proc/self/fd"))
        (before, descriptors), (after, later) = size_after(100), size_after(900)
        assert after - before < 4 << 20 and later == descriptors, (after - before, later)
        """)


def test_the_cache_serves_within_its_block_alone():
    python("""
        large = np.random.default_rng(1).random((200, 200))
        expected = large @ large
        for _ in range(2):
            with opscope.cache(serve_all=True) as cache:
                assert all((large @ large == expected).all() for _ in range(5))
            large @ large
            assert cache.served == 4 and "served 4 calls" in str(cache)
        """)
    assert os.listdir() == ["job.py"]


def test_a_folder_serves_a_later_block_and_the_two_kinds_nest():
    python("""
        with opscope.cache("kept", serve_all=True):
            square(1)
        with opscope.record() as run, opscope.cache(cache="kept", serve_all=True) as cache:
            square(2)
        assert cache.served == 2
        assert [(site["calls"], site["served"]) for site in run.findings["sites"]] == [(2, 2)]
        """)


def test_a_block_under_a_preload_is_missed_by_the_outer_trace_and_not_in_silence():
    python(
        """
        square(1)
        with opscope.record() as run:
            square(2)
        square(4)
        assert run.findings["calls"] == 2 and run.findings["complete"]
        """,
        env=shim_environment(),
    )
    report = mine()
    assert report["calls"] == 5 and "another trace" in report["notes"][0]


def test_python_dash_m():
    write("job.py", "import sys\nsquare(int(sys.argv[2]))\nsys.exit(3)\n")
    command = [need_python("numpy"), "-m", "opscope", "--format", "json", "job.py", "-o", 4]
    result = run(command, env=PACKAGE, check=False)
    assert (result.returncode, json.loads(result.stdout)["calls"]) == (3, 4)
    assert os.listdir() == ["job.py"]
