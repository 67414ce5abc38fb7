"""A sweep of one slider, as an animated GIF."""

import dataclasses
import io
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from PIL import Image

from priorscope import InputError
from priorscope.priors import refuse_unknown
from priorscope.progress import checkpoint, watched_without_progress
from priorscope_app.export.matplotlib_figure import rasterised
from priorscope_app.export.page import POINTS_PER_MM, Page
from priorscope_app.marks.numerals import number
from priorscope_app.modes.registry import sliders
from priorscope_app.scene.controls import Slider

_WIDEST = 1100
_FRAME_MS = 90


def sweep(page: Page) -> bytes:
    """There and back, so that it loops without a jump."""
    available = sliders(page.scene)
    refuse_unknown("slider", [page.settings.sweep], available, "sweep")
    slider = available[page.settings.sweep]
    if between := page.settings.sweep_between:
        if between[0] == between[1] or (slider.scale == "log" and min(between) <= 0):
            raise InputError(f"{slider.label} cannot be swept from {between[0]:g} to {between[1]:g}")
        slider = dataclasses.replace(slider, span=(min(between), max(between)), value=between[0])
    frames = list(_frames(page, slider))
    if not frames:
        raise InputError(f"no value of {slider.label} gives a picture")
    return as_gif([*frames, *frames[-2:0:-1]])


def as_gif(frames: Sequence[Image.Image]) -> bytes:
    content = io.BytesIO()
    frames[0].save(content, "GIF", save_all=True, append_images=frames[1:], duration=_FRAME_MS, loop=0)
    return content.getvalue()


def _frames(page: Page, slider: Slider) -> Iterator[Image.Image]:
    dpi = max(min(page.settings.dpi, _WIDEST * 72 / page.width), 20)
    settings = dataclasses.replace(page.settings, dpi=dpi)
    still = page.scene.with_view(ranges=dict(page.picture().ranges))
    values = dict.fromkeys(slider.at(each) for each in np.linspace(0, 1, settings.frames))
    for index, value in enumerate(values):
        checkpoint(index / len(values))
        title = f"{settings.title}    {slider.label} = {number(value)}".strip()
        # Some values make no estimator, such as a gain of zero.
        with suppress(InputError), watched_without_progress():
            frame = Page(slider.apply(still, value), dataclasses.replace(settings, title=title), page.cache)
            image = rasterised(frame, frame.panels(), dpi)
            # The first frame sets the height, which a longer verdict would change.
            settings = dataclasses.replace(settings, height_mm=frame.height / POINTS_PER_MM)
            yield image.convert("RGB").quantize(255, dither=Image.Dither.NONE)
