"""The Priorscope window and command line, and figures for notebooks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from priorscope import Estimator


def figure(estimator: "Estimator", panels: str | Sequence[str] = (), **options: Any) -> "Figure":
    """The estimator's panels as a matplotlib Figure. It needs no display.

    `options` are those of an export: columns, width_mm, height_mm, font_size, theme and title.
    """
    from priorscope_app.export.matplotlib_figure import build_figure
    from priorscope_app.export.options import Options, Page
    from priorscope_app.scene.problems import problem_of
    from priorscope_app.scene.scene import Scene

    problem = problem_of(estimator.prior, estimator.observation.A, estimator.observation.noise_cov)
    keys = (panels,) if isinstance(panels, str) else tuple(panels)
    page = Page(Scene(problem).with_view(h="convex"), Options(keys, **options))
    return build_figure(page, page.panels())
