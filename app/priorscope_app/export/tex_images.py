"""Pixels inside a TeX file, as an inline image in PDF's own operators."""

import io
import textwrap

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from priorscope_app.marks.geometry import rings, thinned
from priorscope_app.marks.surface.terrain import UNIT_SQUARE
from priorscope_app.sampling.grids import region_above_zero

_MOST_PIXELS = 900
_BIG_POINTS = 72 / 72.27


def inline_image(pixels: NDArray[np.uint8], paper: str, width: float, height: float) -> str:
    """Red, green, blue and opacity, from the origin to (width, height) in points. The first row is lowest.

    An inline image cannot be clear, so it is clipped to its outline. JPEG keeps it within TeX's memory.
    """
    image = Image.fromarray(pixels[::-1])
    image.thumbnail((_MOST_PIXELS, _MOST_PIXELS))
    opacity = np.asarray(image.getchannel("A"), float)[::-1]
    x, y = region_above_zero(UNIT_SQUARE, opacity - 127.5)
    outline = "".join(
        f"{a:.4f} {b:.4f} {'l' if k else 'm'} "
        for ring in rings(x, y)
        for k, (a, b) in enumerate(zip(*thinned(ring[:, 0], ring[:, 1], 1e-3), strict=True))
    )
    if not outline:
        return ""
    opaque, jpeg = Image.new("RGB", image.size, paper), io.BytesIO()
    opaque.paste(image, mask=image)
    opaque.save(jpeg, "JPEG", quality=92, subsampling=0)
    operators = [
        f"q {width * _BIG_POINTS:.3f} 0 0 {height * _BIG_POINTS:.3f} 0 0 cm",
        *textwrap.wrap(f"{outline}W* n", 100),
        f"BI /W {image.width} /H {image.height} /BPC 8 /CS /RGB /I true /F [/AHx /DCT] ID",
        jpeg.getvalue().hex("\n", -50),
        "> EI Q",
    ]
    return "\\csname pgfsys@invoke\\endcsname{" + "\n".join(operators) + "}"
