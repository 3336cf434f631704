"""The cuts that lehr and its peers reach in equal time on complete graphs, on one core.

It needs dwave-samplers, and simulated-bifurcation with PyTorch. A peer finishes every call that it begins in
time, so it gets somewhat more. Reading the file is left out of every time.
"""

import argparse
import importlib
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import dimod
import generated
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler, TabuSampler
from measure import Lehr, table

UNITS = 2000


def best_in(seconds: float, run: Callable[[int], Any], weights: Any) -> float:
    """The best cut of the runs that begin in time. `run` takes a seed, and returns rows of spins."""
    began = time.perf_counter()
    energies: list[float] = []
    while time.perf_counter() - began < seconds:
        energies += [spins @ weights @ spins for spins in np.asarray(run(len(energies)), dtype=float)]
    return float(weights.sum() - min(energies)) / 2


def peers(graph: Path, seconds: float) -> dict[str, float]:
    first, second, weight = np.loadtxt(graph, skiprows=1, dtype=int).T
    weights = np.zeros((UNITS, UNITS))
    weights[first - 1, second - 1] = weight
    model = dimod.BinaryQuadraticModel(weights, dimod.SPIN)
    torch = importlib.import_module("torch")
    bifurcation = importlib.import_module("simulated_bifurcation")
    torch.set_num_threads(1)
    matrix = torch.tensor(weights, dtype=torch.float32)

    def spins(reads: Any) -> Any:
        return reads.record.sample[:, np.argsort(list(reads.variables))]

    def bifurcate(seed: int) -> Any:
        torch.manual_seed(seed)
        options = {"agents": 8, "max_steps": 1000, "mode": "discrete", "best_only": False, "verbose": False}
        return bifurcation.minimize(matrix, domain="spin", **options)[0]

    annealer = SimulatedAnnealingSampler()  # type: ignore[no-untyped-call]
    tabu = TabuSampler()  # type: ignore[no-untyped-call]
    runs: dict[str, Callable[[int], Any]] = {
        "annealer": lambda seed: spins(annealer.sample(model, seed=seed, num_reads=4)),
        "tabu search": lambda seed: spins(tabu.sample(model, seed=seed, timeout=int(1e3 * seconds))),
        "bifurcation": bifurcate,
    }
    return {name: best_in(seconds, run, weights) for name, run in runs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lehr", default="target/release/lehr")
    parser.add_argument("--graphs", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--beside", nargs=2, metavar=("LEHR", "SECONDS"), help="another build, and its time")
    arguments = parser.parse_args()
    builds = {"lehr": (arguments.lehr, arguments.seconds)}
    builds |= {"the other build": tuple(arguments.beside)} if arguments.beside else {}
    cuts = []
    for seed in range(1, arguments.graphs + 1):
        with tempfile.TemporaryDirectory() as folder:
            graph = generated.complete(Path(folder), UNITS, generated.sign, seed)
            ours = {
                name: Lehr(program, 1)
                .once("solve", graph, "--threads", 1, "--time-limit", seconds)
                .result["objective"]
                for name, (program, seconds) in builds.items()
            }
            cuts.append(ours | peers(graph, arguments.seconds))
    means = {name: statistics.mean(each[name] for each in cuts) for name in cuts[0]}
    table(
        "The cut of each graph, and the mean",
        [{k: round(v) for k, v in row.items()} for row in (*cuts, means)],
    )


if __name__ == "__main__":
    main()
