"""Seeded Max-Cut files, for the kinds of problem that Gset lacks."""

import itertools
import random
from collections.abc import Callable, Iterable
from pathlib import Path

Weight = Callable[[random.Random], float]


def sign(rng: random.Random) -> float:
    return rng.choice([-1, 1])


def gaussian(rng: random.Random) -> float:
    return round(rng.gauss(0, 1), 6)


def write(path: Path, units: int, pairs: Iterable[tuple[int, int]], weight: Weight, seed: int = 1) -> Path:
    rng = random.Random(seed)
    lines = [f"{i + 1} {j + 1} {weight(rng)}\n" for i, j in pairs]
    path.write_text(f"{units} {len(lines)}\n{''.join(lines)}")
    return path


def lattice(folder: Path, side: int, weight: Weight) -> Path:
    """A cube that wraps round all three ways."""

    def onward(unit: int, stride: int) -> int:
        return unit + stride * ((unit // stride + 1) % side - unit // stride % side)

    pairs = ((unit, onward(unit, side**axis)) for unit in range(side**3) for axis in range(3))
    return write(folder / f"lattice {side**3}, {weight.__name__}", side**3, pairs, weight)


def torus(folder: Path, rows: int, columns: int, weight: Weight) -> Path:
    """A rectangle that wraps round both ways."""
    units = rows * columns
    across = ((unit, unit - unit % columns + (unit + 1) % columns) for unit in range(units))
    down = ((unit, (unit + columns) % units) for unit in range(units))
    name = f"torus {rows} x {columns}, {weight.__name__}"
    return write(folder / name, units, itertools.chain(across, down), weight)


def complete(folder: Path, units: int, weight: Weight, seed: int = 1) -> Path:
    pairs = itertools.combinations(range(units), 2)
    return write(folder / f"complete {units}, {weight.__name__}", units, pairs, weight, seed)
