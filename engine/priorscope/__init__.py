"""The MMSE estimator of any prior under Gaussian noise, and the penalty that it minimises.

After Gribonval and Machart (2013). This package loads neither Qt nor matplotlib.
"""

from priorscope.compare.reverse import prior_for_penalty, prior_for_rule
from priorscope.errors import InputError
from priorscope.estimator import Estimator, Posterior
from priorscope.learn.empirical_bayes import prior_from_noisy_samples
from priorscope.learn.regression import Regression
from priorscope.learn.smooth import prior_from_samples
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
from priorscope.scene_file import load
from priorscope.verdict import Verdict

__all__ = [
    "Atoms",
    "BernoulliGaussian",
    "BernoulliLaplace",
    "Binary",
    "Cut",
    "Drawn",
    "Estimator",
    "Exponential",
    "Formula",
    "Gaussian",
    "GeneralizedGaussian",
    "Horseshoe",
    "InputError",
    "Laplace",
    "Levels",
    "Mixture",
    "MultivariateGaussian",
    "Painted",
    "Posterior",
    "Prior",
    "Product",
    "Regression",
    "StudentT",
    "Uniform",
    "Verdict",
    "load",
    "prior_for_penalty",
    "prior_for_rule",
    "prior_from_noisy_samples",
    "prior_from_samples",
]
