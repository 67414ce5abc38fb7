"""A scene as a short script that rebuilds its estimator."""

import dataclasses
import textwrap

import numpy as np

from priorscope import Prior
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.scene import Scene


def script(scene: Scene) -> str:
    prior, (arguments, y, remark) = scene.problem.estimator().prior, MODES[scene.mode].recipe(scene)
    given = ", ".join(f"{name}={_written(value)}" for name, value in arguments.items())
    statements = [f"prior = {_written(prior)}", f"est = ps.Estimator(prior, {given})", f"y = {_written(y)}"]
    body = [f"# {remark}"] * bool(remark) + [*map(_wrapped, statements), "print(est.psi(y))"]
    return "\n".join(["import priorscope as ps", "", *body, ""])


def _written(value: object) -> str:
    if isinstance(value, Prior):
        given = (
            each.name
            for each in dataclasses.fields(value)
            if not _is_default(getattr(value, each.name), each.default)
        )
        arguments = ", ".join(f"{name}={_written(getattr(value, name))}" for name in given)
        return f"ps.{type(value).__name__}({arguments})"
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
