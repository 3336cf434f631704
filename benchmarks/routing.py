"""Places and routes Verilog by itself on an ECP5-25F of speed grade 6, as a user's own flow would."""

import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Routed:
    luts: int
    flip_flops: int
    fmax_mhz: float


def find_tools(lehr: str) -> list[str]:
    """Yosys and nextpnr, where lehr itself would find them."""
    doctor = subprocess.run([lehr, "doctor", "--json"], capture_output=True, check=False)
    paths = {tool["name"]: tool["path"] for tool in json.loads(doctor.stdout)["tools"]}
    found = [paths["yosys"], paths["nextpnr-ecp5"]]
    if not all(found):
        sys.exit("this needs yosys and nextpnr-ecp5; `lehr doctor` says how to install them")
    return found


def route(lehr: str, written: Path, harness: str, mhz: float) -> Routed:
    """Routes the module `harness` around the Verilog of a folder that lehr has written."""
    yosys, nextpnr = find_tools(lehr)
    sources = [path.read_text() for path in sorted(written.glob("rtl/*.v"))]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "all.v").write_text("".join([*sources, harness]))
        script = "read_verilog all.v; synth_ecp5 -nowidelut -top harness -json all.json"
        subprocess.run([yosys, "-q", "-p", script], cwd=folder, check=True)
        chip = ["--25k", "--package", "CABGA381", "--speed", "6"]
        timing = ["--freq", str(mhz), "--timing-allow-fail", "--seed", "1"]
        files = ["--json", "all.json", "--report", "report.json", "--quiet"]
        subprocess.run([nextpnr, *chip, *timing, *files], cwd=folder, check=True)
        report = json.loads(Path(folder, "report.json").read_text())
    used = report["utilization"]
    fmax_mhz = min(clock["achieved"] for clock in report["fmax"].values())
    return Routed(used["TRELLIS_COMB"]["used"], used["TRELLIS_FF"]["used"], fmax_mhz)
