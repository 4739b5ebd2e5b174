"""Each supported CPython, with conda-forge's numpy."""

import pytest

from harness import cached_python
from numpy_cases import NumpyCases


@pytest.fixture(params=["3.10", "3.11", "3.12", "3.13", "3.14", "3.15", "3.14t"])
def python(request):
    return cached_python(f"py{request.param}")


class TestCPython(NumpyCases):
    pass
