//! The self-checking test bench, which plays a design's script.

use super::Package;
use super::bus::Dialect;
use lehr_firmware_host::Access;
use lehr_model::registers::{ADDRESS_BITS, Register, STATUS_BUSY};
use lehr_netlist::ir::{Module, Signal};
use lehr_netlist::verilog::{File, range};

const USAGE: &str = "It prints PASS or FAIL. From the folder above:
  iverilog -g2005 -o bench tb/*.v rtl/*.v && vvp bench
Add +vcd to the second command for a waveform.";

pub(super) fn file(package: &Package) -> (String, String) {
    let top_bit = ADDRESS_BITS - 1;
    let declare = |Register { name, address, .. }: &Register| {
        format!("  localparam [{top_bit}:0] {name} = {ADDRESS_BITS}'h{address:x};\n")
    };
    let summary = "Makes one run through the core's port and compares the outcome with the golden model's.";
    around(package.module, summary, |name, instance| {
        format!(
            include_str!("templates/test_bench.v.in"),
            name = name,
            instance = instance,
            tasks = Dialect::of(package.bus).tasks,
            top_bit = top_bit,
            addresses = package.registers.iter().map(declare).collect::<String>(),
            patience = super::package::patience(&package.script),
            busy = STATUS_BUSY,
            accesses = package.script.accesses.iter().map(statements).collect::<String>(),
        )
    })
}

/// The path and text of a bench. `text` is given its name, and a clocked instance with a signal for each port.
pub(crate) fn around(
    module: &Module,
    summary: &str,
    text: impl FnOnce(&str, &str) -> String,
) -> (String, String) {
    let input =
        |(_, Signal { name, width, .. }): (_, &Signal)| format!("  reg {}{name} = 0;\n", range(*width));
    let output = |(_, Signal { name, width, .. }): (_, &Signal)| format!("  wire {}{name};\n", range(*width));
    let connect = |(_, Signal { name, .. }): (_, &Signal)| format!(",\n    .{name}({name})");
    let instance = format!(
        include_str!("templates/instance.v.in"),
        module = module.name,
        signals = module.inputs().map(input).chain(module.outputs().map(output)).collect::<String>(),
        connections = module.inputs().chain(module.outputs()).map(connect).collect::<String>(),
    );
    let name = format!("{}_tb", module.name);
    let file = File::of_module(&name, &format!("{summary}\n{USAGE}"), &text(&name, &instance));
    (format!("tb/{}", file.name), file.text)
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
