"""CLadder's two kinds of file: the hub's table, and the repository's list of objects."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any

from causeprobe.core.errors import InputError, quote
from causeprobe.core.row_formats import Cells, RowFormat, RowReader, WholeFileError
from causeprobe.data.files.cells import read_name
from causeprobe.data.files.labels import read_class
from causeprobe.data.files.nesting import decoded
from causeprobe.tasks.effects.cladder.legend import (
    Legend,
    Story,
    of_mapping,
    of_reasoning,
    of_tables,
)
from causeprobe.tasks.effects.cladder.sentences import cut

_STORIES = {"easy": Story.COMMONSENSE, "hard": Story.COMMONSENSE} | {s.value: s for s in Story}
_ASKED = {"treated": "X", "result": "Y"}
# Other benchmarks borrow the rest of meta.
_OWN_FIELDS = {"formal_form", "given_info", "groundtruth"}
_MODEL_FILES = "*meta*.json"


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) else ""


def _fields(value: object) -> Mapping[str, Any]:
    """An object, which a table holds as JSON or, when pandas wrote it, as Python."""
    return found if isinstance(found := decoded(value), Mapping) else {}


def _story_named(story_id: object) -> Story | None:
    return Story.NONSENSE if _text(story_id).startswith(Story.NONSENSE) else None


class HubFormat(RowFormat):
    required = ("prompt",)
    others = ("formal_form", "query_type", "question_property", "story_id", "graph_id", "reasoning")
    on_hub = MappingProxyType({"causal-nlp/CLadder": "data/full_v1.5_default.csv"})

    def reader(self, source: Path | None) -> RowReader:
        return self._read

    @staticmethod
    def _read(row: Cells) -> tuple[object, Legend]:
        story = _story_named(row.get("story_id"))
        with suppress(InputError):  # a kind of the user's own is left out of the breakdown
            story = _STORIES.get(read_class(row.get("question_property"), _STORIES) or "", story)
        reasoning, formal_form = _text(row.get("reasoning")), _text(row.get("formal_form"))
        return row["prompt"], of_reasoning(reasoning, formal_form, story)


class RepositoryFormat(RowFormat):
    required = ("given_info", "question")
    others = ("meta", "background", "reasoning")
    written = ("background", *required)
    label = "answer"
    id = "question_id"

    def reader(self, source: Path | None) -> RowReader:
        return _RepositoryReader(source)

    def parts(self, text: str) -> tuple[str, str, str]:
        """The row carries its background from now on, since its model's would be the old one."""
        opening, (*statements, question) = cut(text)
        of_graph = [" a direct effect on " in s or s.endswith(" unobserved.") for s in statements]
        count = max([*of_graph, False].index(False), 0 if opening else 1)
        background = " ".join([opening, *statements[:count]]).strip()
        return background, " ".join(statements[count:]), question

    def companions(self, source: Path) -> list[Path]:
        return list(_model_files(source))


FORMATS = (RepositoryFormat(), HubFormat())  # a table made of the first may have a prompt too


@dataclass(frozen=True)
class _Model:
    """An entry of a model-meta file, without its parameters and ``groundtruth``."""

    background: str
    identity: tuple[object, object]
    legend: Legend

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> "_Model":
        story = next((story for story in Story if entry.get(story)), Story.COMMONSENSE)
        legend = replace(of_mapping(_fields(entry.get("variable_mapping"))), story=story)
        return cls(_text(entry.get("background")), _identity(entry), legend)


def _identity(entry: Mapping[str, Any]) -> tuple[object, object]:
    return entry.get("story_id"), entry.get("graph_id")


def _model_files(source: Path) -> dict[Path, dict[str, _Model]]:
    """The model-meta files beside ``source``, those whose names are most like its own first."""
    files: dict[Path, dict[str, _Model]] = {}
    paths = sorted(source.parent.glob(_MODEL_FILES))
    for path in sorted(paths, key=lambda p: -SequenceMatcher(a=p.name, b=source.name).ratio()):
        with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):  # another's file
            entries = [] if path == source else json.loads(path.read_bytes())
            if models := {str(e["model_id"]): _Model.of(e) for e in entries if e["background"]}:
                files[path] = models
    return files


class _RepositoryReader:
    def __init__(self, source: Path | None) -> None:
        self._source = source

    @cached_property
    def _files(self) -> dict[Path, dict[str, _Model]]:
        return _model_files(self._source) if self._source else {}

    def __call__(self, row: Cells) -> tuple[str, Legend]:
        meta = _fields(row.get("meta"))
        model = self._model(meta)
        background = _text(row.get("background")) or (model.background if model else "")
        given = _text(row.get("given_info"))
        if " has a direct effect on " in given:  # it holds the graph already
            background = (
                "" if " ".join(background.split()) in " ".join(given.split()) else background
            )
        elif not background and (_OWN_FIELDS & meta.keys() or row.get("reasoning")):
            raise self._no_background(meta)
        if not (question := _text(row.get("question"))):
            raise InputError("The question is empty; fill it in or remove the row.")
        text = " ".join(filter(None, (background, given, question)))
        return text, _legend(row.get("reasoning"), meta, model.legend if model else Legend())

    def _model(self, meta: Mapping[str, Any]) -> _Model | None:
        if inline := _fields(meta.get("model")):
            return _Model.of(inline)
        key = str(read_name(meta.get("model_id")))
        for models in self._files.values():
            if model := models.get(key):
                pairs = zip(_identity(meta), model.identity, strict=True)
                if all(one == other or None in (one, other) for one, other in pairs):
                    return model
        return None

    def _no_background(self, meta: Mapping[str, Any]) -> InputError:
        if self._files:
            names = ", ".join(path.name for path in self._files)
            return InputError(
                f"{names} has no model {quote(meta.get('model_id'))} of this row's story, so the "
                "row has no graph; use the model-meta file that was made with these questions."
            )
        if not self._source:
            return WholeFileError(
                "CLadder's rows lack their graphs; give each row the background of its model in "
                "the model-meta file, or give the path of the questions' file."
            )
        return WholeFileError(
            f"{self._source} holds CLadder's questions without their graphs, and no readable "
            f"model-meta file ({_MODEL_FILES}, such as cladder-v1-meta-models.json) lies beside "
            "it; put that file in the same folder, or give each row a background."
        )


def _legend(reasoning: object, meta: Mapping[str, Any], of_model: Legend) -> Legend:
    steps = _fields(reasoning)
    lines = "\n".join(_text(steps.get(f"step{n}")) for n in (0, 1, 2, 4))
    story = of_model.story or _story_named(meta.get("story_id"))
    legend = of_reasoning(
        lines if steps else _text(reasoning), _text(meta.get("formal_form")), story
    )
    stated = ((symbol, meta.get(key)) for key, symbol in _ASKED.items())
    return replace(
        legend,
        names=legend.names or of_model.names,
        terms=legend.terms or of_tables(_fields(meta.get("given_info"))),
        asked=(*legend.asked, *((s, value) for s, value in stated if isinstance(value, bool))),
        nouns=of_model.nouns,
    )
