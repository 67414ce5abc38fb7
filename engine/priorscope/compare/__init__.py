"""Other rules than the MMSE estimator, and their errors."""

from priorscope.compare.comparison import Comparison
from priorscope.compare.kinds import RuleKind
from priorscope.compare.line import Rule
from priorscope.compare.plane import PlaneCase, Spread, least_squares
from priorscope.compare.plane_comparison import PlaneComparison, Score
from priorscope.compare.rules import RULES

__all__ = [
    "RULES",
    "Comparison",
    "PlaneCase",
    "PlaneComparison",
    "Rule",
    "RuleKind",
    "Score",
    "Spread",
    "least_squares",
]
