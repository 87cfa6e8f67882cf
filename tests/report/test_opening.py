"""The three opening lines are true of planted models, and their command runs as printed."""

import re
import shlex
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import causeprobe
from causeprobe.api.runs import results_of, save_run
from causeprobe.backends.base import Usage
from causeprobe.cli.run_text import run_lines
from causeprobe.core.predictions import Prediction
from causeprobe.report.opening import opening
from tests import planted
from tests.chat_server import completion, error, serving
from tests.golden import storage
from tests.manual import check_parses
from tests.report.plain_words import page_parts, unexplained

SCRATCH = TemporaryDirectory()
SERVED = {"model": "api:my model", "base_url": "http://127.0.0.1:9/v1"}
START = "causeprobe {} 'api:my model' --base-url http://127.0.0.1:9/v1"
MODELS = {
    "exact": lambda probe, label, distance: label,
    "constant": lambda probe, label, distance: 1,
    "silent": lambda probe, label, distance: None,
    "near-sighted": lambda probe, label, distance: label if distance < 2 else 1,
    "by-wording": lambda probe, label, distance: 0 if probe == "paraphrase" else label,
}


@cache
def run_of(name):
    evaluator = planted.small_twins()
    rows = {
        probe: [
            Prediction(MODELS[name](probe, label, row.item.cells["distance"]))
            for row, label in zip(each.originals, each.labels.tolist(), strict=True)
        ]
        for probe, each in evaluator.probed.items()
    }
    scored = evaluator.score(name, rows)
    return save_run(Path(SCRATCH.name, name), evaluator, [scored], {"options": SERVED})


def opening_of(run):
    return opening(results_of(run), run.folder)


@pytest.mark.parametrize(
    ("name", "tone", "verdict", "weakness", "command"),
    [
        ("exact", "good", "holds up. It scores 1.00", "None was found", "--distance 3-7"),
        (
            "constant",
            "bad",
            "no sign of reasoning here. It scores 0.50",
            "same answer",
            "--suite screen --probes original",
        ),
        ("near-sighted", "limit", "on some kinds of item only", "is 1.5 links from", None),
        (
            "by-wording",
            "bad",
            "does not hold up",
            "Depends on wording: its score falls from 1.00 to 0.50 with other ways of saying",
            "--seed 2 --test-size 390 --probes paraphrase",
        ),
    ],
)
def test_the_lines_say_what_was_planted(name, tone, verdict, weakness, command):
    lines = opening_of(run := run_of(name))
    assert lines.tone == tone and verdict in lines.verdict and weakness in lines.weakness
    expected = f"{START.format('evaluate')} {command}" if command else START.format("profile")
    assert lines.command == expected
    check_parses(shlex.split(lines.command)[1:])
    printed = "\n".join(run_lines(run.results, run.folder)).splitlines()
    assert len(printed) <= 31 and max(len(x) for x in printed if lines.command not in x) <= 100
    page = run.report.read_text(encoding="utf-8")
    assert ('class="tag bad"' in page.partition("<h2>Scores on")[0]) == (tone == "bad")


CUT = {"faults": {"cut off": 30}, "usage": vars(Usage(1, 0, 1, 9, 9, 0))}


@pytest.mark.parametrize(
    ("recorded", "options", "advice", "flags"),
    [
        ({}, {}, "--answer-pattern", None),
        (CUT, {}, "server's context", None),
        (CUT, {"max_new_tokens": 2000}, "longer", "--max-new-tokens 8000"),
        (CUT, {"param": {"max_tokens": 2000}}, "longer", "--param max_tokens=8000"),
    ],
)
def test_a_model_without_answers_is_not_judged_but_asked_again(recorded, options, advice, flags):
    run = run_of("silent")
    stored = deepcopy(run.results)
    stored["models"]["silent"] |= recorded | {"prompt": {"name": "direct", "template": "{input}"}}
    stored["settings"]["options"] = SERVED | options
    lines = opening_of(replace(run, results=stored))
    assert lines.tone == "open" and "often gives no answer. It scores 0.00" in lines.verdict
    assert ("30 replies were cut off" in lines.weakness) == bool(
        recorded
    ) and advice in lines.advice
    assert lines.command == (flags and f"{START.format('evaluate')} {flags}")


def test_reasoning_first_is_tried_on_the_same_items():
    run = run_of("constant")
    stored = deepcopy(run.results)
    stored["models"]["constant"]["prompt"] = {"name": "direct", "template": "{input}"}
    stored["settings"] |= {"seed": 7, "distance": "2-3"}
    assert opening_of(replace(run, results=stored)).command.endswith(
        "--prompt step-by-step --distance 2-3 --seed 7 --probes original"
    )


@pytest.mark.parametrize("name", [*MODELS, "study", "effects"])
def test_no_word_of_ours_stands_without_its_meaning(name, tmp_path):
    if name == "effects":
        run = causeprobe.evaluate("baseline:correlation", tmp_path, task="effects", test_size=60)
        assert "--suite screen" not in opening_of(run).command  # whose effects are no easier
    else:
        run = planted.study_run() if name == "study" else run_of(name)
    screens = ["\n".join(run_lines(run.results, run.folder, verbose)) for verbose in (False, True)]
    for text in (*screens, *page_parts(run.report)):
        assert not unexplained(text), text


def test_the_scan_finds_a_bare_word():
    assert unexplained("It fails at rung 2, on nde twins.\n rung: a level") == ["twin", "nde"]


def test_a_study_names_its_best_models_folder_and_sends_it_to_twins():
    lines = opening_of(run := planted.study_run())
    assert "a shortcut could score just as well" in lines.weakness
    model = run.folder / "models" / "causal-rationale"
    assert shlex.split(lines.command) == ["causeprobe", "evaluate", str(model)]


def test_an_incomplete_runs_command_asks_only_for_what_it_lacks(
    command, monkeypatch, small_baselines
):
    with serving(monkeypatch) as server:
        server.respond = lambda call: error(500) if call.number == 5 else completion("Yes")
        first = command(
            *("evaluate", "api:it's mine", "--base-url", server.url, "--out", "my run"),
            *("--suite", "corr2cause", "--test-size", 12, "--probes", "rename", "--retries", 0),
            *("--param", 'stop=["a b"]', "--param", 'user="12"', "--param", "temperature=null"),
        )
        assert first.status == 1
        lines, asked = opening_of(causeprobe.load_run("my run")), len(server.calls)
        assert "(incomplete) has no verdict" in lines.verdict and lines.tone == "open"
        assert command(*shlex.split(lines.command)[1:]).status == 0
        assert 1 <= len(server.calls) - asked <= 2  # one more checks the server's model
    assert not results_of(causeprobe.load_run("my run")).tested["api:it's mine"].incomplete


def test_a_function_is_told_a_call_that_python_runs(tmp_path, monkeypatch, small_baselines):
    def always(texts):
        return [1] * len(texts)

    run = causeprobe.evaluate(always, tmp_path, suite="corr2cause", test_size=12, probes="original")
    monkeypatch.setattr(causeprobe, "evaluate", lambda model, **options: model)
    assert eval(opening_of(run).command) is always


@pytest.mark.parametrize("release", ["runs", "fd25c20"])
def test_runs_of_earlier_releases_get_the_lines_too(release, tmp_path):
    storage.unpack(release, tmp_path)
    for path in tmp_path.glob("runs/*/results.json"):
        lines = opening_of(causeprobe.load_run(path))
        assert re.search(r"It scores \d\.\d\d|no score", lines.verdict) and lines.tone != "good"
        if lines.command and lines.command.startswith("causeprobe "):
            check_parses(shlex.split(lines.command)[1:])


def test_an_earlier_verdict_beside_a_large_possible_loss_is_withdrawn():
    run = run_of("exact")
    stored = deepcopy(run.results)
    del (model := stored["models"]["exact"])["detectable_in"]
    model["detectable_loss"] = 0.45
    assert opening_of(replace(run, results=stored)).weakness == "None was found."
    model["probes"]["swap"]["difference"]["intervals"]["balanced_accuracy"] = [-0.3, 0.1]
    assert opening_of(replace(run, results=stored)).tone == "open"


@pytest.mark.parametrize("reply", [("No", "I <think> so."), ("<think>I think so.</think>No", None)])
def test_a_failed_item_has_the_models_reasoning_beside_the_solvers(
    reply, tmp_path, monkeypatch, small_baselines
):
    with serving(monkeypatch) as server:
        server.respond = lambda call: completion(reply[0], reasoning_content=reply[1])
        run = causeprobe.evaluate(
            "api:m", tmp_path, base_url=server.url, suite="screen", limit=4, probes="original"
        )
    side = run.results["models"]["api:m"]["failed_twins"][0]["entailed"]
    assert side["response"] == "No" and (reply[1] or "I think so.") in side["reasoning"]
    (missed,) = (part for part in page_parts(run.report, quoted=True) if "were missed" in part[:40])
    assert side["reasoning"] in missed and side["reason"][:20] in missed.replace("\xa0", " ")
