"""Light and colour on a surface. A pixel holds the number of a tone, and a theme gives that its colour."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from priorscope.arrays import Array, Mask
from priorscope_app.marks.marks import Relief
from priorscope_app.marks.surface.camera import Camera
from priorscope_app.marks.theme import Theme

_HEIGHTS, _LIGHTS = 48, 128
# From above the viewer's left shoulder: side, depth and height.
_LAMP = (-0.52, -0.42, 0.74)
# The part of the theme's ramp that a surface uses. Its first end is the colour of the paper.
_RAMP = (0.45, 0.88)
_GLASS_TINT = 0.25
_FAILURE_STRENGTH = (0.27, 0.38)


def light_on(slopes: tuple[Array, Array], camera: Camera) -> Array:
    """The cosine between the lamp and the upper side's normal."""
    (along_a, along_b), (to_a, to_b) = slopes, camera.along_floor(*_LAMP[:2])
    return (_LAMP[2] - to_a * along_a - to_b * along_b) / np.sqrt(1 + along_a * along_a + along_b * along_b)


def tone_numbers(height: Array, light: Array, is_underside: Mask, fails: Mask | bool) -> NDArray[np.uint16]:
    """Zero is kept for pixels without any surface."""
    level = (height * (_HEIGHTS - 1) + 0.5).astype(np.int16)
    brightness = ((light + 1) * ((_LIGHTS - 1) / 2) + 1.5).astype(np.int16)
    material = is_underside + np.int16(2) * fails
    return np.asarray((material * _HEIGHTS + level) * _LIGHTS + brightness, np.uint16)


def pixels_of(relief: Relief, theme: Theme) -> NDArray[np.uint8]:
    """Rows of red, green, blue and opacity. Those that are clear are black, as if premultiplied."""
    solid, glass = _palettes(theme, relief.dark_is_low)
    pixels = solid.take(relief.tones)
    veiled = np.flatnonzero(relief.glass.ravel() > 0)
    # A quarter of the glass's colour, mixed in all four bytes at once.
    behind, veil = pixels.take(veiled), glass.take(relief.glass.take(veiled))
    pixels.ravel()[veiled] = behind - (behind >> 2 & 0x3F3F3F3F) + (veil >> 2 & 0x3F3F3F3F)
    return pixels.view(np.uint8).reshape(*pixels.shape, 4)


@lru_cache(maxsize=8)
def _palettes(theme: Theme, dark_is_low: bool) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """By the number of the tone: its colour when solid, and as glass, which shows no failure."""
    strength = np.linspace(dark_is_low, not dark_is_low, _HEIGHTS)
    plain = theme.shades[np.interp(strength, (0, 1), 255 * np.array(_RAMP)).astype(int)]
    field, failure = (np.array(list(bytes.fromhex(theme[role][1:]))) for role in ("failure_field", "failure"))
    # A failure colour without any hue would match the rest, so there failure is left pale.
    hue = min(np.ptp(failure) / 128, 1)
    failing = field + hue * np.interp(strength, (0, 1), _FAILURE_STRENGTH)[:, None] * (failure - field)
    # Light wraps around, so that shape shows in the shade too.
    upper = np.linspace(0, 1, _LIGHTS)
    solid = [_lit(base, light) for base in (plain, failing) for light in (upper, 0.85 * (1 - upper))]
    pale = np.broadcast_to(255 - _GLASS_TINT * (255 - plain.max(axis=0)), plain.shape)
    return _packed(solid), _packed([_lit(pale, np.sqrt(1 - upper))] * 4)


def _lit(colours: Array, light: Array) -> Array:
    """Each colour under each light. Shade deepens a colour as it darkens it, or it would go grey."""
    light = light[:, None]
    shaded = (colours[:, None] / 255) ** (2.1 - 1.25 * light) * (0.62 + 0.38 * light)
    return 255 * (shaded + (1 - shaded) * 0.4 * light**8)


def _packed(colours: list[Array]) -> NDArray[np.uint32]:
    opaque = np.pad(np.reshape(colours, (-1, 3)), ((0, 0), (0, 1)), constant_values=255)
    return np.pad(opaque, ((1, 0), (0, 0))).round().astype(np.uint8).view(np.uint32).ravel()
