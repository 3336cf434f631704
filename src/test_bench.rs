//! The self-checking test bench, which plays a design's script.

use crate::design::{Access, Design};
use lehr_model::registers::{ADDRESS_BITS, Register, STATUS_BUSY};
use lehr_netlist::verilog::File;

const SUMMARY: &str =
    "Makes one run through the core's port and compares the outcome with the golden model's.
It prints PASS or FAIL. From the folder above:
  iverilog -g2005 -o bench tb/*.v rtl/*.v && vvp bench
Add +vcd to the second command for a waveform.";

/// No line of the bench takes longer, apart from the work that it waits for.
const CYCLES_A_LINE: u64 = 64;

pub(crate) fn file(core: &str, design: &Design) -> File {
    let name = format!("{core}_tb");
    let top_bit = ADDRESS_BITS - 1;
    let declare = |Register { name, address, .. }| {
        format!("  localparam [{top_bit}:0] {name} = {ADDRESS_BITS}'h{address:x};\n")
    };
    let accesses: String = design.script.accesses.iter().map(statements).collect();
    let text = format!(
        include_str!("test_bench.v.in"),
        name = name,
        core = core,
        top_bit = top_bit,
        addresses = design.core.blueprint().registers().into_iter().map(declare).collect::<String>(),
        patience = design.script.busy_cycles + accesses.lines().count() as u64 * CYCLES_A_LINE,
        busy = STATUS_BUSY,
        accesses = accesses,
    );
    File::of_module(&name, SUMMARY, &text)
}

fn statements(access: &Access) -> String {
    let calls = |task: &str, register: &Register, words: &[u32]| {
        let offset = |index| if register.words > 1 { format!(" + {index}") } else { String::new() };
        let call =
            |(index, word)| format!("    {task}({}{}, 32'h{word:08x});\n", register.name, offset(index));
        words.iter().enumerate().map(call).collect()
    };
    match access {
        Access::Remark(remark) => format!("\n    // {remark}\n"),
        Access::Write(register, words) => calls("put", register, words),
        Access::Expect(register, words) => calls("check", register, words),
        Access::AwaitIdle => "    wait_until_idle;\n".into(),
    }
}
