"""How soon `lehr solve FILE --time-limit S` reaches the best known values of public files.

The files are below the folder that LEHR_DATA names. `--target` only ends each search once it has succeeded.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import time
from pathlib import Path

from measure import table

DATA = Path(os.environ.get("LEHR_DATA", "."))
GRAPHS = ["G1", "G3", "G7", "G10", "G11", "G16", "G19", "G20", "G22", "G43", "G45"]
FAMILIES = ["cnf/uf", "maxsat/", "wcnf/", "opb/", "lp/", "clique/", "qap/", "spinglass/"]
FORMATS = {"qap/": "qaplib", "spinglass/": "maxcut"}
COLOURS = {"col/queen8_8.col": 9, "col/le450_5a.col": 5, "col/DSJC125.5.col": 18}


def listed(name: str, key: str, value: str) -> dict[str, str]:
    with (DATA / name).open() as file:
        return {row[key]: row[value] for row in csv.DictReader(file, delimiter="\t")}


def search(
    lehr: str, path: str, target: float, seconds: float, seed: int, *more: object
) -> tuple[float, float]:
    """The time of the whole command, and how far its answer is from the target, as a share of that."""
    options = ["--time-limit", seconds, "--target", target, "--seed", seed, "--json", *more]
    began = time.perf_counter()
    printed = subprocess.run(
        [lehr, "solve", DATA / path, *map(str, options)], capture_output=True, check=True
    )
    took = time.perf_counter() - began
    result = json.loads(printed.stdout)
    if not (result["valid"] or result["kind"] in ("formula", "colouring")):
        return took, float("inf")
    short = (result["objective"] - target) * (1 if result["sense"] == "min" else -1)
    return took, max(0.0, short) / max(abs(target), 1)


def row(name: str, tries: list[tuple[float, float]]) -> dict[str, object]:
    return {
        "files": name,
        "reached": f"{sum(short == 0 for _, short in tries)} of {len(tries)}",
        "worst shortfall": f"{max(short for _, short in tries):.2%}",
        "median time, s": statistics.median(took for took, _ in tries),
        "longest": max(took for took, _ in tries),
    }


def families(lehr: str, seeds: range) -> None:
    known = listed("MANIFEST.tsv", "path", "best_known")
    rows = []
    for family in FAMILIES:
        named = ["--format", FORMATS[family]] if family in FORMATS else []
        # The manifest counts the satisfied clauses of a satisfiable formula.
        targets = {
            path: 0 if family == "cnf/uf" else float(known[path]) for path in known if path.startswith(family)
        }
        rows.append(
            row(family, [search(lehr, *each, 2, seed, *named) for each in targets.items() for seed in seeds])
        )
    for path, colours in COLOURS.items():
        tries = [search(lehr, path, 0, 10, seed, "--colors", colours) for seed in seeds]
        rows.append(row(f"{path}, {colours} colours", tries))
    table("Within 2 s, or 10 s for a colouring", rows)


def cuts(lehr: str, seeds: range) -> None:
    best, published = (listed("gset-times.tsv", "graph", column) for column in ("best_known", "dsb_ms"))
    rows = []
    ratios = []
    for graph in GRAPHS:
        tries = [search(lehr, f"gset/{graph}", float(best[graph]), 10, seed) for seed in seeds]
        ratios.append(statistics.mean(took for took, _ in tries) * 1e3 / float(published[graph]))
        rows.append(row(graph, tries) | {"mean time over the published": ratios[-1]})
    table(
        f"Best known cuts; the geometric mean of the ratios is {statistics.geometric_mean(ratios):.2f}", rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["families", "cuts"])
    parser.add_argument("--lehr", default="target/release/lehr")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    for part in arguments.parts:
        {"families": families, "cuts": cuts}[part](arguments.lehr, range(1, arguments.seeds + 1))


if __name__ == "__main__":
    main()
