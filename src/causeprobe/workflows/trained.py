"""Judge a model folder written by ``train``."""

import json
import logging
from dataclasses import asdict
from pathlib import Path

from causeprobe.atomic import write_text
from causeprobe.models.base import Prediction
from causeprobe.models.card import Card
from causeprobe.seeds import digest
from causeprobe.version import __version__
from causeprobe.workflows.bench import Bench, Judged

log = logging.getLogger(__name__)


def judge_folder(bench: Bench, folder: Path, name: str | None, cache: Path | None = None) -> Judged:
    """Judge a trained model. ``cache`` keeps its predictions for the same weights and texts."""
    from causeprobe.models.encoder import EncoderModel

    card = Card.read(folder)
    name = name or card.method
    model = EncoderModel.load(folder, card.task, card.layout, whole=True)
    key = digest([__version__, model.fingerprint(), *bench.texts])
    if cache and (chances := _cached(cache, key)):
        log.info("Reusing the predictions of %s.", name)
    else:
        log.info("Asking %s about %s texts", name, f"{len(bench.texts):,}")
        chances = [list(p.probabilities or ()) for p in model.predict(bench.texts)]
        if cache:
            write_text(cache, json.dumps({"key": key, "probabilities": chances}))
    judged = bench.judge(name, [Prediction.most_likely(row) for row in chances], card)
    for probe, trial in bench.trials.items():
        layout = model.lay_out([(row.item.premise, row.item.hypothesis) for row in trial.rows])
        judged.record["probes"][probe]["lengths"] = asdict(layout.lengths())
    lengths = judged.record["probes"]["original"]["lengths"]
    if lengths["hypothesis_cut"]:
        log.warning(
            "%s reads 512 tokens: %d of %d test items lose part or all of their hypothesis.",
            *(name, lengths["hypothesis_cut"], lengths["items"]),
        )
    return judged


def _cached(path: Path, key: str) -> list[list[float]] | None:
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        chances: list[list[float]] = stored["probabilities"]
        return chances if stored["key"] == key else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
