"""What can be grabbed and dragged in a 2-D scene."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import numpy as np

from priorscope import Atoms, Mixture, MultivariateGaussian, Prior
from priorscope.arrays import Array, Interval
from priorscope.charts import Chart, range_basis
from priorscope_app.modes.plane import edits, painting
from priorscope_app.scene.covariances import principal_axes, with_axis
from priorscope_app.scene.gesture import Gesture, Handle, Pointer, Stage, Step
from priorscope_app.scene.prior_edits import Address, with_component, without_component
from priorscope_app.scene.problems import as_matrix, with_entry
from priorscope_app.scene.scene import Scene

COMPONENT_REACH = 2.0
"""A component's handles lie this many standard deviations from its mean."""
_MOST_COMPONENTS = 24
_MOST_ATOMS = 5000  # beyond which they overlap, and listing their handles takes longer than a frame
_TOOLS = {
    "pen": painting.brush,
    "spike": painting.place_atom,
    "smooth": painting.smooth,
    "erase": painting.erase,
}


def begin(stage: Stage, at: Pointer) -> Gesture | None:
    if stage.panel == "prior":
        return _TOOLS[stage.toolbox.tool](stage, at)
    if stage.scene.problem.prior is None:
        return None
    if stage.axes[0] in ("y", "y1"):
        return Gesture("Move the probe", partial(_probe_at_y, stage))
    if stage.axes[0] == "z1":
        return Gesture("Move the probe", partial(_probe_at_z, stage))
    return None


def _probe_at_y(stage: Stage, to: Pointer) -> Step:
    rank = 2 if stage.axes[0] == "y1" else 1
    A = edits.matrix_of(stage.scene)
    y = range_basis(A, rank) @ to[:rank] if rank <= len(A) else edits.probe_of(stage.scene)
    return Step(stage.scene.with_view(probe=tuple(y.tolist())))


def _probe_at_z(stage: Stage, to: Pointer) -> Step:
    chart = Chart(stage.scene.problem.estimator())
    y = chart.estimator.psi_inverse(chart.pulled_inside(chart.problem, np.array(to)[:, None], 1e-3)[:, 0])
    return Step(stage.scene.with_view(probe=tuple(y.tolist())) if np.isfinite(y).all() else stage.scene)


def handles(scene: Scene, panel: str, ranges: Mapping[str, Interval]) -> list[Handle]:
    if panel == "prior" and scene.problem.prior:
        return list(_prior_handles(scene.problem.prior, ()))
    if panel == "log_evidence":
        return list(_noise_handles(scene))
    if panel == "phi" and ("section" in scene.view.panels or "phi" in scene.view.surfaces):
        ends = edits.section_of(scene)
        pulls = np.array([[[1], [0]], [[0], [1]], [[1], [1]]])
        places = [*ends, ends.mean(axis=0)]
        return [
            _handle(at, "Move the line", partial(_with_section, ends=ends, pull=pull, start=at))
            for at, pull in zip(places, pulls, strict=True)
        ]
    return []


def _handle(
    at: Array,
    label: str,
    edit: Callable[[Scene, Array], Scene],
    removed: Callable[[Scene], Scene] | None = None,
    is_drawn: bool = True,
) -> Handle:
    def grab(stage: Stage) -> Gesture:
        return Gesture(label, lambda to: Step(edit(stage.scene, np.array(to))))

    return Handle(
        Pointer(*at.tolist()), grab, (lambda stage: removed(stage.scene)) if removed else None, is_drawn
    )


def _with_section(scene: Scene, to: Array, ends: Array, pull: Array, start: Array) -> Scene:
    return scene.with_view(section=as_matrix(ends + pull * (to - start)))


def _noise_handles(scene: Scene) -> Iterator[Handle]:
    cov, probe = edits.noise_cov_of(scene), edits.probe_of(scene)
    if len(cov) != 2 or np.linalg.matrix_rank(edits.matrix_of(scene)) < 2:
        return

    def stretch(scene: Scene, to: Array, index: int) -> Scene:
        return edits.with_noise_cov(scene, with_axis(cov, index, to - probe))

    for index, axis in enumerate(principal_axes(cov).T):
        yield _handle(probe + axis, "Shape the noise", partial(stretch, index=index))


def _prior_handles(prior: Prior, path: Address) -> Iterator[Handle]:
    def remove(scene: Scene) -> Scene:
        return without_component(scene, path) if path else scene.with_problem(prior=None)

    if isinstance(prior, Mixture) and len(prior.components) <= _MOST_COMPONENTS:
        for k, component in enumerate(prior.components):
            yield from _prior_handles(component, (*path, k))
    elif isinstance(prior, MultivariateGaussian):
        yield from _gaussian_handles(prior, path, remove)
    elif isinstance(prior, Atoms) and len(prior.points) <= _MOST_ATOMS:
        for k, point in enumerate(prior.points):
            removed = (
                partial(_without_atom, atoms=prior, path=path, index=k) if len(prior.points) > 1 else remove
            )
            yield _handle(
                point, "Move an atom", partial(_with_atom, atoms=prior, path=path, index=k), removed, False
            )


def _gaussian_handles(
    gaussian: MultivariateGaussian, path: Address, remove: Callable[[Scene], Scene]
) -> Iterator[Handle]:
    def move(scene: Scene, to: Array) -> Scene:
        return with_component(scene, path, gaussian.replace(mean=to))

    def stretch(scene: Scene, to: Array, index: int) -> Scene:
        cov = with_axis(gaussian.cov, index, (to - gaussian.mean) / COMPONENT_REACH)
        return with_component(scene, path, gaussian.replace(cov=cov))

    yield _handle(gaussian.mean, "Move a component", move, remove)
    for index, axis in enumerate(principal_axes(gaussian.cov).T):
        yield _handle(
            gaussian.mean + COMPONENT_REACH * axis, "Shape a component", partial(stretch, index=index)
        )


def _with_atom(scene: Scene, to: Array, atoms: Atoms, path: Address, index: int) -> Scene:
    return with_component(scene, path, atoms.replace(points=with_entry(atoms.points, index, to)))


def _without_atom(scene: Scene, atoms: Atoms, path: Address, index: int) -> Scene:
    rest = Atoms(points=np.delete(atoms.points, index, axis=0), weights=np.delete(atoms.weights, index))
    return with_component(scene, path, rest)
