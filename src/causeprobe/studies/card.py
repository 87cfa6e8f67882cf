"""``causeprobe.json``: how a trained folder was made, and how it reads its input."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from causeprobe.core.atomic import check_replaceable, write_json
from causeprobe.core.errors import InputError, first_line
from causeprobe.core.registry import family_named

CARD_FILE = "causeprobe.json"
FORMAT = 1
_OPENING = b'{"format":%d,' % FORMAT
_LEARNED = 0.7  # the kind of claim alone gives about 0.6


@dataclass(frozen=True)
class Card:
    """A model's card. ``key`` is a digest of all that went into it, and ``training`` the record."""

    method: str
    task: str
    layout: str
    key: str
    training: dict[str, Any]
    groups: list[str]

    @property
    def reads_sentences(self) -> bool:
        """Whether the model reads a writer's sentence about an item, and not the item."""
        return self.layout == "abridged"

    @property
    def unlearned(self) -> str | None:
        """What to say of a model that has not learned labels which follow from their texts."""
        fit = self.training.get("fit")
        if fit is None or fit >= _LEARNED or not family_named(self.task).is_solvable:
            return None
        return (
            f"It has not learned its training items: its balanced accuracy on them is {fit:.2f}, "
            f"under {_LEARNED:.2f}. So its scores do not show what its method can teach."
        )

    @staticmethod
    def check_replaceable(folder: Path) -> None:
        """Refuse a file that does not open as a card. A damaged one may be trained again."""
        check_replaceable(
            folder / CARD_FILE,
            lambda path: b"".join(path.read_bytes()[:40].split()).startswith(_OPENING),
            f"a model card of this causeprobe (format {FORMAT})",
        )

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
                return cls(**{**stored, "task": family_named(stored["task"]).name})
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path} is damaged ({first_line(error)}); train again.") from error
        raise InputError(f"{path} has format {version}, not {FORMAT}; upgrade causeprobe.")
