"""Where an evaluation is written, so that no finished run is lost.

A run is replaced only by one of the same model and items that repeats all its answers. A name
does not prove that a model is the same: two functions may both be ``predict``.
"""

import logging
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from causeprobe.api.runs import RUN_FILES, any_results, check_run_folder, load_run, reading, task_of
from causeprobe.backends.api.backend import REPLIES_FILE
from causeprobe.core.atomic import numbered, set_aside
from causeprobe.core.errors import InputError
from causeprobe.evaluation.running.evaluator import Evaluator, ScoredModel
from causeprobe.evaluation.statistics.metrics import NO_ANSWER
from causeprobe.evaluation.storage.predictions_file import (
    PREDICTIONS_FILE,
    all_samples,
    read_answered,
)
from causeprobe.evaluation.storage.profile_results import (
    AbilitySummary,
    ModelProfile,
    ProfileResults,
)
from causeprobe.evaluation.storage.results import ModelResult, Results

log = logging.getLogger(__name__)

_ASKED_ALIKE = ("served_by", "parameters")

_Items = Evaluator | Mapping[str, AbilitySummary]
"""What a new run asks: an evaluation's items, or a profile's abilities."""


def default_folder(name: str, kind: str = "evaluation") -> Path:
    """That of a model's first run. It also holds the stored replies of the runs beside it."""
    stem = re.sub(r"[^\w.]+", "-", name).strip("-.")[-100:]
    return Path("runs", f"{stem}-{kind}")


def run_in(folder: Path) -> Results | ProfileResults | None:
    """None if there is no run, or a damaged one."""
    with suppress(InputError):
        return any_results(load_run(folder))
    return None


def _command_in(folder: Path) -> str | None:
    """The command that wrote the run in ``folder``, if there is a sound one."""
    with suppress(InputError):
        return str(load_run(folder).results["settings"].get("command", "evaluate"))
    return None


def check_folder(folder: Path, inputs: Iterable[Path], command: str = "evaluate") -> None:
    """Refuse a folder in which ``command`` would replace an input, or what it did not write."""
    names = (*RUN_FILES, REPLIES_FILE)
    outputs = {path.resolve() for path in (folder, *(folder / name for name in names))}
    for path in inputs:
        if path.exists() and path.resolve() in outputs:
            raise InputError(f"{path} is an input of this run; choose another --out.")
    check_run_folder(folder)
    if (earlier := _command_in(folder)) not in (None, command):
        kind = "an evaluation" if earlier == "evaluate" else f"a {earlier}"
        raise InputError(f"{folder} holds {kind}, which would be lost; choose another --out.")


def other_run(earlier: Results | ProfileResults, name: str, items: _Items) -> str | None:
    """What ``earlier`` is a run of, unless that is a model of this ``name`` on these items."""
    if earlier.subjects != [name]:
        return f"another model ({', '.join(earlier.subjects)})"
    old = earlier if isinstance(earlier, Results) else earlier.abilities
    return f"{name} on other items" if _hashes(old) != _hashes(items) else None


def _hashes(items: _Items | Results) -> list[str]:
    if isinstance(items, Evaluator):
        return [items.task.name, items.data_summary().text_hash]
    if isinstance(items, Results):
        return [items.task, items.data.text_hash]
    return [ability.text_hash for ability in items.values()]


def check_same_run(folder: Path, name: str, items: _Items) -> None:
    """Refuse, before anything is asked, a folder that the user named and another run has."""
    if (earlier := run_in(folder)) and (other := other_run(earlier, name, items)):
        raise InputError(
            f"{folder} holds a run of {other}, which would be lost; choose another --out, or "
            "delete its results.json to replace it (stored replies are kept)."
        )


def folder_beside(first: Path, is_repeated: Callable[[Path], bool]) -> Path:
    """Of ``first``, ``first-2`` and so on, the one whose run this repeats, or else a new one."""
    for folder in numbered(first):
        if is_repeated(folder):
            return folder
        if not folder.exists():
            break
    return folder if _command_in(first) else first


def make_room(folder: Path, is_repeated: Callable[[Path], bool]) -> None:
    """Move the run in ``folder`` to a subfolder, unless this one repeats it."""
    if _command_in(folder) and not is_repeated(folder):
        aside = set_aside(folder, reversed(RUN_FILES))
        log.warning("The run in %s differs from this one, and is now in %s.", folder, aside)


def make_room_for_study(folder: Path, evaluator: Evaluator, settings: Mapping[str, object]) -> None:
    """Move the run in ``folder`` to a subfolder, unless it is this study on these items."""
    earlier = run_in(folder)
    is_same = (
        isinstance(earlier, Results)
        and earlier.data == evaluator.data_summary()
        and all(str(earlier.settings.get(key)) == str(own) for key, own in settings.items())
    )
    make_room(folder, lambda _: is_same)


def same_run_in(
    folder: Path, name: str, items: _Items, new: ModelResult | ModelProfile
) -> Results | ProfileResults | None:
    """The run in ``folder``, if it asked this model these items in the same way as the ``new``."""
    if not (earlier := run_in(folder)) or other_run(earlier, name, items):
        return None
    old = earlier.models[name]
    asked, asking = old.asking or {}, new.asking or {}
    differs = (
        any(asked[key] != asking.get(key) for key in _ASKED_ALIKE if asked.get(key))
        or (old.prompt and new.prompt and old.prompt.template != new.prompt.template)
        or (old.samples and old.samples.count) != (new.samples and new.samples.count)
    )
    return None if differs else earlier


def repeats(evaluator: Evaluator, scored: ScoredModel, folder: Path) -> bool:
    """Whether ``scored`` was asked as the run in ``folder`` was, and gives each of its answers."""
    if not (
        isinstance(earlier := same_run_in(folder, scored.name, evaluator, scored.result), Results)
        and earlier.settings.get("command", "evaluate") == "evaluate"
        and earlier.probes.keys() <= evaluator.probed.keys()
    ):
        return False
    with suppress(InputError), reading(folder / PREDICTIONS_FILE) as path:
        answered = read_answered(path, earlier, task_of(earlier), [scored.name])[scored.name]
        return all(
            row.label == label and row.given in (NO_ANSWER, prediction.answer)
            for probe, rows in answered.items()
            for row, label, prediction in zip(
                all_samples(rows), cycle(evaluator.probed[probe].labels), scored.predictions[probe]
            )
        )
    return True  # its predictions are damaged, and this mends them
