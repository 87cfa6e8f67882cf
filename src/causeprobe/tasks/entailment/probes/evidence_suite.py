"""The ``evidence`` suite: items on which ``hidden`` and ``experiment`` can tell models apart.

Few entailed claims survive hidden causes, and the solver takes those only in small systems. So the
suite draws on all small groups, and gives each type of claim the same mix of fates.
"""

import logging
from collections.abc import Collection
from dataclasses import replace
from itertools import zip_longest
from operator import attrgetter

from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.core.seeds import stream
from causeprobe.core.splits import Split
from causeprobe.data.verdicts import Verdict
from causeprobe.tasks.entailment.generation.matching import by_turns
from causeprobe.tasks.entailment.generation.sampler import GroupSampler
from causeprobe.tasks.entailment.generation.spec import GraphSpec, Order
from causeprobe.tasks.entailment.language.parser import parse_parts
from causeprobe.tasks.entailment.probes.fates import Fate
from causeprobe.tasks.entailment.solver.claims import Claim
from causeprobe.tasks.entailment.solver.fitting import MAX_HIDDEN_VARIABLES, fit
from causeprobe.tasks.entailment.solver.interventions import outcomes
from causeprobe.tasks.entailment.solving import fits_of, hypothesis_of

log = logging.getLogger(__name__)

SIZE = 300
# ``experiment`` proves half of the claims that it could prove, so those come twice.
_MIX = (Fate.KEEPS, Fate.UNDOES, Fate.PROVES, Fate.PROVES, Fate.LEAVES)
_ALL_ITEMS, _ITEMS_PER_GROUP = 100_000, 90
_FALSE_SHARE = 0.25  # of the claims labelled 0, which are plenty and slow to sort


def evidence_suite(spec: GraphSpec, avoid: Collection[str]) -> list[Item]:
    if spec.hidden or spec.experiments:
        raise InputError(
            "The evidence suite is for probes that add hidden causes or an experiment; leave out "
            "--hidden and --experiments, and give --probes hidden,experiment."
        )
    sizes = tuple(size for size in spec.variables if size <= MAX_HIDDEN_VARIABLES)
    cells = _cells(replace(spec, variables=sizes, order=Order.CAUSAL), avoid) if sizes else {}
    queues = {cell: iter(items) for cell, items in cells.items()}
    by_claim = [zip(*(queues.get((c, fate), ()) for fate in _MIX), strict=False) for c in Claim]
    items = [item for turn in zip_longest(*by_claim, fillvalue=()) for mix in turn for item in mix]
    if not items:
        raise InputError(
            f"The evidence suite needs groups of 4 or {MAX_HIDDEN_VARIABLES} variables in which a "
            "claim survives hidden causes; leave out --variables and --trained-on."
        )
    if len(items) < (size := spec.size or SIZE):
        log.warning("Only %d items exist for the evidence suite.", len(items))
    return sorted(items[:size], key=lambda item: (item.num_variables, item.group))


def _cells(spec: GraphSpec, avoid: Collection[str]) -> dict[tuple[Claim, Fate], list[Item]]:
    """The items by their claim and by what a sentence could do to it."""
    rng = stream(spec.seed, "evidence suite")
    cells: dict[tuple[Claim, Fate], list[Item]] = {}
    for split in Split:
        for item in GroupSampler(spec, split, avoid).items(_ALL_ITEMS, _ITEMS_PER_GROUP):
            if item.label or rng.random() < _FALSE_SHARE:
                cells.setdefault(_cell(item), []).append(item)
    return {c: by_turns(rng.sample(its, len(its)), attrgetter("group")) for c, its in cells.items()}


def _cell(item: Item) -> tuple[Claim, Fate]:
    problem = parse_parts(item.premise, item.hypothesis)
    passage, asked = problem.passage, hypothesis_of(problem)
    if item.label:
        survives = fit(replace(passage.premise, hidden=True)).entails(asked)
        return asked.claim, Fate.KEEPS if survives else Fate.UNDOES
    results = outcomes(fits_of(passage), asked) if item.verdict is Verdict.NEUTRAL else {}
    return asked.claim, Fate.PROVES if Verdict.ENTAILMENT in results.values() else Fate.LEAVES
