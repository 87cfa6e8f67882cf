"""The tables of a run's main scores: its summary, and those by probe, voice and seed."""

from collections.abc import Iterable, Mapping

from causeprobe.baselines.catalogue import MAJORITY
from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.storage.probe_results import Margin, ProbeScores
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.evaluation.storage.study_results import SeedRange, Spread
from causeprobe.report.cells import INTERVALS, count, estimate, figure, has_score, reach, score
from causeprobe.report.summary import capitalised
from causeprobe.report.tables import Cell, Number, Table

REACH_MEANING = "Reach is the distance at which accuracy on twins falls to 75 %."
_MARGINS = {"baseline": "over best baseline", "converged": "over converged"}
_RANGE = ("lowest", "highest")


def score_meaning(results: Results) -> str:
    return (
        f"The score is the mean {'balanced accuracy' if results.classes else 'credit'} over the "
        "original items and the task's invariant and sensitive probes."
    )


def _margins(model: ModelResult) -> Mapping[str, Margin | None]:
    if not has_score(model):
        return model.margins
    return {"baseline": model.score_margin, "converged": model.score_over_converged}


def _margin_keys(results: Results) -> list[str]:
    models = results.tested.values()
    return [key for key in _MARGINS if any(_margins(model).get(key) for model in models)]


def on_all_items(results: Results, name: str, probe: str) -> ProbeScores | None:
    """A baseline's figures, if it reads every item; else they cannot stand beside a model's."""
    scores = results.models[name].probes[probe] if name in results.models else None
    return None if scores is None or scores.no_answer else scores


def score_metric(results: Results) -> str:
    """The metric that the score is a mean of."""
    return "balanced_accuracy" if results.classes else "accuracy"


def best_rival(
    results: Results, probe: str, metric: str | None = None
) -> tuple[str, ProbeScores] | None:
    """The best shallow baseline under ``probe`` that reads every item, and its figures."""
    metric = metric or results.headline
    rivals = [
        (name, scores)
        for name in sorted(results.baselines, key=results.subjects.__contains__)
        if name not in results.reasoners and (scores := on_all_items(results, name, probe))
        if scores.value(metric) is not None
    ]
    return max(rivals, key=lambda rival: rival[1].value(metric) or 0, default=None)


def _ranged(seeds: SeedRange | None) -> Number:
    return Number(seeds.mean, (seeds.lowest, seeds.highest)) if seeds else Number(None)


def _spreads(results: Results) -> dict[str, Spread]:
    return {name: model.spread for name, model in results.tested.items() if model.spread}


def beyond_robust(results: Results) -> list[str]:
    """The probes, controls aside, that the robust score does not cover."""
    return [p for p in results.probes if p not in (*results.robust_probes, *results.controls)]


def probe_caveats(results: Results) -> str:
    """Why a probe's score is not in the robust one, or is missing."""
    metric, said = results.metric, ""
    if added := ", ".join(beyond_robust(results)):
        said += f"Robust {metric} leaves out {added}. "
    scores = results.majority.probes
    if lacking := ", ".join(p for p, own in scores.items() if own.value(results.headline) is None):
        said += f"No label is 1 under {lacking}, so {metric} is undefined there. "
    if any(m.probes[p].no_answer for m in results.baselines.values() for p in results.probes):
        said += "The solver and the baselines stand here only where they read every item. "
    return said


def _robust_meaning(results: Results) -> str:
    metric = results.metric
    meaning = (
        f"Robust {metric} is the lowest {metric} over those and the task's invariant and sensitive "
        "probes, if all of them ran. "
        if len(results.robust_probes) > 1
        else f"The task has no probes that count towards robust {metric}, so that is the same. "
    )
    added = beyond_robust(results)
    return meaning + (f"It leaves out {', '.join(added)}. " if added else "")


def _lead_meaning(results: Results, first: ModelResult) -> str:
    """What the summary's first columns are."""
    said, metric = [], leading_name(results)
    if has_score(first):
        used = first.score_probes or []
        lacking = ", ".join(probe for probe in results.robust_probes if probe not in used)
        said.append(score_meaning(results) + f" Here it lacks {lacking}." * bool(lacking))
    if first.by_task:
        said.append("It is the mean of the tasks' scores, each on its own items and probes.")
    if best := _margins(first).get("baseline"):
        said.append(
            f"Margins are paired differences in {metric}; the best baseline is {best.over}."
        )
    if best and best.rows:
        said.append(f"A margin over it is on the {best.rows:,} items that it reads.")
    return " ".join([*said, *[REACH_MEANING] * bool(first.reach)])


def summary(results: Results) -> Table:
    """The subjects, then the best baselines, then the solver."""
    metric, keys, first = results.metric, _margin_keys(results), results.models[results.subjects[0]]
    best, rival = _margins(first).get("baseline"), best_rival(results, "original")
    rivals = [*([rival[0]] if rival else []), *([best.over] if best else [])]
    names = dict.fromkeys([*results.subjects, MAJORITY, *rivals, *results.solver])
    beside = [] if results.headline == "accuracy" else ["accuracy"]

    def cells(name: str) -> dict[str, Cell]:
        model = results.models[name]
        leads = _margins(model) if name in results.subjects else {}
        margins = {_MARGINS[key]: estimate(leads.get(key), "+.2f") for key in keys}
        read = f" (on {model.original.n:,} items)" * (model.original.n < results.data.items)
        return {
            "model": results.title(name) + read,
            **({"score": score(model), **margins} if has_score(first) else {}),
            **({"reach": reach(model)} if first.reach else {}),
            **{other: Number(model.original.value(other), spec=".1%") for other in beside},
            metric: figure(model.original, results.headline),
            f"robust {metric}": Number(model.robust_f1, model.robust_interval),
            **margins,
        }

    rows = []
    for name in (n for n in names if not results.models[n].original.counts_unread_as_wrong):
        rows.append(whole := cells(name))
        by_task = results.models[name].by_task if name in results.subjects else None
        for task, own in (by_task or {}).items():
            part: dict[str, Cell] = {
                "model": f"{results.title(name)} on {task}",
                "score": Number(own.score, own.interval),
                _MARGINS["baseline"]: estimate(own.margin, "+.2f"),
            }
            rows.append({column: part.get(column, "") for column in whole})
    on_original = f"Accuracy and {metric} are" if beside else f"{capitalised(metric)} is"
    caption = (
        f"{_lead_meaning(results, first)} {on_original} on the original items. "
        f"{_robust_meaning(results)}{INTERVALS}"
    )
    return Table(caption.strip(), list(rows[0]), [list(row.values()) for row in rows])


def like_with_like(results: Results, probes: Iterable[str] | None = None) -> Table | None:
    """The subjects against each baseline that cannot read all items; by default not on controls."""
    rows: list[list[Cell]] = [
        [
            results.title(name),
            rival,
            probe,
            count(lead.rows),
            Number(lead.own),
            Number(lead.own - lead.value),
            estimate(lead, "+.2f"),
        ]
        for probe in probes or [p for p in results.probes if p not in results.controls]
        for name, model in results.tested.items()
        for rival, lead in (model.probes[probe].on_rows_read or {}).items()
        if rival != name and lead.own is not None
    ]
    caption = (
        f"Some baselines cannot read all {results.data.items:,} items. Here is each model's "
        f"{results.metric} beside theirs on the items that they read, with the paired difference."
    )
    header = ["model", "baseline", "probe", "items", "model's", "baseline's", "difference"]
    return Table(caption, header, rows) if rows else None


def by_probe(results: Results) -> Table:
    headline, own, perfect = results.headline, results.tested, results.solver
    rows: list[list[Cell]] = []
    for probe in results.probes:
        rival, theirs = best_rival(results, probe) or ("", None)
        rows.append(
            [
                probe,
                *(figure(model.probes[probe], headline) for model in own.values()),
                *(figure(on_all_items(results, name, probe), headline) for name in perfect),
                figure(theirs, headline),
                rival.removeprefix("baseline:"),
            ]
        )
    caption = f"{capitalised(results.metric)} under each probe, beside the best baseline there. "
    if spoiled := ", ".join(results.controls):
        caption += f"The controls ({spoiled}) keep labels that no longer follow from the text. "
    caption += probe_caveats(results)
    models = [*map(results.title, own), *["solver"] * len(perfect)]
    return Table(caption + INTERVALS, ["probe", *models, "best baseline", "which is"], rows)


def by_voice(results: Results) -> Table | None:
    """Scores in each voice, under the probe that has the most voices."""
    probe = max(results.probes, key=lambda name: len(results.majority.probes[name].by_voice or ()))
    rival = best_rival(results, probe)
    if not rival or not rival[1].by_voice:
        return None
    models = {results.title(n): m.probes[probe].by_voice or {} for n, m in results.tested.items()}
    rows: list[list[Cell]] = [
        [
            voice,
            count(theirs.n),
            count(theirs.groups),
            *(figure(own.get(voice), results.headline) for own in models.values()),
            figure(theirs, results.headline),
        ]
        for voice, theirs in rival[1].by_voice.items()
    ]
    caption = (
        f"{capitalised(results.metric)} under {probe} in each voice. The voices have different "
        "items; with fewer than 10 groups, an interval is too narrow. "
    )
    return Table(caption + INTERVALS, ["voice", "items", "groups", *models, rival[0]], rows)


def seeds(results: Results) -> Table | None:
    keys = _margin_keys(results)
    rows: list[list[Cell]] = []
    for name, spread in _spreads(results).items():
        scores, margins = spread.score or spread.robust_f1, spread.score_margins or spread.margins
        counts = map(count, (len(spread.seeds), spread.findings.get(Trait.HOLDS_UP, 0)))
        figures = (Number(getattr(scores, part, None)) for part in ("mean", *_RANGE))
        rows.append([name, *counts, *figures, *(estimate(margins.get(k), "+.2f") for k in keys)])
    caption = (
        f"How many training seeds hold up, their {leading_name(results)}, and the margins of its "
        "mean. The 95 % intervals come from resampling the test groups, and leave out the spread "
        "over seeds."
    )
    header = ["model", "seeds", "hold up", "mean", *_RANGE, *(_MARGINS[key] for key in keys)]
    return Table(caption, header, rows) if rows else None


def leading_name(results: Results) -> str:
    return "score" if has_score(results.models[results.subjects[0]]) else f"robust {results.metric}"


def seeds_by_probe(results: Results) -> Table | None:
    spreads = _spreads(results)
    rows: list[list[Cell]] = [
        [probe, *(_ranged(s.probes.get(probe, {}).get(results.headline)) for s in spreads.values())]
        for probe in results.probes
    ]
    caption = f"Mean {results.metric} over training seeds, with the lowest and the highest."
    return Table(caption, ["probe", *spreads], rows, _RANGE) if spreads else None


def unmoved(results: Results) -> Table | None:
    rows: list[list[Cell]] = [
        [results.title(n), *(Number(m.probes[p].agreement, spec=".0%") for p in results.controls)]
        for n, m in (results.tested | results.solver).items()
    ]
    caption = "The share of answers that stay as they were on the original items."
    return Table(caption, ["model", *results.controls], rows) if results.controls else None


def probe_effects(results: Results) -> Table:
    rows: list[list[Cell]] = [
        [name, p.kind, p.summary, *map(count, (p.changed, p.labels_changed, p.stale))]
        for name, p in results.probes.items()
    ]
    return Table(
        f"What each probe did to the {results.data.items:,} items. A stale label is one that "
        "the solver disputes for the probed text.",
        ["probe", "kind", "change", "texts changed", "labels changed", "stale labels"],
        rows,
    )
