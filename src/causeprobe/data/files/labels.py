"""The ways in which files spell a label."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from causeprobe.core.errors import InputError, quote
from causeprobe.data.files.nesting import MISSING, placed, value_at
from causeprobe.data.verdicts import Verdict

_PAIRS = (
    *(("0", "1"), ("no", "yes"), ("n", "y"), ("否", "是"), ("false", "true"), ("f", "t")),
    ("not_entailment", "entailment"),
)
_LABELS = {
    **{word: label for pair in _PAIRS for label, word in enumerate(pair)},
    **{verdict.value: verdict.label for verdict in Verdict},
    "2": 0,  # Corr2Cause's paraphrase files: 0 neutral, 1 entailment, 2 contradiction
}
_LEAD = re.compile(r"(?:\s*(?:final )?(?:answer|label|verdict)\s*:\s*(?=\S))?", re.IGNORECASE)
_ANSWER_KEYS = ("answer", "final_answer", "label", "verdict")


def _answer_key(cell: object) -> str | None:
    return next((key for key in _ANSWER_KEYS if value_at(cell, key, MISSING) is not MISSING), None)


def _answer(cell: object) -> object:
    """The cell or, if it is an object such as ``{"ANSWER": "Yes", "PROB": 1}``, its answer."""
    return value_at(cell, key) if (key := _answer_key(cell)) else cell


def relabelled(cell: object, label: object) -> object:
    """What replaces ``cell``: ``label`` itself, or the same object with that answer."""
    return placed(cell, [key], label) if (key := _answer_key(cell)) else label


def _word(value: object) -> str:
    """A cell without its letter case and width, a full stop, or the zeros of 1.0 and 1e+00."""
    value = _answer(value)
    text = "" if value is None else unicodedata.normalize("NFKC", str(value)).strip().lower()
    text = _LEAD.sub("", text, count=1)
    if number := re.fullmatch(r"(\d)(?:[.,]0*)?(?:e[-+]?0+)?", text):
        return number[1]
    return re.sub(r"(?<=\w)\.$", "", re.sub(r"(?<=\w)[\s-]+", "_", text))


def read_label(value: object) -> int | None:
    """0 or 1, or None for an empty cell.

    >>> [read_label(value) for value in ("Yes", 1.0, False, "contradiction", "2", " ")]
    [1, 1, 0, 0, 0, None]
    """
    if not (word := _word(value)):
        return None
    if word not in _LABELS:
        raise InputError(
            f"Cannot read the label {quote(value)}; use 0/1, yes/no, true/false or "
            "entailment/neutral/contradiction."
        )
    return _LABELS[word]


def class_names(metadata: Mapping[bytes, bytes] | None) -> dict[str, list[str]]:
    """The labels that a Parquet file of the Hugging Face hub stores as their positions.

    In many data sets 0 is entailment, so such a column is read by these names.
    """
    features = value_at((metadata or {}).get(b"huggingface", b"").decode(), "info.features")
    columns = features.items() if isinstance(features, dict) else ()
    named = {column: value_at(feature, "names") for column, feature in columns}
    return {
        column: names
        for column, names in named.items()
        if isinstance(names, list) and all(_word(name) in _LABELS for name in names)
    }


def is_two(value: object) -> bool:
    """Whether the cell holds the third of three numbered classes, which files number variously."""
    return _word(value) == "2"


def read_class(value: object, names: Collection[str]) -> str | None:
    """One of ``names`` in any letter case, or None for an empty cell."""
    name = next((name for name in names if _word(name) == _word(value)), None)
    if name is None and _word(value):
        raise InputError(f"Cannot read the class {quote(value)}; use {', '.join(names)}.")
    return name


@dataclass(frozen=True)
class Coding:
    """The spellings that a file uses, so that a new label is written as its others are."""

    spellings: dict[str, object]

    @classmethod
    def of(cls, values: Iterable[object]) -> "Coding":
        spellings: dict[str, object] = {}
        for value in values:
            if (word := _word(value)) in _LABELS:
                spellings.setdefault(word, _answer(value))
        return cls(spellings)

    def write(self, label: int, verdict: str | None = None) -> object:
        verdict = Verdict(verdict or (Verdict.ENTAILMENT if label else Verdict.NEUTRAL))
        if not self.spellings:
            return verdict.label
        seen, model = next(iter(self.spellings.items()))
        if seen in list(Verdict) and "not_entailment" not in self.spellings:
            word = verdict.value
        elif "2" in self.spellings:
            word = "2" if verdict is Verdict.CONTRADICTION else str(verdict.label)
        else:
            word = next((pair for pair in _PAIRS if seen in pair), _PAIRS[-1])[verdict.label]
        if word in self.spellings:
            return self.spellings[word]
        if isinstance(model, bool | int | float):
            return type(model)(int(word) if word.isdigit() else verdict.label)
        shown = _LEAD.sub("", str(model), count=1)  # "Answer: no" keeps its lead
        word = word.upper() if shown.isupper() else word.title() if shown.istitle() else word
        return str(model).removesuffix(shown) + word
