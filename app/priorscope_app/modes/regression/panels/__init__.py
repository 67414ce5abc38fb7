"""The panels of a regression."""
