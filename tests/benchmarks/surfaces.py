"""What φ's surface adds to a frame of the 2-D window, and what turning it costs."""

import numpy as np
from PySide6.QtCore import QPoint

from frames_2d import DRAGS
from priorscope_app.io.gallery import gallery
from timing import table
from window_timing import drag_times, driver, show

ROUNDS = 3


def turn():
    view = driver().window.grid.view("phi")
    start = view.area.topLeft().toPoint() + QPoint(20, 20)
    return drag_times(view.viewport(), [start + QPoint(8 * k, k) for k in range(40)])


def median_ms(scene, drag):
    show(scene)
    return np.median(drag())


def rows():
    """Maps and surfaces take turns, so that a busy spell slows both."""
    for entry in gallery("2-D")[:-1]:
        flat, raised = (entry.scene.with_view(surfaces=each) for each in ((), ("phi",)))
        turning = median_ms(raised, turn)
        for action, drag in DRAGS.items():
            times = [[median_ms(scene, drag) for scene in (flat, raised)] for _ in range(ROUNDS)]
            maps, surface = np.min(times, axis=0)
            yield entry.title, action, maps, surface, surface / maps, turning


def main():
    header = ["Prior", "Drag", "Maps ms", "φ as a surface ms", "Ratio", "Turning ms"]
    table("2-D frames at 1920 × 1080, with and without a surface", header, rows())


if __name__ == "__main__":
    main()
