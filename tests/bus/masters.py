"""Other people's bus masters play the written test bench's run through a wrapper, with random stalls.

`python masters.py FOLDER MASTER` runs one under Icarus, and writes the words of the last read to answer.json.
"""

import json
import os
import random
import re
import sys
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge, Timer
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.wishbone.driver import WBOp, WishboneMaster

MAGIC = int.from_bytes(b"lehr", "big")
START = 2


def stalls():
    while True:
        yield from [random.random() < 0.5] * random.randint(1, 6)


class AxiLite:
    def __init__(self, dut):
        self.reset, self.active = dut.aresetn, 0
        bus = AxiLiteBus.from_prefix(dut, "s_axi")
        self.master = AxiLiteMaster(bus, dut.clock, dut.aresetn, reset_active_level=False)
        writer, reader = self.master.write_if, self.master.read_if
        for channel in [
            writer.aw_channel,
            writer.w_channel,
            writer.b_channel,
            reader.ar_channel,
            reader.r_channel,
        ]:
            channel.set_pause_generator(stalls())

    async def write(self, address, words):
        data = b"".join(word.to_bytes(4, "little") for word in words)
        # The read competes with the writes.
        rival = cocotb.start_soon(self.master.read(1, 2))
        assert (await self.master.write(4 * address, data)).resp == AxiResp.OKAY
        assert (await rival).data == MAGIC.to_bytes(4, "little")[1:3]

    async def read(self, address, count):
        return await self.master.read_dwords(4 * address, count)

    async def refuses_a_byte(self, address):
        return (await self.master.write(4 * address + 1, b"\xff")).resp == AxiResp.SLVERR


class Wishbone:
    ACK, ERR = 1, 2

    def __init__(self, dut, pipelined):
        self.reset, self.active = dut.reset, 1
        signals = {name: f"{name}_i" for name in ["cyc", "stb", "we", "adr", "sel"]}
        signals |= {"datwr": "dat_i", "datrd": "dat_o", "ack": "ack_o", "err": "err_o"}
        signals |= {"stall": "stall_o"} if pipelined else {}
        self.master = WishboneMaster(dut, "wb", dut.clock, signals_dict=signals)

    async def cycle(self, address, words):
        operations = [
            WBOp(address + at, word, idle=random.choice([0, 0, 1, 7])) for at, word in enumerate(words)
        ]
        replies = await self.master.send_cycle(operations)
        assert [reply.ack for reply in replies] == [self.ACK] * len(words)
        return replies

    async def write(self, address, words):
        await self.cycle(address, words)

    async def read(self, address, count):
        return [int(reply.datrd) for reply in await self.cycle(address, [None] * count)]

    async def refuses_a_byte(self, address):
        return (await self.master.send_cycle([WBOp(address, 0xFF00, sel=0b0010)]))[0].ack == self.ERR


MASTERS = {
    "axi-lite": AxiLite,
    "wishbone-classic": lambda dut: Wishbone(dut, pipelined=False),
    "wishbone-pipelined": lambda dut: Wishbone(dut, pipelined=True),
}


def script(folder):
    """Each task of the test bench as (task, register, words), with a window's words together."""
    (bench,) = folder.glob("tb/*.v")
    steps = []
    pattern = r"^    (?:(put|check)\((\w+)(?: \+ (\d+))?, 32'h(\w+)\)|(wait)_until_idle);"
    for task, register, offset, word, wait in re.findall(pattern, bench.read_text(), re.MULTILINE):
        if offset in ("", "0"):
            steps.append((task or wait, register, []))
        if word:
            steps[-1][2].append(int(word, 16))
    return steps


def addresses(folder):
    (header,) = folder.glob("sw/*.h")
    return {name: int(value, 16) for name, value in re.findall(r"_REG_(\w+) (0x\w+)u", header.read_text())}


@cocotb.test(timeout_time=200, timeout_unit="us")
async def a_run(dut):
    folder = Path(os.environ["FOLDER"])
    at = addresses(folder)
    # Icarus never propagates an input that was set at once at time zero, as the Wishbone master would.
    await Timer(1, "ns")
    bus = MASTERS[os.environ["MASTER"]](dut)
    bus.reset.value = bus.active
    Clock(dut.clock, 10, "ns").start(start_high=False)
    await RisingEdge(dut.clock)
    bus.reset.value = 1 - bus.active
    await RisingEdge(dut.clock)

    await bus.write(at["SCRATCH"], [0x12345678])
    assert await bus.refuses_a_byte(at["SCRATCH"])
    assert await bus.read(at["SCRATCH"], 1) == [0x12345678]

    command, interrupts, answer = None, 0, None
    for task, register, words in script(folder):
        if task == "put":
            await bus.write(at[register], words)
            command = words[0] if register == "CONTROL" else command
        elif task == "check":
            answer = await bus.read(at[register], len(words))
            assert answer == words, register
        elif command == START:
            while not dut.irq.value:
                await RisingEdge(dut.clock)
            assert await bus.read(at["STATUS"], 1) == [0]
            interrupts += 1
        else:
            while await bus.read(at["STATUS"], 1) != [0]:
                await ClockCycles(dut.clock, random.randint(1, 40))
            assert not dut.irq.value
    assert interrupts > 0
    assert not dut.irq.value
    (folder / "answer.json").write_text(json.dumps(answer))


if __name__ == "__main__":
    folder, master = Path(sys.argv[1]).resolve(), sys.argv[2]
    top = json.loads((folder / "lehr.json").read_text())["top"]
    runner = get_runner("icarus")
    runner.build(sources=sorted(folder.glob("rtl/*.v")), hdl_toplevel=top, always=True)
    settings = {"FOLDER": str(folder), "MASTER": master, "COCOTB_LOG_LEVEL": "WARNING"}
    results = runner.test(test_module="masters", hdl_toplevel=top, seed=1, extra_env=settings)
    sys.exit(get_results(results) != (1, 0))
