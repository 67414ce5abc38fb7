"""Well-known penalties, and why all but one of them are no MMSE penalty."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.errors import InputError

FLAT = "it has a flat piece, and an MMSE rule that is flat anywhere is constant"
KINK = "it has a kink, and an MMSE rule is smooth"
JUMP = "it jumps, and an MMSE rule is continuous"


class ShapeParameter(NamedTuple):
    label: str
    default: float
    limits: Interval


class NamedPenalty(NamedTuple):
    title: str
    value: Callable[[Array, float, float], Array]
    """Of |z|, the weight λ and the shape."""
    stationary: Callable[[Array, float, float, float], list[Array]]
    """Of |x|, the noise variance, λ and the shape: the minimiser on each piece that can hold the least."""
    flaw: str
    shape: ShapeParameter | None = None


def _mcp(size: Array, weight: float, gamma: float) -> Array:
    size = np.minimum(size, gamma * weight)
    return weight * size - size**2 / (2 * gamma)


def _scad(size: Array, weight: float, gamma: float) -> Array:
    size = np.minimum(size, gamma * weight)
    return floats(weight * size - np.maximum(size - weight, 0) ** 2 / (2 * (gamma - 1)))


def _huber(size: Array, weight: float, corner: float) -> Array:
    inner = np.minimum(size, corner)
    return weight * inner * (size - inner / 2)


def _elastic_net_points(x: Array, variance: float, weight: float, share: float) -> list[Array]:
    step = variance * weight
    return [np.maximum(x - step * share, 0) / (1 + step * (1 - share))]


def _huber_points(x: Array, variance: float, weight: float, corner: float) -> list[Array]:
    return [np.maximum(x / (1 + variance * weight), x - variance * weight * corner)]


def _tapered_points(x: Array, variance: float, weight: float, start: float, end: float) -> list[Array]:
    """For a penalty whose slope is λ up to `start`·λ, and falls evenly to zero at `end`·λ."""
    soft, bend = x - variance * weight, variance / (end - start)
    if bend >= 1:
        # The objective is concave along the taper, so the rule jumps over it.
        return [np.clip(soft, 0, start * weight), np.maximum(x, end * weight)]
    return [np.clip(np.maximum(soft, (soft - bend * start * weight) / (1 - bend)), 0, x)]


PENALTIES = {
    "ridge": NamedPenalty(
        "Ridge",
        lambda size, weight, _: weight * size**2 / 2,
        lambda x, variance, weight, _: _elastic_net_points(x, variance, weight, 0),
        "",
    ),
    "lasso": NamedPenalty(
        "Lasso",
        lambda size, weight, _: weight * size,
        lambda x, variance, weight, _: _elastic_net_points(x, variance, weight, 1),
        FLAT,
    ),
    "elastic_net": NamedPenalty(
        "Elastic net",
        lambda size, weight, share: weight * (share * size + (1 - share) * size**2 / 2),
        _elastic_net_points,
        FLAT,
        ShapeParameter("Share of lasso", 0.5, (0.01, 1)),
    ),
    "huber": NamedPenalty("Huber", _huber, _huber_points, KINK, ShapeParameter("Corner δ", 1.0, (0.05, 20))),
    "mcp": NamedPenalty(
        "MCP",
        _mcp,
        lambda x, variance, weight, gamma: _tapered_points(x, variance, weight, 0, gamma),
        FLAT,
        ShapeParameter("Concavity γ", 3.0, (0.1, 20)),
    ),
    "scad": NamedPenalty(
        "SCAD",
        _scad,
        lambda x, variance, weight, gamma: _tapered_points(x, variance, weight, 1, gamma),
        FLAT,
        ShapeParameter("Concavity γ", 3.7, (2.01, 20)),
    ),
    "l0": NamedPenalty(
        "ℓ0", lambda size, weight, _: np.where(size > 0, weight, 0), lambda x, *_: [0 * x, x], JUMP
    ),
}


class PenaltyRule:
    """The global minimiser of (x − z)²/2·noise² + penalty(z)."""

    def __init__(self, name: str, noise: float, weight: float = 1.0, shape: float | None = None) -> None:
        if name not in PENALTIES:
            raise InputError(f"unknown penalty {name!r}; expected one of {', '.join(PENALTIES)}")
        self.kind, self.noise, self.weight = PENALTIES[name], noise, weight
        declared = self.kind.shape
        self.shape = (declared.default if shape is None else shape) if declared else 0.0
        if not weight > 0:
            raise InputError(f"the weight must be positive, not {weight:g}")
        if declared and not declared.limits[0] <= self.shape <= declared.limits[1]:
            raise InputError(
                f"{declared.label} must lie between {declared.limits[0]:g} and {declared.limits[1]:g}"
            )

    def penalty(self, z: Array) -> Array:
        return floats(self.kind.value(np.abs(z), self.weight, self.shape))

    def __call__(self, x: Array) -> Array:
        size = np.abs(x)
        points = np.array(self.kind.stationary(size, self.noise**2, self.weight, self.shape))
        objective = ((size - points) / self.noise) ** 2 / 2 + self.penalty(points)
        return floats(np.sign(x) * np.choose(objective.argmin(axis=0), points) + 0.0)

    def reach(self) -> float:
        """An x by which the rule has shown its character."""
        x = self.noise * np.geomspace(0.1, 1e3, 60)
        return float(min(x[self(x) == 0].max(initial=0) * 2, 60 * self.noise) + 7 * self.noise)
