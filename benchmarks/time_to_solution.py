"""The time to reach the best known cut with 99% confidence, with shared noise.

The runs of a group are not independent, so a trial is a whole group, and it hits if any of its runs does. The
array core gives the same bits as software, so one count of hits serves both.
"""

import csv
import json
import math
import statistics
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from measure import CONFIDENCE, Lehr, table

GRAPHS = ["G1", "G3", "G7", "G10", "G11", "G16", "G19", "G20", "G22", "G43", "G45"]
BOARD = "ulx3s-85f"
GROUP_RUNS = 256
# The software engine makes so many groups at once.
SOFTWARE_GROUPS = 2
LADDER = [125, 250, 500, 1000, 2000, 4000, 8000, 16_000]
CHOOSING_SEED = 1
MEASURING_SEED = 2
# A count of n hits is known to about one part in the root of n.
CHOOSING_HITS = 25
MEASURING_HITS = 60
# A length of run with fewer hits than this is not chosen, since they may be luck.
FEWEST_HITS = 5
# The search gives up after so many sweeps of a group at one length.
MOST_WORK = 10_000_000


@dataclass
class Count:
    """The first so many groups of one seed, at one length of run."""

    groups: int = 0
    hits: int = 0
    run_hits: int = 0
    cpu_seconds: float = 0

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
    counts: dict[str, Count] = field(default_factory=dict)

    def count(self, seed: int, sweeps: int, groups: int = 0) -> Count:
        """Makes whatever is missing of so many groups."""
        count = self.counts.setdefault(f"seed {seed}, {sweeps} sweeps", Count())
        missing = math.ceil((groups - count.groups) / SOFTWARE_GROUPS) * SOFTWARE_GROUPS
        if missing > 0:
            runs = ["--first-run", count.groups * GROUP_RUNS, "--runs", missing * GROUP_RUNS]
            options = ["--noise", "shared", "--threads", 1, "--sweeps", sweeps, *runs]
            measured = replace(self.lehr, seed=seed).once("solve", self.path, *options)
            hits = [run["run"] for run in measured.result["runs"] if run["objective"] >= self.best_known]
            count.groups += missing
            count.hits += len({run // GROUP_RUNS for run in hits})
            count.run_hits += len(hits)
            count.cpu_seconds += measured.cpu_seconds
        return count

    def choose_sweeps(self, batch_groups: float) -> int:
        """Gives each length the same work, and doubles it for those that may still be the best."""
        lengths = LADDER
        work = SOFTWARE_GROUPS * LADDER[-1]
        while work <= MOST_WORK:
            hits = {sweeps: self.count(CHOOSING_SEED, sweeps, work // sweeps).hits for sweeps in lengths}
            most = max(hits.values())
            if most >= CHOOSING_HITS:
                break
            lengths = [sweeps for sweeps in lengths if (math.sqrt(hits[sweeps]) + 1) ** 2 >= most]
            work *= 2

        def cost(sweeps: int) -> float:
            count = self.count(CHOOSING_SEED, sweeps)
            return sweeps * count.batches(batch_groups) if count.hits >= FEWEST_HITS else math.inf

        return min(reversed(LADDER), key=cost)

    def measure(self, batch_groups: float) -> tuple[int, Count]:
        """The chosen sweeps and their count, whose size is fixed before any of its hits is seen."""
        sweeps = self.choose_sweeps(batch_groups)
        chosen = self.count(CHOOSING_SEED, sweeps)
        groups = min(MEASURING_HITS * chosen.groups // max(chosen.hits, 1), MOST_WORK // sweeps)
        return sweeps, self.count(MEASURING_SEED, sweeps, groups)

    def on_one_core(self) -> dict[str, object]:
        sweeps, count = self.measure(SOFTWARE_GROUPS)
        batch_seconds = SOFTWARE_GROUPS * count.cpu_seconds / count.groups
        independent = 1 - (1 - count.run_hits / (count.groups * GROUP_RUNS)) ** GROUP_RUNS
        return {
            "sweeps": sweeps,
            "groups": count.groups,
            "with a hit": f"{count.hits / count.groups:.1%}",
            "if independent": f"{independent:.1%}",
            "one core, ms": 1e3 * batch_seconds * count.batches(SOFTWARE_GROUPS),
        }

    def on_the_board(self) -> dict[str, object]:
        cores = replace(self.lehr, seed=None).once("info", self.path, "--board", BOARD).result["fit"]["cores"]
        core = next(core for core in cores if core["core"] == "array")
        sweeps, count = self.measure(core["replicas"] / GROUP_RUNS)
        # The random start is a sweep too.
        batch_ms = (sweeps + 1) * core["cycles_per_sweep"] / core["clock_mhz"] / 1e3
        return {"its sweeps": sweeps, "board, ms": batch_ms * count.batches(core["replicas"] / GROUP_RUNS)}


def compare(lehr: Lehr, data: Path, store: Path | None, with_board: bool) -> None:
    """Counts are kept in `store`, and those that it already holds are not made again."""
    with (data / "gset-times.tsv").open() as file:
        published = {row["graph"]: row for row in csv.DictReader(file, delimiter="\t")}
    stored = json.loads(store.read_text()) if store and store.exists() else {}
    rows: list[dict[str, object]] = []
    for name in GRAPHS:
        counts = {key: Count(**count) for key, count in stored.get(name, {}).items()}
        graph = Graph(lehr, data / "gset" / name, int(published[name]["best_known"]), counts)
        row = {"graph": name, "best known": graph.best_known} | graph.on_one_core()
        row |= graph.on_the_board() if with_board else {}
        rows.append(row | {"dSB, ms": float(published[name]["dsb_ms"])})
        stored[name] = {key: asdict(count) for key, count in counts.items()}
        if store:
            store.write_text(json.dumps(stored, indent=1))
    means: dict[str, object] = dict.fromkeys(rows[0], "") | {"graph": "geometric mean"}
    for heading in filter(lambda heading: heading.endswith("ms"), rows[0]):
        means[heading] = statistics.geometric_mean(float(str(row[heading])) for row in rows)
    table(f"Time to the best known cut with {CONFIDENCE:.0%} confidence", [*rows, means])
