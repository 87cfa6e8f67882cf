"""Kill commands at random moments, and check what they leave and what their reruns give.

After a kill, every visible file must be the one that an undisturbed run writes, or a checkpoint
that opens. The rerun must end with exactly the undisturbed run's files. Every second kill waits
from its moment until a file is being written, which chance alone would seldom hit.

    python benchmarks/faults.py
    python benchmarks/faults.py --kills 2 "train --method structured"
"""

import argparse
import hashlib
import json
import shlex
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random

from _measure import CAUSEPROBE
from safetensors import safe_open

COMMANDS = (
    "generate --variables 2-5 --format parquet",
    "evaluate baseline:hypothesis-only --variables 4-5 --test-size 200",
    "train --method converged --size 2000 --epochs 2",
    "study --preset quick --methods converged --test-size 100",
)
CHECKPOINT = "checkpoint.safetensors"


def timeless(value: object) -> object:
    if isinstance(value, dict):
        return {key: timeless(inner) for key, inner in value.items() if "second" not in key}
    return list(map(timeless, value)) if isinstance(value, list) else value


def content(path: Path) -> object:
    """What must be the same in every run. Durations differ, and the report shows them."""
    if path.suffix == ".json":
        return timeless(json.loads(path.read_bytes()))
    if path.suffix == ".html":
        return path.read_bytes().rstrip().endswith(b"</html>")
    return hashlib.sha256(path.read_bytes()).hexdigest()


def contents(folder: Path, *, hidden: bool) -> dict[Path, object]:
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        name: content(folder / name)
        for name in names
        if hidden or not any(part.startswith(".") for part in name.parts)
    }


def finish(command: list[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{shlex.join(command)} failed:\n{done.stderr}")


def killed(command: list[str], folder: Path, moment: float, *, while_writing: bool) -> bool:
    """False if the command ended first."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    shutil.rmtree(folder, ignore_errors=True)
    with subprocess.Popen(command, **quiet) as process:
        time.sleep(moment)
        while while_writing and process.poll() is None and not is_writing(folder):
            time.sleep(0.002)
        process.kill()
        return process.wait() < 0


def is_writing(folder: Path) -> bool:
    try:
        return any(path.is_file() for path in folder.glob("**/.partial-*/**/*"))
    except FileNotFoundError:  # a draft was moved during the search
        return False


def faults_left(folder: Path, expected: dict[Path, object]) -> list[str]:
    faults = []
    for name, found in contents(folder, hidden=False).items():
        if name.name == CHECKPOINT:
            safe_open(folder / name, "numpy")  # raises unless the file is whole
        elif found != expected.get(name):
            faults.append(f"{name} is not what a whole run writes")
    return faults


def faults_of_rerun(command: list[str], folder: Path, expected: dict[Path, object]) -> list[str]:
    finish(command)
    found = contents(folder, hidden=True)
    names = sorted(found.keys() | expected.keys())
    return [
        f"{name} differs after the rerun" for name in names if found.get(name) != expected.get(name)
    ]


def failures(arguments: str, kills: int, folder: Path, rng: Random) -> int:
    command = [*CAUSEPROBE, *shlex.split(arguments), "--out", str(folder)]
    start = time.perf_counter()
    finish(command)
    duration, expected = time.perf_counter() - start, contents(folder, hidden=True)
    print(f"{arguments}: {len(expected)} files in {duration:.1f} s", flush=True)
    failed = 0
    for kill in range(kills):
        writing = kill % 2 == 1
        while not killed(
            command, folder, moment := rng.uniform(0, duration), while_writing=writing
        ):
            pass
        left = len(contents(folder, hidden=False))
        faults = faults_left(folder, expected) + faults_of_rerun(command, folder, expected)
        failed += bool(faults)
        when = f"{'in a write after' if writing else 'at'} {moment:.1f} s"
        outcome = "; ".join(faults) or "all whole, and the rerun gives the same"
        print(f"  killed {when}, leaving {left} files: {outcome}", flush=True)
    return failed


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("commands", nargs="*", default=COMMANDS, help="each without --out")
    parser.add_argument("--kills", type=int, default=5, help="for each command")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, failed = Random(options.seed), 0
    for arguments in options.commands:
        with tempfile.TemporaryDirectory() as scratch:
            failed += failures(arguments, options.kills, Path(scratch, "out"), rng)
    print(f"{options.kills * len(options.commands)} kills, {failed} with a fault; target: none")
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
