"""Estimating from data: Bayesian regression, and priors from samples."""

from priorscope.learn.any_prior import Line, PriorFit
from priorscope.learn.regression import Estimate, Fit
from priorscope.learn.smooth import rounding_step

__all__ = ["Estimate", "Fit", "Line", "PriorFit", "rounding_step"]
