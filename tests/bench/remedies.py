"""Programs that waste most of their time: remedies.py NAME [--fixed] [--workers]

--fixed applies the remedy by hand, where the waste is not inside scikit-learn.
"""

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


def pca_grid():
    from sklearn import datasets, decomposition, linear_model, model_selection, pipeline

    samples, labels = datasets.make_classification(2000, 600, n_informative=40, random_state=1)
    steps = decomposition.PCA(svd_solver="full"), linear_model.RidgeClassifier()
    choices = {"pca__n_components": [20, 40, 80], "ridgeclassifier__alpha": np.logspace(-2, 1, 4)}
    workers = 2 if "--workers" in sys.argv else None
    search = model_selection.GridSearchCV(
        pipeline.make_pipeline(*steps), choices, cv=3, n_jobs=workers
    )
    return search.fit(samples, labels).best_score_


def neighbours_grid():
    from sklearn import datasets, model_selection, neighbors

    samples, labels = datasets.make_classification(4500, 784, n_informative=40, random_state=1)
    choices = {"weights": ["uniform", "distance"], "n_neighbors": [1, 3, 5, 9, 15, 25]}
    search = model_selection.GridSearchCV(neighbors.KNeighborsClassifier(), choices, cv=3)
    return search.fit(samples, labels).best_score_


if __name__ == "__main__":
    print(f"{globals()[sys.argv[1]]():.8g}")
