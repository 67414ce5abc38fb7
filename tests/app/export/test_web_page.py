"""The web page, as a file and in a real browser."""

import base64
import gzip
import json
import re
import shutil

import numpy as np
import pytest
from bs4 import BeautifulSoup

from priorscope.progress import Cancelled, watched_by
from priorscope_app.cli import main
from priorscope_app.export.web import step as web_step
from priorscope_app.export.web import stops as web_stops
from priorscope_app.export.web.document import write_web_page
from priorscope_app.export.web.mathml import caption
from priorscope_app.io.files import locate, open_scene
from priorscope_app.io.lesson import Lesson, LessonStep, lesson_of

TEXT = r"Is $\lvert y\rvert \le \frac12$? <b>$5</b> </script> $\nosuch$ $$\hat w = \argmin_w \lVert w\rVert$$"


def scene(name, **view):
    return open_scene(locate(name)).with_view(**view)


def stops_in(path):
    """For each step, what fills each slot at each stop."""
    for script in BeautifulSoup(path.read_text("utf-8"), "html.parser").select("section script"):
        data = json.loads(gzip.decompress(base64.b64decode(script.string)))
        yield [
            {slot: "".join(data["fragments"][k] for k in parts) for slot, parts in stop["slots"].items()}
            for stop in data["stops"]
        ]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    atoms = scene("binary", panels=("prior", "psi", "phi"), hidden=("phi", "psi"))
    steps = (
        LessonStep("Two atoms", TEXT, atoms.with_view(readouts={"probe.values": ("Estimate ψ(y)",)})),
        LessonStep("Two sliders", "", scene("binary", panels=("psi",), sliders=("noise", "prior.share"))),
        LessonStep("Clusters", "", scene("three-clusters", panels=("log_evidence", "phi"))),
        LessonStep("Ridge", "", scene("eight-features", sliders=())),
    )
    path = tmp_path_factory.mktemp("page") / "lesson.html"
    write_web_page(Lesson("A <i>lesson</i>", steps), path)
    return path


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("there is no Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def visit(browser, path):
    """Opens the page without a network. It must log no error, and ask for no other file."""
    contexts, troubles = [], []

    def opened(anchor="", width=1280, **options):
        contexts.append(
            browser.new_context(viewport={"width": width, "height": 720}, offline=True, **options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda message: troubles.append(message.text))
        page.on(
            "request", lambda each: each.url.startswith(("data:", path.as_uri())) or troubles.append(each)
        )
        page.goto(path.as_uri() + anchor)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert troubles == []


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


def test_keys_reveal_in_order_and_then_turn_the_page(visit, expect):
    page = visit()
    psi, phi = (page.locator(f'#step-1 [data-slot="panel.{key}"]') for key in ("psi", "phi"))
    notes = page.locator("#step-1 .notes")
    expect(phi).to_be_hidden()
    page.keyboard.press("Space")
    expect(phi).to_be_visible()
    expect(psi).to_be_hidden()
    assert re.fullmatch(r"What will.*Estimate ψ\(y\)\s+\?", notes.inner_text().strip(), re.DOTALL)
    expect(page.locator("#step-1 .marks")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(psi).to_be_visible()
    assert "φ is not convex" in notes.inner_text()
    page.keyboard.press("Space")
    expect(page.locator("h2:visible")).to_have_text("Two sliders")
    page.go_back()
    expect(page.locator("h2:visible")).to_have_text("Two atoms")
    page.keyboard.press("0")
    expect(phi).to_be_hidden()
    page.locator("#step-1 .cover").last.click()
    page.keyboard.press("Space")
    expect(phi).to_be_visible()
    expect(psi).to_be_visible()


def test_a_slider_changes_the_picture_and_its_verdict(visit, expect):
    page = visit("#step-2")
    noise, share = page.locator("#step-2 .slider").all()
    verdict, panel = page.locator("#step-2 .notes .answer strong"), page.locator("#step-2 .panel")
    first, start = panel.screenshot(), noise.locator("b").inner_text()
    noise.locator("input").press("End")
    expect(verdict).to_have_text("φ is convex")
    assert panel.screenshot() != first
    share.locator("input").press("ArrowRight")
    expect(noise.locator("b")).to_have_text(start)
    assert float(share.locator("b").inner_text()) > 0.5
    page.get_by_role("button", name="Reset").click()
    expect(share.locator("b")).to_have_text("0.5")
    assert panel.screenshot() == first


def test_a_phone_gets_one_column_with_the_slider_in_reach(visit, expect):
    page = visit(width=375, is_mobile=True, has_touch=True)
    page.locator("#step-1 .cover").first.tap()
    expect(page.locator('#step-1 [data-slot="panel.psi"]')).to_be_visible()
    expect(page.locator("#step-1 .slider")).to_be_in_viewport(ratio=1)
    page.evaluate("scrollTo(0, 0)")
    track = page.locator("#step-1 .slider input").bounding_box()
    page.touchscreen.tap(track["x"] + track["width"] - 5, track["y"] + track["height"] / 2)
    page.locator("#step-1 .cover").last.tap()
    expect(page.locator("#step-1 .brief strong:visible")).to_have_text("φ is convex")
    for number in "1234":
        page.get_by_role("link", name=number).tap()
        expect(page.locator(f"#step-{number}")).to_be_visible()
        boxes = [each.bounding_box() for each in page.locator(".panel:visible").all()]
        assert len({box["x"] for box in boxes}) == 1 and boxes[0]["width"] > 330
        assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_captions_stay_text_and_the_page_reads_without_its_script(visit, expect):
    page = visit(java_script_enabled=False)
    expect(page.locator("h1")).to_have_text("A <i>lesson</i>")
    expect(page.locator("#step-1 .story p")).to_contain_text(r"<b>$5</b> </script> $\nosuch$")
    assert page.locator(".story math").count() == 2
    top, bottom = (each.bounding_box() for each in page.locator("mfrac > *").all())
    assert top["y"] + top["height"] < bottom["y"]
    expect(page.locator("h2:visible")).to_have_count(4)
    page.locator("#step-1 .cover").first.click()
    expect(page.locator('#step-1 [data-slot="panel.psi"]')).to_be_visible()


def test_text_within_a_formula_is_no_markup():
    page = BeautifulSoup(caption(r"$\text{<img src=x>} < 1$"), "html.parser")
    assert page.math and not page.img and "<img" in page.text


def test_every_stop_has_its_own_true_verdict_and_number(path):
    """Atoms at ±1 give ψ = tanh(y/σ²), and a convex φ from σ = 1 on."""
    stops = next(stops_in(path))
    assert len(stops) == 25
    for stop in stops:
        noise = float(stop["value.noise"])
        assert ("φ is convex" in stop["verdict"]) == (noise >= 1)
        y = float(re.search(r"Observed y\s=\s([\d.]+)", stop["parameters"])[1])
        shown = float(re.search(r'"answer">([^<]+)', stop["readouts"])[1])
        assert shown == pytest.approx(np.tanh(y / noise**2), rel=5e-3)


def test_the_curve_lies_where_the_ticks_say(path):
    for stop in next(stops_in(path)):
        svg, noise = BeautifulSoup(stop["panel.psi"], "html.parser"), float(stop["value.noise"])
        ticks = [float(each.text.replace("−", "-")) for each in svg.select('text[fill="#5d6b79"]')[:-1]]
        rule = svg.select_one('path[stroke="#5d6b79"]')["d"]
        across, up = (list(map(int, re.findall(each, rule))) for each in (r"M(\d+) \d+v", r"M\d+ (\d+)h"))
        runs = "".join(each["d"] for each in svg.select('svg path[stroke="#0b62b8"]')).split("M0 0m")[1:]
        points = np.vstack(
            [np.array(re.findall(r"-?\d+", run), int).reshape(-1, 2).cumsum(0) for run in runs]
        )
        y = np.polyval(np.polyfit(across, ticks[: len(across)], 1), points[:, 0])
        z = np.polyval(np.polyfit(up, ticks[len(across) :], 1), points[:, 1])
        pixel = 0.01  # on a phone, in units of y and z
        assert np.all(
            (np.tanh((y - pixel) / noise**2) - pixel < z) & (z < np.tanh((y + pixel) / noise**2) + pixel)
        )


def test_axes_hold_still(path):
    for stops in stops_in(path):
        for slot in (each for each in stops[0] if each.startswith("panel.")):
            rules = {tuple(re.findall(r'd="(M\d+ \d+V[^"]*)"', stop[slot])) for stop in stops}
            assert len(rules) == 1, slot


def test_a_heavy_step_gets_fewer_stops_over_the_same_range(tmp_path, monkeypatch):
    monkeypatch.setattr(web_step, "_MOST_BYTES", 150_000)
    write_web_page(lesson_of(scene("ring", panels=("phi",)), "Ring"), path := tmp_path / "ring.html")
    values = [float(stop["value.noise"]) for stop in next(stops_in(path))]
    assert 3 <= len(values) < 25 and max(values) / min(values) > 100
    assert path.stat().st_size < 200_000


def test_a_slow_slider_keeps_its_coarsest_stops(tmp_path, monkeypatch):
    monkeypatch.setattr(web_stops, "_MOST_SECONDS", 0)
    write_web_page(lesson_of(scene("gaussian", panels=("psi",)), "Slow"), path := tmp_path / "slow.html")
    values = [float(stop["value.noise"]) for stop in next(stops_in(path))]
    assert len(values) == 6 and max(values) / min(values) > 100


def test_progress_rises_and_cancelling_leaves_the_old_file(tmp_path):
    (path := tmp_path / "old.html").write_text("old")
    shares, step = [], LessonStep("", "", scene("gaussian", panels=("psi",)))

    def watch(done):
        shares.extend([] if done is None else [done])
        if done and done > 0.7:
            raise Cancelled

    with watched_by(watch), pytest.raises(Cancelled):
        write_web_page(Lesson("", (step, step)), path)
    assert shares == sorted(shares) and len(set(shares)) > 24
    assert path.read_text() == "old"


def test_a_users_rows_stay_out_unless_plotted(tmp_path):
    rows = np.random.default_rng(0).normal(size=(12, 3)).round(6)
    table, saved, path = tmp_path / "t.csv", tmp_path / "s.json", tmp_path / "s.html"
    np.savetxt(table, rows, "%f", ",", header="<dose>,salary,y", comments="")
    assert main(["regress", str(table), "--target", "y", "--features", "<dose>", "-o", str(saved)]) == 0
    assert main(["export", str(saved), "-o", str(path), "--panel", "coefficients", "--sweep", "width"]) == 0
    [stops] = stops_in(path)
    held = path.read_text("utf-8") + json.dumps(stops)
    assert "value.width" in stops[0] and "&lt;dose&gt;" in held
    secrets = ["salary", "<dose>", "priorscope-scene", *(f"{abs(each):f}" for each in rows.flat)]
    assert [each for each in secrets if each in held] == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["laplace", "--width", "85mm"], "a web page"),
        (["laplace", "--sweep", "nosuch"], "prior.scale"),
        (["heavy-tails", "--panel", "psi"], "of a lesson"),
    ],
)
def test_options_that_a_page_cannot_follow_are_refused(words, cause, tmp_path, capsys):
    assert main(["export", *words, "-o", str(tmp_path / "x.html")]) == 1
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
