"""The report in headless Chromium."""

import re
import shutil
from dataclasses import replace
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import Error, sync_playwright

import causeprobe
from causeprobe.api.runs import save_run
from causeprobe.core.predictions import Prediction
from causeprobe.evaluation.storage.results import UsedPrompt
from causeprobe.report.geometry import score_axis
from tests.planted import evaluator_of, exact, saved, small_data, study_run
from tests.report import twin_runs

MARKUP = '</script></title>"><script>alert(1)</script><img src=x onerror=alert(2)>'
NAME = "<script>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            launched = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("Chromium is not installed; run: playwright install chromium")
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test on any console message, dialog or further request."""
    context, trouble = browser.new_context(offline=True), []

    def open_page(path, width=1400):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.message))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda sent: sent.url == path.as_uri() or trouble.append(sent.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    context.close()
    assert not trouble


def open_all(page):
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - innerWidth")


def cut_tables(page):
    script = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)"
    return [text[:80] for text in page.locator(".scroll").evaluate_all(script)]


@pytest.mark.parametrize("width", [380, 1400])
def test_the_page_fits_the_window_and_starts_with_the_opening(visit, width):
    page = visit(study_run().report, width)
    assert page.locator("h2").all_inner_texts() == [
        *("Findings", "Scores under each change", "Scores by kind of item"),
        *("With the evidence spoiled", "Training", "Rationales"),
        *("Beside the reference study", "Where the models broke", "All figures"),
    ]
    assert page.locator(".opening code").bounding_box()["y"] < 500
    open_all(page)
    assert overflow(page) <= 0
    assert width == 380 or not cut_tables(page)
    assert page.locator(".panel .plot").first.bounding_box()["width"] >= 100


@pytest.mark.parametrize("width", [380, 1400])
def test_twins_are_drawn_by_distance_and_a_missed_pair_is_legible(visit, width):
    page = visit(twin_runs.sees_as_far_as(1).report, width)
    heights = page.locator(".twins .curve .own").evaluate_all(
        "all => all.map(dot => dot.cy.baseVal.value)"
    )
    assert [1 - height / 130 for height in heights] == [1, 1, 0.5, 0.5, 0.5]
    pair = page.locator("details.twins").first
    assert pair.locator(".shared .text").is_hidden()
    assert pair.locator("mark:visible").count() >= 2
    assert pair.locator(".tag").all_inner_texts() == ["sees-1: yes"] * 2
    assert pair.locator(".bad").count() == 1
    assert pair.locator(".reply").first.inner_text() == twin_runs.REPLY
    one, other = pair.locator(".graph").all()
    places = "all => all.map(name => name.outerHTML)"
    assert one.locator("text").evaluate_all(places) == other.locator("text").evaluate_all(places)
    assert one.locator(".arrow.new").count() > 2
    assert one.locator("text").first.bounding_box()["height"] >= 9
    open_all(page)
    assert overflow(page) <= 0


def test_marks_stand_at_their_scores(visit):
    panel = visit(study_run().report).locator(".panel").nth(1)
    model = study_run().results["models"]["converged"]
    places = panel.locator(".plot").evaluate_all(
        "all => all.map(plot => plot.querySelector('.own').cx.baseVal.value / plot.clientWidth)"
    )
    assert places == pytest.approx([r["f1"] for r in model["probes"].values()], abs=0.01)


@pytest.mark.parametrize("width", [380, 1400])
def test_the_leaderboard_fits_the_window_and_leads_to_each_run(visit, tmp_path, width):
    name, evaluator = MARKUP + "x" * 60, evaluator_of(small_data(3), "original")
    others = [saved(tmp_path / folder, name, exact, evaluator) for folder in ("one", "two")]
    report = causeprobe.write_report([*others, study_run()], tmp_path / "all.html", metric="mcc")
    page, entries = visit(report.path, width), report.leaderboard.entries
    assert page.locator(".who a").all_inner_texts() == [entry.name for entry in entries]
    assert page.locator(".unranked").filter(has_text="not ranked: other items").count() == 2
    places = page.locator(".ranked .plot").evaluate_all(
        "all => all.map(plot => plot.querySelector('.own').cx.baseVal.value / plot.clientWidth)"
    )
    low, high = score_axis(e.score for e in (*entries, *report.leaderboard.baselines))
    scores = [low + place * (high - low) for place in places]
    assert scores == pytest.approx([e.score.value for e in report.leaderboard.ranked], abs=0.02)
    assert page.locator("#run3 .findings").is_hidden()
    page.locator(".who a").first.click()
    assert page.locator("#run3 .findings").is_visible()
    open_all(page)
    assert overflow(page) <= 0


def test_a_print_has_the_evidence_and_cuts_no_table(visit):
    page = visit(study_run().report, 690)  # A4 inside its margins
    evidence = page.locator(".finding").first
    assert not evidence.evaluate("e => e.checkVisibility()")
    page.emulate_media(media="print")
    assert evidence.evaluate("e => e.checkVisibility()")
    assert page.locator("form").is_hidden()
    assert page.pdf().startswith(b"%PDF")
    open_all(page)
    assert overflow(page) <= 0
    assert not cut_tables(page)


def test_examples_are_filtered_by_model_probe_and_claim(visit):
    page, results = visit(study_run().report), study_run().results

    def shown():
        if page.locator("button").is_visible():
            page.locator("button").click()
        script = "all => all.map(e => [e.dataset.probe, e.dataset.claim])"
        return sorted(page.locator(".example:visible").evaluate_all(script))

    everything = shown()
    examples = results["models"]["rationale"]["examples"]
    expected = sorted([example["probe"], example["claim"]] for example in examples)
    page.select_option("[name=model]", label="rationale")
    assert shown() == expected != everything
    open_all(page)
    tags = page.locator(".example .tag:visible").all_inner_texts()
    assert {tag.partition(":")[0] for tag in tags} == {"rationale"}
    page.select_option("[name=probe]", "edit")
    edits = [pair for pair in expected if pair[0] == "edit"]
    assert shown() == edits
    page.select_option("[name=claim]", edits[0][1])
    assert shown() == edits[:1] != edits
    assert page.locator(".example:visible .graph").count() == 2


def test_markup_in_a_variable_a_model_or_a_reply_stays_text(visit, tmp_path):
    """The parser takes no markup for a name, so that is put into the stored results."""

    def renamed(item):
        parts = {
            key: re.sub(r"\bA\b", "Qq", getattr(item, key)) for key in ("premise", "hypothesis")
        }
        return replace(item, id=f"{MARKUP}{item.id}", **parts)

    data = small_data(3)
    evaluator = evaluator_of(
        replace(data, test=list(map(renamed, data.test)), test_source=MARKUP), "edit"
    )
    scored = evaluator.score(
        MARKUP, [Prediction(0, response=f"No. {MARKUP}")] * len(evaluator.texts)
    )
    scored = scored.amended(prompt=UsedPrompt(MARKUP, MARKUP), warnings=[MARKUP])
    runs = [save_run(tmp_path / name, evaluator, [scored], {}).folder for name in ("one", "two")]
    stored = runs[0] / "results.json"
    stored.write_text(stored.read_text().replace("Qq", NAME))
    page = visit(causeprobe.write_report(runs, tmp_path / "both.html").path, 380)
    open_all(page)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.locator(".name").first.inner_text() == MARKUP
    assert page.locator(".reply").first.inner_text() == f"No. {MARKUP}"
    assert NAME in page.locator(".graph text").all_text_contents()
    assert NAME in page.locator(".example .text").first.inner_text()
    assert overflow(page) <= 0
    assert not re.search("<(script|img)", causeprobe.load_run(runs[0])._repr_html_())


def test_colour_blind_readers_can_tell_the_marks_apart(visit):
    """Chromium simulates each kind of vision on a swatch of each mark's colour."""
    page = visit(study_run().report, 300)
    page.evaluate("""() => {
        const fill = (name) => getComputedStyle(document.querySelector(name)).fill;
        const colours = [...[".own", ".check", ".rival"].map(fill), "white"];
        document.body.innerHTML = colours
            .map((c) => `<div style="height: 10px; background: ${c}"></div>`).join("");
    }""")
    session = page.context.new_cdp_session(page)
    for vision in ("none", "protanopia", "deuteranopia", "tritanopia"):
        session.send("Emulation.setEmulatedVisionDeficiency", {"type": vision})
        seen = np.array(Image.open(BytesIO(page.screenshot())).convert("RGB"), float)[5:40:10, 5]
        assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 70, vision
