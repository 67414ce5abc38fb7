import json

import numpy as np
import pytest

import priorscope as ps
from priorscope.priors.catalogue import prior_from_dict
from priorscope.priors.tails import LIGHT, power_law


def test_half_a_gaussian_has_the_known_mean_and_survives_a_file():
    half = ps.Cut(prior=ps.Gaussian(std=1), gaps=[[-np.inf, 0]])
    assert ps.Estimator(half, 1).psi(0.0) == pytest.approx(1 / np.sqrt(np.pi))
    assert prior_from_dict(json.loads(json.dumps(half.to_dict(), allow_nan=False))) == half


def test_tails_follow_what_is_kept():
    lopsided = ps.Formula(expression="1/(1+z^2)/(1+max(z,0)^2)")
    right = ps.Cut(prior=lopsided, gaps=[[-np.inf, 0]])
    assert (right.support, right.tails) == ((0, np.inf), (LIGHT, power_law(3)))
    assert right.mirrored().tails == (power_law(3), LIGHT)
    middle = ps.Cut(prior=right, gaps=[[1, np.inf]])
    assert (middle.support, middle.tails) == ((0, 1), (LIGHT, LIGHT))


@pytest.mark.parametrize("gaps", [[[-np.inf, np.inf]], [[np.inf, 0]], [[np.nan, 0]], [], [[0, 1], [2]], "a"])
def test_senseless_gaps_are_refused(gaps):
    with pytest.raises(ps.InputError, match="gaps"):
        ps.Cut(prior=ps.Gaussian(std=1), gaps=gaps)
