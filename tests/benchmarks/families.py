"""A drag with a family of six, against the same drag with one curve."""

import numpy as np

from priorscope_app.io.gallery import bundled
from priorscope_app.modes.registry import varied
from timing import table
from window_timing import show, slider_drag

SHARES = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
NOISES = [0.25, 0.5, 1, 2, 3, 4]
# The scene, the varied slider and its values, and the slider that is dragged.
CASES = [
    ("bernoulli-gaussian", "prior.share", SHARES, "noise"),
    ("bernoulli-gaussian", "noise", NOISES, "prior.share"),
    ("student-t", "prior.df", [1, 2, 3, 5, 10, 30], "noise"),
    ("laplace", "noise", NOISES, "prior.scale"),
    ("bernoulli-gaussian", "prior.share", SHARES, "probe.y"),
    ("bernoulli-gaussian", "prior.share", SHARES, "prior.share"),
    ("student-t", "noise", NOISES, "noise"),
]


def drag(scene, key):
    show(scene)
    return np.median(slider_drag(key, 0.4, 0.7, steps=30))


def rows():
    for name, key, values, dragged in CASES:
        alone = bundled(name)
        scenes = varied(alone, key, values), alone
        six, one = np.median([[drag(each, dragged) for each in scenes] for _ in range(3)], axis=0)
        yield name, key, dragged, six, one, six / one


if __name__ == "__main__":
    header = ["Scene", "Varied", "Dragged", "Six, ms", "One, ms", "Ratio"]
    table("A frame of a family of six at 1920 × 1080", header, rows())
