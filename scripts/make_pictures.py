"""Makes the pictures in docs/ by working the real window with mouse events."""

import os
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.append(str(ROOT / "tests" / "app"))

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QSettings

from driver import Driver
from priorscope_app.export.animation import as_gif
from priorscope_app.gui.application import create_application
from priorscope_app.gui.window import Window
from priorscope_app.io.gallery import bundled


def snapshot(app):
    app.settle()
    return ImageQt.fromqpixmap(app.window.grab()).convert("RGB")


def drawing_two_humps(app):
    app.window.session.start_over(bundled("blank"))
    app.settle()
    z = np.linspace(-4.4, 4.4, 89)
    points = list(
        zip(z, 0.34 * np.exp(-1.6 * (z + 2) ** 2) + 0.42 * np.exp(-1.1 * (z - 1.9) ** 2), strict=True)
    )
    app.press("prior", points[0])
    for start in range(1, len(points), 4):
        app.move("prior", *points[start : start + 4])
        yield snapshot(app)
    app.release("prior")
    yield from [snapshot(app)] * 6
    for noise in np.geomspace(0.5, 2.3, 16):
        app.type("noise", f"{noise:.2f}")
        yield snapshot(app)
    yield from [snapshot(app)] * 10


create_application()
home = Path(tempfile.mkdtemp())
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(home))
app = Driver(Window(home), size=(1500, 880))
app.window.statusBar().hide()
for name, scene in (("line", "bernoulli-gaussian"), ("plane", "three-clusters")):
    app.window.session.start_over(bundled(scene))
    snapshot(app).save(ROOT / "docs" / f"{name}.png", optimize=True)
app.window.resize(1100, 620)
frames = list(drawing_two_humps(app))
palette = frames[len(frames) // 2].quantize(96)
(ROOT / "docs" / "drawing.gif").write_bytes(
    as_gif([each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames])
)
app.window.frames.stop()
