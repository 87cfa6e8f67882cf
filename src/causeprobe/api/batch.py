"""``prompts --batch``: a test set as requests for the OpenAI Batch API."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import count, cycle, groupby, takewhile
from pathlib import Path
from typing import Any

from causeprobe.api.prompts import keyed_texts
from causeprobe.backends.api.settings import ApiSettings
from causeprobe.backends.base import Plan, Queries
from causeprobe.backends.file.answers import AnswerFile, prompt_hashes
from causeprobe.backends.file.backend import paths_in
from causeprobe.backends.file.batch_requests import KEYS, in_batches, request
from causeprobe.backends.file.keys import Key, profile_budget
from causeprobe.backends.file.matching import Matching
from causeprobe.backends.options import checked_samples
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.core.options import takes
from causeprobe.data.files.lines import lines_path, write_lines
from causeprobe.data.options import Use
from causeprobe.evaluation.running.prompting import check_prompt

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Batch:
    """``requests`` serve the ``rows`` of all probes. ``prompt_tokens`` is an estimate."""

    paths: list[Path]
    requests: int
    rows: int
    prompt_tokens: int
    samples: int = 1


@takes(Use.TEST.options)
def write_batch(
    model: str,
    out: str | Path = "batch.jsonl",
    *,
    prompt: str | Path | None = None,
    max_tokens: int | None = None,
    parameters: Mapping[str, object] | None = None,
    retry: str | Path | None = None,
    samples: int | None = None,
    profile: bool = False,
    budget: int | None = None,
    **items: Any,
) -> Batch:
    """Write a request to ``model`` for each distinct text. Score the output as ``file:PATH``.

    ``parameters`` go into each request; None leaves one out. Unless they set the temperature it is
    0 or, for several ``samples`` of each text, the provider's. ``retry`` names an earlier batch's
    output, whose whole replies are not asked for again; it must be for the same prompt. The items
    are chosen as for ``write_prompts``.
    What is past the API's limits on one file goes to ``NAME.part2.jsonl`` and so on.
    """
    if not (model := model.strip().removeprefix("api:")) or model.endswith(".jsonl"):
        raise InputError("--batch takes the name of the model to ask; name the file with --out.")
    check_prompt(prompt)
    first, earlier = _checked(out), _output(retry) if retry else None
    samples = checked_samples(earlier.samples[-1] + 1 if earlier and samples is None else samples)
    parameters = {**({"temperature": None} if samples > 1 else {}), **(parameters or {})}
    if earlier and earlier.samples == [0] and samples > 1:
        log.warning("%s becomes the first sample, so it must have the others' temperature.", retry)
    body = ApiSettings(max_tokens=max_tokens, parameters=parameters).body()
    if max_tokens and "max_tokens" not in parameters:  # reasoning models refuse that name
        body = {"max_completion_tokens": body.pop("max_tokens")} | body
    if earlier and (held := profile_budget(earlier.probes, retry)):
        if budget not in (None, held):
            raise InputError(f"{retry} answers a budget of {held}; leave out --budget.")
        profile, budget = True, held
    elif earlier and profile:
        raise InputError(f"{retry} answers no profile's prompts; leave out --profile.")
    elif earlier and earlier.test_set and not items.get("test_set"):
        items["test_set"] = earlier.test_set
    rows, queries = keyed_texts(prompt, samples, profile, budget, **items)
    answered = _answered(earlier, queries, samples) if earlier else set()
    asked = _distinct(rows, answered, earlier.probes if earlier else ())
    messages = list(map(queries.prompt().render, asked.values()))
    conversations = list(map(Conversation.of, messages))
    requests = (request(key, model, text, body) for key, text in zip(asked, messages, strict=True))
    batches = list(in_batches(requests))
    paths = [_checked(_part(first, number)) for number in range(len(batches))]
    later = (_part(first, number) for number in count(len(batches)))
    stale = list(map(_checked, takewhile(Path.exists, later))) if batches else []
    for path, batch in zip(paths, batches, strict=True):
        write_lines(path, batch)
    for path in stale:
        path.unlink()
    tokens = Plan.of(conversations, conversations).prompt_tokens
    return Batch(paths, len(asked), sum(not key.sample for key, _ in rows), tokens, samples)


def _checked(out: str | Path) -> Path:
    return lines_path(out, "a file of batch requests", KEYS)


def _part(first: Path, number: int) -> Path:
    return first.with_suffix(f".part{number + 1}{first.suffix}") if number else first


def _output(source: str | Path) -> AnswerFile:
    output = AnswerFile(*paths_in(str(source)))
    if not any(answer.key or answer.is_logged for answer in output.answers):
        raise InputError(f"{source} is not a batch's output; correct --retry.")
    return output


def _answered(earlier: AnswerFile, queries: Queries, samples: int) -> set[tuple[str, int]]:
    """The texts and samples that have a whole reply."""
    answers = earlier.to_prompt(queries.prompt())
    if None in prompt_hashes(answers):
        log.warning(
            "The keys in %s name no prompt, so it is taken to be for %s.",
            *(earlier.name, queries.prompt().name),
        )
    found = Matching(answers, queries.by_probe, is_sample=False, samples=range(samples)).found
    return {
        (query.text, answer.sample)
        for probe, asked in queries.by_probe.items()
        for query, answer in zip(cycle(asked), found[probe])
        if answer and not answer.fault
    }


def _distinct(
    rows: Iterable[tuple[Key, Item]], answered: set[tuple[str, int]], named: Collection[str]
) -> dict[Key, str]:
    """A probe with no text of its own still asks one, so that the output names every probe."""
    asked: dict[Key, str] = {}
    seen = set(answered)
    for probe, group in groupby(rows, lambda row: row[0].probe):
        own, before = list(group), len(asked)
        for key, item in own:
            if (item.text, key.sample) not in seen:
                seen.add((item.text, key.sample))
                asked[key] = item.text
        if len(asked) == before and probe.lower() not in named:
            asked[own[0][0]] = own[0][1].text
    return asked
