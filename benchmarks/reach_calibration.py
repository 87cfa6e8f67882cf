"""How well a profile's ladder finds the reach of planted models, for true values from 0 to 12.

Feeds docs/measurements.md. Fails if under 90 % of all adaptive runs find it to within 1.5, or if
the interval holds the truth in under 93 % for some shape. Takes about a minute.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.planted_reach import SHAPES, rates

TRUTHS = list(range(13)) * 30
WAYS = {"adaptive": {}, "twins fail together": {"together": True}, "fixed": {"adaptive": False}}
NEAR, COVERED = 0.9, 0.93


def main():
    print(f"{'accuracy falls':30}", *(f"{way:>20}" for way in WAYS))
    adaptive = []
    for seed, (name, shape) in enumerate(SHAPES.items(), 100):
        found = [rates(shape, TRUTHS, seed, **how) for how in WAYS.values()]
        print(f"{name:30}", *(f"{near:12.1%} {covered:7.1%}" for near, covered in found))
        adaptive.append(found[0])
    near, covered = np.array(adaptive).T
    print(f"All adaptive runs: {near.mean():.1%} within 1.5, {covered.mean():.1%} covered")
    return int(near.mean() < NEAR or covered.min() < COVERED)


if __name__ == "__main__":
    sys.exit(main())
