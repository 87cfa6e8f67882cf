"""Time a command in a process of its own, start-up included. Needs Linux or macOS."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

CAUSEPROBE = (sys.executable, "-m", "causeprobe")


@dataclass(frozen=True)
class Measured:
    """Seconds by the clock and on the processor, and the peak of resident memory in gigabytes."""

    wall: float
    cpu: float
    memory: float
    output: str

    def __str__(self) -> str:
        return f"{self.wall:.1f} s ({self.cpu:.1f} s of CPU), {self.memory:.2f} GB"


def measured(command, **options) -> Measured:
    """Keep the calling process small: a child's peak memory starts at its parent's."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, **options)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Measured(wall, usage.ru_utime + usage.ru_stime, peak / 1e9, output.read())
