"""Writes the bundled regression examples, which are synthetic."""

import numpy as np

from priorscope_app.io.files import save_scene
from priorscope_app.scene.dataset import Dataset, Design, Study
from priorscope_app.scene.scene import regression_scene
from priorscope_resources import resource

rng = np.random.default_rng(4)


def write(name, X, weights, noise):
    y = 1 + X @ weights + noise * rng.normal(size=len(X))
    features = tuple(f"x{k + 1}" for k in range(X.shape[1]))
    data = Dataset((*features, "y"), np.round(np.column_stack([X, y]), 2))
    save_scene(
        regression_scene(Study(Design(data, "y", features))),
        resource("scenes", f"{name}.json"),
    )


def correlated(rows, columns, correlation):
    return np.sqrt(correlation) * rng.normal(size=(rows, 1)) + np.sqrt(1 - correlation) * rng.normal(
        size=(rows, columns)
    )


write("eight-features", correlated(30, 8, 0.7), np.array([1.2, -0.8, 0.6, 0.4, 0, 0, -0.3, 0.9]), 1.6)
write("collinear-pair", correlated(16, 2, 0.9), np.array([1.0, 0.6]), 1.4)
write("more-features-than-rows", correlated(20, 40, 0.3), rng.normal(size=40) / 2, 2)
