"""Each decoder's error against the number of measurements, and one problem that is solved in view."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from priorscope.arrays import Array, Interval
from priorscope.sensing import RiskCurves, StateEvolution
from priorscope_app.marks.layout import text_width
from priorscope_app.marks.marks import Axis, Curve, Dots, Entry, Face, Label, Listed, Mark, Maths, Panel
from priorscope_app.marks.numerals import number
from priorscope_app.modes.common_marks import PENDING, Pen, guide, look_of, note, rule_pen
from priorscope_app.modes.line import sensing
from priorscope_app.modes.line.frame import LineFrame
from priorscope_app.modes.line.sensing import DECODERS, Measurements, why_no_limit
from priorscope_app.modes.line.trial import Round, Solution, solved, trial_controls
from priorscope_app.modes.mode import drawing, panel
from priorscope_app.sampling.request import Effort, rounded_out, spread
from priorscope_app.scene.phrases import counted

_PENS = {name: rule_pen(name) for name in DECODERS} | {
    "bayes": Pen("estimate"),
    "sparse_oracle": Pen("curve6", 0.68, "dots in pairs"),
}
_LINES = {name: Entry(title, *_PENS[name]) for name, title in DECODERS.items()}
_PRICE = Entry("price of convexity", "fill", 3.5)
_THRESHOLD = Entry("noiseless threshold", "ink", 0.3, "short dashes")
_NOTHING = 1e-200
_RATIOS = 200
_ERROR_DECADES = 4
_HEADROOM = 0.2  # of the axis, for the ratio's label


def _obstacle(frame: LineFrame) -> str:
    return why_no_limit(frame.scene) or frame.trouble


def _evolution(frame: LineFrame) -> StateEvolution | None:
    """Only the prior's risk curves are slow, so the noise and the ratio are live."""
    if _obstacle(frame):
        return None
    prior, _, noise = Measurements.of(frame.scene)
    return sensing.evolution(prior, noise) if frame.deferred(RiskCurves.of, prior) else None


def _solution(frame: LineFrame) -> Solution | None:
    scene = frame.scene
    if "trial" not in scene.view.panels or _obstacle(frame):
        return None
    return frame.deferred(solved, Measurements.of(scene), scene.view.seed, effort=Effort.COMPLETE)


def _present_round(frame: LineFrame) -> dict[str, Round]:
    solution = _solution(frame)
    return solution.after(frame.scene.view.sensing.rounds) if solution else {}


def sensing_readouts(frame: LineFrame) -> dict[str, list[tuple[str, ...]]]:
    """The curves' own values stand in for the exact ones, and are marked, until the user pauses."""
    scene = frame.scene
    if not {"sensing", "trial"} & set(scene.view.panels) or not (evolution := _evolution(frame)):
        return {"sensing.table": [], "trial.table": []}
    measurements = Measurements.of(scene)
    exact = frame.deferred(sensing.exact_errors, measurements, effort=Effort.COMPLETE)
    errors = exact or {
        name: each.item() for name, each in evolution.errors(np.array([measurements.ratio])).items()
    }
    about = "" if exact else "≈ "
    cells = {name: about + number(error * (error > _NOTHING)) for name, error in errors.items()}
    factor = max(errors["convex"] / max(errors["bayes"], _NOTHING), 1)
    price = f"{about}× {number(factor)}" if factor < 1e6 else "over × 10⁶"
    return {
        "sensing.table": [
            *((title, cells[name]) for name, title in DECODERS.items()),
            (_PRICE.text, price),
            ("amounts to noise τ", number(sensing.effective_noise(scene))),
        ],
        "trial.table": [
            ("", "trial", "limit"),
            *(
                (DECODERS[name], number(each.error), cells[name])
                for name, each in reversed(_present_round(frame).items())
            ),
        ],
    }


@panel("sensing", "Many unknowns", switch="Many unknowns", controls=sensing.sensing_controls)
def sensing_panel(frame: LineFrame) -> Panel:
    """Many unknowns are drawn from the prior and measured through a random Gaussian matrix A. Each curve is
    the limit of one decoder's error as they grow many. Message passing uses ψ, and no convex penalty passes
    below the convex bound, so the shade between the two is the price of convexity. Past its threshold, a
    decoder is exact without noise.

    Drag to set the ratio. The problem then amounts to plain denoising at a larger noise: click the ring to
    see φ there.
    """
    scene, evolution = frame.scene, _evolution(frame)
    widest = max(sensing.USUAL_RATIOS[1], 1.1 * scene.view.sensing.ratio)
    x = Axis(
        "ratio", frame.ranges.settle("ratio", lambda: rounded_out(0, widest)), "measurements per unknown"
    )
    span = frame.ranges.get("sensing_error") or frame.request.previous.get("sensing_error", (-3, 1))
    y = Axis("sensing_error", span, "error per unknown", "log")
    marks: list[Mark] = _message(frame, x, y, _obstacle(frame) or PENDING)
    if evolution:
        ratios = _ratios(x.span, scene.view.sensing.ratio)
        errors = evolution.errors(ratios)
        y = y._replace(span=frame.ranges.settle(y.name, lambda: _ideal_span(evolution.risks, errors)))
        marks = [
            *_ratio_marks(frame, x, y),
            *_curves(ratios, errors, y),
            *_thresholds(evolution.risks.thresholds, x, y),
            *(
                _landing(name, scene.view.sensing.ratio, each.error, y)
                for name, each in _present_round(frame).items()
            ),
        ]
    hint = "Drag to set the ratio. Click the ring to set the noise that the problem amounts to."
    legend = (*_LINES.values(), _PRICE, _THRESHOLD) if not _obstacle(frame) else ()
    title, caption = r"$\mathrm{Limits}$", "for a random Gaussian A"
    if len("Limits  " + caption) > _room(frame):
        title, caption = r"$\mathrm{Limits,\ Gaussian}\ A$", ""
    return drawing(Maths(title), caption, x, y, marks, hint, legend=legend)


def _room(frame: LineFrame) -> float:
    """The width of a plot, in letters."""
    return frame.request.size[0] / frame.request.em / text_width("n")


def _message(frame: LineFrame, x: Axis, y: Axis, text: str) -> list[Mark]:
    """In as many lines as a small panel needs."""
    lines = textwrap.wrap(text, max(int(_room(frame)), 8))
    step = 1.3 * frame.request.em / frame.request.size[1]
    return [
        replace(note(x, y, line), y=y.at(0.5 + step * (len(lines) / 2 - k))) for k, line in enumerate(lines)
    ]


def _ratios(span: Interval, present: float) -> Array:
    """With 1, where least squares has its pole."""
    low = max(span[0], 1e-3)
    return np.union1d(spread((low, max(span[1], 2 * low)), _RATIOS), [present, 1])


def _ideal_span(risks: RiskCurves, errors: dict[str, Array]) -> Interval:
    least = min(each.min() for each in errors.values())
    low = np.log10(max(least, risks.variance / 10**_ERROR_DECADES))
    high = np.log10(risks.second_moment)
    size = max(high - low, 0.3)
    return rounded_out(high - 1.15 * size, high + _HEADROOM * size)


def _height(errors: Array, y: Axis) -> Array:
    return np.clip(np.log10(np.maximum(errors, 1e-300)), y.at(-1), y.at(2))


def _curves(ratios: Array, errors: dict[str, Array], y: Axis) -> Iterator[Mark]:
    up = {name: _height(each, y) for name, each in errors.items()}
    around = np.concatenate([ratios, ratios[::-1], ratios[:1]])
    yield Face(around, np.concatenate([up["bayes"], up["convex"][::-1], up["bayes"][:1]]), _PRICE.role)
    # The broadest first, since decoders that nearly agree lie on top of each other.
    for name in sorted(DECODERS, key=lambda name: -_PENS[name].weight):
        text, role, weight, dash, _ = _LINES[name]
        yield Curve(ratios, up[name], role, weight, dash, text, listed=Listed(y.label, errors[name]))


def _thresholds(thresholds: dict[str, float], x: Axis, y: Axis) -> Iterator[Mark]:
    """Those that read alike share one mark, in ink."""
    groups: dict[str, list[str]] = {}
    for rule, ratio in thresholds.items():
        groups.setdefault(f"{ratio:.2f}", []).append(rule)
    for place, (text, rules) in enumerate(groups.items()):
        ratio, role = (
            thresholds[rules[-1]],
            _PENS[rules[-1]].role if len(rules) < len(thresholds) else "ink",
        )
        yield Curve(
            np.full(2, ratio), np.array([y.at(0), y.at(0.8)]), role, _THRESHOLD.weight, _THRESHOLD.dash
        )
        is_left = place == 0 and len(groups) > 1 and x.share(ratio) > 0.1
        across = ratio + x.size * (-0.008 if is_left else 0.008)
        yield Label(across, y.at(0.01 + 0.1 * max(place - 1, 0)), text, role, (int(is_left), 0))


def _ratio_marks(frame: LineFrame, x: Axis, y: Axis) -> Iterator[Mark]:
    scene = frame.scene
    ratio, top = sensing.ring(scene, y.span)
    is_left, gap = x.share(ratio) > 0.5, 0.7 * frame.request.em / frame.request.size[0]
    room = _room(frame) * (0.5 + abs(x.share(ratio) - 0.5) - gap)
    short = f"τ = {sensing.effective_noise(scene):.3g}"
    wordings = f"σ = {sensing.measurement_noise(scene):.3g} amounts to {short}", f"amounts to {short}"
    noises = next((each for each in wordings if len(each) < room), short)
    yield Curve(np.full(2, ratio), np.array(y.span), "muted", 0.2)
    yield Dots(np.array([ratio]), np.array([top]), "estimate", "ring", is_handle=True)
    yield Label(
        ratio + x.size * (-gap if is_left else gap), top, noises, "ink", (int(is_left), 0.5), backed=True
    )


def _landing(name: str, ratio: float, error: float, y: Axis) -> Dots:
    errors = np.array([error])
    height = np.clip(_height(errors, y), *y.span)
    return _dots(name, np.array([ratio]), height, 1.5 if name == "soft" else 1.2, Listed(y.label, errors))


def _dots(name: str, x: Array, y: Array, size: float, listed: Listed | None = None) -> Dots:
    shape = "dot" if name == "bayes" else look_of(name).shape
    return Dots(x, y, _PENS[name].role, shape, size, name=f"{DECODERS[name]}, trial", listed=listed)


@panel("trial", "Trial with many unknowns", controls=trial_controls)
def trial_panel(frame: LineFrame) -> Panel:
    """One problem of a few thousand unknowns, solved by message passing with ψ, the lasso and least squares.
    Each mark sets an estimate against its true value, so a perfect decoder would lie on the diagonal.

    Round by round, the three errors land on their curves in the panel of limits.
    """
    x, y = Axis("z", frame.ranges["z"], "true value"), Axis("trial_estimate", frame.ranges["z"], "estimate")
    y = y._replace(span=frame.ranges.get(y.name, y.span))
    waiting = "solving…" if frame.request.at_rest else PENDING
    marks: list[Mark] = _message(frame, x, y, _obstacle(frame) or waiting)
    caption, legend = "", tuple(_LINES[name] for name in ("bayes", "soft", "least_squares"))
    if solution := _solution(frame):
        count = min(frame.scene.view.sensing.rounds, max(map(len, solution.rounds.values())))
        marks = [guide(x.span, x.span)]
        marks += [
            _dots(name, solution.z, each.estimates, 0.55) for name, each in solution.after(count).items()
        ]
        marks.append(Label(x.at(0.03), y.at(0.97), f"after {counted(count, 'round')}", anchor=(0, 1)))
        caption = f"A is {solution.rows:,} × {solution.unknowns:,}"
    hint = "Each decoder's estimates against the true values, for some of the unknowns"
    return drawing(Maths(r"$\mathrm{Trial}$"), caption, x, y, marks, hint, legend=legend)
