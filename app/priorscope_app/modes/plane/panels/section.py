"""φ along a line that the user places."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from priorscope.arrays import Array, Mask
from priorscope_app.marks.marks import Axis, Bands, Mark, Maths, Panel
from priorscope_app.modes.common_marks import two_toned
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.modes.plane import edits
from priorscope_app.modes.plane.frame import PlaneFrame
from priorscope_app.modes.plane.ranges import followed
from priorscope_app.modes.prior_controls import SUBSCRIPTS, Yardstick
from priorscope_app.sampling.request import rounded_out
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.problems import as_matrix, with_entry
from priorscope_app.scene.scene import Scene


def _sliders(scene: Scene) -> Iterator[Slider]:
    marks = edits.landmarks(scene)
    ends, span = edits.section_of(scene), Yardstick.of(marks.min(), marks.max(), 1).places(-6, 6)

    def apply(scene: Scene, value: float, where: tuple[int, ...]) -> Scene:
        return scene.with_view(section=as_matrix(with_entry(edits.section_of(scene), where, value)))

    for (end, axis), value in np.ndenumerate(ends):
        label, hint = f"{'pq'[end]}{SUBSCRIPTS[axis]}", "The line runs from p to q"
        yield Slider(
            f"section.{end}{axis}",
            label,
            float(value),
            span,
            partial(apply, where=(end, axis)),
            hint=hint,
            is_compact=True,
        )


@panel("section", "φ along a line", switch="φ along a line", controls=_sliders)
def section_panel(frame: PlaneFrame) -> Panel:
    """φ along the dashed line in its own panel, whose ends you can drag. A convex φ is convex along every
    line, so one hatched dent here proves that it is not.
    """
    marks: list[Mark] = []
    across, up = (0.0, 1.0), (0.0, 1.0)
    if frame.chart:
        along, phi, dented = frame.section
        across = frame.ranges.get("along", (0, along[-1] or 1))
        if (finite := phi[np.isfinite(phi)]).size:
            ideal = rounded_out(finite.min(), np.quantile(finite, 0.97), 0.12)
            up = followed(frame.ranges, frame.request, "section", ideal, 0.03, 0.5)
        failing = dented[:-1] & dented[1:]
        marks += [
            Bands(_runs(along, failing), "failure"),
            Bands(_runs(along, np.isnan(np.diff(phi))), "wall"),
        ]
        marks += two_toned(along, phi, failing, "section")
    name = r"\varphi^h" if frame.rank == 1 else r"\varphi"
    x, y = Axis("along", across, "distance along the line"), Axis("section", up, Maths(f"${name}(z)$"))
    hint = "φ along the dashed line in its panel. Drag the line's handles."
    return drawing(Maths(f"${name}$"), "along the line", x, y, marks, hint, is_square=True)


def _runs(x: Array, steps: Mask) -> Array:
    return x[np.flatnonzero(np.diff(steps, prepend=False, append=False))].reshape(-1, 2)
