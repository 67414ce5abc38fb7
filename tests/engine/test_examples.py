"""The examples in the docstrings run, and a user's program passes a type checker."""

import dataclasses
import doctest
import importlib
import inspect
import pkgutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import priorscope as ps

MODULES = [each.name for each in pkgutil.walk_packages(ps.__path__, "priorscope.")]
PRIOR_CLASSES = [each for name in ps.__all__ if isinstance(each := getattr(ps, name), type(ps.Prior))]
PROGRAM = """
import numpy as np
from scipy import stats

import priorscope as ps

blob = ps.Gaussian(mean=[0, 1], cov=[[1, 0], [0, 0.5]])
atoms = ps.Atoms(points=[[0, 1], [1, 0.5]], weights=(1, 2))
pair = ps.Product(factors=[ps.Laplace(scale=1), stats.gamma(3)], angle=30)
painting = ps.Painted(origin=[0, 0], spacing=1, weights=np.eye(2))
parts = (blob, atoms, pair, painting, stats.multivariate_normal([0, 0]))
whole = ps.Mixture(weights=[1, 1, 1, 1, 1], components=parts)
ps.Cut(prior=stats.t(3), gaps=[[None, 0], [1, 2]])
ps.Estimator(ps.Drawn(z=[0, 1], density=[1, 2]), 1)
ps.Estimator(blob, A=[[1, 0], [0, 0.5]], noise_cov=[[1, 0], [0, 0.5]])
ps.Estimator(stats.poisson(2), 1)
ps.Estimator(stats.Normal(), 1)
total: float = atoms.weights.sum() + whole.components[0].log_density([0, 1]).item()

ps.Laplace(scale="wide")  # type: ignore[arg-type]
ps.Estimator("laplace", 1)  # type: ignore[arg-type]
ps.Atoms(point=[1], weights=[1])  # type: ignore[call-arg]
"""


def test_the_examples_hold():
    finder, runner, names = (
        doctest.DocTestFinder(),
        doctest.DocTestRunner(verbose=False),
        {"ps": ps, "np": np},
    )
    found = [
        each for name in MODULES for each in finder.find(importlib.import_module(name), extraglobs=names)
    ]
    # Each run checks every source file on disk, so docstrings without examples are left out.
    results = [runner.run(each) for each in found if each.examples]
    assert sum(each.failed for each in results) == 0
    assert sum(each.attempted for each in results) > len(PRIOR_CLASSES)


@pytest.mark.parametrize("family", PRIOR_CLASSES)
def test_every_prior_documents_its_parameters_with_an_example(family):
    assert ">>>" in family.__doc__
    assert [each.name for each in dataclasses.fields(family) if each.name not in family.__doc__] == []


def test_an_estimators_repr_rebuilds_it():
    for given in ({"noise_std": 0.5, "A": -2}, {"noise_cov": [[1, 0.5], [0.5, 1]], "A": [[1], [3]]}):
        estimator = ps.Estimator(ps.Laplace(scale=1), **given)
        assert eval(repr(estimator), dict(vars(ps))).psi([1, 2]) == pytest.approx(estimator.psi([1, 2]))


def test_a_users_program_passes_mypy_and_its_slips_do_not():
    command = [
        sys.executable,
        "-m",
        "mypy",
        "-c",
        PROGRAM,
        "--config-file=",
        "--strict",
        "--follow-imports=silent",
    ]
    done = subprocess.run(command, cwd=Path(ps.__file__).parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_every_public_function_and_method_of_an_estimator_has_an_example():
    functions = [each for name in ps.__all__ if inspect.isfunction(each := getattr(ps, name))]
    methods = [each for name, each in vars(ps.Estimator).items() if not name.startswith("_")]
    assert [each for each in functions + methods if ">>>" not in (each.__doc__ or "")] == []
