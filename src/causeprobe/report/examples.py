"""The pairs that a run's models got wrong, with each pair of texts standing once."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, Generic, TypeVar

from causeprobe.core.probes import ProbeKind
from causeprobe.evaluation.storage.results import AnsweredText, FailedPair, FailedTwins, Results

_Pair = TypeVar("_Pair", FailedPair, FailedTwins)
_AFTER_SENTENCE = re.compile(r"(?<=[:;\n])|(?<=\.)(?!\d)")
_GIVEN = re.compile(r"\bgiven\b|\|")

MOST_BESIDE_OTHERS = 8
"""The examples of each run on a page of many, which long premises would make too heavy."""
_MARKS = {
    "marked": "the queried variables are yellow",
    "hidden": "unobserved ones have a dashed rim",
    "lines": "lines without a head have no settled direction",
    "possible": "dotted lines may be absent",
    "chain": "thick arrows lead from what the other twin lacks towards the question",
}


@dataclass(frozen=True)
class PremiseDiff:
    """Two premises, as the sentences that both have and those that each has alone."""

    shared: list[str]
    own: tuple[list[str], list[str]]

    @classmethod
    def of(
        cls, one: AnsweredText, other: AnsweredText, key: Callable[[str], Hashable]
    ) -> "PremiseDiff":
        """Compare two premises. Sentences with one ``key`` say the same."""
        first, second = (
            [part.strip() for part in _AFTER_SENTENCE.split(side.premise) if part.strip()]
            for side in (one, other)
        )
        both = set(map(key, first)) & set(map(key, second))
        own, theirs = ([s for s in side if key(s) not in both] for side in (first, second))
        return cls([sentence for sentence in first if key(sentence) in both], (own, theirs))


def _words(sentence: str) -> str:
    return sentence.removeprefix("However, ").rstrip(".;")


def _gist(sentence: str) -> tuple[frozenset[str], ...]:
    """A key that is equal for statements that name their pair, or what is given, in any order."""
    return tuple(frozenset(re.findall(r"\w+", part)) for part in _GIVEN.split(_words(sentence)))


@dataclass(frozen=True)
class Example(Generic[_Pair]):
    """Two texts that models got wrong, with each model's own record of that ``pair``.

    ``key`` tells which sentences the ``sides`` share. An invariant probe may rewrite every
    sentence, so it has none.
    """

    pair: _Pair
    sides: tuple[AnsweredText, AnsweredText]
    key: Callable[[str], Hashable] | None
    models: dict[str, _Pair] = field(default_factory=dict)

    @property
    def diff(self) -> PremiseDiff | None:
        return PremiseDiff.of(*self.sides, self.key) if self.key else None


def twins_example(pair: FailedTwins) -> Example[FailedTwins]:
    return Example(pair, (pair.entailed, pair.other), _words)


def gathered_twins(results: Results) -> list[Example[FailedTwins]]:
    """The missed twins: the nearest first, and there the pair that most models got wrong."""
    found: dict[tuple[str | int, str | int], Example[FailedTwins]] = {}
    for name, model in results.tested.items():
        for pair in model.failed_twins or ():
            found.setdefault(pair.ids, twins_example(pair)).models[name] = pair
    return sorted(found.values(), key=lambda e: (len(e.pair.kind), e.pair.kind, -len(e.models)))


def gathered(results: Results) -> list[Example[FailedPair]]:
    """The pairs that broke, the commonest first, with the probes taking turns."""
    found: dict[tuple[str, str | int], Example[FailedPair]] = {}
    broken: Counter[str] = Counter()
    for name, model in results.tested.items():
        for pair in model.examples or ():
            key = _gist if results.probes[pair.probe].kind is ProbeKind.SENSITIVE else None
            example = Example(pair, (pair.before, pair.after), key)
            found.setdefault((pair.probe, pair.id), example).models[name] = pair
            broken[pair.probe] += pair.count
    ranked = sorted(found.values(), key=lambda e: -sum(p.count for p in e.models.values()))
    by_probe = ([e for e in ranked if e.pair.probe == probe] for probe, _ in broken.most_common())
    return [example for turn in zip_longest(*by_probe) for example in turn if example]


def graph_key(examples: Iterable[Example[Any]]) -> str:
    """A sentence that explains the marks that occur in these examples' graphs."""
    graphs = [side.graph for example in examples for side in example.sides if side.graph]
    used = [words for part, words in _MARKS.items() if any(getattr(g, part) for g in graphs)]
    return f"In the graphs, {'; '.join(used)}." if used else ""
