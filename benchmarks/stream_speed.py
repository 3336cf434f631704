"""Places and routes the programmable core of an ECP5-25F inside its AXI4-Stream wrapper.

python benchmarks/stream_speed.py --lehr target/release/lehr
"""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import Lehr, table
from routing import route

# A register at each port stands for the user's design, so the paths to and from the wrapper are timed too.
HARNESS = """
module harness (
  input wire clock,
  input wire [35:0] inputs,
  output reg [34:0] outputs
);
  reg [35:0] to_core;
  wire [34:0] from_core;

  always @(posedge clock) begin
    to_core <= inputs;
    outputs <= from_core;
  end

  lehr_axi_stream stream (
    .clock(clock), .aresetn(to_core[35]),
    .s_axis_tdata(to_core[31:0]), .s_axis_tlast(to_core[32]), .s_axis_tvalid(to_core[33]),
    .s_axis_tready(from_core[34]),
    .m_axis_tdata(from_core[31:0]), .m_axis_tlast(from_core[32]), .m_axis_tvalid(from_core[33]),
    .m_axis_tready(to_core[34])
  );
endmodule
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lehr", default="lehr", help="the command")
    parser.add_argument("--mhz", type=float, default=100, help="the exit code is 1 below this clock rate")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        core = ["--core", "programmable", "--board", "ulx3s-25f", "--bus", "axi-stream"]
        Lehr(options.lehr, 1, seed=None).once("verilog", *core, "--out", folder)
        routed = route(options.lehr, Path(folder), HARNESS, options.mhz)
    row: dict[str, object] = {"LUTs": routed.luts, "flip-flops": routed.flip_flops, "MHz": routed.fmax_mhz}
    table("The stream on an ECP5-25F of speed grade 6, with the harness", [row])
    sys.exit(routed.fmax_mhz < options.mhz)


if __name__ == "__main__":
    main()
