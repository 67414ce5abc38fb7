"""Panels as pgfplots, in a whole document or as a picture for a paper. Neither needs another file."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from priorscope.arrays import Array
from priorscope.scene_file import TEX_START
from priorscope_app.export.page import TEX_POINT, Page
from priorscope_app.export.tex_images import inline_image
from priorscope_app.export.tex_text import tex
from priorscope_app.marks.drawing import Markers, Paint, Patch, Raster, drawn, markers
from priorscope_app.marks.geometry import clipped, rings, thinned
from priorscope_app.marks.layout import AXIS_WIDTH, SMALL_SIZE, TICK_GAP, TICK_LENGTH, Box
from priorscope_app.marks.lettering import BACKING_OPACITY, Bar, Text, labels
from priorscope_app.marks.marks import DASHES, PRINTED_LINE_WIDTH, Axis, Curve, Panel, Relief, is_maths
from priorscope_app.marks.numerals import Ticks
from priorscope_app.marks.surface.tones import pixels_of
from priorscope_app.sampling.grids import resampled

_PREAMBLE = r"""\RequirePackage{fix-cm}
\documentclass{article}
\usepackage[margin=0pt, papersize={%.2fpt, %.2fpt}]{geometry}
\usepackage{amsmath, amssymb, pgfplots}
\pgfplotsset{compat=1.16}
\usetikzlibrary{patterns}%s
\pagestyle{empty}
\topskip=0pt
\begin{document}
\noindent"""
_NEEDS = r"% The paper's preamble needs \usepackage{pgfplots} and \usetikzlibrary{patterns}."
_SANS = r"\renewcommand{\familydefault}{\sfdefault}"
_SHADE_SIDE = 49
# TeX's maths face is wider than the one that the layout measures.
_MATHS_SCALE = 0.85
_MARKS = {"dot": "*", "ring": "*", "square": "square*", "diamond": "diamond*"}
_TURNS = {"left": 90, "right": -90}
_ANCHORS = {0: "base west", 0.5: "base", 1: "base east"}
_HATCHES = {"/": "north east lines", "\\": "north west lines"}


def document(page: Page, panels: Sequence[Panel], stamp: str = "") -> str:
    """Lengths are in TeX's points. The scene follows as a comment, in lines that TeX has room for."""
    lines = _picture(page, panels)
    if page.settings.tex == "document":
        size = (page.width / TEX_POINT + 0.01, page.height / TEX_POINT + 0.01)
        lines = [_PREAMBLE % (*size, _SANS * (page.settings.typeface == "sans")), *lines, r"\end{document}"]
    else:
        lines = [_NEEDS, *lines]
    scene = (f"%{line}" for line in textwrap.wrap(stamp, 100, break_on_hyphens=False))
    return "\n".join([TEX_START.decode(), *lines, *scene, ""])


def _picture(page: Page, panels: Sequence[Panel]) -> list[str]:
    theme = page.theme
    colours = theme.colours | {f"shade{k}": each for k, each in enumerate(theme.ramp)}
    ramp = " ".join(f"color=(ps shade{k})" for k in range(len(theme.ramp)))
    background = "use as bounding box" + ("" if page.settings.transparent else ", fill=ps paper")
    lines = [
        r"\begin{tikzpicture}",
        *(
            rf"\definecolor{{{_colour(role)}}}{{HTML}}{{{code[1:].upper()}}}"
            for role, code in colours.items()
        ),
        rf"\pgfplotsset{{compat=1.16, colormap={{ps}}{{{ramp}}}}}",
        rf"\path[{background}] (0pt, 0pt) rectangle {_place(page.width, page.height, 1 / TEX_POINT)};",
    ]
    for index, panel in enumerate(panels):
        lines += _Plot(page, panel, page.box(index, panel)).lines()
    lines += [_sample(each, page) for each in page.samples(panels)]
    lines += [_node(text, page) for text in page.texts]
    return [*lines, r"\end{tikzpicture}%"]


def _colour(role: str) -> str:
    return "ps " + role.replace("_", " ")


def _font(points: float) -> str:
    return rf"\fontsize{{{points:.1f}}}{{{1.2 * points:.1f}}}\selectfont"


def _place(x: float, y: float, em: float) -> str:
    return f"({x * em:.2f}pt, {-y * em:.2f}pt)"


def _node(text: Text, page: Page) -> str:
    em, is_enlarged = page.em / TEX_POINT, is_maths(text.text) and page.settings.typeface == "screen"
    font = _font(text.size * em * (_MATHS_SCALE if is_enlarged else 1))
    style = f"anchor={_ANCHORS[text.anchor]}, text={_colour(text.role)}, font={font}"
    style += f", rotate={text.angle:g}" * bool(text.angle)
    backing = f"inner sep=1pt, fill=ps paper, fill opacity={BACKING_OPACITY}, text opacity=1"
    style += f", {backing if text.backed else 'inner sep=0pt'}"
    return rf"\node[{style}] at {_place(text.x, text.y, em)} {{{tex(text.text)}}};"


def _width(weight: float, page: Page) -> float:
    return PRINTED_LINE_WIDTH * page.em / TEX_POINT * page.theme.line_weight * weight


def _stroke(curve: Curve, page: Page) -> str:
    width = _width(curve.weight, page)
    dashes = " ".join(
        f"{('on', 'off')[k % 2]} {each * width:.2f}pt" for k, each in enumerate(DASHES[curve.dash])
    )
    return (
        f"{_colour(curve.role)}, line width={width:.2f}pt, line join=round"
        + f", dash pattern={dashes}" * bool(dashes)
    )


def _edge(paint: Paint, page: Page) -> str:
    width = _width(paint.edge_weight, page)
    return f"draw={_colour(paint.edge)}, line width={width:.2f}pt" if paint.edge else "draw=none"


def _fill(paint: Paint, page: Page) -> str:
    style = f"even odd rule, fill={_colour(paint.fill)}, fill opacity={paint.opacity}"
    if paint.hatch:
        hatch = f"pattern={_HATCHES[paint.hatch]}, pattern color={_colour(paint.edge)}"
        style = f"preaction={{{style}}}, even odd rule, {hatch}, fill opacity={paint.hatch_opacity}"
    return f"{style}, {_edge(paint, page)}"


def _sample(sample: Curve | Patch, page: Page) -> str:
    path = " -- ".join(_place(x, y, page.em / TEX_POINT) for x, y in zip(sample.x, sample.y, strict=True))
    if isinstance(sample, Curve):
        return rf"\draw[{_stroke(sample, page)}] {path};"
    return rf"\path[{_fill(sample.paint, page)}] {path} -- cycle;"


class _Plot:
    def __init__(self, page: Page, panel: Panel, box: Box) -> None:
        self._page, self._panel, self._box = page, page.flat(panel, box), box
        self._theme, self._em = page.theme, page.em / TEX_POINT

    def lines(self) -> Iterator[str]:
        panel, around = self._panel, self._page.lettering(self._panel, self._box)
        yield f"% {panel.key}"
        yield r"\begin{axis}[" + ",\n  ".join(self._options(around.ticks)) + "]"
        for each in drawn(panel):
            match each:
                case Curve():
                    yield from self._curve(each)
                case Patch():
                    yield from self._patch(each)
                case Raster():
                    yield self._raster(each)
                case Relief():
                    yield self._relief(each)
        yield from map(self._markers, markers(panel))
        yield r"\end{axis}"
        if around.bar:
            yield from self._bar(around.bar)
        yield from (_node(text, self._page) for text in (*around.texts, *labels(panel, self._box)))

    def _options(self, ticks: tuple[Ticks, Ticks]) -> Iterator[str]:
        em, box, colour = self._em, self._box, _colour(self._page.axis_role)
        rule = f"{colour}, line width={AXIS_WIDTH * em:.2f}pt"
        yield f"at={{{_place(box.left, box.top, em)}}}, anchor=north west, scale only axis"
        yield f"width={box.width * em:.2f}pt, height={box.height * em:.2f}pt, axis lines*=left, axis on top"
        yield f"tick align=outside, major tick length={TICK_LENGTH * em:.2f}pt, scaled ticks=false"
        yield f"axis line style={{{rule}}}, tick style={{{rule}}}"
        yield "clip mode=individual, unbounded coords=jump" + ", hide axis" * bool(self._panel.surface)
        yield f"tick label style={{{colour}, inner sep={TICK_GAP * em:.2f}pt, font={_font(SMALL_SIZE * em)}}}"
        for letter, axis, (values, names, _) in zip("xy", (self._panel.x, self._panel.y), ticks, strict=True):
            low, high = _safe(axis, np.array(axis.span))
            places = ", ".join(f"{each:.7g}" for each in _safe(axis, np.array(values)))
            written = ", ".join(f"{{{tex(each)}}}" for each in names)
            chosen = f"{{{places}}}, {letter}ticklabels={{{written}}}" if values else r"\empty"
            yield f"{letter}min={low:.7g}, {letter}max={high:.7g}, {letter}tick={chosen}"

    def _points(self, x: Array, y: Array, joint: str = " ") -> str:
        pairs = zip(_safe(self._panel.x, x), _safe(self._panel.y, y), strict=True)
        return joint.join(f"({a:.6g},{b:.6g})" + "\n" * (k % 6 == 5) for k, (a, b) in enumerate(pairs))

    def _lean(self, x: Array, y: Array) -> tuple[Array, Array]:
        """TeX's memory and lengths are small, so needless points go, and far ones come near."""
        across, up = self._panel.x, self._panel.y
        x, y = thinned(across.share(x).clip(-1, 2), up.share(y).clip(-1, 2), 2e-4)
        return across.span[0] + x * across.size, up.span[0] + y * up.size

    def _curve(self, curve: Curve) -> Iterator[str]:
        x, y = clipped(curve.x, curve.y, self._panel.x.span, self._panel.y.span)
        style = _stroke(curve, self._page) + ", line cap=round" * (curve.dash == "solid")
        if np.isfinite(x).any():
            yield rf"\addplot[{style}, no marks] coordinates {{{self._points(*self._lean(x, y))}}};"

    def _patch(self, patch: Patch) -> Iterator[str]:
        outlines = (self._points(*self._lean(*ring.T), " -- ") for ring in rings(patch.x, patch.y))
        yield r"\begin{scope}\clip (rel axis cs:0,0) rectangle (rel axis cs:1,1);"
        yield rf"\path[{_fill(patch.paint, self._page)}] {' '.join(f'{each} -- cycle' for each in outlines)};"
        yield r"\end{scope}"

    def _markers(self, dots: Markers) -> str:
        paint = f"fill={_colour(dots.paint.fill)}, {_edge(dots.paint, self._page)}"
        # Plot marks are always stroked.
        paint += "" if dots.paint.edge else ", draw opacity=0"
        shape, turn = _MARKS.get(dots.shape, "triangle*"), _TURNS.get(dots.shape, 0)
        style = f"only marks, mark={shape}, mark size={dots.radius * self._em:.2f}pt"
        style += f", mark options={{{paint}, rotate={turn}}}"
        return rf"\addplot[{style}] coordinates {{{self._points(dots.x, dots.y)}}};"

    def _raster(self, raster: Raster) -> str:
        sides = (_safe(axis, np.linspace(*axis.span, _SHADE_SIDE)) for axis in (self._panel.x, self._panel.y))
        columns = (*np.meshgrid(*sides), resampled(raster.shares, _SHADE_SIDE))
        table = "\n".join(f"{a:.5g} {b:.5g} {c:.3f}" for a, b, c in np.reshape(columns, (3, -1)).T)
        style = (
            f"surf, shader=interp, mesh/cols={_SHADE_SIDE}, point meta=explicit, point meta min=0, "
            "point meta max=1"
        )
        return f"\\addplot[{style}] table[meta index=2, header=false] {{\n{table}\n}};"

    def _relief(self, relief: Relief) -> str:
        size = self._box.width * self._em, self._box.height * self._em
        image = inline_image(pixels_of(relief, self._theme), self._theme["paper"], *size)
        return rf"\node[inner sep=0pt] at (rel axis cs:0,0) {{{image}}};"

    def _bar(self, bar: Bar) -> Iterator[str]:
        box, count = bar.box, len(self._theme.ramp)

        def rectangle(foot: float, head: float) -> str:
            return f"{_place(box.left, foot, self._em)} rectangle {_place(box.right, head, self._em)}"

        stops = zip(np.linspace(box.bottom, box.top, count), bar.shares(count) * (count - 1), strict=True)
        for (foot, below), (head, above) in pairwise(stops):
            colours = f"bottom color=ps shade{below:.0f}, top color=ps shade{above:.0f}"
            yield rf"\shade[{colours}] {rectangle(foot, head)};"
        yield rf"\draw[ps guide, line width={AXIS_WIDTH * self._em:.2f}pt] {rectangle(box.bottom, box.top)};"


def _safe(axis: Axis, values: Array) -> Array:
    """The data's own units where TeX's few digits can hold them, and otherwise shares of the axis."""
    return values if 1e-2 < axis.size < 1e3 and abs(axis.at(0.5)) < 20 * axis.size else axis.share(values)
