"""What a reader must know before trusting a run's scores."""

from collections.abc import Iterator
from datetime import timedelta

from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.storage.profile_results import ModelProfile
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.report.summary import listed, number
from causeprobe.report.tables import Number


def sensitivity(model: ModelResult) -> str | None:
    """What the run rules out, where it is said that it found nothing."""
    is_clear = any(found.finding == Trait.HOLDS_UP for found in model.findings)
    if not (is_clear and model.detectable_in and model.detectable_loss):
        return None
    return (
        f"No one change, such as new names, costs it more than {model.detectable_loss:.2f} of "
        "its score."
    )


def how_asked(model: ModelResult | ModelProfile) -> Iterator[str]:
    """A sentence on its samples and one on what its replies cost, where those are known."""
    if samples := model.samples:
        majority = Number(samples.majority, samples.majority_interval)
        yield (
            f"Each text was asked {samples.count} times, and scores are means."
            + f" The commonest answers score {majority}." * (majority.value is not None)
            + f" Two samples agree {number(samples.agreement, '.0%')} of the time."
            * (samples.agreement is not None)
        )
    if usage := model.usage:
        used = f"{usage.prompt_tokens:,} prompt and {usage.completion_tokens:,} completion tokens"
        told = [f"used {used}" if usage.prompt_tokens else "came with no count of tokens"]
        if usage.cost is not None:
            told.append(f"cost {usage.cost:,.{2 if usage.cost >= 1 else 4}f}")
        told += [f"took {timedelta(seconds=round(usage.seconds))}"] if usage.seconds else []
        is_stored = usage.reused and "path" not in (model.asking or {})
        stored = f", {usage.reused:,} of them stored earlier," * bool(is_stored)
        yield f"{usage.requests:,} replies{stored} {listed(told)}."


def warnings(results: Results) -> Iterator[str]:
    yield from (*results.migration_notes, *results.warnings)
    met: dict[str, list[str]] = {}
    for name, model in results.tested.items():
        for probe, scores in model.probes.items():
            if (overlap := scores.training_overlap) and overlap.items:
                items = "test items" if probe == "original" else f"items under {probe}"
                met.setdefault(f"{overlap.items:,} of the {items}", []).append(name)
                break
        yield from (f"{name}: {warning}" for warning in model.warnings or ())
    if met:
        yield " ".join(
            f"{listed(names)} {'were' if names[1:] else 'was'} trained on the groups of {share}."
            for share, names in met.items()
        )
    if unreadable := results.data.unreadable:
        yield f"{unreadable:,} items could not be read, so the task's probes left them alone."
