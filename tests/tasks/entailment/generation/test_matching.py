"""Generated items with hidden causes and experiments, and what training makes of them."""

from collections import Counter
from dataclasses import replace
from functools import cache
from random import Random

import pytest

from causeprobe.core.errors import InputError, LimitError
from causeprobe.core.generator import generator_of
from causeprobe.core.splits import Split, split_of
from causeprobe.studies.supervision.augmentation import vary
from causeprobe.studies.supervision.signals import Changes
from causeprobe.studies.supervision.steps import steps_for
from causeprobe.studies.supervision.supervisor import Supervision
from causeprobe.tasks.entailment.family import Entailment
from causeprobe.tasks.entailment.solver.claims import Claim
from causeprobe.tasks.entailment.solver.fitting import fit
from causeprobe.tasks.entailment.solver.outline import outline_of
from causeprobe.tasks.entailment.solving import read
from tests import oracle

FAMILY = Entailment()
KINDS = [{"hidden": True}, {"experiments": 2}, {"hidden": True, "experiments": 1}]


@cache
def splits(variables, size, seed=0, **options):
    return generator_of(FAMILY).splits(generator_of(FAMILY).spec(variables, size, seed, **options))


def everything(variables, size, **options):
    return [item for items in splits(variables, size, **options).values() for item in items]


def problem_of(item):
    problem = read(item)
    return problem.passage.premise, problem.question.hypothesis


@pytest.mark.parametrize("options", KINDS)
def test_labels_are_those_of_plain_enumeration_and_splits_are_by_group(options):
    found = splits("4", 100, **options)
    assert [len(items) for items in found.values()] == [80, 10, 10]
    for split, items in found.items():
        assert {item.label for item in items} == {0, 1}
        for item in items:
            premise, hypothesis = problem_of(item)
            assert (premise.hidden, len(premise.experiments)) == (
                options.get("hidden", False),
                options.get("experiments", 0),
            )
            assert item.verdict == oracle.verdict(oracle.fitting(premise), hypothesis)
            plain = fit(replace(premise, hidden=False, experiments=())).group
            assert FAMILY.facts(item).group == item.group == (plain or item.group)
            assert split_of(item.group) is split
    items = everything("4", 100, **options)
    assert len({item.id for item in items}) == len({item.text for item in items}) == 100


def test_a_seed_fixes_the_items():
    again = generator_of(FAMILY).splits(generator_of(FAMILY).spec("4", 100, 0, hidden=True))
    assert again == splits("4", 100, hidden=True) != splits("4", 100, seed=1, hidden=True)


def test_the_built_in_test_set_has_y_structures_and_claims_that_are_lost():
    items = generator_of(FAMILY).test_items(generator_of(FAMILY).spec(None, 200, 0, hidden=True))
    assert len(items) == 200
    assert 80 <= sum(item.label for item in items) <= 100
    y_structures = lost = 0
    for item in items:
        premise, h = problem_of(item)
        assert FAMILY.facts(item).verdict == item.verdict
        if item.label and h.claim is Claim.DIRECT:
            assert h.x < h.y, "the names are in causal order"
            outline = outline_of(fit(premise))
            beside_y = {v for pair in outline.skeleton if h.y in pair for v in pair}
            y_structures += any(z == h.x and not {a, b} & beside_y for a, z, b in outline.colliders)
        lost += not item.label and fit(replace(premise, hidden=False)).entails(h)
    assert y_structures >= 3
    assert lost >= 20


def test_experiments_decide_about_half_and_their_sentences_leave_the_label_open():
    items = everything("5-6", 600, experiments=1)
    labels, decided = {}, Counter()
    for item in items:
        premise, h = problem_of(item)
        ((target, outcome, changes),) = premise.experiments
        roles = {h.x: "x", h.y: "y" if h.claim.has_direction else "x"}
        said = h.claim, roles.get(target), roles.get(outcome), changes
        labels.setdefault(said, []).append(item.label)
        if fit(replace(premise, experiments=())).verdict(h) != item.verdict:
            decided[item.label, {target, outcome} == {h.x, h.y}] += 1
    assert 0.4 < decided.total() / len(items) < 0.55
    assert decided[1, False] > 80, "claims about another pair than the experiment's"
    best = sum(max(Counter(same).values()) for same in labels.values())
    assert best / len(items) < 0.53


def test_large_systems_take_experiments():
    items = everything("8,10", 60, experiments=2, balance=True)
    assert Counter(item.label for item in items) == {0: 30, 1: 30}
    assert {item.num_variables for item in items} == {8, 10}
    assert all(FAMILY.facts(item).verdict == item.verdict for item in items)


@pytest.mark.parametrize(
    ("variables", "size", "options", "error", "message"),
    [
        ("4-6", None, {"hidden": True}, LimitError, "limit is 5 variables"),
        ("4", None, {"experiments": 7}, LimitError, "limit of 6"),
        ("2-4", None, {"experiments": 3}, InputError, "allow only 2 experiments"),
        ("4", 100_001, {"hidden": True}, LimitError, "100,000 rows"),
        ("2", 500, {"hidden": True}, InputError, "fewer than --size 500"),
    ],
)
def test_what_cannot_be_generated_is_refused(variables, size, options, error, message):
    with pytest.raises(error, match=message):
        splits(variables, size, **options)


@pytest.mark.parametrize("options", KINDS)
def test_varied_training_items_keep_exact_labels_and_their_groups(options):
    items, rng = splits("4", 100, **options)[Split.TRAIN], Random(0)
    groups, moved = {item.group for item in items}, 0
    changes = Changes(0.7, 0.5, 0.5, 0.5, letters=0.5, groups=groups)
    for item in items[::3]:
        (varied,) = Supervision().vary([item], changes, rng)
        (premise, hypothesis), before = problem_of(varied), problem_of(item)[0]
        assert (premise.hidden, len(premise.experiments)) == (
            before.hidden,
            len(before.experiments),
        )
        assert varied.verdict == oracle.verdict(oracle.fitting(premise), hypothesis)
        assert FAMILY.facts(varied).group == varied.group
        assert varied.group in groups
        moved += varied.group != item.group
        assert ("is not entailed" in FAMILY.rationale(varied)) != varied.label
    assert moved > 3
    with pytest.raises(InputError, match="hidden causes or experiments"):
        steps_for(vary(items[:1], changes, rng)[0], derived=True)
