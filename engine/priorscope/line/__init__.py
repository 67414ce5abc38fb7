"""All that is particular to a 1-D prior."""
