"""The sidebar of the regression workspace."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from priorscope_app.io.gallery import gallery
from priorscope_app.modes.mode import panel_switches
from priorscope_app.modes.regression.edits import (
    carried,
    is_editable,
    pair_of,
    study_of,
    with_design,
)
from priorscope_app.modes.regression.panels.catalogue import PANELS
from priorscope_app.modes.regression.priors import noise_and_prior
from priorscope_app.modes.regression.toy import point_controls
from priorscope_app.scene.controls import (
    Ask,
    Button,
    Choice,
    Control,
    Heading,
    Menu,
    Note,
    Readout,
    Toggle,
)
from priorscope_app.scene.problems import as_matrix
from priorscope_app.scene.scene import Scene

_MOST_LISTED = 60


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
    yield Toggle("intercept", "Fit an intercept", design.intercept, _with_intercept)
    if design.intercept and (study.is_toy or design.shrinks_intercept):
        hint = "Otherwise the intercept is free, and a fit needs two points."
        yield Toggle("ones", "The intercept has the prior too", design.has_ones, _with_shrunk_intercept, hint)
    hint = "Put the prior on features of unit variance. Coefficients are still given in their own units."
    # Standardising would move the toy's prior with every point.
    if design.standardize or not study.is_toy:
        yield Toggle("standardize", "Standardise the features", design.standardize, _with_standardising, hint)
    yield from noise_and_prior(study)
    if study.prior:
        yield Heading("posterior", "Beside ridge and the lasso")
        yield Readout("regression.posterior", "Coefficients")
    yield Heading("inequality", "Ridge against least squares")
    yield Readout("regression.inequality", "Misfit, penalty and objective")
    if len(design.terms) == 2 and len(design.data.values):
        yield Button("carry", "Try any prior in 2-D", carried)
    if len(design.terms) > 2:
        chosen = [design.terms[k] for k in pair_of(scene)]
        for k, label in enumerate(("Contours across", "Contours up")):
            entries = {
                name: partial(_with_pair, name=name, place=k) for name in design.terms[: 20 * _MOST_LISTED]
            }
            yield Choice(f"pair.{k}", label, chosen[k], entries)
    yield from panel_switches(scene, PANELS)
    if is_editable(study):
        yield from point_controls(scene)
        return
    yield Heading("features", "Features")
    if len(names) > _MOST_LISTED:
        yield Note("features.many", f"{len(design.features)} features: choose them when you open the table.")
        return
    for k, name in enumerate(names):
        if name != design.target:
            yield Toggle(f"feature.{k}", name, name in design.features, partial(_with_feature, name=name))


def _with_intercept(scene: Scene, on: bool) -> Scene:
    """A covariance that counts the intercept no longer fits."""
    design = study_of(scene).design
    return with_design(scene, intercept=on, prior_cov=None if design.shrinks_intercept else design.prior_cov)


def _with_shrunk_intercept(scene: Scene, on: bool) -> Scene:
    return with_design(scene, shrinks_intercept=on, prior_cov=None)


def _with_standardising(scene: Scene, on: bool) -> Scene:
    return with_design(scene, standardize=on).with_problem(prior_std=None)


def _with_target(scene: Scene, name: str) -> Scene:
    design = study_of(scene).design
    features = tuple(design.target if each == name else each for each in design.features)
    cov = design.prior_cov if features == design.features else None
    changed = with_design(scene, target=name, features=features, prior_cov=cov)
    return changed if study_of(scene).is_toy else changed.with_problem(noise_std=None, prior_std=None)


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
        terms = (*features, *design.terms[len(design.features) :])
        order = [(*design.terms, name).index(each) for each in terms]
        cov = as_matrix(grown[np.ix_(order, order)])
    return with_design(scene, features=features, prior_cov=cov)


def _with_pair(scene: Scene, name: str, place: int) -> Scene:
    pair = [study_of(scene).design.terms[k] for k in pair_of(scene)]
    pair[place], pair[1 - place] = name, pair[place] if pair[1 - place] == name else pair[1 - place]
    return scene.with_view(pair=tuple(pair), ranges={})
