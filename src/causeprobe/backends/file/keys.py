"""The key that ties an answer to its probe, its text and its prompt."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from urllib.parse import quote, unquote

from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.core.prompts import Prompt
from causeprobe.core.seeds import digest

MAX_LENGTH = 64
"""Anthropic's limit on a ``custom_id``, which may hold only letters, digits, ``_`` and ``-``."""

PROFILE_PREFIX = "profile"
"""Opens what the keys of a profile have in place of a probe, as in ``profile1000-hidden``."""

_KEY = re.compile(
    r"([\w-]+)-([0-9]+)-s([0-9]{1,3})-([0-9a-f]{12})-([0-9a-f]{6})(?:-n([0-9]{1,3}))?", re.ASCII
)
_KEY_WITHOUT_PROMPT = re.compile(r"([\w.-]+):([\w.-]*):set([0-9]{1,3}):([0-9a-f]{12})")


def text_hash(text: str) -> str:
    return digest([text])[:12]


def prompt_hash(prompt: Prompt) -> str:
    """A hash of the template with its worked examples, so it is the same for every item."""
    return digest([prompt.filled()])[:6]


@dataclass(frozen=True)
class Key:
    """A request's ``custom_id``. ``row`` only tells apart rows that have the same text.

    >>> key = Key("my.probe", "7", 3, text_hash("Is it?"), "0a1b2c")
    >>> str(key), Key.read(str(key)) == key
    ('my_2Eprobe-7-s3-9bb47e8ef79c-0a1b2c', True)
    """

    probe: str
    row: str
    test_set: int
    text_hash: str
    prompt_hash: str | None
    sample: int = 0

    def __str__(self) -> str:
        probe = quote(self.probe).replace("_", "%5F").replace(".", "%2E").replace("%", "_")
        sample = f"-n{self.sample}" if self.sample else ""
        return f"{probe}-{self.row}-s{self.test_set}-{self.text_hash}-{self.prompt_hash}{sample}"

    @classmethod
    def read(cls, cell: object) -> "Key | None":
        """The key in a cell, if causeprobe wrote one there. Its first batches name no prompt."""
        text = cell.strip() if isinstance(cell, str) else ""
        if found := _KEY.fullmatch(text):
            probe = unquote(found[1].replace("_", "%"))
            return cls(probe, found[2], int(found[3]), found[4], found[5], int(found[6] or 0))
        found = _KEY_WITHOUT_PROMPT.fullmatch(text)
        return found and cls(found[1], found[2], int(found[3]), found[4], None)


def profile_budget(probes: Iterable[str], source: object) -> int | None:
    """The budget of the profile that keys with these ``probes`` are for, if they are for one."""
    found = [re.fullmatch(rf"{PROFILE_PREFIX}([0-9]{{1,9}})-\w+", probe) for probe in probes]
    if len(budgets := {int(each[1]) if each else None for each in found}) > 1:
        raise InputError(f"{source} mixes a profile's answers with others; give those alone.")
    return next(iter(budgets), None)


def keyed(
    items: Iterable[tuple[str, Item]], test_set: int, prompt: Prompt, samples: int = 1
) -> Iterator[tuple[Key, Item]]:
    """Each probe's items with a key for each sample. Rows count from 0 within the probe."""
    hash, rows = prompt_hash(prompt), Counter[str]()
    for probe, item in items:
        for sample in range(samples):
            yield Key(probe, str(rows[probe]), test_set, text_hash(item.text), hash, sample), item
        rows[probe] += 1
