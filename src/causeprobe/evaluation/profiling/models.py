"""The ways to a profile's replies: from a back end, from a file, and from a baseline."""

import json
import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from causeprobe.backends.base import Backend, Queries, Responses
from causeprobe.backends.hf.backend import summed
from causeprobe.backends.hf.processes import is_main_process
from causeprobe.baselines.catalogue import SOLVER, baselines_of
from causeprobe.core.atomic import write_text
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError, UnsuitedError, first_line
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Item
from causeprobe.core.predictions import BaselineData, Examples, Model, Prediction
from causeprobe.core.seeds import DEFAULT_SEED, digest
from causeprobe.core.splits import Split
from causeprobe.data.twins import TwinGenerator
from causeprobe.evaluation.profiling.design import Design, Part, abilities
from causeprobe.version import __version__

log = logging.getLogger(__name__)

KEPT_FOLDER = ".unfinished-profile"


class Asked:
    """A back end, with its ``account`` of all that it was asked so far."""

    def __init__(self, backend: Backend, design: Design, folder: Path) -> None:
        self.backend, self.design, self.folder = backend, design, folder
        self._accounts = [Responses([])]

    @property
    def account(self) -> Responses:
        """Calls that run side by side may end in any order, and the fullest is the latest."""
        return max(self._accounts[::-1], key=lambda each: each.usage.requests if each.usage else 0)

    def suits(self, part: Part) -> bool:
        return self.backend.task in (None, part.family.name)

    def stored(self, part: Part, conversations: Sequence[Conversation]) -> Sequence[Prediction]:
        return self.backend.stored(self._queries(part, conversations))

    def _queries(self, part: Part, conversations: Sequence[Conversation]) -> Queries:
        return replace(self.design.queries(part, self.folder), conversations=conversations)

    def __call__(self, part: Part, conversations: Sequence[Conversation]) -> Sequence[Prediction]:
        if not self.suits(part):
            raise UnsuitedError(f"The model was trained for the {self.backend.task} task alone.")
        queries = self._queries(part, conversations)
        try:
            self._accounts.append(responses := self.backend.answer(queries))
        except (ValueError, LookupError, AttributeError) as error:
            # A function or a local model may be made only for yes/no texts. A server always writes.
            is_first_turn = len(conversations[0].turns) == 1
            if not (part.family.task.is_open and is_first_turn) or self.backend.is_concurrent:
                raise
            raised = f"The model raised {type(error).__name__} on its texts: {first_line(error)}."
            raise UnsuitedError(str(error) if isinstance(error, InputError) else raised) from error
        assert not isinstance(responses.predictions, Mapping), "only a file answers by part"
        return responses.predictions


class Kept(Asked):
    """A model with an identity. Its finished parts stay in the folder until the profile is done."""

    _before: Responses | None = None
    """The account of the parts that an earlier process asked."""

    @property
    def account(self) -> Responses:
        now, before = super().account, self._before
        if not (before and now.how):
            return before or now
        how = summed(*({**each.how, "warnings": [*each.warnings]} for each in (before, now)))
        return replace(now, warnings=how.pop("warnings"), how=how)

    def __call__(self, part: Part, conversations: Sequence[Conversation]) -> Sequence[Prediction]:
        prompt = self.design.prompts[part.family]
        asked = [__version__, self.backend.identity, prompt.filled(), *map(repr, conversations)]
        path = self.folder / KEPT_FOLDER / f"{digest(asked)[:16]}.json"
        with suppress(OSError, ValueError, TypeError):
            how, is_prompted, warnings, faults, rows = json.loads(path.read_bytes())
            if not self._before:
                log.info("Going on with the answers in %s", path.parent)
            used = prompt if is_prompted else None
            self._before = Responses([], how, used, warnings, fault_warnings=faults)
            return [Prediction(a, p and tuple(p), *rest, reasoning=r) for a, p, *rest, r in rows]
        given, told = super().__call__(part, conversations), self.account
        if is_main_process():
            rows = [(p.answer, p.probabilities, p.response, p.fault, p.reasoning) for p in given]
            kept = [told.how, bool(told.prompt), told.warnings, told.fault_warnings, rows]
            write_text(path, json.dumps(kept))
        return given


class Filed(Asked):
    """A file, which has answered all the parts at once."""

    def __init__(self, backend: Backend, design: Design, folder: Path) -> None:
        super().__init__(backend, design, folder)
        self._accounts.append(responses := backend.answer(design.queries_at_once(folder)))
        by_part = responses.predictions
        assert isinstance(by_part, Mapping), "a file answers by part"
        self._replies = {
            conversation: reply
            for name, part in design.at_once.items()
            for conversation, reply in zip(
                design.queries(part, folder).conversations, by_part[name], strict=False
            )
        }

    def __call__(self, part: Part, conversations: Sequence[Conversation]) -> Sequence[Prediction]:
        if part.ability.turns > 1:
            raise UnsuitedError("It takes several turns, and a file of answers holds only one.")
        replies, task = map(self._replies.__getitem__, conversations), part.family.task
        return [replace(r, answer=r.reading(task)) if r.reading else r for r in replies]


def counting_rule() -> str:
    """The baseline that stands for every ability's shallow rule."""
    return next(iter(abilities())).shallow


def by_baseline(name: str, part: Part, asked: Sequence[Conversation]) -> Sequence[Prediction]:
    name = part.ability.shallow if name == counting_rule() else name
    if name not in baselines_of(part.family):
        raise UnsuitedError(f"The {part.family.name} task has no {name}.")
    return _fitted(part.family, name).predict(list(map(str, asked)))


@cache
def _fitted(family: TaskFamily, name: str) -> Model:
    """The same model as in a default evaluation."""
    train: list[Item] = []
    if family.twins and name != SOLVER:
        generator = TwinGenerator(family)
        train = generator.baseline_splits(generator.spec(None, None, DEFAULT_SEED), ())[Split.TRAIN]
    examples = Examples.of(train, family.task)
    given = BaselineData(
        examples, examples, family.task, DEFAULT_SEED, lambda t: family.read(Item.from_text(t))
    )
    return baselines_of(family)[name](given)
