"""What to run after a run: the reason as half a sentence, and the command."""

import re
import shlex
from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from causeprobe.backends.replies import CUT_OFF, FAULT_WARNINGS, LACKING, NO_ROOM, TOO_LONG
from causeprobe.baselines.catalogue import SOLVER
from causeprobe.core.abilities import DEFAULT_BUDGET
from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Profiling, Prompting
from causeprobe.core.prompts import DIRECT, STEP_BY_STEP
from causeprobe.core.registry import DEFAULT_FAMILY
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.data.options import Use
from causeprobe.evaluation.findings import Finding, Trait
from causeprobe.evaluation.scoring.ladder import FARTHEST
from causeprobe.evaluation.storage.migration import UNEARNED
from causeprobe.evaluation.storage.probe_results import ProbeScores
from causeprobe.evaluation.storage.profile_results import AbilityScore, ModelProfile, ProfileResults
from causeprobe.evaluation.storage.results import ModelResult, Results, is_baseline
from causeprobe.report.abilities import Standing, by_standing, is_silent
from causeprobe.report.commands import Asker, keywords_in
from causeprobe.report.glossary import families_of
from causeprobe.report.reference_study import TWINS_FOLDER
from causeprobe.report.summary import capitalised

Step = tuple[str, str | None]

_NO_SKILL = (Trait.ONE_ANSWER, Trait.AT_CHANCE, Trait.NO_BETTER)
_GENERATING = ("task", "variables", "distance", "hidden", "experiments")
_STANDARD_ITEMS = 390
_FIRST = "To see whether it does better when it may reason before it answers"
_EASIER = "To try it on fewer variables, with the deciding evidence close to the question"


def probes_named(finding: Finding, probes: Collection[str]) -> list[str]:
    """The probes that a finding's evidence rests on."""
    words = set(re.findall(r"\w[\w.-]*\w", finding.evidence))
    return [probe for probe in probes if probe in words - {"original"}]


def most_silent(model: ModelResult | ModelProfile) -> tuple[str, int, int] | None:
    """The items on which the most answers lack, if that spoils a verdict: a name, and how many."""
    is_often = any(each.finding == Trait.SILENT for each in model.findings)
    parts: Mapping[str, AbilityScore | ProbeScores]
    if isinstance(model, ModelResult):
        parts = model.probes if is_often else {}
    else:
        weak = {n: own for n, own in model.abilities.items() if own.is_weak and is_silent(own)}
        parts = model.abilities if is_often else weak
    found = ((name, own.no_answer, own.n) for name, own in parts.items())
    return max(found, key=lambda each: each[1] / each[2], default=None)


def after_run(results: Results, asker: Asker, main: Finding) -> Step:
    family, settings = next(families_of(results.task), None), results.settings
    usual = {f.name: f.default for f in Use.TEST.options if f.name != "options"}
    usual |= {"suite": "standard", "test_set": family and family.test_set}
    items = {n: v for n, was in usual.items() if (v := settings.get(n)) not in (was, None, {})}
    step = _mended(asker, "evaluate", items, () if results.classes else results.probes)
    if family and not step:
        step = _by_finding(results, asker, main, family, items) or _to_profile(asker, family)
    export = shlex.join(["causeprobe", "export", str(asker.folder)])
    advice, command = step or ("To write this run's tables and figures", export)
    in_memory = (v for v in items.values() if str(v).startswith("<") and str(v) in (command or ""))
    return advice, None if any(in_memory) else command


def _to_profile(asker: Asker, family: TaskFamily) -> Step | None:
    """Without the family's own prompt, which would not suit the other tasks."""
    suits = asker.result.prompt or Profiling(family).abilities
    if not suits or (is_baseline(asker.name) and asker.name != SOLVER):
        return None
    prompt = asker.options.get("prompt")
    if prompt in Prompting(family).prompts or (
        family.task.is_open and prompt not in (None, DIRECT)
    ):
        prompt = STEP_BY_STEP
    command = asker.command("profile", prompt=prompt, samples=None)
    return "To test each of its causal abilities", command


def _by_finding(
    results: Results, asker: Asker, main: Finding, family: TaskFamily, items: dict[str, Any]
) -> Step | None:
    """A further ``evaluate``, if one would tell more."""
    model, evaluate = results.models[asker.name], partial(asker.command, "evaluate")
    trait, task = main.finding, {"task": None if family.name == DEFAULT_FAMILY else family.name}
    is_generated = "data" not in items and results.settings.get("command") != "study"
    alike = task | {key: items[key] for key in _GENERATING if key in items and is_generated}
    if not family.twins and (not is_generated or trait in (Trait.NOT_CLEARED, UNEARNED)):
        return None
    if trait in _NO_SKILL and asker.answers_at_once and results.classes and is_generated:
        same = items | {"probes": "original", "perturbed": None, "shift": None}
        return _FIRST, asker.reasoning_first().command("evaluate", **same)
    if (model.training or {}).get("twins"):
        on_twins = ["causeprobe", "report", str(asker.folder / TWINS_FOLDER)]
        return "To see the verdicts on pairs that no shortcut can pass", shlex.join(on_twins)
    if family.twins and (trait == Trait.NOT_CLEARED or not model.by_twins):
        return "To test it on pairs of items that no shortcut can pass", evaluate(**task)
    if trait in _NO_SKILL and model.reach and not items.keys() & {"suite", "data", "variables"}:
        return _EASIER, evaluate(**task, suite="screen", probes="original")
    if trait in (*_NO_SKILL, Trait.SHALLOW, Trait.FALLS, Trait.PARTLY, Trait.SOUND):
        return None
    if trait in (Trait.SIZE, Trait.LARGER, Trait.LENGTH) and "suite" not in items:
        return "To see its score against the size of the problem", evaluate(**task, suite="scaling")
    is_partial = items.keys() & {"limit", "probes", "variables"} or items.get("suite") == "screen"
    if trait in (Trait.HOLDS_UP, Trait.TOO_FEW, Trait.UNTESTED) and is_partial:
        return "To give it the whole test", evaluate(**alike | {"variables": None})
    if trait == Trait.HOLDS_UP:
        reach = int(model.reach.value or 0) if model.reach and model.reach.at_ceiling else 0
        if not 0 < reach < FARTHEST - 1 or items.keys() & {"hidden", "experiments"}:
            return None
        harder = evaluate(**task, distance=f"{reach + 1}-{min(reach + 5, FARTHEST)}")
        return "For a harder test, with the deciding evidence further from the question", harder
    size = max(2 * results.data.items, _STANDARD_ITEMS if results.classes else 0)
    fresh = partial(evaluate, **alike, seed=results.seed + 1, test_size=size)
    if trait in (Trait.TOO_FEW, Trait.UNTESTED, Trait.SLIPS):
        return "To settle it on more items", fresh()
    own = [p.name for p in (*family.probes, *family.named_probes) if p.name in results.probes]
    closer = fresh(probes=",".join(probes_named(main, own)) or None)
    return "To look closer at that, on more and new items", closer


def _mended(
    asker: Asker, command: str, items: dict[str, Any], open_parts: Collection[str]
) -> Step | None:
    """The same run with what it lacked, if replies or their answers are lacking.

    In ``open_parts`` the task reads the replies itself, so a pattern changes nothing.
    """
    model, faults = asker.result, asker.result.faults or {}
    is_incomplete = any(each.finding == Trait.INCOMPLETE for each in model.findings)
    if not ((silent := most_silent(model)) or is_incomplete):
        return None
    wanted = LACKING if is_incomplete else {CUT_OFF}
    if not (fault := max(sorted(wanted & faults.keys()), key=faults.__getitem__, default=None)):
        pattern = "" if silent and silent[0] in open_parts else " or --answer-pattern"
        advice = f"Read its replies on the page; another --prompt{pattern} may help"
        return (advice, None) if model.prompt or asker.is_file or not asker.model else None
    if fault in (CUT_OFF, NO_ROOM) and not asker.is_file:
        if roomier := asker.with_longer_replies():
            return "To give it room for longer replies", roomier.again(command, **items)
        return "Raise the server's context, then ask again with a high --max-new-tokens", None
    if fault == TOO_LONG and command == "evaluate" and not (items or asker.is_file):
        return "To ask shorter items", asker.command(command, suite="screen")
    warned = (w for w in model.warnings or () if w.startswith(f"{faults[fault]:,} of "))
    remedy = next(warned, FAULT_WARNINGS[fault]).rstrip(".").partition("; ")[2]
    return capitalised(remedy) or "Run it again", asker.again(command, **items)


def after_profile(results: ProfileResults, asker: Asker) -> Step:
    usual = {"budget": DEFAULT_BUDGET, "seed": DEFAULT_SEED}
    items = {k: v for k, was in usual.items() if (v := results.settings.get(k, was)) != was}
    model, about = results.models[asker.name], results.abilities
    if step := _mended(asker, "profile", items, [n for n in about if not about[n].in_score]):
        return step
    scores, budget = model.abilities, items.get("budget", DEFAULT_BUDGET)
    able = [name for name, each in scores.items() if each.is_above_chance]
    unsure = by_standing(results, model).get(Standing.UNSURE, ())
    if not model.weakest and 3 * len(unsure) > len(scores) and budget <= 3 * DEFAULT_BUDGET:
        more = asker.command("profile", **items | {"budget": 3 * budget})
        return "To settle more, with more questions", more
    if not able and asker.answers_at_once:
        return _FIRST, asker.reasoning_first().command("profile", **items)
    if not able and model.reach:
        return _EASIER, asker.command("evaluate", suite="screen", probes="original")
    is_at_ceiling = model.reach and model.reach.at_ceiling and model.too_long_from is None
    if not model.weakest and len(able) == len(scores) and is_at_ceiling:
        harder = asker.command("evaluate", distance=f"{FARTHEST - 4}-{FARTHEST}")
        return "To try the hardest questions under other names, orders and wordings", harder
    lowest = min(scores, key=lambda name: (scores[name].score - 1) / (1 - about[name].chance))
    closer = keywords_in(about[name := model.weakest or lowest].closer)
    if not about[name].in_score and asker.options.get("prompt") not in (None, STEP_BY_STEP):
        closer["prompt"] = DIRECT  # as in the profile: examples and templates ask for Yes or No
    what = "that" if model.weakest else f"its lowest ability ({name})"
    return f"To look closer at {what}", asker.command("evaluate", **closer)
