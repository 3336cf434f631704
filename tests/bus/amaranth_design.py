"""Converts an Amaranth design around the core in `out`. Its initiator is at pins with the wrapper's names."""

import sys
from pathlib import Path

from amaranth.back import verilog
from amaranth.hdl import ClockDomain, Module, Signal
from amaranth.lib import wiring
from amaranth.vendor import LatticePlatform

sys.path.insert(0, "out/soc")
from lehr_amaranth import BUS, Core


class Platform(LatticePlatform):
    device, package, speed = "LFE5U-25F", "BG381", "6"
    resources = connectors = ()


m = Module()
m.domains.sync = sync = ClockDomain()
m.submodules.core = core = Core()
initiator = BUS.create()
wiring.connect(m, initiator, core.bus)

members = {"cyc": "cyc_i", "stb": "stb_i", "we": "we_i", "adr": "adr_i", "sel": "sel_i", "dat_w": "dat_i"}
members |= {"dat_r": "dat_o", "ack": "ack_o", "err": "err_o"}
ports = {f"wb_{name}": getattr(initiator, member) for member, name in members.items()}
ports |= {"clock": sync.clk, "reset": sync.rst, "irq": core.irq, "wb_stall_o": Signal()}
m.d.comb += ports["wb_stall_o"].eq(0)

platform = Platform()
text = verilog.convert(
    m, name="system", platform=platform, ports={name: (it, None) for name, it in ports.items()}
)
files = {"system.v": text, **platform.extra_files}
for name, text in files.items():
    Path(name).write_text(text)
Path("sources").write_text(" ".join(files))
