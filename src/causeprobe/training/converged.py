"""``converged``: the same encoder, trained until it has learned whatever it is going to."""

from dataclasses import replace

from causeprobe.tasks import Task
from causeprobe.training.recipe import Recipe

_ENTAILMENT = Recipe(
    layout="packed",
    learning_rate=7e-4,
    epochs=1,
    batch_size=1,
    train_size=None,
    dev_size=6000,
    whole_premises=True,
    warm_up_and_decay=True,
    dropout=False,
    positive_weight=2.0,
    target=0.75,
    extra_epochs=3,
)


def recipe(task: Task) -> Recipe:
    if task is Task.ENTAILMENT:
        return _ENTAILMENT
    # Pair items share no premises, and their labels leave no room for a fixed target.
    return replace(
        _ENTAILMENT,
        epochs=3,
        batch_size=32,
        train_size=20_000,
        dev_size=2000,
        positive_weight=1.0,
        target=None,
        extra_epochs=0,
    )
