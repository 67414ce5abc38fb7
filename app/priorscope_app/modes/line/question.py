"""The reverse question: is a given rule the MMSE estimator of some prior?"""

import dataclasses
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any

import numpy as np

from priorscope import prior_for_penalty, prior_for_rule
from priorscope.reverse import PENALTIES, Answer
from priorscope_app.modes.line.edits import problem_in
from priorscope_app.scene.controls import Button, Choice, Control, Heading, Note, Readout, Slider
from priorscope_app.scene.scene import Question, Scene

_OWN_RULE = "Your table"


@lru_cache(maxsize=4)
def answer(question: Question, a: float, noise: float) -> Answer:
    if question.table:
        y, estimates = np.array(question.table).T
        return prior_for_rule(y, estimates, noise, a, error=question.error)
    return prior_for_penalty(question.penalty, noise, question.weight, question.shape, a)


def question_controls(scene: Scene) -> Iterator[Control]:
    question = scene.view.question
    yield Heading("reverse", "Is it an MMSE rule?")
    entries = {"None": partial(Scene.with_view, question=None)}
    entries |= {
        each.title: partial(Scene.with_view, question=Question(name)) for name, each in PENALTIES.items()
    }
    selected = (
        "None" if question is None else _OWN_RULE if question.table else PENALTIES[question.penalty].title
    )
    yield Choice("reverse.penalty", "Penalty", selected, entries)
    if question is None:
        return

    if question.table:
        hint, most = "The standard error of each f(y), if the rule was measured", problem_in(scene).noise / 4
        yield Slider("reverse.error", "Error in f(y)", question.error, (0, most), with_rule_error, hint=hint)
    else:
        yield Slider(
            "reverse.weight",
            "Weight λ",
            question.weight,
            (0.02, 20),
            partial(_changed, field="weight"),
            "log",
        )
        if shape := PENALTIES[question.penalty].shape:
            value = shape.default if question.shape is None else question.shape
            yield Slider(
                "reverse.shape", shape.label, value, shape.limits, partial(_changed, field="shape"), "log"
            )
    yield Note("reverse.answer", "")
    yield Readout("reverse.gap", "The nearest prior")
    yield Button("reverse.load", "Load the nearest prior", with_nearest_prior)


def _changed(scene: Scene, value: float, field: str) -> Scene:
    changes: dict[str, Any] = {field: value}
    question = scene.view.question
    return scene.with_view(question=question and dataclasses.replace(question, **changes).checked())


with_rule_error = partial(_changed, field="error")


def answer_in(scene: Scene) -> Answer:
    problem, question = problem_in(scene), scene.view.question
    assert question
    return answer(question, problem.A, problem.noise)


def in_words(found: Answer) -> str:
    return f"{'Yes' if found.is_mmse else 'No prior has this rule'}: {found.reason}."


def with_nearest_prior(scene: Scene) -> Scene:
    return scene.with_problem(prior=answer_in(scene).prior)
