"""A frame in a drag is whole: as fine as the one at rest, and all but equal to it."""

import numpy as np
import pytest

import priorscope as ps
from priorscope_app.io.gallery import bundled, gallery
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Effort, Request

ROWS, COLUMNS = np.mgrid[:40, :40]
ARC = np.maximum(1 - (np.hypot(ROWS - 10, COLUMNS - 20) - 17) ** 2 / 6, 0) * (ROWS > 10)
STROKE = ps.Painted(origin=[-1.5, -0.5], spacing=0.09, weights=ARC)


def painted_on(scene):
    return scene.with_problem(prior=ps.Mixture(weights=[2, 1], components=[scene.problem.prior, STROKE]))


def measured_once(scene, noise):
    return scene.with_problem(A=((1, 0.5),), noise_cov=((noise**2,),)).with_view(probe=(1,))


DRAGS = {
    "brush": painted_on,
    "noise": lambda scene: scene.with_problem(noise_cov=((0.09, -0.04), (-0.04, 0.05))),
    "A": lambda scene: scene.with_problem(A=((1, 0.8), (-0.3, 1.2))),
}


def frame_of(scene, effort):
    return PlaneFrame(Request(scene, effort=effort), Cache())


def check_phi(scene):
    live = frame_of(scene, Effort.LIVE)
    shown, least = live.penalty.values, live.least_phi
    rest = frame_of(scene, Effort.FULL)
    assert min(shown.shape) >= 129
    assert (np.abs(shown - rest.penalty.values) < 5e-3 * (1 + rest.penalty.values - rest.least_phi)).all()
    assert least == pytest.approx(rest.least_phi, abs=0.03)

    nodes = np.random.default_rng(0).choice(shown.size, 60)
    exact = scene.problem.estimator().phi(rest.z_grid.points()[:, nodes].T, live.h)
    inside = np.isfinite(exact)
    assert inside.sum() > 10
    assert rest.penalty.values.ravel()[nodes][inside] == pytest.approx(exact[inside], abs=0.01)
    return live, rest


@pytest.mark.parametrize("drag", DRAGS)
@pytest.mark.parametrize("entry", gallery("2-D")[:-1], ids=lambda entry: entry.name)
def test_nothing_jumps_on_release(entry, drag):
    live, rest = check_phi(DRAGS[drag](entry.scene))
    assert live.evidence.log_evidence == pytest.approx(rest.evidence.log_evidence, abs=0.03)
    assert np.abs(live.evidence.psi - rest.evidence.psi).max() < 0.01 * np.ptp(live.ranges["z1"])
    for moving, still in ((live.evidence, rest.evidence), (live.penalty.solved, rest.penalty.solved)):
        differs = (moving.excess[-1] > 0) != (still.excess[-1] > 0)
        assert np.mean(differs & (np.abs(still.excess[-1]) > 0.02)) < 0.015


@pytest.mark.parametrize(
    ("name", "noise"), [("ring", 0.3), ("constellation", 0.5), ("sparse-pair", 0.1), ("laplace-pair", 0.5)]
)
def test_the_convex_h_is_whole_too(name, noise):
    check_phi(measured_once(bundled(name), noise))


@pytest.mark.parametrize("h", ["squared", "absolute"])
@pytest.mark.parametrize("name", ["blobs", "laplace-pair", "ring"])
def test_and_so_is_a_distance(name, h):
    check_phi(measured_once(bundled(name), 0.5).with_view(h=h))


@pytest.mark.parametrize("factor", [ps.StudentT(df=2, scale=0.02), ps.Horseshoe(scale=0.1)], ids=repr)
def test_a_narrow_peak_does_not_slip_through_weak_tilted_noise(factor):
    scene = bundled("laplace-pair").with_ranges(dict.fromkeys(("z1", "z2", "y1", "y2"), (-3, 4)))
    prior = ps.Product(factors=[factor, ps.Laplace(scale=1)])
    live, rest = check_phi(scene.with_problem(prior=prior, noise_cov=((0.003, 0.002), (0.002, 0.003))))
    assert live.evidence.log_evidence == pytest.approx(rest.evidence.log_evidence, abs=0.03)


@pytest.mark.parametrize("angle", [0, 25])
def test_a_sweep_may_follow_the_wall_of_one_factor(angle):
    prior = ps.Product(factors=[ps.Laplace(scale=1), ps.Exponential(scale=1)], angle=angle)
    check_phi(measured_once(bundled("laplace-pair").with_problem(prior=prior), 0.2))


def test_a_line_of_mass_does_not_slip_through_weak_noise():
    noise = ((0.003, 0.0016), (0.0016, 0.003))
    check_phi(bundled("sparse-pair").with_problem(A=((1.65, -0.56), (0.51, 0.36)), noise_cov=noise))


@pytest.mark.parametrize("name", ["correlated-gaussian", "laplace-pair", "square"])
@pytest.mark.parametrize("noise", [1e-4, 0.3, 30])
def test_a_log_concave_prior_is_never_hatched(name, noise):
    cov = ((noise**2, 0.3 * noise**2), (0.3 * noise**2, noise**2))
    live = frame_of(bundled(name).with_problem(A=((1, 0.2), (0, 1)), noise_cov=cov), Effort.LIVE)
    assert not any(len(across) for across, _ in live.penalty.failures + live.y_failures)


@pytest.mark.parametrize("name", ["square", "constellation"])
def test_a_view_beyond_the_walls_still_has_a_map(name):
    scene = bundled(name).with_ranges({"z1": (10, 12), "z2": (10, 12)})
    assert np.ptp(frame_of(scene, Effort.LIVE).penalty.values) == 0


def test_a_drag_that_leans_on_its_last_frame_keeps_the_bound():
    cache = Cache()
    for shear in (0.1, 0.2, 0.9):
        scene = bundled("square").with_problem(A=((1, shear), (0, 1)))
        live = PlaneFrame(Request(scene, effort=Effort.LIVE, holding=True), cache)
        exact = scene.problem.estimator().phi(live.z_grid.points()[:, ::97].T)
        inside = np.isfinite(exact)
        assert live.penalty.values.ravel()[::97][inside] == pytest.approx(exact[inside], abs=5e-3)


def test_atoms_on_a_line_have_a_map_only_with_a_distance():
    atoms = ps.Atoms(points=[[-1, -1], [1, 1]], weights=[1, 1])
    scene = measured_once(bundled("blobs").with_problem(prior=atoms), 0.5)
    assert "choose another h" in frame_of(scene, Effort.LIVE).trouble
    check_phi(scene.with_view(h="squared"))


def test_a_component_is_not_lost_when_the_coordinates_differ_in_scale():
    check_phi(bundled("blobs").with_problem(A=((1e4, 0), (0, 1e-3))))


@pytest.mark.parametrize("name", ["square", "laplace-pair"])
def test_rows_of_a_may_be_nearly_parallel(name):
    scene = bundled(name).with_problem(A=((1, 0.95), (1, 1)))
    _, rest = check_phi(scene)
    exact = scene.problem.estimator().log_evidence(rest.y_grid.points()[:, ::97].T)
    assert rest.evidence.log_evidence.ravel()[::97] == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize("name", ["square", "constellation"])
def test_a_stroke_that_leans_on_its_last_frame_keeps_the_bound(name):
    cache, scene = Cache(), bundled(name).with_ranges(dict.fromkeys(("z1", "z2"), (-3, 3)))
    for length in (8, 14, 40):
        stroke = STROKE.replace(weights=ARC * (length > COLUMNS))
        scene = scene.with_problem(prior=ps.Mixture.of([(2, bundled(name).problem.prior), (1, stroke)]))
        live = PlaneFrame(Request(scene, effort=Effort.LIVE, holding=True), cache)
        exact = scene.problem.estimator().phi(live.z_grid.points()[:, ::23].T)
        assert (np.abs(live.penalty.values.ravel()[::23] - exact) < 5e-3 * (1 + exact - live.least_phi)).all()
