"""Scene to Frame: sampling the estimator for one view."""
