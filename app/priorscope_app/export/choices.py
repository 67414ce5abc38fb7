"""Choices by name, as the command line and Python give them, made part of a scene."""

import dataclasses
from collections.abc import Iterable, Mapping
from typing import Any, get_type_hints

import numpy as np

from priorscope.priors import refuse_unknown
from priorscope_app.export.page import Page
from priorscope_app.export.styling import curve_names
from priorscope_app.io.files import check_view
from priorscope_app.io.records import from_json, to_json
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.figure import PARTS, PRESETS, FigureSettings, look_of
from priorscope_app.scene.scene import Scene, View

_SETTINGS = get_type_hints(FigureSettings)
_VIEW = {key: hint for key, hint in get_type_hints(View).items() if key not in _SETTINGS}
FIGURE_CHOICES = (*_SETTINGS, "show", "hide")
_LISTS = ("panels", "marks", "log", "overlays", "probe", "hidden", "surfaces", "show", "hide")
_BY_PANEL = ("titles", "xlabels", "ylabels")


def revised(scene: Scene, preset: str | None = None, **choices: Any) -> Scene:
    """A preset overrides what the scene remembers, and `choices` override both.

    They are keys of the figure's settings or of the view, or `show` and `hide`, which add and remove marks.
    """
    refuse_unknown("preset", [preset] if preset else [], PRESETS, "the figure")
    refuse_unknown("option", choices, [*FIGURE_CHOICES, *_VIEW], "the figure")
    given = {key: _listed(key, _plain(value)) for key, value in choices.items() if value is not None}
    scene = _with_view(scene, {key: value for key, value in given.items() if key in _VIEW})
    settings = dataclasses.replace(scene.view.figure, **(look_of(PRESETS[preset]) if preset else {}))
    data = to_json(settings)
    for key in (each for each in _SETTINGS if each in given):
        data[key] = data.get(key, {}) | given[key] if isinstance(given[key], dict) else given[key]
    data["marks"] = _marks(data.get("marks", settings.marks), given.get("show", []), given.get("hide", []))
    return _resolved(scene.with_view(figure=from_json(FigureSettings, data, "figure")), given)


def _plain(value: Any) -> Any:
    """As a file would hold it, so that the readers of files check it."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(each) for key, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else to_json(value)


def _listed(key: str, value: Any) -> Any:
    return [value] if key in _LISTS and not isinstance(value, list) else value


def _with_view(scene: Scene, given: dict[str, Any]) -> Scene:
    view = from_json(View, given, "view")
    check_view(view)
    return scene.with_view(**{key: getattr(view, key) for key in given})


def _marks(present: Iterable[str], show: list[str], hide: list[str]) -> list[str]:
    chosen, hidden = ([str(each).replace("-", "_") for each in names] for names in ([*present, *show], hide))
    refuse_unknown("mark", [*chosen, *hidden], PARTS, "the figure")
    return [part for part in PARTS if part in chosen and part not in hidden]


def _resolved(scene: Scene, given: Mapping[str, Any]) -> Scene:
    """Refuses a name that was just given and is not in the figure. In the plane, z stands for z1 and z2."""
    page, settings = Page(scene), scene.view.figure
    for key in _BY_PANEL:
        refuse_unknown("panel", given.get(key, ()), MODES[scene.mode].panels, key)
    if given.get("ranges") or given.get("log"):
        ranges = dict(settings.ranges)
        for name in [each for each in given.get("ranges", ()) if f"{each}1" in page.axes]:
            ranges |= dict.fromkeys((f"{name}1", f"{name}2"), ranges.pop(name))
        refuse_unknown(
            "axis", ranges.keys() & given.get("ranges", ()), {**page.axes, **page.sketch.ranges}, "ranges"
        )
        refuse_unknown("axis", given.get("log", ()), page.axes, "log")
        scene = scene.with_view(figure=dataclasses.replace(settings, ranges=ranges))
    if named := {*given.get("colours", ()), *given.get("line_widths", ())} - page.theme.colours.keys():
        refuse_unknown(
            "curve", named, [*curve_names(page.picture().panels), "estimate", "failure"], "the figure"
        )
    return scene
