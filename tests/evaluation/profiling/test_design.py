import re
from collections import Counter
from dataclasses import replace

import pytest

from causeprobe import InputError
from causeprobe.core.splits import Split, split_of
from causeprobe.core.twins import pairs_in
from causeprobe.evaluation.profiling.design import Design
from tests.planted_profiles import SMALLEST

NAMES = "structure hidden experiments seeing doing imagining wording knowledge discovery".split()


@pytest.fixture
def parts():
    return Design(SMALLEST).parts


def test_yes_no_items_are_solved_twins_of_test_groups(parts):
    assert list(parts) == NAMES
    for part in parts.values():
        assert {split_of(item.group) for item in part.items} == {Split.TEST}
        if not part.family.task.is_open:
            assert 2 * len(pairs_in(part.items, part.family.twins)) == len(part.items)
            assert all(part.family.facts(item).label == item.label for item in part.items)


def test_hidden_cannot_be_passed_without_its_sentence(parts):
    part = parts["hidden"]
    blind = (
        replace(i, premise=re.sub(r" There may be hidden.*?\.", "", i.premise)) for i in part.items
    )
    assert sum(part.family.facts(item).label == item.label for item in blind) == len(part.items) / 2


def test_twins_about_real_things_share_their_names(parts):
    """So whatever goes by the names gets just one of the two right."""
    items = parts["knowledge"].items
    for one, other in zip(items[::2], items[1::2], strict=True):
        assert one.hypothesis == other.hypothesis
        assert one.premise.partition(".")[0] == other.premise.partition(".")[0]
    assert not any(re.search(r"\b[B-Z]\b", item.text) for item in items)


def test_a_ladder_never_repeats_a_pair():
    design, first = Design(SMALLEST), Counter({3: 2, 5: 1})
    rounds = design.foot, design.round(first, Counter()), design.round(first, first)
    texts = [item.text for part in rounds for item in part.items]
    assert len(set(texts)) == len(texts)
    assert design.round(first, first).items == rounds[2].items


@pytest.mark.parametrize("samples", [1, 3])
def test_too_small_a_budget_is_refused_with_the_least_that_works(samples):
    with pytest.raises(InputError, match=f"--budget {samples * SMALLEST} or more"):
        Design(samples * SMALLEST - 1, samples)
    assert Design(samples * SMALLEST, samples).samples == samples


def test_a_prompt_for_one_task_is_refused_and_an_open_task_keeps_its_own():
    with pytest.raises(InputError, match="pc prompt is for the entailment task"):
        Design(prompt="pc")
    names = [prompt.name for prompt in Design(prompt="few-shot").prompts.values()]
    assert names == ["few-shot", "few-shot", "direct"]
