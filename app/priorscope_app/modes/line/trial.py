"""One problem of a few thousand unknowns, solved round by round."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from priorscope.arrays import Array
from priorscope.progress import checkpoint
from priorscope.sensing import MOST_ROUNDS, Trial
from priorscope_app.modes.line.sensing import Measurements, with_sensing
from priorscope_app.scene.controls import Button, Control, Readout, Slider
from priorscope_app.scene.navigation import with_panel
from priorscope_app.scene.scene import DERIVATION, Scene

_PLOTTED = 500


class Round(NamedTuple):
    error: float
    estimates: Array
    """Of the unknowns that are plotted."""


class Solution(NamedTuple):
    rows: int
    unknowns: int
    z: Array
    """The unknowns that are plotted."""
    rounds: dict[str, list[Round]]

    def after(self, count: int) -> dict[str, Round]:
        """A decoder that has settled stays where it is."""
        return {name: each[:count][-1] for name, each in self.rounds.items()}


def solved(measurements: Measurements, seed: int) -> Solution:
    trial = Trial(*measurements, seed)
    plotted = np.argsort(trial.z)[np.linspace(0, len(trial.z) - 1, _PLOTTED).astype(int)]

    def recorded(estimates: Iterable[Array], done: float) -> list[Round]:
        checkpoint(done)
        return [Round(trial.error(each), each[plotted]) for each in estimates]

    rounds = {
        "least_squares": recorded([trial.least_squares()], 1 / 4),
        "soft": recorded(trial.lasso(), 2 / 4),
        "bayes": recorded(trial.message_passing(), 3 / 4),
    }
    return Solution(len(trial.y), len(trial.z), trial.z[plotted], rounds)


def started(scene: Scene) -> Scene:
    """At the first round, and with another problem than the last trial's."""
    Measurements.of(scene)
    view = scene.view
    if set(view.shown) - {"sensing"} == set(DERIVATION):
        # Eight panels would be too small to follow.
        scene = scene.with_view(panels=("prior", "log_evidence", "psi", "phi"), hidden=())
    for panel in ("sensing", "trial"):
        scene = with_panel(scene, True, panel)
    return with_sensing(scene.with_view(seed=view.seed + ("trial" in view.panels)), rounds=1)


def rounds_slider(scene: Scene) -> Slider:
    def apply(scene: Scene, count: float) -> Scene:
        return with_sensing(scene, rounds=int(count))

    hint = "How long message passing and the lasso have run"
    return Slider(
        "rounds", "Rounds", scene.view.sensing.rounds, (1, MOST_ROUNDS), apply, "log", hint, can_vary=False
    )


def trial_controls(scene: Scene) -> Iterator[Control]:
    yield rounds_slider(scene)
    yield Readout("trial.table", "Errors of the trial")
    yield Button("trial.stop", "Stop and put it away", lambda scene: with_panel(scene, False, "trial"))
