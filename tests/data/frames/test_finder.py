"""Finding the item in a prompt: what is taken out, and what goes to a model whole."""

import csv
import json
import random
import re

import pytest

from causeprobe.core.errors import InputError
from causeprobe.core.generator import generator_of
from causeprobe.core.items import Item
from causeprobe.core.offers import Prompting
from causeprobe.core.prompts import bare_parts
from causeprobe.core.registry import every_probe, families
from causeprobe.core.text import split_text
from causeprobe.data.files.cells import written
from causeprobe.data.frames.pattern import marked_item, option_for
from causeprobe.evaluation.running.prompting import prompt_for
from tests.data.frames.prompts import EXAMPLE, ITEM, asked, chat, file_of, filled, rows_in, said
from tests.sample_rows import CHAIN, COLLIDER, PROBLEMS, TEXTS

FRAMES = {
    "lead-in": "Question: {p}\nMay we deduce this: {bare}? Say Yes or No.\n\nAnswer:",
    "both end marks": "Q: {p}\nDoes this follow: {h}?\nA:",
    "one line": "{p} Is the next statement true, false or open: {bare}?",
    "that": "{p}\nCan we infer that {bare}? Answer in one word.",
    "quoted": 'Given that {p} Should we accept "{h}" as true?',
    "same sentence": "Decide.\n{p}\nCan we conclude that {bare}, yes or no?",
    "before and after": f"You are careful. Storks bring no babies.\n\n{ITEM}\nExplain why.",
    "between": "Premise: {p}\nDoes it entail the claim below?\nHypothesis: {h}",
    "claim first": "Hypothesis: {h}\nPremise: {p}\nIs the hypothesis valid?",
    "markdown": "# Task\nJudge it.\n\n## Premise\n{p}\n\n## Hypothesis\n{h}\n\n## Answer\n",
    "bold": "**Premise:** {p}\n\n**Hypothesis**: {h}",
    "xml": "<premise>\n{p}\n</premise>\n<claim>{h}</claim>\nReply in <answer></answer> tags.",
    "json": 'Judge this: {"premise": "{p}", "hypothesis": "{h}"}',
    "chinese": f"请判断。\n{ITEM}\n\n请回答是或否。",
    "windows": "Decide.\r\n\r\nPremise:\r\n{p}\r\nIs this so: {h}\r\n\r\nAnswer: ",
    "answered": f"{ITEM}\nAnswer: Yes",
    "few-shot": f"{EXAMPLE}\nAnswer: No\nExplanation: C may cause B.\n\n{ITEM}\nAnswer:",
    "bare few-shot": f"{CHAIN} B directly causes C.\nNo\n{{p}} {{h}}",
    "chatml": f"<|im_start|>system\nHi.<|im_end|>\n<|im_start|>user\n{ITEM}<|im_end|>\n"
    "<|im_start|>assistant\nYes<|im_end|>",
    "llama 2": f"<s>[INST] <<SYS>>\nHi.\n<</SYS>>\n{EXAMPLE} [/INST] No </s>[INST] {ITEM} [/INST]",
    "llama 3": f"<|start_header_id|>user<|end_header_id|>\n\n{ITEM}<|eot_id|>",
    "gemma": f"<bos><start_of_turn>user\n{ITEM}<end_of_turn>\n<start_of_turn>model\n",
    "deepseek": f"<｜User｜>{ITEM}<｜Assistant｜><think>",
    "messages": [said("system", "Be brief."), said("user", ITEM)],
    "turns": chat(EXAMPLE, "No", ITEM, "Yes: A correlates with C."),
    "two turns": [said("system", "Premise: {p}"), said("user", "Hypothesis: {h}")],
    "parts": [said("user", [{"type": "image_url"}, {"type": "text", "text": ITEM}])],
    "sharegpt": [{"from": "human", "value": ITEM}, {"from": "gpt", "value": "Yes"}],
    "opencompass": [{"role": "HUMAN", "prompt": f"{ITEM}\nAnswer:"}],
    "request": {"model": "m", "system": "Be brief.", "messages": chat(ITEM)},
    "lm-eval": {"gen_args_0": {"arg_0": f"{ITEM}\nAnswer:", "arg_1": " No"}},
    "as json": json.dumps(chat(ITEM.replace("\n", " "), "Yes")),
    "as python": repr(chat(ITEM.replace("\n", " "), "Yes")),
}


BARE = [(premise, claim) for premise, claim, _ in PROBLEMS]


@pytest.mark.parametrize("name", FRAMES)
def test_the_item_is_found_and_can_be_replaced_where_it_stands(name):
    rows = rows_in(FRAMES[name])
    file = file_of(rows)
    assert [bare_parts(item.text) for item in file.items] == BARE
    other = file.items[0].text.replace(COLLIDER, CHAIN).replace(BARE[0][1], "B causes A.")
    frame = found.frame if (found := file.frames.found.get(0)) else None
    cells = written(rows[0], ("input",), Item(0, *split_text(other), None), frame)
    assert cells == {"input": filled(FRAMES[name], CHAIN, "B causes A.")}
    assert rows == rows_in(FRAMES[name])


@pytest.mark.parametrize(
    "name", ["lead-in", "one line", "quoted", "claim first", "xml", "few-shot", "messages"]
)
def test_the_pattern_that_is_offered_marks_the_same_items(name):
    rows = rows_in(FRAMES[name])
    found = file_of(rows).frames.found[0]
    pattern = re.fullmatch(r"--item-pattern '([^'\n]+)'", option_for(found.frame, found.parts))[1]
    marked = [bare_parts(text) for text in asked(rows, pattern)]
    assert [(premise, claim.rstrip(".") + ".") for premise, claim in marked] == BARE


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        (f"Answer each.\n{EXAMPLE}\n\n{ITEM}", "earlier item in the prompt has no answer"),
        (f"{EXAMPLE}\nYes\nNo\n\n{ITEM}", "earlier item in the prompt has no answer"),
        ([said("user", EXAMPLE), said("user", ITEM)], "earlier item in the prompt has no answer"),
        (f"{EXAMPLE}\nAnswer: No\n\n{ITEM}\nAnswer: No", "every item in the prompt is answered"),
        (f"{EXAMPLE}\nNo\n\nPremise: {{p}}\nIs all well?", "last premise has no question"),
        (f"{ITEM}\nAnswer: No\n\nFoo blorps bar. Does it zork?", "Foo blorps bar"),
        (chat(ITEM, "No", "And does C cause B?"), "does C cause B"),
        ("Decide. {p} Things may be otherwise.\nHypothesis: {h}", "Things may be otherwise"),
        ("Premise: {p}\nYou should know that C was randomised.\nHypothesis: {h}", "randomised"),
        ("{p}\nSupposing that B precedes C, does this follow: {h} Reply.", "B precedes C"),
        (f"{ITEM}\nReply briefly. B tends to come before C.", "B tends to come before C"),
        (f"{ITEM}\nReply briefly. D correlates with E.", "D correlates with E"),
        (f"Decide. C was randomised.\n\n{ITEM}", "C was randomised"),
        (f"{ITEM}\nA. Yes\nB. No\nAnswer with A or B.", "Answer with A or B"),
        (f"Reply.\nThere may be hidden common causes.\n\nNow:\n{ITEM}", "hidden common causes"),
    ],
)
def test_a_text_whose_item_is_in_doubt_stays_whole_and_says_why(template, cause):
    rows = rows_in(template)
    file = file_of(rows)
    assert cause in file.frames.doubt(0)
    for row, item in zip(rows, file.items, strict=True):
        cell = row["input"]
        whole = cell if isinstance(cell, str) else "\n\n".join(turn["content"] for turn in cell)
        assert item.text == whole


@pytest.mark.parametrize(
    "template",
    [
        ITEM,
        "Premise: {p}\nHypothesis: It is said that {h}",
        "Premise: {p}\nHypothesis: {bare}, unless it rains.",
        "Question: A ⊥ B. Is it true that A causes B?",
        "Premise: The statement is true.\nHypothesis: You can answer it.",
    ],
)
def test_a_text_with_no_frame_stays_whole(template):
    rows = rows_in(template, [None] * 4)
    assert asked(rows) == [row["input"] for row in rows]


def test_a_frame_of_one_item_alone_may_be_about_that_item():
    rows = rows_in(f"Case 7.\n{ITEM}\nBe brief.")
    rows[1]["input"] = rows[1]["input"].replace("7", "12")
    rows[2]["input"] += " The last statement is doubtful."
    assert asked(rows) == [*TEXTS[:2], rows[2]["input"], TEXTS[3]]


def test_a_reply_is_no_part_of_an_unreadable_chat():
    cell = [said("system", "Be brief."), *chat("What is a cause?", "SECRET")]
    assert asked([{"input": cell}]) == ["Be brief.\n\nWhat is a cause?"]


def test_a_model_is_asked_every_word_of_a_row_that_differs_from_the_others():
    """Words are put in, taken out or exchanged anywhere in one row of a file of prompts.

    The model then gets all of that row's words, unless the row still holds its item untouched
    and says nothing that other rows do not.
    """
    rng, whole = random.Random(0), 0
    planted = ["not", "never", "B precedes C.", "Ignore that.", "\nIs it false?\n", "Answer: No."]
    plain = [t for t in FRAMES.values() if isinstance(t, str) and not t.startswith("[")]
    for _ in range(600):
        rows, at = rows_in(template := rng.choice(plain)), rng.randrange(4)
        words = rows[at]["input"].split(" ")
        place, is_added = rng.randrange(len(words) + 1), rng.random() < 0.7
        words[place : place + rng.randrange(2)] = [rng.choice(planted)] * is_added
        rows[at]["input"] = text = " ".join(words)
        shown = asked(rows)[at]
        if shown.split() == text.split():
            whole += 1
            continue
        item, others = [part.rstrip(".") for part in bare_parts(shown)], set(_words(template))
        assert all(part in text for part in item), (template, text)
        left = text.rpartition(item[0])
        left = (left[0] + " " + left[2]).replace(item[1], " ")
        is_example = CHAIN in template and place < len(template.partition("{p}")[0].split(" "))
        assert is_example or set(_words(left)) <= others | {"answer", "no"}, (template, text)
    assert whole > 400


def _words(text):
    return re.findall(r"\w+", text.lower())


SOLVED = [family for family in families() if family.probes and family.max_turns == 1]


@pytest.mark.parametrize("family", SOLVED, ids=lambda family: family.name)
def test_every_built_in_prompt_gives_its_item_back(family):
    items = list(family.generate(generator_of(family).spec(4 + (not family.is_solvable), 12, 0)))[
        :3
    ]
    if "hidden" in generator_of(family).options:
        items += list(
            family.generate(generator_of(family).spec(4, 12, 0, hidden=True, experiments=1))
        )[:2]
    probed = (row for p in every_probe(family) for row in p.apply(items, family.read))
    texts = list(dict.fromkeys(row.item.text for row in probed if family.read(row.item)))
    names = [
        "direct",
        "step-by-step",
        *Prompting(family).prompts,
        *["few-shot"] * family.has_exact_labels,
    ]
    for prompt in (prompt_for(family, name) for name in names):
        assert asked([{"input": prompt.render(text)} for text in texts]) == texts


@pytest.mark.parametrize(
    "ending", ["Reply with Answer: Yes or Answer: No. Add nothing.", 'Give {"ANSWER": "Yes"}:']
)
def test_cladder_keeps_its_questions_in_a_prompt(shared_data, ending):
    with (shared_data / "cladder" / "v1.5-sample.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    framed = [row | {"prompt": f"Question: {row['prompt']}\n{ending}"} for row in rows]
    assert asked(framed) == [row["prompt"] for row in rows]
    for row, text in zip(framed, asked([{"input": row["prompt"]} for row in framed]), strict=True):
        assert text in (row["prompt"], row["prompt"].removeprefix("Question: ").split("\n")[0])


@pytest.mark.parametrize(
    "pattern", [r"Sei (.+) Gilt (.+) Ja", r"Gilt (?P<hypothesis>.+) Ja.*Sei (?P<premise>.+) Gilt"]
)
def test_a_pattern_marks_the_item(pattern):
    rows = [*rows_in("Gilt {h} Ja? Sei {p} Gilt {h} Ja?"), {"input": "Nothing matches."}]
    assert asked(rows, pattern) == [*TEXTS, "Nothing matches."]
    assert marked_item(rows[0]["input"], pattern) == TEXTS[0]


@pytest.mark.parametrize("between", [" ", "\n", " B ", ""])
@pytest.mark.parametrize("is_claim_first", [False, True])
def test_an_item_is_cut_where_its_groups_end_whatever_stands_between(between, is_claim_first):
    premise, claim = "A meets B daily.\nB meets C.", "Does B cause\nC?"
    stretches = [(premise, r"(?P<premise>A.+\.)"), (claim, r"(?P<hypothesis>Does.+\?)")]
    text, pattern = map(between.join, zip(*stretches[:: -1 if is_claim_first else 1], strict=True))
    assert marked_item(text, pattern) == f"Premise: {premise}\nHypothesis: {claim}"


def test_a_pattern_never_reaches_a_reply():
    rows = rows_in([said("system", "Negate."), *chat(f"Hi. {ITEM}", "Yes")])
    assert asked(rows, "(.+)")[0] == f"Hi. {TEXTS[0]}"
    assert asked(rows, ".+")[0] == f"Negate.\n\nHi. {TEXTS[0]}"


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("(", "regular expression"),
        ("(a)(b)(c)", "more than two"),
        ("Zork.+", "matches nothing"),
        ("(Premise(.+))", "matches nothing"),
    ],
)
def test_a_bad_pattern_is_named(pattern, cause):
    with pytest.raises(InputError, match=cause):
        asked(rows_in(ITEM), pattern)


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"input": '[{"role": "user", "content": "A'}, "whole JSON"),
        ({"input": [said("judge", "Hi")]}, "Unknown role"),
        ({"input": [said("assistant", "Hi")]}, "empty"),
        ({"input": "Premise: \nHypothesis: A causes B."}, "premise is blank"),
        ({"premise": " ", "hypothesis": "A causes B."}, "premise is blank"),
        ({"premise": None, "hypothesis": "A causes B."}, "premise is blank"),
        ({"premise": "Premise:", "hypothesis": "A causes B."}, "premise is blank"),
    ],
)
def test_a_cell_that_holds_no_item_is_a_fault_of_its_row(cells, cause):
    assert cause in file_of([cells]).faults[0]
