from collections import Counter
from dataclasses import replace
from itertools import chain

import pytest

from causeprobe.core.errors import InputError
from causeprobe.core.items import fingerprint
from causeprobe.core.seeds import digest
from causeprobe.core.spec import variable_counts
from causeprobe.core.splits import Split
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.tasks.entailment.generation.spec import GraphSpec, Order, PremiseForm
from causeprobe.tasks.entailment.generation.splits import generate_splits
from causeprobe.tasks.entailment.language.wordings import Wording
from causeprobe.tasks.entailment.solver.statements import Scope
from causeprobe.tasks.entailment.solving import facts_of, fits_of, read
from tests import oracle


def items_of(spec):
    return list(chain(*generate_splits(spec).values()))


@pytest.fixture(scope="module")
def everything():
    return generate_splits(GraphSpec())


def test_the_published_counts(everything):
    items = list(chain(*everything.values()))
    assert len(items) == len({item.id for item in items}) == 207_432
    entailed = Counter(item.num_variables for item in items if item.label)
    assert [entailed[size] for size in range(2, 7)] == [0, 3, 57, 1_248, 42_524]


def test_no_group_is_in_two_splits_and_none_ever_moves(everything):
    groups = [sorted({item.group for item in items}) for items in everything.values()]
    assert [len(names) for names in groups] == [1890, 232, 248]
    assert len(set(chain(*groups))) == 2 + 5 + 20 + 142 + 2201
    # Trained models and stored files hold these names.
    assert digest(groups)[:12] == "3f1d8ae1315c"


def test_splits_do_not_depend_on_the_seed_or_the_order(everything):
    other = generate_splits(GraphSpec(variables=(4, 5), seed=7, order=Order.CAUSAL))
    for split, items in other.items():
        expected = {item.group for item in everything[split] if item.num_variables in (4, 5)}
        assert {item.group for item in items} == expected


@pytest.mark.parametrize("wording", ["corr2cause", "paraphrase", "plus"])
@pytest.mark.parametrize("premise", [PremiseForm.FULL, PremiseForm.COMPACT])
def test_every_small_item_says_what_its_label_says(wording, premise):
    graphs = {}
    for item in items_of(GraphSpec((2, 3, 4), wording=Wording(wording), premise=premise)):
        problem = read(item)
        if item.premise not in graphs:
            graphs[item.premise] = oracle.fitting(problem.passage.premise)
        assert item.verdict == oracle.verdict(graphs[item.premise], problem.question.hypothesis)
        assert item.label == (item.verdict == "entailment")
        assert "not a direct one" not in item.text


@pytest.mark.parametrize("size", range(5, 11))
def test_larger_items_have_exact_labels(size):
    items = items_of(
        GraphSpec((size,), size=72) if size != 6 else GraphSpec((7,), size=72, density=0.2)
    )
    assert len(items) == 72
    for item in items[::3]:
        problem = read(item)
        assert problem.passage.premise.scope == (Scope.COMPACT if size > 7 else Scope.CLOSED)
        members = equivalent_dags(fits_of(problem.passage).dag)
        graphs = [oracle.Graph(item.num_variables, dag.edges()) for dag in members]
        assert item.verdict == oracle.verdict(graphs, problem.question.hypothesis)
        assert item.group == facts_of(problem).group


def test_six_variable_items_match_a_fresh_solve(everything):
    for item in everything[Split.DEV][::97]:
        facts = facts_of(read(item))
        assert (item.verdict, item.group) == (facts.verdict, facts.group)


def test_random_order_leaves_no_trace_of_the_causal_order(everything):
    entailed = Counter(item.template for item in everything[Split.TRAIN] if item.label)
    for forwards, backwards in (
        ("parent", "child"),
        ("non-parent ancestor", "non-child descendant"),
    ):
        share = entailed[forwards] / (entailed[forwards] + entailed[backwards])
        assert share == pytest.approx(0.5, abs=0.03)
    # No name is a cause more often than an effect, and sentences go by the alphabet alone.
    causes, effects = (
        Counter(
            item.hypothesis[place]
            for item in everything[Split.TRAIN]
            if item.label and item.template in ("parent", "child")
        )
        for place in (len("Hypothesis: "), -2)
    )
    assert all(causes[name] == pytest.approx(effects[name], rel=0.12) for name in "ABCDEF")
    for item in everything[Split.TEST][::900]:
        lines = [(line.row.independent, line.variables) for line in read(item).passage.lines]
        assert lines == sorted(lines)
        assert all(x < y and given == sorted(given) for _, (x, y, *given) in lines)


def test_causal_order_never_entails_that_a_later_name_is_the_cause():
    items = items_of(GraphSpec((3, 4, 5), order=Order.CAUSAL))
    entailed = {item.template for item in items if item.label}
    assert entailed == {"parent", "non-parent ancestor", "has_collider", "has_confounder"}


@pytest.mark.parametrize(
    "spec",
    [GraphSpec((4, 5), size=200), GraphSpec((8,), size=48)],
)
def test_the_seed_alone_decides_the_items(spec):
    assert fingerprint(items_of(spec)) == fingerprint(items_of(spec))
    assert fingerprint(items_of(spec)) != fingerprint(items_of(replace(spec, seed=43)))


def test_a_sample_keeps_the_natural_label_rate():
    whole, sample = items_of(GraphSpec((4, 5))), items_of(GraphSpec((4, 5), size=1001))
    assert len(sample) == 1001
    assert set(sample) <= set(whole)
    expected = sum(item.label for item in whole) * 1001 / len(whole)
    assert sum(item.label for item in sample) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize(
    ("variables", "size"), [((3, 4, 5), None), ((2, 5), 300), ((4, 7, 8), 202)]
)
def test_balance_holds_for_each_claim_in_each_split(variables, size):
    splits = generate_splits(GraphSpec(variables, size=size, balance=True))
    assert size in (None, sum(map(len, splits.values())))
    for items in splits.values():
        zeros, ones = (
            Counter(facts_of(read(i)).claim for i in items if i.label == label) for label in (0, 1)
        )
        assert zeros == ones
    assert len({item.template for item in splits[Split.TRAIN]}) == 6


def test_density_sets_the_number_of_edges():
    def edges(density):
        items = items_of(GraphSpec((8,), size=240, density=density))[::24]
        return sum(len(fits_of(read(item).passage).dag.edges()) for item in items) / len(items)

    assert edges(0.2) < 9 < 19 < edges(0.8)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"variables": (11,), "size": 5}, "limit of 10"),
        ({"variables": (1,)}, "between 2"),
        ({"variables": (7,)}, "give --size"),
        ({"variables": (3,), "size": 91}, "Only 90"),
        ({"variables": (2,), "balance": True}, "leave out --balance"),
        ({"size": 5, "balance": True}, "even"),
        ({"density": 0.3}, "only above 6"),
        ({"variables": (7,), "size": 5, "density": float("nan")}, "between 0 and 1"),
        ({"variables": (7,), "size": 100, "density": 1e-9}, "Sampling found only"),
        ({"wording": Wording.HELD_OUT}, "Unknown wording"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        generate_splits(GraphSpec(**settings))


@pytest.mark.parametrize("text", ["", "6-2", "two", "2-", "2..6"])
def test_unreadable_ranges_are_refused(text):
    with pytest.raises(InputError, match="--variables"):
        variable_counts(text)
