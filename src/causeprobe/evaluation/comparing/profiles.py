"""The profiles of several models, side by side: a leaderboard for each ability, and the score's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from causeprobe.backends.replies import LACKING
from causeprobe.baselines.catalogue import SOLVER
from causeprobe.core.errors import unknown
from causeprobe.core.twins import ID_PREFIX
from causeprobe.evaluation.comparing import comparable
from causeprobe.evaluation.comparing.comparison import Comparison, PairedDraws, verdict
from causeprobe.evaluation.comparing.labels import Label
from causeprobe.evaluation.comparing.overlap import Held, ranked_items
from causeprobe.evaluation.comparing.placings import Board, Placing, lets_in_more, placed
from causeprobe.evaluation.statistics.resampling import Resampler
from causeprobe.evaluation.storage.predictions_file import read_predictions
from causeprobe.evaluation.storage.profile_credits import Credits, mean_draws, mean_of, read_credits
from causeprobe.evaluation.storage.profile_results import ModelProfile, ProfileResults
from causeprobe.evaluation.storage.results import is_baseline

SCORE = "score"

_resampler = lru_cache(maxsize=32)(Resampler)
_Places = Mapping[Label, Sequence[int]]


@dataclass(frozen=True)
class StoredProfile:
    """A profile with the ``credits`` of its models, and its subject's items, both by ability."""

    run: str
    results: ProfileResults
    credits: Mapping[str, Mapping[str, Credits]]
    held: Mapping[str, Held]

    @classmethod
    def read(cls, run: str, results: ProfileResults, path: Path) -> "StoredProfile":
        items: defaultdict[str, dict[tuple[str, str], str]] = defaultdict(dict)
        lacking = set()
        for line in (x for x in read_predictions(path) if x["model"] == results.subjects[0]):
            key = str(line["id"]), line["group"]
            items[line["ability"]][key] = f"{line['id']} {line['text_hash']} {line['label']}"
            if line.get("fault") in LACKING:
                lacking.add((line["ability"], key))

        def held(ability: str) -> Held:
            at = {key: place for place, key in enumerate(items[ability])}
            firsts = [(id, group) for id, group in at if id.startswith(ID_PREFIX) and id[-1] == "a"]
            twins = [(at[i, g], at[i[:-1] + "b", g]) for i, g in firsts if (i[:-1] + "b", g) in at]
            lacks = {place for key, place in at.items() if (ability, key) in lacking}
            return Held(list(items[ability].values()), [""] * len(at), lacks, twins)

        credits = read_credits(path, results)
        return cls(run, results, credits, {a: held(a) for a in credits[results.subjects[0]]})

    @property
    def result(self) -> ModelProfile:
        return self.results.models[self.results.subjects[0]]

    def parts(self, figure: str) -> list[str]:
        """The abilities that a figure is the mean of."""
        in_score = [name for name, each in self.results.abilities.items() if each.in_score]
        return in_score if figure == SCORE else [figure]


@dataclass(frozen=True, kw_only=True)
class ProfileBoard(Board[Placing]):
    """The board that the rows follow, with ``columns``: the score's board and each ability's.

    ``questions`` say what each ability asks.
    """

    columns: Mapping[str, Board[Placing]]
    questions: Mapping[str, str]

    def placing(self, column: str, name: str, is_beside: bool = False) -> Placing:
        board = self.columns[column]
        return next(e for e in (board.baselines if is_beside else board.entries) if e.name == name)


def profile_board(
    profiles: Mapping[Label, StoredProfile], metric: str | None, *, shared_items: bool
) -> ProfileBoard:
    asked = {name for profile in profiles.values() for name in profile.held}
    about = (each for p in profiles.values() for each in p.results.abilities.items())
    questions = {name: ability.question for name, ability in about if name in asked}
    if (metric := (metric or SCORE).strip().lower()) not in (SCORE, *questions):
        raise unknown("--metric for profiles", metric, [SCORE, *questions])
    places, widest = (_places(profiles, shared_items=each) for each in (shared_items, True))
    columns = {name: _board(name, profiles, places) for name in (SCORE, *questions)}
    main, parts = columns[metric], next(iter(profiles.values())).parts(metric)
    listed = {each.name for each in main.compared}
    main = replace(
        main,
        baselines=[each for each in main.baselines if each.name not in listed],
        can_share=lets_in_more(_holders(parts, places), _holders(parts, widest)),
    )
    return ProfileBoard(**vars(main), columns=columns, questions=questions)


def _places(profiles: Mapping[Label, StoredProfile], *, shared_items: bool) -> dict[str, _Places]:
    """By ability, where each profile that can be compared holds the items."""
    return {
        ability: ranked_items(
            {label: p.held[ability] for label, p in profiles.items() if ability in p.held},
            shared_items=shared_items,
        )
        for ability in dict.fromkeys(a for p in profiles.values() for a in p.results.abilities)
    }


def _holders(parts: Iterable[str], places: Mapping[str, _Places]) -> list[Label]:
    first, *others = (places[part] for part in parts)
    return [label for label in first if all(label in each for each in others)]


def _credits(
    profiles: Mapping[Label, StoredProfile],
    parts: Iterable[str],
    places: Mapping[str, _Places],
    label: Label,
    model: str | None = None,
) -> list[Credits]:
    """A profile's credits on the shared items, which all are resampled as the first holder's."""
    found = []
    for part in parts:
        (first, order), own = next(iter(places[part].items())), profiles[label]
        usual = profiles[first].credits[profiles[first].results.subjects[0]][part]
        values = own.credits[model or own.results.subjects[0]][part].values
        pairs = sorted(zip(order, places[part][label], strict=True))
        groups = tuple(usual.groups[at] for at, _ in pairs)
        found.append(Credits(groups, tuple(values[at] for _, at in pairs), usual.seed))
    return found


def _counting(credits: Sequence[Credits]) -> Resampler:
    """A resampler with as many groups as they have, which sets how far intervals are widened."""
    groups = sum({each.groups: each.resampler.groups for each in credits}.values())
    return _resampler(tuple(map(str, range(max(1, groups)))), 0, 1)


def _board(
    figure: str, profiles: Mapping[Label, StoredProfile], places: Mapping[str, _Places]
) -> Board[Placing]:
    parts = next(iter(profiles.values())).parts(figure)
    holders = _holders(parts, places)
    prompts = Counter(repr(profile.result.prompt) for profile in profiles.values())
    first = max(holders or profiles, key=lambda label: prompts[repr(profiles[label].result.prompt)])
    is_shared = len({label.contender for label in holders}) > 1

    def placing(label: Label, name: str | None = None) -> tuple[Placing, list[Credits]]:
        profile = profiles[label]
        key = name or profile.results.subjects[0]
        result, whole = profile.results.models[key], profile.credits[key]
        absent = [part for part in parts if part not in whole]
        credits = own = [] if absent else [whole[part] for part in parts]
        if own and label in holders and is_shared:
            credits = _credits(profiles, parts, places, label, name)
        why = None
        if absent:
            why = f"not asked ({', '.join(absent)})"
        elif label not in holders and not name:
            lacking = sum(len(profile.held[part].lacking) for part in parts)
            why = f"incomplete (it lacks replies to {lacking:,} items)" if lacking else None
            why = why or "other items (another seed, budget, number of samples or test set)"
        notes = [*comparable.asked_otherwise(result, profiles[first].result, label.setting)]
        items = sum(len(each.values) for each in credits)
        return Placing(
            label=Label(name, name, name, {}) if name else label,
            run=profile.run,
            result=result,
            score=mean_of(credits) if credits else None,
            items=items,
            left_out=sum(len(each.values) for each in own) - items,
            unranked=why,
            is_beside=bool(name),
            notes=notes + [comparable.HAS_WARNINGS] * bool(result.warnings),
        ), credits

    rows = {label: placing(label) for label in profiles}
    draws = {label: mean_draws(rows[label][1]).round(12)[None] for label in holders}
    resampler = _counting(rows[first][1])
    models = profiles[first].results.models
    whole = [name for name in models if is_baseline(name) and models[name].score is not None]
    beside = [placing(first, name)[0] for name in whole]
    shallow = [each for each in beside if each.name != SOLVER]
    return Board(
        metric=figure,
        entries=placed([row for row, _ in rows.values()], draws, resampler),
        baselines=beside,
        best_baseline=max(shallow, key=lambda each: each.result.score or 0, default=None),
        items=rows[first][0].items,
        groups=resampler.groups,
    )


def paired_abilities(two: Mapping[Label, StoredProfile]) -> dict[str, PairedDraws]:
    """The score and each ability of two profiles, on the items that both answered."""
    places, (first, second), found = _places(two, shared_items=True), two, {}
    for figure in (SCORE, *places):
        if len(_holders(parts := two[first].parts(figure), places)) == len(two):
            own, theirs = (_credits(two, parts, places, label) for label in (first, second))
            items = sum(len(each.values) for each in own)
            found[figure] = PairedDraws(mean_draws(own), mean_draws(theirs), _counting(own), items)
    return found


def compare_profiles(two: Mapping[Label, StoredProfile]) -> Comparison:
    (first, second), draws = (label.name for label in two), paired_abilities(two)
    whole = draws.pop(SCORE, None)
    comparison = Comparison(
        first,
        second,
        better=None,
        verdict="Cannot tell which reasons better: they "
        + ("were not both asked every ability." if draws else "share no item. Use one --seed."),
        metric=SCORE,
        items=whole.items if whole else sum(each.items for each in draws.values()),
        groups=whole.resampler.groups if whole else 0,
        abilities={name: each.paired() for name, each in draws.items()},
        score=whole.paired(decides=True) if whole else None,
    )
    results = {label.name: profile.result for label, profile in two.items()}
    able = [n for n, r in results.items() if any(a.is_above_chance for a in r.abilities.values())]
    return verdict(comparison, able) if whole else comparison
