"""Strokes and brushes: changing a prior by hand."""

from priorscope.editing.canvas import SIDE, Canvas
from priorscope.editing.log_concave import nearest_log_concave
from priorscope.editing.sketch import Sketch
from priorscope.editing.steady import steady_sample
from priorscope.priors.piecewise_linear import PiecewiseLinear

__all__ = ["SIDE", "Canvas", "PiecewiseLinear", "Sketch", "nearest_log_concave", "steady_sample"]
