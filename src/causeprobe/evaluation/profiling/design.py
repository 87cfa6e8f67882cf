"""What a profile asks: each ability's items and the ladder's, within a budget of requests."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import chain, count
from math import ceil
from numbers import Integral
from pathlib import Path

from causeprobe.backends.api.identity import CONFIRMATIONS
from causeprobe.backends.base import ItemText, Queries
from causeprobe.backends.file.keys import PROFILE_PREFIX
from causeprobe.core.abilities import DEFAULT_BUDGET, Ability
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError, LimitError
from causeprobe.core.family import TaskFamily
from causeprobe.core.forks import Starmap
from causeprobe.core.items import Item
from causeprobe.core.offers import Profiling, Prompting
from causeprobe.core.prompts import STEP_BY_STEP, Prompt
from causeprobe.core.registry import built_in_families
from causeprobe.core.seeds import DEFAULT_SEED, stream
from causeprobe.evaluation.running.prompting import MixedPrompt, prompt_for
from causeprobe.evaluation.scoring.ladder import fixed_distances
from causeprobe.evaluation.storage.profile_credits import LADDER

MAX_BUDGET = 20_000
_STAND_INS = 8
_FEWEST_TWINS, _FEWEST_EPISODES = 10, 2
_Key = tuple[int, int, int]  # a pair's seed, distance and number


@dataclass(frozen=True, eq=False)
class Part:
    """Items that are asked together: an ability's own, or a round of its ladder."""

    name: str
    ability: Ability
    family: TaskFamily
    items: Sequence[Item]
    samples: int


@cache
def abilities() -> dict[Ability, TaskFamily]:
    """In the order of a report. Plug-ins have no part, so that every profile can be compared."""
    found = {each: f for f in built_in_families() for each in Profiling(f).abilities}
    ordered = sorted(found, key=lambda each: (found[each].task.is_open, bool(each.base)))
    return {each: found[each] for each in ordered}


def _sizes(budget: int, samples: int) -> dict[str, int] | None:
    """The number of items of each ability; None if one would have too few."""
    sizes = {}
    for ability, family in abilities().items():
        size = round(budget * ability.share, 6) // (samples * ability.turns)
        if size < (_FEWEST_EPISODES if family.task.is_open else _FEWEST_TWINS):
            return None
        sizes[ability.name] = int(size if family.task.is_open else size - size % 2)
    return sizes


def _seed(seed: int, *purpose: object) -> int:
    return stream(seed, "profile", *purpose).getrandbits(64)


@lru_cache(maxsize=4)
def _parts(budget: int, samples: int, seed: int) -> dict[str, Part]:
    """Cached, as a notebook profiles one model after another."""
    parts: dict[str, Part] = {}
    sizes = _sizes(budget, samples) or {}
    for ability, family in abilities().items():
        name, own = ability.name, _seed(seed, ability.name)
        if ability.draw:
            items = ability.draw(sizes[name], own)
        elif ability.base and ability.vary:
            items = ability.vary(parts[ability.base].items, own)
        parts[name] = Part(name, ability, family, items, samples)
    return parts


def _pair(seed: int, distance: int, number: int) -> Sequence[Item]:
    at_distance = next(each.at_distance for each in abilities() if each.at_distance)
    return at_distance(distance, _seed(seed, LADDER, distance, number))


def _defined_pair(*key: int) -> tuple[Sequence[Item], dict[str, str]]:
    """With the definitions that each text's prompt opens with."""
    pair, family = _pair(*key), next(f for each, f in abilities().items() if each.at_distance)
    return pair, {item.text: Prompting(family).definitions_for(item.text) for item in pair}


@dataclass(frozen=True)
class Design:
    """The same budget, samples and seed always give the same items."""

    budget: int = DEFAULT_BUDGET
    samples: int = 1
    seed: int = DEFAULT_SEED
    prompt: str | Path | None = None
    _ahead: dict[_Key, Sequence[Item]] = field(default_factory=dict, init=False, compare=False)
    _definitions: dict[str, str] = field(default_factory=dict, init=False, compare=False)

    def __post_init__(self) -> None:
        if not isinstance(self.budget, Integral):
            raise InputError("--budget counts requests; give a whole number.")
        if not _sizes(self.budget, self.samples):
            least = self.samples * next(budget for budget in count(1) if _sizes(budget, 1))
            times = f" {self.samples} times" * (self.samples > 1)
            raise InputError(
                f"{self.budget:,} requests are too few to ask about every ability{times}; give "
                f"--budget {least} or more."
            )
        if self.budget > (most := MAX_BUDGET * self.samples):
            raise LimitError(f"--budget is above the limit of {most:,}; lower it.")
        _ = self.prompts  # which refuses one that does not suit every task

    @cached_property
    def prompts(self) -> dict[TaskFamily, Prompt]:
        """Examples and templates ask for Yes or No, so an open task keeps its own request."""
        families = dict.fromkeys(abilities().values())
        closed = {f: prompt_for(f, self.prompt) for f in families if not f.task.is_open}
        name = STEP_BY_STEP if next(iter(closed.values())).name == STEP_BY_STEP else None
        own = {f: closed.get(f) or prompt_for(f, name) for f in families}
        return {f: replace(own[f], define=partial(self._define, Prompting(f))) for f in own}

    def _define(self, family: Prompting, text: str) -> str:
        return self._definitions.get(text) or family.definitions_for(text)

    @property
    def parts(self) -> dict[str, Part]:
        return _parts(self.budget, self.samples, self.seed)

    @cached_property
    def foot(self) -> Part:
        """The part whose twins are the ladder's first trials."""
        return next(part for part in self.parts.values() if part.ability.at_distance)

    @cached_property
    def ladder_pairs(self) -> int:
        """What the abilities leave, less the requests that may check a server's model."""
        spent = sum(len(p.items) * p.samples * p.ability.turns for p in self.parts.values())
        return (self.budget - spent - CONFIRMATIONS) // 2

    def round(self, wanted: Mapping[int, int], earlier: Mapping[int, int]) -> Part:
        """So many pairs at each distance, after the ``earlier`` ones there.

        Further samples of a pair would tell less than new pairs, so each is asked once.
        """
        pairs = (self._ahead.get(key) or _pair(*key) for key in self._keys(wanted, earlier))
        return Part(LADDER, self.foot.ability, self.foot.family, list(chain(*pairs)), 1)

    def make_ahead(
        self, starmap: Starmap, wanted: Mapping[int, int], earlier: Mapping[int, int]
    ) -> None:
        """Let ``starmap`` do the slow work for a round: drawing twins, and reading them."""
        keys = [key for key in self._keys(wanted, earlier)[::-1] if key not in self._ahead]
        for key, (pair, definitions) in zip(keys, starmap(_defined_pair, keys), strict=True):
            self._ahead[key] = pair
            self._definitions.update(definitions)

    def _keys(self, wanted: Mapping[int, int], earlier: Mapping[int, int]) -> list[_Key]:
        return [(self.seed, d, earlier[d] + k) for d in sorted(wanted) for k in range(wanted[d])]

    @cached_property
    def at_once(self) -> dict[str, Part]:
        """What a file can answer, with a fixed ladder, by the name that its keys give each part."""
        parts = [part for part in self.parts.values() if part.ability.turns == 1]
        parts.append(self.round(fixed_distances(self.ladder_pairs), Counter()))
        return {f"{PROFILE_PREFIX}{self.budget}-{part.name}": part for part in parts}

    @cached_property
    def ladder_stand_in(self) -> Part:
        """At least as many texts as the ladder may ask, and about as long, for forecasts."""
        few = self.round(fixed_distances(_STAND_INS), Counter())
        return replace(few, samples=ceil(self.ladder_pairs / _STAND_INS))

    def joined(self, parts: Sequence[Part]) -> Prompt:
        """One prompt that puts each text into its own task's."""
        own = {item.text: self.prompts[part.family] for part in parts for item in part.items}
        return MixedPrompt.of(self.foot.family.task, own)

    def queries(self, part: Part, folder: Path) -> Queries:
        """The first turn of its episodes."""
        conversations = [Conversation.of(item.text) for item in part.items]
        return Queries(
            *(part.family.task, conversations, {}, lambda: self.prompts[part.family], folder),
            turns=min(Prompting(part.family).usual_turns or part.ability.turns, part.ability.turns),
            seed=self.seed,
            is_urgent=bool(part.ability.at_distance),
        ).repeated(part.samples)

    def queries_at_once(self, folder: Path) -> Queries:
        prompt = self.joined(list(self.at_once.values()))
        by_part = {
            name: [ItemText(str(item.id), item.text) for item in part.items]
            for name, part in self.at_once.items()
        }
        return Queries(prompt.task, [], by_part, lambda: prompt, folder)
