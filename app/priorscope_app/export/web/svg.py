"""A panel as layers of SVG. Those that a slider leaves alone come out the same, and are stored once."""

import base64
import io
from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from markupsafe import Markup, escape
from numpy.typing import NDArray
from PIL import Image

from priorscope.arrays import Array
from priorscope_app.export.typeset import measure, outline, printable
from priorscope_app.marks.drawing import Markers, Paint, Patch, Raster, drawn, markers
from priorscope_app.marks.geometry import clipped, thinned
from priorscope_app.marks.layout import AXIS_WIDTH, SMALL_SIZE, TICK_GAP, TICK_LENGTH, Box, plot_box
from priorscope_app.marks.lettering import BACKING_OPACITY, Lettering, Text, backing, labels, lettering
from priorscope_app.marks.marks import DASHES, PRINTED_LINE_WIDTH, Curve, Maths, Panel, Relief, is_maths
from priorscope_app.marks.surface.projection import Projection
from priorscope_app.marks.surface.tones import pixels_of
from priorscope_app.marks.theme import Theme

EM = 50
"""The text's height in SVG's units, which are fine enough for whole numbers."""
PIXELS_PER_EM = 24
"""Curves and surfaces are sampled for about twice the size at which a page shows them."""
# In units of the text's height.
PANEL_SIZE = (26.0, 22.5)
SWATCH = Box(0, 0, 2.4, 1.1)
_HATCH_SPACING, _HATCH_WIDTH = 0.45, 0.07
_DIGIT_HEIGHT = 0.72 * SMALL_SIZE

_GLYPH_SIZE = 200
_ANCHORS = {0: "start", 0.5: "middle", 1: "end"}
_CORNERS = {
    "up": (-1j, 1 + 1j, -1 + 1j),
    "left": (-1, 1 + 1j, 1 - 1j),
    "right": (1, -1 + 1j, -1 - 1j),
    "square": (1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j),
    "diamond": (1.4j, 0.85, -1.4j, -0.85),
}


class SvgDrawer:
    """For all the panels of one page, which share its `patterns`."""

    def __init__(self, theme: Theme) -> None:
        self._theme, self._line = theme, EM * PRINTED_LINE_WIDTH * theme.line_weight
        self.patterns: dict[str, Markup] = {}

    def layers(self, panel: Panel) -> Iterator[Markup]:
        """From back to front."""
        box = plot_box(panel, *PANEL_SIZE)
        if panel.surface:
            panel = Projection(panel, box, box.width * PIXELS_PER_EM).flat
        around = lettering(panel, box, measure)
        yield from self.plot(panel, box)
        if not panel.surface:
            yield Markup().join(self._axes(panel, box, around))
        yield from (self._markers(each, panel, box) for each in markers(panel))
        if bar := around.bar:
            yield _image(self._shaded(bar.shares()[:, None]), bar.box)
            yield _tag("rect", **_place(bar.box), fill="none", **self._stroke("guide", EM * AXIS_WIDTH))
        yield from map(self._text, (*around.texts, *labels(panel, box)))

    def plot(self, panel: Panel, box: Box) -> Iterator[Markup]:
        """The marks, in an inner `svg` that cuts them off at the box."""
        yield Markup('<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">').format(
            *_place(box).values()
        )
        for each in drawn(panel):
            match each:
                case Curve():
                    yield self._curve(each, panel, box)
                case Patch():
                    yield self._painted(_path(*_on_page(each.x, each.y, panel, box)), each.paint)
                case Raster():
                    yield _image(self._shaded(each.shares), _overhung(box, *each.shares.shape))
                case Relief():
                    yield _image(pixels_of(each, self._theme), box)
        yield Markup("</svg>")

    def _shaded(self, shares: Array) -> NDArray[np.uint8]:
        return np.asarray(self._theme.shades[(shares * 255.5).astype(int)], np.uint8)

    def _stroke(self, role: str, width: float) -> dict[str, str]:
        return {"stroke": self._theme[role], "stroke-width": f"{width:.3g}"}

    def _curve(self, curve: Curve, panel: Panel, box: Box) -> Markup:
        width = self._line * curve.weight
        dashes = " ".join(f"{each * width:.3g}" for each in DASHES[curve.dash])
        ends = {"stroke-dasharray": dashes} if dashes else {"stroke-linecap": "round"}
        points = _on_page(*clipped(curve.x, curve.y, panel.x.span, panel.y.span), panel, box)
        return _tag("path", d=_path(*points), fill="none", **self._stroke(curve.role, width), **ends)

    def _style(self, paint: Paint) -> dict[str, str]:
        edge = self._stroke(paint.edge, self._line * paint.edge_weight) if paint.edge else {}
        return {"fill": self._theme[paint.fill], "fill-opacity": f"{paint.opacity:g}", **edge}

    def _painted(self, path: str, paint: Paint) -> Markup:
        plain = _tag("path", d=path, **self._style(paint))
        if not paint.hatch:
            return plain
        return plain + _tag("path", d=path, fill=f"url(#{self._pattern(paint)})", opacity=paint.hatch_opacity)

    def _pattern(self, paint: Paint) -> str:
        turn, side = 45 if paint.hatch == "/" else -45, EM * _HATCH_SPACING
        line = _tag("rect", width=EM * _HATCH_WIDTH, height=side, fill=self._theme[paint.edge])
        tile = {"patternUnits": "userSpaceOnUse", "patternTransform": f"rotate({turn})"}
        name = f"{paint.edge}{turn}"
        self.patterns[name] = _tag("pattern", line, id=name, width=side, height=side, **tile)
        return name

    def _markers(self, dots: Markers, panel: Panel, box: Box) -> Markup:
        radius = max(round(0.95 * EM * dots.radius), 1)
        if dots.shape in _CORNERS:
            corners = radius * np.array(_CORNERS[dots.shape])
            shape = f"m{_steps(corners.real, corners.imag)}z"
        else:
            arc = f"a{radius} {radius} 0 0 0 "
            shape = f"m{-radius} 0{arc}{2 * radius} 0{arc}{-2 * radius} 0"
        # Sorted, they tell nothing of the order of a user's rows.
        places = np.unique(np.column_stack(_on_page(dots.x, dots.y, panel, box)).round().astype(int), axis=0)
        paths = "".join(f'<path d="M{x} {y}{shape}"/>' for x, y in places.tolist())
        return _tag("g", Markup(paths), **self._style(dots.paint))

    def _axes(self, panel: Panel, box: Box, around: Lettering) -> Iterator[Markup]:
        lines = [f"M{EM * box.left:.0f} {EM * box.top:.0f}V{EM * box.bottom:.0f}H{EM * box.right:.0f}"]
        (across, up), gap = around.ticks, TICK_LENGTH + TICK_GAP
        for value, label in zip(across.values, across.labels, strict=True):
            x = box.left + panel.x.share(value) * box.width
            lines.append(f"M{EM * x:.0f} {EM * box.bottom:.0f}v{EM * TICK_LENGTH:.0f}")
            yield self._text(Text(label, x, box.bottom + gap + 1.2 * _DIGIT_HEIGHT, SMALL_SIZE, "muted", 0.5))
        for value, label in zip(up.values, up.labels, strict=True):
            y = box.bottom - panel.y.share(value) * box.height
            lines.append(f"M{EM * box.left:.0f} {EM * y:.0f}h{-EM * TICK_LENGTH:.0f}")
            yield self._text(Text(label, box.left - gap, y + _DIGIT_HEIGHT / 2, SMALL_SIZE, "muted", 1))
        yield _tag("path", d="".join(lines), fill="none", **self._stroke("muted", EM * AXIS_WIDTH))

    def _text(self, text: Text) -> Markup:
        """Our own maths is outlines, so that it needs no font."""
        place = f"translate({EM * text.x:.0f} {EM * text.y:.0f})" + f"rotate({-text.angle:g})" * bool(
            text.angle
        )
        size, colour = EM * text.size, self._theme[text.role]
        if is_maths(text.text):
            shift = -text.anchor * measure(text.text, size)
            place += f"translate({shift:.0f})scale({size / _GLYPH_SIZE:.4g})"
            written = _tag("path", d=_glyphs(text.text), transform=place, fill=colour)
        else:
            style = {"font-size": f"{size:.3g}", "text-anchor": _ANCHORS[text.anchor]}
            written = _tag("text", printable(text.text), transform=place, fill=colour, **style)
        if not text.backed:
            return written
        paper = _place(backing(text, measure))
        return _tag("rect", **paper, fill=self._theme["paper"], opacity=BACKING_OPACITY) + written


def _tag(name: str, content: str = "", /, **attributes: object) -> Markup:
    pairs = "".join(f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return Markup(f"<{name}{pairs}>{escape(content)}</{name}>")


def _place(box: Box) -> dict[str, int]:
    return {key: round(EM * each) for key, each in zip(("x", "y", "width", "height"), box, strict=True)}


def _overhung(box: Box, rows: int, columns: int) -> Box:
    """The outermost nodes lie on the edges of the plot, so their pixels overhang by half."""
    across, up = box.width / (columns - 1), box.height / (rows - 1)
    return Box(box.left - across / 2, box.top - up / 2, box.width + across, box.height + up)


def _image(pixels: NDArray[np.uint8], box: Box) -> Markup:
    content = io.BytesIO()
    Image.fromarray(pixels[::-1]).save(content, "WEBP", quality=85, method=2)
    address = f"data:image/webp;base64,{base64.b64encode(content.getvalue()).decode()}"
    return _tag("image", **_place(box), preserveAspectRatio="none", href=address)


def _on_page(x: Array, y: Array, panel: Panel, box: Box) -> tuple[Array, Array]:
    return EM * (box.left + panel.x.share(x) * box.width), EM * (box.bottom - panel.y.share(y) * box.height)


def _path(x: Array, y: Array) -> str:
    """A polyline that is broken at NaN."""
    x, y = thinned(x, y, 0.5)
    known = np.isfinite(x + y)
    edges = np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2)
    return "".join(f"M0 0m{_steps(x[start:stop], y[start:stop])}" for start, stop in edges.tolist())


def _steps(x: Array, y: Array) -> str:
    """From the origin through the points. They are rounded first, so that no error builds up."""
    points = np.round([x, y]).astype(int).T
    points[1:] -= points[:-1].copy()
    return _numbers(points.ravel().tolist())


def _numbers(values: Iterable[int]) -> str:
    return " ".join(map(str, values)).replace(" -", "-")


@lru_cache(maxsize=512)
def _glyphs(maths: str) -> str:
    shape = outline(Maths(maths))
    letters = {shape.MOVETO: "M", shape.LINETO: "L", shape.CURVE3: "Q", shape.CURVE4: "C"}
    return "".join(
        letters[code]
        + _numbers(np.round(points.reshape(-1, 2) * (_GLYPH_SIZE, -_GLYPH_SIZE)).astype(int).flat)
        for points, code in shape.iter_segments(simplify=False)
        if code in letters
    )
