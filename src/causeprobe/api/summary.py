"""What ``--json`` prints: the main figures of finished runs, under their keys in the results."""

from dataclasses import asdict
from typing import Any

from causeprobe.api.stored import Runs, StoredRuns
from causeprobe.evaluation.comparing.labels import Label
from causeprobe.evaluation.storage.results import ModelResult
from causeprobe.evaluation.storage.results_file import as_stored
from causeprobe.report.opening import opening

_FIGURES = ("score", "score_interval", "reach")
_IF_ANY = "score_margin weakest left_out samples findings warnings usage".split()


def main_results(stored: StoredRuns, label: Label) -> dict[str, Any]:
    """Older runs recorded neither a score nor that they were incomplete, and get both here."""
    subject = stored.subjects[label]
    own, model = as_stored(subject.results)["models"][subject.key], subject.result
    keys = [*_IF_ANY, *([model.episodes.task] if model.episodes else [])]
    entry = {key: own.get(key) for key in _FIGURES} | {k: own[k] for k in keys if k in own}
    for name, ability in own.get("abilities", {}).items():
        figures = {key: value for key, value in ability.items() if key != "failed_twins"}
        entry.setdefault("abilities", {})[name] = figures
    if not isinstance(model, ModelResult):
        return entry | {"incomplete": model.incomplete}
    if entry["score"] is None:
        answers = stored.models[label]
        if score := answers.whole.resampler.estimate(answers.score(answers.whole)):
            entry |= {"score": score.value, "score_interval": score.interval}
    return entry | {"incomplete": bool(model.incomplete or model.lacking)}


def summary(runs: Runs) -> dict[str, Any]:
    """Each tested model's main results under ``models``, and each run's three opening lines."""
    stored = StoredRuns.of(runs)
    about = [
        {"folder": str(run.folder), "report": str(run.report)}
        | asdict(opening(stored.results[title], run.folder))
        for title, run in stored.runs.items()
    ]
    models = {label.name: main_results(stored, label) for label in stored.subjects}
    return {"models": models, "runs": about}
