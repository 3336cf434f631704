"""The probes a second of `lehr sample --summary`, with and without tempering, over those of `lehr solve`.

LEHR_DATA=/path/to/data python benchmarks/sampling.py --lehr target/release/lehr
"""

import argparse
import os
import tempfile
from pathlib import Path

import generated
from generated import gaussian, sign
from measure import Lehr, table

#: The defaults of `lehr sample`.
BURN_IN = 1000
THIN = 5
TEMPERATURES = 4


def row(lehr: Lehr, graph: Path, runs: int, seconds: float) -> dict[str, object]:
    """Whole commands on one thread, in processor time. Each makes the same number of probes."""

    def time(*arguments: object) -> float:
        tries = (lehr.once(*arguments, "--runs", runs, "--threads", 1) for _ in range(lehr.repeats))
        return min(measured.cpu_seconds for measured in tries)

    trial = lehr.once("solve", graph, "--runs", runs, "--threads", 1, "--sweeps", BURN_IN).result
    samples = max(BURN_IN, round(seconds / trial["seconds"] * BURN_IN / TEMPERATURES / THIN))
    sweeps = TEMPERATURES * (BURN_IN + THIN * samples)
    # Evenly through the range that solve cools over, since the cost of some probes follows the temperature.
    hot, cold = trial["temp"]
    temps = [cold * (hot / cold) ** ((place + 0.5) / TEMPERATURES) for place in range(TEMPERATURES)]
    sample = ("sample", graph, "--summary", "--samples", samples, "--temps", ",".join(map(str, temps)))
    solving = time("solve", graph, "--sweeps", sweeps)
    return {
        "problem": graph.name,
        "runs": runs,
        "solve, probes/ns": trial["units"] * runs * sweeps / solving / 1e9,
        "summary": solving / time(*sample),
        "tempering": solving / time(*sample, "--tempering"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lehr", default="lehr", help="the command, from a release build")
    parser.add_argument(
        "--seconds", type=float, default=0.5, help="the least time that a command should take"
    )
    parser.add_argument("--repeats", type=int, default=1, help="each time is the least of so many")
    options = parser.parse_args()
    gset = Path(os.environ.get("LEHR_DATA", "")).resolve() / "gset"
    if not gset.is_dir():
        parser.error("LEHR_DATA has to name a folder that holds gset/G1 and so on")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lehr = Lehr(options.lehr, options.repeats)
        lattice = generated.lattice(folder, 10, gaussian)
        cases = [
            *((gset / graph, 256) for graph in ["G1", "G11", "G22"]),
            (gset / "G11", 1),
            (lattice, 32),
            (lattice, 1),
            (generated.complete(folder, 500, sign), 8),
            (generated.complete(folder, 500, gaussian), 8),
        ]
        rows = [row(lehr, graph, runs, options.seconds) for graph, runs in cases]
    table(f"The speed of sampling at {TEMPERATURES} temperatures, as a share of that of solving", rows)


if __name__ == "__main__":
    main()
