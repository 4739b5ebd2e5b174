"""An ordinary scikit-learn grid search, for scripts/demo."""

from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

x, y = make_classification(1500, 400, n_informative=40, random_state=0)
model = make_pipeline(PCA(svd_solver="full"), RidgeClassifier())
grid = {"pca__n_components": [20, 40, 80], "ridgeclassifier__alpha": [0.01, 0.1, 1, 10]}
search = GridSearchCV(model, grid, cv=3).fit(x, y)
print(search.best_params_, search.best_score_)
