"""The settings of ``structured``.

First the glossary teaches the model to find names and to read sentences. Then premises that the
solver has labelled, and the items, teach it to reason.
"""

from dataclasses import replace

from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Teaching
from causeprobe.studies.method import TrainingMethod, has_supervision
from causeprobe.studies.methods.structured.layout import Structured
from causeprobe.studies.methods.structured.practice import Practice, PracticeSet
from causeprobe.studies.methods.structured.pretraining import learn_to_read
from causeprobe.studies.methods.structured.released import DeclaredNames, FixedDepth
from causeprobe.studies.recipe import Recipe

_RECIPE = Recipe(
    encoder="cross-encoder/nli-deberta-v3-xsmall",
    layers=6,
    learning_rate=6e-3,
    reading_steps=2500,
    epochs=2,
    epoch_steps=1200,
    epoch_size=4800,
    per_premise=24,
    batch_size=8,
    train_size=None,
    dev_size=8000,
    penalty=0.1,
    weight_decay=0.0,
    warm_up_and_decay=True,
    dropout=False,
    frozen_words=True,
    muon="update",
    like_lengths=False,
    bf16=True,
)


def recipe(family: TaskFamily) -> Recipe:
    if not Teaching(family).shares_premises:
        return replace(
            _RECIPE, epochs=1, epoch_steps=None, epoch_size=None, batch_size=16, dev_size=1000
        )
    return _RECIPE


METHOD = TrainingMethod(
    "Sentences with the names masked feed one update of pairs, run until nothing changes.",
    recipe,
    Structured,
    PracticeSet,
    Practice,
    learns_from="a glossary of sentences about variables",
    suits=has_supervision,
    pretrain=learn_to_read,
    former_layouts=(DeclaredNames, FixedDepth),
)
