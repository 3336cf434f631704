"""The array core's probes a nanosecond, from simulated cycles and a post-route clock, as Markdown.

LEHR_DATA=/path/to/data python benchmarks/array_speed.py --lehr target/release/lehr --clock MHZ
"""

import argparse
import json
import os
import subprocess
from pathlib import Path

from measure import Lehr, table

FEW = 1
MANY = 3


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--lehr", default="lehr", help="the command, from a release build")
    add("--board", default="ulx3s-85f")
    add("--clock", type=float, required=True, help="clock_mhz of `lehr build --core array` for that board")
    add("--graphs", nargs="+", default=["G1", "G11", "G14", "G22", "G32", "G43"])
    options = parser.parse_args()
    options.gset = Path(os.environ.get("LEHR_DATA", "")).resolve() / "gset"
    if not options.gset.is_dir():
        parser.error("LEHR_DATA has to name a folder that holds gset/G1 and so on")
    return options


def row(lehr: Lehr, graph: Path, board: str, clock_mhz: float) -> dict[str, object] | None:
    """None if the graph does not fit."""
    command = [lehr.program, "info", str(graph), "--board", board, "--json"]
    info = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)
    core = next((core for core in info["fit"]["cores"] if core["core"] == "array"), None)
    if core is None:
        return None
    # The difference of two runs leaves out seeding and the random start. One run takes as long as all.
    solve = ["solve", graph, "--engine", "sim", "--core", "array", "--board", board, "--temp", "1"]
    few, many = (lehr.once(*solve, "--sweeps", sweeps).result["cycles"] for sweeps in (FEW, MANY))
    cycles = (many - few) // (MANY - FEW)
    return {
        "graph": graph.name,
        "cycles a sweep": cycles,
        "cycles a probe": cycles / info["units"],
        "probes/ns": info["units"] * core["replicas"] * clock_mhz / 1e3 / cycles,
        "fixed cycles": core["fixed_cycles"],
        "loading, s": core["load_seconds"],
    }


def main() -> None:
    options = arguments()
    lehr = Lehr(options.lehr, 1)
    rows = [row(lehr, options.gset / name, options.board, options.clock) for name in options.graphs]
    fitting = [cells for cells in rows if cells]
    if not fitting:
        raise SystemExit(f"none of the graphs fits the {options.board}")
    table(f"The array core of the {options.board} at {options.clock:g} MHz, post-route", fitting)


if __name__ == "__main__":
    main()
