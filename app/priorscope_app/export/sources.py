"""What Python may ask to have drawn or shown, as a scene."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from priorscope import Estimator, InputError
from priorscope.scene_file import check_scene
from priorscope_app.io.files import locate, open_scene, scene_from_json
from priorscope_app.modes.line.family import family_of, named
from priorscope_app.modes.registry import varied
from priorscope_app.scene.problems import problem_of
from priorscope_app.scene.scene import Scene

Source = Estimator | str | os.PathLike[str] | Mapping[str, Any]


def scene_of(sources: Source | Sequence[Source]) -> Scene:
    """Several make a family, in the view of the first."""
    first, *others = map(_scene, sources if isinstance(sources, list | tuple) and sources else [sources])
    return family_of([each.problem for each in (first, *others)], view=first.view) if others else first


def with_family(scene: Scene, vary: Mapping[str, Sequence[float]], labels: str | Sequence[str]) -> Scene:
    if not isinstance(vary, Mapping) or len(vary) > 1:
        raise InputError('vary takes one slider and its values, such as {"noise": [0.5, 1, 2]}')
    for slider, values in vary.items():
        scene = varied(scene, slider, values)
    return named(scene, [labels] if isinstance(labels, str) else list(labels))


def _scene(source: object) -> Scene:
    match source:
        case Estimator(prior=prior, observation=observation):
            return Scene(problem_of(prior, observation.A, observation.noise_cov)).with_view(
                h="convex", as_samples=True
            )
        case str() | os.PathLike():
            return open_scene(locate(os.fspath(source)))
        case Mapping():
            return scene_from_json(check_scene(dict(source)))
    given = "an empty list" if isinstance(source, list | tuple) and not source else type(source).__name__
    raise InputError(f"expected an Estimator, a scene's path, a bundled name or a list of them, not {given}")
