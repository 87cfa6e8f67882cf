"""The example plug-in, installed with pip and used from the command line."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[1] / "examples" / "plugin"


def python(*arguments, cwd, site=None):
    env = {**os.environ, "OMP_NUM_THREADS": "1"}
    if site is not None:
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(site), env.get("PYTHONPATH")]))
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def links(row):
    return re.findall(r"(\w) causes (\w)", row["input"])


def has_chain(row):
    """Label a row by transitive closure, independently of the plug-in's search."""
    pairs = set(links(row))
    while longer := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs |= longer
    return re.search(r"(\w) affects (\w)", row["input"]).groups() in pairs


def scores(output, probe):
    """Read the model's score and the solver's from a line of the printed table."""
    model, solver = re.search(rf"^{probe} +(\S+) \[.*?\] +(\S+)", output, re.MULTILINE).groups()
    return float(model), float(solver)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Install from a copy, since a build leaves files beside its source."""
    folder = tmp_path_factory.mktemp("plugin")
    shutil.copytree(EXAMPLE, folder / "source")
    flags = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    python("pip", "install", *flags, "--target", "site", "./source", cwd=folder)
    return folder / "site"


@pytest.fixture
def cli(site, tmp_path):
    return lambda line: python("causeprobe", *line.split(), cwd=tmp_path, site=site)


def test_the_probe_runs_on_the_built_in_task(cli, tmp_path):
    cli("prompts --probes aside --variables 5 --test-size 20")
    prompts = {(r["probe"], r["id"]): r["prompt"] for r in rows(tmp_path / "prompts.jsonl")}
    changed = {key: text for (probe, key), text in prompts.items() if probe == "aside"}
    assert len(changed) == 20
    for key, text in changed.items():
        assert "It rained on the day of the study." in text
        original = prompts["original", key]
        assert text.replace("It rained on the day of the study.", "").split() == original.split()


def test_the_family_has_exact_labels_before_and_after_its_sensitive_probe(cli, tmp_path):
    cli("generate --task chains --size 100 --format jsonl")
    cli("perturb data/train.jsonl --probe reverse --out reversed.jsonl")
    before, after = rows(tmp_path / "data" / "train.jsonl"), rows(tmp_path / "reversed.jsonl")
    assert {row["label"] for row in before} == {0, 1}
    for old, new in zip(before, after, strict=True):
        assert links(new) == [link[::-1] for link in links(old)]
        assert (old["label"], new["label"]) == (has_chain(old), has_chain(new))


def test_the_back_end_is_scored_and_its_run_is_reported_without_the_package(cli, tmp_path):
    output = cli(
        "evaluate toy:1 --task chains --probes all,aside --test-size 100 --out run --verbose"
    )
    model, solver = scores(output, "original")
    assert 0.7 < model < solver == 1  # One step misses every longer chain.
    assert scores(output, "reorder") == scores(output, "aside") == (model, 1)
    assert scores(output, "reverse")[1] == 1

    python("causeprobe", "report", "run", "--out", "again.html", cwd=tmp_path)
    page = (tmp_path / "again.html").read_text(encoding="utf-8")
    assert "toy:1" in page
    assert "Turns every link around." in page
    assert "Adds a remark on the weather to the premise." in page
