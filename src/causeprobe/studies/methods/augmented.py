"""``augmented``: training on counterfactual items that are made afresh each epoch.

Whoever renames and rewords a hypothesis knows its two names and its kind of claim, with no solver,
so these are taught too.

With a ``penalty``, which makes it ``privileged``, so is the solver's derivation: the statements
that bear on the two, and the skeleton, colliders, arrows and conclusions that follow. The heads
that read all this off the network's states are thrown away.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from causeprobe.core.predictions import Examples
from causeprobe.studies.encoders.layout import items_of, padded
from causeprobe.studies.encoders.matched import WIDTH, Matched, Matches
from causeprobe.studies.encoders.network import Network
from causeprobe.studies.method import Objective, Step, TrainingMethod, has_supervision
from causeprobe.studies.methods.converged import budget_with
from causeprobe.studies.recipe import Recipe
from causeprobe.studies.supervision.augmentation import vary
from causeprobe.studies.supervision.signals import Changes, Steps
from causeprobe.studies.supervision.steps import steps_for
from causeprobe.studies.training_set import TrainingSet

_MOST_FLAGS = 32
_PLAIN_SHARE = 0.2  # of the epochs
_EVERY_CHANGE = Changes(
    edit=0.25,
    permute=1.0,
    swap=0.3,
    reorder=0.3,
    letters=0.3,
    words=0.3,
    reword=0.55,
    reword_claim=0.85,
)


@dataclass(frozen=True)
class SolvedExamples(Examples):
    steps: Sequence[Steps]


class AugmentedSet(TrainingSet):
    def for_epoch(self, epoch: int) -> SolvedExamples:
        """No edit leads out of the training groups. New wordings come once the task is known."""
        rng, groups = self.rng(epoch), frozenset(str(item.group) for item in self.train)
        changes = replace(_EVERY_CHANGE, groups=groups, vocabulary=self.vocabulary)
        if epoch <= _PLAIN_SHARE * self.recipe.epochs:
            changes = replace(changes, reword=0.0, reword_claim=0.0)
        rows = (row for items in self.draw(self.premises, rng) for row in vary(items, changes, rng))
        steps = [steps_for(row, derived=bool(self.recipe.penalty)) for row in rows]
        plain = Examples.of([row.item for row in steps], self.family.task)
        return SolvedExamples(plain.parts, plain.targets, steps)


class Stepwise(Objective):
    def __init__(self, network: Network, recipe: Recipe) -> None:
        super().__init__(network, recipe)
        self.added = nn.ModuleDict(
            {name: nn.Linear(WIDTH, _MOST_FLAGS) for name in ("claim", "evidence", "facts")}
        )

    def forward(self, step: Step[SolvedExamples, Matched]) -> tuple[Tensor, Tensor]:
        found = step.layout.matches(step.network, step.batch)
        solved = [step.examples.steps[item] for item in items_of(step.batch)]
        risk = self.risk(found.logits, step.targets)
        claims = self._loss("claim", found.claims, np.array([row.claim for row in solved]))
        loss = risk + _mispointing(found, solved, step.layout) + claims.mean()
        if not self.recipe.penalty:
            return loss, risk
        sets = _members([row.evidence for row in solved], found.stated.size(1))
        evidence = self._loss("evidence", found.sentences, sets)[found.stated]
        facts = self._loss("facts", found.pairs, np.array([row.facts for row in solved]))
        return loss + self.recipe.penalty * (evidence.mean() + facts.mean() / 4), risk

    def _loss(self, head: str, states: Tensor, flags: np.ndarray) -> Tensor:
        linear, count = self.added[head], flags.shape[-1]
        logits = linear(states)[..., :count]
        wanted = torch.from_numpy(flags).to(logits)
        return binary_cross_entropy_with_logits(logits, wanted, reduction="none").sum(dim=-1)


def _mispointing(found: Matches, solved: Sequence[Steps], layout: Matched) -> Tensor:
    """The loss for pointing at other words than the two names, any token of which will do."""
    names = [name for row in solved for name in row.names]
    tokens = layout.tokenised(names)
    wanted = padded((tokens[name] or [-1] for name in names), found.words.device)
    is_wanted = (wanted[:, :, None] == found.words).any(dim=1)
    return -((found.pointers.flatten(0, 1) * is_wanted).sum(dim=1) + 1e-6).log().mean()


def _members(masks: Sequence[Sequence[int]], sentences: int) -> np.ndarray:
    """``[item, sentence, set]``, where the empty sentence 0 is in no set."""
    size = sentences // 8 + 1
    packed = b"".join((mask << 1).to_bytes(size, "little") for row in masks for mask in row)
    bits = np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little")
    return bits.reshape(len(masks), -1, 8 * size)[..., :sentences].transpose(0, 2, 1)


METHOD = TrainingMethod(
    "Fine-tuning on items that are renamed, permuted, swapped, edited and reworded afresh.",
    # Under AdamW the matcher's pooled state soon is the same for every item, and learns no more.
    budget_with(learning_rate=1.5e-3, added_rate=4.0, muon="layer|matcher", epochs=5),
    Matched,
    AugmentedSet,
    Stepwise,
    learns_from="counterfactual items",
    suits=has_supervision,
)
