from random import Random

from causeprobe.graphs.dag import Dag
from causeprobe.graphs.equivalence import Pattern, Rule, equivalent_dags, forced_arrows
from causeprobe.graphs.sampling import uniform_dag
from tests.oracle import all_classes


def test_classes_are_the_dags_with_equal_independences():
    assert len(all_classes(4)) == 185
    for graphs in all_classes(4):
        dag = Dag.from_edges(4, graphs[0].edges)
        expected = {graph.edges for graph in graphs}
        assert {frozenset(member.edges()) for member in equivalent_dags(dag)} == expected
        member, stuck = Pattern.of(dag).peel()
        assert not stuck
        assert frozenset(member.edges()) in expected


def test_forced_arrows_are_those_that_all_members_share():
    rng, rules = Random(0), set()
    for _ in range(300):
        dag = uniform_dag(rng.randint(3, 7), rng)
        arrows = forced_arrows(Pattern.of(dag))
        shared = set.intersection(*(set(member.edges()) for member in equivalent_dags(dag)))
        assert sorted((a.cause, a.effect) for a in arrows) == sorted(shared)
        rules.update(arrow.rule for arrow in arrows)
    assert rules == set(Rule)
