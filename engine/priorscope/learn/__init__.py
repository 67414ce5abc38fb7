"""Estimating from data: Bayesian ridge regression, and priors from samples."""

from priorscope.learn.regression import Estimate, Fit

__all__ = ["Estimate", "Fit"]
