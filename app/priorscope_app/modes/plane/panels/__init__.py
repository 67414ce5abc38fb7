"""The panels of a 2-D scene."""
