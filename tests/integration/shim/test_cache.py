"""The cache in memory: the same bits, what it keeps, and the host's safety."""

from pathlib import Path

import pytest

from cache_support import EVERYTHING, IN_FOLDER, VERIFYING, check_stale_outputs, run_cached, totals
from harness import (
    SYSTEM_LIBRARIES,
    SYSTEM_PYTHON,
    mine,
    need_file,
    need_python,
    only_site,
    run,
    run_shimmed,
    trace_rows,
)
from host_checks import SCRIPTS, blas_file, host, library, using_lapack

MEMORY = {"OPSCOPE_CACHE": "memory"}
RESULT_BYTES = 128 * 128 * 8


def scenario(name, argument="", settings=EVERYTHING, lapack="openblas"):
    return run_cached([host("cached"), name, argument], settings, env=using_lapack(lapack))


def clocked(name, argument, settings=MEMORY):
    """On a library whose clock counts FLOPs. A product is worth keeping at first sight there, and
    a factorization at second sight."""
    return run_cached([host("clocked"), name, argument], settings, env=using_lapack("openblas"))


@pytest.mark.parametrize(
    ("seed", "settings", "least_served"),
    [
        (1, EVERYTHING, 100),
        (2, EVERYTHING | {"OPSCOPE_CACHE_SIZE": "400K"}, 30),
        (3, EVERYTHING | {"OPSCOPE_CACHE_SIZE": "1", "OPSCOPE_CACHE": "folder"}, 100),
        (4, MEMORY, 1),
    ],
)
@pytest.mark.parametrize("kernels", [None, "Prescott"])
def test_random_calls_give_the_same_bits_flags_and_info(seed, settings, least_served, kernels):
    env = using_lapack("openblas") | {"OPENBLAS_NUM_THREADS": 2, "OPENBLAS_CORETYPE": kernels}
    done = run_cached([host("random_calls"), seed, 700], settings, env=env)
    assert done.served >= least_served
    assert not done.warnings


def test_random_calls_verify_on_netlib():
    done = run_cached(
        [host("random_calls"), 5, 400], EVERYTHING | VERIFYING, using_lapack("netlib")
    )
    assert (done.verified >= 50, done.different) == (True, 0)


@pytest.mark.parametrize("script", ["every_routine.py", "every_lapack_routine.py"])
def test_every_routine_and_spelling_is_served_and_stays_within_its_operands(script):
    lapacke = need_file(SYSTEM_LIBRARIES / "liblapacke.so.3", "liblapacke-dev")
    of_blas = script == "every_routine.py"
    exercise = ["guard_pages", blas_file("netlib")] if of_blas else ["spellings", lapacke]
    command, env = [SYSTEM_PYTHON, SCRIPTS / script, *exercise], using_lapack("netlib")
    plain = run(command, env=env)
    run_cached(command, IN_FOLDER, env, plain)
    done = run_cached(command, IN_FOLDER | VERIFYING, env, plain)
    assert (done.verified > 500, done.warnings) == (True, [])
    run_cached(command, IN_FOLDER | {"OPSCOPE_TRACE": "trace.csv"}, env, plain)
    # The condition estimators hit only where the work space is aligned as before.
    sites = [site for site in mine()["sites"] if not site["routine"].endswith("con")]
    assert sites and all(site["served"] == site["calls"] - site["idle_calls"] for site in sites)


def test_repeats_are_served_and_no_trace_is_written():
    assert scenario("cycle", 3).served == 27
    assert not list(Path().iterdir())


def test_nothing_is_served_without_the_variable():
    result = run_shimmed([host("cached"), "cycle", 3], env={"OPSCOPE_SERVE_ALL": 1})
    assert "served" not in result.stderr
    assert only_site(mine())["served"] == 0


def test_a_trace_counts_the_served_calls_once():
    scenario("cycle", 3, EVERYTHING | {"OPSCOPE_TRACE": "trace.csv"})
    report = mine()
    site = only_site(report)
    assert (site["calls"], site["repeats"], site["served"]) == (30, 27, 27)
    assert sum(int(row["calls"]) for row in trace_rows()) == 30
    assert report["complete"] and report["targets"][0]["cache_command"] is None


def test_kept_factors_serve_new_right_hand_sides():
    done = scenario("steps", 20)
    assert (done.served, done.in_part) == (19, 19)


@pytest.mark.parametrize(
    ("case", "least_served"),
    [
        ("new_right_hand_sides", 2 * 10),
        ("conjugated_real_numbers", 2),
        ("some_eigenvalues", 5 * 3),
    ],
)
def test_corners_give_the_same_bits(case, least_served):
    command = [need_python("numpy"), SCRIPTS / "corners.py", case, "libopenblas.so.0"]
    assert run_cached(command, EVERYTHING).served >= least_served


def test_work_space_that_lapack_reads_back_is_filled():
    command = [need_python("numpy"), SCRIPTS / "corners.py", "separation", "liblapack.so.3"]
    run_cached(command, EVERYTHING, using_lapack("netlib"))


@pytest.mark.parametrize("family", ["sygv", "sygvx", "sygst", "syevx", "ggev", "gelss"])
@pytest.mark.parametrize("lapack", ["netlib", "openblas"])
def test_what_a_call_does_not_write_stays_as_it_was(family, lapack):
    check_stale_outputs(family, "liblapack.so.3", env=using_lapack(lapack))


def test_lines_whose_probes_mislead_are_left_to_the_library():
    # The host prints whether the library got each call as it was made.
    assert clocked("alike", 20, MEMORY | {"OPSCOPE_ROUNDING": 1}).served == 0


def test_a_costly_result_is_kept_at_first_sight():
    # Until the first call has been timed, it is taken to be quick.
    assert clocked("cycle", 5).served == 5 * 9 - 1


def test_a_cheaper_result_is_kept_at_second_sight():
    done = clocked("steps", 20)
    assert (done.served, done.in_part) == (18, 18)


def test_a_site_that_has_repeated_keeps_new_results_at_first_sight():
    assert clocked("pairs", 30).served == 29


def test_it_stops_keeping_where_nothing_repeats():
    assert 256 * RESULT_BYTES < clocked("once_each", 400).most_bytes < 270 * RESULT_BYTES


def test_it_backs_off_where_what_it_keeps_never_comes_again():
    done = clocked("twice", 400)
    assert done.served == 0 and done.most_bytes < 400 * 48 * 48 * 8 / 2


def test_a_cycle_larger_than_the_cap_still_hits():
    done = clocked("cycle", 20, EVERYTHING | {"OPSCOPE_CACHE_SIZE": "1M"})
    # Seven results fit, and plain LRU would serve none.
    assert done.served == 7 * 9
    assert 7 * RESULT_BYTES < done.most_bytes <= 1 << 20


def test_results_that_no_longer_return_make_room():
    done = clocked("phases", 6, EVERYTHING | {"OPSCOPE_CACHE_SIZE": "1M"})
    assert done.served >= 6 * 9 + 6 * 12


@pytest.mark.threaded
def test_threads_share_results():
    # At worst each of the four computes all five at the same time.
    assert scenario("threads", lapack="netlib").served >= 4 * 5 * 5


@pytest.mark.threaded
def test_threads_with_a_cap_that_keeps_displacing():
    assert (
        scenario(
            "threads", settings=IN_FOLDER | {"OPSCOPE_CACHE_SIZE": "300K"}, lapack="netlib"
        ).served
        > 0
    )


@pytest.mark.unsanitized
def test_forked_children_inherit_results_and_a_thread_can_be_cancelled():
    first, *later = scenario("forks", lapack="netlib").served_by_process
    # A later child starts afresh if the other thread is in the store at that moment.
    assert (first, len(later)) == (3, 10 + 1)


@pytest.mark.unsanitized
def test_a_handler_may_leave_by_siglongjmp():
    assert not scenario("timeouts", lapack="netlib").warnings[1:]


@pytest.mark.unsanitized
def test_short_of_memory_it_just_forwards():
    assert scenario("crowded", lapack="netlib").served == 0


def test_a_library_that_takes_anothers_place_gets_none_of_its_results():
    plugins = [library(f"plugin_{name}") for name in ("netlib", "openblas")]
    steps = [f"{step}{plugin}" for plugin in plugins * 2 for step in "+-"]
    one_load = run_cached([host("loader"), steps[0]], EVERYTHING).served
    twice = run_cached([host("loader"), steps[0], steps[0]], EVERYTHING).served
    assert twice > 2 * one_load
    assert run_cached([host("loader"), *steps[:4]], EVERYTHING).served == 2 * one_load
    assert run_cached([host("loader"), *steps], EVERYTHING).served == 2 * twice


def test_numpy_warns_of_an_overflow_each_time():
    script = """if True:
        import numpy as np, warnings
        warnings.simplefilter("always")
        a = np.full((50, 50), 1e200)
        for _ in range(3):
            print((a @ a)[0, 0], (a @ (a * 0))[0, 0])
    """
    command = [need_python("numpy"), "-c", script]
    assert run(command).stderr.count("overflow encountered") == 3
    assert run_cached(command, EVERYTHING).served == 4


@pytest.mark.parametrize(("scale", "raised"), [(1e-200, 20), (1, 0)])
def test_reused_rows_raise_their_underflow_again(scale, raised):
    script = f"""if True:
        import numpy as np
        np.seterr(all="raise")
        random = np.random.default_rng(0).random
        x, w, raised = random((200, 128)), {scale} * random((128, 128)), 0
        x[100] *= {scale}
        for step in range(20):
            x[step] = random(128)
            try:
                x @ w
            except FloatingPointError:
                raised += 1
        assert raised == {raised}
    """
    command = [need_python("numpy"), "-c", script]
    done = run_cached(
        command, EVERYTHING | {"OPSCOPE_ROUNDING": 1}, env={"OPENBLAS_NUM_THREADS": 1}
    )
    assert done.served >= (0 if raised else 15)


@pytest.mark.parametrize("name", ["openblas", "netlib"])
def test_old_and_equal_lines_are_multiplied_once_within_rounding(name):
    command = [need_python("numpy"), SCRIPTS / "gemm_lines.py", blas_file(name)]
    plain, rounding = run(command), EVERYTHING | {"OPSCOPE_ROUNDING": 1}
    assert run_cached(command, EVERYTHING, plain=plain).served == 0
    served = run_cached(command, rounding, plain=plain)
    assert served.in_part == int(plain.stdout)
    # The products of the new lines, and the library's inner calls, may take a faster way.
    checked = run_cached(command, rounding | VERIFYING, plain=plain)
    assert checked.verified >= served.served and checked.different == 0


def test_a_bad_size_gets_one_warning():
    result = run_shimmed(
        [host("cached"), "cycle", 1], env=EVERYTHING | {"OPSCOPE_CACHE_SIZE": "lots"}
    )
    done = totals(result)
    assert done.served == 9
    assert done.warnings == [
        "opscope: OPSCOPE_CACHE_SIZE=lots is not a size such as 512M; using the default"
    ]
