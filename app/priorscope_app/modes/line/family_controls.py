"""The part of the sidebar that sets a family's values, and names its curves."""

from collections.abc import Iterable, Iterator
from functools import partial

from priorscope_app.io.number_lists import typed_numbers
from priorscope_app.modes.line.family import LIVE_KEY, renamed, varied
from priorscope_app.scene.controls import Button, Control, Heading, Note, Slider, TextField
from priorscope_app.scene.family import Family
from priorscope_app.scene.scene import Scene


def with_family_controls(scene: Scene, controls: Iterable[Control]) -> Iterator[Control]:
    """The values stand under their slider, and the names above the probe."""
    listed, family = list(controls), scene.view.family
    slider = next(
        (each for each in listed if family and isinstance(each, Slider) and each.key == family.slider), None
    )
    for control in listed:
        if control.key == "probe" and (family or scene.view.pins or scene.view.name):
            yield from _names(scene, slider)
        yield control
        if family and control is slider:
            yield _values(family)


def _values(family: Family) -> TextField:
    def apply(scene: Scene, text: str) -> Scene:
        return _with_values(scene, family, typed_numbers(text))

    text = ", ".join(f"{value:.15g}" for value in family.values)
    return TextField("vary.values", "Values to vary over", text, apply, partial(Scene.with_view, family=None))


def _with_values(scene: Scene, family: Family, values: list[float]) -> Scene:
    return varied(scene, family.slider, values, family.names_for(values))


def _names(scene: Scene, slider: Slider | None) -> Iterator[Control]:
    view, family = scene.view, scene.view.family
    yield Heading("curves", "Names of the curves")
    for k, pin in enumerate(view.pins):
        remove = partial(Scene.with_view, pins=view.pins[:k] + view.pins[k + 1 :])
        yield TextField(
            f"pin.{k}", f"Name of pin {k + 1}", pin.name, partial(renamed, key=f"pin.{k}"), remove
        )
    if family and slider:
        for k, (value, name) in enumerate(family.named_values):
            rename = partial(renamed, key=f"vary.{k}")
            drop = partial(
                _with_values, family=family, values=[each for each in family.values if each != value]
            )
            yield TextField(f"vary.{k}", f"Name of value {k + 1}", name, rename, drop)
    elif family:
        yield Note("vary.missing", "The varied slider is gone, so its family is not drawn.")
        yield Button("vary.forget", "Forget the family", partial(Scene.with_view, family=None))
    rename = partial(renamed, key=LIVE_KEY)
    yield TextField(LIVE_KEY, "Name of the live curve", view.name, rename, partial(rename, name=""))
