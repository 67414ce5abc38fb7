"""Sliders for every parameter of a prior, however nested."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from priorscope import Atoms, Cut, Drawn, Formula, Mixture, MultivariateGaussian, Painted, Prior, Product
from priorscope.arrays import Interval
from priorscope.priors import Domain, Parameter
from priorscope_app.io.gallery import gallery
from priorscope_app.scene.controls import Choice, Component, Control, Note, Slider
from priorscope_app.scene.covariances import SplitCovariance
from priorscope_app.scene.prior_edits import Address, edited, with_component, with_share, without_component
from priorscope_app.scene.problems import with_entry
from priorscope_app.scene.scene import Scene

SUBSCRIPTS = "₁₂₃"
_MOST_LISTED = 12
_HINTS = {
    Domain.LOCATION: "A place along z",
    Domain.WIDTH: "A length along z",
    Domain.POSITIVE: "The lower, the heavier the tails",
    Domain.SHARE: "A probability",
    Domain.COUNT: "A whole number",
    Domain.ANGLE: "Anticlockwise",
}


@dataclass(frozen=True)
class Yardstick:
    """Where a prior lies and in what unit, so that sliders suit microvolts as well as metres."""

    centre: float = 0.0
    unit: float = 1.0

    @classmethod
    def of(cls, low: float, high: float, noise: float) -> "Yardstick":
        middle = (low + high) / 2
        # Far from zero, floats cannot take smaller steps.
        size = max((high - low) / 8 or noise, 1e-13 * abs(middle))
        unit = 1.0 if 0.01 < size < 50 else 10.0 ** round(np.log10(size))
        return cls(round(middle / unit) * unit if abs(middle) > 30 * unit else 0.0, unit)

    def widths(self, low: float, high: float) -> Interval:
        return low * self.unit, high * self.unit

    def places(self, low: float, high: float) -> Interval:
        return self.centre + low * self.unit, self.centre + high * self.unit


def prior_controls(prior: Prior, yardstick: Yardstick, path: Address = ()) -> Iterator[Control]:
    key = ".".join(["prior", *map(str, path)])
    for name, parameter in prior.parameters().items():
        yield _parameter_slider(f"{key}.{name}", prior, name, parameter, yardstick, path)
    if isinstance(prior, Atoms):
        yield from _atom_controls(key, prior, yardstick, path)
    if isinstance(prior, MultivariateGaussian):
        yield from _gaussian_controls(key, prior, yardstick, path)
    if isinstance(prior, Formula):
        yield Note(f"{key}.formula", f"∝ {prior.expression}")
    if isinstance(prior, Drawn | Painted):
        yield Note(f"{key}.knots", "Used exactly as drawn.")
    if len(prior.children) > _MOST_LISTED:
        yield Note(f"{key}.many", f"{len(prior.children)} components: too many to list.")
        return
    for k, child in enumerate(prior.children):
        below = (*path, k)
        if isinstance(prior, Mixture) and len(prior.components) > 1:
            yield Component(f"{key}.{k}", _title(child), partial(without_component, path=below))
            share = float(prior.weights[k] / prior.weights.sum())
            apply = partial(lambda scene, value, below: with_share(scene, below, value), below=below)
            yield Slider(
                f"{key}.{k}.weight", "Weight", share, (0, 1), apply, hint="The probability of this component"
            )
        if isinstance(prior, Product):
            priors = {entry.title: entry.scene.problem.prior for entry in gallery("1-D")}
            entries = {
                name: partial(with_component, path=below, component=each)
                for name, each in priors.items()
                if each
            }
            yield Choice(
                f"{key}.{k}",
                f"Factor {k + 1}",
                next((n for n, each in priors.items() if each == child), child.title),
                entries,
            )
        yield from prior_controls(child, yardstick, below)


def _title(prior: Prior) -> str:
    return f"Rest of the {prior.prior.title}" if isinstance(prior, Cut) else prior.title


def _parameter_slider(
    key: str, prior: Prior, name: str, parameter: Parameter, yardstick: Yardstick, path: Address
) -> Slider:
    def apply(scene: Scene, value: float) -> Scene:
        return edited(scene, path, lambda part: part.replace(**{name: value}))

    slider = partial(
        Slider, key, parameter.label, getattr(prior, name), apply=apply, hint=_HINTS[parameter.domain]
    )
    match parameter.domain:
        case Domain.LOCATION:
            return slider(yardstick.places(*parameter.typical))
        case Domain.WIDTH:
            return slider(yardstick.widths(*parameter.typical), scale="log")
        case Domain.POSITIVE:
            return slider(parameter.typical, scale="log")
        case Domain.COUNT:
            return slider(parameter.typical, scale="whole")
        case Domain.SHARE | Domain.ANGLE:
            return slider(parameter.typical)


def _gaussian_controls(
    key: str, gaussian: MultivariateGaussian, yardstick: Yardstick, path: Address
) -> Iterator[Control]:
    def move(scene: Scene, value: float, k: int) -> Scene:
        return with_component(scene, path, gaussian.replace(mean=with_entry(gaussian.mean, k, value)))

    def shape(scene: Scene, value: float, i: int, j: int) -> Scene:
        return with_component(scene, path, gaussian.replace(cov=spread.with_entry(i, j, value)))

    spread, slider = SplitCovariance.of(gaussian.cov), partial(Slider, is_compact=True)
    places, widths = yardstick.places(-6, 6), yardstick.widths(0.05, 5)
    for k, mean in enumerate(gaussian.mean[:2].tolist()):
        yield slider(f"{key}.mean{k}", f"μ{SUBSCRIPTS[k]}", mean, places, partial(move, k=k), hint="Mean")
    for k, std in enumerate(spread.stds[:2].tolist()):
        resize = partial(shape, i=k, j=k)
        yield slider(f"{key}.std{k}", f"s{SUBSCRIPTS[k]}", std, widths, resize, "log", "Width")
    rho = float(spread.correlation[0, 1])
    yield slider(f"{key}.rho", "ρ", rho, (-0.98, 0.98), partial(shape, i=0, j=1), hint="Correlation")


def _atom_controls(key: str, atoms: Atoms, yardstick: Yardstick, path: Address) -> Iterator[Control]:
    if len(atoms.points) > _MOST_LISTED:
        yield Note(f"{key}.many", f"{len(atoms.points)} spikes: drag them in the prior's panel.")
        return

    def apply(scene: Scene, value: float, field: str, index: tuple[int, ...]) -> Scene:
        return edited(
            scene, path, lambda part: part.replace(**{field: with_entry(getattr(part, field), index, value)})
        )

    several = len(atoms.points) > 1
    for index, value in np.ndenumerate(atoms.points):
        name = f"Spike {index[0] + 1}" if several else "Spike"
        label = f"{name}, z{SUBSCRIPTS[index[1]]}" if atoms.dimension == 2 else f"{name} at"
        move = partial(apply, field="points", index=index)
        yield Slider(f"{key}.at{index}", label, float(value), yardstick.places(-6, 6), move)
    for k, weight in enumerate(atoms.weights if several else []):
        weigh = partial(apply, field="weights", index=(k,))
        yield Slider(
            f"{key}.mass{k}", f"Spike {k + 1} weight", float(weight), (0, max(1, atoms.weights.max())), weigh
        )
