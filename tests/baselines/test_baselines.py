from collections import Counter
from functools import cache

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import f1_score

from causeprobe.baselines.boosting import SymmetricTrees
from causeprobe.baselines.catalogue import baselines_of
from causeprobe.baselines.claim_only import fit_claim_only
from causeprobe.baselines.constant import Chance
from causeprobe.baselines.hypothesis_only import fit_hypothesis_only
from causeprobe.baselines.rule import solver
from causeprobe.baselines.threshold import best_threshold
from causeprobe.core.items import Item
from causeprobe.core.predictions import BaselineData, Examples, Prediction
from causeprobe.core.registry import family_named
from tests.families import ENTAILMENT, PAIR, PAIR_BINARY
from tests.planted import small_data, small_evaluator


def facts_in(text):
    return ENTAILMENT.read(Item.from_text(text))


def built_from(train):
    given = BaselineData(train, train, ENTAILMENT.task, 0, facts_in)
    return {name: build(given) for name, build in baselines_of(ENTAILMENT).items()}


@cache
def baselines():
    train = Examples.of(small_data().train, ENTAILMENT.task)
    return built_from(train)


def answers(name, probe):
    texts = [row.item.text for row in small_evaluator().probed[probe].rows]
    return [p.answer for p in baselines()[f"baseline:{name}"].predict(texts)]


def test_majority_answers_at_the_base_rate():
    rate = np.mean([item.label for item in small_data().train])
    (prediction,) = baselines()["baseline:majority"].predict(["anything"])
    assert prediction.answer == 0
    assert prediction.probabilities == pytest.approx((1 - rate, rate))


def test_chance_keeps_its_rates_and_repeats_for_a_seed():
    texts, rates = list(map(str, range(4000))), (0.1, 0.2, 0.3, 0.4)
    drawn = Chance(rates, 1).predict(texts)
    counts = Counter(p.answer for p in drawn)
    assert [counts[k] / 4000 for k in range(4)] == pytest.approx(rates, abs=0.03)
    assert drawn == Chance(rates, 1).predict(texts) != Chance(rates, 2).predict(texts)


@pytest.mark.parametrize("name", ["claim-only", "hypothesis-only"])
def test_learned_baselines_ignore_the_premise(name):
    assert set(answers(name, "original")) == {0, 1}
    assert answers(name, "original") == answers(name, "edit") == answers(name, "no-premise")


def test_claim_only_ignores_names_and_wording_and_hypothesis_only_does_not():
    for probe in ("rename", "permute", "paraphrase"):
        assert answers("claim-only", probe) == answers("claim-only", "original")
    assert answers("hypothesis-only", "permute") != answers("hypothesis-only", "original")


def test_on_twins_the_hypothesis_teaches_what_fitting_to_it_would():
    parts = Examples.of(small_data().dev[:40], ENTAILMENT.task).parts
    train = Examples(parts * 2, [0] * len(parts) + [1] * len(parts))
    texts, built = [item.text for item in small_data().test[:20]], built_from(train)
    fitted = {
        "claim-only": fit_claim_only(train, lambda text: facts_in(text).claim, ENTAILMENT.task),
        "hypothesis-only": fit_hypothesis_only(train, train, ENTAILMENT.task),
    }
    for name, model in fitted.items():
        assert built[f"baseline:{name}"].predict(texts) == model.predict(texts)
    assert {p.probabilities for p in built["baseline:counts"].predict(texts)} == {(0.5, 0.5)}


def test_symmetric_trees_learn_an_interaction_as_well_as_scikit_learn_s():
    rng = np.random.default_rng(0)
    rows = rng.integers(8, size=(2000, 12)).astype(float)
    labels = ((rows[:, 0] > 2) & (rows[:, 1] > rows[:, 2])) ^ (rng.random(2000) < 0.05)
    own, theirs = (
        trees.fit(rows[:500], labels[:500].astype(int)).predict_proba(rows[500:])
        for trees in (SymmetricTrees(), HistGradientBoostingClassifier())
    )
    assert own.sum(axis=1) == pytest.approx(1)
    right = [np.mean(chances.argmax(axis=1) == labels[500:]) for chances in (own, theirs)]
    assert right[0] > max(0.85, right[1] - 0.02)


def test_hypothesis_only_learns_the_alphabet_for_letters_that_it_never_saw():
    pairs = [(x, y) for x in "ABCDE" for y in "ABCDE" if x != y] * 20
    parts = [("", f"{x} directly causes {y}.") for x, y in pairs]
    train = Examples(parts, [int(x < y) for x, y in pairs])
    model = fit_hypothesis_only(train, train, ENTAILMENT.task)
    found = model.predict(["P directly causes Q.", "Q directly causes P."])
    assert [p.answer for p in found] == [1, 0]


def test_hypotheses_with_the_same_weights_in_another_order_tie():
    rng = np.random.default_rng(0)
    sentences = [[f"w{row}x{k}" for k in range(9)] for row in range(20)]
    train = Examples([("", " ".join(words)) for words in sentences], [0, 1] * 10)
    model = fit_hypothesis_only(train, train, ENTAILMENT.task)
    weights, columns = 10 * rng.normal(size=9), model.vectorizer.vocabulary_
    weights -= weights.mean() + 0.1  # large terms with a small sum, whose last digits then vary
    model.regression.coef_[:] = model.regression.intercept_[:] = 0
    for words in sentences:
        model.regression.coef_[0, [columns[word] for word in words]] = rng.permutation(weights)
    (score,) = set(model.probabilities([part[1] for part in train.parts])[:, 1])
    assert score == pytest.approx(1 / (1 + np.exp(-weights.sum())))


def test_training_items_with_one_label_give_constant_baselines():
    train = Examples.of([i for i in small_data().train if not i.label][:50], ENTAILMENT.task)
    built = built_from(train)
    texts = [item.text for item in small_data().test[:20]]
    for name in ("baseline:claim-only", "baseline:hypothesis-only"):
        assert {p.answer for p in built[name].predict(texts)} == {0}


@pytest.mark.parametrize(("task", "average"), [("entailment", "binary"), ("pair-binary", "macro")])
def test_no_other_threshold_scores_better(task, average):
    rng = np.random.default_rng(0)
    chances, weights = rng.integers(1, 20, 200) / 20, rng.integers(1, 5, 200)
    labels = (rng.random(200) < chances**2).astype(int)

    def score(cut):
        return f1_score(labels, chances > cut, average=average, sample_weight=weights)

    cut = best_threshold(chances, labels, weights, family_named(task).task)
    assert score(cut) == pytest.approx(max(map(score, np.arange(0.025, 1, 0.05))))


def test_the_solver_reads_the_text_and_never_guesses():
    assert answers("solver", "original") == [item.label for item in small_data().test]
    clash = "A correlates with B. A is independent of B. Hypothesis: A directly causes B."
    assert solver(facts_in).predict([clash, "Good morning."]) == [
        Prediction.certain(0),
        Prediction(None),
    ]


def test_the_pair_task_has_no_solver():
    assert "baseline:solver" not in baselines_of(PAIR_BINARY)
    assert not {"baseline:solver", "baseline:always-1"} & set(baselines_of(PAIR))


def test_a_weak_baseline_on_equal_labels_does_not_answer_1_to_everything():
    chances, labels, weights = [0.4, 0.4, 0.6, 0.6], [0, 1, 0, 1], [60, 40, 40, 60]
    assert 0.4 < best_threshold(chances, labels, weights, ENTAILMENT.task) < 0.6
