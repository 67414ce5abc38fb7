"""Panels as a pgfplots document that needs no other file."""

from collections.abc import Iterator, Sequence

import numpy as np

from priorscope.arrays import Array
from priorscope_app.export.options import Page
from priorscope_app.export.tex_text import tex
from priorscope_app.marks import layout
from priorscope_app.marks import marks as m
from priorscope_app.marks.geometry import clipped, rings, thinned
from priorscope_app.marks.numerals import Ticks
from priorscope_app.marks.theme import load_theme
from priorscope_app.sampling.grids import resampled

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=0pt, papersize={%.2fpt, %.2fpt}]{geometry}
\usepackage{pgfplots}
\pgfplotsset{compat=1.16}
\usetikzlibrary{patterns, plotmarks}
\pagestyle{empty}
\begin{document}
\noindent"""
_SHADE_SIDE = 49
_MARKS = {"dot": "*", "ring": "*", "square": "square*", "diamond": "diamond*"} | dict.fromkeys(
    ("up", "left", "right"), "triangle*"
)
_ANCHORS = {
    (0, 0): "south west",
    (1, 0): "south",
    (2, 0): "south east",
    (0, 1): "west",
    (1, 1): "center",
    (2, 1): "east",
    (0, 2): "north west",
    (1, 2): "north",
    (2, 2): "north east",
}


def document(page: Page, panels: Sequence[m.Panel]) -> str:
    theme = load_theme(page.options.theme)
    colours = theme.colours | {f"shade{k}": each for k, each in enumerate(theme.ramp)}
    ramp = " ".join(f"color=(ps shade{k})" for k in range(len(theme.ramp)))
    background = "use as bounding box" + ("" if page.options.transparent else ", fill=ps paper")
    lines = [
        _PREAMBLE % (page.width + 0.5, page.height + 0.5),
        r"\begin{tikzpicture}",
        *(
            rf"\definecolor{{{_colour(role)}}}{{HTML}}{{{code[1:].upper()}}}"
            for role, code in colours.items()
        ),
        rf"\pgfplotsset{{colormap={{ps}}{{{ramp}}}}}",
        rf"\path[{background}] (0pt, 0pt) rectangle ({page.width:.2f}pt, {-page.height:.2f}pt);",
    ]
    if page.options.title:
        size = min(1.2, (page.width / page.em - 1) / layout.text_width(page.options.title))
        lines.append(_text(page, page.options.title, page.width / 2 / page.em, 1.5, size, "ink", "base"))
    for index, panel in enumerate(panels):
        lines += _Plot(page, panel, page.box(index, panel)).lines()
    return "\n".join([*lines, r"\end{tikzpicture}", r"\end{document}", ""])


def _colour(role: str) -> str:
    return "ps " + role.replace("_", " ")


def _font(points: float) -> str:
    return rf"\fontsize{{{points:.1f}}}{{{1.2 * points:.1f}}}\selectfont"


def _text(page: Page, text: str, x: float, y: float, size: float, role: str, anchor: str) -> str:
    """At a place given in units of the text's height, from the top left."""
    style = f"anchor={anchor}, inner sep=0pt, text={_colour(role)}, font={_font(size * page.em)}"
    return rf"\node[{style}] at ({x * page.em:.2f}pt, {-y * page.em:.2f}pt) {{{tex(text)}}};"


class _Plot:
    def __init__(self, page: Page, panel: m.Panel, box: layout.Box) -> None:
        self._page, self._panel, self._box = page, panel, box
        self._line = 0.85 * m.LINE_WIDTH * page.em * load_theme(page.options.theme).line_weight

    def lines(self) -> Iterator[str]:
        page, panel, box = self._page, self._panel, self._box
        across, up = layout.axis_ticks(panel, box)
        yield f"% {panel.key}"
        yield r"\begin{axis}[" + ",\n  ".join(self._options(across, up)) + "]"
        for mark in panel.marks:
            yield from self._mark(mark)
        yield r"\end{axis}"
        baseline, bottom = box.top - layout.TITLE_GAP, box.top + box.height
        title = layout.title_width(panel.title)
        yield _text(
            page,
            panel.title,
            box.left,
            baseline,
            layout.TITLE_SIZE * 0.85 * min(1, box.width / title),
            "ink",
            "base west",
        )
        if title + layout.text_width(panel.caption) < box.width:
            yield _text(
                page, panel.caption, box.left + box.width, baseline, layout.SMALL_SIZE, "muted", "base east"
            )
        yield _text(
            page,
            layout.axis_label(panel.x, across),
            box.left + box.width / 2,
            bottom + layout.X_LABEL_GAP,
            1,
            "ink",
            "base",
        )
        yield _text(
            page,
            layout.axis_label(panel.y, up),
            box.left - layout.y_label_gap(up),
            box.top + box.height / 2,
            1,
            "ink",
            "base, rotate=90",
        )
        yield from self._bar()

    def _options(self, *ticks: Ticks) -> Iterator[str]:
        em, box = self._page.em, self._box
        yield f"at={{({box.left * em:.2f}pt, {-box.top * em:.2f}pt)}}, anchor=north west, scale only axis"
        yield f"width={box.width * em:.2f}pt, height={box.height * em:.2f}pt, axis lines*=left, axis on top"
        yield (
            f"tick align=outside, major tick length={0.3 * em:.2f}pt, scaled ticks=false, "
            "unbounded coords=jump"
        )
        yield "axis line style={ps muted}, tick style={ps muted}, clip mode=individual"
        yield (
            f"tick label style={{ps muted, inner sep={0.2 * em:.2f}pt, font={_font(layout.SMALL_SIZE * em)}}}"
        )
        for letter, axis, (values, labels, _) in zip(
            "xy", (self._panel.x, self._panel.y), ticks, strict=True
        ):
            low, high = _safe(axis, np.array(axis.span))
            places = ", ".join(f"{each:.7g}" for each in _safe(axis, np.array(values)))
            names = ", ".join(f"{{{tex(each)}}}" for each in labels)
            chosen = (
                f"{letter}tick={{{places}}}, {letter}ticklabels={{{names}}}"
                if values
                else rf"{letter}tick=\empty"
            )
            yield f"{letter}min={low:.7g}, {letter}max={high:.7g}, {chosen}"

    def _points(self, x: Array, y: Array, joint: str = " ") -> str:
        pairs = zip(_safe(self._panel.x, x), _safe(self._panel.y, y), strict=True)
        return joint.join(f"({a:.6g},{b:.6g})" + "\n" * (k % 6 == 5) for k, (a, b) in enumerate(pairs))

    def _lean(self, x: Array, y: Array) -> tuple[Array, Array]:
        """TeX's memory is small, so points that change nothing are dropped."""
        across, up = self._panel.x, self._panel.y
        x, y = thinned((x - across.span[0]) / across.size, (y - up.span[0]) / up.size, 2e-4)
        return across.span[0] + x * across.size, up.span[0] + y * up.size

    def _mark(self, mark: m.Mark) -> Iterator[str]:
        panel = self._panel
        match mark:
            case m.Curve():
                yield from self._curve(mark)
            case m.Area():
                x, y = np.pad(mark.x, 1, mode="edge"), np.pad(np.minimum(mark.y, panel.y.at(1.05)), 1)
                yield (
                    rf"\fill[{_colour(mark.role)}, "
                    f"opacity={mark.opacity}] {self._points(*self._lean(x, y), ' -- ')};"
                )
            case m.Bands():
                seen = mark.intervals[
                    (mark.intervals[:, 1] >= panel.x.span[0]) & (mark.intervals[:, 0] <= panel.x.span[1])
                ]
                for ends in np.clip(seen, panel.x.at(-0.02), panel.x.at(1.02)):
                    yield from self._filled(
                        self._points(ends, np.array([panel.y.at(-0.02), panel.y.at(1.02)]), " rectangle "),
                        mark.role,
                        1,
                    )
            case m.Region():
                outlines = (
                    np.clip(ring, [panel.x.at(-1), panel.y.at(-1)], [panel.x.at(2), panel.y.at(2)])
                    for ring in rings(mark.x, mark.y)
                )
                path = " ".join(self._points(*self._lean(*ring.T), " -- ") + " -- cycle" for ring in outlines)
                yield from self._filled(path, mark.role, 0.5)
            case m.Shade():
                yield self._shade(mark)
            case m.Dots() if not mark.is_handle:
                yield from self._dots(mark)
            case m.Label():
                anchor = _ANCHORS[round(2 * mark.anchor[0]), round(2 * mark.anchor[1])]
                style = (
                    f"anchor={anchor}, inner sep=1pt, text={_colour(mark.role)}, "
                    f"font={_font(layout.SMALL_SIZE * self._page.em)}"
                )
                style += ", fill=ps paper, fill opacity=0.85, text opacity=1" * mark.backed
                yield (
                    rf"\node[{style}] at {self._points(np.array([mark.x]), np.array([mark.y]))} "
                    f"{{{tex(mark.text)}}};"
                )

    def _curve(self, curve: m.Curve) -> Iterator[str]:
        x, y = clipped(curve.x, curve.y, self._panel.x.span, self._panel.y.span)
        width = self._line * curve.weight
        dashes = " ".join(
            f"{('on', 'off')[k % 2]} {each * width:.2f}pt" for k, each in enumerate(m.DASHES[curve.dash])
        )
        style = f"{_colour(curve.role)}, line width={width:.2f}pt, line join=round, " + (
            f"dash pattern={dashes}" if dashes else "line cap=round"
        )
        if np.isfinite(x).any():
            yield rf"\addplot[{style}, no marks] coordinates {{{self._points(*self._lean(x, y))}}};"

    def _filled(self, path: str, role: str, opacity: float) -> Iterator[str]:
        ink = "ps guide" if role == "wall" else "ps hatch" if opacity == 1 else "ps failure"
        yield r"\begin{scope}\clip (rel axis cs:0,0) rectangle (rel axis cs:1,1);"
        field = {
            "wall": "fill=ps wall field",
            "failure": f"fill=ps failure field, fill opacity={opacity}",
        }.get(role, "")
        hatch = (
            ""
            if role == "wall"
            else f"pattern=north {'east' if role == 'failure' else 'west'} lines, pattern color={ink}"
        )
        yield (
            rf"\draw[{ink}, line width={self._line / 3:.2f}pt, even odd rule, "
            f"preaction={{even odd rule, {field}}}, {hatch}] {path};"
        )
        yield r"\end{scope}"

    def _dots(self, dots: m.Dots) -> Iterator[str]:
        seen = self._panel.holds(dots.x, dots.y)
        colour, turn = _colour(dots.role), {"left": 90, "right": -90}.get(dots.shape, 0)
        paint = f"draw={colour}, fill=ps paper" if dots.shape == "ring" else f"draw={colour}, fill={colour}"
        size = 0.75 * m.DOT_RADIUS * self._page.em * dots.size
        style = (
            f"only marks, mark={_MARKS[dots.shape]}, mark size={size:.2f}pt, "
            f"mark options={{{paint}, rotate={turn}}}"
        )
        if seen.any():
            yield rf"\addplot[{style}] coordinates {{{self._points(dots.x[seen], dots.y[seen])}}};"

    def _shade(self, shade: m.Shade) -> str:
        panel = self._panel
        assert panel.bar
        shares = np.clip(
            (resampled(shade.values, _SHADE_SIDE, smooth=False) - panel.bar.span[0]) / panel.bar.size, 0, 1
        )
        x, y = np.meshgrid(
            *(_safe(axis, np.linspace(*axis.span, _SHADE_SIDE)) for axis in (panel.x, panel.y))
        )
        rows = np.column_stack([x.ravel(), y.ravel(), (1 - shares if shade.dark_is_low else shares).ravel()])
        table = "\n".join(f"{a:.5g} {b:.5g} {c:.3f}" for a, b, c in rows)
        style = (
            f"surf, shader=interp, mesh/cols={_SHADE_SIDE}, point meta=explicit, point meta min=0, "
            "point meta max=1"
        )
        return f"\\addplot[{style}] table[meta index=2, header=false] {{\n{table}\n}};"

    def _bar(self) -> Iterator[str]:
        panel, page = self._panel, self._page
        if not (panel.bar and panel.shade):
            return
        box, steps = layout.bar_box(self._box), len(load_theme(page.options.theme).ramp) - 1
        for k in range(steps):
            top, bottom = (k + 1, k) if not panel.shade.dark_is_low else (steps - k - 1, steps - k)
            corners = (
                f"({x * page.em:.2f}pt, {-(box.top + box.height * (1 - (k + j) / steps)) * page.em:.2f}pt)"
                for j, x in enumerate((box.left, box.left + box.width))
            )
            yield (
                rf"\shade[top color=ps shade{top}, "
                f"bottom color=ps shade{bottom}] {' rectangle '.join(corners)};"
            )
        for text, x, y, anchor in layout.bar_labels(panel.bar, self._box):
            yield _text(page, text, x, y, layout.BAR_SIZE, "muted", "base east" if anchor else "base west")


def _safe(axis: m.Axis, values: Array) -> Array:
    """The data's own units where TeX's few digits can hold them, and otherwise shares of the axis."""
    if 1e-2 < axis.size < 1e3 and abs(axis.at(0.5)) < 20 * axis.size:
        return values
    return (values - axis.span[0]) / axis.size
