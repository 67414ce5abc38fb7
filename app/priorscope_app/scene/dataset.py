"""The data and the settings of a regression. A scene holds them whole, so it needs no other file."""

import base64
import binascii
import hashlib
import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, cast

import numpy as np

from priorscope import Estimator, InputError, Prior, Regression
from priorscope.arrays import LARGEST, Array, Mask, frozen, numbers
from priorscope.learn import Estimate, Fit, Line, PriorFit

_MOST_CELLS_AS_TEXT = 20_000
_CELLS_AT_ONCE = 100_000
INTERCEPT = "(intercept)"


class Dataset:
    """Named columns, with NaN for a missing value."""

    def __init__(self, names: tuple[str, ...], values: Array) -> None:
        self.names, self.values = names, frozen(values)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset) and self.names == other.names and self._digest == other._digest
        )

    def __hash__(self) -> int:
        return hash((self.names, self.values.shape))

    @cached_property
    def _digest(self) -> bytes:
        digest = hashlib.sha256()
        for rows in np.array_split(self.values, 1 + self.values.size // _CELLS_AT_ONCE):
            digest.update(np.where(np.isnan(rows), np.inf, rows).tobytes())
        return digest.digest()

    @cached_property
    def spreads(self) -> dict[str, float]:
        present = (column[~np.isnan(column)] for column in self.values[:: 1 + len(self.values) // 5000].T)
        return {
            name: float(each.std() or 1) if len(each) else 1.0
            for name, each in zip(self.names, present, strict=True)
        }

    def to_dict(self) -> dict[str, Any]:
        if self.values.size > _MOST_CELLS_AS_TEXT:
            return {
                "names": list(self.names),
                "float64": base64.b64encode(np.ascontiguousarray(self.values, "<f8").data).decode(),
            }
        rows = [[None if math.isnan(cell) else cell for cell in row] for row in self.values.tolist()]
        return {"names": list(self.names), "rows": rows}

    @classmethod
    def from_dict(cls, data: object, where: str) -> "Dataset":
        match data:
            case {"names": [*names], **rest} if (
                names and all(isinstance(each, str) for each in names) and len(rest) == 1
            ):
                values = _values(rest, len(names), where)
            case _:
                raise InputError(f'{where} needs "names", and either "rows" or "float64"')
        if len(set(names)) < len(names) or (np.abs(values) > LARGEST).any():
            raise InputError(f"{where} needs distinct names, and values of at most {LARGEST:g}")
        return cls(tuple(names), values)


def _values(data: dict[object, object], width: int, where: str) -> Array:
    match data:
        case {"float64": str(text)}:
            try:
                return np.frombuffer(base64.b64decode(text, validate=True), "<f8").reshape(-1, width)
            except (binascii.Error, ValueError):
                raise InputError(f"{where}.float64 is damaged") from None
        case {"rows": [*rows]} if all(isinstance(row, list) and len(row) == width for row in rows):
            cells = [cell for row in cast(list[list[object]], rows) for cell in row]
            values = numbers(f"{where}.rows", [0 if cell is None else cell for cell in cells], 1)
            return np.where([cell is None for cell in cells], np.nan, values).reshape(-1, width)
    raise InputError(f"{where}.rows must be rows of {width} numbers")


@dataclass(frozen=True)
class Design:
    """All that a regression's slow factorisation depends on."""

    data: Dataset
    target: str
    features: tuple[str, ...]
    intercept: bool = True
    standardize: bool = False
    prior_cov: tuple[tuple[float, ...], ...] | None = None
    held_out: str | None = None
    """A column that is 1 in the rows that are kept from the fit, to measure its error."""
    shrinks_intercept: bool = False
    """The intercept is one more coefficient, of a column of ones, and shares the prior. No row is needed."""

    def __post_init__(self) -> None:
        if unknown := {self.target, *self.features, self.held_out or self.target} - set(self.data.names):
            raise InputError(f"no column is named {min(unknown)!r}")
        if not self.features:
            raise InputError("a regression needs at least one feature")
        if self.target in self.features or len(set(self.features)) < len(self.features):
            raise InputError("each column can be used once: as the target, or as one feature")

    @property
    def has_ones(self) -> bool:
        return self.intercept and self.shrinks_intercept

    @property
    def terms(self) -> tuple[str, ...]:
        """The names of the model's coefficients."""
        return (*self.features, INTERCEPT) if self.has_ones else self.features

    def model(self) -> Regression:
        return _model(self)

    def regressors(self, features: Array) -> Array:
        """A column for each of the `terms`."""
        return np.column_stack([features, np.ones(len(features))]) if self.has_ones else features

    def predicted(self, estimate: Estimate | Line, features: Array) -> Array:
        return self.regressors(features) @ estimate.coefficients + estimate.intercept

    def intercept_of(self, estimate: Estimate | Line) -> float:
        return float(estimate.coefficients[-1]) if self.has_ones else estimate.intercept

    def columns(self, held_out: bool = False) -> tuple[Array, Mask]:
        """Features then target, and which rows have all of them: of those to fit, or of those held out."""
        place = {name: k for k, name in enumerate(self.data.names)}
        values = self.data.values.take([place[name] for name in (*self.features, self.target)], axis=1)
        is_held = self.data.values[:, place[self.held_out]] == 1 if self.held_out else False
        return values, np.asarray(~np.isnan(values).any(axis=1) & (is_held == held_out))

    @cached_property
    def test_rows(self) -> Array:
        """Features then target, in the complete rows that are held out."""
        if not self.held_out:
            return np.empty((0, len(self.features) + 1))
        values, complete = self.columns(held_out=True)
        return values[complete]

    def test_error(self, estimate: Estimate | Line) -> float:
        """The mean squared error of predicting those rows."""
        errors = self.predicted(estimate, self.test_rows[:, :-1]) - self.test_rows[:, -1]
        return float(np.mean(errors**2))


@lru_cache(maxsize=2)
def _model(design: Design) -> Regression:
    values, complete = design.columns()
    values = values if complete.all() else values[complete]
    return Regression(
        design.regressors(values[:, :-1]),
        values[:, -1],
        prior_cov=design.prior_cov,
        intercept=design.intercept and not design.shrinks_intercept,
        standardize=design.standardize,
    )


@dataclass(frozen=True)
class Study:
    design: Design
    noise_std: float | None = None
    """None leaves it to the evidence."""
    prior_std: float | None = None
    is_toy: bool = False
    """Whether the points can be added and dragged."""
    notes: tuple[str, ...] = ()
    """What the import left out."""
    prior: Prior | None = None
    """On each coefficient, in place of ridge's Gaussian. Ridge is then shown beside it."""
    mode = "Regression"

    def __post_init__(self) -> None:
        if self.prior and self.prior.dimension != 1:
            raise InputError("each coefficient needs a 1-D prior")
        if self.prior and self.design.prior_cov:
            raise InputError("a prior on each coefficient takes the place of a prior covariance")

    @property
    def subject(self) -> object:
        return self

    def entries(self) -> dict[str, object]:
        """Its part of a scene file."""
        return {"regression": self}

    def estimator(self) -> Estimator:
        return self.design.model().estimator(self.fit())

    def fit(self, refine: bool = False) -> Fit:
        """Ridge."""
        return self.design.model().fit(self.noise_std, self.prior_std, refine=refine)

    def prior_fit(self) -> PriorFit:
        """Under `prior`, beside this study's own ridge and at its noise."""
        assert self.prior
        ridge = self.fit()
        found = self.design.model().fit(ridge.noise_std, prior=self.prior)
        return found._replace(ridge=Line(*ridge.bayes[:3]))
