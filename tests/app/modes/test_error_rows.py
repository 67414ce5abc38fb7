"""The table of errors shows no digit that is in doubt."""

import pytest

import priorscope as ps
from priorscope_app.io.gallery import bundled
from priorscope_app.modes.error_rows import error_rows
from priorscope_app.modes.plane.report import report


@pytest.mark.parametrize(
    ("doubt", "cells"),
    [(1e-4, ("0.543", "35.8%", "1.33")), (0.01, ("0.54", "36%", "1.3")), (0.1, ("0.5", "", ""))],
)
def test_a_row_loses_the_digits_that_are_in_doubt(doubt, cells):
    assert error_rows({"MMSE": 0.4, "MAP": 0.5432}, {"MAP": doubt})[-1] == ("MAP", *cells)


def test_a_report_in_the_plane_prints_true_digits_and_keeps_the_rest_as_facts():
    scene = bundled("laplace-pair")
    facts, text = report(scene)
    line = next(each for each in text.splitlines() if each.startswith("Mean squared error"))
    shown = line.rpartition("map ")[2]
    factor = scene.problem.prior.factors[0]
    exact = 2 * ps.Estimator(factor, scene.problem.noise_cov[0][0] ** 0.5).risks()["map"]
    assert len(shown) >= 5 and abs(float(shown) - exact) < 10.0 ** (2 - len(shown))
    assert abs(facts["risks"]["map"] - exact) < facts["risk_doubts"]["map"] < 3e-3 * exact
