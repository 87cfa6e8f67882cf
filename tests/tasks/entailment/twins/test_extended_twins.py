"""Twins with hidden causes and experiments."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import networkx
import pytest

from causeprobe.core.errors import InputError
from causeprobe.core.registry import every_probe
from causeprobe.core.splits import Split, split_of
from causeprobe.core.twins import pairs_in
from causeprobe.data.dataset import Dataset
from causeprobe.evaluation.running.evaluator import Evaluator
from causeprobe.tasks.entailment.counts import counts_in
from causeprobe.tasks.entailment.generation.spec import GraphSpec
from causeprobe.tasks.entailment.language.parser import parse
from causeprobe.tasks.entailment.twins.extended import extended_twins
from tests import oracle
from tests.families import ENTAILMENT

KINDS = {
    "hidden": ((4, 5), True, 0),
    "one experiment": ((5, 6), False, 1),
    "two experiments": ((7, 8), False, 2),
    "both": ((4, 5), True, 1),
}
SIZE = 48


def drawn(kind, seed=0, split=Split.DEV, avoid=(), distances=(), size=SIZE):
    variables, hidden, experiments = KINDS.get(kind, kind)
    spec = GraphSpec(variables, size=size, seed=seed, hidden=hidden, experiments=experiments)
    return extended_twins(replace(spec, distances=tuple(distances)), split, avoid)


items_of = cache(drawn)
each_kind = pytest.mark.parametrize("kind", KINDS)


def plain_verdict(text):
    """Tries every way to join the pairs that no statement separates. No other can be joined."""
    problem = parse(text)
    premise, apart = problem.passage.premise, {s[:2] for s in problem.passage.premise.statements}
    joined = [pair for pair in combinations(range(premise.size), 2) if pair not in apart]
    ways = [(1, False), (-1, False)]
    if premise.hidden:
        ways += [(1, True), (-1, True), (0, True), (0, False)]
    fitting = []
    for chosen in product(ways, repeat=len(joined)):
        links = list(zip(joined, chosen, strict=True))
        edges = [pair[::way] for pair, (way, _) in links if way]
        world = oracle.World(premise.size, edges, [pair for pair, (_, shared) in links if shared])
        if (
            networkx.is_directed_acyclic_graph(world.nx)
            and all(world.holds("cause", x, y) == result for x, y, result in premise.experiments)
            and all(
                networkx.is_d_separator(world.nx, x, y, {v for v in range(10) if given >> v & 1})
                for x, y, given, _ in premise.statements
            )
            and (not premise.hidden or world.fits(premise))
        ):
            fitting.append(world)
    return oracle.verdict(fitting, problem.question.hypothesis)


def edges_in(item):
    premise = parse(item.text).passage.premise
    return premise.size * (premise.size - 1) // 2 - len(premise.statements)


@each_kind
def test_verdicts_agree_with_a_plain_enumeration_and_with_the_solver(kind):
    items = items_of(kind)
    assert [ENTAILMENT.facts(item).verdict for item in items] == [item.verdict for item in items]
    sparsest = sorted(items, key=edges_in)[: 2 if KINDS[kind][1] else 12]
    assert [plain_verdict(item.text) for item in sparsest] == [item.verdict for item in sparsest]


@each_kind
def test_they_are_twins_of_the_split_and_equally_many_at_each_distance(kind):
    items = items_of(kind)
    pairs = pairs_in(items, ENTAILMENT.twins)
    assert (
        2 * len(pairs) == len({item.id for item in items}) == len({i.text for i in items}) == SIZE
    )
    assert all(pair.contrast.distance == items[pair.first].cells["distance"] for pair in pairs)
    farthest = {"hidden": 0, "two experiments": 2}.get(kind, 1)
    expected = dict.fromkeys(range(farthest + 1), SIZE // (farthest + 1))
    assert Counter(item.cells["distance"] for item in items) == expected
    assert all(item.group == ENTAILMENT.twins.group(item) for item in items)
    assert {split_of(item.group) for item in items} == {Split.DEV}
    assert {item.label for item in items if item.id.endswith("a")} == {0, 1}


@each_kind
def test_counts_and_lengths_are_as_often_those_of_a_1_as_of_a_0(kind):
    ones, zeros = (
        Counter(
            (counts_in(item.premise, item.hypothesis), len(item.premise), item.cells["distance"])
            for item in items_of(kind)
            if item.label == label
        )
        for label in (1, 0)
    )
    assert ones == zeros


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "hidden"])
def test_twins_differ_in_one_result(kind):
    items = items_of(kind)
    for one, other in zip(items[::2], items[1::2], strict=True):
        assert one.text.replace("does not change", "changes") == other.text.replace(
            "does not change", "changes"
        )
        assert abs(one.text.count("does not change") - other.text.count("does not change")) == 1
        assert one.text.count("Intervening") == KINDS[kind][2]


def test_the_hidden_causes_often_decide_the_label():
    items = items_of("hidden")
    plain = [item.text.replace("There may be hidden common causes. ", "") for item in items]
    labels = [
        ENTAILMENT.facts(item.from_text(text)).label
        for item, text in zip(items, plain, strict=True)
    ]
    assert sum(label != item.label for label, item in zip(labels, items, strict=True)) >= SIZE / 5


def test_a_seed_repeats_and_another_shares_no_id(unshared):
    kind = "one experiment"
    assert drawn(kind) == items_of(kind)
    assert not {item.id for item in drawn(kind, seed=1)} & {item.id for item in items_of(kind)}


def test_groups_can_be_avoided_and_distances_chosen():
    avoid = {items_of("two experiments")[0].group}
    items = drawn("two experiments", avoid=avoid, distances=[3], size=10)
    assert [item.cells["distance"] for item in items] == [3] * 10
    assert not avoid & {item.group for item in items}


@pytest.mark.parametrize(("kind", "remedy"), [("hidden", "--experiments 1"), ("both", "lower")])
def test_a_distance_that_cannot_be_is_refused(kind, remedy):
    with pytest.raises(InputError, match=remedy):
        drawn(kind, distances=[3])


def test_where_there_are_no_twins_the_labels_are_matched_on_the_counts():
    items = drawn(((4,), True, 0), split=Split.TRAIN, size=8)
    assert len({item.id for item in items}) == 8
    assert not any(item.twin for item in items)
    for one, other in zip(items[::2], items[1::2], strict=True):
        assert {one.label, other.label} == {0, 1}
        assert counts_in(one.premise, one.hypothesis) == counts_in(other.premise, other.hypothesis)
    assert [plain_verdict(item.text) for item in items[:2]] == [item.verdict for item in items[:2]]


@pytest.mark.parametrize("kind", ["hidden", "two experiments", "both"])
def test_every_probe_applies_and_the_invariant_ones_keep_the_twins(kind):
    items = items_of(kind)[:8]
    data = Dataset(ENTAILMENT, items, items, items, "generated", "generated")
    evaluator = Evaluator(data, every_probe(ENTAILMENT), 0, relabel=False)
    kept = [probe for probe in ENTAILMENT.probes if probe.kind == "invariant"]
    assert kept
    for probe in kept:
        probed = [row.item for row in evaluator.probed[probe.name].rows]
        assert [ENTAILMENT.facts(item).label for item in probed] == [item.label for item in items]
        assert all(map(ENTAILMENT.twins.contrast, probed[::2], probed[1::2])), probe.name
