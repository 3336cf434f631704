"""Places and routes a pipelined net on an ECP5-25F, and prints its size and its post-route clock rate.

lehr train optdigits.tra --seed 1 --export out/digits
python benchmarks/net_speed.py out/digits
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import table

# A net may have more inputs than the chip has pins, so they come from a shift register.
HARNESS = """
module harness (
  input wire clock, reset, in_valid, serial,
  output reg valid,
  output reg [{class_bit}:0] answer
);
  reg [{top_bit}:0] inputs;
  wire out_valid;
  wire [{class_bit}:0] class_index;

  always @(posedge clock) begin
    inputs <= {{inputs, serial}};
    valid <= out_valid;
    answer <= class_index;
  end

  lehr_net net (
    .clock(clock), .reset(reset), .in_valid(in_valid), .out_valid(out_valid), .class_index(class_index),
    {ports}
  );
endmodule
"""


def harness(inputs: int, classes: int) -> str:
    ports = ", ".join(f".input_{index}(inputs[{2 * index + 1}:{2 * index}])" for index in range(inputs))
    return HARNESS.format(top_bit=2 * inputs - 1, class_bit=(classes - 1).bit_length() - 1, ports=ports)


def find_tools(lehr: str) -> list[str]:
    """Yosys and nextpnr, where lehr itself would find them."""
    doctor = subprocess.run([lehr, "doctor", "--json"], capture_output=True, check=False)
    paths = {tool["name"]: tool["path"] for tool in json.loads(doctor.stdout)["tools"]}
    found = [paths["yosys"], paths["nextpnr-ecp5"]]
    if not all(found):
        sys.exit("this needs yosys and nextpnr-ecp5; `lehr doctor` says how to install them")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="what `lehr train --export` wrote")
    parser.add_argument("--lehr", default="lehr", help="the command")
    parser.add_argument("--mhz", type=float, default=100, help="the exit code is 1 below this clock rate")
    options = parser.parse_args()
    saved = options.folder / "net.json"
    net = json.loads(saved.read_text())["net"] if saved.is_file() else {}
    if "class_weights" not in net:
        parser.error(f"{options.folder} holds no exported net with a sum for each class")
    yosys, nextpnr = find_tools(options.lehr)
    weights = net["hidden_weights"] + net["class_weights"]
    with tempfile.TemporaryDirectory() as folder:
        sources = [path.read_text() for path in sorted(options.folder.glob("rtl/*.v"))]
        Path(folder, "all.v").write_text(
            "".join([*sources, harness(len(weights[0]), len(net["class_weights"]))])
        )
        script = "read_verilog all.v; synth_ecp5 -nowidelut -top harness -json all.json"
        subprocess.run([yosys, "-q", "-p", script], cwd=folder, check=True)
        chip = ["--25k", "--package", "CABGA381", "--speed", "6"]
        timing = ["--freq", str(options.mhz), "--timing-allow-fail", "--seed", "1"]
        files = ["--json", "all.json", "--report", "report.json", "--quiet"]
        subprocess.run([nextpnr, *chip, *timing, *files], cwd=folder, check=True)
        report = json.loads(Path(folder, "report.json").read_text())
    mhz = min(clock["achieved"] for clock in report["fmax"].values())
    row: dict[str, object] = {
        "weights that are not zero": sum(weight != 0 for unit in weights for weight in unit),
        "LUTs": report["utilization"]["TRELLIS_COMB"]["used"],
        "flip-flops": report["utilization"]["TRELLIS_FF"]["used"],
        "MHz": mhz,
    }
    table("One row a cycle on an ECP5-25F of speed grade 6, with the harness", [row])
    sys.exit(mhz < options.mhz)


if __name__ == "__main__":
    main()
