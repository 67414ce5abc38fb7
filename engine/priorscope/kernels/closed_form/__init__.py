"""Posteriors that are formulas: of Gaussians and atoms, log-quadratic pieces, and paintings."""
