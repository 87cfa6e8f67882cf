"""Learning to find names and to read sentences. It depends on no item, so it is done once.

The result is kept in the user's Hugging Face cache, under a key of all that determines it.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

import torch
from filelock import FileLock
from huggingface_hub import cached_assets_path
from torch import Tensor, nn

from causeprobe.backends.hf.batches import longest_first
from causeprobe.core.forks import release_memory
from causeprobe.core.progress import progress
from causeprobe.core.seeds import digest, stream
from causeprobe.studies.checkpoint import TrainingCheckpoint
from causeprobe.studies.determinism import repeatable
from causeprobe.studies.encoders.encoder import EncoderModel
from causeprobe.studies.glosses import GlossSource
from causeprobe.studies.methods.structured.reader import Lesson, lessons
from causeprobe.studies.methods.structured.refiner import from_bytes, in_bytes
from causeprobe.studies.optimizers import Muon
from causeprobe.studies.recipe import Recipe
from causeprobe.studies.supervision.supervisor import Supervision
from causeprobe.version import __version__

log = logging.getLogger(__name__)

_NEW_SENTENCES, _SENTENCES, _PREMISES = 12, 32, 3  # for each step
_NAMING_STEPS = 0.64  # for each step of reading
_MANY_MENTIONS = 8
_COMMON_TOKENS = 20_000
_TOKENS_PER_PASS = 1024
_RATE = 4e-3
_LEARNERS = ("names", "refiner", "reader")
_SOURCES = ("pretraining.py", "masking.py", *(f"{name}.py" for name in _LEARNERS))


def learn_to_read(model: EncoderModel, recipe: Recipe) -> None:
    """Train the modules that read, or load what they learned before. The encoder stays as it is."""
    network, glossary = model.network, Supervision.glossary(model.words(_COMMON_TOKENS))
    learners = nn.ModuleList(network.added[name] for name in _LEARNERS)
    code = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in _SOURCES)
    # The name stands for the table of words, which hashing would bring into memory.
    layers = (m for name, m in network.encoder.base_model.named_children() if name != "embeddings")
    start = recipe.encoder, model.fingerprint(nn.ModuleList([*layers, learners]))
    settings = (__version__, torch.__version__, network.device.type, recipe.reading_steps)
    key = digest([*settings, recipe.seed, start, glossary.fingerprint(), *code])
    with _cached(key) as stored, repeatable(network.device):
        if stored.restore(learners, []):
            log.info("Reusing the reader in %s.", stored.path)
            return
        network.eval()
        _learn_sentences(model, glossary, recipe.reading_steps, stream(recipe.seed, "sentences"))
        _learn_names(model, glossary, recipe.reading_steps, stream(recipe.seed, "names"))
        stored.save(learners, [], recipe.reading_steps)


@contextmanager
def _cached(key: str) -> Iterator[TrainingCheckpoint]:
    """The key's file, once no other run is writing it. A cache that is read-only is not used."""
    with ExitStack() as stack:
        try:
            folder = cached_assets_path("causeprobe", "readers")
            stack.enter_context(FileLock(folder / f"{key}.lock"))
        except OSError:
            folder = Path(stack.enter_context(TemporaryDirectory()))
        yield TrainingCheckpoint(folder / f"{key}.safetensors", key)


def _learn_sentences(model: EncoderModel, glossary: GlossSource, steps: int, rng: Random) -> None:
    refiner, reader = model.network.added["refiner"], model.network.added["reader"]
    drawn: list[Lesson] = []
    while len(drawn) < _NEW_SENTENCES * steps:
        drawn += lessons(model.tokenizer, glossary.sentences(rng))
    batches, width = _batches(drawn, rng), len(refiner.mean)

    def features(tokens: tuple[int, ...]) -> Tensor:
        file.seek(starts[tokens])
        stored = torch.empty(len(tokens), width, dtype=torch.int8)
        file.readinto(stored.numpy().data)
        return stored

    def loss() -> Tensor:
        batch = next(batches)
        own = [features(each.sentence.tokens) for each in batch]
        states = refiner(from_bytes(torch.cat(own).to(refiner.mean.device)), list(map(len, own)))
        found: Tensor = reader.loss(states, batch)
        return found

    with TemporaryFile() as file:  # in memory they would take some 400 MB
        starts = _encode(model, list(dict.fromkeys(each.sentence.tokens for each in drawn)), file)
        release_memory()
        _fit(nn.ModuleList([refiner, reader]), loss, steps, rng, "Learning to read")


def _encode(
    model: EncoderModel, texts: list[tuple[int, ...]], file: IO[bytes]
) -> dict[tuple[int, ...], int]:
    """Write the texts' features to ``file``, and give where each one's start."""
    refiner, starts = model.network.added["refiner"], {}
    refiner.calibrate(model.network, texts[:200])
    release_memory()
    for places in progress(longest_first(list(map(len, texts)), _TOKENS_PER_PASS), "Encoding"):
        batch = [texts[at] for at in places]
        stored = in_bytes(refiner.features(model.network, batch)).cpu()
        for text, own in zip(batch, stored.split(list(map(len, batch))), strict=True):
            starts[text] = file.tell()
            file.write(own.numpy().tobytes())
    return starts


def _batches(drawn: list[Lesson], rng: Random) -> Iterator[list[Lesson]]:
    """Endless. A batch costs the square of its most mentions, so long lists stay together."""
    while True:
        order = rng.sample(drawn, len(drawn))
        order.sort(key=lambda each: len(each.sentence.mentions) > _MANY_MENTIONS)
        batches = [order[at : at + _SENTENCES] for at in range(0, len(order), _SENTENCES)]
        yield from rng.sample(batches, len(batches))


def _learn_names(model: EncoderModel, glossary: GlossSource, steps: int, rng: Random) -> None:
    tagger, tokenise = model.network.added["names"], model.layout(model.tokenizer, []).tokenised
    table = model.network.encoder.get_input_embeddings().weight

    def loss() -> Tensor:
        premises = [glossary.premise(rng) for _ in range(_PREMISES)]
        found: Tensor = tagger.loss(premises, table, tokenise, rng)
        return found

    _fit(tagger, loss, round(_NAMING_STEPS * steps), rng, "Learning to find names")


def _fit(module: nn.Module, loss: Callable[[], Tensor], steps: int, rng: Random, name: str) -> None:
    """Muon for the large matrices and AdamW for the rest, at a rate that rises, holds and falls."""
    torch.manual_seed(rng.getrandbits(63))
    weights = list(module.train().parameters())
    large = {weight for weight in weights if weight.ndim == 2 and min(weight.shape) >= 64}
    optimizers = (
        Muon([{"params": [weight for weight in weights if weight in large]}], torch.float32),
        torch.optim.AdamW([w for w in weights if w not in large], weight_decay=0.0, fused=True),
    )
    for step in progress(range(steps), name):
        loss().backward()
        nn.utils.clip_grad_norm_(weights, 1.0)
        done = (step + 1) / steps
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = _RATE * min(20 * done, 1, 1.5 * (1 - done) + 0.01)
            optimizer.step()
            optimizer.zero_grad()
    module.eval()
