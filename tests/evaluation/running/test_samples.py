"""Samples, against runs of one sample and counts made by hand."""

import json
import random
from collections import Counter, defaultdict
from itertools import combinations
from statistics import fmean

import pytest

import causeprobe
from causeprobe.core.errors import InputError
from causeprobe.core.seeds import stream

ITEMS = {"suite": "screen", "probes": "rename,swap", "limit": 60}


def steady(texts):
    """Arbitrary, but always the same for a text. It leaves some without an answer."""
    return [stream(0, text).choice(["Yes", "Yes", "No", "No", "Hm"]) for text in texts]


def unsteady(texts):
    return random.Random(0).choices(["Yes", "No", "Hm"], (5, 4, 1), k=len(texts))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    asked = {"once": (steady, None), "thrice": (steady, 3), "noisy": (unsteady, 4)}
    return {
        name: causeprobe.evaluate(model, folder / name, name=name, samples=samples, **ITEMS)
        for name, (model, samples) in asked.items()
    }


def result(run):
    return dict(run.results["models"][run.results["subjects"][0]])


def lines(run):
    every = map(json.loads, (run.folder / "predictions.jsonl").read_text().splitlines())
    return [line for line in every if line["model"] in run.results["subjects"]]


def rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda text: round(float(text), 10))


def test_identical_samples_give_the_figures_counts_and_findings_of_one(runs):
    once, thrice = result(runs["once"]), result(runs["thrice"])
    assert thrice.pop("samples") == {
        "count": 3,
        "majority": once["score"],
        "majority_interval": once["score_interval"],
        "agreement": 1,
        "agreement_interval": [1, 1],
    }
    assert "those of one sample" in thrice.pop("warnings")[0]
    del once["warnings"]
    assert rounded(thrice) == rounded(once)
    assert not any("sample" in line for line in lines(runs["once"]))


def test_mean_majority_and_agreement_follow_from_the_stored_lines(runs):
    found, answers = result(runs["noisy"]), defaultdict(list)
    for line in lines(runs["noisy"]):
        said = answers[line["probe"], line["label"], line["id"]]
        assert line["sample"] == len(said)
        said.append(line["prediction"])

    def score(credit):
        return fmean(
            fmean(credit(said, label) for key, said in answers.items() if key[:2] == (probe, label))
            for probe in found["score_probes"]
            for label in (0, 1)
        )

    def wins(said, label):
        votes = Counter(answer for answer in said if answer is not None)
        return bool(votes) and votes.most_common(1)[0][0] == label

    pairs = [a == b for said in answers.values() for a, b in combinations(said, 2)]
    assert found["score"] == pytest.approx(score(lambda said, label: said.count(label) / 4))
    assert found["samples"]["majority"] == pytest.approx(score(wins))
    assert found["samples"]["agreement"] == pytest.approx(fmean(pairs))
    assert found["probes"]["original"]["n"] == 60


def test_a_sampled_run_is_compared_with_an_unsampled_one_item_by_item(runs, tmp_path):
    [same] = causeprobe.compare([runs["once"], runs["thrice"]])
    assert same.items == 60 and same.probes["rename"].difference.interval == (0, 0)
    board = causeprobe.write_report(runs.values(), tmp_path / "report.html").leaderboard
    assert len(board.ranked) == 3
    for entry in board.ranked:
        own = result(runs[entry.name])
        assert entry.score.value == pytest.approx(own["score"])
        assert entry.score.interval == pytest.approx(own["score_interval"])
    once, thrice = (runs[name].to_frame(by=["claim", "size"]) for name in ("once", "thrice"))
    assert once.drop(columns="model").round(10).equals(thrice.drop(columns="model").round(10))


def test_another_number_of_samples_replaces_no_run(tmp_path):
    items = {"suite": "screen", "probes": "original", "limit": 20}
    causeprobe.evaluate("baseline:solver", tmp_path, **items)
    run = causeprobe.evaluate("baseline:solver", tmp_path, samples=2, **items)
    assert (tmp_path / "earlier" / "results.json").exists()
    assert result(run)["samples"]["agreement"] == 1 and len(lines(run)) == 40


def test_a_dry_run_counts_every_sample():
    once, five = (causeprobe.dry_run(steady, samples=k, **ITEMS) for k in (1, 5))
    assert five.requests == 5 * once.requests


@pytest.mark.parametrize("samples", [0, -1, 10**9, 2.5, "3"])
def test_an_impossible_number_is_refused(samples):
    with pytest.raises(InputError, match="from 1 to 256"):
        causeprobe.evaluate(steady, samples=samples)
