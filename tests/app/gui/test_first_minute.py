"""The introduction, the explanations and the manual."""

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from driver import LEFT, PLAIN
from priorscope_app.modes.registry import MODES


def place(app, widget):
    return QRect(widget.mapTo(app.window, QPoint()), widget.size())


def test_the_introduction_comes_once_and_only_when_it_is_asked_to_greet(app):
    desk = app.window.help
    assert not desk.tour.card.isVisible()
    desk.greet()
    assert desk.tour.card.isVisible()
    app.click(desk.tour.skip)
    desk.greet()
    assert not desk.tour.card.isVisible()


def test_the_introduction_keeps_out_of_a_lesson(app):
    desk = app.window.help
    app.window.commands["lesson_heavy-tails"].trigger()
    desk.greet()
    assert not desk.tour.card.isVisible()

    for interruption in ("PgDown", "Esc", "Ctrl+2", "F5"):
        app.window.commands["introduction"].trigger()
        assert desk.tour.card.isVisible()
        app.keys(interruption)
        assert not desk.tour.card.isVisible(), interruption


@pytest.mark.parametrize("mode", ["1-D", "2-D", "Regression"])
def test_each_card_stands_beside_its_part_in_a_small_window(app, mode):
    tour = app.window.help.tour
    app.window.resize(1024, 700)
    app.window.commands[mode].trigger()
    app.settle()
    app.window.commands["introduction"].trigger()
    for stop in MODES[mode].primer.stops:
        assert tour.card.text.text() == stop.text
        assert tour.outline.isVisible()
        assert app.window.rect().contains(tour.card.geometry())
        assert not tour.card.geometry().intersects(tour.outline.geometry())
        if stop.place == "panel":
            assert tour.outline.geometry() == place(app, app.window.grid.view(stop.key))
        QTest.keyClick(app.window.focusWidget(), Qt.Key.Key_Return)
    assert not tour.card.isVisible()
    assert MODES[mode].primer.hint in app.window.help.hint.text()


def test_the_panels_stay_live_under_the_introduction(app):
    app.window.commands["introduction"].trigger()
    before = app.prior
    app.drag("prior", (3, 0.01), (5, 0.02))
    assert app.prior != before
    assert app.window.help.tour.card.isVisible()


def test_one_click_explains_a_panel_or_the_verdict(app):
    card, view = app.window.help.explanation, app.window.grid.view("phi")
    app.move("phi", (0, 1))
    app.press("phi", (0, 1))
    app.release("phi")
    app.click(next(each for each in view.findChildren(QToolButton) if "Explain" in each.toolTip()))
    assert card.isVisible()
    assert (card.title.text(), card.text.text()) == ("Penalty φ", MODES["1-D"].panels["phi"].about)
    QTest.keyClick(card, Qt.Key.Key_Escape)
    assert not card.isVisible()

    app.click(app.window.banner.explain)
    assert all(word in card.text.text() for word in ("φ is the penalty", "σ*", "hatching"))
    card.hide()


def test_every_panel_has_an_explanation():
    kinds = [kind for mode in ("1-D", "2-D", "Regression") for kind in MODES[mode].panels.values()]
    assert [kind.title for kind in kinds if not kind.about] == []


def test_the_marks_have_names(app):
    assert {"misfit", "penalty φ"} <= set(app.labels("objective"))
    assert {"ψ(y)", "y", "likelihood"} <= set(app.labels("prior"))
    assert any(each.startswith("◆ posterior") for each in app.labels("prior"))


def test_the_manual_opens_at_a_section_and_finds_a_word(app):
    app.keys("F1")
    manual = app.window.help.manual
    reader, contents = manual.reader, manual.contents
    assert reader.toPlainText().startswith("User guide")

    [section] = contents.findItems("Saving", Qt.MatchFlag.MatchRecursive)
    contents.scrollToItem(section)
    QTest.mouseClick(contents.viewport(), LEFT, PLAIN, contents.visualItemRect(section).center())
    assert reader.textCursor().block().text() == "Saving"
    assert reader.viewport().rect().contains(reader.cursorRect())

    QTest.keyClicks(manual.search, "mirror")
    assert reader.textCursor().selectedText().lower() == "mirror"
    contents.setCurrentItem(contents.topLevelItem(1))
    assert reader.toPlainText().startswith("Mathematics")
    manual.close()
