"""The verdicts and figures of a scene, as data and as text."""

import json
from typing import Any

import numpy as np

from priorscope_app.modes.registry import MODES
from priorscope_app.scene.scene import Scene


def written(scene: Scene, is_json: bool) -> str:
    facts, text = MODES[scene.mode].report(scene)
    return json.dumps(_strict(facts), indent=2) if is_json else text


def _strict(value: Any) -> Any:
    """JSON has no infinity, so it becomes the string "inf" or "-inf"."""
    if isinstance(value, dict):
        return {key: _strict(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(each) for each in value]
    if isinstance(value, float) and not np.isfinite(value):
        return None if np.isnan(value) else str(float(value))
    return value
