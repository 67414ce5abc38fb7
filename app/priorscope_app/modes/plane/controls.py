"""The sidebar of a 2-D scene."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations_with_replacement

import numpy as np

import priorscope as ps
from priorscope.arrays import Array
from priorscope_app.modes.mode import panel_switches
from priorscope_app.modes.plane import edits
from priorscope_app.modes.plane.panels.catalogue import PANELS
from priorscope_app.modes.prior_controls import SUBSCRIPTS, Yardstick, prior_controls
from priorscope_app.scene.comparing import PLANE_RULE_NAMES, overlay_controls
from priorscope_app.scene.controls import (
    Ask,
    Choice,
    Control,
    Gallery,
    Heading,
    Menu,
    Readout,
    Slider,
    Toggle,
    Vectors,
)
from priorscope_app.scene.covariances import SplitCovariance
from priorscope_app.scene.prior_edits import with_added
from priorscope_app.scene.problems import as_matrix, with_entry
from priorscope_app.scene.scene import Scene

_ROWS = {"1 row": 1, "2 rows": 2, "3 rows": 3}
_CHOICES_OF_H = {"squared distance": "squared", "absolute distance": "absolute", "convex choice": "convex"}
_SAMPLES = "samples, tiles"
_WARPS = {
    name: partial(Scene.with_view, as_samples=name == _SAMPLES, arrows=name == "arrows")
    for name in (_SAMPLES, "warped grids", "arrows")
}


def controls(scene: Scene) -> Iterator[Control]:
    prior, marks = scene.problem.prior, edits.landmarks(scene)
    yardstick = Yardstick.of(marks.min(), marks.max(), edits.noise_level(scene))
    yield Heading("choose", "Choose a prior")
    yield Gallery("gallery", "2-D")
    yield Ask("import", "From a table or an image…", "import")
    hint = "Choosing a prior then leaves A, Σ and the probe as they are"
    yield Toggle(
        "keep", "Keep the measurement", scene.view.keeps_measurement, _sets("keeps_measurement"), hint
    )
    yield from _noise(scene)
    yield from _measurement(scene)
    yield from _display(scene)

    yield Heading("prior", f"Prior: {prior.title if prior else 'blank'}")
    if prior:
        yield from prior_controls(prior, yardstick)
    add = partial(_with_new_component, at=marks.mean(axis=0), size=yardstick.unit / 2)
    yield Menu("add", "Add a component", {name: partial(add, family=name) for name in ("Gaussian", "Atom")})

    yield Heading("probe", "Probe")
    probe = edits.probe_of(scene)
    seen = marks @ edits.matrix_of(scene).T
    for k, value in enumerate(probe[: len(SUBSCRIPTS)]):
        span = Yardstick.of(seen[:, k].min(), seen[:, k].max(), edits.noise_level(scene)).places(-6, 6)
        yield Slider(
            f"probe.y{k + 1}", f"Observed y{SUBSCRIPTS[k]}", float(value), span, partial(_with_probe, index=k)
        )
    yield Readout("probe.values", "At the probe")
    yield Heading("overlays", "Other estimates")
    yield from overlay_controls(scene, PLANE_RULE_NAMES, yardstick.unit, "matched")
    hint = "Of each rule at its best weight, or at the one that you set"
    yield Toggle("errors", "Table of mean squared errors", scene.view.errors, _sets("errors"), hint)
    if scene.view.errors:
        yield Readout("errors.table", "Errors")


def _sets(flag: str) -> Callable[[Scene, bool], Scene]:
    return lambda scene, on: scene.with_view(**{flag: on})


def _noise(scene: Scene) -> Iterator[Control]:
    level, spread = edits.noise_level(scene), SplitCovariance.of(edits.noise_cov_of(scene))
    unit = 1.0 if 0.005 < level < 200 else 10.0 ** round(np.log10(level))
    span = (0.05 * unit, 10 * unit)
    yield Heading("observation", "Noise  Σ")
    hint = "Scales all of Σ. From σ* upward, φ is convex. You can also drag the ellipse on log p_Y."
    yield Slider("noise", "Noise level", level, span, edits.with_noise_level, "log", hint)
    if not 1 < len(spread.stds) <= len(SUBSCRIPTS):
        return

    def apply(scene: Scene, value: float, i: int, j: int) -> Scene:
        return edits.with_noise_cov(
            scene, SplitCovariance.of(edits.noise_cov_of(scene)).with_entry(i, j, value)
        )

    for i, j in sorted(
        combinations_with_replacement(range(len(spread.stds)), 2), key=lambda pair: pair[0] != pair[1]
    ):
        key, change = f"noise.{i + 1}{j + 1}", partial(apply, i=i, j=j)
        if i == j:
            yield Slider(
                key, f"σ{SUBSCRIPTS[i]}", float(spread.stds[i]), span, change, "log", is_compact=True
            )
        else:
            label, value = f"ρ{SUBSCRIPTS[i]}{SUBSCRIPTS[j]}", float(spread.correlation[i, j])
            yield Slider(
                key, label, value, (-0.95, 0.95), change, hint="Correlation of the noise", is_compact=True
            )


def _measurement(scene: Scene) -> Iterator[Control]:
    A = edits.matrix_of(scene)
    yield Heading("measurement", "Measurement  y = A z + b")
    rows = {name: partial(edits.with_rows, count=count) for name, count in _ROWS.items()}
    yield Choice("rows", "A has", next((name for name, count in _ROWS.items() if count == len(A)), ""), rows)
    yield Vectors(
        "A.rows",
        "Rows of A",
        as_matrix(A[: len(SUBSCRIPTS)]),
        tuple(f"a{each}" for each in SUBSCRIPTS),
        edits.with_entries_of_A,
        "Each row is a direction along which z is measured. Drag its tip.",
    )
    for (i, j), value in np.ndenumerate(A[: len(SUBSCRIPTS)]):
        change = partial(
            lambda scene, value, where: edits.with_entries_of_A(scene, where, value), where=(i, j)
        )
        label = f"A{SUBSCRIPTS[i]}{SUBSCRIPTS[j]}"
        yield Slider(f"A.{i + 1}{j + 1}", label, float(value), (-2, 2), change, is_compact=True)
    if np.linalg.matrix_rank(A) == 1:
        entries = {name: partial(Scene.with_view, h=h) for name, h in _CHOICES_OF_H.items()}
        yield Choice(
            "h",
            "Off the curve, h",
            next(name for name, h in _CHOICES_OF_H.items() if h == scene.view.h),
            entries,
        )


def _display(scene: Scene) -> Iterator[Control]:
    yield Heading("show", "Show")
    view = scene.view
    shown = _SAMPLES if view.as_samples else "arrows" if view.arrows else "warped grids"
    yield Choice("warp", "ψ and ψ⁻¹ as", shown, _WARPS)
    yield from panel_switches(scene, PANELS)


def _with_probe(scene: Scene, value: float, index: int) -> Scene:
    return scene.with_view(probe=tuple(with_entry(edits.probe_of(scene), index, value).tolist()))


def _with_new_component(scene: Scene, family: str, at: Array, size: float) -> Scene:
    if family == "Atom":
        return with_added(scene, ps.Atoms(points=at[None], weights=np.ones(1)))
    return with_added(scene, ps.MultivariateGaussian(mean=at, cov=size**2 * np.eye(2)))
