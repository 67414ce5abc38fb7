"""A number means the same wherever it is typed."""

import pytest
from PySide6.QtCore import Qt

import priorscope as ps
from priorscope_app.cli import main
from priorscope_app.gui.number_box import NumberBox
from priorscope_app.io.numerals import typed_number
from priorscope_app.io.tables.table import typed_table

SPELLINGS = {
    "8.5": 8.5,
    "8,5": 8.5,
    " +2 ": 2,
    "−0,125": -0.125,
    ".5": 0.5,
    "1,5e3": 1500,
    "1,234.5": 1234.5,
    "1.234,5": 1234.5,
    "1 234,5": 1234.5,
}


@pytest.mark.parametrize(("text", "number"), SPELLINGS.items())
def test_a_table_a_field_and_the_command_line_agree(text, number, tmp_path):
    scene = tmp_path / "scene.json"
    assert main(["fit", "1", "--as", "formula", "--low=-9", f"--high={text}", "-o", str(scene)]) == 0

    assert ps.load(scene).prior.high == number
    assert typed_number(text) == number
    assert typed_table(f"x;y\n{text};1\n").column("x").values.tolist() == [number]


def test_a_single_point_is_a_decimal_point():
    assert typed_number("1.234") == 1.234


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,500", "decimal comma or a thousands separator"),
        ("1e99", "at most"),
        *((each, "not a number") for each in ("", "nan", "inf", "1_0", "1,2,3", "2 kg")),
    ],
)
def test_what_is_no_one_number_is_refused_with_its_cause(text, cause, capsys):
    with pytest.raises(ps.InputError, match=cause):
        typed_number(text)
    with pytest.raises(SystemExit):
        main(["export", "laplace", "-o", "figure.png", "--dpi", text])
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "number"), [("8,5", 8.5), ("8.5", 8.5), ("1e2", 100), ("automatic", 0), ("x", 7)]
)
def test_a_number_box_takes_either_decimal_mark(qtbot, text, number):
    box = NumberBox(decimals=1)
    qtbot.addWidget(box)
    box.setRange(0, 500)
    box.setSpecialValueText("automatic")
    box.setValue(7)
    box.selectAll()
    qtbot.keyClicks(box, text)
    qtbot.keyClick(box, Qt.Key.Key_Return)
    assert box.value() == number
