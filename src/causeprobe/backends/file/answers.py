"""The files of one model's answers, and the predictions that they make."""

import logging
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from causeprobe.backends.file.keys import prompt_hash
from causeprobe.backends.file.rows import UNREAD, AnswerRow, read_answers
from causeprobe.backends.file.shapes import not_understood, unquoted
from causeprobe.backends.function import as_prediction
from causeprobe.backends.reading import read_reply
from causeprobe.backends.replies import EMPTY, MISSING
from causeprobe.core.episodes import Played
from causeprobe.core.errors import InputError, quote, unknown
from causeprobe.core.predictions import Prediction
from causeprobe.core.prompts import Prompt
from causeprobe.core.task import Task
from causeprobe.core.twins import ID_PREFIX
from causeprobe.core.versions import FIRST_WITH_UNIQUE_IDS
from causeprobe.data.files.columns import ReadOptions, plain
from causeprobe.text.replies.answers import answer_in

log = logging.getLogger(__name__)


class AnswerFile:
    """One model's answers in some files. ``model`` picks among several in their rows.

    ``pattern`` reads the replies, and ``options`` name columns and the encoding. ``is_data`` says
    that the file holds the test items too.
    """

    def __init__(
        self,
        *paths: Path,
        model: str | None = None,
        pattern: str | None = None,
        options: ReadOptions | None = None,
        is_data: bool = False,
    ) -> None:
        self.name, self._pattern = ",".join(map(str, paths)), pattern
        options = options or ReadOptions()
        self._column = plain(options.response_column or "prediction")
        answers = [a for path in paths for a in read_answers(path, options, is_data=is_data)]
        if any(answer.id or answer.key or answer.text("probe") for answer in answers):
            answers = [answer for answer in answers if not answer.is_empty]
        if not answers:
            raise InputError(
                f"{self.name} holds no answers; give a file with a row for each prompt."
            )
        names = {name for answer in answers if (name := answer.text("model"))}
        if is_data and len(names) > 1:
            raise InputError(
                f"{self.name} has rows of several models, and as --data each row is an item; give "
                "--data a file with each item once, or put each model in a column of its own."
            )
        named = self._choose_model(names, model)
        answers = [answer for answer in answers if answer.text("model") in (named, None)]
        served = sorted({name for answer in answers if (name := answer.content.reply.served_by)})
        if model in served:
            answers = [a for a in answers if a.content.reply.served_by in (model, None)]
        self.model = named or (model if model in served else "+".join(served)) or None
        self.answers = answers
        self.samples = sorted({answer.sample for answer in answers})
        self.probes = list(dict.fromkeys(answer.probe for answer in answers))
        if any(answer.is_logged for answer in answers):  # their order is an accident
            self.probes.sort()
        if wordy := [a for a in answers if isinstance(unquoted(a.fields.get("score")), str)]:
            log.warning(
                "%d scores in %s are not numbers, so loss and AUROC lack them. Row %d: %s",
                *(len(wordy), self.name, wordy[0].number, quote(wordy[0].text("score"))),
            )

    def _choose_model(self, names: set[str], wanted: str | None) -> str | None:
        subjects = sorted(name for name in names if not name.startswith("baseline:"))
        if wanted in names:
            return wanted
        if len(choices := subjects or sorted(names)) > 1:
            if wanted:
                raise unknown(f"model in {self.name}", wanted, choices)
            raise InputError(
                f"{self.name} holds the answers of {quote(', '.join(choices))}; choose one with "
                "--name."
            )
        return next(iter(choices), None)

    @property
    def test_set(self) -> int | None:
        """The test set that the rows state or, failing that, that their ids show."""
        stated: dict[int, AnswerRow] = {}
        for answer in self.answers:
            if text := str(answer.key.test_set) if answer.key else answer.text("test_set"):
                if not (number := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", text)):
                    raise answer.error(f"{quote(text)} is no test_set; keep the prompt's number")
                stated.setdefault(int(number[1]), answer)
        if len(stated) > 1:
            (first, earlier), (second, answer), *_ = stated.items()
            raise answer.error(
                f"it is for test set {second}, and row {earlier.number} for test set {first}; "
                "score each set from a file of its own"
            )
        has_twins = any((answer.id or "").startswith(ID_PREFIX) for answer in self.answers)
        return next(iter(stated), FIRST_WITH_UNIQUE_IDS if has_twins else None)

    def to_prompt(self, prompt: Prompt | None) -> Sequence[AnswerRow]:
        """The answers to one prompt. Those whose keys name none are taken to be among them."""
        hashes = prompt_hashes(self.answers) - {None}
        if prompt is None and len(hashes) > 1:
            raise InputError(
                f"{self.name} answers {len(hashes)} different prompts; choose one with --prompt."
            )
        if prompt is None:
            return self.answers
        if (hash := prompt_hash(prompt)) not in hashes and hashes:
            raise InputError(
                f"{self.name} answers another prompt than {prompt.name}; give the --prompt, and "
                "the options for items, that its requests were written with."
            )
        return [a for a in self.answers if not (a.key and a.key.prompt_hash not in (hash, None))]

    def prediction(self, answer: AnswerRow | None, task: Task) -> Prediction:
        if answer is None:
            return Prediction(None, fault=MISSING)
        is_episode = task.is_open and (answer.is_from_run or answer.is_logged)
        if is_episode and (played := _played(answer)):
            return played
        try:
            thought = answer.content.reply.reasoning
            prediction = replace(self._read(answer, task), reasoning=thought)
            chances = unquoted(answer.fields.get("probabilities"))
            chances = list(chances.values()) if isinstance(chances, dict) else None
            if (score := chances or unquoted(answer.fields.get("score"))) is not None:
                score = float(score) if type(score) is int else score
                return replace(prediction, probabilities=as_prediction(score, task).probabilities)
        except InputError as error:
            raise answer.error(str(error)) from None
        return prediction

    def _read(self, answer: AnswerRow, task: Task) -> Prediction:
        """A row's answer. A stated prediction outranks the reply, and an empty one yields to it.

        A run's own predictions are readings of its replies. They stand, the empty ones too, so that
        the run scores as it did, unless a pattern asks for another reading.
        """
        content, pattern = answer.content, self._pattern
        if content.choices:
            return _chosen(content.choices, task, pattern)
        text, fault = content.reply.text, answer.fault
        stated = self._stated(content.figure, task)
        if task.is_open and content.figure is not None:  # its family reads 1,200 or -1 as written
            cell = answer.fields.get(self._column)
            stated = as_prediction(
                cell if unquoted(cell) == content.figure else content.figure, task
            )
        is_open = pattern is not None if answer.is_from_run else stated.answer is None
        if text and is_open and content.is_odd and not pattern:
            raise InputError(
                f"{not_understood(text)} If it is all the model's own words, give --answer-pattern "
                "'(?s).+'."
            )
        if text and is_open:
            return read_reply(text, task, fault, pattern)
        return replace(stated, response=text or stated.response or text, fault=fault)

    def _stated(self, value: object, task: Task) -> Prediction:
        if value == UNREAD:
            return Prediction(None)
        is_word = isinstance(value, str) and value.isidentifier()
        if is_word and (answer := answer_in(str(value), task)) is not None:
            return Prediction(answer)
        return as_prediction(value, task, self._pattern)


def prompt_hashes(answers: Iterable[AnswerRow]) -> set[str | None]:
    """The prompts that the answers' keys name. None stands for those that name no prompt."""
    return {answer.key.prompt_hash if answer.key else None for answer in answers}


def _played(answer: AnswerRow) -> Played | None:
    """The episode in a row's ``turns``, as a run's predictions and the Inspect task keep it."""
    turns, fault = answer.fields.get("turns"), answer.fault
    if not (isinstance(turns, list) and turns and all(isinstance(turn, str) for turn in turns)):
        return None
    if len(turns) % 2 == 0:  # the last reply never came whole
        turns, fault = [*turns, ""], fault or MISSING
    elif fault == EMPTY and turns[-1]:  # a tool call needs no text
        fault = None
    return Played(None, None, turns[-1], fault, tuple(turns))


def _chosen(choices: Mapping[str, float], task: Task, pattern: str | None) -> Prediction:
    """The likeliest of a harness's choices, with their probabilities summed for each class."""
    best = max(choices, key=choices.__getitem__)
    weights, classes = [0.0] * len(task.classes), {}
    for choice, logarithm in choices.items():
        if (answer := answer_in(choice.strip(), task, pattern=pattern)) is None:
            raise InputError(
                f"the choice {quote(choice)} is no answer; say what the choices mean, as in "
                "--answer-pattern '(?P<yes>A)|(?P<no>B)'"
            )
        classes[choice] = answer
        weights[answer] += math.exp(logarithm - choices[best])
    chances = [weight / sum(weights) for weight in weights]
    return Prediction(classes[best], as_prediction(chances, task).probabilities)
