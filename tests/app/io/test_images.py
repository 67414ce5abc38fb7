"""Transparent pixels are background, and never hide the picture."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from priorscope_app.io.images import from_image

CLEAR = (0, 0, 0, 0)


def card(paper, ink, margin=0, radius=0):
    image = Image.new("RGBA", (64, 64), CLEAR)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((margin, margin, 63 - margin, 63 - margin), radius, paper)
    draw.ellipse((30, 20, 44, 34), ink)
    return image


def pierced(image, alpha):
    image.putpixel((3, 5), (255, 255, 255, alpha))
    return image


PICTURES = {
    "rounded corners": card("white", "black", radius=9),
    "a dark card": card("navy", "yellow", radius=9),
    "a small card": card("white", "red", margin=14),
    "one clear pixel": pierced(card("white", "black"), 0),
    "one nearly opaque pixel": pierced(card("white", "black"), 254),
    "a black cut-out": card(CLEAR, "black"),
    "a white cut-out": card(CLEAR, "white"),
    "a translucent picture": card((255, 255, 255, 120), (0, 0, 0, 120)),
    "a palette": card("white", "black", radius=9).quantize(4),
}


@pytest.mark.parametrize("name", PICTURES)
def test_the_disc_is_the_mass(name, tmp_path):
    def weights(image):
        image.save(tmp_path / "disc.png")
        found = from_image(tmp_path / "disc.png").scene.problem.prior.weights
        return found / found.sum()

    np.testing.assert_allclose(weights(PICTURES[name]), weights(card("white", "black").convert("RGB")))
