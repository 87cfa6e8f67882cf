"""``results.json``: from results to what the file holds, and back."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from causeprobe.evaluation.storage.migration import migrated
from causeprobe.evaluation.storage.profile_results import ProfileResults
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.evaluation.storage.study_results import TrainingRecord

FORMAT = 1
RESULTS_FILE = "results.json"

_Value = TypeVar("_Value")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def as_stored(value: Results | ModelResult | ProfileResults) -> dict[str, Any]:
    plain = _adapter(type(value)).dump_python(value, exclude_defaults=True)
    # pydantic's own JSON refuses half of a surrogate pair, which a model's reply may hold.
    stored: dict[str, Any] = json.loads(json.dumps(plain, default=str))
    for model in stored.get("models", {}).values():
        if own := model.get("episodes"):  # for scripts, as in models.NAME.TASK.FIGURE
            model.setdefault(own["task"], own["means"] | {"intervals": own["intervals"]})
    return stored


def from_stored(kind: type[_Value], stored: object) -> _Value:
    """A value of ``kind`` from what a file holds for it, or else a one-line ``ValueError``."""
    try:
        value: _Value = _adapter(kind).validate_python(stored)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise ValueError(": ".join([*map(str, first["loc"]), first["msg"]])) from error
    return value


def results_from(stored: Mapping[str, Any]) -> Results:
    """The results that a file holds, whichever release wrote it."""
    results = from_stored(Results, migrated(stored))
    records = {name: model.training for name, model in results.models.items() if model.training}
    from_stored(dict[str, TrainingRecord], records)
    return results
