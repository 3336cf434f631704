"""How good the answers of a search are, and how soon they come, on one thread.

The public files are in the folder that LEHR_DATA names. `--target` only ends a search that has succeeded.
With `--beside`, another build of lehr makes each search too, right after this one.
"""

import argparse
import csv
import math
import os
import re
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import generated
from measure import CONFIDENCE, Lehr, table

DATA = Path(os.environ.get("LEHR_DATA", "."))
FAMILIES = ["cnf/uf", "maxsat/", "wcnf/", "opb/", "lp/", "clique/", "qap/", "spinglass/", "biqmac/"]
FORMATS = {"qap/": "qaplib", "spinglass/": "maxcut"}
COLOURS = {"col/queen8_8.col": 9, "col/le450_5a.col": 5, "col/DSJC125.5.col": 18}
LARGE_GRAPHS = ["G55", "G67", "G70", "G81"]
#: A graph gets no further seeds once a build has spent so many seconds on it.
SECONDS_A_GRAPH = 20


@dataclass
class Search:
    seconds: float
    objective: float
    #: How far the answer is from the target, as a share of that.
    shortfall: float


def listed(name: str, key: str, value: str) -> dict[str, str]:
    with (DATA / name).open() as file:
        return {row[key]: row[value] for row in csv.DictReader(file, delimiter="\t")}


def search(lehr: str, path: Path, target: float | None, seconds: float, seed: int, *more: object) -> Search:
    aim = [] if target is None else ["--target", target]
    measured = Lehr(lehr, 1, seed).once("solve", path, "--time-limit", seconds, "--threads", 1, *aim, *more)
    result = measured.result
    if not (result["valid"] or result["kind"] in ("formula", "colouring")):
        return Search(measured.wall_seconds, math.nan, math.inf)
    short = (result["objective"] - (target or 0)) * (1 if result["sense"] == "min" else -1)
    return Search(measured.wall_seconds, result["objective"], max(0.0, short) / max(abs(target or 0), 1))


def mean_time(searches: list[Search]) -> float:
    """The time of all searches for each that succeeded, and for one if none did."""
    return sum(each.seconds for each in searches) / max(1, sum(each.shortfall == 0 for each in searches))


def families(builds: list[str], seeds: range) -> None:
    known = listed("MANIFEST.tsv", "path", "best_known")
    jobs: dict[str, list[tuple[str, float, float, list[object]]]] = {}
    for family in FAMILIES:
        named: list[object] = ["--format", FORMATS[family]] if family in FORMATS else []
        # The manifest gives no one value for a collection, and counts the satisfied clauses of a formula.
        paths = [path for path in known if path.startswith(family) and re.fullmatch(r"-?[\d.]+", known[path])]
        jobs[family] = [(path, 0 if family == "cnf/uf" else float(known[path]), 2, named) for path in paths]
    for path, colours in COLOURS.items():
        jobs[f"{path}, {colours} colours"] = [(path, 0, 10, ["--colors", colours])]
    rows: list[dict[str, object]] = []
    for name, files in jobs.items():
        made = [
            [search(build, DATA / path, target, limit, seed, *more) for build in builds]
            for path, target, limit, more in files
            for seed in seeds
        ]
        for build, searches in zip(builds, zip(*made, strict=True), strict=True):
            rows.append(
                {
                    "files": name,
                    "build": build,
                    "reached": f"{sum(each.shortfall == 0 for each in searches)} of {len(searches)}",
                    "worst shortfall": f"{max(each.shortfall for each in searches):.2%}",
                    "median time, s": statistics.median(each.seconds for each in searches),
                    "longest": max(each.seconds for each in searches),
                }
            )
    table("Within 2 s, or 10 s for a colouring", rows)


def cuts(builds: list[str], seeds: range) -> None:
    best, published = (listed("gset-times.tsv", "graph", column) for column in ("best_known", "dsb_ms"))
    rows: list[dict[str, object]] = []
    for graph in (graph for graph in best if (DATA / "gset" / graph).exists()):
        made: list[list[Search]] = [[] for _ in builds]
        for seed in seeds:
            for build, searches in zip(builds, made, strict=True):
                if sum(each.seconds for each in searches) < SECONDS_A_GRAPH:
                    searches.append(
                        search(build, DATA / "gset" / graph, float(best[graph]), SECONDS_A_GRAPH, seed)
                    )
        ours, *others = (1e3 * mean_time(searches) for searches in made)
        rows.append(
            {
                "graph": graph,
                "reached": f"{sum(each.shortfall == 0 for each in made[0])} of {len(made[0])}",
                "mean, ms": ours,
                # The time of a search that begins afresh is close to exponential.
                "99%, ms": -math.log(1 - CONFIDENCE) * ours,
                "dSB, ms": float(published[graph]),
            }
            | ({"the other build's mean over ours": others[0] / ours} if others else {})
        )
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    means = {
        key: statistics.geometric_mean(numbers)
        if (numbers := [v for v in values if isinstance(v, float)])
        else ""
        for key, values in columns.items()
    }
    table("The time to the best known cut", [*rows, means | {"graph": "geometric mean"}])


def large(builds: list[str], seeds: range) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        jobs = [(DATA / "gset" / graph, 10) for graph in LARGE_GRAPHS]
        jobs += [(generated.torus(folder, 316, 316, generated.sign), 10)]
        jobs += [(generated.torus(folder, 100, 100, generated.gaussian), limit) for limit in (1, 10)]
        rows: list[dict[str, object]] = [
            {"graph": path.name, "seconds": limit}
            | {
                build: " ".join(f"{search(build, path, None, limit, seed).objective:,.8g}" for seed in seeds)
                for build in builds
            }
            for path, limit in jobs
        ]
    table("The cut with each seed", rows)


def main() -> None:
    parts: dict[str, Callable[[list[str], range], None]] = {
        "families": families,
        "cuts": cuts,
        "large": large,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--lehr", default="target/release/lehr")
    parser.add_argument("--beside", help="the command of another build, to compare with")
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part]([arguments.lehr, *filter(None, [arguments.beside])], range(1, arguments.seeds + 1))


if __name__ == "__main__":
    main()
