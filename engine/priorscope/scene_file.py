"""Reading scene files: JSON that holds data only."""

import json
import os
from pathlib import Path
from typing import Any

from priorscope.errors import InputError
from priorscope.estimator import Estimator
from priorscope.priors.catalogue import prior_from_dict, refuse_unknown

VERSION = 1
LARGEST_FILE = 160 * 2**20
_KEYS = ("version", "prior", "A", "noise_std", "noise_cov", "regression", "view")


def load(path: str | os.PathLike[str]) -> Estimator:
    """The estimator that a scene file describes."""
    scene = read_scene(Path(path))
    if "regression" in scene:
        raise InputError(
            "the scene holds a regression, which is no single estimator: use priorscope.Regression"
        )
    if scene["prior"] is None:
        raise InputError("the scene has no prior: its canvas is blank")
    prior = prior_from_dict(scene["prior"])
    return Estimator(prior, scene.get("noise_std"), A=scene.get("A"), noise_cov=scene.get("noise_cov"))


def read_scene(path: Path) -> dict[str, Any]:
    """The file's top-level object, with its version and keys checked."""
    with path.open("rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise InputError(f"the file is larger than the limit for a scene, {LARGEST_FILE // 2**20} MB")
    return parse_scene(content)


def parse_scene(content: bytes) -> dict[str, Any]:
    try:
        scene = json.loads(content, object_pairs_hook=_without_repeats, parse_int=_whole_number)
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    except UnicodeDecodeError:
        raise InputError("not a scene: the file is not Unicode text") from None
    except RecursionError:
        raise InputError("not a scene: the file is nested too deeply") from None
    if not isinstance(scene, dict):
        raise InputError('not a scene: expected an object with "version", "prior" and "noise_std"')
    version = scene.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise InputError(
            f"the scene has version {version}, from a newer Priorscope; this one reads {VERSION}"
        )
    refuse_unknown("key", scene, _KEYS, "scene")
    if version != VERSION:
        raise InputError(f'the scene needs "version": {VERSION}')
    if ("prior" in scene) == ("regression" in scene):
        raise InputError('the scene needs either a "prior" or a "regression"')
    return scene


def _whole_number(digits: str) -> float:
    """NumPy takes no integer past 64 bits."""
    return int(digits) if len(digits) < 18 else float(digits)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise InputError(f"the key {key[:100]!r} appears twice in one object")
        result[key] = value
    return result
