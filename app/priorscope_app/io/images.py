"""A painted prior from a picture."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import priorscope as ps
from priorscope.arrays import Array, Mask
from priorscope.editing import SIDE, Canvas
from priorscope.progress import tracked
from priorscope_app.io.importing import Imported, scene_for

if TYPE_CHECKING:
    from PIL.Image import Image

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")
_MOST_PIXELS = 80_000_000
_STRIP_PIXELS = 1_000_000
# On the scale of 0 to 255.
_LEAST_CONTRAST = 24
_PAPER = 230


def from_image(path: Path) -> Imported:
    masses, ink = _masses(*_shades_and_opacity(path))
    spacing = 7 / max(masses.shape)
    painting = Canvas(-spacing * (np.array(masses.shape[::-1]) - 1) / 2, spacing, masses).painting()
    if painting is None:
        raise ps.InputError("the image is all of one shade")
    return Imported(scene_for(painting, 0.5), [f"{ink} pixels became the mass."])


def _shades_and_opacity(path: Path) -> tuple[Array, Array]:
    """Each with its bottom row first."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"]) as opened,
        ):
            if opened.width * opened.height > _MOST_PIXELS:
                raise ps.InputError(f"the image has more than the limit of {_MOST_PIXELS:,} pixels")
            ImageOps.exif_transpose(opened, in_place=True)
            image = _shrunk(opened, "RGBA" if opened.has_transparency_data else "F")
    except (UnidentifiedImageError, Image.DecompressionBombError, SyntaxError):
        raise ps.InputError("not an image that can be read") from None
    shades = np.asarray(image.convert("F"), float)[::-1]
    if image.mode == "F":
        return shades, np.ones_like(shades)
    return shades, np.asarray(image.getchannel("A"), float)[::-1] / 255


def _shrunk(image: "Image", mode: str) -> "Image":
    """To fit the canvas. It is converted a strip at a time, since a whole copy can take 320 MB."""
    from PIL.Image import Resampling, new

    width, height = (max(round(each * min(SIDE / max(image.size), 1)), 1) for each in image.size)
    narrow, rows = new(mode, (width, image.height)), max(_STRIP_PIXELS // image.width, 1)
    for top in tracked(range(0, image.height, rows)):
        strip = image.crop((0, top, image.width, min(top + rows, image.height))).convert(mode)
        narrow.paste(strip.resize((width, strip.height), Resampling.BOX), (0, top))
    return narrow.resize((width, height), Resampling.BOX)


def _masses(shades: Array, opacity: Array) -> tuple[Array, str]:
    """How far each shade is from the background's, so ink of either colour works. A cut-out is all ink."""
    if not opacity.any():
        raise ps.InputError("the image is wholly transparent")
    is_solid = opacity > opacity.max() / 2
    background, seen = np.median(shades[_outline(is_solid)]), shades[is_solid]
    has_background = np.ptp(seen) > _LEAST_CONTRAST and (is_solid.mean() > 0.5 or background > _PAPER)
    if np.ptp(opacity) and not has_background:
        return opacity - opacity.min(), "Opaque"
    is_light = background > (seen.min() + seen.max()) / 2
    contrast = (background - shades) * (1 if is_light else -1)
    return np.maximum(contrast - 0.03 * np.ptp(seen), 0) * opacity, "Dark" if is_light else "Light"


def _outline(region: Mask) -> Mask:
    padded = np.pad(region, 1)
    return region & ~(padded[:-2, 1:-1] & padded[2:, 1:-1] & padded[1:-1, :-2] & padded[1:-1, 2:])
