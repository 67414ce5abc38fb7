"""Bayesian ridge beside least squares."""
