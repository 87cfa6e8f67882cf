"""The options that choose items, and the test sets that a family owns."""

import inspect
import pydoc

import pytest
import typer

import causeprobe
from causeprobe.cli.main import app
from causeprobe.core import registry
from causeprobe.data.options import Use
from tests.families import ENTAILMENT

COMMANDS = {
    "evaluate": ("evaluate", Use.TEST),
    "dry_run": ("evaluate", Use.TEST),
    "write_prompts": ("prompts", Use.TEST),
    "write_batch": ("prompts", Use.TEST),
    "write_lm_eval_tasks": ("lm-eval-tasks", Use.TEST),
    "write_chat_data": ("chat-data", Use.CHAT),
    "generate": ("generate", Use.GENERATE),
    "train": ("train", Use.TRAIN),
    "study": ("study", Use.STUDY),
    "perturb": ("perturb", Use.PERTURB),
    "audit": ("audit", Use.AUDIT),
    "solve": ("solve", Use.SOLVE),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_function_and_its_command_take_the_same_options(name):
    command, use = COMMANDS[name]
    keywords = inspect.signature(getattr(causeprobe, name)).parameters
    flags = {flag.name: flag for flag in typer.main.get_command(app).commands[command].params}
    for option in use.options:
        assert keywords[option.name].default == option.default
        if option.name == "options":
            assert "text_column" in flags
        else:
            assert flags[option.name].default == option.default


def test_help_shows_each_keyword_with_its_meaning():
    shown = pydoc.render_doc(causeprobe.evaluate, renderer=pydoc.plaintext)
    assert "limit: int | None = None" in shown and "limit: Keep this many items" in shown


@pytest.mark.parametrize(
    ("keyword", "hint"),
    [
        ("varibles", "did you mean variables"),
        ("wording", "use out, prompt, samples, profile, budget, data"),
    ],
)
def test_a_keyword_that_is_not_taken_is_named(tmp_path, keyword, hint):
    with pytest.raises(TypeError, match=f"write_prompts.. has no keyword '{keyword}'; {hint}"):
        causeprobe.write_prompts(tmp_path / "a.jsonl", **{keyword: 4})
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ({"task": "effects", "probe": "rename", "shift": 3}, "does not apply to the effects task"),
        ({"probe": "swap", "shift": 3}, "applies to the rename probe only"),
        ({"task": "effects", "suite": "evidence"}, "effects task has no evidence suite"),
        ({"suite": "evidense"}, "did you mean evidence"),
        ({"test_set": 4}, "no test set"),
    ],
)
def test_what_a_family_does_not_have_is_refused(choice, cause):
    with pytest.raises(causeprobe.InputError, match=cause):
        causeprobe.items(size=4, variables=4, **choice)


def test_an_earlier_test_set_leaves_the_family_as_it_is():
    latest = list(ENTAILMENT.probes)
    first = ENTAILMENT.in_test_set(1)
    assert (first.test_set, ENTAILMENT.test_set) == (1, 3)
    assert first.probes != latest == list(ENTAILMENT.probes) == first.in_test_set(None).probes


class Parity(causeprobe.TaskFamily):
    task = causeprobe.Task("parity", headline="accuracy")
    definitions = "Judge the claim."
    test_set = 4
    noun = "number"

    def in_test_set(self, test_set):
        family = super().in_test_set(test_set)
        family.noun = "figure" if family.test_set < 4 else "number"
        return family

    def generate(self, spec):
        for n in range(spec.size):
            text = f"The {self.noun} is {n}. It is odd."
            yield causeprobe.Item.from_text(text, n % 2, id=str(n), group=f"n{n}")

    def facts(self, item):
        return causeprobe.Facts(int(item.text.split()[3].rstrip(".")) % 2)


def test_an_outside_family_numbers_its_own_test_sets(monkeypatch, tmp_path):
    found = {"families": {"parity": Parity()}}
    monkeypatch.setattr(registry, "plugins", lambda group, check: found.get(group, {}))
    for asked, number, noun in ((None, 4, "number"), (4, 4, "number"), (3, 3, "figure")):
        path = tmp_path / "prompts.jsonl"
        causeprobe.write_prompts(path, task="parity", test_size=4, test_set=asked)
        assert path.read_text().count(f'"test_set": {number}') == 4
        assert path.read_text().count(f"The {noun} is") == 4
    with pytest.raises(causeprobe.InputError, match="give --variables"):
        causeprobe.items(task="parity", suite="scaling")
