"""The pictures at which a page's sliders can stop. One slider at a time leaves the scene's own value."""

import dataclasses
import math
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from priorscope import InputError
from priorscope.progress import checkpoint, watched_without_progress
from priorscope_app.export.parameters import value_of
from priorscope_app.export.web.svg import PANEL_SIZE, PIXELS_PER_EM
from priorscope_app.marks.layout import plot_box
from priorscope_app.marks.marks import Picture
from priorscope_app.modes.registry import picture
from priorscope_app.modes.showing import shown_sliders
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Request
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.scene import Scene

_INTERVALS = 24
# A slider whose pictures have taken this long to compute gets no more than its coarsest stops.
_MOST_SECONDS = 4.0
_FEWEST_STOPS = 5


class Stop(NamedTuple):
    scene: Scene
    picture: Picture
    moved: str = ""
    """The key of the slider that has left the scene's own value."""
    value: float = math.nan


class Sweep:
    def __init__(self, scene: Scene) -> None:
        self._cache = Cache()
        answered = scene.with_view(hidden=())
        self.opening = Stop(answered, self._picture(answered))
        self.covered = self._picture(scene) if scene.view.hidden else self.opening.picture
        self.sliders = [
            dataclasses.replace(each, value=value_of(each, self.opening.picture))
            for each in shown_sliders(scene)
        ]

    def stops(self) -> Iterator[Stop]:
        """Coarse ones first, so that every slider has its whole range wherever the reader of these stops."""
        first = self.opening.picture
        # As in a drag, colours follow the values and axes do not.
        bars = {panel.bar.name for panel in first.panels if panel.bar}
        still = self.opening.scene.with_ranges({k: span for k, span in first.ranges.items() if k not in bars})
        moves = sorted(
            ((rank, slider, value) for slider in self.sliders for rank, value in enumerate(_values(slider))),
            key=lambda move: move[0],
        )
        seconds = defaultdict[str, float](float)
        for index, (rank, slider, value) in enumerate(moves):
            checkpoint(index / len(moves))
            if rank < _FEWEST_STOPS or seconds[slider.key] < _MOST_SECONDS:
                start = time.thread_time()
                stop = self._stop(still, slider, value)
                seconds[slider.key] += time.thread_time() - start
                if stop:
                    yield stop

    def _stop(self, still: Scene, slider: Slider, value: float) -> Stop | None:
        """None for a value that makes no estimator, such as a gain of zero."""
        try:
            shown = self._picture(scene := slider.apply(still, value))
        except InputError:
            return None
        is_whole = not any(panel.is_missing for panel in shown.panels)
        return Stop(scene, shown, slider.key, value) if is_whole else None

    def _picture(self, scene: Scene) -> Picture:
        box = plot_box(None, *PANEL_SIZE)
        size = (box.width * PIXELS_PER_EM, box.height * PIXELS_PER_EM)
        with watched_without_progress():
            return picture(Request(scene, size, PIXELS_PER_EM), self._cache)


def _values(slider: Slider) -> list[float]:
    """The slider's own value stands in for the nearest of these."""
    places = sorted(range(_INTERVALS + 1), key=lambda place: -math.gcd(place, _INTERVALS))
    own = round(slider.fraction(slider.value) * _INTERVALS)
    values = dict.fromkeys(slider.at(place / _INTERVALS) for place in places if place != own)
    return [each for each in values if each != slider.value]
