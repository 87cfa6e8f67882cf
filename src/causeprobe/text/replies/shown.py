"""A reply as a report shows it: its reasoning apart, and neither part too long."""

from itertools import chain

from causeprobe.core.predictions import Prediction
from causeprobe.text.replies.text import spoken_spans, without_reasoning

_END = 1000


def apart(prediction: Prediction) -> tuple[str | None, str | None]:
    """The reasoning, from a field of its own or from blocks in the reply, and the rest."""
    reply = prediction.response or ""
    edges = [0, *chain.from_iterable(spoken_spans(reply)), len(reply)]
    blocks = (reply[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    if not (thought := "".join(blocks)):
        return prediction.reasoning, prediction.response
    return "\n".join(filter(None, [prediction.reasoning, thought])), without_reasoning(reply)


def abridged(text: str | None) -> str | None:
    if not text or (left_out := len(text) - 2 * _END) < _END:
        return text
    note = f"[… {left_out:,} more characters are in the run's folder …]"
    return f"{text[:_END]}\n{note}\n{text[-_END:]}"
