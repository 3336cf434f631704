"""Four everyday models at equal time: lehr beside the tabu search and the annealer of dwave-samplers.

The peers take each model as a QUBO with penalties. lehr takes that QUBO too, and then the model with its
constraints as they are. Every sampler has one thread. A cell is the mean objective of the best valid samples,
and lower is better.
"""

import argparse
import itertools
import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import dimod
import lehr
import numpy as np
from dwave.samplers import SimulatedAnnealingSampler, TabuSampler
from measure import table

Random = np.random.Generator
#: A constrained model, and a weight of penalties that is just large enough for it.
Model = tuple[Any, float]


def portfolio(random: Random, assets: int = 150, chosen: int = 20) -> Model:
    """The assets with the least variance less return, under a market of five factors."""
    loadings = random.normal(size=(assets, 5))
    risk = loadings @ loadings.T + np.diag(random.uniform(0.5, 2, assets))
    model = dimod.ConstrainedQuadraticModel()
    model.set_objective(dimod.BQM(risk - np.diag(random.uniform(0, 6, assets)), "BINARY"))
    model.add_constraint([(asset, 1) for asset in range(assets)], "==", chosen)
    return model, 2 * float(np.diag(risk).mean())


def assignment(random: Random, size: int = 15) -> Model:
    """A quadratic assignment of facilities to sites on a grid."""
    flow = np.triu(random.integers(0, 10, (size, size)), 1)
    sites = random.integers(0, 10, (size, 2))
    distance = np.abs(sites[:, None] - sites).sum(axis=2)
    costs = np.kron(flow, distance)
    model = dimod.ConstrainedQuadraticModel()
    model.set_objective(dimod.BQM(costs, "BINARY"))
    grid = np.arange(size * size).reshape(size, size)
    for line in [*grid, *grid.T]:
        model.add_constraint([(int(cell), 1) for cell in line], "==", 1)
    return model, float((flow + flow.T).sum(axis=1).max() * distance.mean())


def roster(random: Random, nurses: int = 14, days: int = 21, shifts: int = 9) -> Model:
    """Equal loads and full cover, at the least cost in dislikes and in days worked in a row."""
    grid = np.arange(nurses * days).reshape(nurses, days)
    objective = dimod.BQM(random.integers(0, 10, grid.size), {}, 0, "BINARY")
    objective.add_quadratic_from((int(i), int(j), 6) for row in grid for i, j in itertools.pairwise(row))
    model = dimod.ConstrainedQuadraticModel()
    model.set_objective(objective)
    for lines, total in (grid, shifts), (grid.T, nurses * shifts // days):
        for line in lines:
            model.add_constraint([(int(cell), 1) for cell in line], "==", total)
    return model, 20


def partition(random: Random, vertices: int = 200) -> Model:
    """Halves of a random graph with the fewest edges between them."""
    edges = np.triu(random.random((vertices, vertices)) < 0.05, 1).astype(float)
    model = dimod.ConstrainedQuadraticModel()
    model.set_objective(dimod.BQM(np.diag((edges + edges.T).sum(axis=1)) - 2 * edges, "BINARY"))
    model.add_constraint([(vertex, 1) for vertex in range(vertices)], "==", vertices // 2)
    return model, 4


def annealed(bqm: Any, seconds: float) -> Any:
    """Reads of the default length, for as long as the time lasts."""
    end = time.perf_counter() + seconds
    sampler = SimulatedAnnealingSampler()  # type: ignore[no-untyped-call]
    return sampler.sample(bqm, num_reads=5000, seed=1, interrupt_function=lambda: time.perf_counter() > end)


def best_valid(model: Any, samples: Any) -> float:
    valid = (sample for sample in samples.samples() if model.check_feasible(sample))
    return next((float(model.objective.energy(sample)) for sample in valid), math.inf)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument("--instances", type=int, default=3)
    arguments = parser.parse_args()
    seconds = arguments.seconds
    ours = lehr.LehrSampler(num_threads=1)
    tabu = TabuSampler()  # type: ignore[no-untyped-call]
    samplers: dict[str, Callable[[Any, Any], Any]] = {
        "tabu search": lambda _, bqm: tabu.sample(
            bqm, timeout=int(1000 * seconds), num_restarts=10**9, seed=1
        ),
        "annealer": lambda _, bqm: annealed(bqm, seconds),
        "lehr, the same QUBO": lambda _, bqm: ours.sample(bqm, time_limit=seconds, seed=1),
        "lehr, with constraints": lambda model, _: ours.sample_cqm(model, time_limit=seconds, seed=1),
    }
    rows: list[dict[str, object]] = []
    for make in portfolio, assignment, roster, partition:
        models = [make(np.random.default_rng(seed)) for seed in range(arguments.instances)]
        pairs = [(model, dimod.cqm_to_bqm(model, penalty)[0]) for model, penalty in models]
        means = {
            name: statistics.mean(best_valid(model, solve(model, bqm)) for model, bqm in pairs)
            for name, solve in samplers.items()
        }
        rows.append({"model": make.__name__, **{name: f"{mean:,.1f}" for name, mean in means.items()}})
    table(f"The mean of {arguments.instances} instances, in {seconds:g} s each", rows)


if __name__ == "__main__":
    main()
