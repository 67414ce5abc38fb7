"""Times the window from pointer event to finished paint, and matplotlib on the same marks."""

import gc
import os
import resource
import sys
import tempfile
from functools import cache
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if os.environ.get("DISPLAY") else "offscreen")
sys.path.append(str(Path(__file__).parents[1] / "app"))

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from driver import LEFT, PLAIN, Driver
from priorscope_app.export.page import Page
from priorscope_app.gui.application import create_application
from priorscope_app.gui.window import Window
from priorscope_app.scene.figure import FigureSettings
from timing import now


@cache
def driver():
    create_application()
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, tempfile.mkdtemp())
    window = Window(Path(tempfile.mkdtemp()))
    gc.freeze()  # as `application.run` does
    return Driver(window, size=(1920, 1080))


def show(scene):
    driver().window.session.start_over(scene)
    driver().settle()


def drag_times(widget, points):
    """Milliseconds from each move of the pointer until its frame is painted."""
    window = driver().window
    times = []
    QTest.mousePress(widget, LEFT, PLAIN, points[0])
    QTest.mouseMove(widget, points[1])
    driver().settle()
    for point in points[2:]:
        before = window.session.scene
        start = now()
        QTest.mouseMove(widget, point)
        if window.session.scene is before:
            continue
        while window.frames.scene is not window.session.scene:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        # One pass marks the items dirty, and the next paints them.
        QApplication.processEvents()
        QApplication.processEvents()
        times.append(1e3 * (now() - start))
    QTest.mouseRelease(widget, LEFT, PLAIN, points[-1])
    driver().settle()
    return times


def full_quality_ms(key, share):
    """From a click on a slider until the last picture is painted, the window's pause before it included."""
    track, frames = driver().row(key).track, driver().window.frames
    start = now()
    QTest.mouseClick(track, LEFT, PLAIN, QPoint(round(track.x_of(share)), track.height() // 2))
    while not frames.is_settled:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    QApplication.processEvents()
    QApplication.processEvents()
    return 1e3 * (now() - start)


def streamed_rate(widget, points, hertz=250):
    """Frames painted in a second, while the pointer goes there and back without waiting for them."""
    frames, loop, timer = driver().window.frames, QEventLoop(), QTimer(interval=1000 // hertz)
    moves, shown = iter([*points[1:], *points[-2::-1]] * 2), []

    def move():
        if (point := next(moves, None)) is None:
            loop.quit()
        else:
            QTest.mouseMove(widget, point)

    QTest.mousePress(widget, LEFT, PLAIN, points[0])
    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(move)
    counting = frames.ready.connect(lambda: shown.append(now()))
    timer.start()
    loop.exec()
    timer.stop()
    frames.disconnect(counting)
    QTest.mouseRelease(widget, LEFT, PLAIN, points[0])
    driver().settle()
    return (len(shown) - 1) / np.ptp(shown)


def on_panel(key, shares):
    view = driver().window.grid.view(key)
    points = [view.to_pixel(view.panel.x.at(x), view.panel.y.at(y)).toPoint() for x, y in shares]
    return view.viewport(), points


def on_slider(key, start, end, steps=50):
    track = driver().row(key).track
    return track, [QPoint(round(track.x_of(f)), track.height() // 2) for f in np.linspace(start, end, steps)]


def panel_drag(key, shares):
    return drag_times(*on_panel(key, shares))


def slider_drag(key, start, end, steps=50):
    return drag_times(*on_slider(key, start, end, steps))


def matplotlib_rivals(texts=()):
    """Functions that redraw, and that blit, the panels now on screen at the same size, and these texts."""
    from priorscope_app.export.matplotlib_figure import build_figure

    window = driver().window
    mm = 25.4 / 72
    size = {"width_mm": window.grid.width() * mm, "height_mm": window.grid.height() * mm}
    page = Page(window.session.scene, FigureSettings(font_size=window.look.em, **size))
    figure = build_figure(page, window.frames.picture.panels)
    figure.set_dpi(72 * window.devicePixelRatioF())
    moving = [
        each
        for axes in figure.axes
        for each in (*axes.images, *axes.collections, *axes.patches, *axes.lines, *axes.texts)
    ]
    moving += [figure.text(0, 0, text, parse_math=False) for text in texts]
    for each in moving:
        each.set_visible(False)
    figure.canvas.draw()
    background = figure.canvas.copy_from_bbox(figure.bbox)
    for each in moving:
        each.set_visible(True)

    def blit():
        figure.canvas.restore_region(background)
        for each in moving:
            figure.draw_artist(each)

    return figure.canvas.draw, blit


def peak_megabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
