"""``causeprobe.json``: how a trained folder was made, and how it reads its input."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from causeprobe.atomic import write_json
from causeprobe.errors import InputError, first_line
from causeprobe.tasks import Task

CARD_FILE = "causeprobe.json"
FORMAT = 1


@dataclass(frozen=True)
class Card:
    """``key`` is a digest of all that went into training; ``training`` is the record of it."""

    method: str
    task: Task
    layout: str
    key: str
    training: dict[str, Any]
    groups: list[str]

    def write(self, folder: Path) -> None:
        write_json(folder / CARD_FILE, {"format": FORMAT, **asdict(self)})

    @classmethod
    def read(cls, folder: Path) -> "Card":
        path = folder / CARD_FILE
        if not path.is_file():
            raise InputError(
                f"{folder} has no {CARD_FILE}; give a folder written by `causeprobe train`."
            )
        try:
            stored = json.loads(path.read_text(encoding="utf-8"))
            version = stored.pop("format")
            if version == FORMAT:
                return cls(**{**stored, "task": Task(stored["task"])})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path} is damaged ({first_line(error)}); train again.") from error
        raise InputError(f"{path} has format {version}, not {FORMAT}; upgrade causeprobe.")
