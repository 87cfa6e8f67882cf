"""A profile's abilities, sorted by what can be said of each."""

import re
from collections.abc import Iterator
from enum import StrEnum

from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.statistics.significance import SMALL
from causeprobe.evaluation.storage.profile_results import AbilityScore, ModelProfile, ProfileResults
from causeprobe.evaluation.storage.results import FailedTwins
from causeprobe.report import cells
from causeprobe.report.caveats import how_asked
from causeprobe.report.cells import count
from causeprobe.report.episode_tables import beside
from causeprobe.report.examples import Example, twins_example
from causeprobe.report.glossary import REACH
from causeprobe.report.summary import listed
from causeprobe.report.tables import Cell, Number, Table

_MASTERED, _NEAR_CHANCE, _MOSTLY = 0.8, 0.1, 0.75
_GENERAL = set(Trait) - {Trait.SOUND, Trait.SLIPS}


class Standing(StrEnum):
    """Each value heads its abilities."""

    CAN = "It can"
    PARTLY = "It can in part"
    CANNOT = "It cannot, or hardly"
    UNSURE = "Cannot tell from so few questions"
    SILENT = "Cannot tell, as answers are lacking"


def standing(own: AbilityScore, chance: float) -> Standing:
    """It cannot, if the answers that it gave are near chance and surely short of halfway to 1."""
    if own.is_above_chance:
        return Standing.CAN if own.score >= _MASTERED and not own.is_weak else Standing.PARTLY
    given, high = 1 - own.no_answer / own.n, own.interval[1] if own.interval else 1
    is_low = high < given * (1 + chance) / 2 and own.score <= given * (chance + _NEAR_CHANCE)
    if is_low and given >= _MOSTLY:
        return Standing.CANNOT
    return Standing.SILENT if is_silent(own) else Standing.UNSURE


def is_silent(own: AbilityScore) -> bool:
    return own.no_answer > SMALL * own.n


def by_standing(results: ProfileResults, model: ModelProfile) -> dict[Standing, list[str]]:
    found: dict[Standing, list[str]] = {each: [] for each in Standing}
    for name, own in model.abilities.items():
        chance = results.abilities[name].chance
        found[Standing.SILENT if model.incomplete else standing(own, chance)].append(name)
    return {each: names for each, names in found.items() if names}


def skill(results: ProfileResults, name: str) -> str:
    """An ability's question as what a model can do: "use the result of an experiment"."""
    return re.sub(r"^(Can|Does) it |\?$", "", results.abilities[name].question)


def reach_in_words(model: ModelProfile) -> str | None:
    """The reach, with its meaning."""
    if not (reach := model.reach) or model.incomplete:
        return None
    if reach.value is None:
        verb = "seems to get" if reach.interval else "gets"
        return (
            f"Even where the deciding evidence is next to the question, it {verb} under 75 % right."
        )
    limit = (
        ", the test's ceiling" if model.too_long_from is None else ", as no longer prompt fits it"
    )
    figure = cells.reach(model)
    return f"Its reach is {figure.main + limit if reach.at_ceiling else figure}: {REACH}."


def scale(results: ProfileResults, model: ModelProfile) -> str:
    """How to read the abilities' scores."""
    chances = {name: results.abilities[name].chance for name in model.abilities}
    others = "".join(f" ({name}: {own:.2f})" for name, own in chances.items() if own != 0.5)
    return f"Scores are shares of right answers, with 95 % intervals. Guessing gets 0.50{others}."


def not_asked(model: ModelProfile) -> list[str]:
    """A sentence for each reason for which abilities were left out."""
    names = {
        why: [n for n, own in model.left_out.items() if own == why]
        for why in model.left_out.values()
    }
    return [f"Not tested: {listed(each)}. {why}" for why, each in names.items()]


def notes(model: ModelProfile) -> Iterator[str]:
    """What the abilities' scores do not show: the reach, the episodes' habits, samples and cost."""
    yield from filter(None, [reach_in_words(model)])
    if (own := model.episodes) and not model.incomplete:
        habits = [each.finding for each in model.findings if each.finding not in _GENERAL]
        said = [f"it {listed(habits)}"] if habits else []
        costs = ((name, cost) for name, cost in beside(own).items() if not cost.words)
        said += [f"its {name} is {cost}: {own.meanings[name]}" for name, cost in costs]
        yield from [f"In {own.task} {', and '.join(said)}."] * bool(said)
    yield from how_asked(model)


def distances(model: ModelProfile) -> Table | None:
    rows: list[list[Cell]] = [
        [str(each.distance), count(each.n), Number(each.accuracy, each.interval)]
        for each in model.by_distance
    ]
    return Table("", ["distance", "items", "accuracy"], rows) if rows else None


def beside_baselines(results: ProfileResults) -> Table:
    models = results.models
    rows: list[list[Cell]] = []
    for name, about in results.abilities.items():
        found = (model.abilities.get(name) for model in models.values())
        scores = (Number(own.score, own.interval) if own else Number(None) for own in found)
        rows.append([name, count(about.items), Number(about.chance), *scores])
    return Table("", ["ability", "items", "chance", *models], rows)


def missed(model: ModelProfile) -> dict[str, Example[FailedTwins]]:
    """A failed pair for each ability that has one, the lowest score first."""
    ranked = sorted(model.abilities.items(), key=lambda each: each[1].score)
    return {name: twins_example(own.failed_twins[0]) for name, own in ranked if own.failed_twins}
