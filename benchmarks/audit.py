"""Time and memory of `causeprobe audit` on all 207,432 items as one CSV file, and their growth.

The file is compared with a tenth of itself or, with --ten-times, with ten seeds' worth of items,
which takes 4 GB of disk. One label in a hundred is made wrong, so that reasons are written too.
"""

import argparse
import csv
import json
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from _measure import CAUSEPROBE, Measured, measured

WRONG_EVERY = 100


def generated_rows(folder: Path, seed: int) -> Iterator[dict[str, str]]:
    measured([*CAUSEPROBE, "generate", "--seed", seed, "--out", folder])
    for split in ("train", "dev", "test"):
        with (folder / f"{split}.csv").open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)


def audited(rows: Iterator[dict[str, str]], path: Path) -> tuple[int, Measured]:
    """Save the rows under Corr2Cause's columns, audit them, and check what the audit found."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["input", "label", "num_variables", "template"])
        for number, row in enumerate(rows):
            label = int(row["label"]) ^ (number % WRONG_EVERY == 0)
            writer.writerow([row["input"], label, row["num_variables"], row["template"]])
    run = measured([*CAUSEPROBE, "audit", path, "--json"])
    found, count = json.loads(run.output), number + 1
    if found["wrong"] != list(range(0, count, WRONG_EVERY)) or found["unreadable"]:
        raise SystemExit("The audit did not find exactly the planted labels.")
    print(f"{count:>9,} rows, {path.stat().st_size / 1e6:5.0f} MB: {run}")
    return count, run


def tenth_of(path: Path) -> Iterator[dict[str, str]]:
    """Whole premises, since a tenth of each one's rows would leave as many premises to solve."""
    with path.open(encoding="utf-8", newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            if zlib.crc32(row["input"].partition("\n")[0].encode()) % 10 == 0:
                yield row | {"label": str(int(row["label"]) ^ (number % WRONG_EVERY == 0))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ten-times", action="store_true")
    ten_times = parser.parse_args().ten_times
    with tempfile.TemporaryDirectory() as scratch:
        splits, whole, other = (Path(scratch, name) for name in ("splits", "all.csv", "other.csv"))
        first = audited(generated_rows(splits, 0), whole)
        more = (row for seed in range(10) for row in generated_rows(splits, seed))
        second = audited(more if ten_times else tenth_of(whole), other)
    (few, short), (many, long) = (first, second) if ten_times else (second, first)
    print("Target for 207,432 rows: 20 s and 2 GB")
    print(
        f"{many / few:.1f} times the rows take {long.cpu / short.cpu:.1f} times the CPU; "
        "target: linear growth"
    )


if __name__ == "__main__":
    main()
