"""A real pool's schedule does not decide the verdict."""

import pytest

from check_support import REGRESSION, check, save
from harness import cached_python, run_shimmed
from host_checks import SCRIPTS


@pytest.mark.parametrize("detail", ["auto", "full"])
def test_a_grid_search_on_two_workers(detail):
    def search(*alphas):
        command = [cached_python(), SCRIPTS / "pools.py", "search", *alphas]
        run_shimmed(command, env={"OPSCOPE_DETAIL": detail})
        return "trace.csv"

    save("baseline.csv", search(1, 2, 3, 4, 5, 6))
    for _ in range(4):
        check("--max-reusable-rise", 0, "baseline.csv", search(1, 2, 3, 4, 5, 6))
    check("--max-reusable-rise", 0.5, "baseline.csv", search(1, 2, 3, 1, 1, 1), status=REGRESSION)
