"""Time and memory of `causeprobe generate`, start-up included."""

import re
import tempfile

from _measure import CAUSEPROBE, measured

# The options, the rows that they must give, and the target.
CASES = (
    ("--format parquet", 207_432, "; target 6 s and 1 GB"),
    ("--format csv", 207_432, ""),
    ("--variables 8 --size 10000", 10_000, "; target 10 s"),
    ("--variables 8 --size 10000 --balance", 10_000, ""),
    ("--variables 10 --size 10000", 10_000, ""),
    ("--task pair --size 10000", 10_000, ""),
)


def main() -> None:
    for options, rows, target in CASES:
        with tempfile.TemporaryDirectory() as folder:
            run = measured([*CAUSEPROBE, "generate", *options.split(), "--out", folder])
        if sum(map(int, re.findall(r"(\d+) rows", run.output.replace(",", "")))) != rows:
            raise SystemExit(f"generate {options} did not write {rows:,} rows:\n{run.output}")
        print(f"generate {options} ({rows:,} rows): {run}{target}")


if __name__ == "__main__":
    main()
