"""The maximum a posteriori estimate: the global minimiser with penalty −log p_Z."""

import numpy as np

from priorscope.arrays import Array
from priorscope.compare.integrals import Expectation, Parabolas
from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import LineCase, Rule
from priorscope.compare.plane import PlaneCase
from priorscope.compare.posterior_modes import has_mode, posterior_modes
from priorscope.compare.proximal import DraftProximal, Proximal

_NODES, _WEIGHTS = 0.5 + np.sqrt(0.15) * np.array([-1, 0, 1]), np.array([5, 8, 5]) / 18


def _on_line(case: LineCase, weight: float | None) -> Rule:
    profile, gain, origin = case.profile, case.gain, case.origin
    marks = gain * profile.landmarks

    def penalty(at: Array) -> Array:
        # A landmark must come back as exactly itself, whatever the product rounded it to.
        index = np.minimum(np.searchsorted(marks, at), len(marks) - 1)
        return -profile.log_height(np.where(marks[index] == at, profile.landmarks[index], at / gain))

    proximal = (DraftProximal if case.is_draft else Proximal)(penalty, marks)
    if np.isneginf(penalty(marks)).any() and np.isinf(profile.moments[1]):
        risk = np.inf
    elif isinstance(proximal, DraftProximal):
        risk = case.risk(_drafted_regret(case.expect, proximal))
    else:
        risk = case.risk(_regret(case, proximal))
    return Rule(
        lambda x: origin + proximal(gain * (x - origin)) / gain,
        lambda z: -profile.log_height(z - origin),
        risk,
    )


def _regret(case: LineCase, proximal: Proximal) -> float:
    matter = np.flatnonzero(case.expect.weights[::2] > 1e-200)
    edges = case.expect.samples.u[::2][max(matter[0] - 1, 0) : matter[-1] + 2 : 2]
    errors = Expectation(
        case.denoiser, edges, lambda s: np.array([s.variance + (proximal(s.u) - s.mean) ** 2])
    )
    return errors.of(errors.values[0] - errors.samples.variance)


def _drafted_regret(expect: Expectation, proximal: DraftProximal) -> float:
    """Gauss's rule between the breaks, with ψ and p_Y read from the samples that are at hand."""
    u = expect.samples.u
    edges = np.union1d(u[::2], np.clip(proximal.breaks, u[0], u[-1]))
    widths = np.diff(edges)
    at = (edges[:-1] + widths * _NODES[:, None]).ravel()
    density, mean = Parabolas(u, np.array([expect.density, expect.samples.mean])).at(at)
    weights = np.outer(_WEIGHTS, widths).ravel() * density
    return float(weights @ (proximal(at) - mean) ** 2 / weights.sum())


def _in_plane(case: PlaneCase, weight: float) -> Array | None:
    if not has_mode(case.prior):
        return None
    modes = posterior_modes(case.prior, case.gain, np.atleast_2d(case.u), np.atleast_2d(case.psi))
    return modes.reshape(case.psi.shape)


def _why_undefined(case: LineCase) -> str | None:
    return None if case.profile.has_mode else "MAP is not defined when the prior mixes atoms and a density"


RULE = RuleKind("MAP", _on_line, why_undefined=_why_undefined, in_plane=_in_plane, is_slow=True)
