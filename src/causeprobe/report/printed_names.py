"""Names as a paper prints them: without the folders that only their maker knows."""

import re
from collections.abc import Callable, Collection, Iterator

from causeprobe.evaluation.comparing.labels import IN_TRAINING, Subject
from causeprobe.evaluation.storage.results import Results

_NAME = re.compile(
    r"(?s)(?:file:|([a-z][\w-]+:))?(.*?)(?:\.(?:gguf|[ct]sv|jsonl?|parquet|xlsx|eval|txt|gz))*"
)
_PATH = re.compile(r"file:|(?:\w+:)?(?:~?/|\.+[/\\]|[A-Za-z]:\\)|\S+/\S+/|.*\.gguf$")
"""How a model's name opens if it is a path. That of a model on a hub has one slash."""


def namer(subjects: Collection[Subject]) -> Callable[[str], str]:
    """What cuts each path of these runs, wherever a text has it, to the end that tells it apart."""
    names = {name for subject in subjects for name in _names(subject)}
    short = {path: _end(path, 1) for subject in subjects for path in _inputs(subject)}
    for name in names:
        least = 2 if IN_TRAINING.fullmatch(name) else 1
        forms = ((n, _end(name, n)) for n in range(least, len(name) + 1))
        unique = (form for n, form in forms if all(_end(o, n) != form for o in names - {name}))
        short[name] = next(unique, "") or name.rpartition("/")[2]
    known = "|".join(map(re.escape, sorted(short, key=len, reverse=True)))
    pattern = re.compile(rf"(?<![\w/.:-])(?:{known})(?![\w/-])")
    return lambda text: pattern.sub(lambda found: short.get(found[0]) or found[0], text)


def _names(subject: Subject) -> Iterator[str]:
    """The paths that are, or tell apart, models' names."""
    key, how = subject.key, subject.result.asking or {}
    is_folder = key.startswith("hf:") and "architecture" in how and not how.get("revision")
    if is_folder or subject.model != key or _PATH.match(key):
        yield from (key, subject.model)
    if re.search(r"[/\\]", subject.run):
        yield subject.run


def _inputs(subject: Subject) -> Iterator[str]:
    if prompt := subject.result.prompt:
        yield prompt.name
    if isinstance(subject.results, Results):
        yield subject.results.data.source
        yield from (m.training["source"] for m in subject.results.tested.values() if m.training)


def _end(name: str, parts: int) -> str:
    """The last so many ``parts`` of a path, without its extension.

    >>> _end("hf:/home/me/out/checkpoint-500", 2), _end("file:gpt-4.1.jsonl", 1)
    ('hf:out checkpoint-500', 'gpt-4.1')
    """
    found = _NAME.fullmatch(name)
    assert found
    return (found[1] or "") + " ".join(re.findall(r"[^/\\]*\w[^/\\]*", found[2])[-parts:])
