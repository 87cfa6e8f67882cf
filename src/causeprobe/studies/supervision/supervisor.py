"""What training methods may learn from items whose premises state (in)dependences."""

from collections.abc import Sequence
from random import Random

from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Item
from causeprobe.studies.supervision.augmentation import vary
from causeprobe.studies.supervision.glossary import BankGlossary
from causeprobe.studies.supervision.signals import Changes
from causeprobe.studies.supervision.steps import line_places
from causeprobe.tasks.entailment.family import PremiseFamily
from causeprobe.tasks.entailment.rationales import evidence_sentence, needed_statements
from causeprobe.tasks.entailment.solving import read


class Supervision:
    """Wherever a method takes ``items``, they share their premise."""

    glossary = staticmethod(BankGlossary)
    evidence_sentence = staticmethod(evidence_sentence)

    def vary(self, items: Sequence[Item], changes: Changes, rng: Random) -> list[Item]:
        """Counterfactual items with exact labels."""
        return [row.item for row in vary(items, changes, rng)]

    def needed_sentences(self, item: Item) -> dict[int, bool] | None:
        """Whether the solver uses each statement, by its place in ``sentences_of`` the premise."""
        if not ((problem := read(item)) and (needed := needed_statements(problem))):
            return None
        return {place: line in needed for line, place in enumerate(line_places(problem.passage))}


def supervision_for(family: TaskFamily) -> Supervision | None:
    """None for a family that offers its labels alone."""
    return Supervision() if isinstance(family, PremiseFamily) else None
