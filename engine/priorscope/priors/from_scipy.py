"""scipy.stats distributions as priors, from its classic interface and its newer one."""

import reprlib
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from priorscope.arrays import floats
from priorscope.errors import InputError
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.drawn import Drawn
from priorscope.priors.exponential import Exponential
from priorscope.priors.gaussian import Gaussian, MultivariateGaussian
from priorscope.priors.generalized_gaussian import GeneralizedGaussian
from priorscope.priors.laplace import Laplace
from priorscope.priors.scipy_atoms import lattice_atoms
from priorscope.priors.scipy_density import SciPyDensity
from priorscope.priors.uniform import Uniform

_NATIVE: dict[str, Callable[..., Prior]] = {
    "norm_gen": lambda loc, scale: Gaussian(mean=loc, std=scale),
    "laplace_gen": lambda loc, scale: Laplace(loc=loc, scale=scale),
    "uniform_gen": lambda loc, scale: Uniform(low=loc, high=loc + scale),
    "expon_gen": lambda loc, scale: Exponential(loc=loc, scale=scale),
    "gennorm_gen": lambda loc, scale, shape: GeneralizedGaussian(shape=shape, loc=loc, scale=scale),
}


def as_prior(value: Any) -> Prior:
    if isinstance(value, Prior):
        return value
    if isinstance(value, type) or not any(
        each.__module__.startswith("scipy.stats") for each in type(value).__mro__
    ):
        raise InputError(f"expected a prior or a frozen scipy.stats distribution, not {reprlib.repr(value)}")
    name = getattr(getattr(value, "dist", value), "name", None) or type(value).__name__.removesuffix(
        "_frozen"
    )
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return _converted(value)
    except InputError as error:
        raise InputError(f"scipy.stats.{name}: {error}") from None


def _converted(value: Any) -> Prior:
    from scipy import stats

    if isinstance(value, stats.rv_continuous | stats.rv_discrete):
        if value.shapes and not hasattr(value, "xk"):
            raise InputError(f"call it with its parameters ({value.shapes})")
        value = value()
    if type(value).__name__ == "multivariate_normal_frozen":
        if value.dim == 1:
            return Gaussian(mean=value.mean.item(), std=np.sqrt(value.cov.item()))
        return MultivariateGaussian(mean=value.mean, cov=value.cov)
    if not hasattr(value, "support"):
        raise InputError("only 1-D distributions and a frozen multivariate_normal can be priors")
    support = floats(value.support())
    if support.shape != (2,) or np.isnan(support).any():
        raise InputError("it needs one valid number for each parameter")
    return _from_frozen(value) if hasattr(value, "dist") else _from_random_variable(value)


def _from_frozen(frozen: Any) -> Prior:
    # Taking loc and scale off keeps every digit near a pole and far from zero, and atoms on the integers.
    family = frozen.dist
    shapes = [] if hasattr(family, "xk") else (family.shapes or "").replace(",", " ").split()
    given = dict(zip([*shapes, "loc", "scale"], frozen.args, strict=False)) | frozen.kwds
    loc, scale = float(given.pop("loc", 0)), float(given.pop("scale", 1))
    if hasattr(family, "xk"):
        return Atoms(points=family.xk + loc, weights=family.pk)
    if not hasattr(family, "pdf"):
        return lattice_atoms(family(**given)).shifted(floats(loc))
    if (edges := getattr(family, "_hbins", None)) is not None:
        heights = family.pdf((edges[:-1] + edges[1:]) / 2)
        return Drawn(z=loc + scale * np.repeat(edges, 2)[1:-1], density=np.repeat(heights, 2))
    if native := _NATIVE.get(type(family).__name__):
        return native(loc, scale, *given.values())
    if family.name == "vonmises":
        raise InputError("it is circular, so its pdf repeats for ever; use vonmises_line")
    return SciPyDensity(standard=family(**given), loc=loc, scale=scale)


def _from_random_variable(variable: Any) -> Prior:
    from priorscope.priors.mixture import Mixture  # which converts its own components

    kinds = {each.__name__ for each in type(variable).__mro__}
    if "Mixture" in kinds:
        return Mixture(weights=variable.weights, components=variable.components)
    if "Normal" in kinds:
        return Gaussian(mean=float(variable.mean()), std=float(variable.standard_deviation()))
    return lattice_atoms(variable) if "DiscreteDistribution" in kinds else SciPyDensity(standard=variable)
