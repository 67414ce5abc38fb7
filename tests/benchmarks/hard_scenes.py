"""The 2-D scenes that cost the window most."""

import numpy as np

import priorscope as ps
from priorscope_app.io.gallery import bundled
from priorscope_app.scene.problems import as_matrix
from timing import table
from window_timing import driver, full_quality_ms, show, slider_drag

TILTED, ONE_ROW = np.array([[1, 0.8], [0.8, 1]]), ((1.0, 0.6),)
STUDENT = ps.StudentT(df=3, scale=0.6)


def scenes():
    yield "Three clusters, for comparison", bundled("three-clusters")
    laplace = bundled("laplace-pair").with_view(probe=None)
    yield "Laplace pair, tilted noise of 0.5", laplace.with_problem(noise_cov=as_matrix(0.5**2 * TILTED))
    weak = as_matrix(0.05**2 * TILTED)
    yield "Laplace pair, tilted noise of 0.05", laplace.with_problem(noise_cov=weak)
    yield "Student t and binary, tilted noise of 0.05", bundled("any-pair").with_problem(noise_cov=weak)
    far = dict.fromkeys(("z1", "z2", "y1", "y2"), (-50, 50))
    yield (
        "Laplace pair, tilted noise, zoomed out",
        laplace.with_problem(noise_cov=as_matrix(TILTED)).with_ranges(far),
    )
    yield "Spiral, zoomed out", bundled("spiral").with_ranges(far)
    yield "Laplace pair, rows of A 1.5° apart", laplace.with_problem(A=((1.0, 0.95), (1.0, 1.0)))
    yield "Laplace pair, 10⁶ in A", laplace.with_problem(A=((1.0, 1e6), (0.0, 1.0)))
    heavy = laplace.with_problem(prior=ps.Product(factors=[STUDENT, STUDENT]))
    yield "Student t pair, rows of A 1.5° apart", heavy.with_problem(A=((1.0, 0.95), (1.0, 1.0)))
    positive = heavy.with_problem(prior=ps.Product(factors=[ps.Exponential(scale=1)] * 2))
    yield "Exponential pair, rows of A 1.5° apart", positive.with_problem(A=((1.0, 0.95), (1.0, 1.0)))
    square = bundled("square").with_view(probe=None)
    yield "Square, one measurement, the convex h", square.with_problem(A=ONE_ROW, noise_cov=((0.25,),))
    once = laplace.with_problem(A=ONE_ROW, noise_cov=((0.01,),))
    yield "Laplace pair, one measurement, noise 0.1", once
    sparse = ps.Product(factors=[ps.BernoulliLaplace(share=0.3, scale=1.5)] * 2)
    yield "Bernoulli-Laplace pair, one measurement, noise 0.1", once.with_problem(prior=sparse)
    horseshoes = ps.Product(factors=[ps.Horseshoe(scale=1)] * 2)
    yield "Horseshoe pair, one measurement, noise 0.1", once.with_problem(prior=horseshoes)
    for name, other in (("Laplace", ps.Laplace(scale=1)), ("Student t", STUDENT)):
        prior = ps.Product(factors=[STUDENT, other])
        yield f"Student t and {name}, one measurement", once.with_problem(prior=prior, noise_cov=((0.25,),))


def frame_times(scene):
    """Of a frame in a short drag of the noise, and of the full picture after a click beside it."""
    show(scene)
    slider = driver().row("noise").control
    start = max(slider.fraction(slider.value), 0.06)
    return np.median(slider_drag("noise", start, start + 0.04, 7)), full_quality_ms("noise", start - 0.05)


def main():
    rows = ((name, *frame_times(scene)) for name, scene in scenes())
    table("The hardest 2-D scenes", ["Scene", "Live frame ms", "Full quality ms"], rows)


if __name__ == "__main__":
    main()
