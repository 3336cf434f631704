"""The post-route time in which the array core reaches the best known cut with 99% confidence.

python benchmarks/time_to_solution.py --lehr target/release/lehr [GRAPH ...]

The core has the bits of software, so hits are counted there. The runs of a group are not independent, so a
trial is a whole group, and it hits if any of its runs does. Each graph gets the build, sweeps and generations
that do best with one seed, and is measured with another. LEHR_DATA names the folder of the graphs.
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
#: The `--units` of the builds: the default one, and one with twice its rows.
BUILDS = (None, 2000)
GROUP_RUNS = 256
#: The software engine makes so many groups at once.
SOFTWARE_GROUPS = 2
#: A generation anneals for this share of the first anneal's sweeps.
SWEEPS_SHARE = 0.3
CHOOSING_SEED = 1
MEASURING_SEED = 2
#: A count of n hits is known to about one part in the root of n. These are for the coarse choice,
#: the fine one, and the measurement.
COARSE_HITS = 24
FINE_HITS = 400
MEASURING_HITS = 1000
#: The work that a recipe gets at first, and at most for each of those three, in cycles of one group.
FIRST_CYCLES = 2e7
COARSE_CYCLES = 3e9
FINE_CYCLES = 1.5e9
MEASURING_CYCLES = 6e9

#: What `lehr info` says of a build.
Core = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    sweeps: int
    generations: int = 0

    @property
    def work(self) -> int:
        return self.sweeps + self.generations * math.ceil(SWEEPS_SHARE * self.sweeps)

    def cycles(self, core: Core) -> int:
        """Those of one batch, with seeding and scoring."""
        beside = (self.generations + 1) * core["generation_cycles"] if self.generations else 0
        return int(self.work * core["cycles_per_sweep"] + core["fixed_cycles"] + beside)

    def neighbours(self) -> list["Recipe"]:
        """From half to twice as long."""
        factors = [2 ** (step / 6) for step in range(-6, 7)]
        if self.generations:
            return [replace(self, generations=round(self.generations * factor)) for factor in factors]
        return [Recipe(round(self.sweeps * factor)) for factor in factors]


ANNEALS = [Recipe(16 * 4**step) for step in range(6)]
WITH_GENERATIONS = [Recipe(sweeps, count) for sweeps in (40, 160, 640) for count in (8, 32, 128, 512)]


@dataclass
class Count:
    """The first so many groups of one seed, with one recipe."""

    groups: int = 0
    hits: int = 0

    def needed(self, luck: float = 0) -> float:
        """The groups that make a hit `CONFIDENCE` sure, with so many standard deviations more hits."""
        deviation = math.sqrt((self.hits + 1) * (self.groups - self.hits + 1) / (self.groups + 2))
        hits = min(max(self.hits + luck * deviation, 0), self.groups)
        # One miss is added, so that a short count cannot claim that every group hits.
        return math.log(1 - CONFIDENCE, 1 - hits / (self.groups + 1)) if hits else math.inf


@dataclass
class Graph:
    lehr: Lehr
    path: Path
    best_known: int
    #: The builds that hold the graph.
    cores: list[Core]
    counts: dict[tuple[int, Recipe], Count] = field(default_factory=dict)

    def core(self, recipe: Recipe) -> Core | None:
        """The build with most lanes that can follow a recipe."""
        able = [core for core in self.cores if core["generation_cycles"] or not recipe.generations]
        return max(able, key=lambda core: core["replicas"], default=None)

    def count(self, seed: int, recipe: Recipe, cycles: float = 0) -> Count:
        """Makes whatever is missing of so much work."""
        count = self.counts.setdefault((seed, recipe), Count())
        groups = cycles / (recipe.work * self.cores[0]["cycles_per_sweep"])
        missing = int((groups - count.groups) / SOFTWARE_GROUPS) * SOFTWARE_GROUPS
        if missing > 0:
            runs = ["--first-run", count.groups * GROUP_RUNS, "--runs", missing * GROUP_RUNS]
            method = ["--generations", recipe.generations] if recipe.generations else ["--noise", "shared"]
            options = ["--rule", "metropolis", "--threads", 1, "--sweeps", recipe.sweeps, *method, *runs]
            result = replace(self.lehr, seed=seed).once("solve", self.path, *options).result
            hits = [run["run"] for run in result["runs"] if run["objective"] >= self.best_known]
            count.groups += missing
            count.hits += len({run // GROUP_RUNS for run in hits})
        return count

    def seconds(self, recipe: Recipe, groups: float) -> float:
        """The time of so many groups, and at least that of one batch."""
        core = self.core(recipe)
        assert core
        batches = max(1, groups * GROUP_RUNS / core["replicas"])
        return float(batches * recipe.cycles(core) / (1e6 * core["clock_mhz"]))

    def estimate(self, recipe: Recipe, luck: float = 0) -> float:
        """The time to solution by the choosing seed. With luck, a recipe that is untried needs one batch."""
        count = self.count(CHOOSING_SEED, recipe)
        return self.seconds(recipe, count.needed(luck) if count.groups or luck <= 0 else 0)

    def race(self, recipes: list[Recipe], hits: int, most_cycles: float) -> list[Recipe]:
        """Doubles the work of those that may still be the best, and returns them with the best first."""
        cycles = FIRST_CYCLES
        while True:
            for recipe in recipes:
                self.count(CHOOSING_SEED, recipe, cycles)
            recipes = sorted(recipes, key=lambda recipe: self.estimate(recipe, luck=-1))
            to_beat = self.estimate(recipes[0], luck=-1)
            recipes = [recipe for recipe in recipes if self.estimate(recipe, luck=1.5) <= to_beat]
            cycles *= 2
            if self.count(CHOOSING_SEED, recipes[0]).hits >= hits or cycles > most_cycles:
                return recipes

    def choose(self) -> Recipe:
        """Races coarse steps, and then fine ones around the best anneal and the best generations."""
        coarse = self.race(list(filter(self.core, ANNEALS + WITH_GENERATIONS)), COARSE_HITS, COARSE_CYCLES)
        best_of_kind = {bool(recipe.generations): recipe for recipe in reversed(coarse)}
        fine = [neighbour for recipe in best_of_kind.values() for neighbour in recipe.neighbours()]
        best = self.race(fine, FINE_HITS, FINE_CYCLES)[0]
        shortest, *_, longest = best_of_kind[bool(best.generations)].neighbours()
        # A better one may lie beyond the end of the fine steps.
        return (
            self.race(best.neighbours(), FINE_HITS, FINE_CYCLES)[0] if best in (shortest, longest) else best
        )

    def measure(self) -> dict[str, object]:
        """The size of the count is fixed before any of its hits is seen."""
        recipe = self.choose()
        core = self.core(recipe)
        assert core
        chosen = self.count(CHOOSING_SEED, recipe)
        cycles = MEASURING_HITS * chosen.groups / max(chosen.hits, 1) * recipe.cycles(core)
        count = self.count(MEASURING_SEED, recipe, min(cycles, MEASURING_CYCLES))
        seconds = self.seconds(recipe, count.needed())
        return {
            "lanes": core["replicas"],
            "sweeps": recipe.sweeps,
            "generations": recipe.generations,
            "groups that hit": f"{count.hits} of {count.groups}",
            "board, ms": 1e3 * seconds,
            "with loading, ms": 1e3 * (seconds + core["load_seconds"]),
        }


def builds_that_hold(lehr: Lehr, path: Path) -> list[Core]:
    cores = []
    for units in BUILDS:
        options = ["--rule", "metropolis", "--board", BOARD, *(["--units", units] if units else [])]
        offered = lehr.once("info", path, *options).result["fit"]["cores"]
        cores += [core for core in offered if core["core"] == "array" and core["build_units"] == units]
    return cores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("graphs", nargs="*", metavar="GRAPH", help="default: all with a published time")
    parser.add_argument("--lehr", default="target/release/lehr")
    options = parser.parse_args()
    data = Path(os.environ.get("LEHR_DATA", "."))
    with (data / "gset-times.tsv").open() as file:
        published = {row["graph"]: row for row in csv.DictReader(file, delimiter="\t")}
    lehr = Lehr(options.lehr, 1, seed=None)
    rows: list[dict[str, object]] = []
    for name in options.graphs or [name for name in published if (data / "gset" / name).exists()]:
        path = data / "gset" / name
        if cores := builds_that_hold(lehr, path):
            row = Graph(lehr, path, int(published[name]["best_known"]), cores).measure()
            rows.append({"graph": name} | row | {"dSB, ms": float(published[name]["dsb_ms"])})
    means: dict[str, object] = dict.fromkeys(rows[0], "") | {"graph": "geometric mean"}
    for heading in filter(lambda heading: heading.endswith("ms"), rows[0]):
        means[heading] = statistics.geometric_mean(float(str(row[heading])) for row in rows)
    table(f"Time to the best known cut with {CONFIDENCE:.0%} confidence", [*rows, means])


if __name__ == "__main__":
    main()
