"""A scikit-learn grid search of a few seconds."""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV

random = np.random.default_rng(0)
features, targets = random.normal(size=(3000, 300)), random.normal(size=3000)
search = GridSearchCV(Ridge(), {"alpha": np.logspace(-2, 2, 30)}, cv=5)
print(search.fit(features, targets).best_params_)
