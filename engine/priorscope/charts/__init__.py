"""An estimator in the coordinates in which it is drawn, and all that a drawing needs of the numerics."""

from priorscope.charts.chart import Chart, Forward, range_basis
from priorscope.charts.costs import allows_drafted_errors, allows_live_errors, has_few_parts
from priorscope.charts.graph import Graph
from priorscope.charts.maps import Backward, Maps
from priorscope.kernels.moments import Moments
from priorscope.line.denoiser import Denoiser, Samples
from priorscope.observation import Observation
from priorscope.space.bends import Bends
from priorscope.space.completion import DISTANCES
from priorscope.space.problem import SpaceProblem

__all__ = [
    "DISTANCES",
    "Backward",
    "Bends",
    "Chart",
    "Denoiser",
    "Forward",
    "Graph",
    "Maps",
    "Moments",
    "Observation",
    "Samples",
    "SpaceProblem",
    "allows_drafted_errors",
    "allows_live_errors",
    "has_few_parts",
    "range_basis",
]
