"""Gestures as the pure functions that they are: a stage and pointers in, a scene out."""

import numpy as np
import pytest

import priorscope as ps
from priorscope_app.io.gallery import bundled
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.gesture import Pointer, Stage, Toolbox, nearest
from priorscope_app.scene.navigation import pan
from priorscope_app.scene.problems import MatrixProblem, ScalarProblem
from priorscope_app.scene.scene import Scene

RANGES = dict.fromkeys(("z", "y", "z1", "z2", "y1", "y2", "feature", "target"), (-5, 5)) | {
    "density": (0, 1),
    "mass": (0, 1),
    "noise": (-2, 1),
    "weight": (-3, 3),
}


def stage(scene, panel, axes, **toolbox):
    scene = bundled(scene) if isinstance(scene, str) else scene
    return Stage(scene, panel, tuple(axes.split()), RANGES, (0.02, 0.02), Toolbox(**toolbox))


def drag(on, *points):
    """Grabs a handle where there is one, as the window does."""
    mode, start = MODES[on.scene.mode], Pointer(*points[0])
    handle = nearest(mode.handles(on.scene, on.panel, on.ranges), on, start)
    gesture = handle.grab(on) if handle else mode.begin(on, start)
    return [gesture.move(Pointer(*point)) for point in points][-1]


@pytest.mark.parametrize(("mirror", "ink", "mean"), [(False, 1, 2), (True, 2, 0)])
def test_the_pen_draws_its_triangle(mirror, ink, mean):
    step = drag(stage("blank", "prior", "z density", mirror=mirror), (1, 0), (2, 1), (3, 0))
    assert step.ink == pytest.approx(ink)
    assert ps.Estimator(step.scene.problem.prior, 1e4).psi(0.0) == pytest.approx(mean, abs=1e-6)


def test_the_eraser_takes_the_mass_under_it():
    uniform = Scene(ScalarProblem(ps.Uniform(low=-2, high=2), 1.0))
    step = drag(stage(uniform, "prior", "z density", tool="erase", brush=10), (0, 0.9), (1, 0.9))
    assert step.ink == pytest.approx(1 - (1 + 2 * 10 * 0.02) / 4)


def test_a_spike_snaps_to_zero_and_vanishes_below_the_axis():
    blank = stage("blank", "prior", "z density", tool="spike")
    assert drag(blank, (1, 0.5), (0.05, 0.5)).scene.problem.estimator().psi(3.0) == 0
    assert drag(blank, (1, 0.5), (1, -0.1)).scene.problem.prior is None


def test_a_drag_along_z_finds_the_y_with_that_estimate():
    gaussian = Scene(ScalarProblem(ps.Gaussian(std=2), 0.5, -3.0))
    [y] = drag(stage(gaussian, "phi", "z phi"), (1.5, 0)).scene.view.probe
    assert y == pytest.approx(1.5 * (9 * 4 + 0.25) / (-3 * 4))


def test_the_map_of_failure_sets_noise_and_probe_within_its_range():
    scene = drag(stage("binary", "noise_map", "y noise"), (0, 0), (2, 7)).scene
    assert (scene.problem.noise, scene.view.probe) == (10, (2,))


def plane(**view):
    prior = ps.MultivariateGaussian(mean=np.zeros(2), cov=np.diag([1.0, 4]))
    return Scene(MatrixProblem(prior, ((0.25, 0), (0, 1)), ((1, 0), (0, 1)))).with_view(**view)


def test_one_axis_of_the_noise_turns_the_other_with_it():
    on = stage(plane(probe=(0, 0)), "log_evidence", "y1 y2")
    short, _ = MODES["2-D"].handles(on.scene, on.panel, on.ranges)
    cov = np.array(drag(on, short.at, (2, 2)).scene.problem.noise_cov)
    assert cov == pytest.approx(np.array([[4.5, 3.5], [3.5, 4.5]]))


def test_a_component_follows_its_handle_and_keeps_its_shape():
    prior = drag(stage(plane(), "prior", "z1 z2"), (0, 0), (1, -2)).scene.problem.prior
    assert (prior.mean.tolist(), prior.cov.tolist()) == ([1, -2], [[1, 0], [0, 4]])


def test_the_brush_leaves_mass_along_its_stroke():
    prior = drag(stage("blank-plane", "prior", "z1 z2"), (1, 2), (3, 2)).scene.problem.prior
    assert ps.Estimator(prior, 1e3).psi([0, 0]) == pytest.approx([2, 2], abs=0.03)


def test_the_toy_gains_a_point_which_can_then_be_moved():
    on = stage("toy-line", "data", "feature target")
    before = on.scene.problem.design.data.values.tolist()
    added = drag(on, (4.5, -4.5)).scene
    moved = drag(stage(added, "data", "feature target"), (4.5, -4.5), (4, 1)).scene
    assert moved.problem.design.data.values.tolist() == [*before, [4, 1]]


def test_a_drag_sets_the_ridge_weight_and_keeps_the_noise():
    on = stage("eight-features", "path", "weight path")
    fit = drag(on, (2, 0)).scene.problem.fit()
    assert (fit.weight, fit.noise_std) == pytest.approx((100, on.scene.problem.fit().noise_std))


def test_panning_keeps_the_point_under_the_pointer_and_density_on_the_ground():
    scene = pan(stage("laplace", "prior", "z density"), Pointer(1, 0.2)).move(Pointer(3, 0.7)).scene
    assert scene.view.ranges == {"z": (-7, 3)}
