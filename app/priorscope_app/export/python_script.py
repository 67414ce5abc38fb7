"""A scene as a short script that rebuilds its estimator."""

import dataclasses
import textwrap

import numpy as np

from priorscope import Estimator, Prior
from priorscope_app.modes.line import controls as line_controls
from priorscope_app.modes.plane import edits as plane_edits
from priorscope_app.scene.scene import Scene


def script(scene: Scene) -> str:
    estimator, y = _estimator_and_probe(scene)
    problem = scene.problem
    if scene.regression:
        noise = f"noise_std={scene.regression.fit().noise_std!r}, A={estimator.observation.A.tolist()}"
    elif isinstance(problem.noise, tuple):
        noise = f"noise_cov={_written(problem.noise)}, A={_written(problem.A)}"
    else:
        noise = f"noise_std={problem.noise!r}" + (f", A={problem.A!r}" if problem.A != 1 else "")
    statements = [
        f"prior = {_written(estimator.prior)}",
        f"est = ps.Estimator(prior, {noise})",
        f"y = {_written(y)}",
    ]
    remark = ["# The rows are reduced to R and Qᵀy of a QR factorisation, which gives the same posterior."]
    return "\n".join(
        [
            "import priorscope as ps",
            "",
            *remark * bool(scene.regression),
            *map(_wrapped, statements),
            "print(est.psi(y))",
            "",
        ]
    )


def _estimator_and_probe(scene: Scene) -> tuple[Estimator, object]:
    if study := scene.regression:
        model = study.design.model()
        return model.estimator(study.fit()), model.reduced_y
    return scene.problem.estimator(), (line_controls if scene.mode == "1-D" else plane_edits).probe_of(scene)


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
