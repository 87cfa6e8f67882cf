"""The drawn premises: true statements, the solver's verdicts, and no group that a test has."""

from random import Random

import numpy as np
import pytest

from causeprobe.core.splits import Split, split_of
from causeprobe.graphs.bits import mask_of
from causeprobe.studies.supervision.drafts import MEANINGS
from causeprobe.studies.supervision.solved import solved_premises
from causeprobe.tasks.entailment.solver.claims import Hypothesis
from causeprobe.tasks.entailment.solver.fitting import fit
from causeprobe.tasks.entailment.solver.statements import Experiment, Premise, Scope, Statement


@pytest.fixture(scope="module")
def drawn():
    return solved_premises(8, (), Random(0))


def premise_of(solved):
    named = [(MEANINGS[meaning], *rest) for meaning, *rest in solved.facts]
    said = [Statement(x, y, mask_of(z), m == "independent") for m, x, y, z in named if "dep" in m]
    made = [Experiment(x, y, m == "changes") for m, x, y, _ in named if "change" in m]
    scope = Scope.OPEN if solved.is_open else Scope.COMPACT
    return Premise(len(solved.verdicts), tuple(said), scope, solved.is_hidden, tuple(made))


def test_the_verdicts_are_the_solvers_on_the_facts_as_they_are_stated(drawn):
    rng, kinds = Random(0), set()
    for solved in drawn:
        premise = premise_of(solved)
        separated = [s[:2] for s in premise.statements if s.independent]
        if len(set(separated)) < len(separated) and not solved.is_open:
            continue  # a closed premise, whose sets were joined
        kinds.add((premise.hidden, solved.is_open, bool(premise.experiments)))
        fits = fit(premise)
        for x, y, meaning in rng.sample(np.argwhere(solved.verdicts).tolist(), 30):
            if premise.hidden or MEANINGS[meaning] != "hidden cause":
                expected = ("entailment", "contradiction", "neutral")[
                    solved.verdicts[x, y, meaning] - 1
                ]
                assert fits.verdict(Hypothesis(MEANINGS[meaning], x, y)) == expected
    assert len(kinds) == 5


def test_no_premise_is_larger_than_ten_or_of_a_held_out_group(drawn):
    assert {len(solved.verdicts) for solved in drawn} == set(range(3, 11))
    for solved in drawn:
        own, skeleton = solved.groups
        assert split_of(own) is Split.TRAIN
        assert split_of(skeleton) is Split.TRAIN or len(solved.verdicts) <= 6
    held_out = {solved.groups[number % 2] for number, solved in enumerate(drawn)}
    again = solved_premises(8, held_out, Random(0))
    assert again
    assert all(held_out.isdisjoint(solved.groups) for solved in again)
