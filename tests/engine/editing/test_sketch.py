import numpy as np
import pytest

import priorscope as ps
from families import PRIORS
from priorscope.editing.sketch import PiecewiseLinear, Sketch
from priorscope.priors.profile import Profile

STROKE = PiecewiseLinear(np.array([-0.6, 0.1, 0.9]), np.array([0.2, 0.5, 0.1]))


def density(prior, z):
    return np.exp(Profile(prior).log_density(np.array(z, float)))


@pytest.mark.parametrize("name", [name for name in PRIORS if "scipy" not in name])
def test_a_stroke_replaces_the_density_under_it_and_nothing_else(name):
    before = PRIORS[name]
    sketch = Sketch.of(before).drawn(STROKE)
    after = sketch.prior()
    outside = [-25, -1.7, -0.61, 0.91, 1.3, 2.2, 25]

    assert sketch.mass * density(after, [-0.25, 0.5]) == pytest.approx([0.35, 0.3])
    assert sketch.mass * density(after, outside) == pytest.approx(density(before, outside), rel=1e-12, abs=0)
    assert sketch.mass * Profile(after).masses == pytest.approx(Profile(before).masses)
    assert Profile(after).heavy_tails == Profile(before).heavy_tails


def test_far_from_a_stroke_the_estimator_is_unchanged():
    before = ps.StudentT(df=3, scale=1)
    after = Sketch.of(before).drawn(STROKE).prior()
    y = [-400, -9, 12]

    assert ps.Estimator(after, 0.5).psi(y) == pytest.approx(ps.Estimator(before, 0.5).psi(y), rel=1e-12)


def test_separate_strokes_leave_the_gap_between_them_empty():
    far = PiecewiseLinear(STROKE.z + 4, STROKE.height)
    sketch = Sketch.of(Sketch().drawn(STROKE).prior()).drawn(far)

    assert density(sketch.prior(), [1, 2, 3.3]).tolist() == [0, 0, 0]


def test_erasing_everything_leaves_no_prior():
    prior = ps.Mixture(weights=[1, 1], components=[ps.Uniform(low=0, high=1), ps.Levels(count=3, spacing=1)])
    assert Sketch.of(prior).erased((-2, 2)).prior() is None


def test_smoothing_flattens_a_zigzag_under_the_brush_only():
    z = np.linspace(-3, 3, 61)
    sketch = Sketch().drawn(PiecewiseLinear(z, 1 + 0.5 * (-1.0) ** np.arange(61)))
    smoothed = sketch.smoothed(0, 0.6)

    assert np.ptp(smoothed.density(np.linspace(-0.1, 0.1, 20))) < 0.15
    assert smoothed.density(z[40:]) == pytest.approx(sketch.density(z[40:]))


def test_the_lone_tail_of_an_exponential_is_the_same_law_further_on():
    tail = ps.Cut(prior=ps.Exponential(loc=0, scale=1.5), gaps=[[-1, 20]])
    moved = ps.Exponential(loc=20, scale=1.5)
    assert ps.Estimator(tail, 0.7).risks() == pytest.approx(ps.Estimator(moved, 0.7).risks(), rel=1e-4)


def test_the_search_stops_where_a_steep_tail_is_all_rounding():
    cut = ps.Cut(prior=ps.GeneralizedGaussian(shape=2.417, scale=1.56), gaps=[[0, 11.5]])
    estimator = ps.Estimator(cut, 0.015)
    assert len(estimator.nonconvex_intervals()) == 1
    assert len(estimator.problem.survey.samples.u) < 1000
