"""A scene as a short script that rebuilds its estimator, and draws what the window shows."""

import dataclasses
import textwrap
from collections.abc import Iterator

import numpy as np

from priorscope import Prior
from priorscope.scene_file import VERSION
from priorscope_app.export.page import Page
from priorscope_app.io.records import to_json
from priorscope_app.modes.mode import Recipe
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.scene import Scene

_NOT_PASSED = ("panels", "maximised", "ranges", "h", "figure")


def script(scene: Scene) -> str:
    recipe = MODES[scene.mode].recipe(scene)
    body = [f"# {recipe.remark}"] * bool(recipe.remark) + [*map(_wrapped, _statements(scene, recipe))]
    imports, ending = ["import priorscope as ps", "import priorscope_app"], 'if __name__ == "__main__":'
    return "\n".join([*imports, "", *body, "", *_drawing(scene), ending, "    figure.show()", ""])


def _statements(scene: Scene, recipe: Recipe) -> Iterator[str]:
    if recipe.fit:
        yield f"model = ps.Regression({_keywords(recipe.arguments | {'y': recipe.y})})"
        yield f"fit = model.fit({_keywords(recipe.fit)})"
        yield 'print(fit.bayes.coefficients, "exact" if fit.is_exact else "approximate")'
        return
    yield f"prior = {_written(scene.problem.estimator().prior)}"
    yield f"est = ps.Estimator(prior, {_keywords(recipe.arguments)})"
    yield f"y = {_written(recipe.y)}"
    yield "print(est.psi(y))"


def _keywords(arguments: dict[str, object]) -> str:
    return ", ".join(f"{name}={_written(value)}" for name, value in arguments.items())


def _drawing(scene: Scene) -> Iterator[str]:
    """Of `est`, which the user may go on to change. A regression's panels need its rows instead."""
    view, needs_rows = scene.view, "regression" in scene.problem.entries()
    if needs_rows:
        yield _wrapped(f"scene = {_written(to_json({'version': VERSION, **scene.problem.entries()}))}")
    ranges = {
        name: [float(f"{axis.read(end):.12g}") for end in axis.span]
        for name, (_, axis) in Page(scene, FigureSettings()).axes.items()
        if name in view.ranges
    }
    options = {"panels": view.shown, "ranges": ranges}
    options |= {key: value for key, value in to_json(view).items() if key not in _NOT_PASSED}
    A = None if needs_rows else scene.problem.estimator().observation.A
    if A is not None and np.linalg.matrix_rank(A) < A.shape[1]:
        options["h"] = view.h
    yield "figure = priorscope_app.figure("
    yield "    scene," if needs_rows else "    est,"
    yield from (f"    {_wrapped(f'{key}={_written(value)},')}" for key, value in options.items() if value)
    yield ")"


def _written(value: object) -> str:
    if isinstance(value, Prior):
        given = (
            each.name
            for each in dataclasses.fields(value)
            if not _is_default(getattr(value, each.name), each.default)
        )
        arguments = ", ".join(f"{name}={_written(getattr(value, name))}" for name in given)
        return f"ps.{type(value).__name__}({arguments})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_written(key)}: {_written(each)}" for key, each in value.items()) + "}"
    if isinstance(value, float) and not np.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, tuple | list | np.ndarray):
        return f"[{', '.join(map(_written, value.tolist() if isinstance(value, np.ndarray) else value))}]"
    # Spaces inside text are escaped, so that lines can be broken at any other.
    return ascii(value).replace(" ", r"\x20") if isinstance(value, str) else repr(value).removesuffix(".0")


def _is_default(value: object, default: object) -> bool:
    return not isinstance(value, np.ndarray) and value == default


def _wrapped(statement: str) -> str:
    return textwrap.fill(
        statement, 100, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )
