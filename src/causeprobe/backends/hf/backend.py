"""``hf:NAME``: a model that runs in this process."""

import logging
from collections import Counter
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causeprobe.backends.base import Backend, Plan, Queries, Responses
from causeprobe.backends.hf.devices import on_device
from causeprobe.backends.hf.settings import HfSettings
from causeprobe.backends.options import BackendOptions
from causeprobe.core.extras import require_torch
from causeprobe.core.paths import user_path

if TYPE_CHECKING:
    from causeprobe.backends.hf.local_model import LocalModel

log = logging.getLogger(__name__)

_ADDED = {"prompt_tokens", "completion_tokens", "too_long", "premise_cut", "cut_off", "warnings"}


class HfBackend(Backend):
    OPTIONS = ("prompt", "hf", "answer_pattern", "device")
    is_shared = True

    def __init__(self, source: str, options: BackendOptions) -> None:
        require_torch("A local model")
        self.name, self.source, self.options = f"hf:{source}", source, options
        self.inputs = (user_path(source),)
        files = sorted(filter(Path.is_file, self.inputs[0].glob("*")))
        weights = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        self.identity = [source, weights, options]
        self._models: dict[str, LocalModel[Any]] = {}  # one for each task, on one checkpoint

    def plan(self, queries: Queries) -> Plan:
        return Plan.of(asked := queries.prompted(), asked)

    def answer(self, queries: Queries) -> Responses:
        from causeprobe.backends.hf.loading import load_hf

        prompt, settings = queries.prompt(), self.options.hf or HfSettings()
        if not (model := self._models.get(queries.task.name)):
            loaded = next((each.checkpoint for each in self._models.values()), None)
            with on_device(self.options.device):
                model = self._models[queries.task.name] = load_hf(
                    self.source, queries.task, prompt, settings, self.options.answer_pattern, loaded
                )
        log.info("Asking %s about %s texts", self.name, f"{len(queries.conversations):,}")
        seed = queries.seed if self.options.is_sampled else None
        predictions = model.converse(queries.conversations, seed)
        how = reduce(summed, (each.describe() for each in self._models.values()))
        warnings = how.pop("warnings")
        if seed is not None and "scoring" in how:  # a classifier draws nothing
            how["temperature"] = 1
        if settings.revision:
            how["asked_revision"] = settings.revision
        used = prompt if how["uses_prompt"] else None
        return Responses(predictions, how, used, warnings, fault_warnings=None)


def summed(how: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Any]:
    """How the first texts were answered, with the counts and the warnings of the later ones too."""
    sums = {key: how[key] + later[key] for key in _ADDED & how.keys() & later.keys()}
    if "paths" in how:
        sums["paths"] = dict(Counter(how["paths"]) + Counter(later["paths"]))
    return {**later, **how, **sums, "warnings": list(dict.fromkeys(sums["warnings"]))}
