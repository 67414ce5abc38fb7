"""How far rounding can move a value, as a share of it."""

EPSILON = 2.0**-52
LAST_PLACES = 1e-15  # after a few operations
MATRIX_PRODUCT = 32 * EPSILON  # after a rotation, or a product of small matrices
LONG_SUM = 1e-14  # after some tens of operations
