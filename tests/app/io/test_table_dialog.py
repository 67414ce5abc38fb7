"""One table of each kind, through the window."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from driver import drop, wait_until
from priorscope_app.gui.dialogs import table_import

TABLES = Path(__file__).with_name("tables")


def opened(app, name, use=None):
    drop(app, TABLES / name)
    if use:
        app.dialog().use.setCurrentText(use)
    return app.dialog()


def slopes(app):
    study = app.scene.problem
    return dict(zip(study.design.features, study.fit().ols.coefficients, strict=True))


def test_the_header_line_is_named(app):
    dialog = opened(app, "pandas-one.csv")
    assert "6 rows will be used. Line 1 (0) was read as the header" in dialog.message.text()
    QTest.keyClick(dialog.header_line, Qt.Key.Key_Up)
    wait_until(lambda: "7 rows" in dialog.message.text())
    app.accept()
    assert app.prior.mean == pytest.approx(29.7 / 7)


def test_a_sheet_without_a_table_is_explained_and_another_is_chosen(app):
    dialog = opened(app, "second-sheet.xlsx", table_import.REGRESSION)
    QTest.keyClick(dialog.sheet, Qt.Key.Key_Up)
    wait_until(lambda: "no rows of numbers" in dialog.message.text())
    QTest.keyClick(dialog.sheet, Qt.Key.Key_Down)
    wait_until(lambda: "4 rows" in dialog.message.text())
    app.accept()
    assert slopes(app) == pytest.approx({"x": 2.02})


def test_an_identifier_is_left_out_until_it_is_put_back(app):
    assert "Left out id" in opened(app, "index-regress.csv", table_import.REGRESSION).message.text()
    app.accept()
    assert slopes(app) == pytest.approx({"dose": 1.991}, abs=1e-3)
    app.click(app.row("feature.0").box)
    assert slopes(app)["dose"] == pytest.approx(1.192, abs=1e-3)


def test_a_category_is_a_feature(app):
    opened(app, "category.csv")
    app.accept()
    assert slopes(app) == pytest.approx({"hours": 2, "tutor": 19.667}, abs=1e-3)


def test_a_column_holds_rows_out(app):
    opened(app, "logical.csv").page.hold_out.setCurrentText("tutor=TRUE")
    app.accept()
    assert slopes(app) == pytest.approx({"hours": 2.125})
    assert len(app.scene.problem.design.test_rows) == 3


def test_standard_errors_are_recognised_and_posteriors_saved(app, tmp_path):
    QTest.keyClicks(opened(app, "estimate-se.csv").page.posteriors, str(tmp_path / "rows.csv"))
    app.accept()
    means = np.loadtxt(tmp_path / "rows.csv", delimiter=",", skiprows=1, usecols=4, encoding="utf-8")
    assert means == pytest.approx([-3.58, -3.58, 0.91, 4.40, 4.40, 2.70], abs=0.006)
    assert app.prior.dimension == 1


def test_rounding_is_said_and_can_be_declined(app):
    dialog = opened(app, "rounded.csv")
    assert "rounded to steps of 1" in dialog.message.text()
    QTest.keyClick(dialog.page.exact, Qt.Key.Key_Space)
    app.accept()
    assert app.prior.points.tolist() == list(range(167, 174))


def test_one_of_two_curves_is_chosen(app):
    opened(app, "two-curves.csv", table_import.DENSITY).page.curve.setCurrentText("narrow")
    app.accept()
    assert app.prior.support == (-1, 1)


def test_a_matlab_vector_is_samples(app):
    opened(app, "samples.mat")
    app.accept()
    assert len(app.scene.view.samples) == 20


@pytest.mark.parametrize(("name", "cause"), [("open-quote.csv", "ine 6 opens"), ("first-cell.csv", "line 2")])
def test_a_broken_table_is_shown_with_its_cause(app, name, cause):
    dialog = opened(app, name)
    app.accept()
    assert cause in dialog.message.text()
    assert dialog.preview.rowCount() >= 5
