"""The least value of a 2-D penalty, which no view may change."""

import numpy as np

from priorscope.arrays import Array
from priorscope.space.chart import Chart
from priorscope_app.sampling.grids import Grid

_STARTS = 4


def least_phi(chart: Chart, landmarks: Array) -> float:
    """min φ = −max log p_Y, climbed to from the best of the prior's landmarks and a grid over them."""
    from scipy.optimize import minimize

    def depth(u: Array) -> tuple[float, Array]:
        at = chart.forward(chart.colour @ u[:, None])
        return -at.log_evidence.item(), u - chart.whiten @ chart.A @ at.psi[:, 0]

    across, up = ((each.min(), each.max()) for each in landmarks.T)
    y = chart.A @ np.hstack([landmarks.T, Grid(across, up, 33).points()])
    # One step of y ← Aψ(y) moves each start onto the nearest mass.
    y = chart.A @ chart.forward(y).psi
    best = np.argsort(-chart.forward(y).log_evidence)[:_STARTS]
    return min(float(minimize(depth, u, jac=True).fun) for u in (chart.whiten @ y[:, best]).T)
