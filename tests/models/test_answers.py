import json
import random

import pytest

from causeprobe.models.answers import extract_answer
from causeprobe.models.prompts import BUILT_IN, load_prompt
from causeprobe.tasks import Task

YES = [
    "yes!",
    "YES",
    "__Yes__",
    "'Yes'",
    "1",
    "True",
    "Yes A causes B",
    "Yes - the arrow is forced.",
    "Sure, yes.",
    "**Answer:** Yes",
    "**Final Answer**\n\nYes",
    "The final answer is $\\boxed{\\textbf{Yes}}$.",
    "The correct answer is (A) yes",
    "The answer is: 1",
    "<answer>\nyes\n</answer>",
    '{"answer": "yes", "reasoning": "at first I thought the answer is no."}',
    '{"hypothesis_answer": true}',
    "{'label': 1}",
    "Answer: No. Wait, actually, yes.",
    "No edge is left undirected.\n\nYes",
    "Yes. Does any other graph fit? No.",
    "Yes. If B came first, the hypothesis is false.",
    "C is a collider, so the hypothesis is true.",
    "Therefore, the hypothesis follows from the premise.",
    "The hypothesis is true in every graph that fits.",
    'The hypothesis "A directly causes B" is correct.',
    "The premise entails the hypothesis.",
    "the answer is no</think>Yes",
    "[THINK]Answer: no[/THINK]Yes",
    "Yes<think>or is the answer no",
    "<|channel|>analysis<|message|>Answer: no<|end|><|channel|>final<|message|>Yes<|return|>",
    "Yes<|im_end|>",
    "Reply with Yes or No.\nYes",
    "Yes, and no other graph fits.",
]
NO = [
    "0",
    "False.",
    "Invalid",
    "not_entailment",
    "Not entailed.",
    "Not necessarily true.",
    "No it does not",
    "Answer：No",
    "Verdict: not valid",
    "Answer: 0 (neutral)",
    "The answer to the question is no.",
    "My answer would be **no**, since the edge may be reversed.",
    "The hypothesis isn't valid.",
    "The hypothesis is **not** necessarily true.",
    "The hypothesis does not follow.",
    "The hypothesis is not entailed by the premise.",
    "The hypothesis cannot be inferred from the premise.",
    "The premise does not entail the hypothesis.",
    "Answer: No. The hypothesis is true in only some graphs.",
    "No. In the chain the hypothesis is true. In the fork it fails.",
    "Yes, A and B are joined. But does the hypothesis follow? No.",
    "Yes, they are joined. Therefore, the hypothesis is false.",
    "Yes.\nOn second thought, no.",
    "If the answer is yes, the edge is forced. It is not, so no.",
    "Final answer: No\n\nCheck: are they joined? Yes.",
    'Answer: No\n(I had to end with "Answer: No" or "Answer: Yes".)',
    "<THINK>yes</THINK> <think>Answer: yes</think> no",
    "Although it may be so, the hypothesis is invalid.",
    "I cannot tell whether the edge is directed, so the answer is no.",
]
NEITHER = [
    " \n",
    "Yesterday A caused B.",
    "Nobody knows.",
    "No edge joins A and B.",
    "No-one can tell.",
    "Yes/No",
    "Yes and no.",
    "True or false?",
    "Answer: yes or no",
    "Answer:",
    "Answer: 10",
    "Answer: 0.8",
    "Answer:\n1. Draw the skeleton",
    "1. Draw the skeleton",
    "Answer: No other graph was tried, and",
    "The answer is not obvious.",
    "Answer yes if the edge is forced.",
    "Yes, if the edge is forced.",
    "We must check whether the hypothesis is valid.",
    "I cannot say that the hypothesis is true.",
    "Is the answer yes?",
    "The hypothesis is valid or invalid.",
    "The hypothesis is validated by nothing here",
    "Answer: yes. Final answer: unsure",
    "<think>Yes</think>",
    "<thinking>\nAnswer: Yes",
]


@pytest.mark.parametrize(("replies", "answer"), [(YES, 1), (NO, 0), (NEITHER, None)])
def test_reads_the_answer_that_a_reply_settles_on(replies, answer):
    assert {r: extract_answer(r) for r in replies if extract_answer(r) != answer} == {}


def test_passes_the_shared_cases(shared_cases):
    lines = (shared_cases / "answers.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [json.loads(line) for line in lines]
    assert [extract_answer(case["response"]) for case in cases] == [c["prediction"] for c in cases]


def test_a_final_answer_outweighs_anything_before_it_and_any_reasoning_after():
    rng = random.Random(0)
    plain = [r for r in YES + NO + NEITHER if "think" not in r.lower() and "<|" not in r]
    for _ in range(300):
        answer = rng.randrange(2)
        before, after = ("\n".join(rng.sample(plain, 3)) for _ in range(2))
        reply = f"{before}\nFinal answer: {('No', 'Yes')[answer]}\n<think>{after}</think>"
        assert extract_answer(reply) == answer, reply


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("CAUSE", 0),
        ("**caused_by**", 1),
        ("It is not CAUSE.\nAnswer: BIDIR", 2),
        ("No cause.", 3),
        ("\\boxed{\\text{NO\\_CAUSE}}", 3),
        ("So the link is CAUSED_BY.", 1),
        ("Choose CAUSE, CAUSED_BY, BIDIR or NO_CAUSE.", None),
        ("They may share a cause.", None),
        ("Yes", None),
    ],
)
def test_reads_the_four_words_of_the_pair_task(reply, answer):
    assert extract_answer(reply, Task.PAIR) == answer


def test_a_cut_off_reply_counts_only_if_it_opens_with_its_answer():
    assert extract_answer("Yes, because the only gra", cut_off=True) == 1
    assert extract_answer("Is C a collider? Answer: yes. Next, the", cut_off=True) is None
    assert extract_answer("Yes. Wait, no. Let me", cut_off=True) is None


@pytest.mark.parametrize("name", BUILT_IN)
def test_an_echo_of_the_prompt_is_no_answer(name):
    text = "Premise: A correlates with B.\nHypothesis: A directly causes B."
    assert extract_answer(load_prompt(name).render(text)) is None


@pytest.mark.parametrize(
    "unit", ["so ", "_", '"a": "', "the hypothesis ", "yes, ", "<think>", "# "]
)
def test_a_reply_that_repeats_itself_at_length_is_still_read(unit):
    assert extract_answer(unit * 5000 + "</think>" * ("<" in unit) + "\nAnswer: No") == 0
