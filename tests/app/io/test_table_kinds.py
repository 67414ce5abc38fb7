"""Each kind of table that is easily misread gives its right value through the command line."""

import csv
import io
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from openpyxl import Workbook
from scipy.io import savemat

import priorscope as ps
from priorscope_app.cli import main
from priorscope_app.io.files import open_scene

TABLES = Path(__file__).with_name("tables")


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    """Runs a command on a saved table, or on the given text. Gives its exit code, output and notes."""
    monkeypatch.chdir(tmp_path)

    def run(command, text=None):
        verb, name, *words = shlex.split(command)
        if text is not None:
            Path(name).write_text(text, encoding="utf-8")
        path = name if Path(name).exists() else str(TABLES / name)
        code = main([verb, path, *words, "-o", "scene.json", *["--json"] * (verb == "regress")])
        return code, *capsys.readouterr()

    return run


def scene():
    return open_scene(Path("scene.json"))


def slopes(out):
    return json.loads(out)["ols"]["coefficients"]


TUTOR = {"hours": 2, "tutor": 19.667}


@pytest.mark.parametrize(
    ("words", "expected", "said"),
    [
        (
            "pandas-noindex.csv --target 2",
            {"0": 1.425, "1": 2.432},
            "could also be data, with no header line (--header-line 0)",
        ),
        ("index-regress.csv --target gain", {"dose": 1.991}, "Left out id, as row numbers"),
        ("category.csv --target score", TUTOR, "tutor (yes against no)"),
        ("logical.csv --target score", TUTOR, "tutor (TRUE against FALSE)"),
        (
            "money-percent.csv --target sold",
            {"price": -8.50, "discount": 0.711, "shelf": 0.822},
            "discount in percentage points",
        ),
        ("title-two.csv --target y", {"x": 2.02}, ""),
        ("title-two.csv --target y --header-line 2", {"x": 2.02}, ""),
        ("labelled-header.dat --target y", {"x": 0.97}, ""),
        ("matlab-comment.txt --target y", {"x": 0.97}, ""),
        ("second-sheet.xlsx --target y", {"x": 2.02}, "Read the sheet Data"),
        ("second-sheet.xlsx --target y --sheet 2", {"x": 2.02}, ""),
    ],
)
def test_a_regression_has_its_slopes(run, words, expected, said):
    _, out, err = run(f"regress {words}")
    assert slopes(out) == pytest.approx(expected, abs=1e-3, rel=5e-4)
    assert said in err


def test_an_identifier_can_be_put_back(run):
    assert slopes(run("regress index-regress.csv --target gain --features id dose")[1])[
        "dose"
    ] == pytest.approx(1.192, abs=1e-3)


@pytest.mark.parametrize(
    ("words", "count", "mean", "said"),
    [
        ("pandas-one.csv", 6, 4.95, "read as the header. It could also be data"),
        ("pandas-one.csv --header-line 0", 7, 29.7 / 7, ""),
        ("index-samples.csv", 6, 4.95, "Left out rownames"),
        ("samples.npy", 20, 0.1345, ""),
        ("samples.mat", 20, 0.1345, ""),
        ("rounded.csv", 84, 170, "rounded to steps of 1"),
    ],
)
def test_samples_give_one_bell_at_their_mean(run, words, count, mean, said):
    assert said in run(f"fit {words}")[2]
    assert (len(scene().view.samples), scene().problem.prior.mean) == (count, pytest.approx(mean))


def test_a_leading_zero_stays_data_among_whole_numbers(run):
    assert "read as data. It could also be the header" in run("fit counts.csv", "0\n3\n1\n4\n")[2]
    assert scene().problem.prior.mean == pytest.approx(2)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit first-cell.csv", "line 2 holds '<0.1'"),
        ("regress first-row-mixed.csv --target y", "line 2 holds '<0.5'"),
        ("fit first-rows.csv --as density", "line 2 holds '(2)'"),
        ("regress open-quote.csv --target y", "line 6 opens a quote"),
        ("fit two-curves.csv --as density", "2 curves: wide, narrow"),
        ("fit wrapped.txt", "one list wrapped over several lines"),
        ("regress names-with-spaces.txt --target mpg", "a name with spaces needs quotes"),
        ("regress second-sheet.xlsx --target y --sheet About", "no rows of numbers"),
        ("regress second-sheet.xlsx --target y --sheet Dota", "there are About, Data"),
        ("fit rounded.csv --posteriors p.csv", "noisy samples"),
    ],
)
def test_a_refusal_names_the_true_cause(run, command, cause):
    code, _, err = run(command)
    assert code == 1
    assert cause in err


def test_rounding_is_allowed_for_unless_values_are_kept_exact(run):
    run("fit rounded.csv")
    assert scene().problem.prior.std == pytest.approx(1.4, abs=0.05)
    assert scene().problem.estimator().is_convex()
    assert "rounded to" not in run("fit rounded.csv --exact")[2]
    assert scene().problem.prior.points.tolist() == list(range(167, 174))
    assert scene().problem.prior.weights == pytest.approx(np.array([3, 9, 18, 24, 18, 9, 3]) / 84)


def test_coarse_rounding_gives_no_spikes(run):
    assert "steps of 5" in run("fit t.csv", "age\n" + "20\n" * 30 + "25\n" * 90 + "30\n" * 30)[2]
    assert scene().problem.prior.std == pytest.approx(10**0.5)


def test_narrow_clusters_keep_their_widths(run):
    run("fit narrow-clusters.csv")
    widths = sorted(part.std for _, part in scene().problem.prior.parts())
    assert widths == pytest.approx([0.0070, 0.0095], abs=1e-4)


def test_a_disc_with_rounded_corners_is_the_disc(run):
    run("fit disc-rounded-corners.png")
    assert np.count_nonzero(scene().problem.prior.weights) == 489


@pytest.mark.parametrize("words", ["", "--column estimate --noise-column se"])
def test_each_row_gets_its_posterior(run, words):
    rows = list(csv.DictReader(io.StringIO(run(f"fit estimate-se.csv {words}")[1])))
    means = [float(row["posterior_mean"]) for row in rows]
    assert means == pytest.approx([-3.58, -3.58, 0.91, 4.40, 4.40, 2.70], abs=0.006)
    assert [row["site"] for row in rows] == list("abcdef")
    assert scene().problem.prior.dimension == 1


def test_posteriors_replace_their_like_but_never_data(run):
    text = "name,y,se\n=1+1,1,1\nb,2,2\n"
    assert [run("fit t.csv --posteriors p.csv", text)[0] for _ in range(2)] == [0, 0]
    assert "'=1+1" in Path("p.csv").read_text(encoding="utf-8")
    assert run("fit t.csv --posteriors t.csv")[0] == 1
    assert Path("t.csv").read_text() == text


def test_a_slight_dip_is_clipped_and_a_deep_one_refused(run):
    assert "-0.002 on line 1" in run("fit traced-dip.csv --as density")[2]
    assert scene().problem.prior.density.tolist() == [0, 0.13, 0.4, 0.13, 0.001]
    assert "-0.3 on line 3" in run("fit t.csv --as density", "z,p\n1,1\n2,-0.3\n3,1\n")[2]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ((TABLES / "two-curves.csv").read_text(), "narrow"),
        ("z,wide,narrow\n-2,0.1,\n-1,,0.1\n0,0.4,0.9\n1,,0.1\n2,0.1,\n", "narrow"),
        ("curve,z,p\na,-2,0.1\na,0,0.4\na,2,0.1\nb,-1,0.1\nb,0,0.9\nb,1,0.1\n", "b"),
        ("-2 0.1\n0 0.4\n2 0.1\n\n-1 0.1\n0 0.9\n1 0.1\n", "curve 2"),
    ],
)
def test_one_of_several_curves_is_chosen(run, text, name):
    assert "2 curves" in run("fit t.csv --as density", text)[2]
    run(f"fit t.csv --as density --column '{name}'")
    assert scene().problem.prior == ps.Drawn(z=[-1, 0, 1], density=[0.1, 0.9, 0.1])


def test_categories_are_coded_against_a_base_and_free_text_is_left_out(run):
    effects = {"high": 0, "low": -2, "none": -5}
    rows = [(k, 2001 + k, dose, f"seen on day {k}") for k, dose in enumerate([*effects] * 3)]
    text = "".join(f"{k},{year},{dose},{note},{year / 2 + effects[dose]}\n" for k, year, dose, note in rows)
    _, out, err = run("regress t.csv --target y", "PassengerId,Year,dose,note,y\n" + text)
    assert slopes(out) == pytest.approx({"Year": 0.5, "dose: low": -2, "dose: none": -5})
    assert "dose (against high)" in err
    assert "note, as free text" in err


@pytest.mark.parametrize(
    ("name", "marks", "option"),
    [
        ("train", "T F", "train"),
        ("test", "0 1", "test"),
        ("set", "train test", "set"),
        ("fold", "1 2", "fold=2"),
    ],
)
def test_rows_are_held_out_and_their_error_is_reported(run, name, marks, option):
    x, y = np.random.default_rng(0).normal(size=(2, 12))
    text = f"\tx\ty\t{name}\n" + "".join(
        f"{k + 1}\t{x[k]}\t{y[k]}\t{marks.split()[k > 7]}\n" for k in range(12)
    )
    facts = json.loads(run(f"regress t.data --target y --hold-out {option}", text)[1])
    line = np.polyfit(x[:8], y[:8], 1)

    assert (facts["rows"], facts["held_out_rows"]) == (8, 4)
    assert facts["ols"]["coefficients"] == pytest.approx({"x": line[0]})
    assert facts["ols"]["held_out_error"] == pytest.approx(np.mean((np.polyval(line, x[8:]) - y[8:]) ** 2))
    assert scene().problem.design.model().rows == 8


def test_a_split_is_no_feature(run):
    _, out, err = run("regress t.csv --target y", "x,y,train\n1,2,T\n2,4,F\n3,6,T\n4,8,F\n")
    assert slopes(out) == pytest.approx({"x": 2})
    assert "--hold-out train" in err


def test_a_merged_heading_does_not_beat_the_header_and_percentages_are_as_shown(run):
    book = Workbook()
    for row in (["Inputs", None, "Output"], ["x", "share", "y"], [1, 0.1, 12], [2, 0.3, 34], [4, 0.2, 28]):
        book.active.append(row)
    book.active.merge_cells("A1:B1")
    for cell in book.active["B"]:
        cell.number_format = "0%"
    book.save("t.xlsx")
    assert slopes(run("regress t.xlsx --target y")[1]) == pytest.approx({"x": 2, "share": 1})


def test_stored_variables_of_one_length_are_columns(run):
    X = np.random.default_rng(0).normal(size=(9, 2))
    savemat("t.mat", {"X": X, "y": X @ [2, 3], "rate": 5, "who": "me"})
    np.savez("t.npz", X=X, y=X @ [2, 3])
    for name in ("t.mat", "t.npz"):
        assert slopes(run(f"regress {name} --target y")[1]) == pytest.approx({"X 1": 2, "X 2": 3})


def test_a_pickle_is_never_loaded(run):
    class Trap:
        def __reduce__(self):
            return Path.touch, (Path("sprung"),)

    np.save("t.npy", np.array([Trap()]))
    assert "could run code" in run("fit t.npy")[2]
    assert not Path("sprung").exists()


@pytest.mark.parametrize(
    ("name", "encoding"), [("Ђ рост", "cp1251"), ("身長、", "shift_jis"), ("ťŤ", "cp1250")]
)
def test_text_in_another_code_page_keeps_its_numbers(run, name, encoding):
    Path("t.csv").write_bytes(f"{name},y\n1,2\n2,4\n4,8\n".encode(encoding))
    _, out, err = run("regress t.csv --target y")
    assert list(slopes(out).values()) == pytest.approx([2])
    assert "save the file as UTF-8" in err
