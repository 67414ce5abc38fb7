"""What frames share: requests, cached and deferred results, grids."""
