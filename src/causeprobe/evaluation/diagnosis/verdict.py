"""From scores and paired answers to findings in plain words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from causeprobe.core.offers import Diagnosing
from causeprobe.core.probes import ProbeKind
from causeprobe.evaluation.diagnosis.checks import SCORE_METRIC, detectable_loss, doubts, run_checks
from causeprobe.evaluation.diagnosis.paired import ORIGINAL, PairedAnswers
from causeprobe.evaluation.findings import Finding, Trait, unsure_of
from causeprobe.evaluation.scoring.reach import is_above_chance, is_at_chance
from causeprobe.evaluation.scoring.scores import Lead, Scores
from causeprobe.evaluation.statistics.metrics import NO_ANSWER
from causeprobe.evaluation.statistics.resampling import MIN_GROUPS, MISS, Estimate
from causeprobe.evaluation.statistics.significance import LARGE, SMALL, Effect
from causeprobe.evaluation.storage.results import TwinScores

NEARLY_ALL = 0.99


@dataclass(frozen=True)
class Diagnosis:
    """``noise`` and ``detectable_loss`` are None where the run cannot measure them.

    ``detectable_in`` names the loss's metric. Runs that lack it gave that loss in their headline.
    """

    findings: list[Finding]
    noise: float | None = None
    detectable_loss: float | None = None
    detectable_in: str = SCORE_METRIC


def diagnose(*tasks: Scores) -> Diagnosis:
    """At least one finding, from a model's scores on each of a run's tasks.

    Each task is judged on its own items, so that skill at one cannot hide a shortcut in another,
    and they share the rate of false findings. "Holds up" stands alone, and needs them all.
    """
    each = {scores.task.name: _diagnose(scores, 1 / len(tasks)) for scores in tasks}
    if len(tasks) == 1:
        return each.popitem()[1]
    said: dict[str, list[str]] = {}
    for task, own in each.items():
        for found in own.findings:
            evidence = f"The {task} items: {found.evidence.removesuffix('.')}."
            said.setdefault(found.finding, []).append(evidence)
    findings = [
        Finding(trait, " ".join(sentences))
        for trait, sentences in said.items()
        if trait != Trait.HOLDS_UP or len(said) == 1
    ]
    noise = max((own.noise for own in each.values() if own.noise is not None), default=None)
    losses = [own.detectable_loss for own in each.values() if own.detectable_loss is not None]
    return Diagnosis(findings, noise, max(losses) if len(losses) == len(tasks) else None)


def _diagnose(scores: Scores, share: float) -> Diagnosis:
    constant = [] if scores.task.is_open else list(_one_answer(scores))
    findings = [*constant, *(_unread(scores) if scores.only else _silent(scores))]
    groups = scores.resampler.groups_among(scores.among(ORIGINAL))
    if groups < MIN_GROUPS:
        evidence = f"The items fall into {groups} of the {MIN_GROUPS} groups that intervals need."
        return Diagnosis([*findings, Finding(Trait.TOO_FEW, evidence)])
    findings += _no_better(scores)
    if constant:
        return Diagnosis(findings)
    if scores.task.is_open:
        findings += _moved_credit(scores)
        return Diagnosis(
            findings or list(filter(None, [_no_sure_lead(scores), _cannot_clear(scores)]))
        )
    paired = PairedAnswers(scores, share)
    findings += [*_at_chance(scores), *run_checks(paired)]
    loss = detectable_loss(paired)
    return Diagnosis(findings or _all_clear(paired, loss), paired.noise, loss)


def _one_answer(scores: Scores) -> Iterator[Finding]:
    by_probe = {probe: each.given[scores.among(probe)] for probe, each in scores.answers.items()}
    if len(given := by_probe[ORIGINAL]) < MIN_GROUPS * scores.samples:
        return
    values, counts = np.unique(given, return_counts=True)
    answer = int(values[counts.argmax()])
    if counts.max() >= NEARLY_ALL * len(given) and answer != NO_ANSWER:
        accuracy = np.mean(given == scores.probed[ORIGINAL].labels[scores.among(ORIGINAL)])
        overall = np.mean(np.concatenate(list(by_probe.values())) == answer)
        if accuracy >= NEARLY_ALL and (overall < NEARLY_ALL or len(scores.probed) == 1):
            return  # the labels are all alike, and nothing shows that it never answers otherwise
        yield Finding(
            Trait.ONE_ANSWER,
            f"It answers {scores.task.classes[answer]} on {counts.max() // scores.samples:,} "
            f"of {len(given) // scores.samples:,} "
            f"original items, and on {overall:.1%} of the items of all probes. Its accuracy of "
            f"{accuracy:.1%} only reflects the labels.",
        )


def _silent(scores: Scores) -> Iterator[Finding]:
    missing = {
        probe: scores.answers[probe].given == NO_ANSWER
        for probe, items in scores.probed.items()
        if items.probe.kind is not ProbeKind.CONTROL
    }
    worst = max(missing, key=lambda probe: missing[probe].sum())
    if missing[worst].mean() > SMALL:
        yield Finding(
            Trait.SILENT,
            f"Under {worst} it gives no answer to {scores.resampler.count(missing[worst]):,} of "
            f"{scores.resampler.items:,} items. Those count as wrong in every score, and are left "
            "out of the checks for shortcuts.",
        )


def _unread(scores: Scores) -> Iterator[Finding]:
    """What stands for silence in a baseline, which is not scored on what it cannot read."""
    read = scores.among(ORIGINAL)
    if 1 - read.mean() > SMALL:
        yield Finding(
            Trait.UNREAD,
            f"It can answer {read.sum():,} of the {len(read):,} original items. Its scores and "
            "findings are about those alone.",
        )


def _is_level(lead: Lead) -> bool:
    """A sizeable lead whose interval spans 0 is a lack of groups, not a lack of skill."""
    return not lead.difference.surely_above(0) and lead.difference.value <= SMALL


def _against(lead: Lead, figure: str = "score") -> str:
    rows = "" if lead.rows is None else f" on the {lead.rows:,} items that both are scored on"
    other = abs(lead.own - lead.difference.value)
    return (
        f"Its {figure} is {lead.own:.2f}{rows}, against {other:.2f} for {lead.over}: a difference "
        f"of {lead.difference:+.2f}."
    )


def _no_better(scores: Scores) -> Iterator[Finding]:
    """A baseline's own shortcut can win the original items from a model that beats it overall."""
    if (margin := scores.score_margin) is None:
        return
    own = Diagnosing(scores.family)
    if (blind := scores.score_lead(but=own.sighted_baselines)) and _is_level(blind):
        yield Finding(Trait.NO_BETTER.replace("premise", own.evidence), _against(blind))
    elif _is_level(margin):
        yield Finding(Trait.SHALLOW, _against(margin))
    elif margin.difference.surely_above(0):
        lead = scores.lead(ORIGINAL, metric="balanced_accuracy")
        if lead and _is_level(lead):
            figure = "mean credit" if scores.task.is_open else "balanced accuracy"
            original = _against(lead, f"{figure} under {ORIGINAL}")
            yield Finding(Trait.PARTLY, f"{_against(margin)} {original}")


def _moved_credit(scores: Scores) -> Iterator[Finding]:
    """The invariant probes under which an open task's credit surely falls or rises."""
    probes = {
        p: each for p, each in scores.probed.items() if each.probe.kind is ProbeKind.INVARIANT
    }
    clauses: dict[str, list[str]] = {}
    for name, items in probes.items():
        before, after = (scores.answers[probe] for probe in (ORIGINAL, name))
        both = items.changed & (before.given != NO_ANSWER) & (after.given != NO_ANSWER)
        assert before.credit is not None and after.credit is not None
        gained = scores.resampler.mean(after.credit - before.credit, both)
        verb, size = ("gains", gained) if gained[0] > 0 else ("loses", -gained)
        change = Effect.of(scores.resampler, size, both)
        if change and change.exceeds(SMALL, MISS / 4 / len(probes)):
            evidence = f"Under {name}, which keeps the meaning, it {verb} {change:.2f} in credit."
            clauses.setdefault(items.probe.finding, []).append(evidence)
    return (Finding(finding, " ".join(each)) for finding, each in clauses.items())


def _no_sure_lead(scores: Scores) -> Finding | None:
    if (margin := scores.score_margin) is None:
        return Finding(Trait.TOO_FEW, "All items have one label, so there is no score.")
    return None if margin.difference.surely_above(0) else Finding(Trait.TOO_FEW, _against(margin))


def _accuracies(kinds: Iterable[tuple[str, TwinScores]]) -> str:
    return ", ".join(
        f"{Estimate(twins.accuracy, twins.interval):.2f} "
        f"{'on' if twins.distance is None else 'at'} {kind}"
        for kind, twins in kinds
    )


def _at_chance(scores: Scores) -> Iterator[Finding]:
    kinds = scores.by_twins.items()
    if lost := [(kind, twins) for kind, twins in kinds if is_at_chance(twins)]:
        evidence = (
            f"Its accuracy is {_accuracies(lost)}. Whatever misses the difference between twins "
            "gets 0.50."
        )
        if passed := [(kind, twins) for kind, twins in kinds if is_above_chance(twins)]:
            yield Finding(Trait.FALLS, f"{evidence} It does better with {_accuracies(passed)}.")
        else:
            yield Finding(Trait.AT_CHANCE, evidence)


def _all_clear(paired: PairedAnswers, loss: float | None) -> list[Finding]:
    """The findings for a model that no check has caught, and that may still have this ``loss``."""
    scores = paired.scores
    firsts = next(_open_questions(paired), None), _cannot_clear(scores)
    if findings := list(filter(None, firsts)):
        return findings
    if len(scores.score_probes) > 1 and (loss is None or loss > LARGE):
        return [unsure_of(loss)]
    noise = paired.noise or 0
    unsteady = f" It is noisy: each invariant probe changes {noise:.0%} or more of its answers."
    kinds = scores.by_twins
    weakest = min(kinds.items(), key=lambda each: each[1].accuracy)
    evidence = (
        f"No shortcut showed under {', '.join(scores.ran[1:]) or ORIGINAL}. It is surely above "
        f"chance on each kind of twin that was asked ({', '.join(kinds)}), and is cleared for "
        f"those. Its lowest accuracy is {_accuracies([weakest])}."
    )
    return [Finding(Trait.HOLDS_UP, evidence + unsteady * (noise > SMALL))]


def _open_questions(paired: PairedAnswers) -> Iterator[Finding]:
    """What more probes or more groups would have to settle."""
    scores = paired.scores
    required = scores.family.robust_probes
    if missing := [probe for probe in required if probe not in scores.probed]:
        yield Finding(Trait.UNTESTED, f"No shortcut showed, but {', '.join(missing)} did not run.")
        return
    for probe in required:
        items = scores.probed[probe]
        # Twins themselves test what a sensitive probe does, so there a part of them is enough.
        is_spare = items.probe.kind is ProbeKind.SENSITIVE and _is_of_twins(scores)
        if (
            probe != ORIGINAL
            and items.changed.mean() < 0.5
            and not (is_spare and probe in scores.ran)
        ):
            yield Finding(
                Trait.UNTESTED,
                f"No shortcut showed, but {probe} could change only "
                f"{scores.resampler.count(items.changed):,} of {scores.resampler.items:,} items.",
            )
    yield from filter(None, [_no_sure_lead(scores)])
    yield from (Finding(Trait.TOO_FEW, evidence) for evidence in doubts(paired))
    unsure = [(kind, t) for kind, t in scores.by_twins.items() if not is_above_chance(t)]
    if unsure and _is_of_twins(scores):
        yield Finding(
            Trait.TOO_FEW,
            f"Its accuracy is {_accuracies(unsure)}, in too few groups to be surely above chance.",
        )


def _is_of_twins(scores: Scores) -> bool:
    return 2 * len(scores.pairs) >= len(scores.probed[ORIGINAL].rows) / 2


def _cannot_clear(scores: Scores) -> Finding | None:
    """Why not even perfect answers to these items would show that a model reasons."""
    family, kinds = scores.family, scores.by_twins
    opening = "No shortcut showed, but"
    if not (family.probes or family.is_solvable):
        return Finding(
            Trait.NOT_CLEARED,
            "It beats the shallow baselines on these labels. No solver reads the items and no "
            "built-in probe can change them, so a shortcut could get the same scores.",
        )
    if family.twins is None:
        return Finding(
            Trait.NOT_CLEARED,
            f"{opening} one that no probe disturbs could get the same scores. Only twins rule that "
            f"out, and the {family.name} task has none.",
        )
    uncountable = kinds.keys() - {p.contrast.kind for p in scores.pairs if p.contrast.is_countable}
    passing = (
        {kind for kind, twins in rival.by_twins.items() if is_above_chance(twins)}
        for rival in scores.rivals.values()
    )
    if not _is_of_twins(scores):
        count = f"only {2 * len(scores.pairs) // scores.samples:,}" if scores.pairs else "none"
        cause = (
            f"{count} of the {scores.resampler.items:,} items are twins, and on others "
            "a shallow rule can score well"
        )
    elif any(passed.issuperset(uncountable) for passed in passing):
        cause = f"a shallow rule may tell these twins apart ({', '.join(kinds)})"
    else:
        return None
    return Finding(
        Trait.NOT_CLEARED,
        f"{opening} {cause}. The default twins can clear a model: causeprobe evaluate MODEL --task "
        f"{family.name}",
    )
