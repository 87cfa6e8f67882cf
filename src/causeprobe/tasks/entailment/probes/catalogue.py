"""The probes by name."""

from dataclasses import replace
from functools import partial
from typing import Any

from causeprobe.core.errors import InputError
from causeprobe.core.items import Facts
from causeprobe.core.probes import Probe, ProbeKind
from causeprobe.evaluation.findings import Trait
from causeprobe.tasks.entailment.probes import controls, invariant, sensitive
from causeprobe.tasks.entailment.probes.base import PremiseProbe
from causeprobe.tasks.entailment.probes.findings import DIRECTION
from causeprobe.tasks.entailment.probes.voiced import voiced
from causeprobe.tasks.entailment.solving import alphabetical


class _Swap(PremiseProbe):
    def bears_on(self, facts: Facts | None) -> bool:
        return alphabetical(facts) is not None


class _Rename(PremiseProbe):
    def with_option(self, option: str, value: Any) -> Probe | None:
        """``shift`` makes it a Caesar shift."""
        if option != "shift":
            return None
        if value % 26 == 0:
            raise InputError(f"A shift of {value} changes no name; give a --shift from 1 to 25.")
        shifted = partial(invariant.rename, shift=value)
        return replace(self, function=shifted, summary=f"the alphabet shifted by {value}")


_invariant = partial(PremiseProbe, kind=ProbeKind.INVARIANT, finding=Trait.NAMES)
_control = partial(PremiseProbe, kind=ProbeKind.CONTROL)
_SWAPPED = "the queried pair exchanged in the premise"
_EDITED = "the premise of a DAG one edge away"

PROBES: dict[str, Probe] = {
    probe.name: probe
    for probe in (
        _Rename(
            "rename",
            invariant.rename,
            summary="the alphabet mirrored",
            finding=Trait.NAMES,
            aliases=("var-rename",),
        ),
        _invariant("words", invariant.words, summary="words as names"),
        _invariant("permute", invariant.permute, summary="the names permuted"),
        _invariant(
            "reorder",
            invariant.reorder,
            summary="the statements shuffled",
            finding=Trait.SENTENCE_ORDER,
        ),
        _invariant(
            "paraphrase", voiced, summary="other voices, far from training", finding=Trait.WORDING
        ),
        _Swap("swap", sensitive.swap, ProbeKind.SENSITIVE, _SWAPPED, DIRECTION),
        PremiseProbe("edit", sensitive.edit, ProbeKind.SENSITIVE, _EDITED, Trait.EVIDENCE),
        _control(
            "swap-keep-label",
            sensitive.swap,
            summary="as swap, with the old label",
            aliases=("backdoor-swap",),
        ),
        _control(
            "shuffled-triples",
            controls.shuffled_triples,
            summary="variables moved between statements",
        ),
        _control("negated-premise", controls.negated_premise, summary="some statements negated"),
        _control("no-premise", controls.no_premise, summary="the statements dropped"),
    )
}
_IN_OLDER_SETS = {
    1: {
        "paraphrase": replace(
            PROBES["paraphrase"],
            function=invariant.paraphrase,
            summary="wordings unseen in training",
        ),
        "edit": replace(
            PROBES["edit"], function=partial(sensitive.edit, choose=sensitive.first_of, anew=True)
        ),
    },
    2: {"edit": replace(PROBES["edit"], function=partial(sensitive.edit, anew=True))},
}


def probes_in(test_set: int) -> dict[str, Probe]:
    return PROBES | _IN_OLDER_SETS.get(test_set, {})
