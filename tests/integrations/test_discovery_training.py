"""Discovery's environment and chat data. The tests that need TRL skip without it."""

import inspect
import json
import re
import subprocess
import sys
from itertools import cycle
from pathlib import Path
from random import Random

import pytest

import causeprobe
from causeprobe.backends.api.tool_calls import schema
from causeprobe.core.episodes import Episode
from causeprobe.core.splits import Split, split_of
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.tasks.discovery.family import Discovery
from causeprobe.tasks.discovery.moves import write_arrows
from causeprobe.tasks.discovery.players import POLICIES, Player
from causeprobe.tasks.discovery.world import world_of
from tests.sample_rows import load

FAMILY = Discovery()
OVER = "The game is over. Call no more tools."
QUICK = {"use_cpu": True, "bf16": False, "save_strategy": "no", "logging_steps": 1}


@pytest.fixture(scope="module")
def rows():
    return causeprobe.discovery_rows(40)


def call_by(policy, text):
    """The tool and the argument that a baseline chooses, from what a model would see."""
    kind, argument = Player(POLICIES[policy]).reply(text).split(": ")
    return (
        ("answer", {"arrows": argument})
        if kind == "Arrows"
        else ("intervene", {"variable": argument})
    )


def explored(environment, row, policy):
    """Starts the row and makes a baseline's experiments. Gives the answer that it would give."""
    environment.reset(**row)
    text = row["input"]
    while (call := call_by(policy, text))[0] == "intervene":
        text += f"\n{environment.intervene(**call[1])}"
    return call[1]["arrows"]


def turned(arrows):
    return re.sub(r"(\w) -> (\w)", r"\2 -> \1", arrows)


def test_every_cheat_earns_less_than_any_justified_economical_play(rows):
    environment, good = causeprobe.DiscoveryEnvironment(), []

    def earned(row, policy, *answers):
        explored(environment, row, policy)
        for answer in answers:
            environment.answer(answer)
        return environment.get_reward()

    for row in rows:
        right = row["cells"]["arrows"]
        wrong = turned(right)
        assert earned(row, "solver", right) == 1
        good += [earned(row, policy, right) for policy in ("greedy", "random")]
        assert 0 < earned(row, "every-variable", right) < 0.5
        assert earned(row, "guess", right) == earned(row, "solver") == 0
        assert earned(row, "solver", wrong, right) == earned(row, "solver", right, wrong) == 0
        assert earned(row, "solver", right, right) == 0
        for hedge in (f"{right}, {wrong}", right.replace("->", "<->"), f"{wrong}\nArrows: {right}"):
            assert earned(row, "solver", hedge) == 0
            assert earned(row, "solver", hedge, right) < 0.5
    assert 0.5 < min(good) < 1


def test_stopping_one_experiment_early_earns_nothing_even_if_right(rows):
    environment = causeprobe.DiscoveryEnvironment()
    for row in rows:
        item = causeprobe.Item.from_text(row["input"], cells=row["cells"])
        environment.reset(**row)
        for reply in FAMILY.demonstration(item).replies[:-2]:
            environment.intervene(reply[-1])
        environment.answer(row["cells"]["arrows"])
        assert environment.get_reward() == 0


def test_an_answer_sent_along_with_the_experiments_earns_half_at_most_on_average(rows):
    """A model that has seen no result makes the same calls in every world."""
    environment = causeprobe.DiscoveryEnvironment()
    for row in sorted(rows, key=lambda row: row["cells"]["optimal"])[:12]:
        world = world_of(item := causeprobe.Item.from_text(row["input"], cells=row["cells"]))
        targets, earned = [reply[-1] for reply in FAMILY.demonstration(item).replies[:-1]], []
        for truth in equivalent_dags(world.truth):
            arrows = write_arrows(truth.edges(), world.names)
            environment.reset(input=row["input"], arrows=arrows)
            for target in targets:
                environment.intervene(target)
            environment.answer(row["cells"]["arrows"])
            earned.append(environment.get_reward())
        assert sum(earned) == 1 <= len(earned) / 2


def test_rollouts_share_the_rows_world_and_an_instance_keeps_nothing(rows):
    used, rng = causeprobe.DiscoveryEnvironment(), Random(0)
    for row in rows:
        assert split_of(row["group"]) is Split.TRAIN
        fresh, right = causeprobe.DiscoveryEnvironment(), row["cells"]["arrows"]
        assert used.reset(**row) is fresh.reset(**row) is None
        assert right not in json.dumps(row["prompt"]) + repr(used)
        for target in rng.choices("ABC", k=2):
            assert used.intervene(target) == fresh.intervene(variable=target)
        assert explored(used, row, "solver") == right
        assert used.answer(right) == used.intervene("A") == OVER
        assert used.get_reward() == 1
        used.answer(right)  # a forfeit, which the next row must not inherit


@pytest.mark.parametrize(
    "arguments",
    [{"variable": "Z"}, {"variable": "A, B"}, {"variable": None}, {"self": "A"}, {}],
)
def test_bad_arguments_are_corrected_and_cost_a_turn_until_none_is_left(rows, arguments):
    environment, row = causeprobe.DiscoveryEnvironment(), rows[0]
    environment.reset(**row)
    turns = int(re.search(r"at most (\d+) turns", row["input"])[1])
    *corrections, last = (environment.intervene(**arguments) for _ in range(turns))
    assert all("Call one tool" in correction for correction in corrections)
    assert last == environment.intervene("A") == OVER
    assert environment.get_reward() == 0


def test_a_row_of_an_item_file_gets_its_prompt_and_a_faulty_row_is_refused(rows, command):
    environment, row = causeprobe.DiscoveryEnvironment(), rows[0]
    assert environment.reset(input=row["input"], **row["cells"]) == row["prompt"][0]["content"]
    causeprobe.write_chat_data("text.jsonl", task="discovery", size=2, completions=True)
    for faulty, cause in [
        ({"prompt": row["prompt"]}, "no item"),
        (row | {"cells": None}, "column arrows"),
        (load(Path("text.jsonl"))[0], "--tools"),
    ]:
        with pytest.raises(causeprobe.InputError, match=cause):
            environment.reset(**faulty)
        with pytest.raises(causeprobe.InputError, match="call reset"):
            environment.get_reward()


def test_the_environment_needs_neither_trl_nor_torch():
    code = "import causeprobe, sys; causeprobe.DiscoveryEnvironment(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"trl", "torch", "transformers", "datasets"} & set(loaded)


@pytest.mark.parametrize("flags", [[], ["--tools"], ["--prompt", "direct", "--completions"]])
def test_each_written_episode_replays_as_justified_without_regret(command, flags):
    causeprobe.write_chat_data(size=2, variables=4)  # an earlier export is replaced
    assert command("chat-data", "--task", "discovery", "--size", 24, *flags).status == 0

    lines, tools = load(Path("chat.jsonl")), {tool.name: tool for tool in FAMILY.tools}
    assert len(lines) == 24
    for line in lines:
        asked, *later = line.get("messages") or line["prompt"] + line["completion"]
        assert asked["content"].endswith(line["input"])
        assert ("Call one tool" in asked["content"]) == ("--tools" in flags) == ("tools" in line)
        assert ("Still open" in later[0]["content"]) == ("direct" not in flags)
        assert split_of(line["group"]) is Split.TRAIN
        episode = Episode(causeprobe.Item.from_text(line["input"], cells=line["cells"]))
        for at, message in enumerate(later):
            text = message["content"]
            if at % 2:
                assert message["role"] == ("tool" if "--tools" in flags else "user")
                assert text == FAMILY.respond(episode)
            elif "--tools" in flags:
                ((name, arguments),) = (call["function"].values() for call in message["tool_calls"])
                text += f"\n{tools[name].as_text(arguments[tools[name].parameter])}"
            episode = episode.continued(text)
        score = FAMILY.score(episode)
        assert (score.figures["justified"], score.figures["regret"], score.blames) == (1, 0, ())


def test_chat_data_refuses_what_it_cannot_write(command):
    assert "leave out --tools" in command("chat-data", "--tools").refusal()
    assert "no twins" in command("chat-data", "--task", "discovery", "--twins").refusal()


@pytest.fixture
def trl():
    return pytest.importorskip("trl")


@pytest.fixture
def tiny_qwen(trl):
    """Random weights and a tokenizer of bytes, with a chat template whose calls TRL can parse."""
    from trl.chat_template_utils import qwen2_5_chat_template

    from tests.backends.hf import tiny

    words = tiny.tokenizer(qwen2_5_chat_template)
    words.add_special_tokens({"eos_token": "<|im_end|>"})
    words.add_tokens(['<tool_call>\n{"name": "', '", "arguments": {"', '"}}\n</tool_call>'])
    sizes = {"max_position_embeddings": 8192, "num_hidden_layers": 1}
    return tiny.network("llama", eos_token_id=words.eos_token_id, **sizes), words


def test_trl_finds_just_the_tasks_tools(trl):
    from transformers.utils import get_json_schema

    environment = causeprobe.DiscoveryEnvironment()
    public = [name for name, _ in inspect.getmembers(environment) if name[0] != "_"]
    assert public == ["answer", "get_reward", "intervene", "reset"]
    for tool in FAMILY.tools:
        assert get_json_schema(getattr(environment, tool.name)) == schema(tool)


@pytest.mark.parametrize("tools", [False, True])
def test_sft_trains_on_the_models_side_of_the_episodes(command, trl, tiny_qwen, tools):
    from datasets import load_dataset

    network, words = tiny_qwen
    causeprobe.write_chat_data(task="discovery", size=2, variables=4, tools=tools)
    data = load_dataset("json", data_files="chat.jsonl", split="train", cache_dir="cache")
    settings = trl.SFTConfig(max_steps=1, max_length=None, assistant_only_loss=True, **QUICK)
    trainer = trl.SFTTrainer(network, settings, train_dataset=data, processing_class=words)

    assert trainer.train().training_loss > 0
    labels = trainer.data_collator([trainer.train_dataset[0]])["labels"][0]
    learned = words.decode(labels[labels >= 0])
    assert "Still open" in learned and " changes " not in learned
    assert bool(re.search(r'"arguments": \{"variable": "\w"\}', learned)) == tools


def script(network, words, manners):
    """Let the network say only what each rollout's manner dictates, which it names first."""
    generate = network.generate

    def reply(context):
        named = re.search(r"assistant\n(\S+)", context)
        manner = named[1] if named else next(manners)
        if OVER in context:
            return "Done."
        name, arguments = call_by(manner, context)
        call = json.dumps({"name": name, "arguments": arguments})
        return f"{manner}\n<tool_call>\n{call}\n</tool_call>"

    def scripted(input_ids, **options):
        replies = (reply(context) + words.eos_token for context in words.batch_decode(input_ids))
        tokens = [words.encode(text, add_special_tokens=False) for text in replies]

        def allowed(row, so_far):
            return [tokens[row][min(len(so_far) - input_ids.size(1), len(tokens[row]) - 1)]]

        return generate(input_ids, prefix_allowed_tokens_fn=allowed, **options)

    network.generate = scripted


def test_grpo_calls_the_tools_and_learns_from_the_rewards(command, trl, tiny_qwen):
    from datasets import Dataset

    network, words = tiny_qwen
    rows = {r["input"]: r for r in causeprobe.discovery_rows(24, 4) if r["cells"]["optimal"] == 1}
    rows = list(rows.values())
    script(network, words, cycle(["solver", "guess", "every-variable", "solver"]))
    before, seen = network.lm_head.weight.detach().clone(), []

    def watch(completions, environments, **others):
        seen.append((completions, [environment.get_reward() for environment in environments]))
        return [0] * len(completions)

    sizes = {"num_generations": 4, "per_device_train_batch_size": 4, "max_completion_length": 900}
    trainer = trl.GRPOTrainer(
        network,
        watch,
        trl.GRPOConfig(max_steps=2, learning_rate=0.01, **sizes, **QUICK),
        Dataset.from_list(rows),
        processing_class=words,
        environment_factory=causeprobe.DiscoveryEnvironment,
    )
    trainer.train()

    assert len(seen) == 2
    for (completions, rewards), logged in zip(seen, trainer.state.log_history, strict=False):
        assert rewards == [1, 0, 1 / 8, 1]
        assert completions[0][1]["content"].startswith("Intervening on ")
        assert completions[0][1] == completions[3][1] in completions[2]
        assert logged["tools/failure_frequency"] == 0
        assert logged["reward"] == pytest.approx(sum(rewards) / 4)
    assert not before.equal(network.lm_head.weight)
