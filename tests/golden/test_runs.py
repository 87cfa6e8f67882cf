"""Runs give the released scores, and both releases' runs and replies stay usable."""

import shutil
from pathlib import Path

import pytest

import causeprobe
from tests.golden import runs, second_release, storage

_FREE = {"findings", "versions", "warnings", "summary", "base_url"}
"""Besides intervals: the diagnosis, prose, and what depends on the machine."""


@pytest.fixture(autouse=True)
def _with_stored_runs(_in_empty_folder):
    storage.unpack("runs")


@pytest.fixture
def release(request):
    """Puts the runs of one release in ``runs``, and gives its module and its record."""
    if request.param == "f101232":
        return runs, storage.load("runs")
    shutil.rmtree("runs")
    shutil.rmtree("data")
    storage.unpack("models")
    storage.unpack("fd25c20")
    return second_release, storage.load("fd25c20")


def _for_both_releases(first, second):
    cases = [*(("f101232", name) for name in first), *(("fd25c20", name) for name in second)]
    return pytest.mark.parametrize(("release", "name"), cases, indirect=["release"])


def _is_free(path):
    return any(key in _FREE or "interval" in str(key) for key in path)


def _is_free_in_study(path):
    """What a model learns depends a little on the processor."""
    is_trained = path[:1] == ("models",) and not "".join(path[1:2]).startswith("baseline:")
    return is_trained or "margins" in path or _is_free(path)


def _predictions(folder):
    lines = storage.read_lines(Path(folder, "predictions.jsonl"))
    return {f"{line['model']} {line['probe']} {line['id']}": line for line in lines}


@pytest.mark.parametrize("name", runs.RUNS)
def test_a_run_keeps_its_keys_scores_and_predictions(name, released_baselines):
    runs.RUNS[name](f"new/{name}")
    is_free = _is_free_in_study if name == "study" else _is_free
    recorded, found = (storage.read_json(f"{top}/{name}/results.json") for top in ("runs", "new"))
    if name in ("served", "failed"):
        # The release let the last digit break ties among these scores. A tie counts half.
        reworded = recorded["models"]["baseline:hypothesis-only"]["probes"]["paraphrase"]
        reworded["auroc"] -= 3 / 128
        reworded["difference"]["auroc"] -= 3 / 128
    # The baselines are fitted by iteration, so their probabilities may differ in the last digits.
    storage.assert_kept(recorded, found, is_free=is_free, tolerance=1e-5)
    storage.assert_kept(
        _predictions(f"runs/{name}"),
        _predictions(f"new/{name}"),
        is_free=lambda path: name == "study" and path[1:] in [("prediction",), ("score",)],
        tolerance=1e-5,
    )


@_for_both_releases(runs.RUNS, second_release.RUNS)
def test_a_released_run_opens_whole(release, name):
    _, record = release
    run = causeprobe.load_run(f"runs/{name}")
    stored = storage.read_json(f"runs/{name}/results.json")
    storage.assert_kept(stored, run.results, is_free=_is_free)
    storage.assert_kept(record["opened"][name], runs.opened(name))
    page = causeprobe.write_report(run, "page.html").path.read_text(encoding="utf-8")
    for model in stored["subjects"]:
        assert model in page
        assert model in run._repr_html_()


@pytest.mark.parametrize("name", runs.EXPORTED)
def test_a_released_run_exports_the_same_files(name):
    storage.assert_kept(storage.load("runs")["exported"][name], files := runs.exported(name))
    assert all(Path(f"paper-{name}", file).stat().st_size for file in files)


def test_released_runs_compare_as_before():
    storage.assert_kept(storage.load("runs")["compared"], runs.compared())


def test_released_runs_of_every_kind_share_a_report():
    report = causeprobe.write_report(["runs/study", "runs/failed", "runs/pair"])
    assert len(report.comparisons) == 4 + 4 + 1


def test_runs_of_both_releases_share_a_report_and_the_later_ones_export():
    storage.unpack("fd25c20", "later")
    report = causeprobe.write_report(["runs/served", "later/runs/served", "later/runs/effects"])
    assert len(report.comparisons) == 3
    files = causeprobe.export("later/runs/served", "paper")
    assert files and all(path.stat().st_size for path in files)


def _asked(name):
    """The address that a stored run asked, and how many of its requests failed."""
    model = storage.read_json(f"runs/{name}/results.json")["models"]["api:model"]
    return model["asking"]["base_url"], model["faults"].get("failed", 0)


@_for_both_releases(["served", "failed"], ["served", "failed"])
def test_released_replies_leave_only_failures_to_ask(release, name):
    url, failures = _asked(name)
    options = release[0].served_options(url)
    assert bool(failures) == (name == "failed")
    plan = causeprobe.dry_run("api:model", f"runs/{name}", **options)
    assert plan.requests == failures < plan.prompts
    other = causeprobe.dry_run("api:other", f"runs/{name}", **options)
    assert other.requests == other.prompts


@_for_both_releases(["served", "failed"], ["served", "failed"])
def test_a_released_run_is_finished_from_its_replies(release, name):
    url, failures = _asked(name)
    recorded = _predictions("runs/served")
    with runs.serving_as(url) as server:
        causeprobe.evaluate("api:model", f"runs/{name}", **release[0].served_options(url))
    # Stored replies name the served model, which one request confirms if no other does.
    assert len(server.prompts) == (failures or 1)
    storage.assert_kept(recorded, _predictions(f"runs/{name}"), tolerance=1e-5)
