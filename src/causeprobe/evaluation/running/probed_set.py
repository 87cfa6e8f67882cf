"""The test items under every probe, and the baselines' scores on them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from causeprobe.baselines.catalogue import baselines_of
from causeprobe.core.episodes import Episode
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Facts, Item
from causeprobe.core.mixed import Mixed, family_for, items_by_family, probe_for, rows_by_family
from causeprobe.core.predictions import BaselineData, Examples, Model, Prediction
from causeprobe.core.probes import ORIGINAL
from causeprobe.core.twins import Pair, pairs_in
from causeprobe.data.dataset import Dataset
from causeprobe.evaluation.probed import ProbedItems
from causeprobe.evaluation.running.episodes import Ask, once_each, play
from causeprobe.evaluation.scoring.scores import Scores
from causeprobe.evaluation.statistics.metrics import NO_ANSWER, Answers
from causeprobe.evaluation.statistics.resampling import Resampler

ByProbe = Mapping[str, Sequence[Prediction]]
"""A model's prediction for each row, under each probe."""


class ProbedSet:
    """The test items of ``data``, as each probe changed them.

    ``texts`` holds each distinct text once, whichever probes wrote it. If the rows pose several
    tasks, ``parts`` has each family's as a set of their own, with their positions in this one.
    """

    def __init__(self, data: Dataset, probed: Mapping[str, ProbedItems], seed: int) -> None:
        self.data, self.probed, self.seed = data, probed, seed
        self.family, self.task = data.family, data.family.task
        self._texts = {name: [row.item.text for row in each.rows] for name, each in probed.items()}
        self._facts = {
            text: row.facts
            for name, each in probed.items()
            for text, row in zip(self._texts[name], each.rows, strict=True)
        }
        self.texts = list(self._facts)
        own = rows_by_family(self.family, data.test) if isinstance(self.family, Mixed) else {}
        self.parts = {self._part(family, rows): rows for family, rows in own.items()}

    def _part(self, family: TaskFamily, rows: Sequence[int]) -> "ProbedSet":
        train, dev, test = (
            items_by_family(self.family, items).get(family, [])
            for items in (self.data.train, self.data.dev, self.data.test)
        )
        originals = [self.probed[ORIGINAL.name].rows[row] for row in rows]
        probed = {
            name: ProbedItems(probe, [each.rows[row] for row in rows], originals, family.task)
            for name, each in self.probed.items()
            if (probe := probe_for(each.probe, family))
        }
        data = replace(self.data, family=family, train=train, dev=dev or train, test=test)
        return ProbedSet(data, probed, self.seed)

    def items(self) -> Iterator[tuple[str, Item]]:
        """Each probe's name with each of its items."""
        return ((probe, row.item) for probe, each in self.probed.items() for row in each.rows)

    def repeated(self, samples: int) -> "ProbedSet":
        """The set whose rows are these once for each sample, on the same resamples."""
        return self if samples == 1 else _Repeated(self, samples)

    def play(self, ask: Ask, samples: int = 1) -> dict[str, list[Prediction]]:
        """How the episode on each item ends, by probe, in one sample after another."""
        episodes = [
            Episode(row.item, probe, sample)
            for probe, each in self.probed.items()
            for sample in range(samples)
            for row in each.rows
        ]
        endings = iter(play(self.family, episodes, ask))
        if self.parts:
            endings = map(self._in_own_words, episodes, endings)
        return {p: list(islice(endings, samples * len(t.rows))) for p, t in self.probed.items()}

    def _in_own_words(self, episode: Episode, reply: Prediction) -> Prediction:
        """Families differ in the words that answer, so each reads the replies to its own rows."""
        task = family_for(self.family, episode.item).task
        return replace(reply, answer=reply.reading(task)) if reply.reading else reply

    def by_probe(self, predictions: Sequence[Prediction]) -> dict[str, list[Prediction]]:
        """From a prediction for each of ``texts`` to one for each row."""
        by_text = dict(zip(self.texts, predictions, strict=True))
        return {probe: [by_text[text] for text in texts] for probe, texts in self._texts.items()}

    @cached_property
    def pairs(self) -> list[Pair]:
        if not self.parts:
            return pairs_in([r.item for r in self.probed[ORIGINAL.name].rows], self.family.twins)
        return [
            Pair(rows[pair.first], rows[pair.second], pair.contrast)
            for part, rows in self.parts.items()
            for pair in part.pairs
        ]

    @cached_property
    def resampler(self) -> Resampler:
        return Resampler([str(item.group) for item in self.data.test], self.seed)

    @cached_property
    def baselines(self) -> dict[str, dict[str, list[Prediction]]]:
        """Each baseline's predictions, by probe. Where there are classes, it picks one at once."""
        if self.parts:
            names = dict.fromkeys(name for part in self.parts for name in part.baselines)
            return {name: {p: self._joined(name, p) for p in self.probed} for name in names}

        def read(text: str) -> Facts | None:
            return (
                self._facts[text] if text in self._facts else self.family.read(Item.from_text(text))
            )

        train, dev = Examples.of(self.data.train, self.task), Examples.of(self.data.dev, self.task)
        given = BaselineData(train, dev, self.task, self.seed, read)
        return {
            name: self._asked(build(given)) for name, build in baselines_of(self.family).items()
        }

    def _joined(self, baseline: str, probe: str) -> list[Prediction]:
        """Each row is answered by its own family's baseline of that name, if there is one."""
        found: dict[int, Prediction] = {}
        for part, rows in self.parts.items():
            if own := part.baselines.get(baseline):
                found.update(zip(rows, own.get(probe) or own[ORIGINAL.name], strict=True))
        return [found.get(row) or Prediction(None) for row in range(len(self.data.test))]

    def _asked(self, model: Model) -> dict[str, list[Prediction]]:
        if self.task.is_open:
            return self.play(once_each(lambda asked: model.predict(list(map(str, asked)))))
        return self.by_probe(model.predict(self.texts))

    @cached_property
    def baseline_scores(self) -> dict[str, Scores]:
        """Each is scored on the items that it can read, and compared with all, itself included."""
        found: dict[str, Scores] = {}
        for name, predictions in self.baselines.items():
            scores = self._scores(self.answers(predictions), found)
            reads = {probe: each.given != NO_ANSWER for probe, each in scores.answers.items()}
            reads_all = all(mask.all() for mask in reads.values())
            found[name] = scores if reads_all else replace(scores, only=reads)
        return found

    def answers(self, predictions: ByProbe) -> dict[str, Answers]:
        return {p: Answers.of(predictions[p], len(self.task.classes)) for p in self.probed}

    def scores(self, answers: Mapping[str, Answers]) -> Scores:
        return self._scores(answers, self.baseline_scores)

    def by_task(self, predictions: ByProbe) -> list[tuple[Scores, ByProbe]]:
        """Each family's scores and predictions, if the rows pose several tasks."""
        by_part = {
            part: {probe: [predictions[probe][row] for row in rows] for probe in part.probed}
            for part, rows in self.parts.items()
        }
        return [(part.scores(part.answers(own)), own) for part, own in by_part.items()]

    def _scores(self, answers: Mapping[str, Answers], baselines: dict[str, Scores]) -> Scores:
        return Scores(self.family, self.resampler, self.probed, answers, baselines, self.pairs)


class _Repeated(ProbedSet):
    """A set's rows once for each sample. The baselines repeat their answers."""

    def __init__(self, once: ProbedSet, samples: int) -> None:
        probed = {
            name: replace(each, rows=[*each.rows] * samples, originals=[*each.originals] * samples)
            for name, each in once.probed.items()
        }
        super().__init__(replace(once.data, test=[*once.data.test] * samples), probed, once.seed)
        starts = range(0, len(self.data.test), len(once.data.test))
        self.parts = {
            part.repeated(samples): [start + row for start in starts for row in rows]
            for part, rows in once.parts.items()
        }
        self.pairs = [
            Pair(at + p.first, at + p.second, p.contrast) for at in starts for p in once.pairs
        ]
        self.resampler = once.resampler
        self.baselines = {name: repeat(each, samples) for name, each in once.baselines.items()}


def repeat(predictions: ByProbe, samples: int) -> dict[str, list[Prediction]]:
    """The samples of a model that always answers a text alike."""
    return {probe: [*each] * samples for probe, each in predictions.items()}
