"""Look-ups in a run's results that the page, the terminal and the exports share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

Results = Mapping[str, Any]

SOLVER = "baseline:solver"
MAJORITY = "baseline:majority"
METRIC_NAMES = {
    "accuracy": "accuracy",
    "loss": "loss",
    "precision": "precision",
    "recall": "recall",
    "f1": "F1",
    "macro_f1": "macro-F1",
    "balanced_accuracy": "balanced accuracy",
    "mcc": "MCC",
    "auroc": "AUROC",
    "positive_rate": "answered 1",
    "answered": "answered",
    "agreement": "agreement",
}


def metric_name(results: Results) -> str:
    return METRIC_NAMES[results["headline"]]


def subjects(results: Results, having: str | None = None) -> dict[str, Results]:
    """The models that the run is about, or those of them with the entry ``having``."""
    models = {name: results["models"][name] for name in results["subjects"]}
    return {name: model for name, model in models.items() if not having or model.get(having)}


def solver(results: Results) -> dict[str, Results]:
    """The solver, to set beside the subjects; empty if it is one of them or does not apply."""
    beside = SOLVER in results["models"] and SOLVER not in results["subjects"]
    return {SOLVER: results["models"][SOLVER]} if beside else {}


def best_rival(results: Results, probe: str) -> tuple[str, Results] | None:
    """The best baseline that ignores the premise under ``probe``, and its figures."""
    lead = results["models"][MAJORITY]["probes"][probe].get("lead")
    return (lead["over"], results["models"][lead["over"]]["probes"][probe]) if lead else None


def controls(results: Results) -> list[str]:
    return [probe for probe, about in results["probes"].items() if about["kind"] == "control"]


def last_validation(training: Results) -> Results | None:
    """The validation of the weights that were kept, which are the last epoch's."""
    return next(reversed(training.get("validations", ())), None)


def warnings(results: Results) -> Iterator[str]:
    """What a reader must know before trusting the scores."""
    for name, model in subjects(results).items():
        if overlap := model["probes"]["original"].get("training_overlap", {}).get("items"):
            yield f"{name} was trained on the groups of {overlap:,} of the test items."
        yield from (f"{name}: {warning}" for warning in model.get("warnings", ()))
    if unreadable := results["data"]["unreadable"]:
        yield f"{unreadable:,} items could not be read, so no probe changed them."


def number(value: float | None, spec: str = ".2f") -> str:
    return "–" if value is None else format(value, spec)


def span(bounds: Sequence[float] | None, spec: str = ".2f") -> str:
    return f"[{bounds[0]:{spec}}, {bounds[1]:{spec}}]" if bounds else ""


def encodable(text: str) -> str:
    """A model's reply may hold half of a surrogate pair, which no file can."""
    return text.encode(errors="backslashreplace").decode()
