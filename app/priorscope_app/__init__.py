"""The Priorscope window and command line, and figures for notebooks."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from priorscope_app.export.sources import Source


def figure(
    estimator: "Source | Sequence[Source]",
    panels: str | Sequence[str] = (),
    *,
    labels: str | Sequence[str] = (),
    vary: Mapping[str, Sequence[float]] | None = None,
    preset: str | None = None,
    **options: Any,
) -> "Figure":
    """Panels as an ordinary matplotlib Figure. It needs no display, and its `savefig` keeps the scene inside.

    Parameters
    ----------
    estimator
        An Estimator, the path of a scene or of an exported figure, a bundled name, or a scene as a dict.
        A list of these makes a family on shared axes.
    panels
        Their names, such as "psi" and "phi". By default, those of the scene.
    labels
        A name for each curve. Maths goes between dollar signs.
    vary
        One slider and its values, which make a family.
    preset
        "one-column", "two-columns", "grey-print", "slide" or "window".
    options
        The figure's settings, such as `ranges`, `log`, `symbols`, `show` and `hide`, and keys of the
        scene's view, such as `overlays` and `probe`. The manual's page on figures lists them.

    Examples
    --------
    >>> drawn = figure("laplace", "phi", vary={"noise": [0.5, 1]}, ranges={"z": (0, 4)}, preset="one-column")
    >>> drawn.axes[0].get_xlim() == (0, 4)
    True
    """
    from priorscope import InputError
    from priorscope_app.export.choices import revised
    from priorscope_app.export.matplotlib_figure import build_figure
    from priorscope_app.export.page import Page
    from priorscope_app.export.sharing import stamp_of
    from priorscope_app.export.sources import scene_of, with_family

    scene = with_family(scene_of(estimator), vary or {}, labels)
    page = Page(revised(scene, preset, panels=panels or None, **options))
    stamp = ""
    with suppress(InputError):  # a prior that is code can be drawn, though no file can hold it
        stamp = stamp_of(page.scene)
    return build_figure(page, page.panels(), stamp)


def show(estimator: "Source | Sequence[Source]") -> None:
    """Opens the window on anything that `figure` takes, and returns when it is closed.

    Examples
    --------
    >>> show("laplace")  # doctest: +SKIP
    """
    from priorscope_app.export.sources import scene_of
    from priorscope_app.gui.display import require_display
    from priorscope_app.modes.registry import check_showable

    check_showable(scene := scene_of(estimator))
    require_display()
    from priorscope_app.gui.application import visit

    visit(scene)
