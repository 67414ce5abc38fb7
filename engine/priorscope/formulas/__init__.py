"""Typed formulas: reading them, evaluating them without cancellation, and bounding them over intervals."""
