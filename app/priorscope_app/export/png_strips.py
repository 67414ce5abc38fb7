"""A very large PNG, drawn and compressed a strip at a time. Its whole canvas alone could take 1 GB."""

import io
import struct
import zlib
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL.PngImagePlugin import putchunk

from priorscope.progress import tracked

STRIP_PIXELS = 25_000_000
_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGBA, _LESS_THE_ROW_ABOVE = 8, 6, 2
_INCHES_A_METRE = 1 / 0.0254
_LEVEL = 3  # twice as quick as zlib's default


def png_in_strips(figure: Figure, dpi: float, texts: dict[str, str], **options: Any) -> bytes:
    width, height = (int(each * dpi + 1e-6) for each in figure.get_size_inches())
    # Hatching repeats with this period, from the top of each canvas.
    rows = int(dpi) * max(STRIP_PIXELS // (width * int(dpi)), 1)
    content, packer = io.BytesIO(), zlib.compressobj(_LEVEL)
    content.write(_SIGNATURE)
    putchunk(content, b"IHDR", struct.pack(">2I5B", width, height, _BITS, _RGBA, 0, 0, 0))
    putchunk(content, b"pHYs", struct.pack(">2IB", *[round(dpi * _INCHES_A_METRE)] * 2, 1))
    for key, text in texts.items():
        putchunk(content, b"tEXt", f"{key}\0{text}".encode("latin-1"))
    above = np.zeros(4 * width, np.uint8)
    for top in tracked(range(height, 0, -rows)):
        strip, bottom = io.BytesIO(), max(top - rows, 0)
        box = Bbox.from_bounds(*(each / dpi for each in (0, bottom, width + 1e-6, top - bottom + 1e-6)))
        Figure.savefig(figure, strip, format="rgba", dpi=dpi, bbox_inches=box, **options)
        packed = []
        for row in np.frombuffer(strip.getbuffer(), np.uint8).reshape(top - bottom, -1):
            packed.append(packer.compress(bytes([_LESS_THE_ROW_ABOVE]) + (row - above).tobytes()))
            above[:] = row
        putchunk(content, b"IDAT", *packed)
        del strip, row
    putchunk(content, b"IDAT", packer.flush())
    putchunk(content, b"IEND")
    return content.getvalue()
