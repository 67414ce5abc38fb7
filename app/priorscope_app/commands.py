"""What each command of the command line does."""

import dataclasses
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from priorscope import Formula, InputError
from priorscope.priors import refuse_unknown
from priorscope.scene_file import read_document
from priorscope_app.export import files
from priorscope_app.export import report as reports
from priorscope_app.export.choices import FIGURE_CHOICES, revised
from priorscope_app.io import curves, images, importing, samples
from priorscope_app.io.atomic import reason
from priorscope_app.io.files import locate, missing_parts, open_scene, save_scene
from priorscope_app.io.kinds import Kind, refuse_other_kind
from priorscope_app.io.lesson import Lesson, lesson_from_json, lesson_of
from priorscope_app.io.number_lists import typed_numbers
from priorscope_app.io.tables.table import Table, read_table
from priorscope_app.modes.line.family import family_of, named
from priorscope_app.modes.line.question import answer_in, in_words, with_nearest_prior, with_rule_error
from priorscope_app.modes.line.sensing import with_ratio
from priorscope_app.modes.registry import sliders, varied
from priorscope_app.modes.regression.edits import study_of, with_design, with_prior_of
from priorscope_app.modes.regression.importing import covariance_from, regression_from
from priorscope_app.scene.navigation import with_panel
from priorscope_app.scene.problems import MatrixProblem, ScalarProblem
from priorscope_app.scene.scene import Scene, Viewpoint
from priorscope_app.scene.surfaces import with_surfaces
from priorscope_app.terminal import progress_line, say


@contextmanager
def _about(name: object) -> Iterator[None]:
    """Errors raised inside name the file that they are about."""
    try:
        yield
    except (InputError, OSError) as error:
        raise InputError(f"{name}: {reason(error)}") from None


def _scene(name: str) -> Scene:
    with _about(name):
        scene = open_scene(locate(name))
        if "rows" in scene.view.withheld:
            raise InputError(missing_parts(scene))
    _tell(filter(None, [missing_parts(scene)]))
    return scene


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        say(f"priorscope: note: {note}", sys.stderr)


def _check_output(output: Path | None, kind: Kind) -> None:
    if output:
        with _about(output):
            refuse_other_kind(output, kind)


def window(options: Namespace) -> int:
    from priorscope_app.gui.display import require_display

    require_display()
    from priorscope_app.gui.application import run

    return run(options.scene)


@progress_line("Exporting")
def export(options: Namespace) -> None:
    with _about(options.scene):
        document = read_document(locate(options.scene))
        lesson = lesson_from_json(document) if "steps" in document else None
    output, is_page = options.output, options.output.suffix.lower() in files.WEB_SUFFIXES
    _check_output(output, "web page" if is_page else "handout" if lesson else "figure")
    choices = {
        key: value
        for key, value in vars(options).items()
        if key in FIGURE_CHOICES and value not in (None, [])
    }
    if lesson:
        with _about(output):
            _lesson_page(lesson, options) if is_page else _handout(lesson, output)
        return
    scene = _raised(_with_family(_scene(options.scene), options), options)
    with _about(output):
        scene = revised(scene, options.preset, overlays=options.overlays or None, **choices)
        _scene_page(scene, choices, options) if is_page else files.export(scene, output)


def _handout(lesson: Lesson, output: Path) -> None:
    from priorscope_app.export.handout import answer_key_of, write_handout

    write_handout(lesson, output)
    _tell([f"{output} is the worksheet, and {answer_key_of(output)} its answer key"])


def _lesson_page(lesson: Lesson, options: Namespace) -> None:
    given = {key for key, value in vars(options).items() if value not in (None, [])}
    if given - {"run", "scene", "output", "theme", "title"}:
        raise InputError(
            "the page of a lesson shows its steps as they are, and takes only --title and --theme"
        )
    _web_page(dataclasses.replace(lesson, title=options.title or lesson.title), options)


def _scene_page(scene: Scene, choices: dict[str, Any], options: Namespace) -> None:
    if options.preset or choices.keys() - {"panels", "sweep", "theme", "title"}:
        raise InputError(
            "of a figure's settings, a web page takes only --panel, --sweep, --title and --theme"
        )
    if options.panels:
        scene = scene.with_view(panels=scene.view.figure.panels, maximised=None)
    if options.sweep:
        refuse_unknown("slider", [options.sweep], sliders(scene), "sweep")
        scene = scene.with_view(sliders=(options.sweep,))
    _web_page(lesson_of(scene, Path(options.scene).stem), options)


def _web_page(lesson: Lesson, options: Namespace) -> None:
    from priorscope_app.export.web.document import write_web_page

    write_web_page(lesson, options.output, options.theme or "light")


def _with_family(scene: Scene, options: Namespace) -> Scene:
    if options.others:
        with _about("--with"):
            others = [_scene(name).problem for name in options.others]
            # The last is the live one, whose slider is varied.
            problems = [*others, scene.problem] if options.vary else [scene.problem, *others]
            scene = family_of(problems, view=scene.view)
    if options.vary:
        slider, *values = options.vary
        with _about("--vary"):
            if not values:
                raise InputError("give a slider and then its values, such as noise 0.5 1 2")
            scene = varied(scene, slider, typed_numbers(" ".join(values)))
    with _about("--labels"):
        return named(scene, options.labels)


def _measured(scene: Scene, options: Namespace) -> Scene:
    if options.ratio is None:
        return scene
    if scene.mode != ScalarProblem.mode:
        raise InputError(f"{options.scene} is a {scene.mode} scene, and --ratio needs a 1-D prior")
    return with_ratio(with_panel(scene, True, "sensing"), options.ratio)


def _raised(scene: Scene, options: Namespace) -> Scene:
    if (options.surface or options.viewpoint) and scene.mode != MatrixProblem.mode:
        raise InputError(f"{options.scene} is a {scene.mode} scene, and only 2-D scenes have surfaces")
    viewpoint = Viewpoint(*options.viewpoint) if options.viewpoint else scene.view.viewpoint
    return with_surfaces(scene, options.surface, options.map).with_view(viewpoint=viewpoint)


@progress_line("Computing")
def report(options: Namespace) -> None:
    say(reports.written(_measured(_scene(options.scene), options), options.json))


def _table(options: Namespace) -> Table:
    return read_table(Path(options.table), options.sheet, options.header_line)


@progress_line("Fitting")
def fit(options: Namespace) -> None:
    _check_output(options.output, "scene")
    with _about(options.table):
        (scene, notes), noisy = _fitted(options)
        if not noisy and (options.posteriors or options.noise_column):
            raise InputError("--posteriors and --noise-column are for a table of noisy samples")
    if options.noise_std is not None:
        scene = sliders(scene)["noise"].apply(scene, options.noise_std)
    if noisy and options.posteriors:
        with _about(options.posteriors):
            samples.save_posteriors(samples.posteriors(noisy, scene), options.posteriors)
    with _about(options.output):
        save_scene(scene, options.output)
    _tell(notes)
    if noisy and not options.posteriors and options.noise_std is None:
        say(samples.posteriors(noisy, scene), end="")  # the scene has one noise, so it cannot show them


def _fitted(options: Namespace) -> tuple[importing.Imported, samples.Noisy | None]:
    """With the noisy samples that it came from, if it did."""
    source, names = Path(options.table), options.column
    if options.rule_error is not None and options.kind != "rule":
        raise InputError("--rule-error is for a table read with --as rule")
    if options.kind == "formula":
        scene = importing.from_formula(options.table, options.low, options.high).scene
        return importing.Imported(scene, [f"read as ${Formula.typeset(options.table)}$"]), None
    if source.suffix.lower() in images.IMAGE_SUFFIXES:
        return images.from_image(source), None
    table = _table(options)
    if options.kind == "density":
        return curves.from_density(table, names), None
    if options.kind == "rule":
        asked = curves.from_rule(table, names, Scene(ScalarProblem(None, options.noise_std or 1.0)))
        scene = with_rule_error(asked.scene, options.rule_error or 0.0)
        return importing.Imported(with_nearest_prior(scene), [*asked.notes, in_words(answer_in(scene))]), None
    noise = options.noise_column or options.noise_std
    if noise is None and not (names or options.exact):
        noise = samples.noise_column(table)
    if noise is None:
        return samples.from_samples(table, names, options.exact), None
    if options.exact:
        raise InputError("--exact is for clean samples, and these carry noise")
    noisy = samples.noisy_samples(table, names, noise)
    return samples.from_noisy_samples(noisy), noisy


@progress_line("Fitting")
def regress(options: Namespace) -> None:
    _check_output(options.output, "scene")
    with _about(options.table):
        scene, notes = regression_from(_table(options), options.target, options.features, options.hold_out)
    cov = None
    if options.prior_cov:
        with _about(options.prior_cov):
            cov = covariance_from(read_table(options.prior_cov), study_of(scene).design.features)
    scene = with_design(scene, prior_cov=cov, intercept=options.intercept, standardize=options.standardize)
    scene = scene.with_problem(noise_std=options.noise_std, prior_std=options.prior_std)
    if options.prior:
        if options.prior_std is not None or options.prior_cov:
            raise InputError("--prior takes the place of --prior-std and --prior-cov")
        source = _scene(options.prior)
        with _about(options.prior):
            scene = with_prior_of(scene, source)
    text = reports.written(scene.with_problem(notes=tuple(notes)) if notes else scene, options.json)
    if options.output:
        with _about(options.output):
            save_scene(scene, options.output)
    _tell(notes)
    say(text)
