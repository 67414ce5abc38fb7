"""Edits inside a nested prior. A path lists the child taken at each level."""

from collections.abc import Callable

import numpy as np

from priorscope import Mixture, Prior
from priorscope.priors import Named
from priorscope_app.scene.scene import Scene

Address = tuple[int, ...]


def edited(scene: Scene, path: Address, edit: Callable[[Prior], Prior]) -> Scene:
    assert scene.problem.prior
    return scene.with_problem(prior=_edited(scene.problem.prior, path, edit))


def _edited(prior: Prior, path: Address, edit: Callable[[Prior], Prior]) -> Prior:
    if not path:
        return edit(prior)
    parts = list(prior.children)
    parts[path[0]] = _edited(parts[path[0]], path[1:], edit)
    return prior.with_children(parts)


def with_component(scene: Scene, path: Address, component: Prior) -> Scene:
    return edited(scene, path, lambda _: component)


def without_component(scene: Scene, path: Address) -> Scene:
    def remove(mixture: Prior) -> Prior:
        assert isinstance(mixture, Mixture)
        rest = [
            each
            for k, each in enumerate(zip(mixture.weights, mixture.components, strict=True))
            if k != path[-1]
        ]
        return rest[0][1] if len(rest) == 1 else Mixture.of(rest)

    return edited(scene, path[:-1], remove)


def with_share(scene: Scene, path: Address, share: float) -> Scene:
    """One component's probability set, and the others' scaled to make up the rest."""

    def reweigh(mixture: Prior) -> Prior:
        assert isinstance(mixture, Mixture)
        others = np.delete(mixture.weights, path[-1])
        others = others if others.any() else np.ones_like(others)
        return mixture.replace(weights=np.insert(others * (1 - share) / others.sum(), path[-1], share))

    return edited(scene, path[:-1], reweigh)


def with_added(scene: Scene, component: Prior) -> Scene:
    prior = scene.problem.prior
    if prior is None:
        return scene.with_problem(prior=component)
    prior = prior.expanded() if isinstance(prior, Named) else prior
    parts = (
        [*zip(prior.weights, prior.components, strict=True)] if isinstance(prior, Mixture) else [(1.0, prior)]
    )
    return scene.with_problem(prior=Mixture.of([*parts, (float(np.mean([w for w, _ in parts])), component)]))


def flipped(scene: Scene) -> Scene:
    prior = scene.problem.prior
    return scene.with_problem(prior=prior and prior.mirrored()).with_view(samples=())


def symmetrised(scene: Scene) -> Scene:
    """The average of the prior and its mirror image."""
    prior = scene.problem.prior
    if prior is None:
        return scene
    shares: dict[Prior, float] = {}
    for weight, part in prior.parts():
        for side in (part, part.mirrored()):
            shares[side] = shares.get(side, 0) + weight / 2
    return scene.with_problem(
        prior=Mixture.of([(w, part) for part, w in shares.items()]) if len(shares) > 1 else prior
    )
