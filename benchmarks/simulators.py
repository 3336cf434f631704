"""lehr's simulator beside Verilator, on the same circuit and the same accesses."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Lehr, table

# These come last on the tools' command lines, and so override lehr's choice of a quick compilation.
FASTEST = {
    "verilator": ["-O3", "--x-assign", "fast", "--x-initial", "fast"],
    "make": ["OPT_FAST=-O3 -march=native", "OPT_GLOBAL=-O2"],
}
WORK = {
    "spatial": "solve G11 --sweeps 100000",
    "array": "solve G11 --core array --board ulx3s-85f --runs 1024 --sweeps 200",
    "trainer": "train --task parity:6 --runs 1",
}


def wrap_tools(folder: Path) -> str:
    """Returns a search path on which the tools take the options above."""
    for tool, options in FASTEST.items():
        program = shutil.which(tool) or sys.exit(f"{tool} is not installed; scripts/setup installs it")
        (folder / tool).write_text(f'#!/bin/sh\nexec {shlex.quote(program)} "$@" {shlex.join(options)}\n')
        (folder / tool).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def compare(lehr: Lehr, gset: Path, cores: list[str]) -> None:
    rows: list[dict[str, object]] = []
    with tempfile.TemporaryDirectory() as folder:
        path = wrap_tools(Path(folder))
        for core in cores:
            work = [gset / word if word == "G11" else word for word in WORK[core].split()]
            # The cache starts empty, so the first round shows the whole start; the others need no compiler.
            tools = {"PATH": path, "CCACHE_DIR": f"{folder}/{core}"}
            rounds = [
                [lehr.once(*work, "--engine", engine, **tools) for engine in ["sim", "verilator"]]
                for _ in range(lehr.repeats)
            ]
            starts = [measured.wall_seconds - measured.result["seconds"] for measured in rounds[0]]
            rounds.sort(key=lambda pair: pair[1].result["seconds"] / pair[0].result["seconds"])
            ours, theirs = rounds[len(rounds) // 2]
            if any(ours.result[key] != theirs.result[key] for key in ["runs", "cycles"]):
                sys.exit(f"the simulators disagree on: lehr {WORK[core]}")
            rows.append(
                {
                    "core": core,
                    "cycles": ours.result["cycles"],
                    "lehr, cycles/s": ours.result["cycles"] / ours.result["seconds"],
                    "Verilator": theirs.result["cycles"] / theirs.result["seconds"],
                    "ratio": theirs.result["seconds"] / ours.result["seconds"],
                    "lehr, start in s": starts[0],
                    "Verilator's": starts[1],
                }
            )
    peer = " ".join(subprocess.check_output(["verilator", "--version"], text=True).split()[:2])
    table(f"The simulator beside {peer} with -O3, by wall-clock time", rows)
