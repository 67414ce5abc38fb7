"""Many unknowns drawn from a 1-D prior, recovered from few measurements by a random Gaussian A."""

from priorscope.sensing.risk_curves import RECOVERING, RiskCurves
from priorscope.sensing.state_evolution import StateEvolution
from priorscope.sensing.trial import MOST_ROUNDS, Trial

__all__ = ["MOST_ROUNDS", "RECOVERING", "RiskCurves", "StateEvolution", "Trial"]
