//! A C program that plays a design's script, and the platform that runs it under Verilator.

use super::bus::Dialect;
use super::c_header::address_of;
use super::{NOTICE, Name, Package};
use lehr_firmware_host::Access;
use lehr_model::registers::Register;

const WORDS_A_LINE: usize = 8;
/// Room for a program of the user's own, which may run for longer than the example.
const SPARE_CYCLES: u64 = 100_000_000;

pub(super) fn program(package: &Package) -> (String, String) {
    let name = package.name;
    let prefix = name.prefix();
    let upper = name.macro_prefix();
    let levels = |_| format!(include_str!("templates/levels.c.in"), prefix = prefix, upper = upper);
    let text = format!(
        include_str!("templates/example.c.in"),
        top = package.module.name,
        name = name,
        prefix = prefix,
        upper = upper,
        notice = NOTICE,
        accesses = package.script.accesses.iter().map(|access| statements(name, access)).collect::<String>(),
        levels = package.core.design().plan().map(levels).unwrap_or_default(),
    );
    (format!("sw/{prefix}example.c"), text)
}

pub(super) fn platform(package: &Package) -> (String, String) {
    let name = package.name;
    let text = format!(
        include_str!("templates/verilated.cpp.in"),
        top = package.module.name,
        name = name,
        prefix = name.prefix(),
        upper = name.macro_prefix(),
        notice = NOTICE,
        patience = super::package::patience(&package.script) + SPARE_CYCLES,
        functions = Dialect::of(package.bus).functions,
    );
    (format!("tb/{}verilated.cpp", name.prefix()), text)
}

pub(super) fn statements(name: &Name, access: &Access) -> String {
    let calls = |function: &str, register: &Register, words: &[u32]| {
        let address = address_of(name, register);
        let line = |words: &[u32]| words.iter().map(|word| format!(" {word:#010x},")).collect::<String>();
        let lines = || words.chunks(WORDS_A_LINE).map(|words| format!("     {}\n", line(words)));
        match words {
            [] => String::new(),
            [word] => format!("  {function}({address}, {word:#x});\n"),
            _ => format!(
                "  {{\n    static const uint32_t words[] = {{\n{}    }};\n    \
                 for (uint32_t at = 0; at < {}; at++) {function}({address} + at, words[at]);\n  }}\n",
                lines().collect::<String>(),
                words.len(),
            ),
        }
    };
    match access {
        Access::Remark(remark) => format!("\n  /* {remark} */\n"),
        Access::Write(register, words) => calls(&format!("{}write", name.prefix()), register, words),
        Access::Expect(register, words) => calls("check", register, words),
        Access::AwaitIdle => format!("  {}wait_until_idle();\n", name.prefix()),
    }
}
