"""Each supported CPython, with conda-forge's numpy."""

import pytest

from harness import cached_python, run, tool
from host_checks import places
from numpy_cases import NumpyCases, check_routines, run_program


@pytest.fixture(params=["3.10", "3.11", "3.12", "3.13", "3.14"])
def python(request):
    return cached_python(f"py{request.param}")


class TestCPython(NumpyCases):
    pass


def test_a_free_threaded_build_gets_native_frames_and_a_note():
    python = cached_python("py3.14t")
    check_routines(python)
    report = run_program(python, "lines")
    assert "free-threaded" in run([tool("opscope-mine")]).stdout
    assert report["calls"] == 1 + 2 + 3 + 4 + 300 + 1 + 6
    assert not any(file.endswith(".py") for site in report["sites"] for file, _ in places(site))
