"""The 2-D mode, through real mouse events."""

import numpy as np
import pytest
from matplotlib.path import Path

import priorscope as ps
from driver import RIGHT
from priorscope_app.io.files import open_scene, save_scene
from priorscope_app.io.gallery import gallery
from priorscope_app.marks.marks import Curve, Dots, Region
from priorscope_app.modes.registry import picture
from priorscope_app.sampling.request import Effort, Request

ANGLES = np.linspace(0, 2 * np.pi, 30)
RING = list(zip(2.2 * np.cos(ANGLES), 2.2 * np.sin(ANGLES), strict=True))


@pytest.fixture
def app(app):
    app.keys("Ctrl+2")
    app.choose("blobs")
    return app


def covered(panel, role, points):
    inside = np.zeros(len(points), bool)
    for region in (mark for mark in panel.marks if isinstance(mark, Region) and mark.role == role):
        for ring in np.split(np.column_stack([region.x, region.y]), np.flatnonzero(np.isnan(region.x))):
            inside ^= Path(ring[np.isfinite(ring[:, 0])]).contains_points(points)
    return inside


def nodes(panel):
    count = len(panel.shade.values)
    return np.stack(
        np.meshgrid(np.linspace(*panel.x.span, count), np.linspace(*panel.y.span, count)), axis=-1
    )


def handle(app, key, index):
    [dots] = [mark for mark in app.marks(key, Dots) if mark.is_handle]
    return dots.x[index], dots.y[index]


def test_a_painted_ring_fails_in_its_hole_while_the_button_is_down(app, tmp_path):
    app.choose("blank-plane")
    app.press("prior", RING[0])
    app.move("prior", *RING[1:])
    app.settle()
    for key in ("log_evidence", "psi_inverse", "phi"):
        assert covered(app.panel(key), "double failure", [(0, 0), (2.3, 0)]).tolist() == [True, False]
    app.release("prior")

    assert isinstance(app.prior, ps.Painted)
    save_scene(app.scene, tmp_path / "ring.json")
    assert open_scene(tmp_path / "ring.json") == app.scene
    app.keys("Ctrl+Z")
    assert "blank" in app.verdict


def test_painting_adds_to_a_prior_and_erasing_turns_it_into_a_painting(app):
    before = app.prior
    app.drag("prior", (-3, 3), (-1, 3))
    assert app.prior.components[:3] == before.components

    app.keys("E")
    app.drag("prior", (-3, 0), (-1, 0))
    shade, grid = app.panel("prior").shade.exact, nodes(app.panel("prior"))
    assert isinstance(app.prior, ps.Painted)
    assert "now a painting" in app.verdict
    assert shade[np.linalg.norm(grid - (-2, 0), axis=-1) < 0.1].max() < shade.max() / 20


def test_smoothing_spreads_an_atom(app):
    app.choose("constellation")
    app.keys("S")
    app.drag("prior", (0, 0), (0.1, 0))
    near, far = ps.Estimator(app.prior, 0.01).log_evidence([[0.3, 0], [1.3, 2.2]])
    assert near > far + 1


def test_atoms_are_placed_and_deleted_and_a_line_of_them_is_explained(app):
    app.choose("blank-plane")
    app.keys("K")
    for point in ((-2, -1), (2, 0), (0, 2)):
        app.drag("prior", point)
    good = app.panel("phi").marks
    assert covered(app.panel("phi"), "wall", [(0, 0.5), (2, 2)]).tolist() == [False, True]

    app.drag("prior", (0, 2), button=RIGHT)
    assert "one line" in app.verdict
    assert app.panel("phi").marks is good


def test_a_gaussian_is_moved_stretched_and_turned(app):
    app.choose("correlated-gaussian")
    app.drag("prior", handle(app, "prior", 0), (1, 0))
    assert app.prior.mean == pytest.approx([1, 0], abs=0.04)
    app.drag("prior", handle(app, "prior", 2), (1, 3))
    assert app.prior.cov[1] == pytest.approx([0, 2.25], abs=0.08)


def test_the_noise_ellipse_is_dragged(app):
    app.drag("log_evidence", (0, 0))
    app.drag("log_evidence", handle(app, "log_evidence", 1), (1.5, -1.5))
    variances, axes = np.linalg.eigh(app.scene.problem.noise_cov)
    assert variances[1] == pytest.approx(4.5, rel=0.05)
    assert axes[0, 1] == pytest.approx(-axes[1, 1], rel=0.05)


def test_with_one_row_h_changes_the_penalty_but_not_the_minimum(app):
    app.select("rows", "1 row")
    y, log_evidence = app.curve("log_evidence")
    assert log_evidence == pytest.approx(app.estimator.log_evidence(y[:, None]))

    for name, h in (
        ("absolute distance", "absolute"),
        ("convex choice", "convex"),
        ("squared distance", "squared"),
    ):
        app.select("h", name)
        phi, objective = app.panel("phi"), app.panel("objective")
        exact = app.estimator.phi(nodes(phi)[16:-16:16, 16:-16:16], h)
        assert np.ptp(np.expm1(phi.shade.values[16:-16:16, 16:-16:16]) - exact) < 0.05
        lowest = nodes(objective).reshape(-1, 2)[objective.shade.values.argmin()]
        assert lowest == pytest.approx(app.probe("objective"), abs=0.15)


def test_with_three_rows_the_y_panels_show_the_range_of_A(app):
    app.select("rows", "3 rows")
    app.drag("psi_inverse", (1, -2))
    y1, y2, y3 = app.scene.view.probe
    assert "range of A" in app.panel("log_evidence").x.label
    assert y3 == pytest.approx(y1 + y2)
    assert app.probe("phi") == pytest.approx(app.estimator.psi([y1, y2, y3]))


def test_the_line_through_a_ring_shows_the_dent(app):
    app.choose("ring")
    app.type("noise", "0.6")
    app.click(app.row("show.section").box)
    app.drag("phi", handle(app, "phi", 0), (-3, 0))
    app.drag("phi", handle(app, "phi", 1), (3, 0))
    along, phi = app.curve("section")
    start, end = np.array(app.scene.view.section)

    assert phi == pytest.approx(
        app.estimator.phi(start + np.outer(along / np.linalg.norm(end - start), end - start))
    )
    [(low, high)] = app.failures("section")
    assert low < 3 < high


def test_the_verdict_and_the_map_tell_separable_from_coupled(app):
    app.click(app.row("show.coupling").box)
    app.choose("laplace-pair")
    assert "is separable" in app.verdict
    assert app.panel("coupling").shade.values.max() < 1e-9
    app.type("noise.12", "0.5")
    assert "not separable" in app.verdict
    panel = app.panel("coupling")
    hessian = app.estimator.hess_phi(nodes(panel)[70, 70])
    curvatures = np.diag(hessian + np.linalg.inv(app.scene.problem.noise_cov))
    assert panel.shade.values[70, 70] == pytest.approx(
        abs(hessian[0, 1]) / np.sqrt(curvatures.prod()), rel=0.1
    )


def test_a_singular_noise_and_a_zero_A_get_plain_messages(app):
    app.type("noise.12", "1")
    assert "singular" in app.verdict
    app.type("A.11", "0")
    good = app.panel("phi").marks
    app.type("A.22", "0")
    assert "A is zero" in app.verdict
    assert app.panel("phi").marks is good


def test_a_factor_of_a_pair_is_chosen_from_the_1d_gallery(app):
    app.choose("any-pair")
    app.select("prior.1", "Horseshoe")
    app.select("warp", "arrows")
    assert app.prior.factors[1] == ps.Horseshoe(scale=1)
    assert not any(curve.name == "grid" for curve in app.marks("psi", Curve))


def test_each_mode_keeps_its_own_work(app):
    app.drag("prior", (-3, 3), (-1, 3))
    painted = app.scene
    app.keys("Ctrl+1")
    assert app.prior.dimension == 1
    app.keys("Ctrl+2")
    assert app.scene == painted


@pytest.mark.parametrize("entry", gallery("2-D")[:-1], ids=lambda entry: entry.name)
@pytest.mark.parametrize("effort", [Effort.LIVE, Effort.FULL])
def test_maps_hold_the_engines_values_and_flag_no_false_failure(entry, effort):
    scene = entry.scene.with_problem(A=((1, 0.3), (0, 1)))
    estimator = scene.problem.estimator()
    _, evidence, _, _, phi, _ = picture(Request(scene, effort=effort)).panels
    precision = estimator.problem.gain.T @ estimator.problem.gain
    rng = np.random.default_rng(0)

    z = nodes(phi)[4::16, 4::16].reshape(-1, 2)
    exact = estimator.phi(z)
    shown = np.isfinite(estimator.phi(1.15 * z))
    values = np.expm1(phi.shade.values[4::16, 4::16]).ravel()[shown]
    misses = values - exact[shown]
    allowed = 5e-3 * (1 + values if effort == Effort.LIVE else 1)
    assert (misses - allowed).max() < (misses + allowed).min()
    for panel, to_y in ((evidence, np.asarray), (phi, estimator.psi_inverse)):
        points = rng.uniform(*np.array([panel.x.span, panel.y.span]).T, (400, 2))
        points = points[~covered(panel, "wall", points)]
        excess = np.linalg.eigvals(estimator.posterior_cov(to_y(points)) @ precision).real.max(axis=1) - 1
        flagged = covered(panel, "failure", points)
        assert not (flagged.any() and estimator.is_convex())
        # Only points within a cell of an edge may differ.
        assert (flagged != (excess > 0))[np.abs(excess) > 0.1].sum() <= 2


def test_a_pair_moved_beyond_what_floats_resolve_still_shows(app):
    app.choose("any-pair")
    app.type("prior.0.loc", "1e40")

    assert app.prior.factors[0].loc == 1e40
    assert all(high > low for low, high in app.window.frames.ranges.values())
