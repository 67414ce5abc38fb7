"""The panels of a 1-D scene."""
