"""The time and memory that writing Verilog takes, on tori of growing size."""

import tempfile
from pathlib import Path

from measure import Lehr, table

TORI = ["G11", "G32", "G48", "G81"]


def measure_growth(lehr: Lehr, gset: Path) -> None:
    rows: list[dict[str, object]] = []
    for name in TORI:
        with tempfile.TemporaryDirectory() as folder:
            measured = lehr.once("verilog", gset / name, "--out", folder)
        units = int((gset / name).read_text().split(maxsplit=1)[0])
        rows.append(
            {
                "graph": name,
                "units": units,
                "seconds": measured.cpu_seconds,
                "MB": measured.peak_bytes / 1e6,
                "ms a unit": measured.cpu_seconds * 1e3 / units,
                "kB a unit": measured.peak_bytes / 1e3 / units,
            }
        )
    table("Writing Verilog, by processor time and peak memory", rows)
