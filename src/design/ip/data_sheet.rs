//! The data sheet, in Markdown.

use super::bus::Dialect;
use super::{NOTICE, Package};
use lehr_firmware_host::Access;
use lehr_model::registers::{self as map, Packing, Register};

pub(super) fn file(package: &Package) -> (String, String) {
    let name = package.name;
    let text = format!(
        include_str!("templates/data_sheet.md.in"),
        top = package.module.name,
        name = name,
        prefix = name.prefix(),
        summary = package.module.summary,
        facts = facts(package),
        ports = Dialect::of(package.bus).sheet,
        registers = table(&package.registers),
        accesses = package.script.accesses.iter().map(item).collect::<String>(),
        notice = NOTICE,
    );
    (format!("{name}.md"), text)
}

fn facts(package: &Package) -> String {
    let throughput = package.core.design().throughput();
    let mut facts = vec![
        ("units", throughput.units.to_string()),
        ("replicas", throughput.replicas.to_string()),
        ("clock cycles a sweep", throughput.cycles_per_sweep.to_string()),
    ];
    if let Some(plan) = package.core.design().plan() {
        facts.extend([
            ("kind of unit", plan.options.unit.to_string()),
            ("bits of a level in STATE", Packing::states(plan).value_bits.to_string()),
            ("bits of a probability", plan.options.prob_bits.to_string()),
            ("what PLAN reads as", format!("{:#010x}", plan.fingerprint())),
        ]);
    }
    facts.extend(package.core.design().facts());
    facts.iter().map(|(property, value)| format!("| {property} | {value} |\n")).collect()
}

fn table(registers: &[Register]) -> String {
    let row = |&Register { name, address, words, access, meaning }: &Register| {
        let access = match access {
            map::Access::Read => "r",
            map::Access::Write => "w",
            map::Access::ReadWrite => "rw",
        };
        format!("| {address:#x} | {words} | {name} | {access} | {meaning} |\n")
    };
    let rows: String = registers.iter().map(row).collect();
    format!("| address | words | name | access | meaning |\n|---|---|---|---|---|\n{rows}")
}

fn item(access: &Access) -> String {
    let spell = |words: &[u32]| match words {
        [word] => format!("{word:#x}"),
        _ => format!("{} words", words.len()),
    };
    match access {
        Access::Remark(remark) => format!("\n{remark}\n\n"),
        Access::Write(register, words) => format!("- Write {} to {}.\n", spell(words), register.name),
        Access::Expect(register, words) => format!("- Read {} from {}.\n", spell(words), register.name),
        Access::AwaitIdle => "- Read STATUS until bit 0 is clear.\n".into(),
    }
}
