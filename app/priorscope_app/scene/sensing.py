"""What a scene keeps of the problem with many unknowns."""

from dataclasses import dataclass

from priorscope import InputError
from priorscope.sensing import MOST_ROUNDS

RATIOS = (0.01, 10.0)


@dataclass(frozen=True)
class Sensing:
    ratio: float = 0.3
    """Measurements for each unknown."""
    rounds: int = MOST_ROUNDS
    """How far the trial has run."""
    amounts_to: tuple[float, float] | None = None
    """A noise of the measurements, and that of the denoising to which they amount. While the scene has the
    second, the measurements keep the first."""

    def __post_init__(self) -> None:
        if not RATIOS[0] <= self.ratio <= RATIOS[1]:
            raise InputError(f"the ratio must be {RATIOS[0]:g} to {RATIOS[1]:g}, not {self.ratio:g}")
        if not 1 <= self.rounds <= MOST_ROUNDS:
            raise InputError(f"the number of rounds must be 1 to {MOST_ROUNDS}, not {self.rounds}")
        if self.amounts_to and min(self.amounts_to) <= 0:
            raise InputError("both noises of amounts_to must be positive")
