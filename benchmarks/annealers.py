"""The software engine beside the simulated annealer of dwave-samplers, on Max-Cut.

Times are processor time on one core. lehr is charged for its whole command, the peer for its call alone.
"""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dimod import BinaryQuadraticModel
from dwave.samplers import SimulatedAnnealingSampler
from measure import BEST_KNOWN, CONFIDENCE, Lehr, table

SHARE_OF_BEST = 0.99
LADDER = [10, 30, 100, 300, 1000, 3000, 10_000]
# The threads are also measured on so many times the sweeps, where reading the file no longer counts.
LONGER = 10


@dataclass
class Trial:
    cuts: list[float]
    seconds: float

    @property
    def seconds_a_run(self) -> float:
        return self.seconds / len(self.cuts)

    def seconds_to(self, target: float) -> float:
        """The time of as many runs as make one hit `CONFIDENCE` sure, and of at least one."""
        misses = sum(cut < target for cut in self.cuts) / len(self.cuts)
        if misses == 1:
            return math.inf
        return self.seconds_a_run * (max(1, math.log(1 - CONFIDENCE, misses)) if misses else 1)


@cache
def ising(graph: Path) -> Any:
    """The model whose energy is minus the cut."""
    header, *edges = (line.split() for line in graph.read_text().splitlines() if line.strip())
    model = BinaryQuadraticModel(int(header[0]), "SPIN")
    model.add_quadratic_from((int(i) - 1, int(j) - 1, float(weight) / 2) for i, j, weight in edges)
    model.offset = -sum(float(weight) for *_, weight in edges) / 2
    return model


def peer_trial(graph: Path, runs: int, sweeps: int) -> Trial:
    model = ising(graph)
    sampler = SimulatedAnnealingSampler()  # type: ignore[no-untyped-call]
    began = time.process_time()
    samples = sampler.sample(model, num_reads=runs, num_sweeps=sweeps, seed=1)
    seconds = time.process_time() - began
    return Trial([-float(energy) for energy in samples.record.energy], seconds)


def lehr_trial(lehr: Lehr, graph: Path, runs: int, sweeps: int, *options: str, **environment: str) -> Trial:
    threads = ["--threads", 1] if runs > 1 else []
    measured = lehr.median(
        "solve", graph, "--runs", runs, "--sweeps", sweeps, *threads, *options, **environment
    )
    return Trial([run["objective"] for run in measured.result["runs"]], measured.cpu_seconds)


def soonest(trial: Callable[[int], Trial], target: float) -> tuple[float, int]:
    """The least time to the target, and its sweeps. The climb ends where longer runs no longer pay."""
    best = (math.inf, LADDER[0])
    for sweeps in LADDER:
        seconds = trial(sweeps).seconds_to(target)
        if seconds > best[0]:
            break
        best = (seconds, sweeps)
    return best


def compare(lehr: Lehr, graphs: list[Path], runs: int, peer_runs: int, sweeps: int) -> None:
    rates: list[dict[str, object]] = []
    targets: list[dict[str, object]] = []
    for graph in graphs:
        ours = cache(partial(lehr_trial, lehr, graph, runs))
        theirs = cache(partial(peer_trial, graph, peer_runs))
        probes = ising(graph).num_variables * sweeps
        alone = statistics.median(peer_trial(graph, 1, sweeps).seconds for _ in range(lehr.repeats))
        rates.append(
            {
                "graph": graph.name,
                "lehr, probes/ns": probes / ours(sweeps).seconds_a_run / 1e9,
                "peer": probes / theirs(sweeps).seconds_a_run / 1e9,
                "ratio": theirs(sweeps).seconds_a_run / ours(sweeps).seconds_a_run,
                "lehr, mean cut": f"{statistics.mean(ours(sweeps).cuts):,.1f}",
                "peer's": f"{statistics.mean(theirs(sweeps).cuts):,.1f}",
                "ratio for a single run": alone / lehr_trial(lehr, graph, 1, sweeps).seconds,
            }
        )
        target = math.ceil(SHARE_OF_BEST * BEST_KNOWN[graph.name])
        (our_time, our_sweeps) = soonest(ours, target)
        (their_time, their_sweeps) = soonest(theirs, target)
        targets.append(
            {
                "graph": graph.name,
                "target": target,
                "lehr, ms": our_time * 1e3,
                "at sweeps": our_sweeps,
                "peer, ms": their_time * 1e3,
                "at its sweeps": their_sweeps,
                "ratio": their_time / our_time,
                f"ratio at {sweeps:,} sweeps": theirs(sweeps).seconds_to(target)
                / ours(sweeps).seconds_to(target),
            }
        )
    instructions = lehr.once("bench", graphs[0], "--runs", 1, "--sweeps", 1).result["instructions"]
    peer = f"dwave-samplers {version('dwave-samplers')}"
    table(f"{runs} runs of {sweeps:,} sweeps with {instructions}, beside {peer_runs} of {peer}", rates)
    table(f"Time to {SHARE_OF_BEST:.0%} of the best known cut", targets)


def compare_threads(lehr: Lehr, graphs: list[Path], runs: int, sweeps: int) -> None:
    def gain(graph: Path, sweeps: int) -> float:
        solve = partial(lehr.once, "solve", graph, "--runs", runs, "--sweeps", sweeps, "--threads")
        # In pairs, because a shared machine changes its speed from one second to the next.
        return statistics.median(solve(1).wall_seconds / solve(2).wall_seconds for _ in range(lehr.repeats))

    rows: list[dict[str, object]] = [
        {"sweeps": length} | {graph.name: gain(graph, length) for graph in graphs}
        for length in [sweeps, LONGER * sweeps]
    ]
    table(f"Two threads against one, for {runs} runs, by the wall-clock time of the whole command", rows)
