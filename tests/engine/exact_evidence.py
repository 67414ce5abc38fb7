"""log p_Y of priors that have it in closed form, to hundreds of digits. It shares no code with the engine.

A prior is given as it stands in a scene file.
"""

from itertools import pairwise

import mpmath as mp


def evidence(prior, y, noise):
    def cdf(x):
        return mp.erfc(-x / mp.sqrt(2)) / 2

    def exponential(edge, scale, side):
        distance = side * (y - edge)
        return (
            mp.exp(noise**2 / (2 * scale**2) - distance / scale)
            * cdf(distance / noise - noise / scale)
            / scale
        )

    def ramp(low, high, first, last):
        slope, a, b = (last - first) / (high - low), (low - y) / noise, (high - y) / noise
        mass = cdf(-a) - cdf(-b) if a > 0 else cdf(b) - cdf(a)
        return (first + slope * (y - low)) * mass + slope * noise * (mp.npdf(a) - mp.npdf(b))

    p = {key: mp.mpf(value) if isinstance(value, float | int) else value for key, value in prior.items()}
    match prior["kind"]:
        case "mixture":
            return mp.fdot(p["weights"], [evidence(each, y, noise) for each in p["components"]]) / sum(
                p["weights"]
            )
        case "atoms":
            return mp.fdot(p["weights"], [mp.npdf(y, z, noise) for z in p["points"]]) / sum(p["weights"])
        case "gaussian":
            return mp.npdf(y, p["mean"], mp.hypot(p["std"], noise))
        case "laplace":
            return (exponential(p["loc"], p["scale"], 1) + exponential(p["loc"], p["scale"], -1)) / 2
        case "exponential":
            return exponential(p["loc"], p["scale"], -1 if prior["leftward"] else 1)
        case "uniform":
            return ramp(p["low"], p["high"], 1, 1) / (p["high"] - p["low"])
        case "drawn":
            knots = [tuple(map(mp.mpf, each)) for each in zip(p["z"], p["density"], strict=True)]
            rows = [(a, b, f, g) for (a, f), (b, g) in pairwise(knots) if a < b]
            return mp.fsum(ramp(*row) for row in rows) / mp.fsum((b - a) * (f + g) / 2 for a, b, f, g in rows)


def excess(prior, y, noise, digits=80):
    """σ²(log p_Y)″, by a second difference. Values below 10^(−digits/2) are rounding."""
    with mp.workdps(digits):
        y, noise = mp.mpf(y), mp.mpf(noise)
        step = noise * mp.mpf(10) ** -12
        below, middle, above = (evidence(prior.to_dict(), y + k * step, noise) for k in (-1, 0, 1))
        return mp.log(below * above / middle**2) * (noise / step) ** 2


def sign(prior, y, noise):
    """Of the excess, with as many digits as that takes; 0 if it is below 1e-350."""
    for digits in (80, 400):
        if abs(found := excess(prior, y, noise, digits)) > mp.mpf(10) ** (50 - digits):
            return int(mp.sign(found))
    return 0
