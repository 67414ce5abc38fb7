"""The defining integrals in 30-digit arithmetic. It shares no code with the engine."""

from functools import cache
from itertools import pairwise

import mpmath as mp

mp.mp.dps = 30


@cache
def _normaliser(function, breaks):
    finite = [b for b in breaks if mp.isfinite(b)]
    extra = [b + step for b in (finite[0], finite[-1]) for step in (-30, -6, -2, -1, 1, 2, 6, 30)]
    return mp.quad(function, sorted({*breaks, *(z for z in extra if breaks[0] < z < breaks[-1])}))


def posterior(law, y, noise, near):
    """log p_Y, ψ, variance and φ. `near` is a (centre, spread) that only places the subdivisions."""
    y, noise, centre, spread = map(mp.mpf, (y, noise, *near))
    peak = -(((y - centre) / noise) ** 2) / 2

    def likelihood(z):
        return mp.exp(-(((y - z) / noise) ** 2) / 2 - peak)

    def powers(z, weight):
        return [weight, weight * (z - centre), weight * (z - centre) ** 2]

    terms = [powers(z, weight * likelihood(z)) for weight, z in law.atoms]
    hints = [centre + sign * k * spread for sign in (-1, 1) for k in (0, 3, 10, 60)]
    hints += [y + k * noise for k in (-12, -4, 0, 4, 12)]
    for weight, function, breaks in law.densities:
        scale = weight / _normaliser(function, breaks)
        # mpmath's tolerance is absolute, so the integrand is brought to the order of one.
        unit = (function(centre) if breaks[0] < centre < breaks[-1] else 0) or 1
        integrand = cache(lambda z, f=function, unit=unit: f(z) * likelihood(z) / unit)
        points = sorted({*map(mp.mpf, breaks), *(z for z in hints if breaks[0] < z < breaks[-1])})
        for piece in pairwise(points):
            moments = [mp.quad(lambda z, k=k, f=integrand: f(z) * (z - centre) ** k, piece) for k in range(3)]
            terms.append([scale * unit * moment for moment in moments])
    mass, first, second = (mp.fsum(column) for column in zip(*terms, strict=True))
    mean = centre + first / mass
    log_evidence = mp.log(mass) + peak - mp.log(noise * mp.sqrt(2 * mp.pi))
    phi = -(((y - mean) / noise) ** 2) / 2 - log_evidence
    return tuple(map(float, (log_evidence, mean, second / mass - (first / mass) ** 2, phi)))
