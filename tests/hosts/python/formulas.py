"""Wasteful formulas and their look-alikes, each under its name as a label.

formulas.py TYPE ORDER [NAME...], as in: formulas.py float32 F order
"""

import ctypes
import sys

import numpy as np

SIDE = 96
generator = np.random.default_rng(5)
label = getattr(ctypes.CDLL(None), "opscope_label", len)


def laid_out(array):
    return np.asarray(array, dtype=sys.argv[1], order=sys.argv[2])


def noise(*shape):
    values = generator.normal(size=shape)
    return laid_out(
        values + 1j * generator.normal(size=shape) if "complex" in sys.argv[1] else values
    )


def but_for_one(matrix, row, column):
    matrix = laid_out(matrix)
    matrix[row, column] += 1
    return matrix


def steps_in_one_array(a, states):
    for step in range(len(states) - 1):
        states[step + 1] = a @ states[step] / 10


def applied_often(product):
    return [product @ noise(SIDE) for _ in range(SIDE // 4)]


WASTEFUL = {
    "order": lambda a, b, v: a @ b @ v,
    "order from the left": lambda a, b, v: v @ (a @ b),
    "order of four": lambda a, b, v: a @ b @ noise(SIDE, SIDE) @ noise(SIDE, 2),
    "order with a copy": lambda a, b, v: (a @ b).T.copy() @ v,
    "inverse": lambda a, b, v: np.linalg.inv(a) @ v,
    "symmetric": lambda a, b, v: a @ laid_out(a.T).copy(),
    "transposed": lambda a, b, v: a.T @ b + b.T @ a,
    "diagonal": lambda a, b, v: laid_out(np.diag(v)) @ b,
    "diagonal on the right": lambda a, b, v: b @ laid_out(np.diag(v) * -1),
    "identity": lambda a, b, v: laid_out(np.eye(SIDE)) @ b,
    "triangular": lambda a, b, v: laid_out(np.tril(a)) @ b,
    "triangular above": lambda a, b, v: b @ laid_out(np.triu(a)),
    "constant": lambda a, b, v: a @ np.full_like(b, 0.25),
    "zero": lambda a, b, v: a @ np.zeros_like(b),
    "batch": lambda a, b, v: [a @ row for row in np.ascontiguousarray(b)],
}
FINE = {
    "good order": lambda a, b, v: a @ (b @ v),
    "square chain": lambda a, b, v: a @ b @ noise(SIDE, SIDE),
    "product used often": lambda a, b, v: applied_often(a @ b),
    "product edited": lambda a, b, v: but_for_one(a @ b, 50, 7) @ v,
    "product also solved with": lambda a, b, v: (lambda p: (p @ v, np.linalg.solve(p, v)))(a @ b),
    "inverse used often": lambda a, b, v: applied_often(np.linalg.inv(a)),
    "inverse times a matrix": lambda a, b, v: np.linalg.inv(a) @ b,
    "solve": lambda a, b, v: np.linalg.solve(a, b) @ v,
    "syrk": lambda a, b, v: a @ a.T,
    "other order of factors": lambda a, b, v: a @ b + b @ a,
    "nearly symmetric": lambda a, b, v: a @ but_for_one(a.T.copy(), 95, 94),
    "nearly diagonal": lambda a, b, v: but_for_one(np.diag(v), 30, 71) @ b,
    "nearly triangular": lambda a, b, v: but_for_one(np.tril(a), 94, 95) @ b,
    "iteration": lambda a, b, v: [v := a @ v / 10 for _ in b],
    "steps in an empty array": lambda a, b, v: steps_in_one_array(a, laid_out([v] + [0 * v] * 60)),
    "steps in a filled array": lambda a, b, v: steps_in_one_array(a, b),
}

if __name__ == "__main__":
    for name in sys.argv[3:] or WASTEFUL | FINE:
        label(name.encode())
        for _ in range(5):
            (WASTEFUL | FINE)[name](noise(SIDE, SIDE), noise(SIDE, SIDE), noise(SIDE))
