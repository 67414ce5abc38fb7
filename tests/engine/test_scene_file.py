import json
import subprocess
import sys

import numpy as np
import pytest

import priorscope as ps
from families import PRIORS

LAPLACE = {"kind": "laplace", "scale": 1}


def load(tmp_path, encoding="utf-8", **scene):
    path = tmp_path / "scene.json"
    path.write_text(json.dumps({"version": 1, "prior": LAPLACE, "noise_std": 1} | scene), encoding=encoding)
    return ps.load(path)


@pytest.mark.parametrize("name", [name for name in PRIORS if "scipy" not in name])
def test_every_prior_survives_a_file(tmp_path, name):
    assert load(tmp_path, prior=PRIORS[name].to_dict()).prior == PRIORS[name]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_scene_saved_by_a_windows_editor_opens(tmp_path, encoding):
    assert load(tmp_path, encoding).prior == ps.Laplace(scale=1)


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ({"prior": {"kind": "laplce"}}, "unknown kind 'laplce'; did you mean \"laplace\""),
        ({"prior": LAPLACE | {"colour": 1}}, "unknown key 'colour'"),
        ({"prior": {"kind": "laplace"}}, 'needs the key "scale"'),
        ({"prior": LAPLACE | {"scale": "1"}}, "scale must be a number"),
        ({"prior": LAPLACE | {"scale": True}}, "scale must be a number"),
        ({"prior": LAPLACE | {"scale": float("nan")}}, "scale must be finite"),
        (
            {"prior": {"kind": "mixture", "weights": [1], "components": [LAPLACE | {"scale": -1}]}},
            r"prior.components\[0\]: scale must be positive",
        ),
        ({"prior": {"kind": "atoms", "points": [0, 1], "weights": [1]}}, "2 points but 1 weights"),
        ({"prior": {"kind": "drawn", "z": [0, 1], "density": [0, 0]}}, "empty"),
        ({"prior": {"kind": "drawn", "z": [1, 0], "density": [1, 1]}}, "z must not decrease"),
        ({"prior": None}, "blank"),
        ({"noise": 1}, "unknown key 'noise'"),
        ({"noise_std": 0}, "noise_std must be positive"),
        ({"noise_cov": [[1]]}, "exactly one of"),
        ({"A": 0}, "A is zero"),
        ({"A": [[1, 2]]}, "A has 2 columns"),
        ({"version": 2}, "newer"),
    ],
)
def test_a_bad_scene_names_the_cause(tmp_path, scene, cause):
    with pytest.raises(ValueError, match=cause):
        load(tmp_path, **scene)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "line 1"),
        (b"[1]", "not a scene"),
        (b"\x89ABC\xff", "not Unicode"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"version": 1, "version": 1}', "twice"),
    ],
    ids=["empty", "list", "binary", "deep", "repeated key"],
)
def test_a_broken_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "scene.json").write_bytes(content)
    with pytest.raises(ps.InputError, match=cause):
        ps.load(tmp_path / "scene.json")


def test_nan_is_refused():
    with pytest.raises(ps.InputError, match="y must be finite"):
        ps.Estimator(ps.Laplace(scale=1), noise_std=1).psi([0, np.nan])


def test_the_engine_loads_no_toolkit():
    code = "import priorscope, sys; print([m for m in ('PySide6', 'matplotlib') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
