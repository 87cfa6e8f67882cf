"""What holds of the reasoner whatever its weights. benchmarks/reach.py measures what it learns."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch

from causeprobe.studies.methods.structured.reasoner import _best_third
from causeprobe.studies.methods.structured.reasoning import Read, Reasoning, reasoned
from causeprobe.studies.supervision.drafts import MEANINGS

FACTS = [("independent", 0, 2), ("independent", 0, 3, 1), ("changes", 1, 3)]


def read(facts, size=4):
    return Read.of(size, ((2 * MEANINGS.index(meaning), *rest) for meaning, *rest in facts))


@pytest.fixture(scope="module")
def judged():
    torch.manual_seed(0)
    added = Reasoning.added(SimpleNamespace(config=SimpleNamespace(num_labels=2)))
    network = SimpleNamespace(added=added, device=torch.device("cpu"))
    return torch.no_grad()(lambda *premises: reasoned(network, premises).logits[0, :4, :4])


def test_neither_numbering_nor_a_larger_premise_in_the_batch_changes_an_answer(judged):
    new, pairs = [2, 0, 3, 1], ~torch.eye(4, dtype=torch.bool)
    renamed = read([(meaning, *(new[v] for v in rest)) for meaning, *rest in FACTS])
    found = judged(renamed, read(FACTS, size=9))[new][:, new]
    torch.testing.assert_close(found[pairs], judged(read(FACTS))[pairs], atol=1e-4, rtol=0)


def test_a_statement_has_no_direction(judged):
    turned = read([("independent", 2, 0), ("independent", 3, 0, 1), FACTS[2]])
    assert torch.equal(judged(turned), judged(read(FACTS)))


@pytest.mark.parametrize(
    "other",
    [
        read([*FACTS[:2], ("changes", 3, 1)]),
        read([*FACTS[:2], ("does not change", 1, 3)]),
        read([*FACTS, ("dependent", 0, 1)]),
        replace(read(FACTS), is_hidden=True),
        replace(read(FACTS), is_open=True),
    ],
)
def test_every_kind_of_evidence_reaches_the_answers(judged, other):
    assert not torch.allclose(judged(other), judged(read(FACTS)), atol=1e-2)


def test_the_quick_maximum_of_training_is_the_maximum():
    from_x, from_y = torch.randn(2, 1, 26, 26, 3, generator=torch.Generator().manual_seed(0))
    expected = (from_x[:, :, None] + from_y[:, None]).amax(dim=3)
    torch.testing.assert_close(_best_third(from_x, from_y, None), expected, atol=4e-3, rtol=0)
