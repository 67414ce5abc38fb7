"""Nothing vanishes in a drag."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from driver import LEFT, PLAIN, wait_until
from priorscope_app.marks.marks import Curve


def test_overlays_labels_errors_and_the_cost_follow_every_step_of_a_drag(app):
    app.choose("gaussian-mixture")
    app.keys("C")
    frames, track, live = app.window.frames, app.row("noise").track, []
    frames.ready.connect(lambda picture, at_rest: at_rest or live.append((frames.scene, picture)))
    points = [QPoint(round(track.x_of(share)), track.height() // 2) for share in (0.3, 0.35, 0.4)]

    QTest.mousePress(track, LEFT, PLAIN, points[0])
    for point in points[1:]:
        QTest.mouseMove(track, point)
        wait_until(lambda: frames.scene is app.scene)
    QTest.mouseRelease(track, LEFT, PLAIN, points[-1])
    app.settle()

    assert len({scene.problem.noise for scene, _ in live}) >= 2
    for scene, picture in live:
        psi = next(panel for panel in picture.panels if panel.key == "psi")
        errors = {name: values[0] for name, *values in picture.readouts["errors.table"]}
        risks = scene.problem.fresh_estimator().risks()
        assert {"MAP", "lasso", "ridge"} <= {mark.name for mark in psi.marks if isinstance(mark, Curve)}
        assert {"misfit", "penalty φ"} <= picture.labels.keys()
        assert "best convex penalty costs" in picture.verdict.detail
        assert np.array([errors[name] for name in ("MMSE", "MAP", "lasso")], float) == pytest.approx(
            [risks[name] for name in ("mmse", "map", "soft")], rel=5e-3
        )
