"""One rule a file, each with its `RULE`. The file's name is the rule's, and this is their order."""

from importlib import import_module

from priorscope.compare.kinds import RuleKind

_NAMES = "convex", "map", "soft", "hard", "ridge"
RULES: dict[str, RuleKind] = {name: import_module(f"{__name__}.{name}").RULE for name in _NAMES}
