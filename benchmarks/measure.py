"""Runs the command under a clock, and prints tables."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from typing import Any

# The chance of at least one hit in the time to a target.
CONFIDENCE = 0.99
BEST_KNOWN = {"G1": 11624, "G11": 564, "G14": 3064, "G22": 13359, "G32": 1410, "G43": 6660, "G48": 6000}


@dataclass
class Measured:
    """One whole command."""

    result: dict[str, Any]
    wall_seconds: float
    cpu_seconds: float
    peak_bytes: int


@dataclass
class Lehr:
    program: str
    repeats: int
    seed: int | None = 1

    def once(self, *arguments: object, **environment: str) -> Measured:
        seeding = [] if self.seed is None else ["--seed", str(self.seed)]
        command = [self.program, *map(str, arguments), *seeding, "--json"]
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | environment) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - began
        if status != 0:
            sys.exit(f"failed: {' '.join(command)}")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Measured(json.loads(output), wall_seconds, usage.ru_utime + usage.ru_stime, peak_bytes)

    def median(self, *arguments: object, **environment: str) -> Measured:
        tries = [self.once(*arguments, **environment) for _ in range(self.repeats)]
        return sorted(tries, key=lambda measured: measured.wall_seconds)[self.repeats // 2]


def table(title: str, rows: list[dict[str, object]]) -> None:
    """The keys of a row are the headings."""
    lines = [
        list(rows[0]),
        ["---"] * len(rows[0]),
        *([cell(value) for value in row.values()] for row in rows),
    ]
    print(f"{title}\n", *(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{float(f'{value:.3g}'):,.10g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
