"""Many unknowns drawn from a 1-D prior, recovered from few measurements by a random Gaussian A."""

from priorscope.sensing.state_evolution import StateEvolution
from priorscope.sensing.trial import Trial

__all__ = ["StateEvolution", "Trial"]
