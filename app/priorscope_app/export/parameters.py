"""The verdict and the numbers behind a picture, in words, for a reader who has no sidebar."""

from priorscope_app.marks.marks import Picture, Sentence
from priorscope_app.modes.registry import MODES
from priorscope_app.scene.controls import Choice, Component, Control, Heading, Slider, Toggle
from priorscope_app.scene.phrases import listed
from priorscope_app.scene.scene import Scene

_MOST_VALUES = 16


def halves(verdict: Sentence) -> tuple[str, str]:
    """Its headline and its detail, with a full stop between them if the detail starts a new sentence."""
    needs_stop = verdict.headline[-1:].isalnum() and verdict.detail[:1].isupper()
    return verdict.headline + "." * needs_stop, verdict.detail


def value_of(slider: Slider, picture: Picture) -> float:
    return picture.slider_marks.get(slider.key, {}).get(slider.follows or "", slider.value)


def reading(slider: Slider, picture: Picture) -> str:
    return f"{value_of(slider, picture):.{slider.digits}g}".replace("-", "−")


def parameters(scene: Scene, picture: Picture) -> list[tuple[str, str]]:
    """The sidebar's headings and a mixture's components, each with the values that stand under it."""
    mode, groups = MODES[scene.mode], list[tuple[str, list[str], bool]]()
    for control in mode.controls(scene):
        is_stated = control.key.split(".")[0] in mode.primer.stated
        if isinstance(control, Heading | Component):
            groups.append((" ".join(control.label.split()), [], is_stated))
        elif isinstance(control, Slider) or is_stated:
            groups[-1][1].append(_phrase(control, picture))
    return [
        (name, listed(phrases, _MOST_VALUES)) for name, phrases, is_stated in groups if phrases or is_stated
    ]


def _phrase(control: Control, picture: Picture) -> str:
    match control:
        case Slider(follows=follows):
            return f"{control.label} = {reading(control, picture)}" + f" ({follows})" * bool(follows)
        case Choice():
            return f"{control.label}: {control.selected}"
        case Toggle():
            return f"{control.label}: {'yes' if control.checked else 'no'}"
    return control.label.rstrip("….")
