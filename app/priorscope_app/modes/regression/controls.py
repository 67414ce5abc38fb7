"""The sidebar of the regression workspace."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from priorscope import InputError
from priorscope_app.io.gallery import gallery
from priorscope_app.modes.mode import panel_switches
from priorscope_app.modes.regression.edits import (
    carried,
    is_editable,
    pair_of,
    study_of,
    with_design,
    with_points,
)
from priorscope_app.modes.regression.panels.catalogue import PANELS
from priorscope_app.scene.controls import (
    Ask,
    Button,
    Choice,
    Control,
    Heading,
    Menu,
    Note,
    Readout,
    Slider,
    Toggle,
)
from priorscope_app.scene.dataset import Study
from priorscope_app.scene.problems import as_matrix, with_entry
from priorscope_app.scene.scene import Scene

BEST = "largest evidence"
_MOST_LISTED = 60
_MOST_POINTS_LISTED = 8


def controls(scene: Scene) -> Iterator[Control]:
    study = study_of(scene)
    design = study.design
    names = [name for name in design.data.names if name != design.held_out]
    yield Heading("data", "Data")
    yield Ask("data.open", "Open a table…", "import")
    yield Menu(
        "data.examples",
        "Examples",
        {entry.title: partial(lambda _, e: e.scene, e=entry) for entry in gallery("Regression")},
    )
    yield Note("data.notes", "")
    yield Choice(
        "data.target",
        "Target",
        design.target,
        {name: partial(_with_target, name=name) for name in names[: 20 * _MOST_LISTED]},
    )
    yield Toggle(
        "intercept", "Fit an intercept", design.intercept, lambda scene, on: with_design(scene, intercept=on)
    )
    hint = "Put the prior on features of unit variance. Coefficients are still given in their own units."
    yield Toggle("standardize", "Standardise the features", design.standardize, _with_standardising, hint)
    yield from _widths(study)
    yield Heading("inequality", "Ridge against least squares")
    yield Readout("regression.inequality", "Misfit, penalty and objective")
    if len(design.features) == 2:
        yield Button("carry", "Try any prior in 2-D", carried)
    if len(design.features) > 2:
        chosen = [design.features[k] for k in pair_of(scene)]
        for k, label in enumerate(("Contours across", "Contours up")):
            entries = {
                name: partial(_with_pair, name=name, place=k) for name in design.features[: 20 * _MOST_LISTED]
            }
            yield Choice(f"pair.{k}", label, chosen[k], entries)
    yield from panel_switches(scene, PANELS)
    if is_editable(study):
        yield from _point_controls(scene)
        return
    yield Heading("features", "Features")
    if len(names) > _MOST_LISTED:
        yield Note("features.many", f"{len(design.features)} features: choose them when you open the table.")
        return
    for k, name in enumerate(names):
        if name != design.target:
            yield Toggle(f"feature.{k}", name, name in design.features, partial(_with_feature, name=name))


def _point_controls(scene: Scene) -> Iterator[Control]:
    """The toy's points by keyboard."""
    points, _ = study_of(scene).design.columns()

    def apply(scene: Scene, value: float, where: tuple[int, ...]) -> Scene:
        return with_points(scene, with_entry(points, where, value))

    yield Heading("points", "Points")
    yield Button("points.add", "Add a point", partial(with_points, points=np.vstack([points, [0, 0]])))
    if len(points):
        yield Button("points.remove", "Remove the last point", partial(with_points, points=points[:-1]))
    for (row, axis), value in np.ndenumerate(points[-_MOST_POINTS_LISTED:]):
        where = (row + max(len(points) - _MOST_POINTS_LISTED, 0), axis)
        yield Slider(
            f"point.{where}",
            f"{'xy'[axis]}{where[0] + 1}",
            float(value),
            (-5, 5),
            partial(apply, where=where),
            is_compact=True,
        )


def _widths(study: Study) -> Iterator[Control]:
    design, spreads = study.design, study.design.data.spreads
    size = spreads[design.target]
    width = size / (
        1 if design.standardize else float(np.median([spreads[name] for name in design.features]))
    )
    width = 1.0 if design.prior_cov else width
    yield Heading("widths", "Noise and prior")
    for key, label, field, typical in (
        ("noise", "Noise ν", "noise_std", size / 10),
        ("width", "Prior width s", "prior_std", width / 3),
    ):
        value: float | None = getattr(study, field)
        span = (float(f"{typical / 100:.0e}"), float(f"{typical * 100:.0e}"))
        yield Slider(
            key,
            label,
            value or typical,
            span,
            partial(_with_width, field=field),
            "log",
            follows=None if value else BEST,
        )
    if study.noise_std or study.prior_std:
        yield Button(
            "widths.reset", f"Back to the {BEST}", partial(Scene.with_problem, noise_std=None, prior_std=None)
        )
    yield Ask(
        "covariance", f"Prior covariance: {'your matrix' if design.prior_cov else 's² I'}…", "covariance"
    )


def _with_width(scene: Scene, value: float, field: str) -> Scene:
    if not value > 0:
        raise InputError(f"a width must be positive, not {value:g}")
    return scene.with_problem(**{field: value})


def _with_standardising(scene: Scene, on: bool) -> Scene:
    return with_design(scene, standardize=on).with_problem(prior_std=None)


def _with_target(scene: Scene, name: str) -> Scene:
    design = study_of(scene).design
    features = tuple(design.target if each == name else each for each in design.features)
    cov = design.prior_cov if features == design.features else None
    return with_design(scene, target=name, features=features, prior_cov=cov).with_problem(
        noise_std=None, prior_std=None
    )


def _with_feature(scene: Scene, used: bool, name: str) -> Scene:
    """A covariance loses the feature's row and column, or gains uncorrelated ones."""
    design = study_of(scene).design
    features = tuple(
        each for each in design.data.names if (used if each == name else each in design.features)
    )
    cov = None
    if design.prior_cov:
        grown = np.pad(design.prior_cov, (0, 1))
        grown[-1, -1] = np.diag(design.prior_cov).mean()
        order = [(*design.features, name).index(each) for each in features]
        cov = as_matrix(grown[np.ix_(order, order)])
    return with_design(scene, features=features, prior_cov=cov)


def _with_pair(scene: Scene, name: str, place: int) -> Scene:
    pair = [study_of(scene).design.features[k] for k in pair_of(scene)]
    pair[place], pair[1 - place] = name, pair[place] if pair[1 - place] == name else pair[1 - place]
    return scene.with_view(pair=tuple(pair), ranges={})
