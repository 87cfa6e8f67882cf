"""The solver against brute force on random structural models, and against y0."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from causeprobe.core.errors import InputError, LimitError
from causeprobe.tasks.effects.problem import (
    EffectsProblem,
    Equation,
    Figure,
    Graph,
    Query,
    QueryType,
)
from causeprobe.tasks.effects.solver.answers import Answer, Doubt
from causeprobe.tasks.effects.solver.estimands import Method, Target, estimands
from causeprobe.tasks.effects.solver.identification import is_identified
from causeprobe.tasks.effects.solver.numeric import best_estimate, box_of, target_of
from causeprobe.tasks.effects.solver.probabilities import Probabilities
from causeprobe.tasks.effects.solver.solving import answer, derive
from tests.structural_models import StructuralModel

NUMERIC = ["marginal", "correlation", "exp_away", "ate", "ett", "nde", "nie"]


def random_graph(rng, sizes=(3, 4, 5, 5), density=0.6):
    names = [f"V{k}" for k in rng.permutation(rng.choice(sizes))]
    arrows = tuple(pair for pair in combinations(names, 2) if rng.random() < density)
    ranks = sorted(rng.choice(len(names), 2, replace=False), reverse=rng.random() < 0.05)
    x, y = names[ranks[0]], names[ranks[1] if rng.random() < 0.5 or ranks[0] > ranks[1] else -1]
    hidden = frozenset(n for n in names if n not in (x, y) and rng.random() < 0.25)
    return Graph(tuple(sorted(names)), arrows, hidden), x, y


def parents_of(graph):
    return {name: [c for c, effect in graph.arrows if effect == name] for name in graph.names}


def random_query(kind, graph, x, y, rng):
    others = [name for name in graph.names if name not in (x, y)]
    some = tuple(name for name in others if rng.random() < 0.4)
    return Query(
        QueryType(kind),
        x,
        y,
        int(rng.choice([1, -1])),
        evidence=tuple((name, rng.random() < 0.5) for name in some if kind == "exp_away"),
        mediators=some if kind in ("nde", "nie") else (),
    )


def truth(model, query):
    return model.quantity(
        query.type, query.treatment, query.outcome, query.evidence, query.mediators
    )


def values_of(graph, variables, true):
    return [(n, bool(true >> v & 1)) for v, n in enumerate(graph.names) if variables >> v & 1]


def test_every_estimand_of_a_graph_equals_the_quantity_in_a_random_model():
    rng, met = np.random.default_rng(0), Counter()
    for _ in range(350):
        graph, x, y = random_graph(rng, (3, 4, 5, 5, 6))
        model = StructuralModel.random(parents_of(graph), rng)
        for kind in NUMERIC:
            query = random_query(kind, graph, x, y, rng)
            target, known = target_of(EffectsProblem(graph, query)), Probabilities(graph.dag, ())
            expected = truth(model, query)
            for estimand in estimands(graph.dag, target, (1 << len(graph.names)) - 1, known):
                if estimand.method is Method.INSTRUMENT:
                    continue
                point = {}
                for term in estimand.formula.terms:
                    ((name, _),) = values_of(graph, term.event, 0)
                    point[term] = (model.chance(name, values_of(graph, term.given, term.true)),) * 2
                assert estimand.formula.rough_bounds(point)[0] == pytest.approx(expected, abs=1e-9)
                met[kind, estimand.method, estimand.through.bit_count() > 1] += 1
    for kind in ("ate", "ett"):
        assert met[kind, Method.FRONT_DOOR, True] > 3 and met[kind, Method.ADJUSTMENT, False] > 99
    for kind in ("nde", "nie"):
        assert met[kind, Method.MEDIATION, True] > 3 and met[kind, Method.NO_PATH, False] > 9


def printed_tables(model, graph, rng):
    """A random choice of conditional and joint tables, rounded to whole percentages."""
    observed = [name for name in graph.names if name not in graph.hidden]
    for _ in range(rng.integers(3, 12)):
        name, *given = map(str, rng.permutation(observed)[: rng.integers(1, 4)])
        is_joint, value = len(given) == 1 and rng.random() < 0.3, rng.random() < 0.8
        for values in product((False, True), repeat=len(given)):
            stratum = tuple(zip(given, values, strict=True))
            chance = model.mean(model.actual[name] == value, stratum)
            if is_joint:
                chance *= model.mean(model.actual[given[0]] == values[0])
                yield Figure.printed(((name, value), *stratum), (), f"{chance:.0%}")
            else:
                yield Figure.printed(((name, value),), stratum, f"{chance:.0%}")


def test_whatever_is_printed_the_range_holds_the_truth_and_its_ends_are_reached():
    rng, answers, reached = np.random.default_rng(1), Counter(), 0
    for _ in range(150):
        graph, x, y = random_graph(rng, (3, 3, 4), 0.8)
        model = StructuralModel.random(parents_of(graph), rng)
        figures = tuple(printed_tables(model, graph, rng))
        for kind in NUMERIC:
            problem = EffectsProblem(graph, random_query(kind, graph, x, y, rng), figures)
            estimate = best_estimate(problem, box := box_of(problem))
            if not estimate or estimate.estimand.method is Method.INSTRUMENT:
                continue
            formula, expected = estimate.estimand.formula, truth(model, problem.query)
            low, high = formula.bounds(box)
            assert low - 1e-9 <= expected <= high + 1e-9
            found = derive(problem).answer
            assert found.label in (None, int(problem.query.sign * expected > 1e-9))
            answers[found] += 1
            if formula.is_exact and not estimate.missing and 2 < len(formula.terms) < 8:
                terms = list(formula.terms)
                corners = [
                    formula.rough_bounds({t: (v, v) for t, v in zip(terms, ends, strict=True)})[0]
                    for ends in product(*(box[term] for term in terms))
                ]
                assert (low, high) == (min(corners), max(corners))
                assert isinstance(low, Fraction | int)
                reached += 1
    assert min(answers[found] for found in Answer) > 100 and reached > 50


def test_a_set_is_valid_just_when_adjusting_for_it_gives_the_effect():
    rng, answers = np.random.default_rng(2), Counter()
    for _ in range(120):
        graph, x, y = random_graph(rng, (3, 4, 4, 5))
        others = [name for name in graph.names if name not in (x, y)]
        sets = tuple(tuple(n for n in others if rng.random() < 0.5) for _ in range(2))
        models = [StructuralModel.random(parents_of(graph), rng) for _ in range(4)]
        first, second = (
            all(abs(m.adjusted(x, y, names) - m.quantity("ate", x, y)) < 1e-9 for m in models)
            for names in sets
        )
        found = derive(EffectsProblem(graph, Query(QueryType.ADJUSTMENT, x, y, sets=sets))).answer
        assert found.label == (None if first == second else int(first))
        affects = answer(EffectsProblem(graph, Query(QueryType.COLLIDER_BIAS, x, y))).label
        assert affects == any(abs(m.quantity("ate", x, y)) > 1e-9 for m in models)
        answers[found] += 1
    assert min(answers[found] for found in Answer) > 10


def test_a_counterfactual_is_settled_just_when_all_fitting_individuals_agree():
    rng, doubts = np.random.default_rng(3), Counter()
    for _ in range(300):
        graph, x, y = random_graph(rng)
        equations, mechanisms = [], {}
        for name, causes in parents_of(graph).items():
            *wanted, needs_all, value = (rng.random(len(causes) + 2) < 0.5).tolist()
            rows = np.array(list(product((0, 1), repeat=len(causes)))) == wanted
            table = (rows.all(1) if needs_all else rows.any(1)) == value
            mechanisms[name] = [(1, table)] if causes else [(0.5, [0]), (0.5, [1])]
            if causes:
                literals = tuple(zip(causes, wanted, strict=True))
                equations.append(Equation(name, literals, needs_all, value))
        model = StructuralModel(parents_of(graph), mechanisms)
        evidence = tuple((n, rng.random() < 0.5) for n in graph.names if rng.random() < 0.3)
        setting, sign = rng.random() < 0.5, int(rng.choice([1, -1]))
        fits = np.ones(len(model.weights), bool)
        for name, value in evidence:
            fits &= model.actual[name] == value
        outcomes = set(model.under({x: int(setting)})[y][fits])
        query = Query(QueryType.COUNTERFACTUAL, x, y, sign, evidence, setting=setting)
        found = derive(EffectsProblem(graph, query, equations=tuple(equations)))
        expected = int(outcomes.pop() == (sign > 0)) if len(outcomes) == 1 else None
        assert found.answer.label == expected
        doubts[found.doubt] += 1
    assert min(doubts[doubt] for doubt in (None, Doubt.EVIDENCE, Doubt.IMPOSSIBLE)) > 15


def test_identification_agrees_with_y0():
    """The test for identification is complete. The formulas claim no more, and miss few."""
    identify = pytest.importorskip("y0.algorithm.identify").identify_outcomes
    from y0.dsl import Variable
    from y0.graph import NxMixedGraph

    rng, counts = np.random.default_rng(4), Counter()
    for _ in range(400):
        visible, x, y = random_graph(rng, (3, 4, 5), 0.5)
        pairs = [pair for pair in combinations(visible.names, 2) if rng.random() < 0.3][:5]
        hidden = tuple(f"U{k}" for k in range(len(pairs)))
        arrows = tuple((u, name) for u, pair in zip(hidden, pairs, strict=True) for name in pair)
        graph = Graph(visible.names + hidden, visible.arrows + arrows, frozenset(hidden))
        mixed = NxMixedGraph.from_str_edges(visible.names, visible.arrows, pairs)
        theirs = identify(mixed, Variable(x), Variable(y)) is not None
        target = Target(QueryType.ATE, graph.index(x), graph.index(y))
        found = estimands(
            graph.dag, target, 2 ** len(visible.names) - 1, Probabilities(graph.dag, ())
        )
        observed = 2 ** len(visible.names) - 1
        assert is_identified(graph.dag, target.x, target.y, observed) == theirs
        counts[theirs, any(estimand.method is not Method.INSTRUMENT for estimand in found)] += 1
    assert counts[False, True] == 0
    assert counts[False, False] > 40 and counts[True, True] > 30 * counts[True, False]


def figure(text, number):
    """``Y|X,z`` is P(Y given X and not Z)."""
    event, _, given = text.partition("|")
    event, given = (
        tuple((name.upper(), name.isupper()) for name in part.split(",") if name)
        for part in (event, given)
    )
    return Figure.printed(event, given, number)


def ate(arrows, figures, hidden="", kind=QueryType.ATE):
    graph = Graph.of(map(tuple, arrows.split()), hidden)
    return EffectsProblem(
        graph, Query(kind, "X", "Y"), tuple(figure(*each) for each in figures.items())
    )


def test_the_wald_ratio_is_the_effect_where_that_is_constant_and_comes_with_its_caveat():
    # P(Y) = 0.1 + 0.4 X + 0.3 U and P(X) = 0.1 + 0.5 Z + 0.3 U, with P(U) = 0.5.
    figures = {"X|Z": "75.00%", "X|z": "25.00%", "Y|Z": "55.00%", "Y|z": "35.00%"}
    found = derive(ate("ZX XY UX UY", figures, "U"))
    assert found.answer is Answer.YES and "= 0.400." in found.explain().steps[2]
    assert "does not state" in found.caveat and found.caveat in found.explain().steps
    assert derive(ate("ZX XY UX UY ZY", figures, "U")).doubt is Doubt.UNIDENTIFIED
    assert derive(ate("ZX XY UX UY", figures | {"X|z": "75%"}, "U")).doubt is Doubt.ROUNDING


@pytest.mark.parametrize(
    ("untreated", "doubt"), [("28%", None), ("29%", Doubt.ROUNDING), ("29.0%", None)]
)
def test_a_figure_is_known_to_its_last_digit(untreated, doubt):
    assert derive(ate("XY", {"Y|X": "30%", "Y|x": untreated})).doubt is doubt


def test_a_shared_figure_has_one_value_throughout():
    """Interval arithmetic would let P(X) differ between the two ratios."""
    problem = ate("XY", {"X": "0.5", "X,Y": "30.0%", "x,Y": "24.0%"}, kind=QueryType.CORRELATION)
    formula = best_estimate(problem, box := box_of(problem)).estimand.formula
    low = Fraction(2995, 5500) - Fraction(2405, 4500)
    assert formula.is_exact and formula.bounds(box)[0] == low
    figures = {"M|X": "12%", "M|x": "10%", "Y|X,M": "52%", "Y|X,m": "50%", "Y|x,M": "52%"}
    assert answer(ate("XM MY UX UY", figures | {"Y|x,m": "50%", "X": "50%"}, "U")) is Answer.YES


def test_a_missing_figure_matters_only_if_it_could_change_the_answer():
    strata = {"Y|X,Z": "60%", "Y|x,Z": "50%", "Y|X,z": "30%"}
    assert answer(ate("ZX ZY XY", strata | {"Y|x,z": "10%"})) is Answer.YES
    found = derive(ate("ZX ZY XY", strata | {"Y|x,z": "40%"}))
    assert found.doubt is Doubt.MISSING and "P(Z) (not given)" in found.explain().reason


def test_two_values_of_one_probability_are_a_contradiction():
    problem = ate("XY", {"Y|X": "60%", "y|X": "60%", "Y|x": "10%"})
    assert derive(problem).doubt is Doubt.IMPOSSIBLE


def test_bad_problems_are_refused_with_their_cause():
    with pytest.raises(InputError, match="cycle"):
        ate("XY YX", {})
    with pytest.raises(InputError, match='"Q" is not in the graph'):
        answer(ate("XY", {"Y|Q": "5%"}))
    with pytest.raises(InputError, match="no probability"):
        figure("Y", "130%")
    with pytest.raises(LimitError, match="limit of 10"):
        ate("XY " + " ".join(f"{name}Y" for name in "ABCDEFGHI"), {})
    with pytest.raises(LimitError, match="limit of 5"):
        answer(ate("XY AY BY CY DY EY", {"Y|X,A,B,C,D,E": "5%"}))
