"""Figures and blames against brute force, and the findings and replays that follow from them."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from random import Random

import numpy as np
import pytest

import causeprobe
from causeprobe.core import registry
from causeprobe.core.episodes import Episode
from causeprobe.core.spec import Spec
from causeprobe.evaluation.running.selection import ItemSelection
from causeprobe.graphs.dag import Dag
from causeprobe.tasks.discovery.abilities import ABILITY
from causeprobe.tasks.discovery.family import Discovery
from causeprobe.tasks.discovery.world import world_of
from tests.plain_discovery import Plain
from tests.planted_discovery import PLAYERS, Population

FAMILY = Discovery()
FEW = {"task": "discovery", "variables": range(5, 10), "test_size": 32}


def colliders(edges):
    joined = set(map(frozenset, edges))
    pairs = combinations(sorted(edges), 2)
    return {(u, w, v) for (u, v), (w, x) in pairs if v == x and {u, w} not in joined}


def fitting(truth):
    """Every way to direct the skeleton that has no cycle and the same colliders."""
    for edges in product(*({(u, v), (v, u)} for u, v in truth.edges())):
        if colliders(edges) == colliders(truth.edges()):
            try:
                yield Dag.from_edges(truth.size, edges)
            except ValueError:
                continue


def random_play(world, plain, rng):
    """Replies, with the blames and figures that lists of DAGs give them."""
    names, truth, left = world.names, world.truth, plain.start
    replies, blames, targets, regret = [], set(), [], Fraction()
    for turn in range(1, rng.randint(1, len(names) + 1)):
        if rng.random() < 0.1:
            replies.append("Intervene: everything")
            blames.add(("illegal move", turn))
            continue
        targets.append(target := rng.randrange(len(names)))
        replies.append(f"Intervene: {names[target]}")
        regret += (own := plain.expected(left, target) - plain.optimum(left))
        after = plain.results(left, target)[plain.changed[truth][target]]
        if own:
            blames.add(("wasted experiment" if after == left else "weak experiment", turn))
        left = after
    edges = set(rng.choice(sorted(rng.choice([left, plain.start]), key=Dag.edges)).edges())
    if rng.random() < 0.4:  # one edge is added, turned or dropped
        u, v = rng.sample(range(len(names)), 2)
        edges = edges - {(v, u)} ^ {(u, v)}
    replies.append("Arrows: " + ", ".join(f"{names[u]} -> {names[v]}" for u, v in edges))
    turn, is_right = len(replies), edges == set(truth.edges())
    if not any(edges == set(dag.edges()) for dag in plain.start):
        blames.add(("misread premise", turn))
        for (u, v), target in product(edges, targets):
            seen = plain.results(plain.start, target)[plain.changed[truth][target]]
            was_open = any(dag.has_edge(u, v) for dag in plain.start)
            if target in (u, v) and was_open and not any(dag.has_edge(u, v) for dag in seen):
                blames.add(("misread result", turn))
    elif not any(edges == set(dag.edges()) for dag in left):
        blames.add(("misread result", turn))
    if len(left) > 1:
        blames.add(("lucky guess" if is_right else "early stop", turn))
    is_justified, optimal = is_right and len(left) == 1, plain.optimum(plain.start)
    figures = {
        "justified": is_justified,
        "right": is_right,
        "experiments": len(targets),
        "optimal": optimal,
        "regret": regret,
        "efficiency": optimal / (optimal + regret) if is_justified else 0,
    }
    return replies, blames, {name: float(value) for name, value in figures.items()}


def test_every_blame_and_figure_agrees_with_lists_of_dags():
    rng, seen, reasons = Random(0), Counter(), []
    for item in FAMILY.generate(Spec((4, 5), 40, 1)):
        world = world_of(item)
        plain = Plain(fitting(world.truth))
        for _ in range(25):
            replies, blames, figures = random_play(world, plain, rng)
            turns = [turn for reply in replies for turn in (reply, "")][:-1]
            score = FAMILY.score(Episode(item, turns=tuple(turns)))
            assert {(blame.mistake, blame.turn) for blame in score.blames} == blames
            assert score.figures == pytest.approx(figures)
            assert score.credit == figures["justified"]
            seen.update(name for name, _ in blames)
            reasons += [blame.reason for blame in score.blames]
    assert len(seen) == 7 and min(seen.values()) > 20
    for words in (
        "no edge joins",
        "gave none",
        "forces",
        "its collider",
        "cycle",
        "did not change",
    ):
        assert any(words in reason for reason in reasons), words


@pytest.fixture(scope="module")
def population():
    return Population(ItemSelection(**FEW, probes="rename").evaluator(with_baselines=False))


@pytest.mark.parametrize(
    ("mix", "finding"),
    [
        ({"solver": 1}, "plays soundly"),
        ({"greedy": 0.91, "repeats": 0.03, "hasty": 0.03, "misremembers": 0.03}, "plays soundly"),
        ({"solver": 0.5, "repeats": 0.5}, "wastes experiments"),
        ({"solver": 0.5, "misremembers": 0.5}, "misreads results"),
        ({"solver": 0.5, "forgets": 0.5}, "misreads the premise"),
        ({"solver": 0.5, "hasty": 0.5}, "stops early"),
        ({"solver": 0.5, "rambles": 0.5}, "makes illegal moves"),
        (
            {"solver": 0.7, "forgets": 0.1, "hasty": 0.1, "misremembers": 0.1},
            "slips, with no sure habit",
        ),
    ],
)
def test_a_planted_habit_is_the_only_finding(population, mix, finding):
    rng = np.random.default_rng(0)
    found, _ = population.judge(population.sample(120, rng), mix, rng, by_item=True)
    assert list(found) == [finding]


def test_a_player_that_needs_the_usual_names_is_told_so(population):
    rng, mix = np.random.default_rng(0), {"solver": 0.8, "misremembers": 0.2}
    found, _ = population.judge(population.sample(120, rng), mix, rng, under="rename")
    assert list(found) == ["depends on variable names"]


def test_a_run_stores_figures_blames_and_replays_that_open_without_the_family(
    tmp_path, monkeypatch
):
    def thorough(texts):
        """It tries every variable, but on 7 of them its second reply is cut off."""
        cut = causeprobe.Prediction(None, response="<script>So.\nIntervene: A", fault="cut off")
        return [
            cut
            if "of 7 variables" in text and "Assistant:" in text
            else f"<think>Hm.</think>{PLAYERS['every-variable'](text)}"
            for text in texts
        ]

    run = causeprobe.evaluate(thorough, tmp_path, **FEW, probes="original")

    models, lines = run.results["models"], (tmp_path / "predictions.jsonl").read_text()
    rows = [row for row in map(json.loads, lines.splitlines()) if row["model"] == "thorough"]
    own, cut = models["thorough"], [row for row in rows if row.get("fault")]
    for name in ("right", "justified", "experiments", "optimal", "regret"):
        low, high = own["discovery"]["intervals"][name]
        mean = np.mean([row["figures"][name] for row in rows])
        assert low < own["discovery"][name] == pytest.approx(mean) and mean < high
    assert own["score"] == pytest.approx(own["discovery"]["justified"]) == 1 - len(cut) / 32
    assert {(r["figures"]["experiments"], r["blames"][-1]["turn"]) for r in cut} == {(1, 2)}
    assert own["findings"][0]["finding"] == "wastes experiments"
    assert own["score_margin"]["value"] == own["score"]
    assert models["baseline:solver"]["discovery"]["regret"] == 0
    assert models["baseline:solver"]["discovery"]["intervals"]["regret"] == pytest.approx(
        [0, -np.log(0.025) / 32]  # Poisson's bound when none of 32 items had a cost
    )
    assert models["baseline:guess"]["discovery"]["efficiency"] == 0
    assert [f["finding"] for f in models["baseline:solver"]["findings"]] == ["plays soundly"]
    replays = {replay["mistake"]: replay["steps"] for replay in own["episodes"]["replays"]}
    start, first, *_, answer, truth = replays["wasted experiment"]
    assert start["picture"]["lines"] and first["reasoning"] == "<think>Hm.</think>"
    assert answer["picture"]["arrows"] == truth["picture"]["arrows"]
    assert [step["turn"] for step in replays["no answer"]] == [None, 1, 2]

    monkeypatch.setattr(registry, "families", lambda: iter(()))
    page = causeprobe.write_report(tmp_path, tmp_path / "again.html").path.read_text()
    assert "The true graph" in page and "0.00*" in page
    assert "&lt;script&gt;So." in page and "<script>So." not in page


def test_the_profiles_items_offer_a_choice_and_leave_a_careful_player_time():
    items = ABILITY.draw(24, 0)
    assert len({item.id for item in items}) == len({item.group for item in items}) == 24
    for item in items[:6]:
        plain = Plain(fitting((world := world_of(item)).truth))

        def longest(dags, plain=plain):
            parts = (plain.results(dags, target).values() for target in range(plain.size))
            return max((1 + longest(p) for each in parts for p in each if p != dags), default=0)

        assert longest(plain.start) < world.turns == ABILITY.turns
        assert any(0 < world.start.regret(target) < 1 for target in world.start.useful)
