"""Runs of one model, runs whose items overlap, and what a paper gets of them."""

import csv
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from sklearn.metrics import balanced_accuracy_score

import causeprobe
from causeprobe.api.runs import save_run
from causeprobe.api.stored import StoredRuns
from causeprobe.backends.base import Usage
from causeprobe.core.predictions import Prediction
from causeprobe.evaluation.comparing.comparison import paired_scores
from causeprobe.evaluation.storage.results import UsedPrompt
from causeprobe.report import leaderboard_curves
from tests import planted
from tests.report import twin_runs

ITEMS = planted.small_data().test


def run_of(folder, name, items=ITEMS, errors=0.2, lacks=(), data=None, **recorded):
    """A model that errs on the same texts in any run, and has no reply to the items ``lacks``."""
    data = replace(data or planted.small_data(), test=items, test_source="/home/me/my_items.csv")
    evaluator = planted.evaluator_of(data, "original")
    rows = [
        Prediction(None, fault="failed")
        if item in lacks
        else Prediction(item.label ^ (Random(name + item.text).random() < errors))
        for item in items
    ]
    scored = evaluator.score(name, {"original": rows})
    scored = scored.amended(faults={"failed": len(lacks)} if lacks else None, **recorded)
    return save_run(folder, evaluator, [scored], {})


def varied(run, folder, name=None, **recorded):
    """The run as if it had been asked otherwise."""
    copy = causeprobe.load_run(shutil.copytree(run.folder, folder))
    (old,) = copy.results["subjects"]
    copy.results["subjects"] = [name or old]
    copy.results["models"][name or old] = copy.results["models"].pop(old) | recorded
    path = folder / "predictions.jsonl"
    path.write_text(path.read_text().replace(f'"{old}"', f'"{name or old}"'))
    return copy


def board_of(runs, **options):
    return StoredRuns.of(runs).leaderboard(None, **options)


def score_on(run, model, items):
    rows = run.predictions().query("model == @model")
    rows = rows[rows.id.isin([item.id for item in items])]
    assert len(rows) == len(items)
    return pytest.approx(balanced_accuracy_score(rows.label, rows.prediction))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder, usual = tmp_path_factory.mktemp("runs"), ITEMS[:160]
    relabelled = [replace(item, label=1 - item.label) for item in ITEMS[40:44]]
    choices = {
        "usual": {"items": usual},
        "turned": {"items": usual[::-1], "errors": 0.4},
        "more": {"errors": 0},
        "gappy": {"lacks": ITEMS[200:210]},
        "holed": {"items": usual, "lacks": ITEMS[150:160]},
        "later": {"items": [*relabelled, *ITEMS[44:]]},
    }
    return {name: run_of(folder / name, name, **choice) for name, choice in choices.items()}


def test_any_run_that_answered_the_ranked_items_is_ranked_on_them(runs, command):
    board = board_of(runs.values())
    left_out = {entry.name: entry.left_out for entry in board.ranked}
    assert left_out == {"more": 80, "gappy": 80, "usual": 0, "turned": 0}
    for entry in board.ranked:
        assert entry.score.value == score_on(runs[entry.name], entry.name, ITEMS[:160])
        assert entry.margin.value == pytest.approx(
            entry.score.value - board.best_baseline.score.value
        )
        assert "incomplete run" not in [found.finding for found in entry.findings]
    assert {entry.unranked for entry in board.unranked} == {
        "incomplete (it lacks 10 of its replies)",
        "other items (200, of which 116 are shared)",
    }
    assert "--shared-items" in command("report", *(run.folder for run in runs.values())).out


def test_shared_items_are_those_that_all_answered_with_one_label(runs, command):
    board, shared = board_of(runs.values(), shared_items=True), ITEMS[44:150]
    assert len(board.ranked) == len(runs)
    for entry in board.ranked:
        assert entry.score.value == score_on(runs[entry.name], entry.name, shared)
    best = board.best_baseline
    assert best.score.value == score_on(runs["usual"], best.name, shared)
    out = command("report", *(run.folder for run in runs.values()), "--shared-items").out
    assert "on the 106 items that they share" in out
    assert "--shared-items" not in out
    draws = paired_scores(*StoredRuns.of([runs["holed"], runs["later"]]).models.values())
    assert (draws.items, draws.first[0]) == (106, score_on(runs["holed"], "holed", shared))


def test_an_item_is_left_out_with_its_twin(tmp_path):
    data = twin_runs.evaluator().data
    one = run_of(tmp_path / "one", "one", data.test, data=data, lacks=data.test[:1])
    other = run_of(tmp_path / "other", "other", data.test[:-1], data=data)
    board = board_of([one, other], shared_items=True)
    assert board.items == len(data.test) - 4
    assert {e.name: e.score.value for e in board.ranked}["one"] == score_on(
        one, "one", data.test[2:-2]
    )


def test_one_model_on_other_items_is_not_ranked_against_itself(runs, tmp_path, command):
    pairs = planted.pair_data("pair")
    own = [
        runs["usual"],
        run_of(tmp_path / "all", "usual"),
        planted.saved(
            tmp_path / "p", "usual", lambda _: 1, planted.evaluator_of(pairs, "original")
        ),
    ]
    for options in ({}, {"shared_items": True}):
        board = board_of(own, **options)
        assert not board.ranked
        assert {entry.name: entry.score.value for entry in board.entries} == {
            f"usual ({name})": run.results["models"]["usual"]["score"]
            for name, run in zip(
                ("entailment task, items=160", "entailment task, items=240", "pair task"),
                own,
                strict=True,
            )
        }
    out = command("report", *(run.folder for run in own)).out
    assert out.startswith("Results of usual in 3 runs.")
    assert "rank" not in out


def asked(**parameters):
    return {"asking": {"base_url": "http://localhost", "parameters": parameters}}


@pytest.mark.parametrize(
    ("settings", "labels"),
    [
        (
            [asked(reasoning={"effort": e}, top_p=1) for e in ("high", "low", "medium")],
            [f"m (reasoning.effort={effort})" for effort in ("low", "medium", "high")],
        ),
        (
            [asked(max_tokens=1000), asked(max_tokens=200), asked()],
            [f"m (max_tokens={tokens})" for tokens in ("default", 200, 1000)],
        ),
        (
            [{"name": f"hf:out{end}"} for end in ("/checkpoint-1000", "", "/checkpoint-500")],
            [f"hf:out ({step})" for step in ("checkpoint-500", "checkpoint-1000", "final")],
        ),
        (
            [{"prompt": vars(UsedPrompt(name, name))} for name in ("pc", "direct")],
            ["m (prompt=direct)", "m (prompt=pc)"],
        ),
    ],
)
def test_settings_label_and_order_the_runs_of_one_model(runs, tmp_path, settings, labels):
    own = [
        varied(runs["usual"], tmp_path / str(at), **{"name": "m"} | setting)
        for at, setting in enumerate(settings)
    ]
    board = board_of(own)
    assert [(entry.name, entry.rank) for entry in board.entries] == [(n, None) for n in labels]
    (curve,) = leaderboard_curves.curves_of(board)
    assert [run.name for run in curve.runs] == labels


def test_the_curve_has_the_score_against_tokens_on_the_page_too(tmp_path):
    efforts = {"high": (0.0, 9000), "low": (0.4, 100), "medium": (0.2, 900)}
    own = {
        effort: run_of(
            *(tmp_path / effort, "m", ITEMS[:160], errors),
            usage=Usage(1, 1, 0, 100, tokens, 0),
            **asked(reasoning_effort=effort),
        )
        for effort, (errors, tokens) in efforts.items()
    }
    report = causeprobe.write_report(own.values(), tmp_path / "page.html")
    board = report.leaderboard
    (axes,) = leaderboard_curves.figure(board, leaderboard_curves.curves_of(board)).axes
    scores = [own[effort].results["models"]["m"]["score"] for effort in ("low", "medium", "high")]
    assert list(axes.lines[0].get_xdata()) == [200, 1000, 9100]
    assert list(axes.lines[0].get_ydata()) == scores
    assert board.entries[2].change.value == pytest.approx(scores[2] - scores[1])
    assert re.search(r"<svg viewBox.*>medium</text>", report.path.read_text("utf-8"), re.DOTALL)


def test_a_repeat_is_set_aside_but_two_functions_may_share_a_name(runs, tmp_path):
    again = varied(runs["usual"], tmp_path / "again")
    namesake = run_of(tmp_path / "namesake", "usual", ITEMS[:160], 0)
    board = board_of([runs["usual"], again, runs["turned"]])
    assert [entry.unranked for entry in board.entries] == [None, None, "a repeat of usual (usual)"]
    ranked = board_of([runs["usual"], namesake]).ranked
    assert [entry.name for entry in ranked] == ["usual (namesake)", "usual (usual)"]


@pytest.fixture(scope="module")
def paper(runs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    names = (
        "hf:/home/me/a b/final",
        "hf:/home/me/c/final",
        "file:my_1.jsonl",
        "api:org/m",
        "模 w/ #é--",
    )
    own = [varied(runs["usual"], folder / str(at), name) for at, name in enumerate(names)]
    causeprobe.export(own, folder / "tables")
    return folder


def test_latex_has_a_short_caption_a_label_and_no_path_or_empty_column(paper):
    latex = (paper / "tables" / "leaderboard.tex").read_text(encoding="utf-8")
    caption = r"\caption{5 models ranked by score on 160 items (entailment task, my\_items).}"
    assert caption + r"\label{tab:leaderboard}" in latex
    header, *rows = (line[:-3].split(" & ") for line in latex.splitlines() if line.endswith(r"\\"))
    assert header == ["rank", "model", "score", "over best baseline", "notes"]
    names = ["hf:a b final", "hf:c final", r"my\_1", "api:org/m", r"(U+6A21) w/ \#é-{}-"]
    assert [row[1] for row in rows[:5]] == names
    for path in (paper / "tables").glob("*.tex"):
        assert not re.search(r"home|\.csv|\.jsonl", path.read_text(encoding="utf-8")), path.name
    with (paper / "tables" / "leaderboard.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["model"] == "hf:/home/me/a b/final"


def compiled(folder: Path, option: str) -> None:
    """Set every exported table and figure in an article, with nothing over the margin.

    Unshrunk, no table is so wide that one column would need it at under three quarters.
    """
    found = ["kpsewhich", "adjustbox.sty"]
    if not shutil.which("pdflatex") or subprocess.run(found, capture_output=True).returncode:
        pytest.skip("pdflatex with adjustbox is not installed")
    inputs = "".join(rf"\input{{tables/{p.name}}}" for p in (folder / "tables").glob("*.tex"))
    tables = inputs.replace(r"\input{tables/figures.tex}", "")
    unshrunk = r"\renewenvironment{adjustbox}[1]{}{}" * (option == "onecolumn")
    (folder / "paper.tex").write_text(
        rf"\documentclass[{option}]{{article}}\usepackage{{booktabs,adjustbox}}"
        rf"\begin{{document}}{inputs}\typeout{{UNSHRUNK}}{unshrunk}{tables}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    usual, _, wide = done.stdout.partition("UNSHRUNK")
    assert not re.search("Overfull|too large|Missing character", usual)
    assert all(float(over) < 345 / 3 for over in re.findall(r"([\d.]+)pt too wide", wide))


@pytest.mark.parametrize("option", ["onecolumn", "twocolumn"])
def test_the_exported_latex_compiles(paper, option):
    compiled(paper, option)
