"""Tables as people save them."""

import gzip
import json

import numpy as np
import pytest
from openpyxl import Workbook
from PIL import Image, ImageDraw

import priorscope as ps
from priorscope_app.cli import main
from priorscope_app.io.files import open_scene
from priorscope_app.io.tables.table import read_table
from priorscope_app.modes.regression.importing import covariance_from

CLEAN = "größe,x,y\n1.5,2,-0.25\n2.25,1000,3\n-4,7,0.001\n"
VALUES = [[1.5, 2, -0.25], [2.25, 1000, 3], [-4, 7, 0.001]]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def written(tmp_path):
    def write(content, name="table.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("-", "−"),
        CLEAN.replace("1000", '"1,000"'),
        CLEAN.upper().replace("SS", "ß"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        SEMICOLONS.encode("cp1252"),
        "sep=;\n" + SEMICOLONS.replace("1000", "1.000"),
        "Results of 2024,,\n,,\n" + CLEAN,
        "Results of 2024\n\n" + CLEAN.replace(",", " "),
        "# " + CLEAN.replace(",", " "),
        "% Bench 4, run 2\n% " + CLEAN,
        "// made by hand\n" + CLEAN.replace("\n", "\n# checked\n", 2),
        "Trial,Spring\nInputs,,Output\n" + CLEAN,
        CLEAN.replace("\n", "\nkg,m/s,(ratio)\n", 1),
        "; " + CLEAN.replace(",", " "),
        "# " + CLEAN.replace(",", " ").replace("\n", "\n# kg m s\n", 1),
        "```csv\n" + CLEAN + "```\n",
        "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.replace("\n", "\n-,-,-\n", 1).split()),
        gzip.compress(CLEAN.encode(), mtime=0),
        CLEAN + "Source: our lab\n",
        ",größe,x,y\n0,1.5,2,-0.25\n1,2.25,1000,3\n2,-4,7,0.001\n",
        '"größe" "x" "y"\n"1" 1.5 2 -0.25\n"2" 2.25 1000 3\n"3" -4 7 0.001\n',
    ],
    ids=lambda content: ascii(content[:30]),
)
def test_a_table_reads_the_same_however_it_is_saved(written, content):
    table = read_table(written(content))
    assert table.complete_rows(["Größe", " x", "y"])[0].tolist() == VALUES
    assert len(table.measured) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("name", ["x", "é", "°C", "€", "±x", "½", "‰", "µ", "größe", "“q”"])
def test_the_shortest_tables_keep_their_names_in_each_encoding(written, encoding, name):
    mark = "\ufeff" if "16" in encoding else ""
    for text, names in ((f"{name}\n1", [name]), (f"y;{name}\r\n1;2\r\n", ["y", name])):
        assert read_table(written((mark + text).encode(encoding))).numeric == names


def test_a_workbook_reads_like_its_text(tmp_path):
    book = Workbook()
    for row in (["A title"], [], ["größe", "x", "y"], *VALUES):
        book.active.append(row)
    book.save(tmp_path / "table.xlsx")
    assert read_table(tmp_path / "table.xlsx").complete_rows(["größe", "x", "y"])[0].tolist() == VALUES


@pytest.mark.parametrize(
    ("content", "values"),
    [
        (CLEAN.partition("\n")[2], VALUES),
        ("z\n1,5\n2,25\n", [[1.5], [2.25]]),
        ("1.5\n\n2\n", [[1.5], [2]]),
        ("a,b\n1,5\n2,25\n", [[1, 5], [2, 25]]),
        ("# Source: us\n-3.5, 1\n2.5, 4\n", [[-3.5, 1], [2.5, 4]]),
        ("0\n0.25\n0.5\n0.75\n", [[0], [0.25], [0.5], [0.75]]),
        ("Heights of pupils\nheight\n1.5\n2\n", [[1.5], [2]]),
        ("2,3,red,blue\n1.5,2,3,0\n2.5,3,4,1\n", [[1.5, 2, 3, 0], [2.5, 3, 4, 1]]),
        ("land,1990,2000\na,1.5,2\nb,3,4\n", [[1.5, 2], [3, 4]]),
        (",1.5,4.25\n71,1,2\n70,3,4\n", [[1, 2], [3, 4]]),
        (",10,20,30\na,1.5,2,0\nb,3,4,0\n", [[1.5, 2, 0], [3, 4, 0]]),
        ("cost;gain\n1.200,50 €;-5 %\n3 €;2,5 %\n", [[1200.5, -5], [3, 2.5]]),
        ('cost,n\n"$1,200.50",1\n($3),2\n-$4,5\n', [[1200.5, 1], [-3, 2], [-4, 5]]),
        ("cost,n\n $(3.50) ,1\n $-   ,2\n", [[-3.5, 1], [0, 2]]),
        ("cost,n\n3 USD,1\n4.5 USD,2\n", [[3, 1], [4.5, 2]]),
        ("1,2,3\n1.5,2.5,0.5\n3.0,4.0,0.5\n", [[1.5, 2.5, 0.5], [3, 4, 0.5]]),
        ("2 2\nx y\n1.5 2\n3 4\n", [[1.5, 2], [3, 4]]),
        ('x,note\n1,"two\nlines"\n5,b\n', [[1], [5]]),
        (",0,1\n0,1.5,2\n1,3,4\n", [[1.5, 2], [3, 4]]),
    ],
)
def test_tables_with_one_column_or_no_names(written, content, values):
    table = read_table(written(content))
    assert table.complete_rows(table.measured)[0].tolist() == values


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no rows of numbers"),
        ("1,5\n2,25\n", "two whole numbers or one with a decimal comma"),
        ("x\ty\n1,500\t2\n2,250\t3\n", "'1,500' on line 2 could have"),
        ("x,y\n1,2\n3,4 kg\n5,6\n", "line 3 holds '4 kg'"),
        ("x,y\n1,2\n3,inf\n5,6\n", "line 3 holds 'inf'"),
        ("x,y\n1,2\n3,4,5\n6,7\n", "line 3 has 3 values"),
        ("level\ntrace\n0.4\n0.7\n", "line 2 holds 'trace'"),
        ("level\nabout 4\n0.4\n0.7\n", "line 2 holds 'about 4'"),
        ("1.5,n.d.\n2,3\n4,5\n6,7\n", "line 1 holds 'n.d.'"),
        ("who,x\na,absent\nb,2\nc,3\n", "line 2 holds 'absent'"),
        ('x,who\n1,"a\n2,b\n3,c"\n4,d\n', "line 2 opens a quote"),
        ("x,y\n1,10%\n2,0.2\n3,5%\n", "line 3 holds '0.2', but other lines are in %"),
        ("x,y\n1,$1\n2,€2\n", "line 3 holds '€2'"),
        ("x y z\n1 2 3\n4 5\n6 7 8\n", "a missing value needs NA"),
        ("who,x,y\na,1,2\nb,2,5\nc,4,1\nSumme,7,8\n", "line 5 is a row of totals"),
        (b"\xd0\xcf\x11\xe0", "an old .xls"),
        ("x,x\n1,2\n3,4\n", "2 columns are named"),
        ("name,x\na,1\nb,2\nTotal,3\n", "totals"),
        (b"\x00\x01\x02\xff" * 9, "not a table"),
        (b"PK\x03\x04 broken", "not a readable"),
    ],
    ids=lambda each: ascii(each[:24]),
)
def test_what_is_ambiguous_or_broken_gets_a_message(written, content, cause):
    with pytest.raises(ps.InputError, match=cause):
        table = read_table(written(content))
        table.complete_rows(table.numeric)


@pytest.mark.parametrize("delimiter", ",; \t")
@pytest.mark.parametrize(
    "odd",
    [
        *("", "\n", "# c|1|2\n", "Source\n", "a|NA|2\n", "NA|NA|NA\n", "a|1\n", "a|1|2|3\n", "a|inf|2\n"),
        *("a|<1|2\n", '"a\nb"|1|2\n', '"a|1|2\n', "Total|1|2\n", "a|1e+60|2\n", "a|1.000|2\r\n"),
    ],
)
def test_a_long_text_reads_the_same_quickly_as_carefully(written, monkeypatch, delimiter, odd):
    def outcome(path, long_text):
        monkeypatch.setattr("priorscope_app.io.tables.table._LONG_TEXT", long_text)
        try:
            table = read_table(path)
        except ps.InputError as error:
            return str(error)
        return [(x.name, x.levels, x.flaw, x.values) for x in table.columns], table.lines, table.notes

    rows = "".join(f"{'ab'[k % 2]}|{k / 7}|{k}\n" for k in range(110))
    rows = rows.replace(".", ",") if delimiter == ";" else rows
    for text in (f"who|x|n\n{rows}{odd}", f"Title\n\nwho|x|n\n{rows}{odd}{rows}"):
        path = written(text.replace("|", delimiter))
        np.testing.assert_equal(outcome(path, 0), outcome(path, np.inf))


def test_regress_says_what_it_left_out(written, capsys):
    path = written("x,who,y\n0,a,1\n1,b,NA\n2,c,5\n,d,4\n3,e,7\n")
    assert (
        main(["regress", str(path), "--target", "Y", "--noise-std", "1", "--prior-std", "1", "--json"]) == 0
    )
    out, err = capsys.readouterr()
    facts = json.loads(out)

    assert "who, as free text" in err
    assert "2 rows with missing values, on line 3, 5" in err
    assert facts["rows"] == 3
    assert (facts["ols"]["intercept"], facts["ols"]["coefficients"]["x"]) == pytest.approx((1, 2))
    assert facts["bayes"]["coefficients"]["x"] == pytest.approx(28 / 17)


def test_a_prior_covariance_is_matched_to_the_features_by_name(written, capsys):
    data, cov = written("a,b,y\n1,0,1\n0,1,2\n"), written(",b,a\nb,4,1\na,1,2\n", "cov.csv")
    assert (
        main(
            [
                "regress",
                str(data),
                "--target",
                "y",
                "--prior-cov",
                str(cov),
                "--noise-std",
                "1",
                "--no-intercept",
                "--json",
            ]
        )
        == 0
    )
    prior = np.array([[2, 1], [1, 4]])
    found = json.loads(capsys.readouterr().out)["bayes"]["coefficients"]
    assert [found["a"], found["b"]] == pytest.approx(prior @ np.linalg.solve(prior + np.eye(2), [1, 2]))


def test_a_covariance_keeps_a_first_column_that_counts(written):
    matrix = covariance_from(read_table(written("1 2 3\n2 5 7\n3 7 14\n")), ["a", "b", "c"])
    assert matrix == ((1, 2, 3), (2, 5, 7), (3, 7, 14))


def test_fit_makes_a_scene_of_each_kind_of_source(written, tmp_path):
    def fitted(*words):
        assert main(["fit", *map(str, words), "-o", str(tmp_path / "scene.json")]) == 0
        return open_scene(tmp_path / "scene.json")

    samples = written(
        "u,v\n" + "\n".join(f"{u},{v}" for u, v in np.random.default_rng(0).normal(3, 2, (400, 2)))
    )
    line = written("z,p\n" + "\n".join(f"{z},{z / 2}" for z in range(9, 0, -1)), "line.csv")
    image = Image.new("RGB", (200, 100), "white")
    ImageDraw.Draw(image).ellipse((150, 10, 180, 40), fill="black")
    image.save(tmp_path / "blot.png")

    assert fitted(samples).problem.prior.mean == pytest.approx([3, 3], abs=0.3)
    assert len(fitted(samples, "--column", "v").view.samples) == 400
    assert fitted(samples, "--column", "u", "--noise-std", 1.9).problem.estimator().psi(7) < 4.5
    assert fitted(line, "--as", "density").problem.prior.support == (1, 9)
    swapped = written("Density,size\n3,1\n1,2\n2,9", "swapped.csv")
    assert fitted(swapped, "--as", "density").problem.prior.support == (1, 9)
    assert fitted(line, "--as", "rule", "--noise-std", 2).problem.prior.std == pytest.approx(2)
    assert fitted("z^2", "--as", "formula", "--low", 0, "--high", 1).problem.prior.support == (0, 1)
    assert fitted(tmp_path / "blot.png").problem.estimator().psi([2.3, 0.9]) == pytest.approx(
        [2.3, 0.9], abs=0.05
    )
    assert main(["fit", str(line), "-o", str(line)]) == 1
