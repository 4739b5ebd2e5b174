"""numba's compiled code calls BLAS through frames that no unwinder knows."""

import numba
import numpy as np


@numba.njit
def square(matrix):
    return matrix @ matrix


weights = np.random.default_rng(0).random((40, 40))
for _ in range(3):
    square(weights)  # site: first
square(weights + 1)  # site: second
