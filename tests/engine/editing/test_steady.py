"""Samples that hold still follow their prior's law, and move little when it is edited."""

import numpy as np
import pytest
from scipy import stats

import priorscope as ps
from priorscope.editing import Canvas, steady_sample

CANVAS = Canvas.over((-4, 4), (-4, 4))
STROKE = CANVAS.footprint(np.array([0.0, 0]), np.array([3.0, 2]), 0.5)


def pair(share, df):
    return ps.Product(
        factors=[ps.BernoulliGaussian(share=share, std=2), ps.StudentT(df=df, scale=1)], angle=30
    )


def blobs(weight, x):
    parts = [
        ps.Gaussian(mean=[x, 0], cov=[[1, 0.5], [0.5, 1]]),
        ps.Atoms(points=[[3, 3], [0, 4]], weights=[1, 3]),
    ]
    return ps.Mixture(weights=[weight, 1], components=parts)


@pytest.mark.parametrize("prior", [CANVAS.holding(STROKE).painting(), pair(0.3, 3), blobs(2, 0)])
def test_they_follow_the_law(prior):
    steady, plain = steady_sample(prior, 3000), prior.sample(20_000, 0)
    for direction in ([1, 0], [0, 1], [1, -2]):
        assert stats.ks_2samp(steady @ direction, plain @ direction).pvalue > 1e-3


def test_a_dab_takes_about_its_share_and_leaves_the_others_where_they_are():
    dab = CANVAS.footprint(np.array([-3.0, -2]), np.array([-3.0, -2]), 0.5)
    before, after = (steady_sample(CANVAS.holding(each).painting(), 1000) for each in (STROKE, STROKE + dab))
    moved = np.abs(after - before).max(axis=1) > 1e-9
    assert moved.mean() == pytest.approx(dab.sum() / (STROKE + dab).sum(), rel=0.3)
    assert np.abs(after[moved] - [-3, -2]).max() < 1


@pytest.mark.parametrize(
    ("before", "after"), [(pair(0.3, 3), pair(0.31, 3.05)), (blobs(2, 0), blobs(2.1, 0.05))]
)
def test_a_slider_moves_them_smoothly(before, after):
    steps = np.abs(steady_sample(after, 1000) - steady_sample(before, 1000)).max(axis=1)
    assert (steps > 0.1).mean() < 0.04
