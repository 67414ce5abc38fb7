"""Our own readers: saved samples that must always open, limits, and fuzzing."""

import base64
import copy
import json
import os
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import priorscope as ps
from priorscope.scene_file import check_scene, stamped
from priorscope_app.io.files import open_scene, scene_from_json, scene_to_json
from priorscope_app.io.lesson import lesson_from_json, open_lesson
from priorscope_app.io.tables.table import typed_table
from priorscope_app.modes.registry import MODES, picture
from priorscope_app.sampling.request import Effort, Request

SAVED = Path(__file__).with_name("saved")
SCALE = int(os.environ.get("FUZZ_SCALE", 1))
ODD = [
    None,
    True,
    0,
    -1,
    3,
    0.5,
    1e-300,
    1e-40,
    1e40,
    1e300,
    10**30,
    "",
    "x",
    "\ud800",
    [],
    [[]],
    [1],
    [0, 0],
    [[1, 2]],
    [[1], [2, 3]],
    {},
    {"kind": []},
]
fuzzed = settings(max_examples=150 * SCALE, deadline=None, derandomize=True, database=None)


@pytest.mark.parametrize("name", ["line", "plane", "regression"])
def test_a_version_1_scene_opens_whole(name):
    path = SAVED / f"v1-{name}.json"
    scene = open_scene(path)
    assert scene_to_json(scene) == json.loads(path.read_bytes())
    assert all(panel.marks for panel in picture(Request(scene, effort=Effort.LIVE)).panels)


def test_the_other_version_1_formats_open():
    [step] = open_lesson(SAVED / "v1-lesson.json").steps
    assert open_scene(SAVED / "v1-regression-packed.json") == open_scene(SAVED / "v1-regression.json")
    assert (step.title, step.text, step.scene) == (
        "One",
        r"With $\psi$.",
        open_scene(SAVED / "v1-figure.png"),
    )
    assert step.scene.problem.prior == ps.Laplace(scale=1)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", ["line", "plane", "regression", "regression-packed", "lesson"])
def test_a_damaged_file_is_shown_or_refused_but_never_crashes(name):
    original, rng, refusals = (
        json.loads((SAVED / f"v1-{name}.json").read_bytes()),
        np.random.default_rng(0),
        0,
    )
    for _ in range(60 * SCALE):
        data = copy.deepcopy(original)
        found = list(places(data))
        holder, key = found[rng.integers(len(found))]
        holder.pop(key) if rng.random() < 0.15 else holder.__setitem__(key, ODD[rng.integers(len(ODD))])
        try:
            scenes = (
                [step.scene for step in lesson_from_json(data).steps]
                if name == "lesson"
                else [scene_from_json(check_scene(data))]
            )
            for scene in scenes:
                picture(Request(scene, effort=Effort.LIVE))
                list(MODES[scene.mode].controls(scene))
        except ps.InputError:
            refusals += 1
        except Exception as error:
            pytest.fail(f"{key!r} in {ascii(holder)[:200]}: {error!r}")
    assert refusals > 10


PIECES = [
    "z",
    "1",
    "2.5",
    "1e99",
    "+",
    "-",
    "*",
    "/",
    "^",
    "(",
    ")",
    "exp(",
    "abs(",
    "log(",
    "exp(-z^2)",
    "max(",
    ",",
    ".",
    "_",
    "'",
    "[",
    "\0",
]


@fuzzed
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_formula_is_a_density_or_is_refused(text):
    with suppress(ps.InputError):
        assert np.isfinite(ps.Estimator(ps.Formula(expression=f"exp(-z^2)*({text})"), 1).psi(0.5))


@fuzzed
@example("#;;1")
@given(st.text('12.,;\t \n\n"#ae-', max_size=60))
def test_any_text_is_a_table_or_is_refused(text):
    with suppress(ps.InputError):
        table = typed_table(text)
        assert all(len(column.values) == len(table.lines) for column in table.columns)


def scene_with(prior):
    return json.dumps({"version": 1, "noise_std": 1, "prior": prior}).encode()


def nested(depth):
    prior = {"kind": "laplace", "scale": 1}
    for _ in range(depth):
        prior = {"kind": "mixture", "weights": [1], "components": [prior]}
    return prior


def zip_bomb():
    squeezer = zlib.compressobj()
    packed = b"".join([*(squeezer.compress(b"[" * 2**24) for _ in range(24)), squeezer.flush()])
    return b"%PDF " + stamped(b"").partition(":")[0].encode() + b":" + base64.b64encode(packed) + b";"


OVERSIZED = {
    "nested more than": lambda: scene_with(nested(40)),
    "limit of 4,000,000 values": lambda: b"[" + b"0," * 5_000_000,
    "limit of 4,000,000": zip_bomb,
    "at most 5,000 components": lambda: scene_with(
        {"kind": "mixture", "weights": [1] * 6000, "components": [nested(0)] * 6000}
    ),
    "100,000 points": lambda: scene_with(
        {"kind": "atoms", "points": [0] * 200_000, "weights": [1] * 200_000}
    ),
    "at most 1024 cells": lambda: scene_with(
        {"kind": "painted", "origin": [0, 0], "spacing": 1, "weights": [[1] * 2000]}
    ),
    "count must lie between": lambda: scene_with({"kind": "levels", "count": 10**9, "spacing": 1}),
}
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from priorscope_app.cli import main
sys.exit(main(["report", sys.argv[1]]))
"""


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="the caps need Linux")
@pytest.mark.parametrize("cause", OVERSIZED)
def test_a_file_past_a_limit_is_refused_within_capped_memory_and_time(tmp_path, cause):
    (tmp_path / "big.json").write_bytes(OVERSIZED[cause]())
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, tmp_path / "big.json"], capture_output=True, text=True, env=environment
    )
    [line] = done.stderr.splitlines()
    assert cause in line
