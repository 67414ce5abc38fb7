"""Scenes on disk. The engine reads the same files, and ignores `view`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from priorscope import InputError
from priorscope.arrays import numbers
from priorscope.charts import Observation
from priorscope.priors import prior_from_dict, refuse_unknown
from priorscope.scene_file import FIGURE_STARTS, TEX_START, VERSION, carries_scene, read_scene
from priorscope_app.io.atomic import write_atomically
from priorscope_app.io.records import from_json, to_json
from priorscope_app.scene.comparing import PLANE_RULE_NAMES, RULE_NAMES, WEIGHTED
from priorscope_app.scene.dataset import Study
from priorscope_app.scene.family import check_room
from priorscope_app.scene.problems import MatrixProblem, ScalarProblem, as_matrix
from priorscope_app.scene.scene import (
    DERIVATION,
    MOST_DRAWS,
    MOST_PANELS,
    Scene,
    View,
    is_showable,
    regression_scene,
)
from priorscope_resources import named

# White space, and what byte-order marks and UTF-16 put around it.
_BLANKS = b" \t\r\n\0\xef\xbb\xbf\xfe\xff"


def locate(name: str) -> Path:
    """A file, or else the bundled scene or lesson of that name."""
    path, bundled = Path(name), named("scenes") | named("lessons")
    if path.is_file() or (name not in bundled and (path.suffix or path.exists())):
        return path
    if name not in bundled:
        raise InputError(f"no such file, and no bundled scene; those are {', '.join(bundled)}")
    return bundled[name]


def is_figure(path: Path) -> bool:
    return _start(path).startswith(FIGURE_STARTS)


def is_document(path: Path) -> bool:
    """A scene, a lesson or a figure, as opposed to a table or a plain image."""
    start = _start(path)
    if start.startswith(b"\x89PNG"):
        return carries_scene(path)
    return path.suffix.lower() == ".json" or start.lstrip(_BLANKS).startswith(
        (b"{", b"%PDF", b"<?xml", b"<svg", TEX_START)
    )


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(64)


def missing_parts(scene: Scene) -> str:
    """A sentence on what a figure's scene lacks, if anything."""
    names = {"rows": "the table's rows", "rule": "the rule's table", "samples": "the samples"}
    missing = " and ".join(names[each] for each in scene.view.withheld)
    return missing and f"The figure was exported without {missing}; import the table again to see them."


def open_scene(path: Path) -> Scene:
    return scene_from_json(read_scene(path))


def save_scene(scene: Scene, path: Path) -> None:
    write_atomically(path, dumps(scene_to_json(scene)))


def check_view(view: View) -> None:
    for name, span in view.ranges.items():
        if not is_showable(name, span):
            raise InputError(f"view.ranges.{name} must be [low, high], with low clearly less than high")
    if not 1 <= len(view.panels) <= MOST_PANELS:
        raise InputError(f"view.panels must name 1 to {MOST_PANELS} panels")
    if not 1 <= view.draws <= MOST_DRAWS:
        raise InputError(f"view.draws must be 1 to {MOST_DRAWS:,}")
    if view.seed < 0:
        raise InputError("view.seed must not be negative")
    check_room(view.pins, view.family)
    for pin in view.pins:
        if not pin.problem.fresh_estimator().observation.is_scalar:
            raise InputError("a pin must hold a 1-D prior, and numbers for A and the noise")
    refuse_unknown("rule", view.overlays, RULE_NAMES | PLANE_RULE_NAMES, "view.overlays")
    refuse_unknown("rule", view.weights, WEIGHTED, "view.weights")
    if any(weight < 0 for weight in view.weights.values()):
        raise InputError("view.weights must not be negative")
    if view.question:
        view.question.checked()


def scene_from_json(data: dict[str, Any]) -> Scene:
    check_view(view := from_json(View, data.get("view", {}), "view"))
    if "regression" in data:
        scene = regression_scene(from_json(Study, data["regression"], "regression"))
        panels = scene.view.panels if view.panels == DERIVATION else view.panels
        return Scene(scene.problem, view).with_view(panels=panels)
    problem = _problem_from_json(data)
    dimension = np.atleast_2d(problem.A).shape[1]
    if any(len(sample) != dimension for sample in view.samples):
        raise InputError(f"view.samples must be rows of {dimension} numbers")
    return Scene(problem, view)


def _problem_from_json(data: dict[str, Any]) -> ScalarProblem | MatrixProblem:
    prior = None if data["prior"] is None else prior_from_dict(data["prior"])
    A = numbers("A", 1.0 if data.get("A") is None else data["A"], 0, 2)
    dimension = prior.dimension if prior else (A.shape[1] if A.ndim else 1)
    # A zero A is a state that the window can be in, so only the shape of A is checked here.
    noise_cov = Observation(
        np.ones(dimension), np.ones(A.shape), data.get("noise_std"), data.get("noise_cov")
    ).noise_cov
    if dimension == 1 and A.size == 1:
        return ScalarProblem(prior, float(data.get("noise_std") or np.sqrt(noise_cov.item())), A.item())
    if isinstance(data.get("noise_cov"), list):
        noise_cov = np.array(data["noise_cov"], float)
    return MatrixProblem(prior, as_matrix(noise_cov), as_matrix(A if A.ndim else A * np.eye(dimension)))


def scene_to_json(scene: Scene) -> dict[str, Any]:
    entries = {"version": VERSION, **scene.problem.entries(), "view": scene.view}
    return {key: to_json(value) for key, value in entries.items()}


def dumps(value: Any) -> bytes:
    """JSON with one key a line, and each list of plain values on a single line."""
    return b"".join([*_pieces(value, b"\n"), b"\n"])


def _pieces(value: Any, newline: bytes) -> Iterator[bytes]:
    """They are joined only once, since one may be a table of 128 MB."""
    is_dict, inner = isinstance(value, dict), newline + b"  "
    if not (value and (is_dict or (isinstance(value, list) and isinstance(value[0], dict | list)))):
        yield json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")
        return
    opening, closing = (b"{", b"}") if is_dict else (b"[", b"]")
    for index, each in enumerate(value):
        yield (b"," if index else opening) + inner
        if is_dict:
            yield from (*_pieces(each, inner), b": ")
        yield from _pieces(value[each] if is_dict else each, inner)
    yield newline + closing
