"""The sliders and readouts that a scene shows to a class."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence

from priorscope_app.marks.marks import Picture
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.controls import Component, Heading, Readout, Slider
from priorscope_app.scene.scene import Scene, View


def sliders_by_section(scene: Scene) -> Iterator[tuple[str, Slider]]:
    """Out of the sidebar a slider has no heading above it, so its own label must tell it from the rest."""
    section = part = ""
    parts = Counter[str]()
    for control in MODES[scene.mode].controls(scene):
        if isinstance(control, Heading):
            section, part = control.label, ""
        elif isinstance(control, Component):
            parts[control.label] += 1
            part = f"{control.label} {parts[control.label]}: "
        elif isinstance(control, Slider):
            yield section, dataclasses.replace(control, label=part + control.label)


def shown_sliders(scene: Scene) -> list[Slider]:
    """Those that another prior has taken away are left out."""
    offered = {slider.key: slider for _, slider in sliders_by_section(scene)}
    return [offered[key] for key in dict.fromkeys(scene.view.sliders) if key in offered]


def readout_tables(scene: Scene) -> list[Readout]:
    return [each for each in MODES[scene.mode].controls(scene) if isinstance(each, Readout)]


def shown_readouts(view: View, picture: Picture) -> list[tuple[str, str]]:
    """Names and values."""
    return [
        (name, readings(picture.readouts.get(table, ())).get(name, "–"))
        for table, names in view.readouts.items()
        for name in names
    ]


def readings(rows: Sequence[tuple[str, ...]]) -> dict[str, str]:
    """Each row of a table as one phrase, by its name. A first row without a name heads the columns."""
    heads = rows[0][1:] if rows and not rows[0][0] else ()

    def phrase(cells: Sequence[str]) -> str:
        if len(cells) == len(heads):
            return ", ".join(f"{head} {cell}" for head, cell in zip(heads, cells, strict=True) if cell)
        return cells[0] if len(cells) == 1 else f"({', '.join(cells)})"

    return {name: phrase(cells) for name, *cells in rows if name and cells}


def with_slider(scene: Scene, key: str, shown: bool) -> Scene:
    return scene.with_view(sliders=_with(scene.view.sliders, key, shown))


def with_readout(scene: Scene, table: str, name: str, shown: bool) -> Scene:
    tables = {**scene.view.readouts, table: _with(scene.view.readouts.get(table, ()), name, shown)}
    return scene.with_view(readouts={key: names for key, names in tables.items() if names})


def _with(names: Sequence[str], name: str, included: bool) -> tuple[str, ...]:
    return (*(each for each in names if each != name), *[name] * included)
