"""The menus that stand in for the sidebar in class: another prior, and what the strip shows."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby, islice, takewhile

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from priorscope_app.gui.actions import Actions
from priorscope_app.gui.frames import Frames
from priorscope_app.gui.lessons import Lessons
from priorscope_app.gui.look import Look
from priorscope_app.gui.session import Session
from priorscope_app.io.gallery import chosen, gallery
from priorscope_app.modes import showing
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.controls import Ask, Edit, Gallery, Heading, Menu
from priorscope_app.scene.scene import Scene

_MOST_SHOWN = 6
"""Of either kind. More would crowd the panels off a small display."""


def pop_up(menu: QMenu, panels: QWidget, look: Look) -> None:
    """Over the panels, and ready for the arrows and Enter."""
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for each in (menu, *menu.findChildren(QMenu)):
        each.setFont(look.font(1.1))
    menu.popup(panels.mapToGlobal(panels.rect().topLeft()))


def prior_menu(parent: QWidget, session: Session, commands: Actions) -> QMenu:
    menu, scene = QMenu(parent), session.scene
    for title, edit in _starting_points(scene):
        change = partial(_with_same_strip, edit)
        menu.addAction(_literal(title), partial(session.edit, f"Choose {title}", change, refit=True))
    menu.addSeparator()
    for control in MODES[scene.mode].controls(scene):
        if isinstance(control, Ask):
            menu.addAction(_literal(control.label), commands[control.command].trigger)
    return menu


def _starting_points(scene: Scene) -> Iterator[tuple[str, Edit]]:
    """Those of the sidebar's first section."""
    controls = islice(MODES[scene.mode].controls(scene), 1, None)
    for control in takewhile(lambda each: not isinstance(each, Heading), controls):
        if isinstance(control, Gallery):
            yield from ((entry.title, partial(chosen, entry=entry)) for entry in gallery(control.label))
        elif isinstance(control, Menu):
            yield from control.entries.items()


def _with_same_strip(edit: Edit, scene: Scene) -> Scene:
    return edit(scene).with_view(sliders=scene.view.sliders, readouts=scene.view.readouts)


def strip_menu(parent: QWidget, session: Session, frames: Frames, lessons: Lessons) -> QMenu:
    menu, scene = QMenu(parent), session.scene

    def offer(submenu: QMenu, name: str, is_shown: bool, count: int, edit: Callable[..., Scene]) -> None:
        change = partial(edit, shown=not is_shown)
        action = submenu.addAction(_literal(name), partial(lessons.keep, f"Show or hide {name}", change))
        action.setCheckable(True)
        action.setChecked(is_shown)
        action.setEnabled(is_shown or count < _MOST_SHOWN)

    count = len(showing.shown_sliders(scene))
    for section, sliders in groupby(showing.sliders_by_section(scene), lambda each: each[0]):
        submenu = menu.addMenu(f"Sliders · {_literal(section)}")
        for _, slider in sliders:
            is_shown = slider.key in scene.view.sliders
            offer(submenu, slider.label, is_shown, count, partial(showing.with_slider, key=slider.key))
    menu.addSeparator()
    count = sum(map(len, scene.view.readouts.values()))
    for table in showing.readout_tables(scene):
        submenu = menu.addMenu(f"Readouts · {_literal(table.label)}")
        shown = scene.view.readouts.get(table.key, ())
        rows = frames.picture.readouts.get(table.key, ()) if frames.picture else ()
        for name in dict.fromkeys((*showing.readings(rows), *shown)):
            edit = partial(showing.with_readout, table=table.key, name=name)
            offer(submenu, name, name in shown, count, edit)
    return menu


def _literal(text: str) -> str:
    return text.replace("&", "&&")
