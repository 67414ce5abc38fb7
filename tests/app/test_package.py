import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from priorscope_resources import manual, resource


def test_the_wheel_holds_every_resource_and_both_launchers(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = set(wheel.namelist())
        launchers = wheel.read(next(name for name in names if name.endswith("entry_points.txt"))).decode()
    bundled = (path for path in resource().rglob("*.*") if "__pycache__" not in path.parts)

    assert {path.relative_to(resource().parent).as_posix() for path in bundled} <= names
    assert {f"priorscope_resources/manual/{path.name}" for path in manual().glob("*.*")} <= names
    assert any(name.endswith("licenses/LICENSE") for name in names)
    assert "[gui_scripts]" in launchers
    assert "[console_scripts]" in launchers


def test_every_file_that_names_the_version_agrees():
    def text(name):
        return (Path(__file__).parents[2] / name).read_text(encoding="utf-8")

    version = tomllib.loads(text("pyproject.toml"))["project"]["version"]
    assert f"\nversion: {version}\n" in text("CITATION.cff")
    assert f"priorscope-{version}-py3-none-any.whl" in text("README.md")
    assert f"## {version}\n" in text("CHANGELOG.md")
