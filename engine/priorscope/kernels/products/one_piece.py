"""Two log-concave coordinates, of which one lies well inside a straight piece of its log density.

That is nearly everywhere under weak noise, and far out. Continued over the whole line, the piece only tilts
the likelihood. The coordinate is then Gaussian given the other, which is left a 1-D problem.

A concave function lies under each of its straight pieces, so the error is at most what the continued
posterior holds beyond the piece. Being log-concave, it holds less than exp(1 − t) beyond t of its own
standard deviations, and less than exp(−t²/2) beyond t of the likelihood's.
"""

import numpy as np

from priorscope.arrays import Array
from priorscope.kernels.closed_form.pieces import Pieces
from priorscope.kernels.moments import Kernel, Moments, Source

# Beyond either lies less than 1e-11 of the second moment.
_OWN_STDS, _LIKELIHOOD_STDS = 34.0, 8.0


def within_one_piece(first: Source, second: Pieces, gain: Array) -> Kernel:
    """The kernel of first × second, under a square gain. Its penalty is NaN where no piece holds all."""
    low, high, centre, level, slope, _ = (field[:, None] for field in second)
    own, other = gain.T
    size = np.linalg.norm(other)
    across = np.array([other[1], -other[0]]) / size
    reduced_gain, follows = abs(across @ own), -(own @ other) / size**2
    across *= np.sign(across @ own)
    reduced = first.observed(np.array([[reduced_gain]]))
    likelihood_std = np.linalg.norm(own) / (size * reduced_gain)

    def kernel(u: Array) -> Moments:
        found = reduced((across @ u + slope * follows / reduced_gain).reshape(1, -1))
        penalty, mean, variance = (each.reshape(len(slope), -1) for each in found)
        other_mean = (other @ u + slope) / size**2 + follows * mean
        penalty -= level + slope * (other_mean - centre) + np.log(np.sqrt(2 * np.pi) / size)
        other_variance = follows**2 * variance + size**-2
        reach = np.minimum(_OWN_STDS * np.sqrt(other_variance), _LIKELIHOOD_STDS * likelihood_std)
        room = np.minimum(other_mean - low, high - other_mean) - reach
        penalty[~(room > 0)] = np.nan
        best, shared = (room.argmax(axis=0), np.arange(u.shape[1])), follows * variance
        cov = [[variance[best], shared[best]], [shared[best], other_variance[best]]]
        return Moments(penalty[best], np.array([mean[best], other_mean[best]]), np.array(cov))

    return kernel
