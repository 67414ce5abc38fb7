"""Densities that are known only by their values: their support, poles and tails are found by looking."""
