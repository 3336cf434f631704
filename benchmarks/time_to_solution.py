"""The post-route time in which the array core reaches the best known cut with 99% confidence.

python benchmarks/time_to_solution.py --lehr target/release/lehr [--units N] [GRAPH ...]

The core has the bits of software, so hits are counted there. The runs of a group are not independent, so a
trial is a whole group, and it hits if any of its runs does. LEHR_DATA names the folder of the graphs.
"""

import argparse
import csv
import math
import os
import statistics
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from measure import CONFIDENCE, Lehr, table

BOARD = "ulx3s-85f"
GROUP_RUNS = 256
#: The software engine makes so many groups at once.
SOFTWARE_GROUPS = 2
#: A generation anneals for this share of the first anneal's sweeps.
SWEEPS_SHARE = 0.3
CHOOSING_SEED = 1
MEASURING_SEED = 2
#: A count of n hits is known to about one part in the root of n.
CHOOSING_HITS = 16
MEASURING_HITS = 50
#: A recipe with fewer hits than this is not chosen, since they may be luck.
FEWEST_HITS = 4
#: The sweeps of a group that each recipe gets at first, and at most.
FIRST_WORK = 8000
MOST_WORK = 3_000_000


@dataclass(frozen=True)
class Recipe:
    sweeps: int
    generations: int = 0

    @property
    def work(self) -> int:
        return self.sweeps + self.generations * math.ceil(SWEEPS_SHARE * self.sweeps)

    def seconds(self, core: dict[str, Any]) -> float:
        """The time of one batch, with seeding and scoring."""
        beside = (self.generations + 1) * core["generation_cycles"] if self.generations else 0
        return float(self.work * core["cycles_per_sweep"] + core["fixed_cycles"] + beside) / (
            1e6 * float(core["clock_mhz"])
        )


ANNEALS = [Recipe(int(32 * 2 ** (step / 2))) for step in range(0, 20)]
WITH_GENERATIONS = [Recipe(sweeps, count) for sweeps in (20, 50, 125, 320, 800) for count in (3, 6, 12, 24)]


@dataclass
class Count:
    """The first so many groups of one seed, with one recipe."""

    groups: int = 0
    hits: int = 0

    def batches(self, groups: float) -> float:
        """How many batches of so many groups make a hit `CONFIDENCE` sure, and at least one."""
        # One miss is added, so that a short count cannot claim that every group hits.
        misses = 1 - self.hits / (self.groups + 1)
        return max(1, math.log(1 - CONFIDENCE, misses) / groups) if self.hits else math.inf


@dataclass
class Graph:
    lehr: Lehr
    path: Path
    best_known: int
    #: What `lehr info` says of the core.
    core: dict[str, Any]
    counts: dict[tuple[int, Recipe], Count] = field(default_factory=dict)

    def count(self, seed: int, recipe: Recipe, groups: int = 0) -> Count:
        """Makes whatever is missing of so many groups."""
        count = self.counts.setdefault((seed, recipe), Count())
        missing = math.ceil((groups - count.groups) / SOFTWARE_GROUPS) * SOFTWARE_GROUPS
        if missing > 0:
            runs = ["--first-run", count.groups * GROUP_RUNS, "--runs", missing * GROUP_RUNS]
            method = ["--generations", recipe.generations] if recipe.generations else ["--noise", "shared"]
            options = ["--rule", "metropolis", "--threads", 1, "--sweeps", recipe.sweeps, *method, *runs]
            result = replace(self.lehr, seed=seed).once("solve", self.path, *options).result
            hits = [run["run"] for run in result["runs"] if run["objective"] >= self.best_known]
            count.groups += missing
            count.hits += len({run // GROUP_RUNS for run in hits})
        return count

    def seconds(self, seed: int, recipe: Recipe) -> float:
        batches = self.count(seed, recipe).batches(self.core["replicas"] / GROUP_RUNS)
        return recipe.seconds(self.core) * batches

    def choose(self) -> Recipe:
        """Gives each recipe the same work, and doubles it for those that may still be the best."""
        recipes = ANNEALS + (WITH_GENERATIONS if self.core["generation_cycles"] else [])
        work = FIRST_WORK
        while True:
            hits = {it: self.count(CHOOSING_SEED, it, work // it.work).hits for it in recipes}
            most = max(hits.values())
            if most >= CHOOSING_HITS or work > MOST_WORK:
                break
            recipes = [it for it in recipes if (math.sqrt(hits[it]) + 1) ** 2 >= most]
            work *= 2
        sure = [recipe for recipe in recipes if hits[recipe] >= min(FEWEST_HITS, most)]
        return min(sure, key=lambda recipe: self.seconds(CHOOSING_SEED, recipe))

    def measure(self) -> dict[str, object]:
        """The size of the count is fixed before any of its hits is seen."""
        recipe = self.choose()
        chosen = self.count(CHOOSING_SEED, recipe)
        groups = min(MEASURING_HITS * chosen.groups // max(chosen.hits, 1), MOST_WORK // recipe.work)
        count = self.count(MEASURING_SEED, recipe, groups)
        seconds = self.seconds(MEASURING_SEED, recipe)
        return {
            "sweeps": recipe.sweeps,
            "generations": recipe.generations,
            "groups that hit": f"{count.hits} of {count.groups}",
            "board, ms": 1e3 * seconds,
            "with loading, ms": 1e3 * (seconds + self.core["load_seconds"]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("graphs", nargs="*", metavar="GRAPH", help="default: all with a published time")
    parser.add_argument("--lehr", default="target/release/lehr")
    parser.add_argument("--units", type=int, help="what the core is built with")
    options = parser.parse_args()
    data = Path(os.environ.get("LEHR_DATA", "."))
    with (data / "gset-times.tsv").open() as file:
        published = {row["graph"]: row for row in csv.DictReader(file, delimiter="\t")}
    lehr = Lehr(options.lehr, 1, seed=None)
    build = ["--board", BOARD, *(["--units", options.units] if options.units else [])]
    rows: list[dict[str, object]] = []
    for name in options.graphs or [name for name in published if (data / "gset" / name).exists()]:
        path = data / "gset" / name
        cores = lehr.once("info", path, "--rule", "metropolis", *build).result["fit"]["cores"]
        core = next(core for core in cores if core["core"] == "array")
        if core["build_units"] == options.units:
            row = Graph(lehr, path, int(published[name]["best_known"]), core).measure()
            rows.append({"graph": name} | row | {"dSB, ms": float(published[name]["dsb_ms"])})
    means: dict[str, object] = dict.fromkeys(rows[0], "") | {"graph": "geometric mean"}
    for heading in filter(lambda heading: heading.endswith("ms"), rows[0]):
        means[heading] = statistics.geometric_mean(float(str(row[heading])) for row in rows)
    table(f"Time to the best known cut with {CONFIDENCE:.0%} confidence", [*rows, means])


if __name__ == "__main__":
    main()
