"""Other estimators than the MMSE: their errors, and whether some prior has them as its MMSE rule."""
