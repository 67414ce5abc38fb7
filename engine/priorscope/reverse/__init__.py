"""The reverse question: which prior, if any, has a given rule as its MMSE estimator."""

from priorscope.reverse.penalties import PENALTIES, PenaltyRule
from priorscope.reverse.question import Answer

__all__ = ["PENALTIES", "Answer", "PenaltyRule"]
