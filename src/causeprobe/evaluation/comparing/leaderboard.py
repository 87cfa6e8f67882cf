"""The models of several evaluations, best first, beside the baselines."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from causeprobe.core.errors import InputError
from causeprobe.core.probes import ORIGINAL
from causeprobe.evaluation.comparing import comparable
from causeprobe.evaluation.comparing.comparison import Paired, SharedItems
from causeprobe.evaluation.comparing.criterion import SCORE, Criterion
from causeprobe.evaluation.comparing.labels import Label
from causeprobe.evaluation.comparing.overlap import ranked_items
from causeprobe.evaluation.comparing.placings import Board, Placing, lets_in_more, placed
from causeprobe.evaluation.statistics.metrics import NO_ANSWER
from causeprobe.evaluation.statistics.resampling import MIN_GROUPS, Estimate
from causeprobe.evaluation.statistics.robust import lowest
from causeprobe.evaluation.storage.predictions_file import all_samples
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.evaluation.storage.stored import StoredModel, Subset


@dataclass(frozen=True)
class LikeWithLike:
    """A model against a baseline that cannot read all items, on the ``items`` that it reads."""

    baseline: str
    items: int
    scores: Paired


@dataclass(frozen=True, kw_only=True)
class Entry(Placing):
    """A model of an evaluation, or a baseline.

    ``margin`` is its lead over the best baseline, ``margin_over``; that of an unranked run is on
    its own items. A baseline that cannot read some items has fewer, and ``like_with_like`` has a
    model's comparisons with those. ``answered`` is a share of the items behind ``score``.
    """

    result: ModelResult = field(repr=False)
    answered: float | None
    reads_all: bool
    margin: Estimate | None = None
    margin_over: str | None = None
    like_with_like: Sequence[LikeWithLike] = ()


@dataclass(frozen=True, kw_only=True)
class Leaderboard(Board[Entry]):
    """Models of several evaluations. ``results`` are those of a run that holds the ranked items.

    ``source`` is that of the items, if the compared runs have one. ``lacking_score`` names the
    models for whose sake the default metric is not the score, and ``lacking_probes`` the probes
    that a score lacks because they did not run.
    """

    criterion: Criterion
    results: Results = field(repr=False)
    source: str | None
    is_default: bool
    lacking_score: Sequence[str]
    lacking_probes: Sequence[str]
    migration_notes: Sequence[str]

    @property
    def whole_runs(self) -> list[Entry]:
        """The compared runs that have just the ranked items, so that their stored slices agree."""
        is_whole = self.items == self.results.data.items
        return [entry for entry in self.compared if is_whole and not entry.left_out]


def leaderboard(
    models: Mapping[Label, StoredModel],
    metric: str | None,
    baselines_of: Callable[[StoredModel], Sequence[StoredModel]],
    twins_of: Callable[[StoredModel], Collection[tuple[int, int]]],
    *,
    shared_items: bool = False,
) -> Leaderboard:
    """Rank the runs that answered the same items, and mark the rest."""
    criterion, lacking = _criterion(models, metric)
    entries = {label: _entry(label, m, m.whole, criterion) for label, m in models.items()}
    scored = [label for label in models if entries[label].score]
    if metric and not scored:
        raise InputError(f"None of these runs has a {criterion.name}; choose another --metric.")
    held = {
        label: comparable.held(model, criterion.probes(model), twins_of(model))
        for label, model in models.items()
        if label in scored and entries[label].reads_all
    }
    places = ranked_items(held, shared_items=shared_items)
    first = _most_usual({label: models[label] for label in places or scored or models})
    usual = models[first]
    ranked = usual.subset(places.get(first, usual.whole.positions), usual.results.seed)
    subsets = {label: replace(ranked, positions=own) for label, own in places.items()}
    found = {label: criterion.draws(models[label], own) for label, own in subsets.items()}
    draws = {label: criterion.sign * each for label, each in found.items() if each is not None}

    def worst_last(entry: Entry) -> float:
        return -criterion.sign * entry.score.value if entry.score else float("inf")

    # A run of an earlier release lacks the strongest baselines, which any run alike can supply.
    source = max((first, *places), key=lambda label: len(models[label].results.baselines))
    theirs = subsets.get(source, ranked)
    beside = {each.name: each for each in baselines_of(models[source])}
    baselines = [_entry(Label(n, n, n, {}), b, theirs, criterion) for n, b in beside.items()]
    baselines.sort(key=worst_last)
    reasoners = models[source].results.reasoners
    best = next((b for b in baselines if b.name not in reasoners and b.score and b.reads_all), None)
    rivals = [beside[b.name] for b in baselines if b is best or (b.score and not b.reads_all)]
    for label, model in models.items():
        if label not in draws:
            entries[label] = _set_aside(entries[label], model, usual, criterion, shared_items)
        elif len({each.contender for each in draws}) > 1 or len(models) == 1:
            entry = _entry(label, model, subsets[label], criterion)
            pairs = [SharedItems(model, rival, subsets[label], theirs) for rival in rivals]
            notes = [
                *comparable.differences(model, usual),
                *comparable.asked_otherwise(model.result, usual.result, label.setting),
                *entry.notes,
            ]
            entries[label] = _with_margins(replace(entry, notes=notes), pairs, criterion)
    rows = list(entries.values())
    if len({label.model for label in models}) > 1:
        rows.sort(key=lambda row: (bool(row.unranked), worst_last(row) if row.unranked else 0))
    listed = {models[label].key for label in draws}
    sources = {models[label].results.data.source for label in draws}
    return Leaderboard(
        metric=criterion.name,
        entries=placed(rows, draws, ranked.resampler, criterion.width),
        baselines=[replace(b, is_beside=True) for b in baselines if b.name not in listed],
        best_baseline=best,
        items=len(ranked.positions),
        groups=ranked.resampler.groups,
        can_share=len(places) < len(held)
        and lets_in_more(places, ranked_items(held, shared_items=True)),
        criterion=criterion,
        results=usual.results,
        source=sources.pop() if len(sources) == 1 else None,
        is_default=metric is None,
        lacking_score=lacking,
        migration_notes=[*{n: 0 for m in models.values() for n in m.results.migration_notes}],
        lacking_probes=[p for p in usual.robust_probes if criterion.is_mean and not usual.ran(p)],
    )


def _criterion(
    runs: Mapping[Label, StoredModel], metric: str | None
) -> tuple[Criterion, list[str]]:
    models = runs.values()
    [(task, _)] = Counter(model.task for model in models).most_common(1)
    if metric is not None:
        probes = list(dict.fromkeys(probe for model in models for probe in model.rows))
        played = filter(None, (model.result.episodes for model in models))
        gains = {name: None for own in played for name in own.means if name not in own.costs}
        return Criterion.named(metric, task.headline, probes, list(gains)), []
    ran = {(label.model, m.task, probe) for label, m in runs.items() for probe in m.score_probes}
    lacking = [
        own.name
        for label, own in runs.items()
        if SCORE.draws(own, own.whole) is None
        or any(m != label.model and t == own.task and p not in own.score_probes for m, t, p in ran)
    ]
    return Criterion(task.headline, ORIGINAL.name) if lacking else SCORE, lacking


def _most_usual(models: Mapping[Label, StoredModel]) -> Label:
    """The run that others are measured against.

    It has the fewest items and groups, which is safest, and the commonest set, probes and prompt.
    """

    def kind(model: StoredModel) -> tuple[object, ...]:
        return model.results.test_set, frozenset(model.rows), repr(model.result.prompt)

    def rarity(label: Label) -> tuple[int, ...]:
        model, data = models[label], models[label].results.data
        return data.items, data.groups, -count[kind(model)], -len(model.rows), model.whole.seed

    count = Counter(map(kind, models.values()))
    return min(models, key=rarity)


def _entry(label: Label, model: StoredModel, among: Subset, criterion: Criterion) -> Entry:
    """The model on those of the items that it can be compared on, with its own run's margin."""
    probes = [probe for probe in criterion.probes(model) if probe in model.rows]
    readable, result = model.readable(probes), model.result
    positions = sorted(at for at in among.positions if readable[at])
    subset = model.subset(positions, model.results.seed)
    draws = criterion.draws(model, subset)
    rows = all_samples([model.rows[probe][at] for probe in probes for at in positions])
    margin = result.score_margin if criterion == SCORE and not result.lacking else None
    return Entry(
        label=label,
        run=model.run,
        result=result,
        score=None if draws is None else lowest(subset.resampler, draws),
        items=len(positions),
        left_out=model.results.data.items - len(among.positions),
        answered=fmean(row.given != NO_ANSWER for row in rows) if rows else None,
        reads_all=len(positions) == len(among.positions),
        margin=Estimate(margin.value, margin.interval) if margin else None,
        margin_over=margin.over if margin else None,
        notes=list(comparable.caveats(model, criterion)),
    )


def _with_margins(entry: Entry, rivals: Sequence[SharedItems], criterion: Criterion) -> Entry:
    """The entry with its least lead over the ``rivals``, each on the items that it reads."""
    margins, on_fewer = {}, []
    for whole in rivals:
        rival, matched = whole.second, whole.readable(criterion.probes(whole.first))
        if not (paired := matched.paired(criterion)):
            continue
        if is_fewer := matched.ones != whole.ones:
            on_fewer.append(LikeWithLike(rival.name, len(matched.ones.positions), paired))
        is_too_few = is_fewer and matched.ones.resampler.groups < MIN_GROUPS
        if rival.key not in rival.results.reasoners and not is_too_few:
            margins[rival.name] = paired.difference if criterion.sign > 0 else paired.reversed
    over = min(margins, key=lambda name: margins[name].value, default=None)
    margin = margins[over] if over else None
    return replace(entry, margin=margin, margin_over=over, like_with_like=on_fewer)


def _set_aside(
    entry: Entry, model: StoredModel, usual: StoredModel, criterion: Criterion, shares: bool
) -> Entry:
    if lacking := model.result.lacking:
        why = f"incomplete (it lacks {lacking:,} of its replies)"
    elif not entry.reads_all:
        why = f"unreadable items (its score is on the {entry.items:,} that it reads)"
    else:
        why = comparable.obstacle(model, usual, criterion, shares=shares)
    return replace(entry, unranked=why)
