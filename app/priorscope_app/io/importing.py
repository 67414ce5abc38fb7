"""Scenes from the user's own tables, images and formulas. Each comes with notes on what was left out."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

import priorscope as ps
from priorscope.arrays import Array, covariance_factor
from priorscope.line.profile import Profile
from priorscope.space.canvas import SIDE, Canvas
from priorscope_app.io.tables.table import Table
from priorscope_app.scene.dataset import Dataset, Design, Study
from priorscope_app.scene.phrases import listed
from priorscope_app.scene.scene import Matrix, Problem, Question, Scene, View, as_matrix, regression_scene

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp")
MOST_FEATURES = 20_000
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
        return Scene(Problem(prior, noise), View(samples=shown))
    return Scene(
        Problem(prior, as_matrix(noise**2 * np.eye(2)), as_matrix(np.eye(2))), View(samples=shown, h="convex")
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
    scene = _scene_for(prior, 1, values)
    return Imported(
        scene.with_problem(
            noise=as_matrix(np.diag([_round(0.4 * each) ** 2 for each in values.std(axis=0)]))
        ),
        notes,
    )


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


def covariance_from(table: Table, features: Sequence[str]) -> Matrix:
    """If its header names the features, the matrix may be in any order."""
    values, _ = table.complete_rows(names := table.numeric)
    if values.shape != (len(features), len(features)) or len(values) != len(table.lines):
        raise ps.InputError(
            f"the covariance must be {len(features)} × {len(features)} with no gaps, "
            f"but is {len(table.lines)} × {len(names)}"
        )
    if names[0] != "column 1" and not names[0].isdigit() and not names[0].startswith("column "):
        order = [names.index(table.column(name).name) for name in features]
        values = values[np.ix_(order, order)]
    covariance_factor("the covariance", values)
    return as_matrix(values)


def regression_from(table: Table, target: str, features: Sequence[str] = ()) -> Imported:
    """With no features named, all other columns of numbers are used."""
    target = table.column(target).name
    used = [
        table.column(name).name for name in features or [each for each in table.numeric if each != target]
    ]
    if len(used) > MOST_FEATURES:
        raise ps.InputError(f"a regression may have at most {MOST_FEATURES:,} features")
    _, notes = table.complete_rows([target, *used])
    usable = {each.name: each for each in table.columns if each.is_numeric and not each.flaw}
    data = Dataset(tuple(usable), np.column_stack([each.values for each in usable.values()]))
    return Imported(
        regression_scene(Study(Design(data, target, tuple(used)), notes=tuple(table.notes))), notes
    )
