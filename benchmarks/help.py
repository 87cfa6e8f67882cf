"""How long `causeprobe --help` takes, beside an interpreter that does nothing."""

import sys
from statistics import median

from _measure import CAUSEPROBE, measured

RUNS = 11


def main() -> None:
    for name, command, target in (
        ("python -c pass", [sys.executable, "-c", "pass"], ""),
        ("causeprobe --help", [*CAUSEPROBE, "--help"], "; target 0.3 s"),
    ):
        runs = [measured(command) for _ in range(RUNS)]
        wall, cpu = median(run.wall for run in runs), median(run.cpu for run in runs)
        print(f"{name}: {wall:.2f} s ({cpu:.2f} s of CPU), median of {RUNS}{target}")


if __name__ == "__main__":
    main()
