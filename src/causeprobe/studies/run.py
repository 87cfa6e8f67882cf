"""One method trained into one folder: the step that ``train`` and ``study`` share."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from causeprobe.backends.hf.processes import is_main_process
from causeprobe.core.atomic import claimed, replacing_files_in, set_aside
from causeprobe.core.errors import InputError
from causeprobe.core.forks import release_memory
from causeprobe.core.items import Item, by_premise, fingerprint
from causeprobe.core.registry import family_named
from causeprobe.core.seeds import digest, stream
from causeprobe.core.task import Task
from causeprobe.data.dataset import Dataset
from causeprobe.data.sampling import sample
from causeprobe.studies.card import CARD_FILE, Card
from causeprobe.studies.catalogue import layout_named, method_named
from causeprobe.studies.checkpoint import CHECKPOINT_FILE, TrainingCheckpoint
from causeprobe.studies.encoders.encoder import EncoderModel
from causeprobe.studies.encoders.layout import InputLayout
from causeprobe.studies.encoders.truncated import Truncated
from causeprobe.studies.loop import Trainer, start_model
from causeprobe.studies.recipe import Recipe
from causeprobe.studies.tracking import tracking
from causeprobe.studies.training_set import TrainingSet
from causeprobe.version import __version__

log = logging.getLogger(__name__)

_MODEL_FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")


@contextmanager
def model_folder(folder: Path) -> Iterator[None]:
    """Claim ``folder``, unless it holds a model that causeprobe did not train."""
    if not any((folder / name).exists() for name in (CARD_FILE, CHECKPOINT_FILE)):
        for name in filter(lambda name: (folder / name).exists(), _MODEL_FILES):
            raise InputError(
                f"{folder} holds a {name} that causeprobe did not write; choose another --out."
            )
    Card.check_replaceable(folder)
    with claimed(folder) if is_main_process() else nullcontext():
        yield


@dataclass(frozen=True)
class TrainingRun:
    method: str
    recipe: Recipe
    data: Dataset
    folder: Path
    log_with: str | None = None
    examples: Callable[..., TrainingSet] | None = None
    """Takes the place of the method's own, to give it options."""

    def run(self) -> Card:
        """Train, or reuse a folder or checkpoint of the same weights, items and recipe."""
        data, method = self.data, method_named(self.method)
        started = partial(start_model, self.recipe, data.family.task)
        # Hashing brings the whole file of weights into memory, and reading needs few of its words.
        start = started().fingerprint() if self.recipe.reading_steps else None
        model = started()
        recipe = self.recipe.for_width(model.network.width).for_size()
        train_items = _chosen(data.train, recipe.train_size, recipe.seed, model.layout)
        dev_items = _chosen(data.dev, recipe.dev_size, recipe.seed, model.layout)
        make = self.examples or method.examples
        kept = _structures(data, [*data.dev, *data.test])
        examples = make(data.family, train_items, dev_items, recipe, model.words(), held_out=kept)
        outside, dev = examples.outside_texts(), examples.for_validation()
        trainer = Trainer(model, recipe, data.family.task, method.objective)
        hashes = {"train_hash": fingerprint(train_items), "dev_hash": fingerprint(dev_items)}
        settings = (__version__, self.method, recipe, data.family.task, trainer.history.processes)
        key = digest([*settings, start or model.fingerprint(), *hashes.values(), *outside])
        if card := _finished(self.folder, key):
            log.info("Reusing %s, which was trained with these settings.", self.folder)
            (self.folder / CHECKPOINT_FILE).unlink(missing_ok=True)
            return card

        groups = sorted({str(item.group) for item in train_items})
        log.info(
            "Training %s on %s items of %s groups",
            *(self.folder.name, f"{len(train_items):,}", f"{len(groups):,}"),
        )
        release_memory()
        method.pretrain(model, recipe)
        release_memory()
        checkpoint = TrainingCheckpoint(self.folder / CHECKPOINT_FILE, key)
        with tracking(self.log_with, self.folder, asdict(recipe)) as track:
            history = trainer.fit(examples.for_epoch, dev, checkpoint, track)
        if recipe.target and (score := history.validations[-1].score) < recipe.target:
            log.warning(
                "%s reached a validation score of %.3f, short of its target of %.2f; give it more "
                "data or epochs.",
                *(self.method, score, recipe.target),
            )
        record = {
            "version": __version__,
            "summary": method.summary,
            "source": data.train_source,
            "items": len(train_items),
            "groups": len(groups),
            **hashes,
            "dev_majority": max(Counter(dev.targets).values()) / len(dev.targets),
            "writer": examples.writer,
            "parameters": model.parameters(),
            "weights_hash": model.fingerprint(),
            "recipe": asdict(recipe),
            **asdict(history),
        }
        groups = sorted({*groups, *_structures(data, train_items), *examples.other_groups()})
        card = Card(self.method, data.family.name, recipe.layout, key, record, groups)
        if card.unlearned:
            log.warning("%s: %s", self.folder.name, card.unlearned)
        if is_main_process():
            with replacing_files_in(self.folder, marker=CARD_FILE) as draft:
                model.save(draft)
                card.write(draft)
                _keep_earlier(self.folder, key)
            checkpoint.path.unlink()
        return card


def check_encoder(encoder: str | Path) -> None:
    """Fetch the encoder now, so that a failure comes before any long work."""
    EncoderModel.load(encoder, Task("any"), Truncated)


def _structures(data: Dataset, items: list[Item]) -> set[str]:
    """The items' groups as other test sets know them, whatever the user has named them."""
    own = data.family.with_groups(items) if data.has_named_groups else items
    return {str(item.group) for item in own}


def _chosen(
    items: Sequence[Item], size: int | None, seed: int, layout: type[InputLayout]
) -> list[Item]:
    """``size`` items. Layouts that read a premise once take them a whole premise at a time."""
    if size is None or size >= len(items):
        return list(items)
    if not layout.SHARES_PREMISES:
        return sample(items, size, seed)
    premises = by_premise(items)
    stream(seed, "premises").shuffle(premises)
    return [items[row] for row in sorted([row for rows in premises for row in rows][:size])]


def _keep_earlier(folder: Path, key: str) -> None:
    """Move a finished model that was trained otherwise to a subfolder."""
    with suppress(InputError):  # there is none
        if Card.read(folder).key != key:
            weights = (path.name for path in folder.glob("*.safetensors"))
            names = sorted({*_MODEL_FILES, *weights} - {CHECKPOINT_FILE})
            aside = set_aside(folder, [CARD_FILE, *names])
            log.warning("The model in %s was trained otherwise, and is now in %s.", folder, aside)


def _finished(folder: Path, key: str) -> Card | None:
    try:
        if (card := Card.read(folder)).key != key:
            return None
        stored = EncoderModel.load(
            folder, family_named(card.task).task, layout_named(card.layout), trained=True
        ).fingerprint()
    except InputError:
        return None
    return card if card.training.get("weights_hash") == stored else None
