"""Look-ups in a run's results that the page and the terminal share."""

from collections.abc import Mapping
from typing import Any

Results = Mapping[str, Any]

SOLVER = "baseline:solver"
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


def best_rival(results: Results, probe: str) -> tuple[str, Results] | None:
    """The best baseline that ignores the premise under ``probe``, and its figures."""
    lead = results["models"][results["subjects"][0]]["probes"][probe].get("lead")
    return (lead["over"], results["models"][lead["over"]]["probes"][probe]) if lead else None


def number(value: float | None, spec: str = ".2f") -> str:
    return "–" if value is None else format(value, spec)


def span(interval: list[float] | None, spec: str = ".2f") -> str:
    return f"[{interval[0]:{spec}}, {interval[1]:{spec}}]" if interval else ""
