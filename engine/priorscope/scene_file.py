"""Scene files: JSON that holds data only."""

import base64
import binascii
import json
import os
import re
import stat
import zlib
from pathlib import Path
from typing import Any

from priorscope.atomic import write_atomically
from priorscope.errors import InputError
from priorscope.estimator import Estimator
from priorscope.priors.catalogue import prior_from_dict, refuse_unknown

VERSION = 1
LARGEST_FILE = 160 * 2**20
MOST_VALUES = 4_000_000
TEX_START = b"% Drawn by Priorscope"
FIGURE_STARTS = (b"\x89PNG", b"%PDF", b"<", TEX_START)
_STAMP = "priorscope-scene:"
_KEYS = ("version", "prior", "A", "noise_std", "noise_cov", "regression", "view")


def load(path: str | os.PathLike[str]) -> Estimator:
    """The estimator that the scene file, or the exported figure, at `path` describes.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "scene.json")
    ...     _ = path.write_text('{"version": 1, "prior": {"kind": "gaussian", "std": 2}, "noise_std": 1}')
    ...     print(ps.load(path).psi(5).round(6))
    4.0
    """
    scene = read_scene(Path(path))
    if "regression" in scene:
        raise InputError(
            "the scene holds a regression, which is no single estimator: use priorscope.Regression"
        )
    if scene["prior"] is None:
        raise InputError("the scene has no prior: its canvas is blank")
    prior = prior_from_dict(scene["prior"])
    return Estimator(prior, scene.get("noise_std"), A=scene.get("A"), noise_cov=scene.get("noise_cov"))


def save(path: str | os.PathLike[str], estimator: Estimator) -> None:
    """Writes `estimator` to `path` as a scene, which the window and `load` open.

    It replaces no file but another scene. A prior that is code, such as most of SciPy's, is refused.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "scene.json")
    ...     ps.save(path, ps.Estimator(ps.Gaussian(std=2), noise_std=1))
    ...     print(ps.load(path).psi(5).round(6))
    4.0
    """
    if not isinstance(estimator, Estimator):
        raise InputError(f"save takes a path and then an Estimator, not {type(estimator).__name__}")
    target, seen = Path(path), estimator.observation
    if seen.is_scalar:
        measurement = {"A": seen.A.item(), "noise_std": seen.noise_cov.item() ** 0.5}
    else:
        measurement = {"A": seen.A.tolist(), "noise_cov": seen.noise_cov.tolist()}
    scene = {"version": VERSION, "prior": estimator.prior.to_dict(), **measurement}
    if target.is_file() and target.stat().st_size and not _holds_a_scene_alone(target):
        raise InputError(f"{target.name} holds something other than a scene; choose another name")
    write_atomically(target, json.dumps(scene).encode() + b"\n")


def _holds_a_scene_alone(path: Path) -> bool:
    try:
        return bool(read_scene(path)) and not read_bounded(path, LARGEST_FILE).startswith(FIGURE_STARTS)
    except InputError:
        return False


def read_scene(path: Path) -> dict[str, Any]:
    return check_scene(read_document(path))


def read_document(path: Path) -> dict[str, Any]:
    """The top-level object of a JSON file, or of the scene that an exported figure carries."""
    content = read_bounded(path, LARGEST_FILE)
    if content.startswith(FIGURE_STARTS):
        content = _unstamped(content)
    if content.count(b",") + content.count(b"[") + content.count(b"{") > MOST_VALUES:
        raise InputError(f"the file holds more than the limit of {MOST_VALUES:,} values")
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats, parse_int=_whole_number)
    except json.JSONDecodeError as error:
        raise InputError(
            f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    except UnicodeDecodeError:
        raise InputError("not a scene: the file is not Unicode text") from None
    except RecursionError:
        raise InputError("not a scene: the file is nested too deeply") from None
    if not isinstance(document, dict):
        raise InputError('not a scene: expected an object with "version", "prior" and "noise_std"')
    return document


def check_version(document: dict[str, Any], what: str) -> None:
    version = document.get("version")
    if isinstance(version, int | float) and version > VERSION:
        raise InputError(
            f"the {what} has version {version}, from a newer Priorscope; this one reads {VERSION}"
        )
    if version != VERSION:
        raise InputError(f'the {what} needs "version": {VERSION}, as a number')


def check_scene(scene: dict[str, Any]) -> dict[str, Any]:
    check_version(scene, "scene")
    if "steps" in scene:
        raise InputError("this is a lesson, and not one scene")
    refuse_unknown("key", scene, _KEYS, "scene")
    if ("prior" in scene) == ("regression" in scene):
        raise InputError('the scene needs either a "prior" or a "regression"')
    return scene


def stamped(scene: bytes) -> str:
    """A scene as text that passes unchanged through the metadata of PNG, SVG and PDF."""
    return f"{_STAMP}{base64.b64encode(zlib.compress(scene)).decode()};"


def carries_scene(path: Path) -> bool:
    return _STAMP.encode() in read_bounded(path, LARGEST_FILE)


def _unstamped(figure: bytes) -> bytes:
    # In TeX it runs over several lines of comment, whose marks the decoder skips.
    found = re.search(_STAMP.encode() + rb"([A-Za-z0-9+/=%\r\n]+);", figure)
    if found is None:
        raise InputError(
            "this figure carries no scene: it was not exported by Priorscope, or was rewritten since"
        )
    try:
        return zlib.decompressobj().decompress(base64.b64decode(found[1]), LARGEST_FILE)
    except (binascii.Error, zlib.error):
        raise InputError("the scene inside this figure is damaged") from None


def read_bounded(path: Path, limit: int) -> bytes:
    if not stat.S_ISREG((status := path.stat()).st_mode) and not stat.S_ISFIFO(status.st_mode):
        raise InputError("not a file")
    with path.open("rb") as file:
        content = b"" if status.st_size > limit else file.read(status.st_size or limit + 1)
    if max(status.st_size, len(content)) > limit:
        raise InputError(f"the file is larger than the limit of {limit // 2**20} MB")
    return content


def _whole_number(digits: str) -> float:
    """NumPy takes no integer past 64 bits."""
    return int(digits) if len(digits) < 18 else float(digits)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result: dict[str, Any] = {}
    for key, value in pairs:
        if key in result:
            raise InputError(f"the key {key[:100]!r} appears twice in one object")
        result[key] = value
    return result
