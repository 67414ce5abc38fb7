"""With one measurement, the hatching and the verdict are those of the φʰ that is shown."""

import json

import numpy as np
import pytest
from matplotlib.path import Path

from priorscope_app.export.report import written
from priorscope_app.io.files import scene_from_json, scene_to_json
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.picture import picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request


def measured_once(name, h):
    return bundled(name).with_problem(A=((1, 0.5),), noise_cov=((0.25,),)).with_view(h=h, probe=(1,))


def is_hatched(region, z):
    points = np.column_stack(region)
    rings = np.split(points, np.flatnonzero(np.isnan(points[:, 0])))
    inside = [Path(ring[~np.isnan(ring[:, 0])]).contains_points(z) for ring in rings if len(ring)]
    return np.sum(inside, axis=0) % 2 == 1


@pytest.mark.parametrize(
    ("name", "h"),
    [
        *(("laplace-pair", h) for h in ("squared", "absolute")),
        *(("blobs", h) for h in ("squared", "absolute", "convex")),
        ("correlated-gaussian", "squared"),
    ],
)
def test_the_hatching_is_where_phi_bends_down(name, h):
    scene = measured_once(name, h)
    z = np.random.default_rng(0).uniform(-3, 3, (200, 2))
    least = np.linalg.eigvalsh(scene.problem.estimator().hess_phi(z, h))[:, 0]
    hatched = is_hatched(PlaneFrame(Request(scene), Cache()).penalty.failures[0], z)
    assert np.mean(hatched != (least < -1e-6)) < 0.03
    assert (picture(Request(scene), Cache()).verdict.tone == "failure") == (least < -1e-6).any()


def test_the_report_judges_the_evidence_and_the_shown_h_apart():
    facts = json.loads(written(measured_once("laplace-pair", "squared"), is_json=True))
    assert (facts["convex"], facts["h"], facts["convex_with_h"]) == (True, "squared", False)


def test_new_scenes_have_the_convex_h_and_a_file_without_one_the_squared():
    assert {entry.scene.view.h for entry in gallery("2-D")} == {"convex"}
    saved = json.loads(json.dumps(scene_to_json(bundled("blobs"))))
    assert scene_from_json(saved).view.h == "convex"
    del saved["view"]["h"]
    assert scene_from_json(saved).view.h == "squared"
