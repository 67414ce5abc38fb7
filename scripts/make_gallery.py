"""Makes the pictures of docs/gallery.md by running the commands on that page."""

import re
import shlex
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from priorscope_app.cli import main

DOCS = Path(__file__).parents[1] / "docs"
DPI = "150"


def commands():
    """The words of each, by the name of the figure that it writes."""
    found = re.findall(r"```console\n(.*?)```", (DOCS / "gallery.md").read_text(encoding="utf-8"), re.DOTALL)
    lines = [shlex.split(each.replace("\\\n", " "))[1:] for each in found]
    return {Path(words[words.index("-o") + 1]).stem: words for words in lines}


if __name__ == "__main__":
    (DOCS / "gallery").mkdir(exist_ok=True)
    with TemporaryDirectory() as folder:
        for name, words in commands().items():
            if main([*words, "--dpi", DPI, "-o", drawn := f"{folder}/{name}.png"]):
                sys.exit(f"{name} could not be drawn")
            with Image.open(drawn) as image:
                small = image.convert("RGB").quantize(
                    256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE
                )
                small.save(DOCS / "gallery" / f"{name}.png", optimize=True)
