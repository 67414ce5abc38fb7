"""Following "Adding a prior" and "Adding a rule" in docs/architecture.md."""

import numpy as np
import pytest

import priorscope as ps
from priorscope.compare import RULES, Rule, RuleKind
from priorscope.priors import Named, prior_from_dict
from priorscope.priors.base import FAMILIES
from priorscope.priors.parameters import width
from priorscope.priors.scaled import ScaledDensity
from priorscope.priors.tails import LIGHT, power_law


@pytest.fixture(autouse=True)
def forget_new_families():
    before = dict(FAMILIES)
    yield
    FAMILIES.clear()
    FAMILIES.update(before)


def cauchy(self, t):
    return -np.log(np.pi * (1 + t * t))


def family(**members):
    return type("Cauchy", (ScaledDensity,), {"kind": "cauchy", "title": "Cauchy", **members})


def test_a_cauchy_prior_gives_the_answers_of_students():
    prior = family(tail=power_law(1), standard_log_density=cauchy)(loc=1, scale=0.1)
    new, known = ps.Estimator(prior, 5), ps.Estimator(ps.StudentT(df=1, loc=1, scale=0.1), 5)

    assert np.array(new.nonconvex_intervals()) == pytest.approx(np.array(known.nonconvex_intervals()))
    assert new.nonconvex_intervals()[-1][1] == new.critical_noise() == np.inf
    assert new.risks() == pytest.approx(known.risks(), rel=5e-4)
    assert prior_from_dict({"kind": "cauchy", "loc": 1, "scale": 0.1}) == prior
    assert np.quantile(prior.sample(20_000, rng=0), [0.25, 0.75]) == pytest.approx([0.9, 1.1], abs=0.01)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({}, "must define tail"),
        ({"tail": power_law(1), "kind": "laplace"}, "already names Laplace"),
        ({"tail": LIGHT}, "falls as a power of order 1,"),
        ({"tail": power_law(2)}, "falls as a power of order 1,"),
        ({"tail": power_law(1), "standard_log_density": lambda _, t: -np.log1p(t * t)}, "integrates to 3.14"),
        ({"tail": power_law(1), "standard_log_density": lambda _, t: cauchy(_, t - 1)}, "symmetric"),
    ],
)
def test_a_slip_in_a_family_is_named(members, cause):
    with pytest.raises(TypeError, match=cause):
        ps.Estimator(family(**{"standard_log_density": cauchy} | members)(scale=1), 1)


def test_a_family_in_the_plane_draws_and_has_verdicts():
    class Dumbbell(Named):
        kind = "dumbbell"
        title = "Dumbbell"

        reach: float = width("Reach")

        def expanded(self):
            return ps.Mixture.of(
                [(1, ps.Gaussian(mean=[x, 0], cov=np.eye(2))) for x in (-self.reach, self.reach)]
            )

    prior, axis = Dumbbell(reach=3), np.linspace(-9, 9, 91)
    assert prior.density_on_grid(axis, axis).sum() * 0.2**2 == pytest.approx(1)
    assert prior.sample(5).shape == (5, 2)
    assert ps.Estimator(prior, 1).critical_noise() == pytest.approx(np.sqrt(3**2 - 1), rel=1e-4)


def test_a_family_without_a_density_is_refused_where_it_is_defined():
    with pytest.raises(TypeError, match=r"must define log_pdf, .*variates"):
        type("Blank", (ps.Prior,), {"kind": "blank", "title": "Blank"})


def test_a_new_rule_is_scored_with_the_others(monkeypatch):
    def on_line(case, weight):
        samples = case.expect.samples
        return Rule(lambda x: x, np.zeros_like, case.risk(case.expect.of((samples.u - samples.mean) ** 2)))

    monkeypatch.setitem(RULES, "identity", RuleKind("identity", on_line))
    assert ps.Estimator(ps.Laplace(scale=1), 0.5).risks()["identity"] == pytest.approx(0.25)


def test_a_prior_swaps_its_own_children():
    laplace, gaussian = ps.Laplace(scale=1), ps.Gaussian(std=1)
    for prior in (
        ps.Cut(prior=laplace, gaps=[[0, 1]]),
        ps.Product(factors=[laplace] * 2),
        ps.Mixture.of([(1, laplace)]),
    ):
        assert set(prior.children) == {laplace}
        assert set(prior.with_children([gaussian] * len(prior.children)).children) == {gaussian}
    assert laplace.children == ()
