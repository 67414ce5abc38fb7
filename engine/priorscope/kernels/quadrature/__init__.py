"""Posteriors of a 1-D density that has no closed form. `meshed` chooses among the methods."""
