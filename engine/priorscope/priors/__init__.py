"""Priors: one family a file, behind the contract in `base`."""

from priorscope.priors.base import Density
from priorscope.priors.catalogue import prior_from_dict, refuse_unknown
from priorscope.priors.named import Named
from priorscope.priors.outline import LineMass
from priorscope.priors.parameters import Domain, Parameter
from priorscope.priors.profile import Profile

__all__ = [
    "Density",
    "Domain",
    "LineMass",
    "Named",
    "Parameter",
    "Profile",
    "prior_from_dict",
    "refuse_unknown",
]
