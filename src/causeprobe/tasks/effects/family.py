"""The effects family."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from types import MappingProxyType
from typing import Self

from causeprobe.core.checks import Check
from causeprobe.core.errors import InputError
from causeprobe.core.family import TaskFamily
from causeprobe.core.generator import ItemGenerator, Splits
from causeprobe.core.items import Item
from causeprobe.core.offers import lone_capitals
from causeprobe.core.probes import Probe
from causeprobe.core.prompts import Shot
from causeprobe.core.seeds import DEFAULT_SEED, stream
from causeprobe.core.spec import Spec, Suite
from causeprobe.core.splits import Split, split_of
from causeprobe.core.task import Task
from causeprobe.data.suites import Natural
from causeprobe.tasks.effects import locating
from causeprobe.tasks.effects.abilities import ABILITIES
from causeprobe.tasks.effects.baselines import BASELINES
from causeprobe.tasks.effects.cladder import reading as cladder
from causeprobe.tasks.effects.cladder.formats import FORMATS
from causeprobe.tasks.effects.glossary import GLOSSARY
from causeprobe.tasks.effects.graphs import is_group_name
from causeprobe.tasks.effects.language.parser import is_own
from causeprobe.tasks.effects.language.writing import USUAL, EffectsStyle
from causeprobe.tasks.effects.probes import PROBES
from causeprobe.tasks.effects.problem import QueryType
from causeprobe.tasks.effects.prompts import DEFINITIONS, FIRST_DEFINITIONS, METHODS
from causeprobe.tasks.effects.reading import facts_of, read
from causeprobe.tasks.effects.solution import explain, solve
from causeprobe.tasks.effects.solver.solving import derive
from causeprobe.tasks.effects.twins import SCALING_VARIABLES, VARIABLES, EffectsTwins

CORRELATION_AS_CAUSATION = "reads correlation as causation"

_ITEMS_TRIED = 20
_BASELINE_POOL = 2_000
_SHOT_POOL = 200
_SHOTS = (  # a type, a label, and whether the plain association gives it
    (QueryType.ATE, 0, False),
    (QueryType.CORRELATION, 1, None),
    (QueryType.ETT, 0, True),
    (QueryType.COUNTERFACTUAL, 1, False),
    (QueryType.ATE, 1, True),
    (QueryType.ADJUSTMENT, 0, None),
)


class _Generator(ItemGenerator):
    """Draws each split from its own groups."""

    family: "Effects"
    variables = VARIABLES
    scaling_variables = SCALING_VARIABLES
    options = ("balance",)  # which it always is
    suites = MappingProxyType({"corr2cause": Natural})
    first_with_twins = 3

    def items_of(self, split: Split, spec: Spec, avoid: Collection[str] = ()) -> list[Item]:
        from causeprobe.tasks.effects.generation.items import generate  # it needs numpy

        style = self.family.style
        return list(generate(spec, style, lambda g: split_of(g) is split and g not in avoid))

    def training_items(self, spec: Spec) -> list[Item]:
        return self.items_of(Split.TRAIN, spec)

    def test_items(self, spec: Spec, avoid: Collection[str] = ()) -> list[Item]:
        return self.items_of(Split.TEST, spec, avoid)

    def suite_pool(self, suite: Suite, spec: Spec, avoid: Collection[str] = ()) -> list[Item]:
        """Labels are equal already, so only the choice of short texts needs spare items."""
        spare = 2 if suite is Suite.SCREEN else 1
        return self.test_items(replace(spec, size=spare * (spec.size or 0)), avoid)

    def baseline_splits(self, spec: Spec, test: Sequence[Item]) -> Splits:
        return self.splits(replace(spec, size=_BASELINE_POOL))


class Effects(TaskFamily):
    task = Task("effects", headline="accuracy")
    definitions = DEFINITIONS
    evidence = "graph"
    glossary = GLOSSARY
    probes: Sequence[Probe] = PROBES
    baselines = BASELINES
    sighted_baselines = ("baseline:no-arithmetic",)
    facts = staticmethod(facts_of)
    solve = staticmethod(solve)
    explain = staticmethod(explain)
    role_of = staticmethod(locating.role_of)
    prompts = METHODS
    item_generator = _Generator
    row_formats = FORMATS
    terms = re.compile(
        r"caus|[ae]ffect|influenc|probab|likel|chance|adjust|control|would|\bPr? ?\(|[%=→←↔]|->|<-",
        re.IGNORECASE,
    )
    twins = EffectsTwins()
    abilities = ABILITIES
    style = USUAL

    def in_test_set(self, test_set: int | None) -> Self:
        """Before the twins, prompts left the natural effects undefined, and had no brackets."""
        family = super().in_test_set(test_set)
        is_first = family.test_set < _Generator.first_with_twins
        family.style = EffectsStyle(brackets=False) if is_first else USUAL
        family.definitions = FIRST_DEFINITIONS if is_first else DEFINITIONS
        family.probes = [replace(probe, style=family.style) for probe in PROBES]
        return family

    def generate(self, spec: Spec) -> Iterator[Item]:
        from causeprobe.tasks.effects.generation.items import generate  # it needs numpy

        return generate(spec, self.style)

    def recognises(self, items: Sequence[Item]) -> bool:
        return any(cladder.is_cladder(i) or is_own(i.text) for i in islice(items, _ITEMS_TRIED))

    def is_own_group(self, group: str | None) -> bool:
        return is_group_name(group) or cladder.is_story_group(group)

    def variable_names(self, item: Item) -> Collection[str]:
        try:
            return read(item).problem.graph.names
        except InputError:
            return lone_capitals(item)

    def caveats(self, item: Item) -> Sequence[str]:
        problem = read(item).problem
        assumed = derive(problem).caveat if problem.graph.hidden else ""
        return [
            *filter(None, [assumed]),
            *(cladder.caveats(item) if cladder.is_cladder(item) else ()),
        ]

    def rationale(self, item: Item) -> str | None:
        """None unless the solver's steps end in the item's label."""
        try:
            solution = self.explain(item)
        except InputError:
            return None
        is_confirmed = solution.label is not None and item.label in (None, solution.label)
        return " ".join(solution.explanation) if is_confirmed else None

    def shots(self, avoid: Collection[str]) -> Sequence[Shot]:
        """The shortest of each kind. Half say yes, and the association misleads in some."""
        spec = Spec((4, 5), _SHOT_POOL, stream(DEFAULT_SEED, "shots").getrandbits(32))
        pool = sorted(
            _Generator(self).items_of(Split.TRAIN, spec, avoid), key=lambda item: len(item.text)
        )
        shots = []
        for kind, label, is_naive in _SHOTS:
            for item in pool:
                if (item.template, item.label) == (kind, label) and (
                    is_naive in (None, facts_of(item).association == label)
                ):
                    shots.append(Shot(item.text, self.rationale(item) or "", label))
                    break
        return shots

    def checks(self) -> Sequence[Check]:
        from causeprobe.tasks.effects.checks import follows_association  # it needs numpy

        return [Check(CORRELATION_AS_CAUSATION, follows_association)]
