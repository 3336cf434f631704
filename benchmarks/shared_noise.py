"""The speed and the cuts of shared noise, on one core and in processor time."""

import statistics
import tempfile
from pathlib import Path

import generated
from annealers import ising, lehr_trial, peer_trial
from measure import Lehr, table

RUNS = 4096
SWEEPS = 4000
# Fewer runs of the others, whose time a run does not depend on them.
PEER_RUNS = 8
PRIVATE_RUNS = 512
SHARED = ("--noise", "shared")


def compare(lehr: Lehr, graphs: list[Path]) -> None:
    best = lehr.once("bench", graphs[0], "--runs", 1, "--sweeps", 1).result["instructions"]
    rows: list[dict[str, object]] = []
    for graph in graphs:
        ours = lehr_trial(lehr, graph, RUNS, SWEEPS, *SHARED)
        peer = peer_trial(graph, PEER_RUNS, SWEEPS)
        row: dict[str, object] = {
            "graph": graph.name,
            "probes/ns": ising(graph).num_variables * SWEEPS / ours.seconds_a_run / 1e9,
            "ratio": peer.seconds_a_run / ours.seconds_a_run,
        }
        if best == "avx512":
            narrow = lehr_trial(lehr, graph, RUNS, SWEEPS, *SHARED, LEHR_INSTRUCTIONS="avx2")
            row["ratio with AVX2"] = peer.seconds_a_run / narrow.seconds_a_run
        private = lehr_trial(Lehr(lehr.program, 1), graph, PRIVATE_RUNS, SWEEPS)
        row["against private noise"] = private.seconds_a_run / ours.seconds_a_run
        row["mean cut"] = f"{statistics.mean(ours.cuts):,.1f}"
        row["with private noise"] = f"{statistics.mean(private.cuts):,.1f}"
        rows.append(row)
    table(f"{RUNS:,} runs of {SWEEPS:,} sweeps with shared noise and {best}, beside dwave-samplers", rows)
    measure_real_weights(lehr)


def measure_real_weights(lehr: Lehr) -> None:
    with tempfile.TemporaryDirectory() as folder:
        graph = generated.lattice(Path(folder), 10, generated.gaussian)
        ours = lehr_trial(lehr, graph, RUNS, SWEEPS, *SHARED)
        row: dict[str, object] = {
            "problem": graph.name,
            "probes/ns": ising(graph).num_variables * SWEEPS / ours.seconds_a_run / 1e9,
        }
    table("Shared noise with real weights", [row])
