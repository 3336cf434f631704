"""Hard constraints at equal time on one thread: lehr beside HiGHS on MPS and LP, and CP-SAT on WCNF.

It needs `highspy` and `ortools` from PyPI. Public files come from the folder that LEHR_DATA names. A cell is
the objective of a valid answer, and lower is better.
"""

import argparse
import csv
import functools
import gzip
import lzma
import os
import statistics
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from families import FAMILIES
from measure import Lehr, table

NONE = float("inf")


def highs(path: Path, seconds: float) -> float:
    import highspy

    solver = highspy.Highs()
    for option, value in {
        "output_flag": False,
        "threads": 1,
        "time_limit": seconds,
        "mip_rel_gap": 0.0,
    }.items():
        solver.setOptionValue(option, value)
    with TemporaryDirectory() as folder:
        if path.suffix == ".gz":
            unpacked = Path(folder, path.stem)
            unpacked.write_bytes(gzip.decompress(path.read_bytes()))
            path = unpacked
        solver.readModel(str(path))
    solver.run()
    return float(solver.getInfo().objective_function_value) if solver.getSolution().value_valid else NONE


def cp_sat(path: Path, seconds: float) -> float:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    variable = functools.cache(lambda number: model.new_bool_var(str(number)))
    text = lzma.decompress(path.read_bytes()).decode() if path.suffix == ".xz" else path.read_text()
    top = NONE
    costs = []
    for first, *rest in (line.split() for line in text.splitlines() if line.strip() and line[0] != "c"):
        if first == "p":
            top = float(rest[3])
            continue
        clause = [variable(number) if number > 0 else ~variable(-number) for number in map(int, rest[:-1])]
        if first == "h" or int(first) >= top:
            model.add_bool_or(clause)
        else:
            failed = ~clause[0] if len(clause) == 1 else model.new_bool_var("")
            model.add_bool_or([*clause, failed])
            costs.append(int(first) * failed)
    model.minimize(sum(costs))
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds = seconds
    solver.parameters.num_workers = 1
    return (
        float(solver.objective_value)
        if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE)
        else NONE
    )


def peer(path: Path, seconds: float) -> float:
    """Each peer gets a process of its own, since OR-Tools carries another build of HiGHS."""
    with ProcessPoolExecutor(1) as process:
        return process.submit(cp_sat if ".wcnf" in path.suffixes else highs, path, seconds).result()


def shown(objective: float) -> str:
    return "none" if objective == NONE else f"{round(objective):,}"


def row(path: Path, arguments: argparse.Namespace) -> dict[str, object]:
    limits = ["--time-limit", arguments.seconds, "--threads", 1]
    results = [
        Lehr(arguments.lehr, 1, seed).once("solve", path, *limits).result for seed in range(arguments.seeds)
    ]
    ours = [result["objective"] if result["valid"] else NONE for result in results]
    return {
        "file": path.name.split(".")[0],
        "lehr, median": shown(statistics.median_high(ours)),
        "worst": shown(max(ours)),
        "peer": "" if path.suffix == ".tsp" else shown(peer(path, arguments.seconds)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lehr", default="lehr")
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--parts", nargs="+", default=["partial", "mps", "tsp", "generated"])
    arguments = parser.parse_args()
    for part in arguments.parts:
        rows = []
        if part == "generated":
            with TemporaryDirectory() as folder:
                for name, make in FAMILIES.items():
                    Path(folder, name).write_text(make(Random(0)))
                    rows.append(row(Path(folder, name), arguments))
        else:
            data = Path(os.environ["LEHR_DATA"])
            for entry in csv.reader((data / "MANIFEST.tsv").read_text().splitlines(), delimiter="\t"):
                # egout has real variables that its rows do not determine.
                if entry[0].startswith(f"{part}/") and "egout" not in entry[0]:
                    rows.append({**row(data / entry[0], arguments), "optimum": shown(float(entry[4]))})
        table(f"{part}: {arguments.seeds} seeds of {arguments.seconds:g} s", rows)


if __name__ == "__main__":
    main()
