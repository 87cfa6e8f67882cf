"""A small, seeded version of ``benchmarks/calibration.py``."""

import numpy as np
import pytest

from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.running.selection import ItemSelection
from causeprobe.evaluation.statistics.resampling import Estimate, Resampler
from causeprobe.evaluation.statistics.robust import gap_of_lowest, lowest, mean_of
from tests import planted_rules, simulation


@pytest.fixture(scope="module")
def sheets():
    return [simulation.Sheet(ItemSelection(suite="corr2cause", seed=0).evaluator())]


def test_honest_models_are_covered_and_seldom_accused(sheets):
    found = [simulation.calibrate(sheets, model, 10) for model in simulation.HONEST.values()]
    for figure in ("score", "score_margin", "robust", "margin"):
        assert np.mean([getattr(each, figure) for each in found]) >= 0.93
    assert np.mean([each.accused for each in found]) <= 0.05
    assert max(each.width for each in found) < 0.1
    assert not any(each.holds_up for each in found)


@pytest.mark.parametrize("trait", simulation.SHORTCUTS, ids=str)
def test_a_shortcut_on_half_of_the_items_is_named(sheets, trait):
    assert simulation.power(sheets, trait, 0.5, 10) >= 0.9


def test_a_true_loss_is_within_the_one_that_a_run_admits(sheets):
    assert simulation.with_loss(sheets, 0.15, 10)[0] >= 0.9


@pytest.mark.parametrize("name", simulation.LENGTHY)
def test_trouble_with_length_is_not_blamed_on_wording_or_names(sheets, name):
    found = simulation.findings(sheets, simulation.LENGTHY[name], 5)
    assert simulation.share(found, Trait.LENGTH) == 1
    assert simulation.share(found, *simulation.SURFACE) == 0


def test_trouble_with_wording_is_named_beside_trouble_with_length(sheets):
    lengthy = simulation.by_length("length", lambda x: 0.1 * x)

    def both(sheet, probe, lots, rng):
        return lengthy(sheet, probe, lots, rng) & ((probe != "paraphrase") | (lots < 0.3))

    assert simulation.traits(simulation.diagnose(sheets[0].scores(both))) >= {
        Trait.WORDING,
        Trait.LENGTH,
    }


def test_a_counter_scores_well_but_no_better_than_the_baseline_that_counts(sheets):
    model = planted_rules.counter(planted_rules.counts, sheets[0].evaluator.data.train)
    scores = sheets[0].scores(model)
    assert scores.robust.value > 0.75
    assert scores.score_margin.over == "baseline:counts"
    assert Trait.SHALLOW in simulation.traits(simulation.diagnose(scores))


def test_a_loss_under_edit_is_named_though_its_f1_does_not_fall(sheets):
    def worse_under_edit(sheet, probe, lots, rng):
        return simulation.erring(0.17 if probe == "edit" else 0.08)(sheet, probe, lots, rng)

    scores = sheets[0].scores(worse_under_edit, np.random.default_rng(0))
    assert scores.under("edit").f1 > scores.under("original").f1 - 0.05
    assert simulation.traits(simulation.diagnose(scores)) & {Trait.LOSES, Trait.EVIDENCE}


@pytest.mark.parametrize("truths", [[0.7] * 8, [0.6] + [0.9] * 7], ids=["tied", "one lowest"])
def test_intervals_of_a_minimum_cover_at_both_extremes(truths):
    rng, resampler = np.random.default_rng(0), Resampler(list(map(str, range(80))), 0, 1000)

    def scores(rates):
        return np.array([resampler.mean(rng.random(80) < rate) for rate in rates])

    covered = []
    for _ in range(150):
        own, other = scores(truths), scores([0.5] * 8)
        gaps = [gap_of_lowest(resampler, scores(truths), other) for _ in range(2)]
        expected = np.array([0, 0.5, 0.5])
        estimates = lowest(resampler, own), gaps[0], mean_of(gaps)
        low, high = np.transpose([estimate.interval for estimate in estimates])
        covered.append((low <= min(truths) - expected) & (min(truths) - expected <= high))
    assert (np.mean(covered, axis=0) >= 0.93).all()


def test_a_mean_is_undefined_with_any_of_its_terms():
    assert mean_of([Estimate(0.5, (0.4, 0.6)), None]) is None
    assert mean_of([Estimate(0.5, None), Estimate(1, (1, 1))]) == Estimate(0.75, None)
