"""Ways to compute a posterior. All see the whitened problem u = Bz + n, with n standard normal."""
