"""A folder written by ``train``, as a back end."""

import json
import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from causeprobe.backends.api.settings import checked_url
from causeprobe.backends.base import Queries, Responses
from causeprobe.backends.hf.devices import on_device
from causeprobe.backends.hf.processes import is_main_process
from causeprobe.backends.options import BackendOptions
from causeprobe.backends.replies import TOO_LONG
from causeprobe.core.atomic import write_text
from causeprobe.core.errors import InputError, quote
from causeprobe.core.extras import require_torch
from causeprobe.core.predictions import Prediction
from causeprobe.core.registry import family_named
from causeprobe.core.seeds import digest
from causeprobe.core.text import split_text
from causeprobe.evaluation.running.asking import SelfScoring
from causeprobe.evaluation.running.evaluator import Evaluator, ScoredModel
from causeprobe.evaluation.storage.results_file import from_stored
from causeprobe.evaluation.storage.study_results import SelectionScores, UnsureSentences
from causeprobe.studies.card import CARD_FILE, Card
from causeprobe.studies.catalogue import layout_named
from causeprobe.studies.methods.rationale.sentences import (
    SENTENCES_FILE,
    Sentences,
    leaking,
    parts_of,
)
from causeprobe.studies.scoring.doubts import unsure_sentences
from causeprobe.studies.scoring.selected import selection_scores
from causeprobe.studies.supervision.supervisor import supervision_for
from causeprobe.version import __version__

if TYPE_CHECKING:
    from causeprobe.studies.encoders.encoder import EncoderModel
    from causeprobe.studies.encoders.layout import InputLayout

log = logging.getLogger(__name__)

CACHE_FOLDER = "cache"
_Kept = TypeVar("_Kept")


@dataclass
class _Details:
    lengths: dict[str, dict[str, int]]
    selection: SelectionScores | None = None
    unsure: UnsureSentences | None = None
    leak: dict[str, dict[str, float | None]] | None = None


class TrainedBackend(SelfScoring):
    """A trained folder. It may be a stranger's, so it never says where a writer's requests go."""

    def __init__(self, folder: Path, options: BackendOptions) -> None:
        if (folder / "config.json").is_file() and not (folder / CARD_FILE).exists():
            raise InputError(f"causeprobe did not train {folder}; name it as hf:{folder}.")
        if not folder.is_dir():
            raise InputError(
                f"Unknown model {quote(folder)}; give a folder written by `causeprobe train`, "
                "baseline:NAME, hf:NAME, api:NAME, file:PATH or an installed plug-in's PREFIX:NAME."
            )
        require_torch("A trained model")
        self.folder, self.card = folder, Card.read(folder)
        self.name, self.inputs, self.task = self.card.method, (folder,), self.card.task
        self.writer, self.base_url = str(self.card.training.get("writer") or ""), options.base_url
        self.is_shared = self.writer.lower().startswith("hf:")
        is_served = self.writer.lower().startswith("api:")
        self.device = options.device
        options.allow(str(folder), "device", *["base_url"] * is_served)
        if is_served:
            checked_url(self.base_url)
        self.parts: list[tuple[str, str]] = []
        """What the encoder read in place of each text that it was last asked."""
        self._laid_out: InputLayout | None = None

    @cached_property
    def model(self) -> "EncoderModel":
        from causeprobe.studies.encoders.encoder import EncoderModel

        task = family_named(self.card.task).task
        layout = layout_named(self.card.layout)
        with on_device(self.device):
            return EncoderModel.load(self.folder, task, layout, trained=True)

    @cached_property
    def _fingerprint(self) -> str:
        return self.model.fingerprint()

    def _layout(self, parts: Sequence[tuple[str, str]]) -> "InputLayout":
        """The last one is kept, so that answers and doubts come from one reading."""
        if self._laid_out is None or self._laid_out.parts is not parts:
            self._laid_out = self.model.lay_out(parts)
        return self._laid_out

    def _sentences(self, queries: Queries) -> list[str]:
        store, family = queries.folder / CACHE_FOLDER / SENTENCES_FILE, family_named(self.card.task)
        with on_device(self.device):
            return Sentences(self.writer, self.base_url, store).for_testing(family, queries.texts)

    def answer(self, queries: Queries) -> Responses:
        """A text whose hypothesis is cut off counts as too long, as it asks the model nothing."""
        given = self._answered(queries)
        whole = self._layout(self.parts)
        for at in range(len(given)) if whole.lengths().hypothesis_cut else ():
            if whole.subset([at], self.model.network).lengths().hypothesis_cut:
                given[at] = Prediction(None, fault=TOO_LONG)
        return Responses(given)

    def _answered(self, queries: Queries) -> list[Prediction]:
        if self.card.reads_sentences:
            self.parts = parts_of(self._sentences(queries))
            if not is_main_process():  # it has done its share of the writing
                return [Prediction(None)] * len(self.parts)
        else:
            self.parts = list(map(split_text, queries.texts))
        return self._predictions(queries.folder)

    def scored(self, evaluator: Evaluator, folder: Path) -> ScoredModel:
        """The scores, with what the model cut, selected or doubted, and what a label would leak."""
        name, card = self.name, self.card
        scored = evaluator.score(name, self._answered(evaluator.queries(folder)), card.groups)
        rows = (f"{probe} {i.id} {i.label} {i.text}" for probe, i in evaluator.items())
        work_out = partial(self._details, evaluator, scored)
        own = self._kept(_Details, folder, f"details of {name}", rows, work_out)
        if cut := own.lengths["original"]["hypothesis_cut"]:
            log.warning(
                "%s reads 512 tokens: %d of %d test items lose some of their hypothesis.",
                *(name, cut, len(evaluator.data.test)),
            )
        return scored.amended(
            training={"method": card.method, **card.training},
            probes={p: replace(s, lengths=own.lengths[p]) for p, s in scored.result.probes.items()},
            warnings=[card.unlearned] if card.unlearned else None,
            selection=own.selection,
            unsure=own.unsure,
            leak=own.leak,
        )

    def _details(self, evaluator: Evaluator, scored: ScoredModel) -> _Details:
        model, whole, own = self.model, self._layout(self.parts), _Details({})
        places, doubts = {text: n for n, text in enumerate(evaluator.texts)}, {}
        supervision = supervision_for(evaluator.family)
        for probe, probed in evaluator.probed.items():
            items = [row.item for row in probed.rows]
            layout = whole.subset([places[item.text] for item in items], model.network)
            own.lengths[probe], doubts[probe] = asdict(layout.lengths()), layout.doubts()
            if probe == "original" and supervision and (kept := layout.selections(model.network)):
                answers = scored.predictions[probe]
                own.selection = selection_scores(supervision, items, kept, answers)
        if supervision and any(doubts.values()):
            own.unsure = unsure_sentences(doubts, supervision.glossary(()).meanings)
        if self.card.reads_sentences:
            told = model.lay_out(parts_of(leaking(evaluator.family, evaluator.texts)))
            leaked = evaluator.score(self.name, model.predictions(told)).result.probes
            metrics = ("accuracy", "f1", evaluator.task.headline)
            own.leak = {p: {m: each.value(m) for m in metrics} for p, each in leaked.items()}
        return own

    def _predictions(self, out: Path) -> list[Prediction]:
        def ask() -> list[Sequence[float] | None]:
            log.info("Asking %s about %s texts", self.name, f"{len(self.parts):,}")
            return [p.probabilities for p in self.model.predictions(self._layout(self.parts))]

        kind, texts = list[Sequence[float] | None], chain.from_iterable(self.parts)
        chances = self._kept(kind, out, f"predictions of {self.name}", texts, ask)
        return [Prediction.most_likely(row) if row else Prediction(None) for row in chances]

    def _kept(
        self,
        kind: type[_Kept],
        out: Path,
        what: str,
        asked: Iterable[str],
        make: Callable[[], _Kept],
    ) -> _Kept:
        """What ``make`` gives, which ``out`` keeps for the same version, weights and questions."""
        path = out / CACHE_FOLDER / f"{digest([what])[:16]}.json"
        key = digest([__version__, self._fingerprint, *asked])
        with suppress(OSError, ValueError, KeyError, TypeError):
            found = from_stored(kind, json.loads(path.read_text(encoding="utf-8"))[key])
            log.info("Reusing the %s.", what)
            return found
        write_text(path, json.dumps({key: (found := make())}, default=asdict))
        return found
