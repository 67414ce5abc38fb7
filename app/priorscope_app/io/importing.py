"""Scenes from the user's own tables, images and formulas. Each comes with notes on what was left out."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import priorscope as ps
from priorscope.arrays import Array
from priorscope.editing import SIDE, Canvas
from priorscope.priors import Profile
from priorscope_app.io.tables.table import Table
from priorscope_app.scene.phrases import listed
from priorscope_app.scene.problems import MatrixProblem, ScalarProblem, as_matrix
from priorscope_app.scene.scene import Question, Scene, View

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")
_MOST_PIXELS = 80_000_000
_MOST_SAMPLES_SHOWN = 1500
_MOST_KNOTS = 20_000
_VALUE_NAMES = ("density", "pdf", "probability", "p(z)", "p(x)", "f(y)", "f(x)", "estimate")


class Imported(NamedTuple):
    scene: Scene
    notes: Sequence[str] = ()


def _columns(
    table: Table, names: Sequence[str], counts: tuple[int, ...], what: str
) -> tuple[Array, list[str]]:
    names = names or table.numeric
    if len(names) not in counts:
        wanted = " or ".join(map(str, counts))
        raise ps.InputError(f"{what} takes {wanted} of the columns; choose among {listed(table.numeric)}")
    return table.complete_rows(names)


def _round(value: float) -> float:
    return float(f"{value:.2g}")


def _scene_for(prior: ps.Prior, noise: float, samples: Array | None = None) -> Scene:
    shown = (
        ()
        if samples is None
        else as_matrix(samples[np.random.default_rng(0).permutation(len(samples))[:_MOST_SAMPLES_SHOWN]])
    )
    if prior.dimension == 1:
        return Scene(ScalarProblem(prior, noise), View(samples=shown))
    return Scene(
        MatrixProblem(prior, as_matrix(noise**2 * np.eye(2)), as_matrix(np.eye(2))),
        View(samples=shown, h="convex"),
    )


def _modest_noise(prior: ps.Prior) -> float:
    return _round(Profile.of(prior).span / 14)


def from_samples(table: Table, names: Sequence[str] = (), noise_std: float | None = None) -> Imported:
    """Clean samples or, given their noise, noisy ones."""
    if noise_std is not None:
        values, notes = _columns(table, names, (1,), "a prior from noisy samples")
        return Imported(
            _scene_for(ps.prior_from_noisy_samples(values[:, 0], noise_std), noise_std, values), notes
        )
    values, notes = _columns(table, names, (1, 2), "a prior from samples")
    prior = ps.prior_from_samples(values)
    if prior.dimension == 1:
        return Imported(_scene_for(prior, _modest_noise(prior), values), notes)
    cov = np.diag([_round(0.4 * each) ** 2 for each in values.std(axis=0)])
    return Imported(_scene_for(prior, 1, values).with_problem(noise_cov=as_matrix(cov)), notes)


def argument_first(table: Table, argument: str) -> list[str]:
    """The numeric columns of a function's graph: as they stand, unless the header says otherwise."""

    def rank(name: str) -> int:
        if name.casefold() in (argument, "x"):
            return 0
        return 2 if name.casefold() in _VALUE_NAMES else 1

    return sorted(table.numeric, key=rank)


def _graph(table: Table, names: Sequence[str], argument: str, what: str) -> tuple[Array, list[str]]:
    values, notes = _columns(table, names or argument_first(table, argument), (2,), what)
    if len(values) > _MOST_KNOTS:
        raise ps.InputError(f"{what} may have at most {_MOST_KNOTS:,} rows")
    # A jump is two rows at one z, and their order says which side is which.
    values = values[::-1] if values[0, 0] > values[-1, 0] else values
    return values[np.argsort(values[:, 0], kind="stable")], notes


def from_density(table: Table, names: Sequence[str] = ()) -> Imported:
    values, notes = _graph(table, names, "z", "a table of z and density")
    prior = ps.Drawn(z=values[:, 0], density=values[:, 1])
    return Imported(_scene_for(prior, _modest_noise(prior)), notes)


def from_rule(table: Table, names: Sequence[str], scene: Scene) -> Imported:
    """`scene` is a 1-D scene, whose gain and noise the rule is taken to be for."""
    values, notes = _graph(table, names, "y", "a table of y and f(y)")
    return Imported(
        scene.with_view(question=Question(table=tuple((y, f) for y, f in values.tolist()))), notes
    )


def from_formula(expression: str, low: float | None = None, high: float | None = None) -> Imported:
    prior = ps.Formula(expression=expression, low=low, high=high)
    return Imported(_scene_for(prior, _modest_noise(prior)))


def from_image(path: Path) -> Imported:
    """Mass is how far each pixel's shade is from the background's, so ink of either colour works."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(path, formats=["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"]) as opened,
        ):
            if opened.width * opened.height > _MOST_PIXELS:
                raise ps.InputError(f"the image has more than the limit of {_MOST_PIXELS:,} pixels")
            image = ImageOps.exif_transpose(opened)
            opacity = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
            shades = (opacity if opacity and opacity.getextrema()[0] != 255 else image).convert("F")
    except (UnidentifiedImageError, Image.DecompressionBombError, SyntaxError):
        raise ps.InputError("not an image that can be read") from None
    shades.thumbnail((SIDE, SIDE), Image.Resampling.BOX)
    values = np.asarray(shades, float)[::-1]
    rim = np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])
    is_light = np.median(rim) > (values.min() + values.max()) / 2
    masses = np.maximum((np.median(rim) - values) * (1 if is_light else -1) - 0.03 * np.ptp(values), 0)
    spacing = 7 / max(values.shape)
    painting = Canvas(-spacing * (np.array(values.shape[::-1]) - 1) / 2, spacing, masses).painting()
    if painting is None:
        raise ps.InputError("the image is all of one shade")
    return Imported(
        _scene_for(painting, 0.5), [f"{'Dark' if is_light else 'Light or opaque'} pixels became the mass."]
    )
