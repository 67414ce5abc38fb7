"""Default names for the curves of a family. They state what differs between the curves, and no more."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from priorscope import Prior
from priorscope_app.modes.prior_controls import Yardstick, prior_controls
from priorscope_app.scene.controls import Slider
from priorscope_app.scene.problems import ScalarProblem

Facts = Mapping[str, float | str]
"""Values, by the symbols or words that stand for them in a name."""

_SYMBOLS = {"noise": "$σ$", "gain": "$a$", "probe.y": "$y$", "prior.share": "$p$", "prior.df": "$ν$"}
_MOST_FACTS = 3


def symbol_of(slider: Slider) -> str:
    if slider.label.endswith("λ"):
        return "$λ$"
    words = slider.label[0].lower() + slider.label[1:]
    part = ".".join(str(int(step) + 1) for step in slider.key.split(".") if step.isdigit())
    return _SYMBOLS.get(slider.key, f"{words} of part {part}" if part else words)


def default_names(problems: Sequence[ScalarProblem], varied: Sequence[Facts]) -> list[str]:
    """Symbols stand between dollar signs. A prior's numbers are compared with those of its own kind."""
    titles = [problem.prior.title if problem.prior else "blank" for problem in problems]
    observed = [{_SYMBOLS["noise"]: problem.noise, _SYMBOLS["gain"]: problem.A} for problem in problems]
    names = []
    for problem, title, own, observation in zip(problems, titles, varied, observed, strict=True):
        kin = [
            _parameters(other.prior) for other, kind in zip(problems, titles, strict=True) if kind == title
        ]
        stated = _stated(own, varied, always=True) | _stated(observation, observed)
        stated = dict(list(_stated(_parameters(problem.prior), kin).items())[:_MOST_FACTS]) | stated
        words = [f"{symbol} = {value}" for symbol, value in stated.items()]
        names.append(", ".join([title] * (len(set(titles)) > 1 or not words) + words))
    return names


def varied_names(varied: Sequence[Facts]) -> list[str]:
    """Where one slider is all that differs, whatever else moves with it."""
    stated = (_stated(own, varied, always=True) for own in varied)
    return [f"{symbol} = {value}" for each in stated for symbol, value in each.items()]


def told_apart(names: Sequence[str]) -> list[str]:
    """A name that is taken gets a number."""
    counts = [names[: index + 1].count(name) for index, name in enumerate(names)]
    return [name if count == 1 else f"{name} ({count})" for name, count in zip(names, counts, strict=True)]


@lru_cache(maxsize=32)
def _parameters(prior: Prior | None) -> Facts:
    controls = prior_controls(prior, Yardstick()) if prior else ()
    return {symbol_of(each): each.value for each in controls if isinstance(each, Slider)}


def _stated(own: Facts, everyone: Sequence[Facts], always: bool = False) -> dict[str, str]:
    """The facts in which some differ, each with the digits that show it."""
    stated = {}
    for symbol, value in own.items():
        values = [each[symbol] for each in everyone if symbol in each]
        distinct = len({_written(each, 12) for each in values})
        if always or distinct > 1:
            digits = next(
                k for k in range(4, 13) if len({_written(each, k) for each in values}) >= distinct or k == 12
            )
            stated[symbol] = _written(value, digits)
    return stated


def _written(value: float | str, digits: int) -> str:
    return value if isinstance(value, str) else f"{float(f'{value:.{digits}g}'):.12g}".replace("-", "−")
