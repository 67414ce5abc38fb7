"""The prior's panel for a mixture of more parts than it has room for."""

import numpy as np
import pytest
from scipy import stats

import priorscope as ps
from priorscope.priors import Profile
from priorscope_app.modes.line.measures import sample_prior


def test_few_points_follow_the_density_and_find_a_peak_far_narrower_than_a_pixel():
    means, stds = np.append(np.linspace(-3, 3, 299), 0.123), np.append(np.full(299, 0.3), 1e-5)
    parts = [ps.Gaussian(mean=mean, std=std) for mean, std in zip(means, stds, strict=True)]
    sampled = sample_prior(Profile.of(ps.Mixture(weights=np.ones(300), components=parts)), (-4, 4), 400)

    def density(z):
        return stats.norm.pdf(z[:, None], means, stds).mean(axis=1)

    assert len(sampled.z) < 2000
    assert sampled.density == pytest.approx(density(sampled.z))
    assert sampled.density.max() == pytest.approx(density(means[-1:])[0], rel=0.01)
