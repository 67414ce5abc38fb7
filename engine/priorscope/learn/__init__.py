"""Estimating from data: Bayesian ridge regression, and priors from samples."""

from priorscope.learn.regression import Estimate, Fit
from priorscope.learn.smooth import rounding_step

__all__ = ["Estimate", "Fit", "rounding_step"]
