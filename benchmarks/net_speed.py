"""Places and routes a pipelined net on an ECP5-25F, and prints its size and its post-route clock rate.

lehr train optdigits.tra --seed 1 --export out/digits
python benchmarks/net_speed.py out/digits
"""

import argparse
import json
import sys
from pathlib import Path

from measure import table
from routing import route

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
    weights = net["hidden_weights"] + net["class_weights"]
    around = harness(len(weights[0]), len(net["class_weights"]))
    routed = route(options.lehr, options.folder, around, options.mhz)
    row: dict[str, object] = {
        "weights that are not zero": sum(weight != 0 for unit in weights for weight in unit),
        "LUTs": routed.luts,
        "flip-flops": routed.flip_flops,
        "MHz": routed.fmax_mhz,
    }
    table("One row a cycle on an ECP5-25F of speed grade 6, with the harness", [row])
    sys.exit(routed.fmax_mhz < options.mhz)


if __name__ == "__main__":
    main()
