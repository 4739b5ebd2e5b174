"""However threads, forks and blocks follow each other, results stay and every call is counted."""

import pytest

from cache_support import EVERYTHING
from harness import mine, need_python, run, run_shimmed
from host_checks import FULL_DETAIL, SCRIPTS
from package_support import PACKAGE

# A fork can leave the sanitizers' allocators locked.
pytestmark = pytest.mark.unsanitized


@pytest.mark.parametrize("seed", range(6))
def test_a_random_life(seed):
    command = [need_python("numpy"), SCRIPTS / "lives.py", seed]
    *digests, calls = run([*command, "plain"], env=PACKAGE).stdout.splitlines()
    for settings in {}, FULL_DETAIL, EVERYTHING | {"OPSCOPE_TRACE": "trace.csv"}:
        shimmed = run_shimmed([*command, "plain"], env=PACKAGE | settings)
        assert shimmed.stdout.splitlines() == [*digests, calls]
        report = mine()
        assert (report["calls"], report["complete"]) == (int(calls), True)
    assert run([*command, "blocks"], env=PACKAGE).stdout.splitlines() == [*digests, calls]
