"""The command line. Heavy modules load only in the command that needs them."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from priorscope import InputError
from priorscope_app.document.atomic import reason
from priorscope_app.document.files import locate, open_scene
from priorscope_app.document.scene import Scene

_SCENE_HELP = "a scene file, or the name of a bundled scene"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser, commands = _parser()
    if not words or words[0] not in (*commands, "-h", "--help", "--version"):
        words.insert(0, "open")
    options = parser.parse_args(words)
    try:
        return int(options.run(options) or 0)
    except InputError as error:
        print(f"priorscope: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 1


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = _Parser(prog="priorscope", description="With no command, or only a scene, opens the window.")
    parser.add_argument("--version", action="version", version=f"priorscope {version('priorscope')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    window = commands.add_parser("open", help="open the window (the default)")
    window.add_argument("scene", nargs="?", help=_SCENE_HELP)
    window.set_defaults(run=_open)

    export = commands.add_parser("export", help="write a figure")
    export.add_argument("scene", help=_SCENE_HELP)
    export.add_argument("-o", "--output", required=True, type=Path, help="the suffix names the format")
    export.add_argument("--panel", nargs="+", action="extend", default=[], metavar="NAME")
    export.set_defaults(run=_export)

    report = commands.add_parser("report", help="print the verdicts and figures")
    report.add_argument("scene", help=_SCENE_HELP)
    report.add_argument("--json", action="store_true")
    report.set_defaults(run=_report)
    return parser, list(commands.choices)


@contextmanager
def _about(name: object) -> Iterator[None]:
    """Errors raised inside name the file that they are about."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"{name}: {reason(error)}") from None


def _scene(name: str) -> Scene:
    with _about(name):
        return open_scene(locate(name))


def _open(options: argparse.Namespace) -> int:
    from priorscope_app.gui.display import require_display

    require_display()
    from priorscope_app.gui.application import run

    return run(options.scene)


def _export(options: argparse.Namespace) -> None:
    from priorscope_app.export.files import export
    from priorscope_app.export.options import Options

    scene = _scene(options.scene)
    with _about(options.output):
        export(scene, options.output, Options(tuple(options.panel)))


def _report(options: argparse.Namespace) -> None:
    from priorscope_app.export.report import as_json, as_text, report

    facts = report(_scene(options.scene))
    print(as_json(facts) if options.json else as_text(facts))
