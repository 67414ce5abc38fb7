"""Colours, boxes and the view of y follow a drag, so nothing is left to refit on release."""

import numpy as np
import pytest

from priorscope_app.io.gallery import bundled
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.problems import as_matrix


@pytest.mark.parametrize("name", ["ring", "constellation", "three-clusters"])
@pytest.mark.parametrize("variances", [(0.05, 4), (4, 0.05)])
def test_no_range_is_refitted_on_release(name, variances):
    start = bundled(name).with_view(surfaces=("phi", "log_evidence"))
    cache, ranges, heights = Cache(), {}, []
    for variance in np.geomspace(*variances, 6):
        scene = start.with_problem(noise_cov=as_matrix(variance * np.eye(2)))
        live = Request(scene, effort=Effort.LIVE, previous=ranges, holding=bool(ranges))
        ranges = picture(live, cache).ranges
        heights.append(ranges["phi_height"][1])
    assert max(heights) > 1.5 * min(heights)
    assert picture(Request(scene, effort=Effort.FULL, previous=ranges), cache).ranges == ranges


@pytest.mark.parametrize("rows", [1, 2])
@pytest.mark.parametrize("last", [0.3, 3])
def test_nor_after_a_drag_of_a(rows, last):
    start = bundled("blobs").with_view(probe=None)
    cache, ranges = Cache(), {}
    for gain in np.linspace(1, last, 5):
        A = gain * np.array([[1, gain - 1], [0, 1]])[:rows]
        scene = start.with_problem(A=as_matrix(A), noise_cov=as_matrix(0.2 * np.eye(rows)))
        ranges = picture(
            Request(scene, effort=Effort.LIVE, previous=ranges, holding=bool(ranges)), cache
        ).ranges
    assert picture(Request(scene, effort=Effort.FULL, previous=ranges), cache).ranges == ranges
