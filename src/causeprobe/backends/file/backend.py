"""``file:PATH``: answers that were made elsewhere."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from glob import glob
from pathlib import Path

from causeprobe.backends.api.caveats import caveats
from causeprobe.backends.api.settings import ApiSettings
from causeprobe.backends.base import Backend, Queries, Responses, Usage
from causeprobe.backends.file.answers import AnswerFile, prompt_hashes
from causeprobe.backends.file.keys import profile_budget
from causeprobe.backends.file.matching import Matching
from causeprobe.backends.file.rows import AnswerRow
from causeprobe.backends.options import MAX_SAMPLES, BackendOptions
from causeprobe.backends.replies import CUT_OFF, EMPTY, FAILED, MISSING, token_counts
from causeprobe.core.errors import InputError, quote
from causeprobe.core.paths import user_path
from causeprobe.core.predictions import Prediction
from causeprobe.core.task import Task
from causeprobe.core.versions import FIRST_WITH_UNIQUE_IDS
from causeprobe.data.files.columns import ReadOptions, plain
from causeprobe.data.sources import locate_test
from causeprobe.text.replies.answers import answer_in

_NAMES_NO_MODEL = re.compile(
    r"(?:model|llm|raw|full|filtered|generated|final|predicted)*"
    r"(?:responses?|resps|repl(?:y|ies)|outputs?|completions?|answers?|pred(?:iction)?s?"
    r"|generations?|text|messages|conversations?|results?)(?:text)?(?:\..*)?"
)
_FEW_UNREAD = 0.02
_RETRY = "`causeprobe prompts --batch MODEL --retry OUTPUT` writes a batch of just those"
_FAULT_WARNINGS = {
    FAILED: f"rows' requests failed; {_RETRY}",
    EMPTY: f"rows' replies were empty; {_RETRY}",
    MISSING: f"rows have no line in the batch's output; check the options for items, or {_RETRY}",
    CUT_OFF: "rows' replies were cut off, and count as wrong unless they open with the answer; "
    f"with a higher --max-new-tokens, {_RETRY}",
}


def paths_in(source: str) -> list[Path]:
    """One path or, unless a file has that very name, several with commas or a wildcard."""
    if (whole := user_path(source)).exists():
        return [whole]
    named = [user_path(name) for name in source.split(",") if name] or [whole]
    found = ([] if path.exists() else sorted(glob(str(path))) for path in named)  # noqa: PTH207
    return [Path(p) for path, each in zip(named, found, strict=True) for p in each or [str(path)]]


class FileBackend(Backend):
    """Stored answers, named by their column, else by the file's ``model``, else by the file."""

    OPTIONS = ("prompt", "answer_pattern", "response_column")

    def __init__(self, source: str, options: BackendOptions) -> None:
        files, column = options.files or ReadOptions(), options.response_column
        self.inputs, self._options = tuple(paths_in(source)), options
        if column and plain(column) == plain(files.label_column or "label"):
            raise InputError(f"{quote(column)} holds the labels; correct --response-column.")
        self._is_data = len(self.inputs) == 1 and _is_data(self.inputs[0], options.data)
        self.file = AnswerFile(
            *self.inputs,
            model=options.name,
            pattern=options.answer_pattern,
            options=files,
            is_data=self._is_data,
        )
        if self._is_data and plain(files.label_column or "") == "target":
            _check_targets(self.file.answers, options.answer_pattern)
        model = self.file.model
        if column and not _NAMES_NO_MODEL.fullmatch(plain(column)):
            model = f"{model}:{column}" if model else column
        is_named = model and not model.startswith("baseline:")
        self.name = str(model) if is_named else f"file:{self.inputs[0].name}"
        self.probes, self.test_set = self.file.probes, self.file.test_set
        self.is_by_order = not any(answer.id or answer.key for answer in self.file.answers)
        self.samples = options.samples or len(self.file.samples)
        if self.samples > (most := min(held := len(self.file.samples), MAX_SAMPLES)):
            raise InputError(
                f"{self.file.name} answers each text {f'{held} times' if held > 1 else 'once'}; "
                f"give --samples {most}."
            )

    def answer(self, queries: Queries) -> Responses:
        prompt, file = queries.prompt() if self._options.prompt else None, self.file
        answers = self._for_kept_rows(file.to_prompt(prompt), queries)
        samples = file.samples[: self.samples]
        matching = Matching(answers, queries.by_probe, is_sample=queries.is_sample, samples=samples)
        used = {(a.path, a.number): a for row in matching.found.values() for a in row if a}.values()
        replies = [answer.content.reply for answer in used if answer.content.sent is not None]
        errors = [reply.error for reply in replies if reply.fault == FAILED]
        if errors and len(errors) == len(used):
            raise InputError(
                f"All {len(used):,} requests in {file.name} failed ({errors[0]}); mend that and "
                "ask again or, if this is a batch's error file, give the output too."
            )
        read, unread = _read_rows(file, used, queries.task)
        predictions = {
            probe: [read[a.path, a.number] if a else file.prediction(a, queries.task) for a in rows]
            for probe, rows in matching.found.items()
        }
        warnings = [*self._warnings(used, queries), *caveats(replies, ApiSettings())]
        if not profile_budget(file.probes, file.name):  # whose ladder has one sample
            warnings += self._sample_warnings(matching)
        if unread:
            warnings.append(
                f"{len(unread):,} of the rows cannot be read, and so have no answer. {unread[0]}"
            )
        if errors:
            warnings.append(f"The first of {len(errors):,} failed requests: {errors[0]}.")
        if count := matching.repeated:
            warnings.append(
                f"{count:,} requests have more than one whole reply; the earliest is scored."
            )
        answered, hashes = len(replies) - len(errors), prompt_hashes(used)
        tokens = token_counts(replies)
        is_batch = any(a.is_logged and (a.text("custom_id") or a.text("key")) for a in used)
        is_batch &= not any("epoch" in a.fields or "resps" in a.fields for a in used)
        how = {"kind": "batch", "served_by": file.model} if is_batch else {"kind": "file"}
        if column := self._options.response_column:
            how["response_column"] = column
        return Responses(
            predictions,
            how | {"path": file.name},
            prompt,
            warnings,
            Usage(answered, 0, answered, **tokens) if is_batch or any(tokens.values()) else None,
            _FAULT_WARNINGS if is_batch else {FAILED: "rows' requests failed; ask them again"},
            prompt_hash=hashes.pop() if len(hashes) == 1 else None,
        )

    def _for_kept_rows(self, answers: Sequence[AnswerRow], queries: Queries) -> list[AnswerRow]:
        """The answers, but for those to the rows of the item file that were left out."""
        ids = [query.id for query in queries.by_probe.get("original", ())]
        left_out = queries.left_out
        is_ordered = self.is_by_order and len(answers) == len(ids) + len(left_out)
        if (self._is_data or is_ordered) and len(self.file.samples) == 1:
            return [answer for answer in answers if answer.number not in left_out]
        gone = set(map(str, left_out.values())).difference(ids)
        return [answer for answer in answers if answer.key or answer.id not in gone]

    def _sample_warnings(self, matching: Matching) -> Iterator[str]:
        """Which samples are left out, absent or short of rows. They count from 1, as epochs do."""
        held, count = self.file.samples, self.samples
        if count < len(held):
            yield f"--samples {count} leaves out the rest of the file's {len(held)} samples."
        if absent := held[-1] + 1 - len(held):
            yield f"The file lacks {absent:,} of the samples or epochs 1 to {held[-1] + 1:,}."
        gaps = Counter(
            held[at * count // len(rows)] + 1
            for rows in matching.found.values()
            for at, answer in enumerate(rows)
            if answer is None
        )
        if gaps and count > 1:
            whole = held.index(min(gaps) - 1)
            yield (
                f"{len(gaps)} of the {count} samples or epochs lack rows, first number {min(gaps)}"
                f"{f'; --samples {whole} scores the whole ones before it' * (whole > 0)}."
            )

    def _warnings(self, used: Collection[AnswerRow], queries: Queries) -> Iterator[str]:
        """Warn of answers that only an id ties to a text, which other options would change."""
        bare = [a for a in used if not (a.key or a.shown or a.text("text_hash") or self._is_data)]
        if self._options.data is not None:
            bare = [answer for answer in bare if answer.probe != "original"]
        elif not self.is_by_order and (self.test_set or 0) >= FIRST_WITH_UNIQUE_IDS:
            bare = []
        if bare:
            yield (
                f"{len(bare):,} answers have no custom_id and no prompt, so nothing ties them to "
                "these texts; they fit only under the --seed and other options that prompts had."
            )


def _read_rows(
    file: AnswerFile, rows: Collection[AnswerRow], task: Task
) -> tuple[dict[tuple[Path, int], Prediction], list[InputError]]:
    """Each row's prediction, and why a few have none. More than a few are a fault of the file."""
    read, errors = {}, []
    for row in rows:
        try:
            read[row.path, row.number] = file.prediction(row, task)
        except InputError as error:
            read[row.path, row.number] = Prediction(None)
            errors.append(error)
    if errors and (len(errors) == len(rows) or len(errors) > max(1, _FEW_UNREAD * len(rows))):
        raise errors[0]
    return read, errors


def _check_targets(answers: Iterable[AnswerRow], pattern: str | None) -> None:
    """Refuse lm-eval's ``target``, a place among the choices, unless they are No and Yes."""
    for answer in answers:
        choices = answer.content.choices
        classes = [answer_in(choice, Task("any"), pattern=pattern) for choice in choices]
        if classes not in ([], [0, 1]) and (answer.text("target") or "").isdigit():
            raise answer.error(
                f"its target is a place among {quote(','.join(choices))}, not a label; name the "
                "label, as in --label-column doc.label"
            )


def _is_data(path: Path, data: object) -> bool:
    if not (isinstance(data, str | Path) and data and user_path(data).exists()):
        return False
    return isinstance(test := locate_test(data), Path) and test.samefile(path)
