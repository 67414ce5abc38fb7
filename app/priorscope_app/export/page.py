"""A figure's settings, worked out for one scene: what goes where on the page."""

import dataclasses
import math
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from priorscope import InputError
from priorscope_app.export.axis_ranges import axes_of, drawn_ranges, with_spans
from priorscope_app.export.page_legend import backing_of, entries, samples
from priorscope_app.export.styling import styled, theme_of
from priorscope_app.export.symbols import Symbols
from priorscope_app.export.typeset import flowed, measure, with_maths, words
from priorscope_app.marks.drawing import Patch
from priorscope_app.marks.layout import Box, grid_shape, plot_box
from priorscope_app.marks.legend import CORNERS, Legend, inside, legend
from priorscope_app.marks.lettering import Lettering, Measure, Text, lettering, page_title
from priorscope_app.marks.log_axes import on_log_axes
from priorscope_app.marks.marks import Axis, Curve, Panel, Picture, Sentence
from priorscope_app.marks.surface.projection import Projection
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.sampling.frame import Cache
from priorscope_app.sampling.request import Effort, Request
from priorscope_app.scene.figure import MM_PER_UNIT, FigureSettings
from priorscope_app.scene.scene import Scene

POINTS_PER_MM = 1 / MM_PER_UNIT["bp"]
TEX_POINT = MM_PER_UNIT["pt"] / MM_PER_UNIT["bp"]
_PANEL_WIDTH_MM = 75
_NARROWEST_PANEL_MM = 42
_PANEL_ASPECT = 0.88
# For which curves are sampled, whatever the output's own.
_LEAST_DPI, _MOST_DPI = 200, 600
# In units of the text's height.
_TITLE_HEIGHT = 2.2
_LINE_HEIGHT = 1.35
_LEGEND_GAP = 0.3
_UNUSED_TITLE_ROOM = 0.8  # the rest is left for a title that the user sets in matplotlib
_SMALLEST_PLOT = 3.0
# The fonts of a paper, which cannot be measured here, may be this much wider than ours.
_UNKNOWN_FONTS = 1.18
# The gaps in a legend take up the rest.
_UNKNOWN_FONTS_IN_A_LEGEND = 1.08


class Page:
    """Lengths are in PostScript points, 72 to the inch."""

    def __init__(
        self, scene: Scene, settings: FigureSettings | None = None, cache: Cache | None = None
    ) -> None:
        self.settings = settings = settings or scene.view.figure
        self.cache = cache or Cache()
        keys = tuple(dict.fromkeys(settings.panels or scene.view.shown))
        self._unranged = scene.with_view(
            panels=keys, maximised=None, figure=dataclasses.replace(settings, panels=())
        )
        fitting = max(int((settings.width_mm or 1e6) // _NARROWEST_PANEL_MM), 1)
        self.columns = min(settings.columns or min(grid_shape(len(keys))[1], fitting), len(keys))
        self.rows = -(-len(keys) // self.columns)
        self.width = POINTS_PER_MM * (settings.width_mm or max(_PANEL_WIDTH_MM * self.columns, 100))
        across = self.width / self.columns
        up = POINTS_PER_MM * settings.height_mm / self.rows if settings.height_mm else _PANEL_ASPECT * across
        self.em = TEX_POINT * (settings.font_size or min(max(9, across / 36), across / 19, up / 15))
        self.theme = theme_of(settings, self.em / TEX_POINT)
        self.measure: Measure = partial(measure, typeface=settings.typeface)
        self.axis_role = "muted" if settings.typeface == "screen" else "ink"
        self._natural_height = self.rows * up
        self.heading: list[Text] = []
        """The title and the verdict."""
        self.legend = Legend(0, 0, [], [])
        self._backing: Box | None = None
        self._margins = (0.0, 0.0, 0.0)
        self._make_room(self._head(None))

    @property
    def texts(self) -> list[Text]:
        """All that is written outside the panels."""
        return [*self.heading, *map(self._sized, self.legend.texts)]

    def samples(self, panels: Sequence[Panel]) -> Iterator[Curve | Patch]:
        """All that is drawn for the legend."""
        return samples(self.legend, panels, self._backing)

    @cached_property
    def sketch(self) -> Picture:
        """A quick picture, from before the settings give the axes their ranges."""
        return picture(self._request(self._unranged, Effort.LIVE), self.cache)

    @cached_property
    def axes(self) -> dict[str, tuple[Panel, Axis]]:
        return axes_of(self.sketch.panels)

    @cached_property
    def scene(self) -> Scene:
        """With the figure's panels, ranges and settings, so that it alone gives the figure again."""
        is_ranged = self.settings.ranges or self.settings.log
        return self._unranged.with_ranges(drawn_ranges(self.settings, self.axes) if is_ranged else {})

    def reserve(self, top: float, bottom: float, sides: float) -> None:
        """Keep margins clear of all that the figure draws."""
        self._margins = (top, bottom, sides)
        self._make_room(0)

    def _make_room(self, heading: float, strip: float = 0) -> None:
        """For a heading and a legend of these heights. The page grows, unless its height was given."""
        top, bottom, sides = self._margins
        top, bottom = top + heading * self.em, bottom + strip * self.em
        self.height = self._natural_height + (0 if self.settings.height_mm else top + bottom)
        self._corner = (sides, top)
        self.cell = ((self.width - 2 * sides) / self.columns, (self.height - top - bottom) / self.rows)
        self._box = plot_box(None, self.cell[0] / self.em, self.cell[1] / self.em)
        if min(self._box.width - 3, self._box.height) < _SMALLEST_PLOT:
            raise InputError(
                f"{self.em / TEX_POINT:.3g} pt type leaves no room for the plots; "
                "use smaller type, or fewer columns"
            )

    def box(self, index: int, panel: Panel) -> Box:
        """A panel's plotting area on the page, in units of the text's height."""
        row, column = divmod(index, self.columns)
        box = plot_box(panel, self.cell[0] / self.em, self.cell[1] / self.em)
        left, top = self._corner[0] + column * self.cell[0], self._corner[1] + row * self.cell[1]
        return box._replace(left=box.left + left / self.em, top=box.top + top / self.em)

    def flat(self, panel: Panel, box: Box) -> Panel:
        """What is drawn of a panel: itself, or the projection of its surface."""
        pixels = box.width * self.em * max(self.settings.dpi, _LEAST_DPI) / 72
        return Projection(panel, box, pixels).flat if panel.surface else panel

    def lettering(self, panel: Panel, box: Box) -> Lettering:
        around = lettering(panel, box, self.measure)
        title, x_label, y_label = map(self._sized, (around.title, around.x_label, around.y_label))
        bar_labels = [each._replace(role=self.axis_role) for each in around.bar_labels]
        return around._replace(title=title, x_label=x_label, y_label=y_label, bar_labels=bar_labels)

    def picture(self) -> Picture:
        """Computed afresh at the output's resolution, and not yet styled."""
        return picture(self._request(self.scene, MODES[self.scene.mode].export_effort), self.cache)

    def checked_picture(self) -> Picture:
        shown = self.picture()
        if any(panel.is_missing or not panel.marks for panel in shown.panels):
            raise InputError(f"{shown.verdict.headline}: {shown.verdict.detail}")
        return shown

    def panels(self, may_be_blank: bool = False) -> Sequence[Panel]:
        """As the settings want them. The verdict and the legend, which come with them, get their room."""
        shown, cell = self.picture() if may_be_blank else self.checked_picture(), self.cell
        top = self._head(shown.verdict if "verdict" in self.settings.marks else None)
        panels = self._styled(shown.panels)
        if not (top or any(each.title or each.caption for each in panels[: self.columns])):
            top = -_UNUSED_TITLE_ROOM
        self._place_legend(panels, top)
        # Labels are placed for the size of the plot.
        return panels if math.isclose(self.cell[1], cell[1]) else self._styled(self.picture().panels)

    def _place_legend(self, panels: Sequence[Panel], top: float) -> None:
        """Left to us, it goes in a clear corner of a lone panel of curves, and otherwise below."""
        self._make_room(top)
        listed, place, width = entries(panels, self.settings), self.settings.legend, self.width / self.em
        if not listed:
            return
        if place in CORNERS or (place == "auto" and len(panels) == 1 and not panels[0].is_square):
            index = next((k for k, panel in enumerate(panels) if panel.legend), 0)
            box, corner = self.box(index, panels[index]), place if place in CORNERS else None
            if found := inside(listed, panels[index], box, self._roomy_measure, corner):
                self.legend, self._backing = found, backing_of(found)
                return
        strip = legend(listed, width - 1, self._roomy_measure)
        self._make_room(top, strip.height + 2 * _LEGEND_GAP)
        foot = (self.height - self._margins[1]) / self.em - _LEGEND_GAP
        self.legend = strip.at((width - strip.width) / 2, foot - strip.height)

    def _sized(self, text: Text) -> Text:
        """In one type family, nothing is larger than the type that was asked for."""
        return text if self.settings.typeface == "screen" else text._replace(size=min(text.size, 1))

    def _roomy_measure(self, text: str, size: float) -> float:
        return self.measure(text, self._sized(Text(text, 0, 0, size)).size) * _UNKNOWN_FONTS_IN_A_LEGEND

    def _styled(self, panels: Sequence[Panel]) -> list[Panel]:
        exact = [on_log_axes(with_spans(each, self.settings), self.settings.log) for each in panels]
        return styled(exact, self.settings, self.theme.line_weight, self.em / TEX_POINT)

    def _request(self, scene: Scene, effort: Effort) -> Request:
        em = self.em * min(max(self.settings.dpi, _LEAST_DPI), _MOST_DPI) / 72
        size = (self._box.width * em, self._box.height * em)
        with_probe, logarithmic = "probe" in self.settings.marks, frozenset(self.settings.log)
        return Request(scene, size, em, effort, with_probe=with_probe, logarithmic=logarithmic)

    def _head(self, verdict: Sentence | None) -> float:
        """Writes the heading, and returns its height."""
        width, title = self.width / self.em, with_maths(self.settings.title)
        self.heading = [page_title(title, width, self.measure)] if title else []
        top = _TITLE_HEIGHT if title else 0
        for line in self._lines(verdict, (width - 2) / _UNKNOWN_FONTS) if verdict else ():
            top += _LINE_HEIGHT
            self.heading.append(Text(line, width / 2, top, 1, anchor=0.5).fitted(width - 1, self.measure))
        return top

    def _lines(self, verdict: Sentence, room: float) -> Iterator[str]:
        """The name of a curve in it may hold maths."""
        sentence, symbols = words(f"{verdict.headline} {verdict.detail}"), Symbols(self.settings.symbols)
        for line in flowed(sentence, lambda word: self.measure(word.text, 1), 0.33, room):
            yield symbols(with_maths("".join(" " * word.is_spaced + word.text for _, word in line).strip()))
