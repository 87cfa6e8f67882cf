"""The tables of a task whose episodes have figures and blames, for runs and profiles alike."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from causeprobe.baselines.catalogue import MAJORITY
from causeprobe.evaluation.storage.episode_results import EpisodeScores, Means
from causeprobe.report.cells import count
from causeprobe.report.tables import Cell, Number, Table

_FULL_CREDIT = 0.9
IDLE = f"* With a score under {_FULL_CREDIT:.2f} a low cost is no economy: giving up costs nothing."


class _Model(Protocol):
    @property
    def episodes(self) -> EpisodeScores | None: ...


def _cell(whole: EpisodeScores, own: Means, name: str, *, is_bare: bool = False) -> Number:
    value = own.means.get(name)
    is_idle = name in whole.costs and own.means[whole.credit] < _FULL_CREDIT
    words = f"{value:.2f}*" if is_idle and value is not None else None
    return Number(value, None if is_bare else own.intervals.get(name), words=words)


def beside(episodes: EpisodeScores | None) -> dict[str, Number]:
    """The cost that must stand beside the score, by its name."""
    return {n: _cell(episodes, episodes, n) for n in episodes.costs[:1]} if episodes else {}


def tables(
    models: Mapping[str, _Model], subjects: Sequence[str], *, brief: bool = False
) -> list[Table]:
    """The subjects beside the baselines, their mistakes, and their figures by kind of item.

    ``brief`` keeps intervals for the score alone, and leaves out mistakes that no subject made.
    """
    everyone = {name: own for name, model in models.items() if (own := model.episodes)}
    if not (tested := {name: everyone[name] for name in subjects if name in everyone}):
        return []
    first = next(iter(tested.values()))
    names = list(dict.fromkeys(name for own in tested.values() for name in own.means))

    def figures(own: Means) -> list[Cell]:
        return [_cell(first, own, n, is_bare=brief and n != first.credit) for n in names]

    shown = tested | {name: own for name, own in everyone.items() if name != MAJORITY}
    rows: list[list[Cell]] = [[name, *figures(own)] for name, own in shown.items()]
    idle = f" {IDLE}" * any(isinstance(c, Number) and bool(c.words) for row in rows for c in row)
    caption = f"Means over {first.n:,} episodes. {_meanings(first, names)}{idle}"
    found = [Table(caption.strip(), ["model", *names], rows), *_mistakes(tested, brief=brief)]
    for aspect in first.by_aspect:
        rows = [
            [value, name if len(tested) > 1 else "", count(part.n), *figures(part)]
            for name, own in tested.items()
            for value, part in own.by_aspect[aspect].items()
        ]
        found.append(Table("", [aspect, "model", "episodes", *names], rows).without())
    return found


def _meanings(episodes: EpisodeScores, names: Iterable[str]) -> str:
    known = ((name, episodes.meanings.get(name)) for name in names)
    return " ".join(f"{name}: {meaning}." for name, meaning in known if meaning)


def _mistakes(tested: Mapping[str, EpisodeScores], *, brief: bool) -> list[Table]:
    meanings = {n: own.meanings.get(n, "") for own in tested.values() for n in own.blames}
    rows: list[list[Cell]] = [
        [name, *(count(own.blames.get(name, 0)) for own in tested.values()), meaning]
        for name, meaning in meanings.items()
        if not brief or any(own.blames.get(name) for own in tested.values())
    ]
    header = ["mistake", *(tested if len(tested) > 1 else ["episodes"]), "in which it"]
    return [Table("", header, rows).without()] if rows else []
