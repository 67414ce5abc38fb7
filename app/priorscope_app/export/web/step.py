"""One step of a page. At each stop, every slot of the step is filled by a list of fragments of HTML."""

import base64
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from priorscope_app.export.parameters import halves, parameters, reading, value_of
from priorscope_app.export.web.mathml import caption
from priorscope_app.export.web.stops import Stop, Sweep
from priorscope_app.export.web.svg import SWATCH, SvgDrawer
from priorscope_app.io.lesson import LessonStep
from priorscope_app.marks.legend import entries_of
from priorscope_app.marks.marks import Curve, Entry, Mark, is_maths
from priorscope_app.modes.primer import sample_of
from priorscope_app.modes.registry import MODES
from priorscope_app.modes.showing import shown_readouts, shown_sliders
from priorscope_app.scene.controls import Slider

_MOST_BYTES = 1_450_000
"""Once a step takes this much of the file, its sliders get no more stops."""

Slots = dict[str, list[int]]


class Track(NamedTuple):
    """A slider on the page, whose places are evenly spaced."""

    slider: Slider
    values: list[float]
    stops: list[int]

    def place(self, value: float) -> float:
        """From 0 to one less than the number of places."""
        fractions = [self.slider.fraction(each) for each in self.values]
        return float(np.interp(self.slider.fraction(value), fractions, range(len(fractions))))


class WebStep:
    def __init__(self, step: LessonStep, drawer: SvgDrawer, macros: Any) -> None:
        self.title, self.text = caption(step.title), caption(step.text)
        self.view, self.mode = step.scene.view, MODES[step.scene.mode]
        self._drawer, self._macros = drawer, macros
        self._fragments: dict[str, int] = {}
        self._bytes = 0.0
        sweep = Sweep(step.scene)
        self.covers = {
            panel.key: Markup().join(drawer.layers(panel))
            for panel in sweep.covered.panels
            if panel.key in self.view.hidden
        }
        stops, self._slots = [sweep.opening], [self._filled(sweep.opening)]
        self._bytes += sum(len(each.encode()) for each in (*self._fragments, *self.covers.values()))
        for stop in sweep.stops():
            stops.append(stop)
            self._slots.append(self._filled(stop))
            if self._bytes > _MOST_BYTES:
                break
        tracks = (_track(slider, stops) for slider in sweep.sliders)
        self.tracks = [each for each in tracks if len(each.stops) > 1]
        self.places = [list(self._set_sliders(*each)) for each in zip(stops, self._slots, strict=True)]
        self._packed = self._pack()
        self.maths = "".join(each for each in self._fragments if "<math" in each)
        # A long lesson could not keep every stop of every step unpacked.
        fragments = list(self._fragments)
        self._opening = {slot: [fragments[k] for k in indices] for slot, indices in self._slots[0].items()}
        self._fragments.clear()

    def opening(self, slot: str) -> Markup:
        """The page starts with these, so that it reads without its script too."""
        return Markup("".join(self._opening[slot]))

    def packed(self) -> str:
        return self._packed

    def _pack(self) -> str:
        """What the script needs, as JSON, gzipped, in base64."""
        stops = [{"slots": a, "places": b} for a, b in zip(self._slots, self.places, strict=True)]
        tracks = [track.stops for track in self.tracks]
        content = json.dumps({"fragments": list(self._fragments), "stops": stops, "tracks": tracks})
        return base64.b64encode(gzip.compress(content.encode(), 6, mtime=0)).decode()

    def _filled(self, stop: Stop) -> Slots:
        macros, shown = self._macros, stop.picture
        keys = [(self._swatch(each.marks), each.meaning) for each in self.mode.primer.hatchings]
        entries = [self._entry(each) for each in entries_of(shown.panels, caption)]
        words = {
            "verdict": macros.verdict(shown.verdict.tone, *halves(shown.verdict)),
            "readouts": macros.readouts(shown_readouts(self.view, shown)),
            "legend": macros.legend(entries + keys),
            "parameters": macros.parameters(parameters(stop.scene, shown)),
        }
        panels = {f"panel.{panel.key}": self._stored(self._drawer.layers(panel)) for panel in shown.panels}
        return panels | {slot: self._stored([fragment]) for slot, fragment in words.items()}

    def _set_sliders(self, stop: Stop, slots: Slots) -> Iterator[int]:
        """Yields where each stands. One may carry another along, as the noise does its components."""
        sliders = {each.key: each for each in shown_sliders(stop.scene)}
        for track in self.tracks:
            slider = sliders.get(track.slider.key, track.slider)
            marks = {
                name: track.place(value) / (len(track.stops) - 1)
                for name, value in stop.picture.slider_marks.get(slider.key, {}).items()
                if track.values[0] <= value <= track.values[-1]
            }
            slots[f"marks.{slider.key}"] = self._stored([self._macros.marks(marks)])
            slots[f"value.{slider.key}"] = self._stored([reading(slider, stop.picture)])
            yield round(
                track.place(stop.value if stop.moved == slider.key else value_of(slider, stop.picture))
            )

    def _entry(self, entry: Entry) -> tuple[Markup, str]:
        line = Curve(np.array([0.0, 1.0]), np.full(2, 0.5), entry.role, entry.weight, entry.dash)
        text = caption(entry.text) if is_maths(entry.text) else entry.text
        return self._swatch([line]) if entry.role else Markup(), text

    def _swatch(self, marks: Sequence[Mark]) -> Markup:
        return Markup().join(self._drawer.plot(sample_of(marks), SWATCH))

    def _stored(self, fragments: Iterable[str]) -> list[int]:
        indices = []
        for fragment in fragments:
            if fragment not in self._fragments:
                self._bytes += 4 / 3 * len(zlib.compress(fragment.encode(), 4))
            indices.append(self._fragments.setdefault(fragment, len(self._fragments)))
        return indices


def _track(slider: Slider, stops: list[Stop]) -> Track:
    moved = {stop.value: index for index, stop in enumerate(stops) if stop.moved == slider.key}
    values, indices = zip(*sorted((moved | {slider.value: 0}).items()), strict=True)
    return Track(slider, list(values), list(indices))
