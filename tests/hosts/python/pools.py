"""Work that is shared out to processes: pools.py fork|forkserver|spawn|search [ALPHA...]"""

import multiprocessing
import sys

import numpy as np

BASE = np.random.default_rng(3).random((48, 48))


def task(number):
    for step in range(100):
        (BASE * (1 + (number + step) % 25)) @ BASE


def search(alphas):
    from sklearn import datasets, linear_model, model_selection

    samples, targets = datasets.make_regression(600, 80, random_state=0)
    grid = {"alpha": [float(alpha) for alpha in alphas]}
    model_selection.GridSearchCV(linear_model.Ridge(), grid, n_jobs=2).fit(samples, targets)


if __name__ == "__main__":
    if sys.argv[1] == "search":
        search(sys.argv[2:])
    else:
        # 600 products, of which 25 are distinct.
        with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
            pool.map(task, range(6), chunksize=1)
