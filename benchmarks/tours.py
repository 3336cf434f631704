"""The default tour constants on random sets of ten cities, against the shortest tour of each set.

python benchmarks/tours.py [path of lehr]
"""

import math
import random
import sys
from itertools import pairwise, permutations
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from measure import Lehr, table

SETS = 20
CITIES = 10
RUNS = 100
SWEEPS = 200


def shortest_tour(cities: list[tuple[float, float]]) -> float:
    first, *others = cities
    tours = ([first, *order, first] for order in permutations(others) if order[0] < order[-1])
    return min(sum(math.dist(*leg) for leg in pairwise(tour)) for tour in tours)


def row(lehr: Lehr, optima: dict[Path, float], ensemble: str) -> dict[str, object]:
    lengths = []  # Of the valid tours of each set, as multiples of its optimum.
    for path, optimum in optima.items():
        units = ["--ensemble", ensemble, "--encoding", "pairwise"]
        result = lehr.once("solve", path, *units, "--runs", RUNS, "--sweeps", SWEEPS).result
        lengths.append([run["objective"] / optimum for run in result["runs"] if run["valid"]])
    means = [mean(tours) - 1 for tours in lengths if tours]
    return {
        "n": ensemble,
        "valid tours": f"{sum(map(len, lengths)) / (SETS * RUNS):.0%}",
        "mean tour, above the optimum": f"{mean(means):.0%}",
        "easiest and hardest set": f"{min(means):.0%}, {max(means):.0%}",
        f"best of {RUNS} runs": f"{mean(min(tours) - 1 for tours in lengths if tours):.0%}",
    }


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        optima = {}
        for seed in range(SETS):
            draw = random.Random(seed).random
            cities = [(draw(), draw()) for _ in range(CITIES)]
            path = Path(folder, f"{seed}.tsp")
            path.write_text("".join(f"{x} {y}\n" for x, y in cities))
            optima[path] = shortest_tour(cities)
        lehr = Lehr(sys.argv[1] if sys.argv[1:] else "lehr", repeats=1)
        table("Random cities", [row(lehr, optima, ensemble) for ensemble in ("1", "40", "inf")])
