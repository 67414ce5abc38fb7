"""The controls of a regression's noise, and of the prior on its coefficients."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from priorscope import BernoulliGaussian, InputError, Laplace, Prior
from priorscope_app.modes.prior_controls import Yardstick, prior_controls
from priorscope_app.modes.regression.edits import study_of, with_prior
from priorscope_app.scene.controls import Ask, Button, Choice, Control, Heading, Slider
from priorscope_app.scene.dataset import Study
from priorscope_app.scene.scene import Scene

BEST = "largest evidence"
_RIDGE = "Ridge"
# Each starts with the standard deviation that it is given.
_OFFERED: dict[str, Callable[[float], Prior | None]] = {
    _RIDGE: lambda _: None,
    "Laplace": lambda std: Laplace(scale=_rounded(std / math.sqrt(2), 2)),
    "Spike and slab": lambda std: BernoulliGaussian(share=0.5, std=_rounded(std * math.sqrt(2), 2)),
}


def noise_and_prior(study: Study) -> Iterator[Control]:
    noise, width = _typical_widths(study)
    entries = {name: partial(_with_offered, name=name) for name in _OFFERED}
    yield Heading("widths", "Noise and prior")
    yield _width_slider("noise", "Noise ν", "noise_std", study.noise_std, noise)
    yield Choice("prior.kind", "Prior", _name_of(study.prior), entries)
    if study.prior:
        yield from prior_controls(study.prior, Yardstick(unit=_rounded(width)))
    yield Ask("line_prior", "Take the prior of the 1-D window", "line_prior")
    label = "Ridge's width s" if study.prior else "Prior width s"
    yield _width_slider("width", label, "prior_std", study.prior_std, width)
    if (study.noise_std or study.prior_std) and len(study.design.data.values):
        reset = partial(Scene.with_problem, noise_std=None, prior_std=None)
        yield Button("widths.reset", f"{'Go' if study.is_toy else 'Back'} to the {BEST}", reset)
    if not study.prior:
        matrix = "your matrix" if study.design.prior_cov else "s² I"
        yield Ask("covariance", f"Prior covariance: {matrix}…", "covariance")


def _name_of(prior: Prior | None) -> str:
    offered = (name for name, make in _OFFERED.items() if type(make(1)) is type(prior))
    return next(offered, prior.title if prior else _RIDGE)


def _with_offered(scene: Scene, name: str) -> Scene:
    """As wide as ridge's prior, so that only the shape differs."""
    study = study_of(scene)
    if name == _name_of(study.prior):
        return scene
    std = _typical_widths(study)[1]
    with suppress(InputError):
        std = std if (fit := study.fit()).boundary or study.design.prior_cov else fit.prior_std
    return with_prior(scene, _OFFERED[name](std))


def _typical_widths(study: Study) -> tuple[float, float]:
    """Of the noise and of a coefficient, from the columns' units. A toy's do not move with its points."""
    design, spreads = study.design, study.design.data.spreads
    if study.is_toy:
        return 0.1, 0.5
    size = spreads[design.target]
    unit = 1 if design.standardize else float(np.median([spreads[name] for name in design.features]))
    return size / 10, (1.0 if design.prior_cov else size / unit) / 3


def _width_slider(key: str, label: str, field: str, value: float | None, typical: float) -> Slider:
    def apply(scene: Scene, width: float) -> Scene:
        if not width > 0:
            raise InputError(f"a width must be positive, not {width:g}")
        return scene.with_problem(**{field: width})

    span = _rounded(typical / 100), _rounded(typical * 100)
    return Slider(key, label, value or typical, span, apply, "log", follows=None if value else BEST)


def _rounded(value: float, digits: int = 1) -> float:
    return float(f"{value:.{digits}g}")
