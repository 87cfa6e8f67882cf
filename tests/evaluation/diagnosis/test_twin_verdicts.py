"""What twins add to a result: accuracy by distance, the reach, and "holds up"."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from causeprobe.core.splits import split_of
from causeprobe.evaluation.diagnosis.verdict import diagnose
from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.scoring.reach import reach_of
from causeprobe.evaluation.storage.results import Reach, TwinScores
from tests import planted_rules, simulation
from tests.planted import small_twins


@cache
def sheet():
    return simulation.Sheet(small_twins())


def distances():
    return np.array([item.cells["distance"] for item in small_twins().data.test])


def found_in(scores):
    return {f.finding: f.evidence for f in diagnose(scores).findings}


def test_the_solver_holds_up_and_is_told_for_what():
    result = small_twins().score_baseline("baseline:solver").result
    ((finding, evidence),) = ((f.finding, f.evidence) for f in result.findings)
    assert finding == Trait.HOLDS_UP and "(distance 0, distance 1, distance 2)" in evidence
    assert result.reach == Reach(2, (2, 2), at_ceiling=True)


def test_no_shallow_baseline_holds_up():
    for name, scores in small_twins().scores({}).rivals.items():
        assert found_in(scores).keys() & {Trait.NO_BETTER, Trait.SHALLOW}, name


@pytest.mark.parametrize("name", ["10% random errors", "10% errors that repeat"])
def test_a_reasoner_with_random_errors_holds_up(name):
    found = simulation.findings([sheet()], simulation.HONEST[name], 20)
    assert simulation.share(found, Trait.HOLDS_UP) >= 0.9


def test_no_model_holds_up_beside_a_large_loss_that_could_be_missed():
    found = [diagnose(s) for _, s, _ in simulation.runs([sheet()], simulation.erring(0.25), 8, 0)]
    large = [each for each in found if each.detectable_loss > 0.15]
    assert large and not any(Trait.HOLDS_UP in simulation.traits(each) for each in large)
    assert any("could still cost up to 0.1" in each.findings[0].evidence for each in large)


def test_accuracy_by_distance_is_pooled_over_the_probes_that_keep_the_meaning():
    scores = sheet().scores(simulation.erring(0.2))
    kept = ("original", "rename", "words", "permute", "reorder", "paraphrase")
    right = np.array([scores.answers[p].given == sheet().right[p] for p in kept])
    assert [(t.distance, t.n, t.accuracy) for t in scores.by_twins.values()] == [
        (d, 60, pytest.approx(right[:, distances() == d].mean())) for d in range(3)
    ]


@pytest.mark.parametrize("radius", [0, 1])
def test_a_near_sighted_reasoner_falls_to_chance_just_beyond_its_sight(radius):
    scores = sheet().scores(planted_rules.near_sighted(radius))
    assert reach_of(scores.by_twins.values()).interval == (radius, radius + 1)
    assert f"0.50 [0.50, 0.50] at distance {radius + 1}" in found_in(scores)[Trait.FALLS]


def test_a_type_of_claim_is_not_weak_for_being_asked_at_greater_distances():
    """The direct claims are made to be the far ones, on which it is worse but above chance."""
    far = distances() == 2
    is_direct = far ^ (np.arange(len(far)) % 10 < 2)

    def with_claims(items):
        rows = [
            replace(row, facts=replace(row.facts, claim="direct" if direct else "cause"))
            for row, direct in zip(items.rows, is_direct, strict=True)
        ]
        return replace(items, rows=rows)

    def model(sheet, probe, lots, rng):
        return sheet.right[probe] ^ (far & (rng.random(sheet.size) < 0.3))

    scores = sheet().scores(model)
    scores = replace(scores, probed={p: with_claims(each) for p, each in scores.probed.items()})
    assert Trait.CLAIM not in found_in(scores)
    assert Trait.CLAIM in found_in(replace(scores, pairs=()))


def countable(pair):
    return replace(pair, contrast=replace(pair.contrast, is_countable=True))


@pytest.mark.parametrize(
    ("kept", "cause"),
    [
        (
            lambda pairs: [countable(p) for p in pairs if p.contrast.distance < 2],
            "(distance 0, distance 1)",
        ),
        (lambda pairs: pairs[:40], "only 80 of the 180 items are twins"),
    ],
    ids=["near", "few"],
)
def test_countable_twins_or_a_few_among_other_items_clear_nobody(kept, cause):
    scores = sheet().scores(simulation.erring(0))
    found = found_in(replace(scores, pairs=kept(scores.pairs)))
    assert list(found) == [Trait.NOT_CLEARED] and cause in found[Trait.NOT_CLEARED]


def test_twins_that_a_shallow_baseline_passes_clear_nobody():
    scores = sheet().scores(simulation.erring(0))
    leaky = scores.baselines | {"baseline:counts": sheet().scores(simulation.erring(0.3))}
    assert list(found_in(replace(scores, baselines=leaky))) == [Trait.NOT_CLEARED]


def test_a_steady_fall_with_size_is_named_as_such():
    sizes = 6 + np.arange(sheet().size) // 2 % 15

    def with_sizes(items):
        rows = zip(items.rows, sizes.tolist(), strict=True)
        return replace(items, rows=[replace(r, facts=replace(r.facts, size=n)) for r, n in rows])

    def model(sheet, probe, lots, rng):
        return sheet.right[probe] ^ (rng.random(sheet.size) < 0.23 * (sizes - 6) / 14)

    scores = sheet().scores(model)
    found = found_in(replace(scores, probed={p: with_sizes(x) for p, x in scores.probed.items()}))
    assert list(found) == [Trait.LARGER]


def test_training_overlap_counts_a_twin_by_its_skeleton_or_by_its_class():
    evaluator = small_twins()
    rows = evaluator.probed["original"].rows
    for seen in (rows[0].item.group, rows[0].facts.group):
        result = evaluator.score("seen", evaluator.baselines["baseline:solver"], [seen]).result
        expected = sum(seen in (row.item.group, row.facts.group) for row in rows)
        assert result.original.training_overlap.items == expected


def test_a_twin_is_in_a_training_group_by_its_skeleton_alone():
    rows = small_twins().probed["original"].rows
    own = sum(split_of(row.item.group) == "train" for row in rows)
    by_class = sum(split_of(row.facts.group) == "train" for row in rows)
    assert small_twins().probe_summary("original").in_training_groups == own < by_class


@pytest.mark.parametrize(
    ("first", "accuracies", "expected"),
    [
        (0, (1, 1, 0.5), Reach(1.5, (1, 2), at_ceiling=False)),
        (0, (1, 0.8, 0.7, 0.5), Reach(1.5, (0, 3), at_ceiling=False)),
        (0, (1, 0.5, 0.9, 0.5), Reach(0.25 / 0.3, (0, 1), at_ceiling=False)),
        (0, (1, 0.9, 0.8), Reach(2, (1, 2), at_ceiling=True)),
        (0, (0.5, 0.5), Reach(None, None, at_ceiling=False)),
        (0, (0.7, 0.5), Reach(None, (0, 1), at_ceiling=False)),
        (3, (0.5, 0.5), Reach(None, (0, 3), at_ceiling=False)),
        (3, (1, 0.5), Reach(3.5, (3, 4), at_ceiling=False)),
    ],
)
def test_the_reach(first, accuracies, expected):
    reach = reach_of(
        TwinScores(distance, 80, 40, accuracy, (accuracy - 0.1, accuracy + 0.1))
        for distance, accuracy in enumerate(accuracies, first)
    )
    assert reach == replace(expected, value=expected.value and pytest.approx(expected.value))


def test_twins_without_distances_give_no_reach():
    assert reach_of([TwinScores(None, 80, 40, 1, (1, 1))]) is None
