"""An answer meets its item by key, and the key binds the text and the prompt."""

import json
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import causeprobe
from causeprobe.backends.base import ItemText
from causeprobe.backends.file.answers import AnswerFile
from causeprobe.backends.file.backend import FileBackend
from causeprobe.backends.file.keys import Key
from causeprobe.backends.file.matching import Matching
from causeprobe.backends.options import BackendOptions
from causeprobe.core.errors import InputError
from causeprobe.evaluation.running.selection import ItemSelection
from tests.sample_rows import LABELS, PROBLEMS, TEXTS, load, rows, save

pytestmark = pytest.mark.usefixtures("small_baselines")

RELEASED = Path(__file__).parents[2] / "fixtures" / "answers-test-set-2"
"""What release fd25c20 wrote: a step-by-step batch for ``rows()``, and prompts for ``EFFECTS``."""
EFFECTS = {"task": "effects", "test_size": 8, "seed": 1}
ITEMS = {"data": "items.csv", "probes": "rename"}
QUERIES = [ItemText(str(id), text) for id, text in enumerate(TEXTS)]


def right(prompt):
    return ["No", "Yes"][causeprobe.solve(prompt[prompt.rindex("Premise:") :]).label]


def answered(requests):
    asked = ((r["custom_id"], r["body"]["messages"][0]["content"]) for r in requests)
    return [{"custom_id": id, "response": right(prompt)} for id, prompt in asked]


def batch(**options):
    (path,) = causeprobe.write_batch("m", **ITEMS | options).paths
    return load(path)


def scored(lines, out="run", **options):
    source = save(Path(f"{out}.jsonl"), lines)
    return causeprobe.evaluate(f"file:{source}", out, name=out, **options).results["models"][out]


def unscored(lines, **choice):
    """Whether each answer is right, and the warnings, without the wait for the baselines."""
    backend = FileBackend(str(save(Path("answers.jsonl"), lines)), BackendOptions())
    evaluator = ItemSelection(**choice).narrowed(backend).evaluator(with_baselines=False)
    responses = backend.answer(evaluator.queries(Path()))
    given = [prediction.answer for prediction in responses.predictions["original"]]
    return given == [item.label for item in evaluator.data.test], responses.warnings


def accuracies(result):
    return {scores["accuracy"] for scores in result["probes"].values()}


def matched(tmp_path, lines, queries=QUERIES, name="a.jsonl"):
    answers = AnswerFile(save(tmp_path / name, lines)).answers
    found = Matching(answers, {"original": queries}, is_sample=False).found["original"]
    return [answer and answer.content.reply.text for answer in found]


@pytest.fixture
def _items(command):
    save(Path("items.csv"), rows())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.from_regex(r"\w[\w.-]{0,8}", fullmatch=True), st.integers(0, 10**6))
def test_any_probe_s_key_reads_back_and_has_only_what_providers_allow(probe, row):
    key = Key(probe, str(row), 3, "0123456789ab", "cdef01")
    assert re.fullmatch("[a-zA-Z0-9_-]+", str(key))
    assert Key.read(str(key)) == key


@pytest.mark.usefixtures("_items")
@pytest.mark.parametrize("column", ["custom_id", "key", "id", "Request"])
def test_a_key_alone_finds_the_probe_and_the_item(column):
    lines = [{column: x["custom_id"], "response": x["response"]} for x in answered(batch())]
    result = scored(lines[::-1], data="items.csv")
    assert (list(result["probes"]), accuracies(result)) == (["original", "rename"], {1})


@pytest.mark.parametrize(
    "about",
    [
        lambda n: {"custom_id": str(n)},
        lambda n: {"key": n},
        lambda n: {"question_id": n},
        lambda n: {"": n},
        lambda n: {"metadata": {"id": n}},
        lambda n: {"prompt": f"Think. {TEXTS[n]} Well?"},
        lambda n: {"input": TEXTS[n], "n": 1},
        lambda n: {"premise": PROBLEMS[n][0], "hypothesis": PROBLEMS[n][1]},
        lambda n: {"messages": [{"role": "user", "content": TEXTS[n]}]},
        lambda n: {"request": {"contents": [{"parts": [{"text": TEXTS[n]}]}]}},
    ],
)
def test_a_key_of_any_kind_outranks_the_order(tmp_path, about):
    for seed in range(6):
        order = random.Random(seed).sample(range(4), 4)
        lines = [about(n) | {"response": f"to {n}"} for n in order]
        assert matched(tmp_path, lines) == [f"to {n}" for n in range(4)]


@pytest.mark.parametrize(
    ("about", "cause"),
    [
        (lambda n: {"custom_id": f"request-{n}"}, "must be an id of --data"),
        (lambda n: {"idx": n + 1}, '"idx" .* names its rows'),
        (lambda n: {"uid": "wxyz"[n]}, '"uid" .* names its rows'),
        (lambda n: {"id": n, "input": TEXTS[n - 1]}, "another text"),
        (lambda n: {"prompt": TEXTS[n].replace("C", "D")}, "about no item"),
        (lambda n: {"prompt": f"{TEXTS[n - 1]} No. {TEXTS[n]}"[:-1] * (n < 3) or "?"}, "several"),
    ],
)
def test_a_key_that_fits_no_item_is_never_passed_over(tmp_path, about, cause):
    with pytest.raises(InputError, match=cause):
        matched(tmp_path, [about(n) | {"response": "No"} for n in (2, 0, 3, 1)])


def test_a_column_that_only_counts_the_rows_leaves_them_in_order(tmp_path):
    lines = [{"no": n + 1, "seconds": 9 - n, "response": f"to {n}"} for n in range(4)]
    assert matched(tmp_path, lines, name="a.csv") == [f"to {n}" for n in range(4)]


def test_a_text_is_not_taken_for_a_shorter_one_inside_it(tmp_path):
    texts = [f"Premise: A is big. {more}\nHypothesis: A wins." for more in ("", "B is big.", "C.")]
    queries = [ItemText(str(n), text) for n, text in enumerate(texts)]
    lines = [{"prompt": texts[n], "response": f"to {n}"} for n in (2, 1)]
    assert matched(tmp_path, lines, queries) == [None, "to 1", "to 2"]


def test_a_row_may_be_mended_but_not_answered_twice(tmp_path):
    lines = [{"id": n, "response": "No"} for n in range(4)]
    assert matched(tmp_path, [{"id": 1, "response": ""}, *lines]) == ["No"] * 4
    with pytest.raises(InputError, match="already answers"):
        matched(tmp_path, [{"id": 1, "response": "Yes"}, *lines])


@pytest.mark.parametrize(
    ("choice", "kept"),
    [
        ({}, ["probe", "id", "test_set"]),
        ({"suite": "corr2cause"}, ["probe", "id", "test_set"]),
        ({"test_set": 2}, ["custom_id"]),
        ({"test_set": 2}, ["id", "prompt", "test_set"]),
    ],
)
def test_answers_to_another_seed_s_items_are_refused(command, choice, kept):
    choice = EFFECTS | choice
    causeprobe.write_prompts(probes="original", **choice)
    asked = zip(load(Path("prompts.jsonl")), causeprobe.items(**choice), strict=True)
    lines = [{k: line[k] for k in kept} | {"prediction": item["label"]} for line, item in asked]
    with pytest.raises(InputError, match="--seed"):
        unscored(lines, **choice | {"seed": 2})
    assert unscored(lines[::-1], **choice) == (True, [])


@pytest.mark.usefixtures("_items")
def test_batches_with_different_prompts_are_never_mixed():
    Path("mine.txt").write_text("Well? {input}")
    direct, mine = answered(batch()), answered(batch(prompt="mine.txt"))
    wrong = [line | {"response": "Hm"} for line in mine]
    with pytest.raises(InputError, match=r"2 different prompts.*--prompt"):
        scored(direct[:4] + wrong[4:], **ITEMS)
    assert accuracies(scored(wrong + direct, **ITEMS, prompt="direct")) == {1}
    assert accuracies(scored(wrong + direct, **ITEMS, prompt="mine.txt")) == {0}

    save(Path("out.jsonl"), mine[1:])
    with pytest.raises(InputError, match="another prompt than direct"):
        batch(retry="out.jsonl")
    assert answered(batch(retry="out.jsonl", prompt="mine.txt")) == mine[:1]


@pytest.mark.usefixtures("_items")
def test_a_run_knows_the_prompt_from_its_keys():
    Path("mine.txt").write_text("Well? {input}")
    prompts = {"a": "direct", "b": "direct", "c": "pc", "d": "mine.txt"}
    runs = {n: scored(answered(batch(prompt=p)), n, **ITEMS) for n, p in prompts.items()}
    asked = causeprobe.evaluate(lambda texts: [0] * len(texts), name="f", prompt="pc", **ITEMS)
    assert runs["c"]["prompt"] == asked.results["models"]["f"]["prompt"]
    board = causeprobe.write_report(list(prompts), "page.html").leaderboard
    notes = {e.name: [n[:24] for n in e.notes if "prompt" in n] for e in board.entries}
    assert notes == {
        "a": [],
        "b": [],
        "c": ["another prompt (pc)"],
        "d": ["another prompt (template"],
    }


@pytest.mark.usefixtures("_items")
def test_a_released_batch_is_scored_and_retried():
    output = answered(load(RELEASED / "batch.jsonl"))
    assert accuracies(scored(output[::-1], **ITEMS)) == {1}
    save(Path("out.jsonl"), output[2:])
    probes = "rename,swap-keep-label"
    again = answered(batch(retry="out.jsonl", prompt="step-by-step", probes=probes))
    assert len(again) == 2
    result = scored(output[2:] + again, **ITEMS)
    assert (accuracies(result), result["incomplete"]) == ({1}, False)


def test_released_prompts_meet_their_own_items(command):
    labels = [item["label"] for item in causeprobe.items(**EFFECTS, test_set=2)]
    prompts = load(RELEASED / "effects-prompts.jsonl")
    lines = [line | {"prediction": y} for line, y in zip(prompts, labels, strict=True)][::-1]
    assert unscored(lines, **EFFECTS) == (True, [])
    with pytest.raises(InputError, match="--seed"):
        unscored(lines, **EFFECTS | {"seed": 2})
    is_right, (warning,) = unscored([line | {"prompt": None} for line in lines], **EFFECTS)
    assert is_right and "nothing ties them to these texts" in warning


@pytest.mark.parametrize(
    "wrap", [lambda text: text, lambda text: [{"role": "HUMAN", "prompt": text}]]
)
def test_json_that_is_keyed_by_row_is_both_items_and_answers(command, wrap):
    cells = zip("wxyz", TEXTS, LABELS, ["yes", "So no.", "Answer: yes", "no"], strict=True)
    table = {k: {"q": wrap(t), "gold": ["no", "yes"][y], "prediction": r} for k, t, y, r in cells}
    Path("a.json").write_text(json.dumps(table, indent=1))
    options = causeprobe.ReadOptions("q", label_column="gold", response_column="prediction")
    run = causeprobe.evaluate("file:a.json", data="a.json", options=options, name="m")
    assert accuracies(run.results["models"]["m"]) == {0.75}


@pytest.mark.parametrize("about", [lambda n: {}, lambda n: {"id": n}, None])
def test_the_answer_to_a_faulty_row_is_passed_over(command, about):
    table = [*rows()[:1], {"input": TEXTS[0], "label": ""}, *rows()[1:]]
    lines = [row | {"prediction": row["label"] or 0} for row in table]
    own = [about(n) | {"prediction": x["prediction"]} for n, x in enumerate(lines) if about]
    data = save(Path("items.csv"), table) if about else "run.jsonl"
    assert accuracies(scored(own or lines, data=data)) == {1}


def test_a_chat_that_goes_to_the_model_whole_meets_its_answer(command):
    def chat(n):
        asked = {"role": "user", "content": f"Is the moon {n} miles off?"}
        return {"messages": [{"role": "system", "content": "Be brief. Be kind."}, asked]}

    data = save(Path("chats.jsonl"), [chat(n) | {"label": n % 2} for n in range(4)])
    lines = [chat(n) | {"prediction": n % 2} for n in (1, 0, 3, 2)]
    assert unscored(lines, data=data) == (True, [])


def test_a_column_of_the_items_file_is_a_key(command):
    codes = [2, 0, 3, 1]
    data = save(Path("items.csv"), [r | {"code": c} for r, c in zip(rows(), codes, strict=True)])
    lines = [{"code": code, "prediction": LABELS[codes.index(code)]} for code in range(4)]
    assert accuracies(scored(lines, data=data)) == {1}


@pytest.mark.usefixtures("_items")
@pytest.mark.parametrize("odd", [{"score": 85}, {"prediction": 7}])
def test_one_unreadable_row_has_no_answer_and_many_are_refused(odd):
    lines = [{"id": n, "prediction": label} for n, label in enumerate(LABELS)]
    result = scored([lines[0] | odd, *lines[1:]], data="items.csv")
    assert (accuracies(result), result["probes"]["original"]["no_answer"]) == ({0.75}, 1)
    assert any("Row 0" in warning for warning in result["warnings"])
    with pytest.raises(InputError, match="Row 0"):
        scored([lines[0] | odd, lines[1] | odd, *lines[2:]], "other", data="items.csv")
