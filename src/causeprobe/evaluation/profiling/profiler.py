"""One model's profile, beside the baselines'."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from causeprobe.backends.base import Backend, Queries
from causeprobe.baselines.catalogue import MAJORITY, SOLVER
from causeprobe.core.errors import InputError
from causeprobe.core.forks import starmap_in_forks
from causeprobe.core.prompts import Prompt
from causeprobe.core.seeds import digest
from causeprobe.core.twins import DISTANCE
from causeprobe.evaluation.profiling.asking import Answers
from causeprobe.evaluation.profiling.design import Design
from causeprobe.evaluation.profiling.models import Asked, Filed, Kept, by_baseline, counting_rule
from causeprobe.evaluation.profiling.scoring import Scoring, summary_of
from causeprobe.evaluation.running.asking import ALL_ALIKE, fault_warnings, unread_warnings
from causeprobe.evaluation.running.prompting import prompt_with_hash, used_prompt
from causeprobe.evaluation.scoring.samples import by_item
from causeprobe.evaluation.storage.predictions_file import answer_fields
from causeprobe.evaluation.storage.profile_results import AbilitySummary, ModelProfile
from causeprobe.evaluation.storage.results import is_baseline

log = logging.getLogger(__name__)

_LONGER = 1.05


class Profiler:
    """Asks ``backend`` what ``design`` holds. ``folder`` keeps what a rerun can use."""

    def __init__(self, backend: Backend, design: Design, folder: Path) -> None:
        self.backend, self.design, self.name = backend, design, backend.name
        self.is_adaptive = backend.probes is None
        kind = Kept if backend.identity else Asked if self.is_adaptive else Filed
        self._model = kind(backend, design, folder)
        reply = partial(by_baseline, self.name) if is_baseline(self.name) else self._model
        self._own = Answers(design, reply)

    @cached_property
    def abilities(self) -> dict[str, AbilitySummary]:
        return {name: summary_of(part) for name, part in self.design.parts.items()}

    def expected(self) -> Iterator[Queries]:
        """What each part asks first, with a stand-in for the ladder."""
        design, model = self.design, self._model
        for part in filter(model.suits, design.parts.values()):
            yield design.queries(part, model.folder)
        if model.suits(design.foot):
            like = design.queries(design.ladder_stand_in, model.folder)
            whole = like.conversations[: 2 * design.ladder_pairs]
            yield replace(like, conversations=whole, stands_for=self._left_on_ladder())

    def _left_on_ladder(self) -> int:
        """The most requests that it still needs, found by climbing it on the stored replies."""
        stored = Answers(self.design, self._model.stored)
        stored.ask([self.design.foot], partial(stored.climb, itertools.starmap))
        if stored.on_ladder and not any(each.lacking for each in stored.on_ladder):
            return 0
        answered = sum(len(each.predictions) - each.lacking for each in stored.rounds)
        return 2 * self.design.ladder_pairs - answered

    def ask(self) -> None:
        own, budget = self._own, f"{self.design.budget:,}"
        log.info("Profiling %s, in at most %s requests", self.name, budget)
        if self.backend.is_concurrent:
            self._ask_side_by_side()
        else:
            own.ask(
                self.design.parts.values(), own.climb if self.is_adaptive else own.climb_at_once
            )
        if not own.abilities:
            first = next(iter(self.design.parts))
            raise InputError(f"{self.name} can be asked nothing. On {first}: {own.left_out[first]}")

    def _ask_side_by_side(self) -> None:
        """Other processes make the ladder's twins, since no request moves while this one does."""
        own, parts = self._own, self.design.parts.values()
        for queries in self.expected():
            self.backend.expect(queries)
        with starmap_in_forks() as starmap:
            own.prepare(starmap)
            try:
                own.ask(parts, partial(own.climb, starmap), side_by_side=True)
            except BaseException:
                self.backend.cancel()  # or in a notebook the other parts would go on spending
                raise

    @cached_property
    def _everyone(self) -> dict[str, Answers]:
        """The model, the shallow rules, the solver, and the players of an open task."""
        once = [replace(part, samples=1) for part in self.design.parts.values()]
        played = [part for part in once if part.family.task.is_open]
        players = (n for p in played for n in p.family.baselines if n != MAJORITY)
        found = {self.name: self._own}
        for name in (counting_rule(), SOLVER, *players):
            if name not in found:
                found[name] = Answers(self.design, partial(by_baseline, name))
                found[name].ask(once if name in (counting_rule(), SOLVER) else played)
        return found

    @cached_property
    def models(self) -> dict[str, ModelProfile]:
        shallow = self._everyone[counting_rule()]
        found = {
            name: Scoring(answers, shallow, self.abilities, name == self.name).profile()
            for name, answers in self._everyone.items()
        }
        if self.name != (rule := counting_rule()):  # its episodes are those of one of the players
            found[rule] = replace(found[rule], episodes=None)
        return found | {self.name: self._with_account(found[self.name])}

    def _with_account(self, model: ModelProfile) -> ModelProfile:
        """Record how the model was asked, and what went amiss."""
        account, own = self._model.account, list(self._own)
        given = [p for each in own for p in each.predictions]
        yes_no = [p for each in own if not each.part.family.task.is_open for p in each.predictions]
        samples = [s for each in own for s in by_item(each.predictions, each.part.samples)]
        warnings = [
            *model.warnings,
            *fault_warnings(given, account),
            *account.warnings,
            *[ALL_ALIKE] * (self.design.samples > 1 and all(len(set(s)) == 1 for s in samples)),
            *unread_warnings(yes_no, is_open=False),
            *self._length_warnings(model),
        ]
        texts = [item.text for each in own for item in each.part.items]
        prompt = self._prompt()
        return replace(
            model,
            warnings=warnings,
            faults=dict(Counter(p.fault for p in given if p.fault)),
            asking=dict(account.how),
            prompt=used_prompt(prompt, texts) if prompt else None,
            usage=account.usage,
        )

    def _prompt(self) -> Prompt | None:
        account, design = self._model.account, self.design
        if account.prompt:
            return design.joined([each.part for each in self._own])
        if not (hash := account.prompt_hash):
            return None
        parts, family = list(design.at_once.values()), design.foot.family
        return prompt_with_hash(hash, family, lambda n: replace(design, prompt=n).joined(parts))

    def _length_warnings(self, model: ModelProfile) -> Iterator[str]:
        """A loss on longer texts may be one of length, which a profile cannot tell apart."""
        size = {n: sum(len(i.text) for i in p.items) for n, p in self.design.parts.items()}
        for name, own in model.abilities.items():
            if (
                own.is_weak
                and own.change
                and (times := size[name] / size[own.change.over]) > _LONGER
            ):
                yield (
                    f"The texts of {name} are {times:.1f} times as long as those of "
                    f"{own.change.over}, so their length may be what costs score; evaluate "
                    f"{self.abilities[name].closer} tells the two apart."
                )

    def lines(self, name: str) -> Iterator[Mapping[str, Any]]:
        """A model's lines of ``predictions.jsonl``."""
        for each in self._everyone[name]:
            part = each.part
            rows = ((k, item) for k in range(part.samples) for item in part.items)
            for (k, item), given, credit in zip(rows, each.predictions, each.credits, strict=True):
                yield (
                    {"model": name, "ability": part.name, "id": item.id, "group": item.group}
                    | {"text_hash": digest([item.text])[:16], "label": item.label}
                    | {key: cell for key, cell in (item.cells or {}).items() if key == DISTANCE}
                    | ({"sample": k} if part.samples > 1 else {})
                    | answer_fields(given, part.family.task)
                    | {"credit": credit}
                )
