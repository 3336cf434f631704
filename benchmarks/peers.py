"""Measures lehr beside its peers, in one run on one machine, and prints the ratios as Markdown.

LEHR_DATA=/path/to/data python benchmarks/peers.py --lehr target/release/lehr
"""

import argparse
import os
import shutil
from pathlib import Path

import simulators
import writing
from measure import BEST_KNOWN, Lehr

PARTS = ["verilog", "simulator", "shared", "software", "reads", "threads"]


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("--lehr", default="lehr", help="the command, from a release build")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--graphs", nargs="+", choices=BEST_KNOWN, default=["G1", "G11", "G14", "G22"])
    add("--runs", type=int, default=512)
    add(
        "--peer-runs", type=int, help="fewer runs of dwave-samplers, whose time a run does not depend on them"
    )
    add("--sweeps", type=int, default=1000)
    add("--repeats", type=int, default=5, help="short measurements give the median of so many")
    add("--cores", nargs="+", choices=simulators.WORK, default=list(simulators.WORK))
    options = parser.parse_args()
    options.gset = Path(os.environ.get("LEHR_DATA", "")).resolve() / "gset"
    if not options.gset.is_dir():
        parser.error("LEHR_DATA has to name a folder that holds gset/G1 and so on")
    if shutil.which(options.lehr) is None:
        parser.error(f"there is no program {options.lehr}; name it with --lehr")
    if min(options.runs, options.sweeps, options.repeats, options.peer_runs or 1) < 1:
        parser.error("runs, sweeps and repeats are at least 1")
    return options


def main() -> None:
    options = arguments()
    lehr = Lehr(options.lehr, options.repeats)
    graphs = [options.gset / name for name in options.graphs]
    if "verilog" in options.parts:
        writing.measure_growth(lehr, options.gset)
    if "simulator" in options.parts:
        simulators.compare(lehr, options.gset, options.cores)
    # Not before now: the peak memory of a command counts that of the process which starts it.
    import annealers
    import few_reads
    import shared_noise

    if "shared" in options.parts:
        shared_noise.compare(lehr, graphs)
    if "software" in options.parts:
        annealers.compare(lehr, graphs, options.runs, options.peer_runs or options.runs, options.sweeps)
    if "reads" in options.parts:
        few_reads.compare(lehr, graphs)
    if "threads" in options.parts:
        annealers.compare_threads(lehr, graphs, options.runs, options.sweeps)


if __name__ == "__main__":
    main()
