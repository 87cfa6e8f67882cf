"""What relates the models of one run: margins in the robust score, and the spread over seeds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import numpy as np

from causeprobe.analysis.resampling import Draws
from causeprobe.analysis.scores import Lead
from causeprobe.workflows.bench import Judged

CONVERGED = "converged"


def related_records(models: Sequence[Judged], seed: int) -> dict[str, dict[str, Any]]:
    """Each model's record, with its margin over ``converged`` and its method's spread added."""
    by_name = {model.name: model for model in models}
    methods: dict[str, list[Judged]] = {}
    for model in models:
        methods.setdefault(model.record.get("repeat_of", model.name), []).append(model)
    means = {name: np.mean([m.robust for m in runs], axis=0) for name, runs in methods.items()}

    records = {}
    for name, model in by_name.items():
        record = records[name] = {**model.record, "margins": dict(model.record["margins"])}
        if CONVERGED in by_name and name != CONVERGED:
            record["margins"][CONVERGED] = _margin(
                model.robust, CONVERGED, by_name[CONVERGED].robust
            )
        if len(runs := methods.get(name, [])) > 1:
            record["spread"] = _spread([run.record for run in runs], seed)
            record["spread"]["margins"] = {
                key: margin and _margin(means[name], margin["over"], means[margin["over"]])
                for key, margin in record["margins"].items()
            }
    return records


def _margin(own: Draws, rival: str, theirs: Draws) -> dict[str, Any] | None:
    lead = Lead.of(own, {rival: theirs})
    return lead.record() if lead else None


def _spread(records: Sequence[Mapping[str, Any]], seed: int) -> dict[str, Any]:
    metrics = ("accuracy", records[0]["headline"])
    return {
        "seeds": [record.get("seed", seed) for record in records],
        "findings": Counter(f["finding"] for record in records for f in record["findings"]),
        "robust_f1": _range([record["robust_f1"] for record in records]),
        "probes": {
            probe: {m: _range([record["probes"][probe][m] for record in records]) for m in metrics}
            for probe in records[0]["probes"]
        },
    }


def _range(values: Sequence[float]) -> dict[str, float] | None:
    if None in values:
        return None
    return {"mean": fmean(values), "lowest": min(values), "highest": max(values)}
