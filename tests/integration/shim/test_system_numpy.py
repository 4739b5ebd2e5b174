"""The distribution's Python and numpy, which load BLAS where RTLD_NEXT cannot find it."""

import pytest

from harness import need_python
from host_checks import BLAS_NAMES, using_blas
from numpy_cases import NumpyCases, check_routines


@pytest.fixture
def python():
    return need_python("numpy")


class TestSystemNumpy(NumpyCases):
    pass


@pytest.mark.parametrize("blas", BLAS_NAMES)
def test_on_each_blas(python, blas):
    check_routines(python, env=using_blas(blas))
