"""The maximum a posteriori estimate: the global minimiser with penalty −log p_Z."""

import numpy as np

from priorscope.arrays import Array, floats
from priorscope.compare.integrals import Expectation
from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import LineCase, Rule
from priorscope.compare.plane import PlaneCase
from priorscope.compare.proximal import Proximal
from priorscope.space.problem import outline_of

_STARTS = 5  # the deepest dips of the coarse grid
_ZOOMS = 14  # which narrow a bracket 70,000-fold


def _on_line(case: LineCase, weight: float | None) -> Rule:
    profile, gain, origin = case.profile, case.gain, case.origin
    marks = gain * profile.landmarks

    def penalty(at: Array) -> Array:
        # A landmark must come back as exactly itself, whatever the product rounded it to.
        index = np.minimum(np.searchsorted(marks, at), len(marks) - 1)
        return -profile.log_height(np.where(marks[index] == at, profile.landmarks[index], at / gain))

    proximal = Proximal(penalty, marks)
    if np.isneginf(penalty(marks)).any() and np.isinf(profile.moments[1]):
        risk = np.inf
    else:
        weights = case.expect.weights
        matter = np.flatnonzero(weights[::2] > 1e-200)
        edges = case.expect.samples.u[::2][max(matter[0] - 1, 0) : matter[-1] + 2 : 2]
        errors = Expectation(
            case.denoiser, edges, lambda s: np.array([s.variance + (proximal(s.u) - s.mean) ** 2])
        )
        risk = case.risk(errors.of(errors.values[0] - errors.samples.variance))
    return Rule(
        lambda x: origin + proximal(gain * (x - origin)) / gain,
        lambda z: -profile.log_height(z - origin),
        risk,
    )


def _in_plane(case: PlaneCase, weight: float) -> Array | None:
    """None if the prior mixes kinds of mass, or has a pole."""
    prior, gain, u, mean = case
    points, masses = prior.atoms()
    if masses.sum() > 1 - 1e-12:
        return floats(points[np.argmax(np.log(masses) - np.square(u - points @ gain.T).sum(axis=1) / 2)])
    marks = np.vstack([outline_of(prior).landmarks, mean])
    if len(masses) or prior.line_masses((-1, 1)) or prior.has_pole():
        return None

    def best_on_grid(low: Array, high: Array, side: int, count: int) -> Array:
        across, up = np.linspace(low, high, side, axis=1)
        z = np.array(np.meshgrid(across, up)).reshape(2, -1)
        logs = np.log(prior.density_on_grid(across, up) + 1e-300).ravel()
        values = np.square(u[:, None] - gain @ z).sum(axis=0) / 2 - logs
        padded = np.pad(values.reshape(side, side), 1, constant_values=np.inf)
        around = np.minimum.reduce([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])
        dips = np.flatnonzero(values <= around.ravel())
        return np.vstack([z, values]).T[dips[np.argsort(values[dips])[:count]]]

    extent = np.ptp(marks, axis=0)
    coarse = best_on_grid(marks.min(axis=0) - extent / 4, marks.max(axis=0) + extent / 4, 161, _STARTS)
    found = []
    # A component narrower than the grid is found from its own centre.
    centres = (part.outline().landmarks.mean(axis=0) for _, part in prior.parts())
    for start in [*coarse[:, :2], mean, *centres][:40]:
        best = np.append(start, 0)
        for reach in extent * 0.03 * 0.45 ** np.arange(_ZOOMS)[:, None]:
            [best] = best_on_grid(best[:2] - reach, best[:2] + reach, 13, 1)
        found.append(best)
    return floats(min(found, key=lambda each: each[2])[:2])


def _why_undefined(case: LineCase) -> str | None:
    return None if case.profile.has_mode else "MAP is not defined when the prior mixes atoms and a density"


RULE = RuleKind("MAP", _on_line, why_undefined=_why_undefined, in_plane=_in_plane, is_slow=True)
