"""The failures and colours of a 2-D scene, where rounding hides them."""

import numpy as np
import pytest

import priorscope as ps
from priorscope_app.io.gallery import bundled
from priorscope_app.marks.layout import ticks_along
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.problems import as_matrix


def frame_of(scene, noise, A=((1.0, 0.0), (0.0, 1.0)), effort=Effort.FULL):
    scene = scene.with_problem(A=A, noise_cov=as_matrix(noise**2 * np.eye(len(A))))
    return PlaneFrame(Request(scene, effort=effort), Cache())


@pytest.mark.parametrize("effort", [Effort.LIVE, Effort.FULL])
@pytest.mark.parametrize("noise", [1e-5, 1e-7])
def test_a_painting_fails_where_its_own_log_curves_upward(noise, effort):
    frame = frame_of(scene := bundled("ring"), noise, effort=effort)
    z, steps = frame.z_grid.points().T, 1e-3 * np.eye(2)

    def slope(at):
        log_density = scene.problem.prior.log_density
        return np.array([log_density(at + step) - log_density(at - step) for step in steps]) / 2e-3

    hessians = np.array([slope(z + step) - slope(z - step) for step in steps]).T / 2e-3
    convex = np.linalg.eigvalsh(hessians)[:, -1] > 0
    assert convex.mean() > 0.2
    for excess in (frame.evidence.excess, frame.penalty.solved.excess):
        assert ((excess[-1].ravel() > 0) != convex).mean() < 0.01


@pytest.mark.parametrize("noise", [3e-3, 1e-4, 1e-6])
def test_one_measurement_of_a_painting_fails_where_its_marginal_does(noise):
    rng, row = np.random.default_rng(0), (1.0, 0.63)
    weights = rng.random((3, 20)) * (np.arange(20) % 7 < 3)
    painting = ps.Painted(origin=[-3, 0], spacing=0.3, weights=weights)
    parts = [
        (weight, ps.Gaussian(mean=0.3 * (j + 0.63 * i) - 3, std=0.3 * np.hypot(*row)))
        for (i, j), weight in np.ndenumerate(weights)
        if weight
    ]
    exact = ps.Estimator(ps.Mixture.of(parts), noise).nonconvex_intervals()
    found = frame_of(bundled("ring").with_problem(prior=painting), noise, (row,)).psi_curve.failures
    assert len(exact) == 2
    assert found.ravel() == pytest.approx(np.ravel(exact), abs=2e-3)


def test_a_broad_direction_that_is_hardly_seen_leaves_no_false_hatching():
    prior = ps.Painted(origin=[0, 0], spacing=1e6, weights=[[1, 1]])
    frame = frame_of(bundled("ring").with_problem(prior=prior), 1, ((1.0, 0.7), (1.0, 0.70001)))
    assert frame.convexity.holds
    assert (frame.evidence.excess <= 0).all()


def test_a_density_at_the_end_of_the_floats_leaves_a_colour_bar():
    scene = bundled("ring").with_problem(prior=ps.Gaussian(mean=[0, 0], cov=np.eye(2)))
    scene = scene.with_view(panels=("prior",), surfaces=()).with_ranges({"z1": (38.52, 40), "z2": (-1, 1)})
    [panel] = picture(Request(scene)).panels
    assert len(ticks_along(panel.bar, 6).values) > 1


def test_a_broad_failure_that_starts_at_an_atom_keeps_its_sharp_end():
    """Beside the pair's atom, the slabs take over within ten noise widths."""
    prior = ps.Product(factors=[ps.BernoulliLaplace(share=0.3, scale=1.5)] * 2)
    failures = frame_of(bundled("ring").with_problem(prior=prior), 1e-4, ((1.0, 0.6),)).psi_curve.failures
    assert 2e-4 < failures[-1, 0] < 1e-3


@pytest.mark.parametrize("surfaces", [(), ("log_evidence",)])
@pytest.mark.parametrize("distance", [1e9, 1e40])
def test_an_evidence_too_low_to_vary_leaves_a_colour_bar(distance, surfaces):
    scene = bundled("ring").with_problem(prior=ps.Gaussian(mean=[distance, 0], cov=np.eye(2)))
    scene = scene.with_view(panels=("log_evidence",), surfaces=surfaces)
    [panel] = picture(Request(scene.with_ranges({"y1": (0, 1e-9), "y2": (0, 1e-9)}))).panels
    assert len(ticks_along(panel.surface.height if surfaces else panel.bar, 6).values) > 1
