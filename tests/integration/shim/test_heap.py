"""The host's heap and address space stay its own."""

import resource

import pytest

from cache_support import EVERYTHING, IN_FOLDER, VERIFYING, run_cached, totals
from harness import need_python, run, run_shimmed
from host_checks import host, using_lapack

# The sanitizers bring a heap of their own.
pytestmark = pytest.mark.unsanitized


@pytest.mark.parametrize(
    "settings", [EVERYTHING, IN_FOLDER, EVERYTHING | VERIFYING | {"OPSCOPE_ROUNDING": 1}]
)
@pytest.mark.parametrize(("lapack", "threads"), [("netlib", 1), ("openblas", 1), ("openblas", 2)])
def test_the_cache_moves_none_of_the_hosts_blocks(settings, lapack, threads):
    env = using_lapack(lapack) | {"OPENBLAS_NUM_THREADS": threads}
    done = run_cached([host("heap_layout")], settings, env)
    assert done.served + done.verified >= 18


def limited(kind, limit):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (limit, limit))}


@pytest.mark.parametrize("kind", [resource.RLIMIT_AS, resource.RLIMIT_DATA])
@pytest.mark.parametrize("settings", [EVERYTHING, {"OPSCOPE_DETAIL": "full"}])
def test_a_program_that_just_fits_its_limit_still_does(kind, settings):
    script = """if True:
        import sys, numpy as np
        rng = np.random.default_rng(0)
        for rows in [200] * 200 + [150_000] * 8:
            a, b = rng.random((rows, 200 if rows == 200 else 32)), rng.random((200, 200))
            for _ in range(2):
                a @ b[: a.shape[1], : a.shape[1]]
        del a
        status = dict(line.split(":") for line in open("/proc/self/status"))
        print(status["VmSize" if sys.argv[1] == "0" else "VmData"].split()[0])
        np.empty(int(sys.argv[2]), "u1")
    """
    command = [need_python("numpy"), "-c", script, int(kind != resource.RLIMIT_AS)]
    limit, margin = 1 << 30, 24 << 20
    used = int(run([*command, 0], **limited(kind, limit)).stdout) << 10
    run_shimmed([*command, limit - used - margin], env=settings, **limited(kind, limit))


def test_lines_need_little_memory_and_it_is_reported():
    script = """if True:
        import numpy as np
        rng = np.random.default_rng(0)
        rows, weights = rng.random((30_000, 500)), rng.random((500, 40))
        rows[::3] = rows[0]
        for _ in range(2):
            sums = (rows @ weights).sum(axis=1)
            assert np.allclose(sums, np.einsum("ij,j", rows, weights.sum(axis=1)))
            weights += 1
        print(*[line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line])
    """
    command = [need_python("numpy"), "-c", script]
    settings = EVERYTHING | {"OPSCOPE_ROUNDING": 1, "OPSCOPE_CACHE_SIZE": "1M"}
    plain, cached = run(command), run_shimmed(command, env=settings)
    added = (int(cached.stdout) - int(plain.stdout)) << 10
    assert totals(cached).in_part == 1
    assert added < 30_000 * 500 * 8 / 4
    assert totals(cached).most_bytes > added / 2
