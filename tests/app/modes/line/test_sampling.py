"""The polylines that are drawn lie on the true curves, between their points too."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import KDTree

import priorscope as ps
from priorscope_app.io.gallery import gallery
from priorscope_app.marks.geometry import clipped
from priorscope_app.marks.marks import Curve
from priorscope_app.marks.numerals import ticks
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.problems import ScalarProblem
from priorscope_app.scene.scene import Scene, View

SIZE = (480, 380)


def pixels(panel, x, y):
    return (
        np.column_stack([(x - panel.x.span[0]) / panel.x.size, (y - panel.y.span[0]) / panel.y.size]) * SIZE
    )


def dense_ink(panel):
    """Points every tenth of a pixel along what is drawn."""
    ink = []
    for curve in panel.marks:
        if isinstance(curve, Curve) and curve.role in ("estimate", "failure"):
            points = pixels(panel, *clipped(curve.x, curve.y, panel.x.span, panel.y.span))
            for start, end in pairwise(points):
                if np.isfinite([start, end]).all():
                    ink.append(np.linspace(start, end, 2 + int(10 * np.hypot(*(end - start)))))
    return KDTree(np.concatenate(ink))


@pytest.mark.parametrize("entry", gallery("1-D")[:-1], ids=lambda entry: entry.name)
@pytest.mark.parametrize(("noise", "a"), [(0.003, 1.0), (0.3, -2.0), (300.0, 1.0)])
def test_curves_are_right_to_half_a_pixel(entry, noise, a):
    scene = entry.scene.with_problem(noise=noise, A=a)
    estimator = scene.problem.estimator()
    _, evidence, psi, inverse, phi, _ = picture(Request(scene, SIZE, effort=Effort.LIVE)).panels
    y, z = np.linspace(*psi.x.span, 701), np.linspace(*phi.x.span, 301)
    z = z[np.isfinite(estimator.psi_inverse(z))]
    along, lowered = next((m.x, m.y) for m in phi.marks if isinstance(m, Curve) and m.name and len(m.x))
    middle = np.nanargmin(np.abs(along - np.nanmedian(along)))
    least = estimator.phi(along[middle]) - lowered[middle]

    for panel, across, up in (
        (evidence, y, estimator.log_evidence(y)),
        (psi, y, estimator.psi(y)),
        (inverse, z, estimator.psi_inverse(z)),
        (phi, z, estimator.phi(z) - least),
    ):
        seen = panel.holds(across, up)
        distances, _ = dense_ink(panel).query(pixels(panel, across[seen], up[seen]))
        assert distances.max(initial=0) < 0.5, panel.key


@pytest.mark.parametrize(
    ("span", "labels", "note"),
    [
        ((-1, 1), ("−1.0", "−0.5", "0.0", "0.5", "1.0"), ""),
        ((0, 4e-6), ("0", "1", "2", "3", "4"), "×10⁻⁶"),
        ((1e6, 1e6 + 4), ("0", "1", "2", "3", "4"), "+ 1.0000×10⁶"),
    ],
)
def test_tick_labels_stay_short_in_any_unit(span, labels, note):
    assert ticks(span, 4)[1:] == (labels, note)


@pytest.mark.parametrize("ranges", [{}, {"phi_curvature": (-1e-13, 1e-13)}])
def test_a_flat_curvature_is_not_sampled_down_to_its_rounding(ranges):
    prior = ps.Mixture.of(
        [(1, ps.GeneralizedGaussian(shape=6, scale=0.7)), (1, ps.Laplace(loc=6, scale=0.5))]
    )
    view = View(panels=("phi_curvature",), ranges={"z": (2.5, 5.0)} | ranges)
    curves = LineFrame(Request(Scene(ScalarProblem(prior, 0.07), view), effort=Effort.LIVE), Cache()).curves
    assert len(curves.values["z"]) < (100_000 if ranges else 2000)
