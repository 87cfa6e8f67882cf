"""A study's twins: those that it tests on, those that it trains on, and what derivations give."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.core.spec import Suite
from causeprobe.core.splits import Split
from causeprobe.data.dataset import GENERATED, Dataset
from causeprobe.data.request import DataRequest
from causeprobe.data.suites import twin_sampler
from causeprobe.data.twins import TwinGenerator
from causeprobe.evaluation.running.evaluator import Evaluator, ScoredModel
from causeprobe.evaluation.statistics.resampling import Estimate, Resampled

log = logging.getLogger(__name__)

_TRAINING_TWINS = 12_000


def twins_beside(data: Dataset, request: DataRequest, most: int) -> Dataset | None:
    """The default test of ``evaluate``, without the structures that ``data`` trains on."""
    if not (sampler := twin_sampler(data.family, Suite.STANDARD)):
        if request.distance is not None:
            raise InputError("This task or test set has no twins; leave out --distance.")
        return None
    spec = request.spec(sampler, min(most, request.spec(sampler, None).size or most))
    if not (test := sampler.draw(spec, _twin_groups(data, [*data.train, *data.dev]))):
        log.warning("The training items hold every structure of twins, so there is no such test.")
        return None
    train = sampler.generator.baseline_splits(spec, test)[Split.TRAIN]
    return Dataset(data.family, train, train, test, GENERATED, GENERATED, is_natural=False)


def twins_to_train_on(tests: Sequence[Dataset], size: int | None, seed: int) -> Dataset:
    """Twins like those of the default test, from no group of any of the ``tests``."""
    generator = TwinGenerator(tests[0].family)
    tested = {group for data in tests for group in _twin_groups(data, data.test)}
    splits = generator.splits(generator.spec(None, size or _TRAINING_TWINS, seed))
    train, dev = ([i for i in splits[s] if i.group not in tested] for s in (Split.TRAIN, Split.DEV))
    return replace(tests[-1], train=train, dev=dev)


def _twin_groups(data: Dataset, items: Sequence[Item]) -> set[str]:
    """The structures that the items show, as twins are grouped. One item speaks for its group."""
    own = {item.text if data.has_named_groups else item.group: item for item in items}
    return (
        set(filter(None, map(twins.group, own.values()))) if (twins := data.family.twins) else set()
    )


def gain(
    twins: Evaluator, own: Sequence[ScoredModel], others: Sequence[ScoredModel]
) -> Estimate | None:
    """The paired difference in accuracy, over all seeds and the probes that leave twins twins."""

    def accuracy(model: ScoredModel) -> Resampled:
        scores = twins.scores(twins.answers(model.predictions))
        right = [scores.answers[p].given == twins.probed[p].labels for p in scores.alike]
        return twins.resampler.mean(np.mean(right, axis=0))

    first, second = (np.mean(list(map(accuracy, runs)), axis=0) for runs in (own, others))
    return twins.resampler.estimate(first - second)
