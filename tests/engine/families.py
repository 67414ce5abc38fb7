"""1-D priors of every kind, each with its unnormalised density written out again for mpmath."""

from typing import NamedTuple

import mpmath as mp
import numpy as np
from scipy import stats

import priorscope as ps


class Law(NamedTuple):
    """Densities as (weight, function, breakpoints), and atoms as (weight, point)."""

    densities: tuple = ()
    atoms: tuple = ()


def density(function, *breaks):
    return Law(densities=((1, function, breaks),))


def atoms(points, weights):
    return Law(
        atoms=tuple((mp.mpf(w) / sum(weights), mp.mpf(z)) for z, w in zip(points, weights, strict=True))
    )


def mix(*weighted):
    total = sum(weight for weight, _ in weighted)
    return Law(
        tuple((w * weight / total, *rest) for weight, law in weighted for w, *rest in law.densities),
        tuple((w * weight / total, z) for weight, law in weighted for w, z in law.atoms),
    )


def polyline(knots, heights):
    def function(z):
        k = min(max(np.searchsorted(knots, float(z)) - 1, 0), len(knots) - 2)
        return heights[k] + (heights[k + 1] - heights[k]) * (z - knots[k]) / (mp.mpf(knots[k + 1]) - knots[k])

    return density(function, *knots)


def log_linear(knots, logs):
    [(_, line, _)] = polyline(knots, logs).densities
    return density(lambda z: mp.exp(line(z)), *knots)


def gaussian(mean, std):
    return density(lambda z: mp.exp(-(((z - mean) / std) ** 2) / 2), -mp.inf, mean, mp.inf)


def power(shape, loc, scale):
    return density(lambda z: mp.exp(-(abs((z - loc) / scale) ** shape)), -mp.inf, loc, mp.inf)


def student(df, loc, scale, gap=()):
    def function(z):
        return 0 if gap and gap[0] < z < gap[1] else (1 + ((z - loc) / scale) ** 2 / df) ** (-(df + 1) / 2)

    return density(function, -mp.inf, *sorted([loc, *gap]), mp.inf)


def cut_gaussian(z):
    return 0 if -0.5 < z < 1 else mp.exp(-(z**2) / 2)


KNOTS, HEIGHTS = [-2, -1.5, -1, -0.75, 0.5, 0.75, 1.5, 2.5], [0.25, 1, 0.5, 0, 0, 2, 0.125, 0]

FAMILIES = {
    "gaussian": (ps.Gaussian(mean=0.5, std=1.25), gaussian(0.5, 1.25)),
    "laplace": (ps.Laplace(loc=-0.25, scale=0.75), power(1, -0.25, 0.75)),
    "uniform": (ps.Uniform(low=-1, high=0.5), density(lambda z: 1, -1, 0.5)),
    "exponential": (ps.Exponential(scale=1.25), density(lambda z: mp.exp(-z / 1.25), 0, mp.inf)),
    "student": (ps.StudentT(df=4.5, loc=0.25, scale=1.5), student(4.5, 0.25, 1.5)),
    "cauchy": (ps.StudentT(df=1, scale=0.5), student(1, 0, 0.5)),
    "cusp": (ps.GeneralizedGaussian(shape=0.7, loc=1, scale=0.5), power(0.7, 1, 0.5)),
    "between": (ps.GeneralizedGaussian(shape=1.5, scale=1), power(1.5, 0, 1)),
    "flat top": (ps.GeneralizedGaussian(shape=6, scale=1), power(6, 0, 1)),
    "horseshoe": (
        ps.Horseshoe(scale=0.5),
        density(lambda z: mp.exp(2 * z**2) * mp.e1(2 * z**2), -mp.inf, 0, mp.inf),
    ),
    "drawn": (ps.Drawn(z=KNOTS, density=HEIGHTS), polyline(KNOTS, HEIGHTS)),
    "log-linear": (
        ps.LogLinear(z=[-2, -1, 0.5, 3], log_height=[-1, -2, 0, -6]),
        log_linear([-2, -1, 0.5, 3], [-1, -2, 0, -6]),
    ),
    "atoms": (ps.Atoms(points=[-1, 0.25, 2], weights=[2, 1, 4]), atoms([-1, 0.25, 2], [2, 1, 4])),
    "binary": (ps.Binary(low=-1, high=1, share=0.25), atoms([-1, 1], [3, 1])),
    "levels": (ps.Levels(count=3, spacing=1.5), atoms([-1.5, 0, 1.5], [1, 1, 1])),
    "bernoulli-gaussian": (
        ps.BernoulliGaussian(share=0.25, std=2),
        mix((3, atoms([0], [1])), (1, gaussian(0, 2))),
    ),
    "bernoulli-laplace": (
        ps.BernoulliLaplace(share=0.5, scale=1),
        mix((1, atoms([0], [1])), (1, power(1, 0, 1))),
    ),
    "nested": (
        ps.Mixture(
            weights=[1, 3],
            components=[
                ps.StudentT(df=3, loc=2, scale=0.5),
                ps.Mixture(weights=[1, 1], components=[ps.Uniform(low=-2, high=0), ps.Gaussian(std=0.25)]),
            ],
        ),
        mix((2, student(3, 2, 0.5)), (3, density(lambda z: 1, -2, 0)), (3, gaussian(0, 0.25))),
    ),
    "cut gaussian": (
        ps.Cut(prior=ps.Gaussian(std=1), gaps=[[-0.5, 1]]),
        density(cut_gaussian, -mp.inf, -0.5, 1, mp.inf),
    ),
    "cut student": (
        ps.Cut(prior=ps.StudentT(df=2, scale=1), gaps=[[0.5, 3]]),
        student(2, 0, 1, gap=(0.5, 3)),
    ),
    "scipy gamma": (stats.gamma(2.5, -1), density(lambda z: (z + 1) ** 1.5 * mp.exp(-z), -1, mp.inf)),
    "scipy pole": (stats.beta(0.5, 2), density(lambda z: z**-0.5 * (1 - z), 0, 1)),
    "scipy kink": (stats.triang(0.375, scale=2), polyline([0, 0.75, 2], [0, 1, 0])),
    "scipy lognormal": (stats.lognorm(1), density(lambda z: mp.exp(-(mp.log(z) ** 2) / 2) / z, 0, mp.inf)),
    "scipy binomial": (stats.binom(2, 0.25), atoms([0, 1, 2], [9, 6, 1])),
}
PRIORS = {name: prior for name, (prior, _) in FAMILIES.items()}
LOG_CONCAVE = [
    "gaussian",
    "laplace",
    "uniform",
    "exponential",
    "between",
    "flat top",
    "scipy gamma",
    "scipy kink",
]
HEAVY = ["student", "cauchy", "cusp", "horseshoe", "nested", "cut student", "scipy lognormal"]
