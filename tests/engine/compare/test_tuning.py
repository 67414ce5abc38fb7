"""Tuned weights, against errors in closed form for mixtures of Gaussians and atoms."""

import numpy as np
import pytest
from scipy import optimize, special

import priorscope as ps


def threshold_error(name, t, weights, means, stds, noise):
    """E (f(Y) − Z)², from the truncated moments of Y under each component."""
    t, spread = np.asarray(t)[..., None], np.hypot(stds, noise)
    slope = stds**2 / spread

    def piece(low, high, constant, linear):
        """E (constant + linear·N)² over low < N < high."""
        at_low, at_high = (np.exp(-(end**2) / 2) / np.sqrt(2 * np.pi) for end in (low, high))
        mass = special.ndtr(high) - special.ndtr(low)
        second = mass + low * at_low - high * at_high
        return constant**2 * mass + 2 * constant * linear * (at_low - at_high) + linear**2 * second

    low, high, pull = (-t - means) / spread, (t - means) / spread, t * (name == "soft")
    kept = piece(-1e9, low, pull, spread - slope) + piece(high, 1e9, -pull, spread - slope)
    return (kept + piece(low, high, means, slope) + (stds * noise / spread) ** 2) @ weights


def round_scene(seed):
    rng = np.random.default_rng(seed)
    count = rng.integers(1, 4)
    weights = rng.choice([0.001, 0.1, 0.5, 1], count)
    means = rng.choice([0.0, 0, 0, 1, -2, 3, 10, -50], count)
    stds = rng.choice([0, 0.5, 1, 2, 4, 10, 100], count)
    stds[0] = stds[0] or 3
    return weights / weights.sum(), means, stds, rng.choice([0.01, 0.1, 0.25, 0.5, 1, 2, 5])


@pytest.mark.parametrize("seed", range(100))
def test_no_tuned_weight_is_beaten_by_a_dense_scan(seed):
    weights, means, stds, noise = scene = round_scene(seed)
    parts = [
        ps.Gaussian(mean=mean, std=std) if std else ps.Atoms(points=[mean], weights=[1])
        for mean, std in zip(means, stds, strict=True)
    ]
    a = (1, -2, 0.5)[seed % 3]
    comparison = ps.Estimator(ps.Mixture(weights=weights, components=parts), noise * abs(a), A=a).comparison
    scan = noise * np.append(0, np.geomspace(1e-5, 1e5, 8000))

    soft, hard, ridge = map(comparison.rule, ("soft", "hard", "ridge"))
    for name, rule, t in (
        ("soft", soft, soft.weight * noise**2),
        ("hard", hard, (2 * hard.weight) ** 0.5 * noise),
    ):
        error = threshold_error(name, t, *scene)
        assert error <= threshold_error(name, scan, *scene).min() * (1 + 1e-7)
        assert rule.risk == pytest.approx(error, rel=1e-5)

    def ridge_error(weight):
        variance = weights @ (stds**2 + (means - weights @ means) ** 2)
        return (1 + weight**2 * noise**2 * variance) / (1 / noise + weight * noise) ** 2

    assert ridge_error(ridge.weight) <= ridge_error(scan).min() * (1 + 1e-12)


@pytest.mark.parametrize("std", [0.125, 0.2, 0.5, 1, 2, 4, 10, 1e3, 1e5])
def test_the_lasso_weight_is_right_even_where_the_error_is_flat(std):
    spread = np.hypot(std, 1)
    best = optimize.brentq(
        lambda t: t * spread * np.sqrt(np.pi / 2) * special.erfcx(t / spread / np.sqrt(2)) - 1, 0, 20
    )
    assert ps.Estimator(ps.Gaussian(std=std), 1).comparison.rule("soft").weight == pytest.approx(
        best, rel=2e-3
    )
