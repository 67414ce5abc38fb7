"""The author's choices of marks, words, colours and widths, applied to the panels and the theme."""

import dataclasses
import re
from collections.abc import Sequence
from string import ascii_lowercase

import numpy as np

from priorscope import InputError
from priorscope.arrays import Array
from priorscope.priors import refuse_unknown
from priorscope_app.export.symbols import Symbols
from priorscope_app.export.typeset import with_maths
from priorscope_app.marks.marks import (
    PRINTED_LINE_WIDTH,
    Bands,
    Curve,
    Dots,
    Label,
    Mark,
    Panel,
    Region,
    is_maths,
)
from priorscope_app.marks.theme import THEMES, Theme, load_theme
from priorscope_app.scene.figure import FigureSettings

# Tints that follow a colour of the author's, and how much of it they hold against the paper.
_TINTS = {"failure": {"halo": 0.45, "hatch": 0.42, "failure_field": 0.09}, "estimate": {"fill": 0.15}}
_NAMES_A_MARK = re.compile("[●○]|dotted:")
_FAILING = ("failure", "halo")


def theme_of(settings: FigureSettings, font_size: float) -> Theme:
    """A colour that is given for a curve's name gets a role of its own."""
    refuse_unknown("theme", [settings.theme], THEMES, "the figure")
    theme = load_theme(settings.theme)
    chosen = {key: _rgb(colour) for key, colour in settings.colours.items()}
    paper = chosen.get("paper", _rgb(theme["paper"]))
    tints = {
        tint: share * chosen[role] + (1 - share) * paper
        for role in _TINTS.keys() & chosen.keys()
        for tint, share in _TINTS[role].items()
    }
    own = tints | {_role_for(key, settings): colour for key, colour in chosen.items()}
    colours = {
        role: "#" + np.round(255 * rgb).astype(np.uint8).tobytes().hex() for role, rgb in sorted(own.items())
    }
    weight = (
        settings.line_width / (PRINTED_LINE_WIDTH * font_size) if settings.line_width else theme.line_weight
    )
    return dataclasses.replace(theme, colours=theme.colours | colours, line_weight=weight)


def styled(
    panels: Sequence[Panel], settings: FigureSettings, line_weight: float, font_size: float
) -> list[Panel]:
    line_width = PRINTED_LINE_WIDTH * font_size * line_weight
    has_letters = "letters" in settings.marks and len(panels) > 1
    return [
        _worded(_marked(panel, settings, line_width), settings, f"({letter})" if has_letters else "")
        for letter, panel in zip(ascii_lowercase, panels, strict=False)
    ]


def curve_names(panels: Sequence[Panel]) -> dict[str, str]:
    """With the role in which each is drawn."""
    curves = (mark for panel in panels for mark in panel.marks if isinstance(mark, Curve))
    return {curve.name: curve.role for curve in curves if curve.name and curve.role not in _FAILING}


def recolourable(panels: Sequence[Panel]) -> dict[str, str]:
    """What the dialog offers, with the role in which each is drawn. The lone estimate goes by its role."""
    named = {"estimate" if role == "estimate" else name: role for name, role in curve_names(panels).items()}
    roles = {mark.role for panel in panels for mark in panel.marks if isinstance(mark, Curve | Region)}
    return named | ({"failure": "failure"} if roles.intersection(_FAILING) else {})


def _rgb(colour: str) -> Array:
    from matplotlib.colors import to_rgb

    try:
        return np.array(to_rgb(colour))
    except ValueError:
        raise InputError(f"{colour!r} is no colour; give a name such as navy, or #1f77b4") from None


def _role_for(key: str, settings: FigureSettings) -> str:
    return key if key in load_theme(settings.theme).colours else f"own{list(settings.colours).index(key)}"


def _worded(panel: Panel, settings: FigureSettings, letter: str) -> Panel:
    symbols = Symbols(settings.symbols)

    def ours(text: str) -> str:
        """Plain titles and labels may be the names of a user's columns."""
        return symbols(text) if is_maths(text) else text

    def readout(mark: Mark) -> Mark:
        if isinstance(mark, Label) and mark.role == "ink" and panel.x.name in ("z", "y"):
            return dataclasses.replace(mark, text=symbols(mark.text))
        return mark

    x, y = (
        axis._replace(label=with_maths(typed[panel.key]) if panel.key in typed else ours(axis.label))
        for axis, typed in ((panel.x, settings.xlabels), (panel.y, settings.ylabels))
    )
    # The axes of a square panel are only coordinates, so its heading alone says what it shows.
    heading = ours(panel.title) if "headings" in settings.marks or panel.is_square else ""
    title = with_maths(settings.titles[panel.key]) if panel.key in settings.titles else heading
    is_key = "key" in settings.marks and _NAMES_A_MARK.search(panel.caption)
    has_caption = is_key or "corner_words" in settings.marks
    return dataclasses.replace(
        panel,
        title=type(title)(f"{letter}  {title}".strip()),
        caption=symbols(panel.caption) if has_caption else "",
        x=x,
        y=y,
        marks=[readout(mark) for mark in panel.marks],
        legend=tuple(entry._replace(text=ours(entry.text)) for entry in panel.legend),
    )


def _marked(panel: Panel, settings: FigureSettings, line_width: float) -> Panel:
    """Marks and entries of the legend follow the first named curve of their role, unless named themselves."""
    first = {role: name for name, role in reversed(curve_names([panel]).items())}

    def role_of(name: str, role: str) -> str:
        name = name if name in settings.colours else first.get(role, "")
        return _role_for(name, settings) if name in settings.colours and role not in _FAILING else role

    def weight_of(name: str, role: str, weight: float) -> float:
        width = settings.line_widths.get(name) or settings.line_widths.get(role)
        return width / line_width if width else weight

    def restyled(mark: Mark) -> Mark:
        match mark:
            case Curve(name=name, role=role):
                weight = weight_of(name, role, mark.weight) if name else mark.weight
                return dataclasses.replace(mark, role=role_of(name, role), weight=weight)
            case Dots():
                return dataclasses.replace(mark, role=role_of(mark.name, mark.role))
            case Label():
                return dataclasses.replace(mark, role=role_of(mark.text, mark.role))
        return mark

    marks = [restyled(mark) for mark in panel.marks if _appears(mark, settings)]
    legend = tuple(
        each._replace(role=role_of("", each.role), weight=weight_of(first.get(each.role, ""), *each[1:3]))
        for each in panel.legend
    )
    surface = panel.surface
    if surface and "chord" not in settings.marks:
        surface = surface._replace(section=None)
    return dataclasses.replace(panel, marks=marks, legend=legend, surface=surface)


def _appears(mark: Mark, settings: FigureSettings) -> bool:
    match mark:
        case Curve(role="guide", name=""):
            return "guides" in settings.marks
        case Bands(role="failure") | Region(role="failure" | "double failure") | Curve(role="halo"):
            return "hatching" in settings.marks
    return True
