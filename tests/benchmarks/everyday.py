"""Starting, idling, presenting, overlays, regression sliders, export, and the command line."""

import io
import time
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from PySide6.QtCore import QEventLoop, QPoint, QTimer

import priorscope as ps
from priorscope_app import cli
from priorscope_app.export.files import export
from priorscope_app.export.page import Page
from priorscope_app.gui.tasks import Task
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.marks.marks import Curve
from priorscope_app.modes.line.family import pinned
from priorscope_app.modes.regression.edits import carried
from priorscope_app.scene.comparing import compared
from priorscope_app.scene.dataset import Dataset, Design, Study
from priorscope_app.scene.figure import FigureSettings
from priorscope_app.scene.problems import MatrixProblem, ScalarProblem
from priorscope_app.scene.scene import Scene, regression_scene
from regression import data
from timing import HOME, python, side_by_side, table
from window_timing import drag_times, driver, show, slider_drag

BARE = """
import os, pyqtgraph as pg
app = pg.mkQApp()
window = pg.GraphicsLayoutWidget(size=(1600, 940))
for k in range(6):
    window.addPlot(k // 3, k % 3).plot([0, 1, 0])
window.show()
window.grab()
os._exit(0)
"""
OURS = """
import os, re
from priorscope_app import cli
from priorscope_app.gui import window
present = window.Window._present
def first_frame(self, *arguments):
    present(self, *arguments)
    self.grab()
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], flush=True)
    os._exit(0)
window.Window._present = first_frame
cli.main([])
"""


def noise_drag(scene, steps=50):
    show(scene)
    return np.median(slider_drag("noise", 0.3, 0.7, steps))


def presented_drag(scene):
    window = driver().window
    window.toggle_presenting()
    show(scene)
    track = window.strip.current.track
    times = drag_times(
        track, [QPoint(round(track.x_of(f)), track.height() // 2) for f in np.linspace(0.3, 0.7, 50)]
    )
    window.toggle_presenting()
    return np.median(times)


def alternating(one, other):
    return np.median([(one(), other()) for _ in range(3)], axis=0)


def plain_save(panels, page, kind):
    figure = Figure((page.width / 72, page.height / 72))
    for axes, panel in zip(figure.subplots(2, 3).flat, panels, strict=True):
        for curve in (mark for mark in panel.marks if isinstance(mark, Curve)):
            axes.plot(curve.x, curve.y)
        axes.set(
            xlim=panel.x.span,
            ylim=panel.y.span,
            title=panel.title,
            xlabel=panel.x.label,
            ylabel=panel.y.label,
        )
    with rc_context({"pdf.fonttype": 42}):
        figure.savefig(io.BytesIO(), format=kind, dpi=300)


def comparisons():
    bare, ours = side_by_side(partial(python, "-c", BARE), partial(python, "-c", OURS))
    yield "First painted window", ours, "bare six-plot pyqtgraph", bare, ours / bare
    scene = bundled("bernoulli-gaussian")
    for name, drag in (
        ("Presenting", partial(presented_drag, scene)),
        ("Three overlays and a pin", partial(noise_drag, pinned(compared(scene)))),
    ):
        ours, plain = alternating(drag, partial(noise_drag, scene))
        yield f"{name}, a frame", ours, "a normal frame", plain, ours / plain
    page = Page(scene, FigureSettings())
    for kind in ("pdf", "svg", "png"):
        ours, plain = side_by_side(
            partial(cli.main, ["export", "bernoulli-gaussian", "-o", f"{HOME}/f.{kind}"]),
            partial(plain_save, page.panels(), page, kind),
        )
        yield f"Six panels as {kind.upper()}", ours, "plain matplotlib", plain, ours / plain


def longest_stall():
    beats, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    Task(
        driver().window,
        "",
        partial(export, driver().scene, Path(HOME, "f.png"), FigureSettings()),
        lambda _: loop.quit(),
        print,
    )
    loop.exec()
    return 1e3 * np.diff(beats).max()


def others():
    yield "Memory at the first frame, MB", int(python("-c", OURS)) / 1024
    show(bundled("laplace"))
    for milliseconds in (1000, 3000):
        before, loop = time.process_time(), QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()
    yield "CPU in 3 idle seconds, ms", 1e3 * (time.process_time() - before)
    yield "Longest stall of the window during an export, ms", longest_stall()
    for shape in ((1000, 10), (100_000, 50), (100_000, 2)):
        names = (*(f"x{k}" for k in range(shape[1])), "y")
        scene = regression_scene(
            Study(Design(Dataset(names, np.column_stack(data(*shape))), "y", names[:-1]))
        )
        what = "carried to 2-D" if shape[1] == 2 else "regression"
        yield (
            f"Noise drag, {shape[0]:,} × {shape[1]} {what}, ms",
            noise_drag(carried(scene) if shape[1] == 2 else scene),
        )


def interfaces():
    rng = np.random.default_rng()
    for entry in (*gallery("1-D")[:-1], *gallery("2-D")[:-1]):
        problem = entry.scene.problem

        def posterior(count, problem=problem):
            return problem.fresh_estimator().posterior(
                rng.normal(0, 3, (count, 2) if problem.prior.dimension == 2 else count)
            )

        command = partial(python, "-m", "priorscope_app")
        runs = [
            partial(posterior, 100),
            partial(posterior, 100_000),
            partial(command, "report", entry.name),
            partial(command, "export", entry.name, "-o", f"{HOME}/f.pdf"),
        ]
        yield entry.title, *side_by_side(*runs, seconds=0, least=1)


def growth():
    rng = np.random.default_rng()
    plane = {"noise_cov": ((0.5, 0.1), (0.1, 0.5)), "A": ((1.0, 0.0), (0.0, 1.0))}
    makers = {
        "8 components": lambda n: ScalarProblem(
            ps.Mixture.of([(1, ps.Gaussian(mean=m, std=0.3)) for m in rng.uniform(-5, 5, 8 * n)]), 0.3
        ),
        "256 knots": lambda n: ScalarProblem(
            ps.Drawn(z=np.linspace(-5, 5, 256 * n), density=rng.random(256 * n)), 0.3
        ),
        "96² cells": lambda n: MatrixProblem(
            ps.Painted(
                origin=[-3, -3], spacing=6 / (side := round(96 * n**0.5)), weights=rng.random((side, side))
            ),
            **plane,
        ),
    }

    for name, make in makers.items():
        usual, tenfold = (noise_drag(Scene(make(n)), 10) for n in (1, 10))
        yield name, usual, tenfold, tenfold / usual


def main():
    table("Costs beside a baseline", ["What", "ms", "Baseline", "ms", "Cost ratio"], comparisons())
    table("Other measures", ["What", "Value"], others())
    table(
        "A frame of a noise drag at ten times the size", ["Usual size", "ms", "Tenfold ms", "Ratio"], growth()
    )
    table(
        "Python and the command line, ms",
        ["Prior", "100 points", "100,000 points", "`report`", "`export`"],
        interfaces(),
    )


if __name__ == "__main__":
    main()
