"""The command line: its words and options."""

import argparse
import io
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

from priorscope import InputError
from priorscope_app import commands
from priorscope_app.io.numerals import typed_number
from priorscope_app.marks.theme import THEMES
from priorscope_app.scene.figure import MM_PER_UNIT, PARTS, PRESETS, LegendPlace, TexForm, Typeface
from priorscope_app.scene.scene import SURFACES

_RATIO_HELP = "measurements for each of many unknowns; adds the panel sensing"
_SCENE_HELP = "a scene file, an exported figure, or the name of a bundled scene"
_MANY: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}


class _Parser(argparse.ArgumentParser):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        # argparse takes -1e-3 and -0,5 for options.
        self._negative_number_matcher = re.compile(r"-[.,]?\d")

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version  # slow to load

        print(f"priorscope {version('priorscope')}")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a Windows pipe has no Greek
    parser, names = _parser()
    if not words or words[0] not in (*names, "-h", "--help", "--version"):
        words.insert(0, "open")
    if {"formula", "--as=formula"} & {*words}:
        # A space keeps a formula's leading minus from being taken for an option.
        words = [f" {word}" if re.match(r"-(?![-h]|o$|o.*\.json$)|-h.", word) else word for word in words]
    options = parser.parse_args(words)
    try:
        return int(options.run(options) or 0)
    except InputError as error:
        print(f"priorscope: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 1


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = _Parser(prog="priorscope", description="With no command, or only a scene, opens the window.")
    parser.add_argument("--version", action=_Version, nargs=0, help="print the version")
    group = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary, run, declare in (
        ("open", "open the window (the default)", commands.window, _window),
        ("export", "write a figure, a web page, or a lesson's worksheet", commands.export, _export),
        ("report", "print the verdicts and figures", commands.report, _report),
        ("fit", "make a prior from a table, an image or a formula", commands.fit, _fit),
        ("regress", "Bayesian ridge beside least squares", commands.regress, _regress),
    ):
        command = group.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run)
        declare(command)
    return parser, list(group.choices)


def _window(command: argparse.ArgumentParser) -> None:
    command.add_argument("scene", nargs="?", help=_SCENE_HELP)


def _export(command: argparse.ArgumentParser) -> None:
    command.add_argument("scene", help=f"{_SCENE_HELP}; for .html and .pdf, a lesson too")
    command.add_argument("-o", "--output", required=True, type=Path, help="the suffix names the format")
    add = command.add_argument
    add("--panel", dest="panels", metavar="NAME", **_MANY)
    add("--vary", metavar=("SLIDER", "VALUE"), help="a curve for each value, on shared axes", **_MANY)
    add("--with", dest="others", metavar="SCENE", help="add the curves of these 1-D scenes", **_MANY)
    add("--labels", metavar="NAME", help="one for each curve; $...$ is maths", **_MANY)
    add("--surface", choices=SURFACES, metavar="NAME", help="2-D panels to show as surfaces", **_MANY)
    add("--map", choices=SURFACES, metavar="NAME", help="those to show as maps", **_MANY)
    add("--viewpoint", type=_number, nargs=2, metavar=("TURN", "TILT"), help="of surfaces, in degrees")
    add("--overlay", dest="overlays", metavar="RULE", help="such as soft, ridge or map", **_MANY)
    add("--ratio", type=_number, help=_RATIO_HELP)
    add("--preset", choices=list(PRESETS), help="other options override it")
    _page(command.add_argument_group("the page").add_argument)
    _marks_and_axes(command.add_argument_group("marks and axes").add_argument)
    _words(command.add_argument_group("words; maths goes between dollar signs").add_argument)
    _by_format(command.add_argument_group("for some formats").add_argument)


def _page(add: Callable[..., object]) -> None:
    add("--columns", type=_count)
    add("--width", dest="width_mm", type=_length, metavar="LENGTH", help="such as 85mm, 3.3in or TeX's 246pt")
    add("--height", dest="height_mm", type=_length, metavar="LENGTH")
    add("--font-size", type=_number, metavar="PT")
    add("--typeface", choices=get_args(Typeface))
    add("--theme", choices=THEMES)
    add("--transparent", action=argparse.BooleanOptionalAction)


def _marks_and_axes(add: Callable[..., object]) -> None:
    add("--show", metavar="MARK", help=", ".join(PARTS).replace("_", "-"), **_MANY)
    add("--hide", metavar="MARK", **_MANY)
    add("--legend", choices=get_args(LegendPlace), type=lambda place: place.replace("-", " "))
    add("--range", dest="ranges", **_by_name("AXIS", "FROM", "TO", read=_number), help="such as z 0 4")
    add("--log", metavar="AXIS", **_MANY)
    add("--colour", "--color", dest="colours", **_by_name("CURVE", "COLOUR"), help="or estimate, or failure")
    add("--line-width", type=_number, metavar="PT")
    add("--curve-width", dest="line_widths", **_by_name("CURVE", "PT", read=_number))


def _words(add: Callable[..., object]) -> None:
    add("--title")
    add("--panel-title", dest="titles", **_by_name("PANEL", "TEXT"))
    add("--xlabel", dest="xlabels", **_by_name("PANEL", "TEXT"))
    add("--ylabel", dest="ylabels", **_by_name("PANEL", "TEXT"))
    add("--symbol", dest="symbols", **_by_name("{z,y}", "TEX"), help=r"such as z x, or z '\theta'")


def _by_format(add: Callable[..., object]) -> None:
    add("--dpi", type=_number)
    add("--tex", choices=get_args(TexForm), help=r"a picture is for \input, and takes the paper's fonts")
    add(
        "--with-data",
        action="store_true",
        default=None,
        help="keep your rows and samples in the figure's scene",
    )
    add("--sweep", metavar="SLIDER", help="what a GIF or a web page sweeps, such as noise or prior.scale")
    add("--between", dest="sweep_between", type=_number, nargs=2, metavar=("FROM", "TO"))
    add("--frames", type=_count)


def _by_name(*words: str, read: Callable[[str], object] = str) -> dict[str, Any]:
    """An option that takes a name and then its values, and may be repeated for other names."""

    class Entry(argparse.Action):
        def __call__(self, parser: object, namespace: object, values: Any, *_: object, **__: object) -> None:
            try:
                name, *rest = values[0], *map(read, values[1:])
            except argparse.ArgumentTypeError as error:
                raise argparse.ArgumentError(self, str(error)) from None
            entry = {name: rest if len(rest) > 1 else rest[0]}
            setattr(namespace, self.dest, (getattr(namespace, self.dest) or {}) | entry)

    return {"action": Entry, "nargs": len(words), "metavar": words}


def _number(text: str) -> float:
    try:
        return typed_number(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(error) from None


def _count(text: str) -> int:
    if not (number := _number(text)).is_integer():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(number)


def _length(text: str) -> float:
    """In millimetres, which a bare number is taken to be."""
    found = re.fullmatch(f"([^a-z]+)({'|'.join(MM_PER_UNIT)})?", text.lower().strip())
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is no length such as 85mm or 3.3in")
    return _number(found[1]) * MM_PER_UNIT[found[2] or "mm"]


def _report(command: argparse.ArgumentParser) -> None:
    command.add_argument("scene", help=_SCENE_HELP)
    command.add_argument("--ratio", type=_number, help=_RATIO_HELP)
    command.add_argument("--json", action="store_true")


def _table(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--header-line", type=_count, metavar="N", help="the line that names the columns, or 0 if none does")
    add("--sheet", metavar="NAME", help="a workbook's sheet, or a variable of a .mat or .npz file")


def _fit(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("table", help="a table or an image; with --as formula, the formula itself")
    add("-o", "--output", required=True, type=Path, metavar="SCENE")
    add("--column", metavar="C", help="the samples, a curve's two columns, or one of several curves", **_MANY)
    _table(command)
    noise = command.add_mutually_exclusive_group().add_argument
    noise("--noise-std", type=_number, metavar="S", help="the samples carry this much noise")
    noise("--noise-column", metavar="C", help="the column with each sample's standard error")
    add("--posteriors", type=Path, metavar="CSV", help="save each noisy sample's posterior mean and spread")
    add("--exact", action="store_true", help="keep clean samples' exact values, as counts and levels need")
    add("--as", dest="kind", choices=["samples", "density", "rule", "formula"], default="samples")
    add("--rule-error", type=_number, metavar="E", help="the standard error of each value of a measured rule")
    add("--low", type=_number, help="where a formula's interval starts")
    add("--high", type=_number, help="where it ends")


def _regress(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("table", type=Path)
    add("--target", required=True, metavar="C")
    add("--features", metavar="C", help="default: all numbers and categories but identifiers", **_MANY)
    add("--hold-out", metavar="C[=VALUE]", help="keep these rows from the fit, and report the error on them")
    _table(command)
    add("--noise-std", type=_number, metavar="NU", help="default: by the largest evidence")
    add(
        "--prior-std",
        type=_number,
        metavar="S",
        help="default: by the largest evidence, or 1 with --prior-cov",
    )
    add(
        "--prior-cov",
        type=Path,
        metavar="TABLE",
        help="the prior's covariance is S squared times this matrix",
    )
    add("--prior", metavar="SCENE", help="that scene's 1-D prior on each coefficient, beside ridge and lasso")
    add("--standardize", action="store_true")
    add("--no-intercept", dest="intercept", action="store_false")
    add("--json", action="store_true")
    add("-o", "--output", type=Path, metavar="SCENE", help="also save a scene for the window")
