"""Which runs are of one model, and the names that tell them apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PureWindowsPath

from causeprobe.evaluation.storage.profile_results import ModelProfile, ProfileResults
from causeprobe.evaluation.storage.results import ModelResult, Results

CHECKPOINT = "checkpoint"
IN_TRAINING = re.compile(r"(.+)[/\\]((?:checkpoint|ckpt|(?:global_)?step|epoch)[-_]?(\d+))[/\\]?")
_LEVELS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
_FOLLOW_OTHERS = ("max_new_tokens", "scoring", "context")
_NOT_ITEMS = ("command", "model", "answer_pattern", "options")

Settings = Mapping[str, object]


@dataclass(frozen=True)
class Label:
    """``name`` is one run's alone, ``model`` is shared by all runs of its model, and ``series`` by
    those on the same items. ``setting`` says how it was asked, where the model's runs differ.
    """

    name: str
    model: str
    series: str
    setting: Settings = field(hash=False)

    @property
    def contender(self) -> Hashable:
        """What a rank is given to: a model in one setting."""
        return self.model, repr(self.setting)

    @property
    def order(self) -> list[tuple[object, ...]]:
        """Sorts settings as people do: low before high, and 500 before 1000."""
        return [_natural(key, value) for key, value in self.setting.items()]


@dataclass(frozen=True)
class Subject:
    """The model ``key`` of the run that is called ``run``."""

    run: str
    key: str
    results: Results | ProfileResults

    @property
    def result(self) -> ModelResult | ModelProfile:
        return self.results.models[self.key]

    @property
    def model(self) -> str:
        return found[1] if (found := IN_TRAINING.fullmatch(self.key)) else self.key

    @property
    def items(self) -> Hashable:
        if isinstance(results := self.results, ProfileResults):
            return results.seed, results.test_set, results.settings.get("budget")
        return results.task, results.data.text_hash, frozenset(results.probes), results.seed

    @property
    def chosen_by(self) -> Settings:
        """The options for items, the most telling first."""
        results = self.results
        rest = {key: value for key, value in results.settings.items() if key not in _NOT_ITEMS}
        if isinstance(results, ProfileResults):
            return {"seed": results.seed, **rest, "test_set": results.test_set}
        first = {"task": results.task, "data": PureWindowsPath(results.data.source).stem}
        paths = {k: v for k, v in rest.items() if k in first or re.search(r"[/\\]", str(v))}
        return first | {k: rest[k] for k in rest if k not in paths} | {"items": results.data.items}

    @property
    def asked(self) -> Settings:
        result, how = self.result, self.result.asking or {}
        return {
            CHECKPOINT: (found := IN_TRAINING.fullmatch(self.key)) and found[2],
            "revision": how.get("asked_revision") or (how.get("revision") or "")[:7] or None,
            **dict(_flat(how.get("parameters") or {})),
            "prompt": result.prompt and PureWindowsPath(result.prompt.name).stem,
            "samples": result.samples.count if result.samples else 1,
            **{key: how.get(key) for key in ("tools", "dtype", *_FOLLOW_OTHERS)},
        }

    @property
    def proof(self) -> str:
        """What shows two runs to be of one model. Two functions may both be called ``predict``."""
        how, result = self.result.asking or {}, self.result
        if "base_url" in how or "architecture" in how:
            return repr((how.get("base_url"), how.get("served_by"), how.get("architecture")))
        return repr(result.probes if isinstance(result, ModelResult) else result.abilities)


def labels_of(subjects: Sequence[Subject]) -> list[Label]:
    by_model = defaultdict(list)
    for at, subject in enumerate(subjects):
        by_model[subject.model].append(at)
    found: dict[int, Label] = {}
    for model, places in by_model.items():
        found.update(zip(places, _of_one_name(model, [subjects[at] for at in places]), strict=True))
    return [found[at] for at in range(len(subjects))]


def _of_one_name(model: str, runs: Sequence[Subject]) -> Iterator[Label]:
    if len(runs) == 1:
        yield Label(runs[0].key, runs[0].key, runs[0].key, {})
        return
    firsts = {run.items: run.chosen_by for run in reversed(runs)}
    items = dict(zip(firsts, _telling(list(firsts.values())), strict=True))
    asked = [run.asked for run in runs]
    settings = _telling(asked, always={*chain(*asked)}.difference(_FOLLOW_OTHERS))
    parts = [
        [*(spelled(k, v) for k, v in items[run.items].items() if v), *map(spelled, s, s.values())]
        for run, s in zip(runs, settings, strict=True)
    ]
    ties = [(run.items, repr(setting)) for run, setting in zip(runs, settings, strict=True)]
    proofs = Counter(tie for tie, _ in {(t, r.proof) for t, r in zip(ties, runs, strict=True)})
    for run, setting, own, tie in zip(runs, settings, parts, ties, strict=True):
        name = _named(model, [*own, run.run] if parts.count(own) > 1 else own)
        series = _named(model, own[: len(own) - len(setting)])
        yield Label(name, *((name, name) if proofs[tie] > 1 else (model, series)), setting)


def _named(model: str, parts: Sequence[str]) -> str:
    return f"{model} ({', '.join(parts)})" if parts else model


def _telling(runs: Sequence[Settings], always: Collection[str] = ()) -> list[dict[str, object]]:
    """For each run, the first settings that tell it from the rest, and any ``always`` that do."""
    told: list[dict[str, object]] = [{} for _ in runs]
    for key in dict.fromkeys(chain(*runs)):
        marks = ["" if key in always else repr(own) for own in told]
        pairs = {(mark, repr(run.get(key))) for mark, run in zip(marks, runs, strict=True)}
        values = Counter(mark for mark, _ in pairs)
        for own, mark, run in zip(told, marks, runs, strict=True):
            if values[mark] > 1:
                own[key] = run.get(key)
    return told


def _flat(parameters: Settings, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in parameters.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def spelled(key: str, value: object) -> str:
    if key == "task":
        return f"{value} task"
    return shown(key, value) if key == CHECKPOINT else f"{key}={shown(key, value)}"


def shown(key: str, value: object) -> str:
    return str(value) if value is not None else "final" if key == CHECKPOINT else "default"


def _natural(key: str, value: object) -> tuple[object, ...]:
    if value is None:
        return (4 if key == CHECKPOINT else 0,)
    if isinstance(value, int | float):
        return 1, value
    if (text := str(value).lower()) in _LEVELS:
        return 2, _LEVELS.index(text)
    return 3, [int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d+)", text))]
