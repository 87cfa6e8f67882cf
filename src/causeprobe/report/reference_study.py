"""The reference study's reported figures, set beside ours."""

from collections.abc import Iterator, Mapping
from typing import Any

from causeprobe.baselines.catalogue import SOLVER
from causeprobe.evaluation.statistics.resampling import Estimate
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.evaluation.storage.results_file import as_stored, from_stored
from causeprobe.report.cells import INTERVALS, estimate, figure, reach, score
from causeprobe.report.score_tables import REACH_MEANING, on_all_items
from causeprobe.report.tables import Cell, Number, Table

HUB_NAME = "causal-nlp/corr2cause"
_FORMER_HUB_NAME = "causalnlp/corr2cause"
# ``data.text_hash`` of that data set's test.csv at revision 42ba12c7.
_PUBLISHED_TEST = "f643cf08fc4add5d4fabcc2048841bfd3b22e02eac59b9998c15f80339ce6d64"
TWINS_FOLDER = "twins"
"""Inside a study's folder, that of its run on twins."""
_VALIDATION = "validation"
_REPORTED_GAIN = 0.145
_REPORTED = {
    "reference": (
        (_VALIDATION, "accuracy", 0.846),
        (_VALIDATION, "loss", 0.427),
        ("rename", "accuracy", 0.845),
        ("rename", "loss", 0.431),
        ("swap-keep-label", "accuracy", 0.498),
    ),
    "rationale": (("swap-keep-label", "accuracy", 0.643),),
    "privileged": (),
}


def _counterparts(results: Results) -> dict[str, Mapping[str, Any]]:
    """The training records of the models whose methods the study used."""
    is_alike = SOLVER in results.models and "swap" in results.robust_probes
    models = results.tested if is_alike else {}
    return {
        n: m.training for n, m in models.items() if m.training and m.training["method"] in _REPORTED
    }


def _rows(results: Results, name: str, training: Mapping[str, Any]) -> Iterator[list[Cell]]:
    model = results.models[name]
    for where, metric, reported in _REPORTED[training["method"]]:
        spec = ".1%" if metric == "accuracy" else ".3f"
        if where == _VALIDATION:
            majority = training.get("dev_majority") if metric == "accuracy" else None
            values = training["validations"][-1][metric], majority, None
            ours = [Number(value, spec=spec) for value in values]
        elif where in model.probes:
            majority, solver = results.majority.probes[where], on_all_items(results, SOLVER, where)
            ours = [
                figure(model.probes[where], metric, spec),
                Number(majority.value(metric), spec=spec),
                Number(
                    solver.value(metric) if solver and metric == "accuracy" else None, spec=spec
                ),
            ]
        else:
            continue
        yield [name, f"{where} {metric}", Number(reported, spec=spec), *ours]
    if gain := training.get("over_augmented"):
        figures = Number(_REPORTED_GAIN, spec="+.1%"), _gain(gain), Number(None), Number(None)
        yield [f"{name} less augmented", "gain in accuracy; ours is on twins", *figures]


def _gain(stored: Mapping[str, Any]) -> Number:
    return estimate(from_stored(Estimate, stored), "+.1%")


def on_twins(results: Results) -> Table | None:
    """A study's scores on its twins, beside those on its other items."""
    rows: list[list[Cell]] = []
    caption = f"The run on twins is in the folder {TWINS_FOLDER}. {REACH_MEANING} {INTERVALS}"
    for name, model in results.tested.items():
        if own := (training := model.training or {}).get("twins"):
            found = from_stored(ModelResult, as_stored(model) | own)
            rows.append(
                [name, Number(training.get("fit")), score(model), score(found), reach(found)]
            )
        if gain := training.get("over_augmented"):
            caption += (
                f" Derivations change the accuracy on twins by {_gain(gain)} ({name} less "
                f"augmented, over all seeds); the reference study reports {_REPORTED_GAIN:+.1%}."
            )
    header = ["model", "on training items", "score on test items", "score on twins", "reach"]
    return Table(caption, header, rows) if rows else None


def table(results: Results) -> Table | None:
    models = _counterparts(results)
    if not (rows := [row for name in models for row in _rows(results, name, models[name])]):
        return None
    header = ["model", "figure", "reported", "measured here", "majority baseline", "solver"]
    note = _data_note(results, next(iter(models.values())))
    return Table(f"The reference study's reported figures beside ours. {note}", header, rows)


def _data_note(results: Results, training: Mapping[str, Any]) -> str:
    """Says whether our data are the study's."""
    differences = []
    if (source := training["source"]) not in (HUB_NAME, _FORMER_HUB_NAME):
        differences.append(f"the training and validation items are from “{source}”")
    if results.data.text_hash != _PUBLISHED_TEST:
        differences.append("the test items are not its published test split")
    elif results.data.labels == "solver":
        differences.append("the test labels are the solver's")
    elif differences:
        differences[0] += ", though the test items are its published test split"
    if not differences:
        return f"The data are the study's own, from {HUB_NAME}."
    return f"The data differ: the study used {HUB_NAME}, and here {' and '.join(differences)}."
