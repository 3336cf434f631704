"""Builds a LiteX system around the core in `out`. Its bus master is at pins with the wrapper's names."""

import sys
from pathlib import Path

from litex.build.generic_platform import Pins
from litex.build.lattice import LatticeECP5Platform
from litex.soc.integration.builder import Builder
from litex.soc.integration.soc_core import SoCMini
from litex.soc.interconnect import wishbone
from migen import ClockDomain

sys.path.insert(0, "out/soc")
from lehr_litex import add_core

ORIGIN = 0x9000_0000
INPUTS = {
    "cyc": ("wb_cyc_i", 1),
    "stb": ("wb_stb_i", 1),
    "we": ("wb_we_i", 1),
    "sel": ("wb_sel_i", 4),
    "dat_w": ("wb_dat_i", 32),
}
OUTPUTS = {"dat_r": ("wb_dat_o", 32), "ack": ("wb_ack_o", 1), "err": ("wb_err_o", 1)}
OTHERS = [("clock", 1), ("reset", 1), ("wb_adr_i", 22), ("wb_stall_o", 1), ("irq", 1)]

ports = [*INPUTS.values(), *OUTPUTS.values(), *OTHERS]
platform = LatticeECP5Platform(
    "LFE5U-25F-6BG381C", [(name, 0, Pins(width)) for name, width in ports], toolchain="trellis"
)
pins = {name: platform.request(name) for name, _ in ports}
soc = SoCMini(platform, clk_freq=100e6, bus_standard=sys.argv[1])
soc.cd_sys = ClockDomain("sys")
core = add_core(soc, origin=ORIGIN)

master = wishbone.Interface()
soc.bus.add_master("bench", master)
soc.comb += [getattr(master, member).eq(pins[name]) for member, (name, _) in INPUTS.items()]
soc.comb += [pins[name].eq(getattr(master, member)) for member, (name, _) in OUTPUTS.items()]
soc.comb += [
    soc.cd_sys.clk.eq(pins["clock"]),
    soc.cd_sys.rst.eq(pins["reset"]),
    master.adr.eq(pins["wb_adr_i"] + ORIGIN // 4),
    pins["wb_stall_o"].eq(0),
    pins["irq"].eq(core.ev.done.status),
]
builder = Builder(soc, output_dir="system", compile_software=False)
# With its usual combinational blocks, LiteX's AXI bridges keep Icarus in a zero-delay loop.
builder.build(build_name="system", run=False, regular_comb=False)
Path("sources").write_text(" ".join(path for path, *_ in platform.sources))
