"""A 1-D prior under one measurement."""
