"""The three lines that open a report: how good the model is, its weakness, and what to run next."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from causeprobe.backends.replies import CUT_OFF, LACKING
from causeprobe.core.probes import ORIGINAL
from causeprobe.evaluation.diagnosis.habits import SOUND_CREDIT
from causeprobe.evaluation.findings import Finding, Trait
from causeprobe.evaluation.storage.migration import UNEARNED
from causeprobe.evaluation.storage.profile_results import ModelProfile, ProfileResults
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.report import cells
from causeprobe.report.abilities import Standing, by_standing, skill
from causeprobe.report.caveats import sensitivity
from causeprobe.report.commands import Asker
from causeprobe.report.episode_tables import beside
from causeprobe.report.glossary import Glossary
from causeprobe.report.next_step import after_profile, after_run, most_silent, probes_named
from causeprobe.report.score_tables import best_rival, score_metric
from causeprobe.report.summary import capitalised, number
from causeprobe.report.tables import Number

_NOT_SHOWN = "None was found, but"
_UNSETTLED: dict[str, str] = {
    Trait.NOT_CLEARED: f"{_NOT_SHOWN} on these items a shortcut could score just as well.",
    UNEARNED: f"{_NOT_SHOWN} on these items a shortcut could score just as well.",
    Trait.UNTESTED: f"{_NOT_SHOWN} some of the checks for shortcuts could not be made.",
    Trait.TOO_FEW: f"{_NOT_SHOWN} the items are too few, or too much alike, to rule one out.",
    Trait.SLIPS: "It makes mistakes, but no one kind is surely a habit.",
}
_LIMITS = (Trait.SHALLOW, Trait.FALLS, Trait.PARTLY, Trait.CLAIM, Trait.SIZE, Trait.LARGER)
_TONES: dict[str, str] = {
    **dict.fromkeys((Trait.HOLDS_UP, Trait.SOUND), "good"),
    **dict.fromkeys((*_LIMITS, Trait.LENGTH), "limit"),
    **dict.fromkeys((*_UNSETTLED, Trait.INCOMPLETE, Trait.SILENT, Trait.UNREAD), "open"),
}
_GRAVEST = (Trait.INCOMPLETE, Trait.ONE_ANSWER, Trait.SILENT, Trait.AT_CHANCE, Trait.NO_BETTER)
_GRADES: dict[str, str] = {
    Trait.INCOMPLETE: "has no verdict yet",
    Trait.ONE_ANSWER: "shows no sign of reasoning here",
    Trait.AT_CHANCE: "shows no sure sign of reasoning here",
    Trait.NO_BETTER: "does no better than a rule that ignores the evidence",
    Trait.SHALLOW: "does no better here than a rule that does not reason",
    Trait.SILENT: "cannot be judged well, as it often gives no answer",
    Trait.FALLS: "beats chance on some kinds of item only",
    Trait.HOLDS_UP: "holds up",
    Trait.SOUND: "plays soundly",
    "bad": "does not hold up",
    "limit": "has a weak spot",
    "open": "gets no verdict from this run",
}


@dataclass(frozen=True)
class Opening:
    """``advice`` says why to run ``command``, which is None where no command can be given.

    ``tone`` is "good", "limit" for a weakness that is no shortcut, "open" or "bad".
    """

    model: str
    verdict: str
    weakness: str
    advice: str
    command: str | None
    tone: str


def tone_of(finding: str, model: ModelResult | ModelProfile | None = None) -> str:
    """A habit in the episodes of a ``model`` that mostly succeeds in them is no grave fault."""
    own = model and model.episodes
    is_mild = own and own.means[own.credit] >= SOUND_CREDIT and finding not in list(Trait)
    return _TONES.get(finding, "limit" if is_mild else "bad")


def opening(results: Results | ProfileResults, folder: Path) -> Opening:
    """Of the run in ``folder``. Where it has several models, of the one with the best score."""
    name = max(results.subjects, key=lambda each: _score(results.models[each]).value or 0)
    model = results.models[name]
    asker = Asker.of(name, model, results.settings, folder)
    if isinstance(results, Results):
        main = _main(model.findings)
        tone, verdict = tone_of(main.finding, model), _verdict(results, name, main)
        weakness = _without_answers(model) or _weakness(results, results.models[name], main)
        advice, command = after_run(results, asker, main)
    else:
        tone, verdict = _profile_verdict(results, name)
        weakness = _without_answers(model) or _profile_weakness(results, results.models[name])
        advice, command = after_profile(results, asker)
    if command and command.startswith("causeprobe prompts"):
        advice += " (answer these prompts, then score the file with the same options)"
    return Opening(name, verdict, weakness, advice, command, tone)


def _main(findings: Sequence[Finding]) -> Finding:
    """No answers or no skill explain all else. Then come shortcuts, limits and open questions."""
    order = [*_GRAVEST, "bad", *_LIMITS, "limit", *_UNSETTLED, "open", "good"]
    places = {key: place for place, key in enumerate(order)}
    blind = Trait.NO_BETTER.removesuffix("premise")  # each family has its word for the evidence
    found = (Finding(Trait.NO_BETTER, "") if f.finding.startswith(blind) else f for f in findings)
    return min(found, key=lambda f: places.get(f.finding, places[tone_of(f.finding)]))


def _score(model: ModelResult | ModelProfile) -> Number:
    """A run from before there was a score has its balanced accuracy."""
    if isinstance(model, ModelProfile):
        return Number(model.score, model.score_interval)
    is_old = not (model.score is None or cells.has_score(model))
    return cells.figure(model.original, "balanced_accuracy") if is_old else cells.score(model)


def _verdict(results: Results, name: str, main: Finding) -> str:
    model, count = results.models[name], len(results.subjects)
    grade = _GRADES.get(main.finding) or _GRADES[tone_of(main.finding, model)]
    is_short = model.episodes and (model.score or 0) < SOUND_CREDIT
    if is_short and main.finding not in (*_GRAVEST, Trait.TOO_FEW):
        grade = "often falls short"
    said = f"{results.title(name)}{f', the best of {count} models,' * (count > 1)} {grade}."
    if (score := _score(model)).value is None:
        right = number(model.original.accuracy, ".0%")
        return f"{said} It gets {right} right, but has no score: the items share one answer."
    said += f" It scores {score} out of 1"
    if model.episodes:
        costs = (f", with a {key} of {own}" for key, own in beside(model.episodes).items())
        return f"{said} ({model.episodes.credit}){''.join(costs).replace('*', '')}."
    said += f"; one fixed answer gets {_score(results.majority).main}"
    if (lead := model.score_margin) and lead.rows and lead.own is not None:
        return (
            f"{said}. On the {lead.rows:,} items that a rule without reasoning reads, it has "
            f"{lead.own:.2f} and the rule {abs(lead.own - lead.value):.2f}."
        )
    rival = best_rival(results, ORIGINAL.name, score_metric(results))
    if best := lead.over if lead else rival and rival[0]:
        said += f", and the best rule without reasoning {_score(results.models[best]).main}"
    return f"{said}."


def _without_answers(model: ModelResult | ModelProfile) -> str | None:
    """What is wrong with its answers, if that may explain any weakness."""
    found = {each.finding for each in model.findings}
    if Trait.INCOMPLETE in found:
        lacking = sum(count for fault, count in (model.faults or {}).items() if fault in LACKING)
        return f"Not known yet: it lacks {lacking:,} of its replies, so the score may be too low."
    if Trait.ONE_ANSWER in found:
        return "It gives the same answer to nearly every item, whatever the evidence."
    if not (part := most_silent(model)):
        return None
    cut = (model.faults or {}).get(CUT_OFF)
    said = (
        "On {1:,} of {2:,} items ({0}) it gives no answer that can be read, which counts as wrong."
    )
    return said.format(*part) + (f" In all, {cut:,} replies were cut off." if cut else "")


def _weakness(results: Results, model: ModelResult, main: Finding) -> str:
    trait, metric = main.finding, score_metric(results)
    if said := _UNSETTLED.get(trait):
        return said
    if trait == Trait.FALLS and (said := _short_sight(model)):
        return said
    if trait in (Trait.AT_CHANCE, Trait.FALLS) and model.by_twins:
        kind, worst = min(model.by_twins.items(), key=lambda each: each[1].accuracy)
        return (
            "It misses the small change in the evidence that reverses an answer: on such pairs "
            f"({kind}) it gets {worst.accuracy:.0%} right."
        )
    if trait in (Trait.NO_BETTER, Trait.SHALLOW):
        return "Nothing in its score needs reasoning: a simple rule gets as much on these items."
    if tone_of(trait) == "good":
        return f"None was found. {sensitivity(model) or ''}".strip()
    changed = {p: model.probes[p].value(metric) or 0 for p in probes_named(main, results.probes)}
    usual = model.original.value(metric) or 0
    if changed and not model.episodes and min(changed.values()) < usual - 0.02:
        probe = min(changed, key=changed.__getitem__)
        return (
            f"{capitalised(trait)}: its score falls from {usual:.2f} to {changed[probe]:.2f} with "
            f"{Glossary.of(results).own[probe] or f'the change called {probe}'}."
        )
    return _quoted(main)


def _quoted(found: Finding) -> str:
    return f"{capitalised(found.finding)}. {found.evidence.partition('. ')[0].rstrip('.')}."


def _short_sight(model: ModelResult | ModelProfile) -> str | None:
    if not model.reach or model.reach.value is None or model.reach.at_ceiling:
        return None
    cut = (model.faults or {}).get(CUT_OFF)
    return (
        "Long chains of inference: its accuracy falls to 75 % when the deciding evidence is "
        f"{model.reach.value:.1f} links from the question."
    ) + (f" But {cut:,} of its replies were cut off." if cut else "")


def _profile_verdict(results: ProfileResults, name: str) -> tuple[str, str]:
    model = results.models[name]
    found, asked = by_standing(results, model), len(model.abilities)
    has, part, lacks = (len(found.get(each, ())) for each in islice(Standing, 3))
    if model.incomplete:
        tone, grade = "open", f"(incomplete) {_GRADES[Trait.INCOMPLETE]}"
    elif has or part or lacks:
        shown = "all" if has == asked else f"{has or part or 'none'} of the"
        grade = f"shows {shown} {asked} causal abilities tested"
        grade += (f", and {part} more in part" if has else ", and only in part") * bool(part)
        if unsure := asked - has - part - lacks:
            grade += f"; {unsure} could not be settled"
        tone = "limit" if has or part else "bad" if 2 * lacks > asked else "open"
    else:
        tone, grade = "open", _GRADES["open"]
    figure = f"scores {_score(model)} out of 1, where guessing gets 0.50"
    if model.score is None:
        figure = "has no overall score, as some abilities could not be tested"
    return "good" if has == asked else tone, f"{name} {grade}. It {figure}."


def _profile_weakness(results: ProfileResults, model: ModelProfile) -> str:
    found = by_standing(results, model)
    lacks = found.get(Standing.CANNOT, [])
    if not (model.weakest or found.keys() & {Standing.CAN, Standing.PARTLY}):
        return "It is not surely better than a rule without reasoning on any ability."
    if name := model.weakest or next(iter(lacks), None):
        own, chance = model.abilities[name], results.abilities[name].chance
        verb = "can hardly, if at all," if name in lacks else "is least able to"
        others = len({*lacks} - {name})
        return (
            f"It {verb} {skill(results, name)}: there it scores "
            f"{Number(own.score, own.interval)}, and guessing {chance:.2f}."
        ) + f" It is near guessing on {others} more." * bool(others)
    if faults := [each for each in model.findings if tone_of(each.finding) == "bad"]:
        return _quoted(faults[0])
    return _short_sight(model) or "None stands out: no ability is surely below its others."
