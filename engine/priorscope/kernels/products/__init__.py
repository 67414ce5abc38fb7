"""Two independent coordinates. `pair` chooses the method, and `coupling` always applies."""
