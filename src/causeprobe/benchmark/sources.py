"""Where items come from: a file, a folder of splits, or a data set on the Hugging Face hub."""

import re
from pathlib import Path

from causeprobe.benchmark.files.formats import known_format
from causeprobe.benchmark.splits import Split
from causeprobe.errors import InputError, first_line, quote

_SPLIT_NAMES = {
    "train": Split.TRAIN,
    "dev": Split.DEV,
    "val": Split.DEV,
    "valid": Split.DEV,
    "validation": Split.DEV,
    "test": Split.TEST,
}
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def locate(source: str | Path) -> Path | dict[Split, Path]:
    """A single file, or the file of each split that the source has."""
    path = Path(source).expanduser()
    if path.is_dir():
        return _splits_in(path, str(source))
    if path.exists():
        return path
    if _HUB_NAME.fullmatch(str(source)) and not known_format(path) and not path.parent.exists():
        return _splits_in(_download(str(source)), str(source))
    raise InputError(
        f"{path} does not exist; give an item file, a folder of splits, or a hub name such as "
        "causalnlp/corr2cause."
    )


def _splits_in(folder: Path, name: str) -> dict[Split, Path]:
    found: dict[Split, Path] = {}
    for path in sorted(folder.iterdir()):
        split = _SPLIT_NAMES.get(path.name.lower().partition(".")[0])
        if split and known_format(path):
            if split in found:
                raise InputError(
                    f"{name} has two {split} splits, {found[split].name} and {path.name}; "
                    "move one away, or give a single file."
                )
            found[split] = path
    if not found:
        raise InputError(
            f"{name} holds no train, dev or test file (such as test.csv); name the files so, or "
            "give a single file."
        )
    return {split: found[split] for split in Split if split in found}


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        patterns = [f"{split}.*" for split in _SPLIT_NAMES]
        return Path(snapshot_download(name, repo_type="dataset", allow_patterns=patterns))
    except Exception as error:  # the hub's and the HTTP client's errors share no narrower base
        raise InputError(
            f"{quote(name)} is not a local path, and cannot be downloaded from the hub "
            f"({first_line(error)}); check the name and the network, or give a local folder."
        ) from error
