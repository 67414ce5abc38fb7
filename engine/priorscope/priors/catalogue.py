"""Every kind of prior that a file can name, and how one is read."""

import dataclasses
import difflib
import reprlib
from collections.abc import Collection, Iterable

from priorscope.errors import InputError
from priorscope.priors.atoms import Atoms
from priorscope.priors.base import Prior
from priorscope.priors.cut import Cut
from priorscope.priors.drawn import Drawn
from priorscope.priors.exponential import Exponential
from priorscope.priors.formula import Formula
from priorscope.priors.gaussian import Gaussian, MultivariateGaussian
from priorscope.priors.generalized_gaussian import GeneralizedGaussian
from priorscope.priors.horseshoe import Horseshoe
from priorscope.priors.laplace import Laplace
from priorscope.priors.mixture import Mixture
from priorscope.priors.named import BernoulliGaussian, BernoulliLaplace, Binary, Levels
from priorscope.priors.painted import Painted
from priorscope.priors.product import Product
from priorscope.priors.student_t import StudentT
from priorscope.priors.uniform import Uniform

_ALL: list[type[Prior]] = [
    Atoms,
    BernoulliGaussian,
    BernoulliLaplace,
    Binary,
    Cut,
    Drawn,
    Exponential,
    Formula,
    Gaussian,
    GeneralizedGaussian,
    Horseshoe,
    Laplace,
    Levels,
    Mixture,
    Painted,
    Product,
    StudentT,
    Uniform,
]
FAMILIES = {family.kind: family for family in _ALL}

DEEPEST_NESTING = 32


def prior_from_dict(data: object, where: str = "prior", depth: int = 0) -> Prior:
    """The inverse of `Prior.to_dict`. Errors say where in the description they lie."""
    if depth > DEEPEST_NESTING:
        raise InputError(f"priors are nested more than {DEEPEST_NESTING} deep")
    if not isinstance(data, dict) or "kind" not in data:
        raise InputError(f'{where} must be an object with a "kind", not {reprlib.repr(data)}')
    fields = dict(data)
    kind = fields.pop("kind")
    refuse_unknown("kind", [kind if isinstance(kind, str) else str(kind)], FAMILIES, where)
    family = MultivariateGaussian if kind == Gaussian.kind and "cov" in fields else FAMILIES[kind]
    declared = dataclasses.fields(family)
    refuse_unknown("key", fields, [field.name for field in declared], where)
    for field in declared:
        if field.name not in fields and field.default is dataclasses.MISSING:
            raise InputError(f'{where}: a {kind} prior needs the key "{field.name}"')
    for name, value in fields.items():
        if name == "prior":
            fields[name] = prior_from_dict(value, f"{where}.{name}", depth + 1)
        elif name in ("components", "factors") and isinstance(value, list):
            fields[name] = [
                prior_from_dict(v, f"{where}.{name}[{k}]", depth + 1) for k, v in enumerate(value)
            ]
    try:
        return family(**fields)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def refuse_unknown(what: str, names: Iterable[str], known: Collection[str], where: str) -> None:
    for name in names:
        if name not in known:
            close = difflib.get_close_matches(name[:100].strip().lower(), known, n=1)
            hint = f'did you mean "{close[0]}"?' if close else f"expected one of {', '.join(known)}"
            raise InputError(f"{where}: unknown {what} {reprlib.repr(name)}; {hint}")
