"""What a chart can afford while it is being dragged."""

from priorscope.charts.chart import Chart
from priorscope.kernels.closed_form.gaussians import GaussianSet
from priorscope.kernels.closed_form.painting import Painting
from priorscope.kernels.moments import GridKernel
from priorscope.kernels.products.pair import are_confounded

_FEW_GAUSSIANS = 24  # up to here their closed form is quicker than interpolation
# In noise widths across the prior. Past the first, rare confusions that a draft misses make up the errors.
_WIDEST_DRAFT, _WIDEST_LIVE = 60.0, 1000.0


def has_few_parts(chart: Chart) -> bool:
    return sum(1 for _ in chart.problem.prior.parts()) <= _FEW_GAUSSIANS


def allows_live_errors(chart: Chart) -> bool:
    """Whether the rules' errors can follow a drag, drafted or in full."""
    is_narrow = chart.problem.span < _WIDEST_LIVE
    return is_narrow and has_few_parts(chart) and (chart.rank == 1 or not is_costly(chart))


def allows_drafted_errors(chart: Chart) -> bool:
    """Whether a draft of them is true. Under one measurement it would be no quicker."""
    problem = chart.problem
    return chart.rank == 2 and problem.span < _WIDEST_DRAFT and not len(problem.outline.heavy_rays)


def is_costly(chart: Chart) -> bool:
    """Behind the convex h, or with its factors all but confounded, a product costs 100 times as much."""
    problem = chart.problem
    return problem.is_wide or any(are_confounded(problem.gain @ each.turn) for each in problem.pairs)


def is_quick_on_grids(chart: Chart) -> bool:
    """Whether the kernel gives a whole grid of y faster than the sweep does."""
    kernel = chart.problem.kernel
    if isinstance(kernel, GridKernel) and (chart.colour @ kernel.to_u)[[0, 1], [1, 0]].any():
        return False
    return all(
        isinstance(each, Painting) or (isinstance(each, GaussianSet) and len(each.means) <= _FEW_GAUSSIANS)
        for each in chart.problem.terms
    )
