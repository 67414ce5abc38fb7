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
    from priorscope_app.export.matplotlib_figure import figure_of

    return figure_of(estimator, (panels,) if isinstance(panels, str) else tuple(panels), **options)
