"""From a hub name or a folder to a model that answers."""

from typing import Any

from causeprobe.backends.hf.answering import ByGeneration, ByLogprobs
from causeprobe.backends.hf.architectures import ModelKind
from causeprobe.backends.hf.causal import CausalModel
from causeprobe.backends.hf.checkpoint import Checkpoint, ModelSource
from causeprobe.backends.hf.classifier import Classifier
from causeprobe.backends.hf.labels import Labels
from causeprobe.backends.hf.language_model import LanguageModel
from causeprobe.backends.hf.local_model import LocalModel
from causeprobe.backends.hf.seq2seq import Seq2SeqModel
from causeprobe.backends.hf.settings import HfSettings, Scoring
from causeprobe.core.errors import InputError, quote
from causeprobe.core.prompts import DIRECT, Prompt
from causeprobe.core.task import Task

_TYPICAL_ITEM = "Premise: A correlates with B.\nHypothesis: A causes B."


def load_hf(
    name: str,
    task: Task,
    prompt: Prompt,
    settings: HfSettings,
    pattern: str | None = None,
    loaded: Checkpoint | None = None,
) -> LocalModel[Any]:
    """The model called ``name``, of the kind that its config shows.

    ``pattern`` is a regular expression that finds the answer in a reply, so it asks for replies.
    ``loaded`` is its checkpoint, if that was read for another task.
    """
    source = ModelSource.find(name, settings.revision)
    if source.kind is ModelKind.CLASSIFIER:
        if prompt.name != DIRECT or settings.scoring is not Scoring.AUTO or pattern:
            raise InputError(
                f"{quote(name)} is a classifier, which reads the item alone; leave out --prompt, "
                "--scoring and --answer-pattern."
            )
        names = [str(label) for _, label in sorted(source.config.id2label.items())]
        labels = Labels.read(names, task, settings.positive_label)
        return Classifier(loaded or source.load(settings), settings, task, labels)
    if settings.positive_label or settings.text_pair is not None:
        raise InputError(
            f"{quote(name)} is a language model; leave out --positive-label, --text-pair and "
            "--single-text, which are for classifiers."
        )
    if settings.scoring is Scoring.LOGPROBS and prompt.needs_generation:
        raise InputError(
            f"The {prompt.name} prompt has the answer come last; leave out --scoring logprobs."
        )
    if settings.scoring is Scoring.LOGPROBS and pattern:
        raise InputError("--answer-pattern reads a generated reply; leave out --scoring logprobs.")
    model = _language_model(loaded or source.load(settings), settings)
    if pattern or prompt.needs_generation or settings.scoring is Scoring.GENERATE:
        return ByGeneration(model, prompt, pattern)
    if model.find_answer(prompt.render(_TYPICAL_ITEM)):
        scorer = ByLogprobs(model, prompt)
        # A user's template may ask for reasons first.
        asks_at_once = prompt.name == DIRECT or settings.scoring is Scoring.LOGPROBS
        if asks_at_once or scorer.would_answer(_TYPICAL_ITEM):
            return scorer
    if settings.scoring is Scoring.LOGPROBS:
        raise InputError(
            f"{quote(name)} thinks before it answers, in a block that causeprobe cannot close; "
            "leave out --scoring logprobs."
        )
    return ByGeneration(model, prompt)


def load_writer(name: str, settings: HfSettings) -> LanguageModel:
    """A language model, whose ``complete`` replies to user messages."""
    source = ModelSource.find(name, settings.revision)
    if source.kind is ModelKind.CLASSIFIER:
        raise InputError(f"{quote(name)} is a classifier and cannot write; give a language model.")
    return _language_model(source.load(settings), settings)


def _language_model(checkpoint: Checkpoint, settings: HfSettings) -> LanguageModel:
    kind = CausalModel if checkpoint.kind is ModelKind.CAUSAL else Seq2SeqModel
    return kind(checkpoint, settings)
