"""Priors from clean samples keep the samples' own widths."""

import numpy as np
import pytest

import priorscope as ps


def components(samples):
    return sorted(ps.prior_from_samples(samples).parts(), key=lambda each: np.ravel(each[1].mean)[0])


@pytest.mark.parametrize("count", [12, 3000])
@pytest.mark.parametrize(
    ("centres", "stds"), [([-100, 100], [1, 1]), ([0, 10], [0.007, 0.01]), ([-1e6, 0, 3e6], [1e-3, 50, 1])]
)
def test_clusters_keep_their_widths(centres, stds, count):
    clusters = np.random.default_rng(0).normal(centres, stds, (count, len(stds)))
    assert [part.std for _, part in components(clusters.ravel())] == pytest.approx(clusters.std(axis=0))


def test_thin_tilted_clusters_keep_their_widths_in_the_plane():
    rng = np.random.default_rng(0)
    thin = rng.normal(size=(500, 2)) @ [[1, 1], [1e-4, -1e-4]] - [300, 50]
    plump = rng.normal(size=(500, 2)) * [0.01, 2] + [300, 0]
    for (_, part), cluster in zip(components(np.vstack([thin, plump])), (thin, plump), strict=True):
        assert np.linalg.eigvalsh(part.cov) == pytest.approx(
            np.linalg.eigvalsh(np.cov(cluster.T, ddof=0)), rel=1e-5
        )


def test_a_narrow_core_is_found_inside_a_wide_bell():
    samples = np.random.default_rng(0).normal(0, [1e-4, 1], (1000, 2)).ravel()
    assert sorted(part.std for _, part in components(samples)) == pytest.approx([1e-4, 1], rel=0.06)


@pytest.mark.parametrize("step", [1, 0.5, 0.1, 0.01])
def test_rounded_samples_give_one_bell(step):
    samples = step * np.round(np.random.default_rng(0).normal(170, 1.4, 3000) / step)
    [(_, bell)] = components(samples)
    assert (bell.mean, bell.std) == pytest.approx((samples.mean(), samples.std()))


@pytest.mark.parametrize("dimension", [1, 2])
def test_a_repeated_value_becomes_a_narrow_part_with_its_share(dimension):
    samples = np.random.default_rng(0).normal(size=(2000, dimension))
    samples[:1400] = 0
    parts = components(samples)
    share, spike = max(parts, key=lambda each: each[0])

    assert (len(parts), share) == (2, pytest.approx(0.7, abs=0.005))
    assert 1e-6 < (spike.std if dimension == 1 else spike.cov[0, 0] ** 0.5) < 0.01


def test_two_levels_stay_two_levels():
    estimator = ps.Estimator(ps.prior_from_samples(np.repeat([-1, 1], 200)), 1)
    assert estimator.psi(0.7) == pytest.approx(np.tanh(0.7), abs=1e-4)


def test_an_outlier_neither_widens_the_rest_nor_becomes_a_spike():
    bulk = np.random.default_rng(0).normal(size=500)
    (_, bell), (_, outlier) = components(np.append(bulk, 1e4))
    assert bell.std == pytest.approx(bulk.std(), rel=1e-3)
    assert outlier.std > 100


@pytest.mark.parametrize("seed", range(12))
def test_awkward_samples_give_a_usable_prior(seed):
    rng = np.random.default_rng(seed)
    t = np.append(rng.standard_cauchy(rng.choice([1, 7, 40, 300])).round(seed % 3), [0.5, 2])
    samples = [t, np.c_[t, 2 * t], np.c_[t, t > 1], np.c_[t, rng.normal(size=len(t))].repeat(3, axis=0)][
        seed % 4
    ]
    estimator = ps.Estimator(ps.prior_from_samples(samples), 1)
    assert np.isfinite(estimator.log_evidence(samples)).all()
