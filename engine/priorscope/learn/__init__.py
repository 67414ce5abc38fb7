"""Estimating from data: Bayesian ridge regression, and priors from samples."""
