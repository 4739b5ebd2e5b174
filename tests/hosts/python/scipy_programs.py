"""Ordinary uses of scipy and scikit-learn. The first argument names the one to run."""

import sys

import numpy as np

normal = np.random.default_rng(1).standard_normal


def both_libraries():
    """In the wheels, numpy and scipy each bring their own OpenBLAS, of different integer widths."""
    from scipy.linalg import blas

    a, b = np.asfortranarray(normal((16, 24))), np.asfortranarray(normal((24, 8)))
    for _ in range(3):
        first = a @ b  # site: numpy
        second = blas.dgemm(1, a, b)  # site: scipy
        third = blas.dgemv(1, a, b[:, 0], incx=-1)  # site: backwards
        print(first.sum().hex(), second.sum().hex(), third.sum().hex())


def decompositions():
    import scipy.linalg

    a = normal((200, 200))
    print(np.linalg.svd(a)[1][0].hex())  # site: numpy svd
    print(scipy.linalg.qr(a)[1][-1, -1].hex())  # site: scipy qr


def time_steps():
    matrix, state = np.eye(100) + 0.001 * normal((100, 100)), normal(100)
    for _ in range(150):
        state = np.linalg.solve(matrix, state)  # site: time step
    print(state.sum().hex())


def sampler():
    from scipy.stats import multivariate_normal

    times = np.linspace(0, 1, 50)
    covariance = np.exp(-abs(times[:, None] - times)) + np.eye(50)
    total = 0.0
    for _ in range(150):
        total += multivariate_normal.logpdf(normal(50), cov=covariance)  # site: density
    print(total.hex())


def pca_grid():
    from sklearn.decomposition import PCA
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import make_pipeline

    x, y = normal((300, 60)), normal(300)
    grid = {"pca__n_components": [5, 10, 20], "ridge__alpha": [0.01, 0.1, 1, 10]}
    search = GridSearchCV(make_pipeline(PCA(svd_solver="full"), Ridge()), grid, cv=3)
    print(search.fit(x, y).best_score_.hex())


def grid_search():
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import GridSearchCV

    x = normal((600, 100))
    y = x[:, 0] + normal(600)
    search = GridSearchCV(Ridge(), {"alpha": np.logspace(-2, 2, 20)}, cv=5)
    search.fit(x, y)  # site: grid search
    print(search.best_params_, search.best_score_.hex())


def clustering():
    """Its OpenMP workers reach dgemm through a tail call in scipy."""
    from sklearn.cluster import KMeans

    x = normal((2048, 16))
    print(KMeans(8, init=x[:8], n_init=1, max_iter=3, tol=0).fit(x).labels_.tolist())


def after_opencv():
    """OpenCV's wheel brings a third OpenBLAS, under the plain names."""
    import cv2

    print(cv2.gemm(normal((200, 200)), normal((200, 200)), 1, None, 0).sum().hex())  # site: opencv
    both_libraries()
    clustering()


def finite_differences():
    from scipy.optimize import minimize

    data, target = normal((8, 200)), normal((32, 200))

    def loss(weights):
        prediction = weights.reshape(32, 8) @ data  # site: loss
        return np.square(np.tanh(prediction) - target).mean()

    result = minimize(loss, normal(32 * 8), method="L-BFGS-B", options={"maxiter": 5})
    print(result.nfev, float(result.fun).hex())


if __name__ == "__main__":
    globals()[sys.argv[1]]()
