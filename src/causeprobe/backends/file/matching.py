"""Which stored answer is for which item: by key or by id, and of several, the best."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from causeprobe.backends.base import ItemText
from causeprobe.backends.file.identifying import identified, is_about
from causeprobe.backends.file.keys import profile_budget, text_hash
from causeprobe.backends.file.rows import AnswerRow
from causeprobe.backends.replies import LACKING
from causeprobe.core.errors import InputError, quote

SAME_OPTIONS = (
    "give evaluate the --task, --data, --seed, --test-set and other options that prompts had"
)


class Matching:
    """Answers matched to items: ``found`` has, by probe, each query's answer or None.

    It has them for one of the ``samples`` after another.

    Answers to other items are an error, unless ``is_sample``; even then some must fit.
    ``repeated`` counts the requests that were answered in full more than once.
    """

    def __init__(
        self,
        answers: Sequence[AnswerRow],
        by_probe: Mapping[str, Sequence[ItemText]],
        *,
        is_sample: bool,
        samples: Sequence[int] = (0,),
    ) -> None:
        self.repeated = 0
        own = defaultdict(list)
        for answer in answers:
            own[answer.probe, answer.sample].append(answer)
        # A batch asks once for a text that several rows share, perhaps under another probe.
        keyed: defaultdict[int, dict[str, AnswerRow]] = defaultdict(dict)
        for answer in sorted(answers, key=_rank):
            if answer.key:
                keyed[answer.sample].setdefault(answer.key.text_hash, answer)
        match = partial(self._match, is_sample=is_sample)
        self.found = {
            probe: [a for k in samples for a in match(own[probe.lower(), k], queries, keyed[k])]
            for probe, queries in by_probe.items()
        }

    def _match(
        self,
        answers: Sequence[AnswerRow],
        queries: Sequence[ItemText],
        keyed: Mapping[str, AnswerRow],
        *,
        is_sample: bool,
    ) -> list[AnswerRow | None]:
        hashes, ids = [text_hash(query.text) for query in queries], {q.id for q in queries}
        best: dict[tuple[str | None, str | None], AnswerRow] = {}
        strays, texts = [], set(hashes)
        for answer in sorted(answers := identified(answers, queries), key=_rank):
            key, id = answer.key, answer.id
            if id and id not in ids:
                id = id.removesuffix(".0")  # a data frame saves 7 as 7.0
            if not (key.text_hash in texts if key else id in ids):
                strays.append(answer)
                continue
            place = (id if id in ids else key.row, key.text_hash) if key else (id, None)
            self._check_repeat(best.setdefault(place, answer), answer)
        is_partial = len(strays) < len(answers) or any(
            a.key and a.probe != "original" for a in strays
        )
        if strays and not (is_sample and is_partial):
            raise _stray(min(strays, key=lambda answer: answer.number))
        found = []
        for row, (query, hash) in enumerate(zip(queries, hashes, strict=True)):
            places = (query.id, None), (query.id, hash), (str(row), hash)
            fitting = filter(None, [*map(best.get, places), keyed.get(hash)])
            found.append(chosen := min(fitting, key=lambda a: _rank(a)[:2], default=None))
            if chosen and not is_about(chosen, query):
                raise chosen.error(f"it is about another text than item {query.id}; {SAME_OPTIONS}")
        return found

    def _check_repeat(self, first: AnswerRow, later: AnswerRow) -> None:
        """Refuse a second answer to an item, unless it is a retry or a batch's or harness's."""
        said = [(a.content, a.text("score"), a.shown) for a in (first, later)]
        if said[0] == said[1] or (first.shown == later.shown and any(_rank(later)[:2])):
            return
        models = sorted({a.content.reply.served_by or "" for a in (first, later)})
        if len(models) > 1 and all(models):
            raise InputError(
                f"{later.path} holds the answers of {quote(', '.join(models))}; choose one with "
                "--name."
            )
        if not (first.is_logged and later.is_logged and first.shown == later.shown):
            name = quote(later.id or later.key)
            raise later.error(
                f"row {first.number} already answers {later.probe} {name}; remove one"
            )
        self.repeated += 1


def _rank(answer: AnswerRow) -> tuple[bool, bool, float]:
    """The order of repeated answers: a whole reply, else a cut one, and of equals the earliest."""
    return answer.fault in LACKING, answer.fault is not None, answer.content.sent or 0


def _stray(answer: AnswerRow) -> InputError:
    if profile_budget([answer.probe], answer.path):
        return answer.error(
            "the profile has no such item; give the --seed and --samples of prompts"
        )
    if answer.key:
        return answer.error(f"no test item has the text that its key names; {SAME_OPTIONS}")
    if not answer.id:
        return answer.error(f"it is about no item under {answer.probe}; {SAME_OPTIONS}")
    is_custom = answer.id in (answer.text("custom_id"), answer.text("key"))
    remedy = "a key that prompts did not write must be an id of --data" if is_custom else None
    return answer.error(f"no test item has the id {quote(answer.id)}; {remedy or SAME_OPTIONS}")
