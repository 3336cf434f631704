"""How far a search overruns its time limit, on each kind of problem with 100,000 variables.

The time is that of the search, as its result gives it. Reading and planning come on top.
"""

import argparse
import random
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from measure import Lehr, table

SIZE = 100_000
LIMITS = (0.1, 1.0)


def lp(sense: str, rows: Iterable[str], most: int, rng: random.Random) -> Iterator[str]:
    yield from (sense, *(f" + {rng.randint(1, 1000)} x{i}" for i in range(SIZE)), "Subject To")
    yield from (f" r{number}: {row}" for number, row in enumerate(rows))
    yield from ("Bounds", *(f" 0 <= x{i} <= {most}" for i in range(SIZE)))
    yield from ("General", *(f" x{i}" for i in range(SIZE)), "End")


def problems(rng: random.Random) -> dict[str, Iterable[str]]:
    """The lines of each file, by its name."""

    def some(count: int) -> list[int]:
        return rng.sample(range(SIZE), count)

    def total(variables: Iterable[int], heaviest: int) -> str:
        return " + ".join(f"{rng.randint(1, heaviest)} x{i}" for i in variables)

    def clause(length: int) -> str:
        return " ".join(str(rng.choice((1, -1)) * (i + 1)) for i in some(length)) + " 0"

    pairs = sorted({(min(pair), max(pair)) for pair in (some(2) for _ in range(3 * SIZE))})
    graph = [f"p edge {SIZE} {len(pairs)}", *(f"e {i + 1} {j + 1}" for i, j in pairs)]
    choices = (total(range(job, job + 20), 1) + " = 1" for job in range(0, SIZE, 20))
    loads = (total(range(worker, SIZE, 20), 25) + f" <= {SIZE // 32}" for worker in range(20))
    return {
        "cut.txt": [f"{SIZE} {len(pairs)}", *(f"{i + 1} {j + 1} {rng.gauss(0, 1):.6f}" for i, j in pairs)],
        "qubo.coo": ["# vartype=BINARY", *(f"{i} {j} {rng.randint(-50, 50)}" for i, j in pairs)],
        "colouring.col": graph,
        "independent-set.col": graph,
        "formula.cnf": [f"p cnf {SIZE} {4 * SIZE}", *(clause(3) for _ in range(4 * SIZE))],
        "hard-clauses.wcnf": [f"h {clause(3)}\n{rng.randint(1, 99)} {clause(2)}" for _ in range(2 * SIZE)],
        "knapsack.lp": lp("Maximize", [total(range(SIZE), 1000) + f" <= {50 * SIZE}"], 1, rng),
        "cover.lp": lp("Minimize", (total(some(6), 1) + " >= 1" for _ in range(SIZE)), 1, rng),
        "integers.lp": lp("Maximize", (total(some(4), 9) + " <= 40" for _ in range(SIZE // 2)), 10, rng),
        "assignment.lp": lp("Minimize", [*choices, *loads], 1, rng),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lehr", default="target/release/lehr")
    lehr = Lehr(parser.parse_args().lehr, repeats=1)
    reading = {"colouring.col": ["--colors", "3"], "independent-set.col": ["--problem", "independent-set"]}
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in problems(random.Random(1)).items():
            path = Path(folder) / name
            path.write_text("\n".join(lines) + "\n")
            row: dict[str, object] = {"problem": path.stem}
            for limit in LIMITS:
                result = lehr.once("solve", path, "--time-limit", limit, *reading.get(name, [])).result
                row |= {f"seconds, of {limit}": result["seconds"], f"valid in {limit}": str(result["valid"])}
            rows.append(row)
    table("The time of a search", rows)


if __name__ == "__main__":
    main()
