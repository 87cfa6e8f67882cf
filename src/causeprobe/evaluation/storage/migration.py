"""The ``results.json`` of an earlier release, brought to what a run writes today.

The file stays as it is. What cannot be mended without scoring again is said in a note.
"""

from collections.abc import Mapping
from typing import Any

from causeprobe.backends.replies import LACKING
from causeprobe.core.probes import ORIGINAL
from causeprobe.core.registry import family_named
from causeprobe.evaluation.findings import Trait, incomplete, unsure_of
from causeprobe.evaluation.statistics.significance import LARGE
from causeprobe.evaluation.storage.results import is_baseline

UNEARNED = "holds up (not earned on twins)"
TOO_EAGER = (
    "An earlier causeprobe wrote this run. Its intervals of robust scores and margins are too "
    "narrow, and its findings too eager; evaluate file:predictions.jsonl, with the same options "
    "for items, scores its answers again."
)
NOT_ON_TWINS = (
    'An earlier causeprobe said "holds up" on items that counting can pass. That verdict was not '
    "earned on twins, and clears no model; evaluate again on the default items."
)

_Json = Mapping[str, Any]


def migrated(stored: _Json) -> _Json:
    """The file's content, brought up to date. That of today's runs comes back equal."""
    subjects, notes, added = stored["subjects"], [], {}
    if "robust_probes" not in stored:  # the first release, which had only built-in families
        family = family_named(stored["task"])
        added = {"classes": family.task.classes, "robust_probes": family.robust_probes}
        notes.append(TOO_EAGER)
    models, unread = {}, []
    for name, model in stored["models"].items():
        models[name] = model = {**model, "findings": _findings(model)}
        if is_baseline(name) and name not in subjects:
            items = stored["data"]["items"]
            model["probes"] = {p: _marked(scores, items) for p, scores in model["probes"].items()}
            if model["probes"][ORIGINAL.name].get("counts_unread_as_wrong"):
                unread.append(name)
    if any(f["finding"] == UNEARNED for name in subjects for f in models[name]["findings"]):
        notes.append(NOT_ON_TWINS)
    if unread:
        notes.append(
            f"An earlier causeprobe scored {', '.join(unread)} as wrong on the items that they "
            "cannot read, so their scores are left out, and stored margins and findings may "
            "flatter the model. report --metric score compares on the items that they read."
        )
    changed = {"models": models} | ({"migration_notes": notes} if notes else {})
    return {"test_set": 1, "warnings": [], **added, **stored, **changed}


def _findings(model: _Json) -> list[_Json]:
    """A model's findings, without a verdict on an incomplete run or one that no twins earned."""
    lacking = sum(n for fault, n in (model.get("faults") or {}).items() if fault in LACKING)
    if lacking and "incomplete" not in model:
        return [vars(incomplete(lacking))]
    findings: list[_Json] = model["findings"]
    if not model.get("by_twins") and any(f["finding"] == Trait.HOLDS_UP for f in findings):
        return [{**found, "finding": UNEARNED} for found in findings]
    if "detectable_in" not in model and any(f["finding"] == Trait.HOLDS_UP for f in findings):
        changes = (model["probes"][probe].get("difference") for probe in model["score_probes"])
        ends = [change["intervals"]["balanced_accuracy"] for change in filter(None, changes)]
        if (loss := max((-low for low, _ in filter(None, ends)), default=0)) > LARGE:
            return [vars(unsure_of(loss))]
    return findings


def _marked(scores: _Json, items: int) -> _Json:
    """A baseline's scores, with a mark if they cover items that it cannot read."""
    is_on_unread = scores["no_answer"] and scores["n"] == items
    return {**scores, "counts_unread_as_wrong": True} if is_on_unread else scores
