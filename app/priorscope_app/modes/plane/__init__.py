"""A 2-D prior under any measurement."""
