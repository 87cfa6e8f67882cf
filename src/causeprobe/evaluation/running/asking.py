"""From what the user calls a model to its back end, and from its responses to its scores."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from causeprobe.backends.api.backend import ApiBackend
from causeprobe.backends.base import Backend, Queries, Responses
from causeprobe.backends.file.backend import FileBackend
from causeprobe.backends.function import Function, FunctionBackend
from causeprobe.backends.hf.backend import HfBackend
from causeprobe.backends.options import BackendOptions
from causeprobe.backends.replies import FAULT_WARNINGS
from causeprobe.baselines.catalogue import baselines_of
from causeprobe.core.episodes import Conversation, Played
from causeprobe.core.errors import InputError, quote, unknown
from causeprobe.core.family import check_one_turn
from causeprobe.core.paths import user_path
from causeprobe.core.plugins import plugins
from causeprobe.core.predictions import Model, Prediction
from causeprobe.core.registry import families
from causeprobe.core.stages import STAGES
from causeprobe.evaluation.running.episodes import once_each, replaying
from causeprobe.evaluation.running.evaluator import Evaluator, ScoredModel
from causeprobe.evaluation.running.probed_set import repeat
from causeprobe.evaluation.running.prompting import prompt_warnings, prompt_with_hash, used_prompt
from causeprobe.evaluation.running.stages import with_stages
from causeprobe.evaluation.scoring.samples import by_item

AnyModel = str | Path | Model | Function

_TRAINED = "causeprobe.studies.backend:TrainedBackend"
_MANY_UNREAD = 0.02
_UNREAD_SHOWN = 3
_REPLY_END = 150
ALL_ALIKE = (
    "All samples of each text are the same, as those of a classifier, a baseline or a model at "
    "temperature 0 always are. The figures are those of one sample."
)


class SelfScoring(Backend):
    """A back end whose entry in the results takes more than its replies."""

    @abstractmethod
    def scored(self, evaluator: Evaluator, folder: Path) -> ScoredModel:
        """``folder`` is the run's."""


class _Baseline(SelfScoring):
    """Every run asks the baselines, so this only names the one that the run is about."""

    def __init__(self, name: str, options: BackendOptions) -> None:
        self.name = f"baseline:{name.lower()}"
        if not any(self.name in baselines_of(family) for family in families()):
            raise unknown("baseline", self.name, baselines_of(next(families())))

    def answer(self, queries: Queries) -> Responses:
        return Responses([])

    def scored(self, evaluator: Evaluator, folder: Path) -> ScoredModel:
        if self.name not in evaluator.baselines:
            raise unknown(f"{evaluator.task}-task baseline", self.name, evaluator.baselines)
        return evaluator.score(self.name, evaluator.baselines[self.name])


_BUILT_IN: Mapping[str, Any] = {
    "baseline": _Baseline,
    "hf": HfBackend,
    "api": ApiBackend,
    "file": FileBackend,
}


def _usable_factory(prefix: str, loaded: Any) -> Callable[[str], Model | Function]:
    if prefix in _BUILT_IN or prefix != prefix.lower() or len(prefix) < 2:
        raise ValueError("its name must be a new prefix of two or more small letters")
    if not callable(loaded):
        raise TypeError("it is not a function from a model's name to a model")
    factory: Callable[[str], Model | Function] = loaded
    return factory


def backend_for(model: AnyModel, options: BackendOptions) -> Backend:
    """Find out at once whatever can be known to be wrong about ``model``."""
    backend, name = _backend(model, options), options.name
    backend.samples = options.samples or backend.samples
    if name and isinstance(backend, FileBackend) and name == backend.file.model:
        return backend
    if name and (isinstance(backend, _Baseline) or name.startswith("baseline:")):
        raise InputError("Baselines keep their own names; leave out --name or choose another.")
    backend.name = name or backend.name
    return backend


def _backend(model: AnyModel, options: BackendOptions) -> Backend:
    if not isinstance(model, str | Path):
        options.allow("a function", *FunctionBackend.OPTIONS)
        name = getattr(model, "__name__", type(model).__name__).strip("<>")
        return FunctionBackend(name, lambda: model, options)
    prefix, _, rest = model.partition(":") if isinstance(model, str) else ("", "", "")
    if rest and (kind := _BUILT_IN.get(prefix.lower())):
        options.allow(str(model), *kind.OPTIONS)
        backend: Backend = kind(rest, options)
        return backend
    if rest and (factory := plugins("backends", _usable_factory).get(prefix.lower())):
        options.allow(str(model), *FunctionBackend.OPTIONS)
        backend = FunctionBackend(str(model), lambda: factory(rest), options)
        backend.identity = [model, options]
        return backend
    trained: Backend = resolve_name(_TRAINED)(user_path(model), options)
    return trained


def ask_backend(
    evaluator: Evaluator, backend: Backend, queries: Queries
) -> tuple[Mapping[str, Sequence[Prediction]], Responses]:
    """How each item's episode ends, by probe and sample, and the back end's account of them all."""
    accounts = []

    def ask(conversations: Sequence[Conversation]) -> Sequence[Prediction]:
        accounts.append(backend.answer(replace(queries, conversations=conversations)))
        if isinstance(given := accounts[-1].predictions, Mapping):
            return [prediction for probe in evaluator.probed for prediction in given[probe]]
        return given

    if backend.probes is None:
        return evaluator.play(once_each(ask), backend.samples), accounts[-1]
    stored = ask(queries.conversations)
    if any(isinstance(each, Played) for each in stored):
        account = replace(accounts[-1], usage=None)  # a row counts only its last turn's tokens
        return evaluator.play(replaying(stored), backend.samples), account
    check_one_turn(evaluator.family, "a file of answers")
    return evaluator.play(lambda episodes: stored, backend.samples), accounts[-1]


def score_backend(evaluator: Evaluator, backend: Backend, queries: Queries) -> ScoredModel:
    """Ask, score and diagnose, and record how the model was asked and what went amiss."""
    samples = backend.samples
    if isinstance(backend, SelfScoring):
        scored = backend.scored(evaluator, queries.folder)
        if samples == 1:
            return scored
        scored = replace(scored, predictions=repeat(scored.predictions, samples))
        return scored.amended(
            samples=evaluator.samples_of(scored.predictions, samples), warnings=[ALL_ALIKE]
        )
    rows, responses = ask_backend(evaluator, backend, queries)
    scored = evaluator.score(backend.name, rows)
    # Items that share their text share one reply, unless the replies were made elsewhere.
    given = (own for each in rows.values() for own in by_item(each, samples))
    by_text = {
        (item.text if backend.probes is None else at): own
        for at, ((_, item), own) in enumerate(zip(evaluator.items(), given, strict=True))
    }
    predictions = list(chain.from_iterable(by_text.values()))
    faults, prompt = Counter(p.fault for p in predictions if p.fault), responses.prompt
    if responses.prompt_hash and not prompt:
        prompt = prompt_with_hash(responses.prompt_hash, evaluator.family, evaluator.prompt)
    warnings = [
        *fault_warnings(predictions, responses),
        *responses.warnings,
        *[ALL_ALIKE] * (samples > 1 and all(len(set(own)) == 1 for own in by_text.values())),
        *unread_warnings(predictions, is_open=evaluator.task.is_open),
        *(prompt_warnings(evaluator.family, prompt, queries.texts) if prompt else ()),
    ]
    was_asked = bool(prompt and prompt.name == STAGES)
    scored = with_stages(scored, evaluator.repeated(samples), was_asked=was_asked)
    return scored.amended(
        asking=dict(responses.how),
        faults=dict(faults),
        warnings=warnings,
        prompt=used_prompt(prompt, queries.texts) if prompt else None,
        usage=responses.usage,
    )


def fault_warnings(predictions: Sequence[Prediction], responses: Responses) -> Iterator[str]:
    """A sentence for each fault, unless the back end's own warnings tell of them."""
    if responses.fault_warnings is not None:
        endings = {**FAULT_WARNINGS, **responses.fault_warnings}
        for fault, count in Counter(p.fault for p in predictions if p.fault).items():
            ending = endings.get(fault, f"texts are marked {quote(fault)}")
            yield f"{count:,} of {len(predictions):,} {ending}."


def unread_warnings(predictions: Sequence[Prediction], *, is_open: bool) -> Iterator[str]:
    """Show the commonest of the whole replies that gave no answer, if there are many."""
    unread = Counter(
        p.response.strip() for p in predictions if p.answer is None and p.response and not p.fault
    )
    if unread.total() > _MANY_UNREAD * len(predictions):
        shown = (
            quote(reply if len(reply) <= _REPLY_END else f"…{reply[-_REPLY_END:]}")
            for reply, _ in unread.most_common(_UNREAD_SHOWN)
        )
        remedy = "" if is_open else "; if they do answer, give --answer-pattern"
        replies = "final replies" if is_open else "replies"
        yield (
            f"{unread.total():,} of {len(predictions):,} {replies} hold no answer that could be "
            f"read, such as {', '.join(shown)}{remedy}."
        )
