"""Programs that waste most of their time, each with its remedy: remedies.py NAME [--fixed]"""

import sys

import numpy as np

FIXED = "--fixed" in sys.argv
generator = np.random.default_rng(1)


def time_steps():
    from scipy import linalg

    skew = np.triu(generator.normal(scale=1e-3, size=(400, 400)), 1)
    implicit, explicit = np.eye(400) - skew + skew.T, np.eye(400) + skew - skew.T
    field, factors = generator.random(400), linalg.lu_factor(implicit)
    for _ in range(1500):
        pushed = explicit @ field
        field = linalg.lu_solve(factors, pushed) if FIXED else np.linalg.solve(implicit, pushed)
    return field.sum()


def sampler():
    from scipy.stats import multivariate_normal

    lags = abs(np.subtract.outer(np.arange(150), np.arange(150)))
    covariance = 0.9**lags + 0.1 * np.eye(150)
    frozen, points = multivariate_normal(cov=covariance), generator.normal(size=(1500, 150))
    if FIXED:
        return sum(frozen.logpdf(point) for point in points)
    return sum(multivariate_normal.logpdf(point, cov=covariance) for point in points)


def exponential():
    from scipy.linalg import expm

    flows = generator.random((250, 250)) / 100
    np.fill_diagonal(flows, flows.diagonal() - flows.sum(axis=1))
    shares, transition = np.full(250, 1 / 250), expm(flows)
    for _ in range(300):
        shares = shares @ (transition if FIXED else expm(flows))
    return shares[0]


def duplicates():
    layer, total = generator.normal(size=(768, 768)), 0.0
    for _ in range(100):
        distinct = generator.normal(size=(50, 768))
        batch, copies = (distinct, 10) if FIXED else (np.tile(distinct, (10, 1)), 1)
        total += copies * (batch @ layer).sum()
    return total


if __name__ == "__main__":
    print(f"{globals()[sys.argv[1]]():.8g}")
