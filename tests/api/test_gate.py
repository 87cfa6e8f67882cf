import json
import shutil
from random import Random

import pytest

import causeprobe
from causeprobe.cli.main import run
from causeprobe.evaluation.comparing.regression import lost_reach
from causeprobe.evaluation.storage.results import Reach
from tests.chat_server import completion, error, serving
from tests.golden import storage
from tests.planted import exact

ITEMS = {"variables": "8", "distance": "0", "test_size": 80, "probes": "original"}
FLAGS = [part for k, v in ITEMS.items() for part in (f"--{k.replace('_', '-')}", str(v))]


def erring(folder, rate, seed=0, **items):
    rng = Random(seed)

    def model(texts):
        return [exact(text) ^ (rng.random() < rate) for text in texts]

    return causeprobe.evaluate(model, folder, **ITEMS | items)


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    return erring(tmp_path_factory.mktemp("good"), 0.1)


def test_only_a_sure_loss_fails(good, tmp_path):
    gate = causeprobe.Gate(against=good)
    assert gate.failures(erring(tmp_path / "same", 0.1, seed=1)) == []
    (failure,) = gate.failures(worse := erring(tmp_path / "worse", 0.5))
    assert failure.startswith("model: score fell from")
    assert causeprobe.Gate(against=worse).failures(good) == []


def test_an_old_run_gets_its_score_and_other_items_are_refused(good, tmp_path):
    storage.unpack("runs", tmp_path)
    old, failed = tmp_path / "runs/entailment", tmp_path / "runs/failed"
    (entry,) = causeprobe.write_report(old, tmp_path / "a.html", metric="score").leaderboard.entries
    assert causeprobe.summary(old)["models"]["guesser"]["score"] == entry.score.value
    assert "incomplete" in causeprobe.Gate(0).failures(failed)[0]
    with pytest.raises(causeprobe.InputError, match="shares too few items"):
        causeprobe.Gate(against=good).failures(old)


def test_the_exit_status_follows_the_score(good, tmp_path, capsys):
    score = good.results["models"]["model"]["score"]
    command = ["report", str(good.folder), "--out", str(tmp_path / "page.html"), "--fail-under"]
    assert run([*command, repr(score)]) == 0
    assert run([*command, str(score + 0.001)]) == 3
    assert "is under" in capsys.readouterr().err
    assert [run([*command, bad]) for bad in ("80", "nan")] == [2, 2]


def test_json_is_all_that_is_printed_and_stored_replies_cannot_pass(good, command, monkeypatch):
    with serving(monkeypatch) as server:
        served = ["evaluate", "api:m", "--base-url", server.url, "--retries", 0, *FLAGS, "--json"]
        server.respond = lambda call: error(500) if call.number == 5 else completion("Yes")
        done = command(*served, "--fail-under", 0)
        assert done.status == 1 and json.loads(done.out)["models"]["api:m"]["incomplete"]

        server.respond = lambda call: print("a model may print") or completion("Yes")
        done = command(*served, "--against", good.folder)
        printed = json.loads(done.out)
        assert done.status == 3 and "score fell" in printed["failures"][0]
        assert printed["models"]["api:m"]["score"] == 0.5 and printed["runs"][0]["verdict"]

        done = command(*served, "--against", shutil.copytree(printed["runs"][0]["folder"], "copy"))
        assert done.status == 2 and "with themselves" in done.err
    assert "not a profile" in command("profile", "baseline:solver", "--against", "copy").refusal()


@pytest.mark.parametrize(
    ("now", "is_lost"),
    [
        (Reach(2, (1, 3), False), True),
        (Reach(None, None, False), True),
        (Reach(4, (3, 5), False), False),
        (Reach(1, (1, 1), True), False),
    ],
)
def test_the_reach_is_lost_where_the_intervals_lie_apart(now, is_lost):
    assert any(lost_reach(Reach(6, (5, 7), False), now)) == is_lost
