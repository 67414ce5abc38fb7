"""Painting, and dragging Σ and A, in the 2-D window."""

from functools import partial

import numpy as np

from priorscope_app.io.gallery import gallery
from rival_2d import scipy_rival
from timing import side_by_side, table
from window_timing import (
    driver,
    full_quality_ms,
    matplotlib_rivals,
    panel_drag,
    peak_megabytes,
    show,
    slider_drag,
)

ANGLES = np.linspace(0, 5, 30)
DRAGS = {
    "paint": partial(
        panel_drag, "prior", list(zip(0.5 + 0.36 * np.cos(ANGLES), 0.5 + 0.36 * np.sin(ANGLES), strict=True))
    ),
    "Σ": partial(slider_drag, "noise.12", 0.35, 0.8, 26),
    "A": partial(slider_drag, "A.12", 0.35, 0.7, 26),
}


def rows():
    for entry in gallery("2-D")[:-1]:
        for action, drag in DRAGS.items():
            show(entry.scene.with_view(surfaces=("phi",)))
            with_surface = np.median(drag())
            show(entry.scene.with_view(surfaces=()))
            median, slow = np.percentile(drag(), [50, 95])
            scene = driver().scene
            redraw, numerics = side_by_side(matplotlib_rivals()[0], scipy_rival(scene), seconds=0, least=3)
            yield entry.title, action, median, slow, (redraw + numerics) / median, with_surface / median


def full_quality():
    for entry in gallery("2-D")[:-1]:
        show(entry.scene)
        yield entry.title, full_quality_ms("noise.12", 0.6)


def main():
    header = ["Prior", "Drag", "Median ms", "95th ms", "× redraw", "Cost with φ as a surface"]
    table("2-D frames at 1920 × 1080, against matplotlib + SciPy", header, rows())
    table("Full quality, after a click on a slider of Σ", ["Prior", "ms"], full_quality())
    print(f"\nPeak memory, rivals included: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
