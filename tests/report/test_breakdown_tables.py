"""Scores by size, by aspect and on undisputed items, in the terminal, the page and the exports."""

import csv
import re
from dataclasses import replace

import pytest
from sklearn import metrics as sk

import causeprobe
from causeprobe.api.runs import results_of, save_run
from causeprobe.api.stored import StoredRuns
from causeprobe.cli.run_text import run_lines
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Facts, Item
from causeprobe.core.spec import Spec
from causeprobe.core.task import Task
from causeprobe.data.dataset import Dataset
from causeprobe.report import charts
from causeprobe.report.breakdown_tables import Subjects
from tests import planted

NUMBERS = range(120)


def number(text):
    return int(re.search(r"\d+", text)[0])


def size(n):
    """Only even numbers have 2 variables."""
    return 2 if n < 20 and n % 2 == 0 else 3 + n % 3


def label(n):
    """A file's, which is wrong for every tenth number from 25."""
    return (n + (n > 20 and n % 10 == 5)) % 2


def answer(n, skill=4):
    return n % 2 if n % 7 < skill else 1


class Odd(TaskFamily):
    task, definitions = Task("odd", headline="accuracy"), "Is it odd?"

    def generate(self, spec):
        for n in NUMBERS:
            yield Item.from_text(f"Take {n}. Is it odd?", label(n), id=n, group=f"g{n}")

    def facts(self, item):
        n = number(item.text)
        return Facts(n % 2, size=size(n), aspects=(("rung", str(1 + n // 60)),))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    items = list((family := Odd()).generate(Spec((), 120)))
    evaluator = planted.evaluator_of(Dataset(family, items, items, items, "made", "made"))
    folder = tmp_path_factory.mktemp("runs")
    return [
        save_run(
            folder / f"m{skill}",
            evaluator,
            [planted.scored(f"m{skill}", lambda t, s=skill: answer(number(t), s), evaluator)],
            {"suite": "scaling"},
        )
        for skill in (4, 2, 6)
    ]


def expected(score, numbers, skill=4):
    return score([label(n) for n in numbers], [answer(n, skill) for n in numbers])


def test_each_place_has_the_scores_by_rung_with_and_without_the_disputed_items(runs, tmp_path):
    whole = expected(sk.accuracy_score, NUMBERS[60:])
    undisputed = expected(sk.accuracy_score, [n for n in NUMBERS[60:] if label(n) == n % 2])
    lines = run_lines(runs[0].results, runs[0].folder, verbose=True)
    rows = [line.split() for line in lines if line.startswith("rung 2")]
    assert [row[2:4] for row in rows] == [["60", f"{whole:.2f}"], ["54", f"{undisputed:.2f}"]]
    page = runs[0].report.read_text(encoding="utf-8")
    for heading, value in (("All items", whole), ("Undisputed items", undisputed)):
        row = page.partition(f"{heading}, by rung")[2].partition(">m4<")[2].partition("<tr")[0]
        assert re.findall(r"<td>([\d.]+)", row)[-1] == f"{value:.2f}"
    files = {path.name: path for path in causeprobe.export(runs, tmp_path)}
    for name, value in (("breakdown-rung.csv", whole), ("undisputed-rung.csv", undisputed)):
        rows = {row["model"]: row for row in csv.DictReader(files[name].read_text().splitlines())}
        assert list(rows)[:4] == ["m6", "m4", "m2", "baseline:majority"]
        assert float(rows["m4"]["rung 2"]) == pytest.approx(value)


def test_the_figure_has_balanced_accuracy_at_each_size_that_has_both_labels(runs):
    by_size = [[n for n in NUMBERS if size(n) == k] for k in (3, 4, 5)]
    sizes = Subjects.of_run(results_of(runs[0])).by_size()
    (axes,) = charts.curves(sizes).axes
    scores = [expected(sk.balanced_accuracy_score, numbers) for numbers in by_size]
    assert list(axes.lines[1].get_xdata()) == [2, 3, 4, 5]
    assert list(axes.lines[1].get_ydata()) == pytest.approx([float("nan"), *scores], nan_ok=True)
    assert "all alike (2 variables)" in sizes.caveats

    chosen = Subjects.of_board(StoredRuns.of(runs).leaderboard("f1")).by_size()
    found = [figure.value for figure in chosen.figures(chosen.models["m2"])]
    assert found[1:] == pytest.approx([expected(sk.f1_score, numbers, 2) for numbers in by_size])


def test_the_terminal_has_the_sizes_for_the_scaling_suite_alone(runs, command):
    results = runs[0].results
    for settings, sizes in ((results["settings"], 4), ({}, 0)):
        lines = run_lines(results | {"settings": settings}, runs[0].folder, verbose=True)
        assert sum(bool(re.match(r"\d variables ", line)) for line in lines) == sizes
    printed = command("report", *(run.folder for run in runs), "--verbose").out
    assert re.search(r"balanced accuracy by number of variables +2 +3 +4 +5\nm6 ", printed)


def test_an_earlier_runs_sizes_are_shown_in_its_headline(runs):
    results = results_of(runs[0])
    scores = results.majority.original
    bare = {k: replace(s, intervals={"accuracy": None}) for k, s in scores.by_variables.items()}
    results.majority.probes["original"] = replace(scores, by_variables=bare)
    assert Subjects.of_run(results).by_size().metric == "accuracy"
