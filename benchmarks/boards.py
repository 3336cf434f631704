"""Builds the array core for each board with an open flow, one at a time, and prints the figures as Markdown.

python benchmarks/boards.py --lehr target/release/lehr --out out/boards [--page docs/array.md] [BOARD ...]

A small board takes minutes, and one with an ECP5-85F half an hour. Each result is kept in --out as BOARD.json
and is not built again, so delete the folder to measure afresh.
"""

import argparse
import contextlib
import io
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from measure import Lehr, table

TABLE = re.compile(r"^\| board \| LUTs \|.*\n(\|.*\n)+", re.MULTILINE)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add = parser.add_argument
    add("boards", nargs="*", metavar="BOARD", help="those to build (default: all, the smallest first)")
    add("--lehr", default="lehr", help="the command")
    add("--out", type=Path, required=True, help="the folder of the builds and their results")
    add("--page", type=Path, help="a page whose table is replaced with all results in --out")
    add("--no-build", action="store_true", help="only print the results that are there")
    return parser.parse_args()


def open_boards(lehr: str) -> list[str]:
    listed = subprocess.run([lehr, "boards", "--json"], stdout=subprocess.PIPE, check=True)
    boards = sorted(json.loads(listed.stdout)["boards"], key=lambda board: board["luts"])
    return [board["name"] for board in boards if board["open_flow"]]


def build(lehr: Lehr, board: str, folder: Path) -> dict[str, Any]:
    """A build that misses timing ends the script."""
    print(f"building for the {board}", file=sys.stderr, flush=True)
    measured = lehr.once("build", "--core", "array", "--board", board, "--out", folder)
    return {**measured.result, "cpu_seconds": measured.cpu_seconds}


def row(built: dict[str, Any]) -> dict[str, object]:
    return {
        "board": f"`{built['board']}`",
        "LUTs": built["luts"],
        "flip-flops": built["ffs"],
        "block RAMs": built["brams"],
        "clock, MHz": f"{built['clock_mhz']:.5g}",
        "Fmax, MHz": f"{built['fmax_mhz']:.1f}",
        "probes/ns": built["probes_per_ns"],
        "build, processor-minutes": built["cpu_seconds"] / 60,
    }


def main() -> None:
    options = arguments()
    lehr = Lehr(options.lehr, 1, seed=None)
    boards = open_boards(options.lehr)
    options.out.mkdir(parents=True, exist_ok=True)
    results = {board: options.out / f"{board}.json" for board in boards}
    for board in [] if options.no_build else options.boards or boards:
        if not results[board].exists():
            results[board].write_text(json.dumps(build(lehr, board, options.out / board)))
    rows = [row(json.loads(path.read_text())) for path in results.values() if path.exists()]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        table("The array core, post-route", rows)
    print(printed.getvalue(), end="")
    if options.page:
        fresh = "".join(line for line in printed.getvalue().splitlines(keepends=True) if line.startswith("|"))
        text, count = TABLE.subn(lambda _: fresh, options.page.read_text())
        if count != 1:
            sys.exit(f"{options.page} has {count} tables of boards, not one")
        options.page.write_text(text)


if __name__ == "__main__":
    main()
