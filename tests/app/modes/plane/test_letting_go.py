"""Colours and boxes follow a drag, so the first frame at rest has those of the last live one."""

import numpy as np
import pytest

from priorscope_app.io.gallery import bundled
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.problems import as_matrix

VIEW = dict.fromkeys(("y1", "y2"), (-5, 5))


@pytest.mark.parametrize("name", ["ring", "constellation", "three-clusters"])
@pytest.mark.parametrize("variances", [(0.05, 4), (4, 0.05)])
def test_no_range_is_refitted_on_release(name, variances):
    start = bundled(name).with_ranges(VIEW).with_view(surfaces=("phi", "log_evidence"))
    cache, ranges, heights = Cache(), {}, []
    for variance in np.geomspace(*variances, 6):
        scene = start.with_problem(noise_cov=as_matrix(variance * np.eye(2)))
        live = Request(scene, effort=Effort.LIVE, previous=ranges, holding=bool(ranges))
        ranges = picture(live, cache).ranges
        heights.append(ranges["phi_height"][1])
    assert max(heights) > 1.5 * min(heights)
    assert picture(Request(scene, effort=Effort.FULL, previous=ranges), cache).ranges == ranges
