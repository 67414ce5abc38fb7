"""The command line at each limit of docs/formats.md, in a fresh process. Give names to run only those."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from timing import now, python, table

rng = np.random.default_rng(0)


def saved(document):
    Path("scene.json").write_text(json.dumps({"version": 1} | document))
    return "scene.json"


def exported(prior, noise=0.3, **view):
    return [["export", saved({"prior": prior, "noise_std": noise, "view": view}), "-o", "figure.pdf"]]


def mixture(components):
    return {
        "kind": "mixture",
        "weights": rng.uniform(0.1, 1, len(components)).tolist(),
        "components": components,
    }


def atoms(*shape):
    points, weights = rng.normal(0, 2, shape), rng.uniform(0.1, 1, shape[0])
    return exported({"kind": "atoms", "points": points.tolist(), "weights": weights.tolist()})


def knots():
    z = np.linspace(-5, 5, 100_000)
    density = (1.2 + np.sin(2 * z)) * rng.uniform(0.9, 1.1, len(z))
    return exported({"kind": "drawn", "z": z.tolist(), "density": density.tolist()})


def log_knots():
    z = np.linspace(-5, 5, 1000)
    return exported({"kind": "log_linear", "z": z.tolist(), "log_height": (np.sin(2 * z) - abs(z)).tolist()})


def components(kind, place, width):
    pairs = zip(rng.normal(0, 2, 5000), rng.uniform(0.05, 0.5, 5000), strict=True)
    return exported(mixture([{"kind": kind, place: at, width: size} for at, size in pairs]))


def plane_gaussians():
    factors = rng.normal(0, 0.2, (5000, 2, 2))
    pairs = zip(rng.normal(0, 2, (5000, 2)), factors @ factors.mT + 0.002 * np.eye(2), strict=True)
    return exported(mixture([{"kind": "gaussian", "mean": m.tolist(), "cov": c.tolist()} for m, c in pairs]))


def gaps(prior):
    ends = np.sort(rng.uniform(-5, 5, 4000)).reshape(-1, 2)
    return exported({"kind": "cut", "prior": prior, "gaps": ends.tolist()})


def nesting():
    prior = {"kind": "laplace", "scale": 1}
    for level in range(31):
        kind = ("laplace", "horseshoe", "exponential")[level % 3]
        prior = mixture([prior, {"kind": kind, "loc": rng.normal(0, 2), "scale": rng.uniform(0.3, 1)}])
    return exported(prior)


def painting():
    x, y = np.meshgrid(*[np.linspace(-4, 4, 1024)] * 2)
    weights = np.maximum(np.sin(2 * x) * np.cos(y + x) + 0.3, 0) * rng.uniform(0.5, 1, x.shape)
    return exported({"kind": "painted", "origin": [-4, -4], "spacing": 1 / 128, "weights": weights.tolist()})


def formula():
    bumps = (f"exp(-{k % 5 + 1}*(z-{k / 3:.2f})^2)" for k in range(26))
    return exported({"kind": "formula", "expression": "+".join(bumps).ljust(500)})


def width(dimension, ratio):
    parts = [
        {"kind": "gaussian", "mean": [at] * dimension, "cov": np.eye(dimension).tolist()} for at in (-2, 2)
    ]
    line = mixture([{"kind": "laplace", "loc": at, "scale": 1} for at in (-2, 2)])
    return exported(line if dimension == 1 else mixture(parts), 25 / ratio)


def family():
    from priorscope_app.modes.line.panels.catalogue import PANELS

    pins = [
        {"name": "", "problem": {"prior": {"kind": "student_t", "df": df, "scale": 1}, "noise": 1}}
        for df in (1, 2, 4, 8)
    ]
    varied = {"slider": "noise", "values": [0.2, 0.5, 1.5, 2]}
    prior = {"kind": "bernoulli_laplace", "share": 0.2, "scale": 2}
    return exported(prior, 1, panels=list(PANELS)[:16], pins=pins, family=varied, probe=[2], draws=100_000)


def lesson(suffix):
    text = (r"Watch $\psi(y) = \frac{y}{1 + \sigma^2}$ as the noise grows, and say why it flattens. " * 20)[
        :1200
    ]
    scenes = ({"prior": {"kind": "laplace", "scale": 1 + k / 100}, "noise_std": 1} for k in range(500))
    steps = [{"title": "A step", "text": text.rpartition(".")[0], "scene": scene} for scene in scenes]
    return [["export", saved({"title": "A course", "steps": steps}), "-o", f"lesson.{suffix}"]]


def regression(rows, features):
    values = rng.normal(size=(rows, features + 1))
    values[:, 0] += values[:, 1:6].sum(axis=1)
    header = ",".join(["y", *(f"x{k}" for k in range(features))])
    np.savetxt("table.csv", values, "%.12g", ",", header=header, comments="")
    return [
        ["regress", "table.csv", "--target", "y", "-o", "scene.json"],
        ["export", "scene.json", "-o", "figure.pdf"],
    ]


def image_read():
    from PIL import Image

    Image.radial_gradient("L").resize((10_000, 8000)).convert("RGBA").save("image.png", compress_level=1)
    return [["fit", "image.png", "-o", "scene.json"], ["export", "scene.json", "-o", "figure.pdf"]]


def image_written(scene):
    return [["export", scene, "-o", "figure.png", "--width", "16in", "--height", "10.8in", "--dpi", "1200"]]


CASES = {
    "atoms": partial(atoms, 100_000),
    "knots": knots,
    "log-knots": log_knots,
    "gaussians": partial(components, "gaussian", "mean", "std"),
    "laplaces": partial(components, "laplace", "loc", "scale"),
    "gaps": partial(gaps, {"kind": "gaussian", "std": 2}),
    "gaps-in-student-t": partial(gaps, {"kind": "student_t", "df": 3, "scale": 1}),
    "nesting": nesting,
    "formula": formula,
    "width": partial(width, 1, 1e12),
    "width-2d": partial(width, 2, 1e8),
    "atoms-2d": partial(atoms, 100_000, 2),
    "gaussians-2d": plane_gaussians,
    "painting": painting,
    "family": family,
    "handout": partial(lesson, "pdf"),
    "web-page": partial(lesson, "html"),
    "rows": partial(regression, 1_000_000, 11),
    "features": partial(regression, 599, 20_000),
    "square-table": partial(regression, 3460, 3460),
    "image-read": image_read,
    "image-written": partial(image_written, "laplace"),
    "image-written-2d": partial(image_written, "three-clusters"),
}


def measured(words):
    """Seconds, and the peak in MB."""
    start = now()
    command = subprocess.Popen([sys.executable, "-m", "priorscope_app", *words], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(command.pid, 0)
    return (now() - start, usage.ru_maxrss / 1024) if status == 0 else ("failed", "")


def rows(names):
    for name in names:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            # A child's peak starts from its parent's, so another process writes the files.
            for words in json.loads(python(__file__, "--write", name)):
                yield name, words[0], *measured(words)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--write", name]:
            print(json.dumps(CASES[name]()))
        case names:
            table("At the limits", ["Case", "Command", "Seconds", "Peak MB"], rows(names or CASES))
