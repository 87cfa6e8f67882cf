"""Choose items with hidden causes or experiments, so that only the whole premise tells the label.

Entailed claims are rare with hidden causes, and an experiment's sentence often hints at the label.
So each entailed claim is matched with one that is not, of the same kind, about as many variables
and with experiments that read alike. The experiments decide about half of the claims.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from itertools import chain, count, cycle, islice, zip_longest
from math import ceil
from random import Random
from typing import TypeVar

from causeprobe.core.items import Item
from causeprobe.core.seeds import stream
from causeprobe.core.splits import Split
from causeprobe.data.verdicts import Verdict
from causeprobe.tasks.entailment.generation.candidates import Candidate, Source
from causeprobe.tasks.entailment.generation.spec import GraphSpec
from causeprobe.tasks.entailment.generation.structures import structures

_MOST_UNMATCHED = 0.2
# Three in five entailed claims and a third of their partners: close to half of all the items, and
# to half of those that the statements alone leave open.
_DECIDED_TURNS = (True, False, True, False, True)
_DECIDED_PARTNERS = 1 / 3
_LEAST_VISITS = 40  # between two attempts to choose
_GROWTH = 0.25
_Row = TypeVar("_Row")


def matched_items(
    spec: GraphSpec, split: Split, size: int, per_group: int, avoid: Collection[str] = ()
) -> list[Item]:
    """``size`` items, if so many exist, from at least ``size / per_group`` groups, likewise."""
    rng = stream(spec.seed, "matched", split)
    visits = _visits(spec, split, avoid, rng)
    pool: list[Candidate] = []
    chosen: list[Candidate] = []
    done, step = 0, ceil(size / per_group)
    while len(chosen) < size:
        pool += chain.from_iterable(islice(visits, step))
        rng.shuffle(pool)
        before, chosen = len(chosen), _choose(pool, size, spec, evenly=True)
        if done and len(chosen) <= before * (1 + _GROWTH / 10):  # the groups are all but used up
            chosen = _choose(pool, size, spec, evenly=False)
            break
        done += step
        step = max(_LEAST_VISITS, ceil(done * _GROWTH))
    chosen.sort(key=lambda c: (c.cell[0], c.setting.group, c.setting.text, c.query.number))
    return [candidate.item(number, rng) for number, candidate in enumerate(chosen)]


def _visits(
    spec: GraphSpec, split: Split, avoid: Collection[str], rng: Random
) -> Iterator[Iterator[Candidate]]:
    """Each number of variables gives as many groups as the others. Then all come round again."""
    turns = zip_longest(*(structures(spec, size, split, avoid, rng) for size in spec.variables))
    sources = (Source(graph, spec, rng) for graph in filter(None, chain.from_iterable(turns)))
    return (source.visit(rng) for source in cycle(sources))


def _choose(pool: list[Candidate], size: int, spec: GraphSpec, *, evenly: bool) -> list[Candidate]:
    """Matched pairs, and a few claims of the kinds that are never entailed at their size.

    Unless ``evenly``, any claim that is not entailed may take a place that no pair can fill.
    """
    possible = {candidate.cell[:2] for candidate in pool if candidate.verdict.label}
    never = [] if spec.balance else [c for c in pool if c.cell[:2] not in possible]
    share = min(_MOST_UNMATCHED, len(never) / (len(pool) or 1))
    wanted = (size - int(share * size)) // 2
    pairs = islice(_pairs(pool, evenly=evenly and bool(spec.experiments)), wanted)
    chosen = list(chain.from_iterable(pairs))
    if spec.balance or (evenly and len(chosen) < 2 * wanted):
        return chosen
    taken = set(map(id, chosen))
    rest = (
        c for c in pool if not c.verdict.label and c.cell[:2] in possible and id(c) not in taken
    )
    return [*chosen, *islice(chain(never, rest), size - len(chosen))]


def _pairs(pool: Sequence[Candidate], *, evenly: bool) -> Iterator[tuple[Candidate, Candidate]]:
    """With ``evenly``, they end when either the decided or the other entailed claims run out."""
    zeros: dict[Hashable, list[Candidate]] = defaultdict(list)
    for candidate in pool:
        if not candidate.verdict.label:
            zeros[candidate.cell, candidate.decided or candidate.verdict].append(candidate)
    partners: Counter[bool] = Counter()

    def matched(*, decided: bool) -> Iterator[tuple[Candidate, Candidate]]:
        ones = (c for c in pool if c.verdict.label and c.decided is decided)
        for one in by_turns(ones, lambda c: c.query.hypothesis.claim):
            kinds: list[bool | Verdict] = [Verdict.NEUTRAL, Verdict.CONTRADICTION]
            kinds.insert(0 if partners[True] <= _DECIDED_PARTNERS * partners.total() else 2, True)
            if found := next(filter(None, (zeros[one.cell, kind] for kind in kinds)), None):
                partners[found[-1].decided] += 1
                yield one, found.pop()

    queues = {decided: matched(decided=decided) for decided in (True, False)}
    for decided in cycle(_DECIDED_TURNS):
        if (pair := next(queues[decided], None)) is None:
            yield from () if evenly else queues[not decided]
            return
        yield pair


def by_turns(rows: Iterable[_Row], kind: Callable[[_Row], Hashable]) -> list[_Row]:
    """One row of each ``kind`` before a second of any, so that the rare kinds are all taken."""
    turns: dict[Hashable, Iterator[int]] = defaultdict(count)
    return sorted(rows, key=lambda row: next(turns[kind(row)]))
