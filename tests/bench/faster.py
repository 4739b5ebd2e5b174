"""faster.py NAME: a program that repeats nothing, and that one of the faster ways suits."""

import sys

import numpy as np
import scipy.linalg

rng = np.random.default_rng(0)


def weighted_gram():
    x = rng.random((3000, 300))
    return sum((x.T @ np.diag(rng.random(3000)) @ x).trace() for _ in range(20))


def graph_walk():
    links = (rng.random((2500, 2500)) < 0.004) / 10
    state = rng.random((2500, 200))
    for _ in range(40):
        state = links @ state
    return state.sum()


def clusters():
    from sklearn.cluster import KMeans

    search = KMeans(8, n_init=3, init="random", max_iter=150, tol=0, random_state=0)
    return search.fit(rng.random((200_000, 10))).inertia_


def covariances():
    return (np.cov(rng.random((700, 800))) for _ in range(8))


def old_eigensolver():
    return sum(scipy.linalg.eigh(matrix, driver="ev")[0][-1] for matrix in covariances())


def general_eigensolver():
    return sum(np.linalg.eig(matrix)[0].real.max() for matrix in covariances())


def tall_svd():
    return sum(np.linalg.svd(rng.random((100_000, 50)), False)[1][0] for _ in range(10))


print(f"{globals()[sys.argv[1]]():.6g}")
