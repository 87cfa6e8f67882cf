"""Items, their probes, and episodes on them."""

import re
from collections import Counter
from dataclasses import replace

import pytest
from scipy.stats import kstest

import causeprobe
from causeprobe.core.episodes import Episode
from causeprobe.core.predictions import Prediction
from causeprobe.core.seeds import stream
from causeprobe.core.spec import Spec
from causeprobe.core.splits import Split, split_of
from causeprobe.evaluation.running.episodes import play
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.graphs.groups import marked_code
from causeprobe.tasks.discovery import generation
from causeprobe.tasks.discovery.family import Discovery
from causeprobe.tasks.discovery.generation import GRADES, grade_of, items_of
from causeprobe.tasks.discovery.players import POLICIES, Player
from causeprobe.tasks.discovery.steps import steps_of
from causeprobe.tasks.discovery.world import world_of

FAMILY = Discovery()


@pytest.fixture(scope="module")
def items():
    return list(items_of(Spec(tuple(range(3, 13)), 24), Split.TEST))


def played(items, reply):
    def ask(episodes):
        return [Prediction(None, response=reply(str(e.conversation))) for e in episodes]

    endings = play(FAMILY, list(map(Episode, items)), ask)
    return [(Episode(i, turns=end.turns), end.score) for i, end in zip(items, endings, strict=True)]


def test_items_are_held_out_and_evenly_graded(items):
    assert Counter(grade_of(world_of(i).start) for i in items) == dict.fromkeys(GRADES, 6)
    assert {split_of(item.group) for item in items} == {Split.TEST}
    assert any(world_of(item).start.known.edges() for item in items)
    for item in items:
        start = world_of(item).start
        assert (item.cells["optimal"], item.group) == (
            float(start.optimum),
            FAMILY.facts(item).group,
        )
        assert start.count > 1


def test_the_truth_is_uniform_given_the_text():
    """Its rank among the fitting DAGs, which are sorted by their names, shows any tilt."""
    ranks, rng = [], stream(0)
    for world in map(world_of, FAMILY.generate(Spec((5, 6, 7), 300))):
        fitting = sorted(dag.parents for dag in equivalent_dags(world.truth))
        ranks.append((fitting.index(world.truth.parents) + rng.random()) / len(fitting))
    assert kstest(ranks, "uniform").pvalue > 0.01


def test_the_text_says_nothing_of_the_truth(items, monkeypatch):

    def other_truths(seed, purpose, *rest):
        return stream(seed + ("truths" in purpose), purpose, *rest)

    monkeypatch.setattr(generation, "stream", other_truths)
    others = list(items_of(Spec(tuple(range(3, 13)), 24), Split.TEST))
    assert others == items
    assert sum(a.cells != b.cells for a, b in zip(items, others, strict=True)) > 12
    for probe in FAMILY.probes:
        one, other = (probe.apply(each[:8], FAMILY.read) for each in (items, others))
        assert [row.item.text for row in one] == [row.item.text for row in other]


@pytest.mark.parametrize("probe", FAMILY.probes, ids=lambda probe: probe.name)
def test_the_truth_follows_a_probe(items, probe):
    rows = probe.apply(items, FAMILY.read)
    assert sum(row.changed for row in rows) > 18
    for item, row in zip(items, rows, strict=True):
        assert re.fullmatch(r"Premise: .*\n.*", row.item.text)
        assert row.facts == FAMILY.facts(item)
        assert marked_code(world_of(row.item).truth) == marked_code(world_of(item).truth)


@pytest.mark.parametrize("name", POLICIES)
def test_the_baselines_play_from_the_text(items, name):
    words = next(probe for probe in FAMILY.probes if probe.name == "words")
    renamed = [row.item for row in words.apply(items, FAMILY.read)]
    episodes = played(renamed, Player(POLICIES[name]).reply)
    assert all(score.answer for _, score in episodes)
    assert {score.credit for _, score in episodes} == {name not in ("guess", "majority")}
    regret = sum(step.regret for episode, _ in episodes for step in steps_of(episode))
    assert (regret > 0) == (name in ("every-variable", "random", "greedy"))


def test_a_plan_for_the_conversation_is_a_best_move(items):
    def reply(text):
        prompt = f"{FAMILY.definitions}\n\n{text}"
        return causeprobe.solve(prompt, plan=True).move if "User:" in text else "Hm."

    for episode, score in played(items[:8], reply):
        assert score.credit == 1
        assert not any(step.regret for step in steps_of(episode))


def test_slips_and_repeats_cost_turns_until_there_is_no_answer(items):
    for reply in ("Intervene: Z", "Intervene: A"):
        for episode, score in played(items[:6], lambda text, reply=reply: reply):
            assert f"at most {len(episode.replies)} turns" in episode.item.text
            assert len(episode.replies) == episode.item.num_variables + 2
            assert (score.answer, score.credit) == (None, 0)
            last = steps_of(episode)[-1]
            assert (last.regret, "End your reply" in last.message) == ("A" in reply, "Z" in reply)


def test_a_guess_in_the_last_turn_is_no_early_stop(items):
    def blames(slips):
        answer = f"Arrows: {items[0].cells['arrows']}"
        score = FAMILY.score(Episode(items[0], turns=("Hm.", "") * slips + (answer,)))
        return {blame.mistake for blame in score.blames} - {"illegal move"}

    assert blames(FAMILY.turns_for(items[0]) - 1) == {"forced guess"}
    assert blames(FAMILY.turns_for(items[0]) - 2) == {"lucky guess"}


def test_a_probe_of_the_users_may_reword_the_item(items):
    item = replace(items[0], premise=items[0].premise.replace("Suppose", "Imagine"))
    assert FAMILY.read(item) is None
    assert world_of(item) == world_of(items[0])


@pytest.mark.parametrize("format", ["csv", "jsonl"])
def test_a_generated_file_is_perturbed_and_evaluated(tmp_path, format):
    written = causeprobe.generate(tmp_path, task="discovery", variables=7, size=8, format=format)
    copy = causeprobe.perturb(written["train"].path, "permute", tmp_path / f"copy.{format}")
    run = causeprobe.evaluate("baseline:solver", tmp_path / "run", data=copy.path, probes="words")
    assert run.results["models"]["baseline:solver"]["score"] == 1


def test_a_file_needs_only_items_and_arrows_and_renamed_answers_are_not_compared(tmp_path, items):
    rows = [{"input": i.text.replace("\n", " "), "arrows": i.cells["arrows"]} for i in items[:4]]
    run = causeprobe.evaluate("baseline:solver", tmp_path, data=rows, probes="rename,reorder")
    own = run.results["models"]["baseline:solver"]
    assert own["score"] == 1
    assert [own["probes"][probe]["agreement"] for probe in ("rename", "reorder")] == [None, 1]


@pytest.mark.parametrize(
    ("cells", "error"),
    [
        ({"arrows": "A -> B"}, "does not fit the premise"),
        ({"arrows": "A -> B -> C -> A"}, "no DAG on the premise's variables"),
        ({"arrows": None}, "give the true one"),
        ({"input": "Hello.", "arrows": "A -> C, B -> C"}, "nothing to find"),
        ({"input": "Hello.", "arrows": None}, 'a line that opens with "Premise:"'),
    ],
)
def test_a_faulty_row_is_refused_before_any_request(tmp_path, items, cells, error):
    rows = [item.row() for item in items[:4]]
    with pytest.raises(causeprobe.InputError, match=error):
        causeprobe.evaluate(pytest.fail, tmp_path, data=[*rows[:3], rows[3] | cells])


def test_sizes_past_the_limit_are_refused():
    with pytest.raises(causeprobe.InputError, match="3 to 12 variables"):
        causeprobe.items(task="discovery", variables=13)
