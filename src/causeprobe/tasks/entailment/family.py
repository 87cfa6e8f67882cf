"""The entailment family: its parts, joined."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from types import MappingProxyType
from typing import Self

from causeprobe.core.checks import Check
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Facts, Item
from causeprobe.core.offers import lone_capitals
from causeprobe.core.spec import Spec
from causeprobe.core.task import Task
from causeprobe.graphs.groups import is_group_name
from causeprobe.tasks.entailment import locating, prompts, solution
from causeprobe.tasks.entailment.abilities import ABILITIES
from causeprobe.tasks.entailment.counts import BASELINES
from causeprobe.tasks.entailment.generation import built_in
from causeprobe.tasks.entailment.glossary import GLOSSARY
from causeprobe.tasks.entailment.language.parser import parse_parts
from causeprobe.tasks.entailment.language.wordings import TERMS
from causeprobe.tasks.entailment.probes.catalogue import PROBES, probes_in
from causeprobe.tasks.entailment.probes.evidence import EVIDENCE_PROBES
from causeprobe.tasks.entailment.probes.knowledge import KNOWLEDGE_PROBES
from causeprobe.tasks.entailment.rationales import solver_rationale
from causeprobe.tasks.entailment.solving import (
    alphabetical,
    facts_of,
    first_problem,
    literal_verdict,
)
from causeprobe.tasks.entailment.stages.derivation import PcStages
from causeprobe.tasks.entailment.twins.family import EntailmentTwins


def by_alphabet(facts: Facts) -> int:
    """Answers 0 just where the claimed cause sorts after its effect."""
    return int(alphabetical(facts) is not False)


class PremiseFamily(TaskFamily):
    """What the families share whose premises state (in)dependences."""

    role_of = staticmethod(locating.role_of)
    solve = staticmethod(solution.solve)
    glossary = GLOSSARY

    def facts(self, item: Item) -> Facts:
        return facts_of(parse_parts(item.premise, item.hypothesis))

    def variable_names(self, item: Item) -> Collection[str]:
        problem = first_problem([item])
        return problem.passage.names if problem else lone_capitals(item)

    def explain(self, item: Item) -> solution.Solution:
        return solution.explain(parse_parts(item.premise, item.hypothesis))

    def in_test_set(self, test_set: int | None) -> Self:
        family = super().in_test_set(test_set)
        family.probes = [probes_in(family.test_set)[probe.name] for probe in self.probes]
        return family

    def checks(self) -> Sequence[Check]:
        from causeprobe.tasks.entailment.probes.checks import CHECKS  # numpy would slow down solve

        return CHECKS


class Entailment(PremiseFamily):
    task = Task("entailment", headline="f1", forms=prompts.ANSWER_FORMS, is_nli=True)
    definitions = prompts.DEFINITIONS
    definitions_for = staticmethod(prompts.definitions_for)
    prompt_caveat = staticmethod(prompts.prompt_caveat)
    prompts = prompts.METHODS
    shots = staticmethod(built_in.shots)
    rationale = staticmethod(solver_rationale)
    stages = PcStages()
    twins = EntailmentTwins()
    abilities = ABILITIES
    baselines = BASELINES
    sighted_baselines = tuple(BASELINES)
    probes = tuple(PROBES.values())
    named_probes = (*KNOWLEDGE_PROBES, *EVIDENCE_PROBES)
    item_generator = built_in.EntailmentGenerator
    shares_premises = True
    shortcuts = MappingProxyType({"alphabet": by_alphabet})
    terms = TERMS

    def generate(self, spec: Spec) -> Iterable[Item]:
        return chain.from_iterable(self.item_generator(self).splits(spec).values())

    def recognises(self, items: Sequence[Item]) -> bool:
        problem = first_problem(items)
        return bool(problem and problem.question.hypothesis) and not all(
            i.class_name for i in items
        )

    def is_own_group(self, group: str | None) -> bool:
        return is_group_name(group)

    def is_ambiguous(self, item: Item) -> bool:
        problem = parse_parts(item.premise, item.hypothesis)
        literal = literal_verdict(problem)
        return literal is not None and literal.label != facts_of(problem).label
