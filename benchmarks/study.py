"""The study's time and memory beside those of release fd25c20, in one run. Needs Linux and a clone.

Memory is the peak of all of a study's processes together, with shared pages counted once.
"""

import argparse
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from _measure import CAUSEPROBE

RELEASE = "fd25c20"


def study(label, *options, source=None, assets=None):
    """Print the seconds and the gigabytes, and give the seconds. ``assets`` keeps the readers."""
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {"HF_ASSETS_CACHE": assets or f"{folder}/assets"}
        env |= {"PYTHONPATH": str(source)} if source else {}
        env.pop("OMP_NUM_THREADS", None)  # it would limit the models that train at a time
        start, peak = time.perf_counter(), 0
        command = [*CAUSEPROBE, "study", *options, "--out", folder]
        run = psutil.Popen(command, env=env, stdout=subprocess.DEVNULL)
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                processes = [run, *run.children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in processes))
            time.sleep(1)
        seconds = time.perf_counter() - start
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, command)
    print(f"{label}: {seconds:.0f} s, {peak / 1e9:.2f} GB", flush=True)
    return seconds


def beside_the_release():
    with tempfile.TemporaryDirectory() as folder:
        root = Path(__file__).parent.parent
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=root)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        before = study(f"release {RELEASE}", source=Path(folder, "src"))
    with tempfile.TemporaryDirectory() as assets:
        for label in ("default", "default again, with its stored reader"):
            now = study(f"{label} (target 2 GB)", assets=assets)
            print(f"{before / now:.2f} times as fast; target 1.7", flush=True)


PARTS = {
    "release": beside_the_release,
    "default": lambda: study("default (target 2 GB)"),
    "quick": lambda: study("quick (target 90 s)", "--preset", "quick"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=PARTS)
    only = parser.parse_args().only
    for part in [only] if only else ["release", "quick"]:
        PARTS[part]()
