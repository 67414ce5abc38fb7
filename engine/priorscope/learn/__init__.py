"""Estimating from data: Bayesian ridge regression, and priors from samples."""

from priorscope.learn.empirical_bayes import posteriors_of_samples
from priorscope.learn.regression import Estimate, Fit
from priorscope.learn.smooth import rounding_step

__all__ = ["Estimate", "Fit", "posteriors_of_samples", "rounding_step"]
