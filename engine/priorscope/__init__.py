"""The MMSE estimator of any prior under Gaussian noise, and the penalty that it minimises.

After Gribonval and Machart (2013). This package loads neither Qt nor matplotlib.
"""

import typing

from priorscope.errors import InputError as InputError
from priorscope.estimator import Estimator as Estimator
from priorscope.estimator import Posterior as Posterior
from priorscope.learn.empirical_bayes import posteriors_of_samples as posteriors_of_samples
from priorscope.learn.empirical_bayes import prior_from_noisy_samples as prior_from_noisy_samples
from priorscope.learn.regression import Regression as Regression
from priorscope.learn.smooth import prior_from_samples as prior_from_samples
from priorscope.priors.atoms import Atoms as Atoms
from priorscope.priors.base import Prior as Prior
from priorscope.priors.binary import Binary as Binary
from priorscope.priors.cut import Cut as Cut
from priorscope.priors.drawn import Drawn as Drawn
from priorscope.priors.exponential import Exponential as Exponential
from priorscope.priors.formula import Formula as Formula
from priorscope.priors.gaussian import Gaussian as Gaussian
from priorscope.priors.gaussian import MultivariateGaussian as MultivariateGaussian
from priorscope.priors.generalized_gaussian import GeneralizedGaussian as GeneralizedGaussian
from priorscope.priors.horseshoe import Horseshoe as Horseshoe
from priorscope.priors.laplace import Laplace as Laplace
from priorscope.priors.levels import Levels as Levels
from priorscope.priors.log_linear import LogLinear as LogLinear
from priorscope.priors.mixture import Mixture as Mixture
from priorscope.priors.painted import Painted as Painted
from priorscope.priors.product import Product as Product
from priorscope.priors.spike_and_slab import BernoulliGaussian as BernoulliGaussian
from priorscope.priors.spike_and_slab import BernoulliLaplace as BernoulliLaplace
from priorscope.priors.student_t import StudentT as StudentT
from priorscope.priors.uniform import Uniform as Uniform
from priorscope.reverse.question import prior_for_penalty as prior_for_penalty
from priorscope.reverse.question import prior_for_rule as prior_for_rule
from priorscope.scene_file import load as load
from priorscope.scene_file import save as save
from priorscope.sensing.state_evolution import recovery_threshold as recovery_threshold
from priorscope.sensing.state_evolution import sensing_errors as sensing_errors
from priorscope.verdict import Verdict as Verdict

if not typing.TYPE_CHECKING:  # a checker reads the public names from the aliases above
    __all__ = sorted(name for name, value in globals().items() if callable(value))
