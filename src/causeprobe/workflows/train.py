"""``train``: fine-tune an encoder by one of the methods, and save it as a model folder."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from math import isfinite
from pathlib import Path
from typing import Any

from causeprobe.atomic import make_folder, replacing_files_in
from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.benchmark.items import Item, by_premise, fingerprint
from causeprobe.errors import InputError
from causeprobe.models.card import CARD_FILE, Card
from causeprobe.seeds import DEFAULT_SEED, digest, stream
from causeprobe.tasks import Task
from causeprobe.training.methods import recipe_for
from causeprobe.training.recipe import DEFAULT_ENCODER, Recipe
from causeprobe.version import __version__
from causeprobe.workflows.data import Data, Request, examples, sample, training_data

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trained:
    folder: Path
    card: Card


def train(
    method: str,
    out: str | Path | None = None,
    *,
    data: str | Path | None = None,
    test: str | Path | None = None,
    task: str | None = None,
    encoder: str | Path = DEFAULT_ENCODER,
    seed: int = DEFAULT_SEED,
    exact: bool = False,
    size: int | None = None,
    epochs: int | None = None,
    learning_rate: float | None = None,
    options: ReadOptions | None = None,
) -> Trained:
    """Train by ``method`` and write the folder ``out`` (by default ``runs/METHOD``).

    The groups of the file ``test`` are kept out of training. ``size``, ``epochs`` and
    ``learning_rate`` replace the method's own settings.
    """
    overrides = {"train_size": size, "epochs": epochs, "learning_rate": learning_rate}
    changes: dict[str, Any] = {key: value for key, value in overrides.items() if value is not None}
    if not all(value > 0 and isfinite(value) for value in changes.values()):
        raise InputError("--size, --epochs and --learning-rate must be above 0.")
    if epochs is not None:
        changes["extra_epochs"] = 0
    recipe_for(method, Task.ENTAILMENT, exact=exact)
    folder = Path(out or Path("runs", method))
    request = Request(data, test, task, seed, options)
    request.check()
    prepare_folder(folder)
    check_encoder(encoder)
    loaded = training_data(request, with_test=False)
    recipe = recipe_for(method, loaded.task, exact=exact)
    recipe = replace(recipe, encoder=str(encoder), seed=seed, **changes)
    return train_stage(method, recipe, loaded, folder, reuse=False)


def check_encoder(encoder: str | Path) -> None:
    """Fetch the encoder now, so that a failure comes before any long work."""
    from causeprobe.models.encoder import EncoderModel

    EncoderModel.load(encoder, Task.ENTAILMENT, "stock")


def prepare_folder(folder: Path) -> None:
    if (folder / "config.json").exists() and not (folder / CARD_FILE).exists():
        raise InputError(
            f"{folder} holds a model that causeprobe did not train; choose another --out."
        )
    make_folder(folder)


def train_stage(method: str, recipe: Recipe, data: Data, folder: Path, *, reuse: bool) -> Trained:
    """With ``reuse``, a folder made from the same weights, items and settings is kept."""
    from causeprobe.training.loop import fit, start_model

    train_items, dev_items = (
        (_by_premises if recipe.whole_premises else sample)(items, size, recipe.seed)
        for items, size in ((data.train, recipe.train_size), (data.dev, recipe.dev_size))
    )
    model = start_model(recipe, data.task)
    hashes = {"train_hash": fingerprint(train_items), "dev_hash": fingerprint(dev_items)}
    key = digest([__version__, method, recipe, data.task, model.fingerprint(), *hashes.values()])
    if reuse and (card := _finished(folder, key)):
        log.info("Reusing %s, which was trained with these settings.", folder)
        return Trained(folder, card)

    groups = sorted({str(item.group) for item in train_items})
    log.info(
        "Training %s on %s items of %s groups", method, f"{len(train_items):,}", f"{len(groups):,}"
    )
    history = fit(
        model, recipe, data.task, *(examples(i, data.task) for i in (train_items, dev_items))
    )
    score = history.validations[history.kept_epoch - 1].score
    if recipe.target and score < recipe.target:
        log.warning(
            "%s reached a validation score of %.3f, short of its target of %.2f; give it more "
            "data or epochs.",
            *(method, score, recipe.target),
        )
    record = {
        "version": __version__,
        "source": data.train_source,
        "items": len(train_items),
        "groups": len(groups),
        **hashes,
        "dev_majority": max(Counter(i.target(data.task) for i in dev_items).values())
        / len(dev_items),
        "weights_hash": model.fingerprint(),
        "recipe": asdict(recipe),
        **asdict(history),
    }
    card = Card(method, data.task, recipe.layout, key, record, groups)
    with replacing_files_in(folder, marker=CARD_FILE) as draft:
        model.save(draft)
        card.write(draft)
    return Trained(folder, card)


def _finished(folder: Path, key: str) -> Card | None:
    from causeprobe.models.encoder import EncoderModel

    try:
        card = Card.read(folder)
        stored = EncoderModel.load(folder, card.task, card.layout).fingerprint()
    except InputError:
        return None
    return card if (card.key, card.training.get("weights_hash")) == (key, stored) else None


def _by_premises(items: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    """``size`` items, taken a whole premise at a time."""
    premises = by_premise(items)
    stream(seed, "premises").shuffle(premises)
    return [items[row] for row in sorted([row for rows in premises for row in rows][:size])]
