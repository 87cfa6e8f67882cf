"""Judge a model folder written by ``train``."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causeprobe.atomic import write_text
from causeprobe.models.base import Prediction
from causeprobe.models.card import Card
from causeprobe.seeds import digest
from causeprobe.text import split_text
from causeprobe.version import __version__
from causeprobe.workflows.bench import Bench, Judged
from causeprobe.workflows.selected import selection_record
from causeprobe.workflows.sentences import SENTENCES_FILE, Sentences, leaking, parts_of

if TYPE_CHECKING:
    from causeprobe.models.encoder import EncoderModel

log = logging.getLogger(__name__)

CACHE_FOLDER = "cache"


def judge_folder(
    bench: Bench, folder: Path, name: str | None, out: Path, base_url: str | None = None
) -> Judged:
    """Judge a trained model. The run's folder ``out`` keeps its predictions for a rerun.

    ``base_url`` serves a ``rationale`` model's writer. A model folder may be a stranger's, so it
    never says where requests go.
    """
    from causeprobe.models.encoder import EncoderModel
    from causeprobe.models.layouts.selective import Selective

    card = Card.read(folder)
    name = name or card.method
    model = EncoderModel.load(folder, card.task, card.layout, trained=True)
    if card.reads_sentences:
        store = out / CACHE_FOLDER / SENTENCES_FILE
        writer = Sentences(store, card.training.get("writer"), base_url)
        parts = parts_of(writer.for_testing(bench.texts))
    else:
        parts = list(map(split_text, bench.texts))
    judged = bench.judge(name, _predictions(model, parts, name, out), card)

    read = dict(zip(bench.texts, parts, strict=True))
    for probe, trial in bench.trials.items():
        items = [row.item for row in trial.rows]
        layout = model.lay_out([read[item.text] for item in items])
        judged.record["probes"][probe]["lengths"] = asdict(lengths := layout.lengths())
        if probe != "original":
            continue
        if lengths.hypothesis_cut:
            log.warning(
                "%s reads 512 tokens: %d of %d test items lose part or all of their hypothesis.",
                *(name, lengths.hypothesis_cut, lengths.items),
            )
        if isinstance(layout, Selective) and (
            record := selection_record(
                items, layout.selections(model.network), judged.predictions[probe]
            )
        ):
            judged.record["selection"] = record
    if card.reads_sentences:
        judged.record["leak"] = _leak(bench, model, f"{name} with the label stated", out)
    return judged


def _leak(bench: Bench, model: "EncoderModel", name: str, out: Path) -> dict[str, dict[str, Any]]:
    predictions = _predictions(model, parts_of(leaking(bench.texts)), name, out)
    probes = bench.judge(name, predictions).record["probes"]
    return {probe: {key: probes[probe][key] for key in ("accuracy", "f1")} for probe in probes}


def _predictions(
    model: "EncoderModel", parts: Sequence[tuple[str, str]], name: str, out: Path
) -> list[Prediction]:
    """Stored ones are used only for the same version, weights and texts."""
    path = out / CACHE_FOLDER / f"{digest([name])[:16]}.json"
    key = digest([__version__, model.fingerprint(), *(text for pair in parts for text in pair)])
    if chances := _stored(path, key):
        log.info("Reusing the predictions of %s.", name)
    else:
        log.info("Asking %s about %s texts", name, f"{len(parts):,}")
        chances = [p.probabilities for p in model.predictions(model.lay_out(parts))]
        write_text(path, json.dumps({"key": key, "probabilities": chances}))
    return [Prediction.most_likely(row) if row else Prediction(None) for row in chances]


def _stored(path: Path, key: str) -> list[Sequence[float] | None] | None:
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        chances: list[Sequence[float] | None] = stored["probabilities"]
        return chances if stored["key"] == key else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
