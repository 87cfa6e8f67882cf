"""A stored run is whole without the probes and the family that made it."""

import csv
import re
from dataclasses import replace

import pytest

import causeprobe
from causeprobe.cli.run_text import run_lines
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Facts, Item
from causeprobe.core.offers import Formats
from causeprobe.core.probes import Probe
from causeprobe.core.spec import Spec
from causeprobe.core.task import Task
from causeprobe.data.dataset import Dataset
from tests import planted
from tests.planted import evaluator_of, small_data, solved

ASIDE = "It rained. "


def findings(run):
    return [f["finding"] for f in run.results["models"][run.results["subjects"][0]]["findings"]]


def prose(page):
    """The words of a page, without the tables of all metrics."""
    body = page.read_text(encoding="utf-8").partition("<main>")[2].partition("<script>")[0]
    return re.sub(r"<thead>.*?</thead>|<[^>]*>", " ", body, flags=re.DOTALL)


def reversed_claim(text):
    return re.sub(r"(\w) directly causes (\w)\.$", r"\2 directly causes \1.", text)


def test_ones_own_probes_are_scored_named_and_shown_and_leave_robust_f1_alone(tmp_path):
    own = [
        Probe("aside", lambda text: ASIDE + text),
        Probe("reverse", reversed_claim, kind="sensitive"),
        Probe("blank", lambda text: text.splitlines()[-1], kind="control"),
    ]
    evaluator = evaluator_of(small_data(), ["all", *own])
    right = solved(evaluator)
    models = {
        "distracted": lambda text: int(not text.startswith(ASIDE) and bool(right[text].answer)),
        "steady": lambda text: right[text].answer,
    }
    folders = [planted.saved(tmp_path / n, n, a, evaluator).folder for n, a in models.items()]
    distracted, steady = map(causeprobe.load_run, folders)

    assert (findings(distracted), findings(steady)) == (
        ["fails the probe aside"],
        ["these items cannot clear it"],
    )
    model = distracted.results["models"]["distracted"]
    assert model["robust_f1"] == model["probes"]["reverse"]["f1"] == 1
    assert model["probes"]["aside"]["difference"]["f1"] == -1
    assert distracted.results["probes"]["reverse"]["labels_changed"] > 0
    assert {example["probe"] for example in model["examples"]} == {"aside"}

    report = causeprobe.write_report(folders, tmp_path / "both.html")
    (comparison,) = report.comparisons
    assert comparison.probes["aside"].difference.value == -1
    assert comparison.robust.difference.value == 0
    for words in ("fails the probe aside", "It leaves out aside, reverse.", ASIDE):
        assert words in prose(report.path)
    paper = {path.name: path for path in causeprobe.export(folders[0])}
    rows = list(csv.DictReader(paper["scores-by-probe.csv"].read_text().splitlines()))
    assert [row["probe"] for row in rows[-3:]] == ["aside", "reverse", "blank"]
    assert "blank" in paper["controls.md"].read_text()


def remainder(text, classes):
    return int(re.search(r"\d+", text)[0]) % classes


class Remainders(TaskFamily):
    """Registered nowhere, so it is as good as uninstalled."""

    definitions = "What is left over?"

    def __init__(self, task, probes):
        self.task, self.probes = task, probes
        self.class_column = None if task.is_binary else "rest"

    def generate(self, spec):
        for number in range(spec.size):
            item = Item.from_text(f"Take {number}. What is left?", id=number, group=f"g{number}")
            rest = self.facts(item).label
            name = None if self.task.is_binary else self.task.classes[rest]
            yield replace(item, label=int(rest > 0), class_name=name)

    def facts(self, item):
        return Facts(remainder(item.text, len(self.task.classes)))


@pytest.mark.parametrize(
    ("classes", "headline", "probes"),
    [
        (("none", "one", "two"), "accuracy", ()),
        ((0, 1), "balanced_accuracy", (Probe("shout", str.upper),)),
    ],
)
def test_a_run_outlives_its_family(tmp_path, classes, headline, probes):
    family = Remainders(Task("remainders", classes, headline), probes)
    items = list(family.generate(Spec((), 120)))
    evaluator = evaluator_of(Dataset(family, items[60:], items[60:], items[:60], "made", "made"))
    models = {
        "exact": lambda text: remainder(text, len(classes)),
        "frail": lambda text: remainder(text, len(classes)) if re.match(r"Take \d\.", text) else 0,
    }
    folders = [planted.saved(tmp_path / n, n, a, evaluator).folder for n, a in models.items()]
    run = causeprobe.load_run(folders[0])
    assert findings(run) == ["these items cannot clear it"]
    assert run.results["data"]["disputed_labels"] == run.results["probes"]["original"]["stale"] == 0

    report = causeprobe.write_report(folders, tmp_path / "both.html")
    assert (report.comparisons[0].better, report.comparisons[0].metric) == (
        "exact",
        family.task.metric,
    )
    paper = {path.name: path for path in causeprobe.export(folders[0])}
    summary = paper["summary.csv"].read_text().splitlines()
    header = summary[0].split(",")
    assert len(set(header)) == len(header)
    assert next(csv.DictReader(summary))[f"robust {family.task.metric}"] == "1.0"
    for text in (prose(report.path), "\n".join(run_lines(run.results, run.folder, verbose=True))):
        assert not re.findall(r"F1|DAG|paraphrase|rename|swap|variables|any claim|by claim", text)
    assert ("labelled 1." in prose(report.path)) == family.task.is_binary
    by_label = run.to_frame(by=Formats(family).class_column or "label").query("model == 'exact'")
    assert set(by_label[Formats(family).class_column or "label"]) == set(classes)
    assert (by_label[headline] == 1).all()
