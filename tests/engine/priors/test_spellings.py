"""Formulas as people type and paste them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.mathtext import MathTextParser
from scipy import special, stats

import priorscope as ps
from priorscope.formulas.arithmetic import Arithmetic
from priorscope.formulas.definitions import ALIASES, FUNCTIONS

Z = np.array([-1.7, -0.4, 0.3, 0.9, 2.2])
SPELLINGS = [
    (
        lambda z: np.exp(-(z**2) / 2),
        [
            "exp(-0.5z^2)",
            "e^{-z^2/2}",
            "p(z) = exp(-z^2/2)",
            "np.exp(-z**2/2)",
            "exp(-z.^2./2)",
            "exp(-θ^2/2)",
            "p(x) ∝ exp(−½x²)",
            r"$p_Z(z) \propto \exp\left(-\frac{z^2}{2}\right)$",
            r"\mathrm{e}^{-\frac12\theta^2}",
            "lambda x: math.exp(-x*x/2)",
            "f = @(x) exp(-0.5.*x.^2);",
            "f <- function(w) exp(-w^2/2)",
            "EXP(-Z*x/2)",
            "exp[-(1/2)beta^2]",
            "𝑒^(−𝑧^2/2)",
            r"\exp\{-x_1^2/2\}",
            "y = exp(-weight^2 / 2)  # a bell",
            "√(e^(-z²))",
        ],
    ),
    (
        stats.norm.pdf,
        [
            "1/sqrt(2pi) exp(-z^2/2)",
            r"\frac{1}{\sqrt{2\pi}}e^{-z^2/2}",
            "φ(z)",
            "stats.norm.pdf(z)",
            "dnorm(z)",
        ],
    ),
    (
        lambda z: np.exp(-np.abs(z)),
        ["exp(-|z|)", "exp(–abs(z))", r"e^{-\lvert z\rvert}", "e^-|z|", r"\exp(-\left|z\right|)"],
    ),
    (
        lambda z: 2 * np.exp(-np.abs(np.abs(z) - 1)),
        ["2⋅exp(-||z|-1|)", "2e^(-||z|-1|)", r"2\cdot\exp(-|1-|z||)"],
    ),
    (
        lambda z: np.where(z > 0, z * np.exp(-z), 0),
        [
            "z*exp(-z)*(z>0)",
            "ze^-z, z ≥ 0",
            "z exp(-z) for z > 0",
            "z e^{-z} [0<z]",
            r"z e^{-z}\mathbb{1}_{\{z>0\}}",
            "np.where(z>0, z*np.exp(-z), 0)",
            "z*exp(-z) if z >= 0 else 0",
            "I(z>0) sqrt(z)^2 exp(-z)",
            "H(z)zexp(-z)",
            r"z e^{-z}, \quad \text{if } z \ge 0",
        ],
    ),
    (
        lambda z: np.maximum(1 - z**2, 0),
        ["(1+z)(1-z)(-1<z<1)", "(1-z²)·(|z|≤1)", "(1-z^2)*((z>-1)&(z<1))", "max(0,1-z^2,-z^2)"],
    ),
    (
        lambda z: np.where(np.abs(z) > 1, z**-2.0, 0),
        ["z⁻²((z<-1)|(z>1))", "z^-2, z<-1 or z>1", "(not |z|<1)/z^2"],
    ),
    (lambda z: np.cosh(z) ** -2, ["sech(z)^2", "sech^2(z)", r"\operatorname{sech}^2 z", "1/cosh²(z)"]),
    (lambda z: (1 + np.cos(2 * z)) / (1 + z**2), [r"\frac{1+\cos 2z}{1+z^2}", "(1+cos(2z))(1+z²)^-1"]),
    (lambda z: stats.skewnorm.pdf(z, 3), ["2φ(z)Φ(3z)", r"2\phi(z)\Phi(3z)", "normpdf(z) erfc(-3z/√2)"]),
]
SPECIAL = {
    "sech(z)": lambda z: 1 / np.cosh(z),
    "z^2*exp(-z)/gamma(3)*(z>0)": stats.gamma(3).pdf,
    "z^0.5 (1-z)^2 / B(1.5,3), 0<z<1": stats.beta(1.5, 3).pdf,
    "3^z/z!, z>0": lambda z: (z > 0) * 3.0**z * special.rgamma(z + 1),
    "K_0(|z|)": lambda z: special.k0(np.abs(z)),
    "|z| besselk(1, |z|)": lambda z: np.abs(z) * special.k1(np.abs(z)),
    "z exp(-z²/2) I0(2z), z>0": lambda z: (z > 0) * z * np.exp(-(z**2) / 2) * special.i0(2 * z),
    "exp(-asinh(z)^2)": lambda z: np.exp(-(np.arcsinh(z) ** 2)),
    "acos(z), |z|<1": lambda z: (np.abs(z) < 1) * np.arccos(np.clip(z, -1, 1)),
    "sigmoid(z)sigmoid(-z)": stats.logistic.pdf,
    "np.sinc(z)^2 exp(-z^2)": lambda z: np.sinc(z) ** 2 * np.exp(-(z**2)),
    r"\exp(-\sqrt[3]{z^4}) \log_{10}(10+z^2)": lambda z: np.exp(-np.cbrt(z**4)) * np.log10(10 + z**2),
}


@pytest.mark.parametrize(("meant", "text"), [(meant, text) for meant, texts in SPELLINGS for text in texts])
def test_a_spelling_means_what_it_says_and_is_typeset(meant, text):
    assert np.exp(Arithmetic(text).log(Z)) == pytest.approx(meant(Z), rel=1e-12)
    assert MathTextParser("path").parse(f"${ps.Formula.typeset(text)}$").width > 0


@pytest.mark.parametrize("text", SPECIAL)
def test_special_functions_and_conditions_give_the_right_estimate(text):
    z = -12 + 24 * (np.arange(1_200_000) + 0.5) / 1_200_000
    with np.errstate(invalid="ignore"):
        weights = np.nan_to_num(SPECIAL[text](z)) * np.exp(-((1 - z) ** 2) / 2)
    assert ps.Estimator(ps.Formula(expression=text), 1).psi(1) == pytest.approx(
        weights @ z / weights.sum(), abs=1e-5
    )


def test_a_condition_is_a_wall():
    prior = ps.Formula(expression="exp(-z), z > 1")
    assert prior.support == pytest.approx((1, np.inf))
    assert ps.Estimator(prior, 0.1).critical_noise() == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exp(-1/2z)", "write (-1/2)*z or -1/(2*z)"),
        ("1/(1+z^2)(2+z^2)", "two readings"),
        ("1/2cosh(z)", "two readings"),
        ("e^-2z", "write e^(-2*z) or (e^-2)*z"),
        ("cos z/2", "two readings"),
        ("sinc(z)^2", "two readings"),
        ("tan^-1(z)", "two readings"),
        ("|2|z|-1|", "two ways"),
        ("exp(-0,5*z^2)", "decimals take a point"),
        ("0,5*exp(-z^2)", "decimals take a point"),
        ("exp(-z^2/(2*sigma^2))", "names z and σ"),
        ("exq(-z^2)", "did you mean exp?"),
        ("exp(-z 2)", "put * or ^ before a number"),
        ("exp(-z^2", "lacks a closing )"),
        ("log p(z) = -z^2", "for a log density"),
        ("", "empty"),
        ("asinh(" * 12 + "z" + ")" * 12, "too many special functions"),
        ("__import__('os').system('true')", "not arithmetic"),
    ],
)
def test_what_has_no_single_reading_is_refused_with_its_cause(text, message):
    with pytest.raises(ps.InputError) as refusal:
        ps.Formula(expression=text)
    assert message in str(refusal.value)


def test_what_is_typeset_reads_back_as_the_same_function():
    for text in [
        "-z^2+9",
        "(1-z)^2/2^z",
        "2^-z^2",
        "e^-z^2/2",
        "3-(z-1)*-z",
        "1e-3^z",
        "(z^2)^3",
        "1/(2/z^2)",
    ]:
        assert Arithmetic(ps.Formula.typeset(text)).log(Z) == pytest.approx(
            Arithmetic(text).log(Z), nan_ok=True
        )


PIECES = [
    *"zzzxθ12e",
    ".5",
    "1e3",
    "pi",
    *"+-*/^|,<>=!_()[]{}²√\\ .",
    *FUNCTIONS,
    *ALIASES,
    "if",
    "and",
    r"\frac",
]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES[:40]) | st.sampled_from(PIECES) | st.characters(), max_size=9).map(
        "".join
    )
)
def test_any_text_is_read_or_refused(text):
    try:
        values = Arithmetic(text).log(Z)
    except ps.InputError:
        return
    assert values.shape == Z.shape
    assert ps.Formula.typeset(text)
