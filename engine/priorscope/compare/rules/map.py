"""The maximum a posteriori estimate: the global minimiser with penalty −log p_Z."""

import numpy as np

from priorscope.arrays import Array
from priorscope.compare.integrals import Expectation
from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import LineCase, Rule
from priorscope.compare.plane import PlaneCase
from priorscope.compare.posterior_modes import has_mode, posterior_modes
from priorscope.compare.proximal import Proximal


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
    if not has_mode(case.prior):
        return None
    modes = posterior_modes(case.prior, case.gain, np.atleast_2d(case.u), np.atleast_2d(case.psi))
    return modes.reshape(case.psi.shape)


def _why_undefined(case: LineCase) -> str | None:
    return None if case.profile.has_mode else "MAP is not defined when the prior mixes atoms and a density"


RULE = RuleKind("MAP", _on_line, why_undefined=_why_undefined, in_plane=_in_plane, is_slow=True)
