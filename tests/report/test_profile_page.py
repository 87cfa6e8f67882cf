"""What a profile's first screen says of planted models."""

import shlex
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from causeprobe.api.runs import profile_of
from causeprobe.cli.profile_text import profile_lines
from causeprobe.evaluation.storage.profile_results import AbilityScore, ShallowRule
from causeprobe.report.abilities import Standing, standing
from causeprobe.report.opening import opening
from causeprobe.report.page import render_report
from tests.manual import check_parses
from tests.planted_profiles import planted_profile
from tests.report.plain_words import page_parts, unexplained

SCRATCH = TemporaryDirectory()
ABILITY = AbilityScore(
    score=0.5,
    interval=None,
    n=80,
    groups=40,
    no_answer=0,
    shallow=ShallowRule("baseline:counts", 0.5),
    is_above_chance=False,
    is_weak=False,
)
GOOD = replace(ABILITY, score=0.95, interval=(0.88, 0.98), is_above_chance=True)
LOST = replace(ABILITY, interval=(0.39, 0.61))
UNSURE = replace(ABILITY, score=0.9, interval=(0.45, 1))
CUT = replace(LOST, score=0.6, no_answer=30, is_weak=True)


@cache
def run():
    return planted_profile(Path(SCRATCH.name, "run"), rate=0.8)


def with_scores(usual, weakest=None, left_out=(), faults=None, **own):
    """A served model's profile with these scores."""
    results = profile_of(run())
    scores = {name: own.get(name, usual) for name in results.abilities if name not in left_out}
    model = replace(
        results.models["planted"],
        abilities=scores,
        weakest=weakest,
        findings=[],
        faults=faults,
        left_out=dict.fromkeys(left_out, "It takes one turn."),
        **({"score": None} if left_out else {}),
    )
    settings = {"command": "profile", "options": {"model": "hf:a b", "device": "cpu"}}
    return replace(results, models=results.models | {"planted": model}, settings=settings)


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (GOOD, Standing.CAN),
        (replace(GOOD, score=0.7), Standing.PARTLY),
        (replace(GOOD, is_weak=True), Standing.PARTLY),
        (LOST, Standing.CANNOT),
        (replace(LOST, interval=(0.2, 0.8)), Standing.UNSURE),
        (replace(LOST, score=0.63, interval=(0.52, 0.73)), Standing.UNSURE),
        (replace(LOST, score=0, no_answer=80), Standing.SILENT),
        (replace(LOST, score=0.58, interval=(0.47, 0.69), no_answer=16), Standing.SILENT),
        (replace(LOST, score=0.45, interval=(0.34, 0.56), no_answer=8), Standing.CANNOT),
    ],
)
def test_cannot_is_said_only_where_enough_answers_show_it(own, expected):
    assert standing(own, 0.5) is expected


@pytest.mark.parametrize(
    ("scores", "verdict", "weakness", "command"),
    [
        (
            {"usual": GOOD, "hidden": replace(LOST, is_weak=True), "weakest": "hidden"},
            "shows 8 of the 9 causal abilities tested. It scores",
            "It can hardly, if at all, allow for causes that were not measured",
            "evaluate 'hf:a b' --device cpu --hidden",
        ),
        ({"usual": LOST}, "shows none of the 9", "on any ability", "screen --probes original"),
        ({"usual": LOST, "doing": UNSURE}, "tested; 2 could not be settled", "", ""),
        (
            {"usual": GOOD, "hidden": CUT, "weakest": "hidden", "faults": {"cut off": 30}},
            "shows 8 of the 9 causal abilities tested; 1 could not be settled",
            "On 30 of 80 items (hidden) it gives no answer",
            "profile 'hf:a b' --device cpu --max-new-tokens 4096",
        ),
        ({"usual": UNSURE}, "gets no verdict", "on any ability", "--budget 3000"),
        ({"usual": UNSURE, "doing": GOOD}, "tested; 8 could not be settled", "", "--budget 3000"),
        (
            {"usual": GOOD, "left_out": ["seeing"]},
            "all 8 causal abilities tested. It has no",
            "",
            "",
        ),
    ],
)
def test_the_lines_follow_the_scores(scores, verdict, weakness, command):
    results = with_scores(**scores)
    lines = opening(results, Path("run"))
    assert verdict in lines.verdict and weakness in lines.weakness
    assert lines.command.endswith(command)
    check_parses(shlex.split(lines.command)[1:])
    printed = "\n".join(profile_lines(results, Path("run")))
    assert len(printed.splitlines()) <= 30 and max(map(len, printed.splitlines())) <= 100
    for text in (printed, render_report({"run": results})):
        assert ("Not tested: seeing. It takes one turn." in text) == ("left_out" in scores)


def test_a_prompt_for_yes_or_no_is_not_handed_on_to_episodes():
    results = with_scores(GOOD, "discovery", discovery=replace(LOST, is_weak=True))
    results.settings["options"]["prompt"] = "few-shot"
    assert opening(results, Path("run")).command.endswith("--prompt direct --task discovery")


def test_no_word_of_ours_stands_without_its_meaning():
    results = profile_of(run())
    screens = ["\n".join(profile_lines(results, run().folder, long)) for long in (False, True)]
    for text in (*screens, *page_parts(run().report)):
        assert not unexplained(text), text
    assert "How good" in run()._repr_html_()
