"""A 2-D prior as it is drawn: a density, atoms, and the lines on which a product with spikes has mass."""

from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array, Interval, floats
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.gaussian import MultivariateGaussian
from priorscope.priors.painted import Painted
from priorscope.priors.product import Product


class Ridge(NamedTuple):
    start: Array
    end: Array
    mass: float


def density_on_grid(prior: Prior, across: Array, up: Array) -> Array:
    """Of the part that has a density, with one row for each of `up`."""
    total = np.zeros((len(up), len(across)))
    for weight, part in prior.parts():
        if isinstance(part, Painted):
            columns, rows = (
                np.exp(-np.minimum(np.square((at[:, None] - cells) / part.spacing) / 2, 300))
                for at, cells in zip((across, up), part.axes(), strict=True)
            )
            total += (
                weight
                / (2 * np.pi * part.spacing**2 * part.weights.sum())
                * (rows @ part.weights @ columns.T)
            )
        else:
            logs = _log_density(part, np.array(np.meshgrid(across, up)).reshape(2, -1))
            total += weight * np.exp(np.minimum(logs, 300)).reshape(total.shape)
    return total


def has_pole(prior: Prior) -> bool:
    profiles = (each for _, part in prior.parts() if isinstance(part, Product) for each in part.profiles)
    return any(np.isposinf(each.log_density(each.landmarks)).any() for each in profiles)


def _log_density(part: Prior, z: Array) -> Array:
    if isinstance(part, MultivariateGaussian):
        factor = np.linalg.cholesky(part.cov)
        white = np.linalg.inv(factor) @ (z - part.mean[:, None])
        return floats(-np.square(white).sum(axis=0) / 2 - np.log(np.sqrt(2 * np.pi) * np.diag(factor)).sum())
    if isinstance(part, Product):
        first, second = (each.log_density(t) for each, t in zip(part.profiles, part.turn.T @ z, strict=True))
        return np.minimum(first, 1e300) + np.minimum(second, 1e300)
    return np.full(z.shape[1], -np.inf)


def atoms(prior: Prior) -> tuple[Array, Array]:
    """Points as rows, and their masses."""
    points, masses = [np.empty((0, 2))], [np.empty(0)]
    for weight, part in prior.parts():
        if isinstance(part, Atoms):
            points.append(part.points)
            masses.append(weight * part.weights / part.weights.sum())
        elif isinstance(part, Product):
            first, second = part.profiles
            points.append(np.array(np.meshgrid(first.spikes, second.spikes)).reshape(2, -1).T @ part.turn.T)
            masses.append(weight * np.outer(second.masses, first.masses).ravel())
    present = np.concatenate(masses) > 0
    return np.vstack(points)[present], np.concatenate(masses)[present]


def ridges(prior: Prior, reach: Interval) -> list[Ridge]:
    """Lines that are unbounded end at `reach` along their factor."""
    found = []
    for weight, part in prior.parts():
        if not isinstance(part, Product):
            continue
        for axis, (spiked, spread) in enumerate((part.profiles, part.profiles[::-1])):
            if spread.densities:
                ends = np.clip([end for _, each in spread.densities for end in each.support], *reach)
                for at, mass in zip(spiked.spikes, spiked.masses, strict=True):
                    start, end = (
                        at * part.turn[:, axis] + t * part.turn[:, 1 - axis] for t in (ends.min(), ends.max())
                    )
                    found.append(Ridge(start, end, weight * mass * (1 - spread.masses.sum())))
    return found
