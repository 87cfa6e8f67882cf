"""The kinds of model that ``evaluate`` takes, and how each is asked."""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from causeprobe.benchmark.probes.catalogue import ORIGINAL, PROBES, select_probes
from causeprobe.errors import InputError, choose, quote, unknown
from causeprobe.models.answer_file import AnswerFile, Question
from causeprobe.models.answers import read_reply
from causeprobe.models.api.chat import Chat, Plan
from causeprobe.models.api.settings import ApiSettings, checked_url
from causeprobe.models.base import Model, Prediction
from causeprobe.models.baselines import baseline_names
from causeprobe.models.card import CARD_FILE, Card
from causeprobe.models.function import Function, FunctionModel
from causeprobe.models.hf.settings import HfSettings
from causeprobe.models.prompts import Prompt, load_prompt
from causeprobe.models.replies import CUT_OFF, FAILED, MISSING, TOO_LONG
from causeprobe.tasks import Task
from causeprobe.workflows.bench import Bench, Judged
from causeprobe.workflows.prompting import prompt_on
from causeprobe.workflows.selection import Selection

log = logging.getLogger(__name__)

REPLIES_FILE = "replies.jsonl"

_FAULT_WARNINGS = {
    FAILED: "requests failed and count as wrong, so this run is incomplete",
    MISSING: "rows have no line in the file of answers, and count as wrong",
    TOO_LONG: "prompts were too long for the model, and count as wrong",
    CUT_OFF: "replies were cut off, and count as wrong unless they open with the answer",
}


@dataclass(frozen=True)
class Asking:
    """How to ask, for the kinds of model that leave a choice."""

    prompt: str | Path | None = None
    base_url: str | None = None
    api: ApiSettings | None = None
    hf: HfSettings | None = None

    def __post_init__(self) -> None:
        if self.prompt:
            load_prompt(self.prompt)

    def allow(self, model: str, *allowed: str) -> None:
        meant_for = {
            "prompt": "--prompt is for hf: and api: models",
            "base_url": "--base-url is for api: models",
            "api": "Options for requests are for api: models",
            "hf": "Options for local models are for hf: models",
        }
        for name, message in meant_for.items():
            if getattr(self, name) and name not in allowed:
                raise InputError(f"{message}, not {quote(model)}; leave that out.")


class Subject(ABC):
    """``inputs`` are the paths that it reads, which no output may replace."""

    name: str
    inputs: tuple[Path, ...] = ()

    def narrowed(self, selection: Selection) -> Selection:
        """The selection, with what this model itself fixes about it."""
        return selection

    def plan(self, bench: Bench, folder: Path) -> Plan:
        return Plan.of(bench.texts, bench.texts)

    @abstractmethod
    def judge(self, bench: Bench, folder: Path) -> Judged: ...

    def assist(self, bench: Bench) -> None:  # noqa: B027
        """The part of a process other than the main one, under a distributed launcher."""


class _Baseline(Subject):
    def __init__(self, name: str) -> None:
        self.name = name.lower()
        self._check(Task.ENTAILMENT)

    def _check(self, task: Task) -> None:
        if self.name not in baseline_names(task):
            kind = "pair-task baseline" if task.is_pair else "baseline"
            raise unknown(kind, self.name, baseline_names(task))

    def judge(self, bench: Bench, folder: Path) -> Judged:
        self._check(bench.task)
        return bench.judge(self.name, bench.baselines[self.name])


class _Trained(Subject):
    def __init__(self, folder: Path) -> None:
        if (folder / "config.json").is_file() and not (folder / CARD_FILE).exists():
            raise InputError(f"causeprobe did not train {folder}; name it as hf:{folder}.")
        if not folder.is_dir():
            raise InputError(
                f"Unknown model {quote(folder)}; give a folder written by `causeprobe train`, "
                "baseline:NAME, hf:NAME, api:NAME or file:PATH."
            )
        self.card = Card.read(folder)
        self.name, self.inputs = self.card.method, (folder,)

    def narrowed(self, selection: Selection) -> Selection:
        if selection.task and choose(Task, selection.task, "task") is not self.card.task:
            raise InputError(
                f"{self.inputs[0]} was trained for the {self.card.task} task; leave out --task."
            )
        return replace(selection, task=self.card.task)

    def judge(self, bench: Bench, folder: Path) -> Judged:
        from causeprobe.workflows.trained import judge_folder

        return judge_folder(bench, self.inputs[0], self.name)


class _Python(Subject):
    def __init__(self, model: Model | Function, asking: Asking) -> None:
        self.name = getattr(model, "__name__", type(model).__name__).strip("<>")
        function = getattr(model, "predict", model)
        if not callable(function):
            raise InputError(
                f"Cannot ask {quote(repr(model))}; give a model's name, or a function that takes "
                "a list of texts."
            )
        self.function, self.asking = function, asking

    def _ask(self, bench: Bench) -> tuple[list[Prediction], Prompt | None]:
        prompt = prompt_on(bench, self.asking.prompt) if self.asking.prompt else None
        texts = list(map(prompt.render, bench.texts)) if prompt else bench.texts
        return FunctionModel(self.function, bench.task).predict(texts), prompt

    def judge(self, bench: Bench, folder: Path) -> Judged:
        predictions, prompt = self._ask(bench)
        judged = bench.judge(self.name, predictions)
        return _noted(judged, predictions, {"kind": "function"}, prompt)

    def assist(self, bench: Bench) -> None:
        self._ask(bench)


class _Local(Subject):
    def __init__(self, source: str, asking: Asking) -> None:
        self.name, self.source, self.asking = f"hf:{source}", source, asking
        self.inputs = (Path(source).expanduser(),)

    def plan(self, bench: Bench, folder: Path) -> Plan:
        messages = list(map(prompt_on(bench, self.asking.prompt).render, bench.texts))
        return Plan.of(messages, messages)

    def _ask(self, bench: Bench) -> tuple[list[Prediction], dict[str, Any], Prompt]:
        from causeprobe.models.hf.loading import load_hf

        prompt = prompt_on(bench, self.asking.prompt)
        model = load_hf(self.source, bench.task, prompt, self.asking.hf or HfSettings())
        log.info("Asking %s about %s texts", self.name, f"{len(bench.texts):,}")
        return model.predict(bench.texts), model.describe(), prompt

    def judge(self, bench: Bench, folder: Path) -> Judged:
        predictions, how, prompt = self._ask(bench)
        judged = bench.judge(self.name, predictions)
        return _noted(judged, predictions, how, prompt if how["uses_prompt"] else None)

    def assist(self, bench: Bench) -> None:
        self._ask(bench)


class _Served(Subject):
    def __init__(self, model: str, asking: Asking) -> None:
        self.name, self.model = f"api:{model}", model
        self.asking = replace(asking, base_url=checked_url(asking.base_url))

    def _chat(self, folder: Path) -> Chat:
        settings = self.asking.api or ApiSettings()
        return Chat(self.model, self.asking.base_url, settings, folder / REPLIES_FILE)

    def plan(self, bench: Bench, folder: Path) -> Plan:
        prompt = prompt_on(bench, self.asking.prompt)
        return self._chat(folder).plan(list(map(prompt.render, bench.texts)))

    def judge(self, bench: Bench, folder: Path) -> Judged:
        prompt, chat = prompt_on(bench, self.asking.prompt), self._chat(folder)
        replies = chat.replies(list(map(prompt.render, bench.texts)))
        predictions = [read_reply(reply.text, bench.task, reply.fault) for reply in replies]
        judged = _noted(bench.judge(self.name, predictions), predictions, chat.describe(), prompt)
        judged.record["usage"] = chat.usage()
        return judged


class _Answered(Subject):
    def __init__(self, path: Path, name: str | None) -> None:
        self.file, self.inputs = AnswerFile(path, name), (path,)
        model = self.file.model
        self.name = model if model and not model.startswith("baseline:") else f"file:{path.name}"
        self.is_sample = False

    def narrowed(self, selection: Selection) -> Selection:
        """``all`` means all the probes that the file answers."""
        held = self.file.probes
        for probe in set(held) - PROBES.keys():
            raise unknown(f"probe in {self.file.path}", probe, PROBES)
        wants_all = "all" in [name.strip() for name in str(selection.probes).lower().split(",")]
        wanted = select_probes(held if wants_all else selection.probes, Task.ENTAILMENT)
        if lacking := [probe.name for probe in wanted if probe.name not in held]:
            remedy = "add them" if ORIGINAL.name in lacking else "leave that out of --probes"
            raise InputError(f"{self.file.path} has no answers for {lacking[0]}; {remedy}.")
        self.is_sample = bool(
            selection.limit or (selection.data and (selection.test_size or selection.trained_on))
        )
        return replace(selection, probes=[probe.name for probe in wanted])

    def judge(self, bench: Bench, folder: Path) -> Judged:
        rows = {
            probe: self.file.match(
                probe,
                [Question(str(row.item.id), row.item.text) for row in trial.rows],
                bench.task,
                is_sample=self.is_sample,
            )
            for probe, trial in bench.trials.items()
        }
        how = {"kind": "file", "path": str(self.file.path)}
        predictions = [prediction for row in rows.values() for prediction in row]
        return _noted(bench.judge_rows(self.name, rows), predictions, how)


def subject_for(model: str | Path | Model | Function, asking: Asking, name: str | None) -> Subject:
    """Find out at once whatever can be known to be wrong about ``model``."""
    subject = _subject(model, asking, name)
    if name and isinstance(subject, _Answered) and name == subject.file.model:
        return subject
    if name and (isinstance(subject, _Baseline) or name.startswith("baseline:")):
        raise InputError("Baselines keep their own names; leave out --name or choose another.")
    subject.name = name or subject.name
    return subject


def _subject(model: str | Path | Model | Function, asking: Asking, name: str | None) -> Subject:
    if not isinstance(model, str | Path):
        asking.allow("a function", "prompt")
        return _Python(model, asking)
    kind, _, rest = model.partition(":") if isinstance(model, str) else ("", "", "")
    allowed = {"hf": ("prompt", "hf"), "api": ("prompt", "base_url", "api")}
    asking.allow(str(model), *allowed.get(kind.lower(), ()))
    match kind.lower() if rest else None:
        case "baseline":
            return _Baseline(str(model))
        case "hf":
            return _Local(rest, asking)
        case "api":
            return _Served(rest, asking)
        case "file":
            return _Answered(Path(rest).expanduser(), name)
    return _Trained(Path(model).expanduser())


def _noted(
    judged: Judged,
    predictions: Iterable[Prediction],
    how: dict[str, Any],
    prompt: Prompt | None = None,
) -> Judged:
    """Add to the record how the model was asked, and what went amiss."""
    faults = Counter(prediction.fault for prediction in predictions)
    total, record = faults.total(), judged.record
    record["asking"] = how
    record["faults"] = {fault: count for fault, count in faults.items() if fault}
    record.setdefault("warnings", []).extend(
        f"{count:,} of {total:,} {_FAULT_WARNINGS.get(fault, f'texts are marked {quote(fault)}')}."
        for fault, count in record["faults"].items()
    )
    if prompt:
        record["prompt"] = {"name": prompt.name, "template": prompt.filled()}
    return judged
