"""Formulas through the command line and the dialog."""

import pytest
from PySide6.QtTest import QTest

import priorscope as ps
from priorscope_app.cli import main

# The formula, its interval, and ψ(1) in unit noise.
TYPED = [
    ("exp(-z^2/2)*(1+erf(3*z))", [], 0.785375),
    ("1-tanh(z)^2", [], 0.408166),
    ("exp(-abs(z))-exp(-2*abs(z))", [], 0.818360),
    ("log(1+4/z^2)", [], 0.456720),
    ("exp(-0.5z^2)", [], 0.5),
    ("(1+z)(1-z)", ["--low", "-1", "--high", "1"], 0.174771),
    ("exp(-|z|)", [], 0.503223),
    ("exp(-z)*(z>0)", [], 0.797885),
    ("2⋅exp(−abs(z))", [], 0.503223),
    ("exp(-z⁴)", [], 0.270490),
    (r"\frac{1}{1+z^2}", [], 0.554202),
    ("sech(z)", [], 0.605706),
    ("z^2*exp(-z)/gamma(3)", ["--low", "0"], 1.595769),
    ("-z^2+1", ["--low", "-1", "--high", "1"], 0.174771),
]


@pytest.mark.parametrize(("formula", "interval", "estimate"), TYPED)
def test_fit_reads_a_formula_and_says_how(formula, interval, estimate, tmp_path, capsys):
    scene = tmp_path / "s.json"
    assert main(["fit", formula, "--as", "formula", *interval, "--noise-std", "1", "-o", str(scene)]) == 0
    assert ps.load(scene).psi(1) == pytest.approx(estimate, abs=1e-6)
    assert ps.Formula.typeset(formula) in capsys.readouterr().err


def test_the_dialog_typesets_what_it_understood_and_names_two_readings(app):
    app.keys("Ctrl+F")
    dialog = app.dialog()
    dialog.expression.selectAll()
    QTest.keyClicks(dialog.expression, "e^-2z")
    assert "two readings" in dialog.message.text()
    blank = dialog.understood.grab().toImage()

    dialog.expression.selectAll()
    QTest.keyClicks(dialog.expression, "e^(-2x), x>0")
    assert dialog.understood.accessibleDescription().endswith(r"\mathbf{1}\left[0 < x\right]")
    assert dialog.understood.grab().toImage() != blank
    app.accept()
    assert app.prior.support == pytest.approx((0, float("inf")), abs=1e-9)
