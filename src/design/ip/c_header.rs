//! The C header.

use super::{NOTICE, Name, Package};
use lehr_model::plan::Plan;
use lehr_model::registers::{self as map, Access, Packing, Register};
use lehr_model::sigmoid::SHIFT_BITS;

pub(super) fn file(package: &Package) -> (String, String) {
    let name = package.name;
    let text = format!(
        include_str!("templates/header.h.in"),
        top = package.module.name,
        name = name,
        prefix = name.prefix(),
        upper = name.macro_prefix(),
        notice = NOTICE,
        registers = package.registers.iter().map(|register| define(name, register)).collect::<String>(),
        magic = map::MAGIC,
        version = map::INTERFACE_VERSION,
        seed = map::CONTROL_SEED,
        start = map::CONTROL_START,
        resume = map::CONTROL_RESUME,
        busy = map::STATUS_BUSY,
        plan = package.core.design().plan().map(|plan| helpers(name, plan)).unwrap_or_default(),
    );
    (format!("sw/{name}.h"), text)
}

/// The macro that holds a register's address.
pub(super) fn address_of(name: &Name, register: &Register) -> String {
    format!("{}REG_{}", name.macro_prefix(), register.name)
}

fn define(name: &Name, register: &Register) -> String {
    let Register { address, words, meaning, .. } = register;
    let access = match register.access {
        Access::Read => "Read only",
        Access::Write => "Write only",
        Access::ReadWrite => "Read and write",
    };
    let size = format!("#define {}WORDS_OF_{} {words}u\n", name.macro_prefix(), register.name);
    let size = if *words > 1 { &size } else { "" };
    format!("/* {access}. {meaning} */\n#define {} {address:#x}u\n{size}\n", address_of(name, register))
}

/// What a program needs to choose its own schedule and to read a solution.
fn helpers(name: &Name, plan: &Plan) -> String {
    let sigmoid = plan.sigmoid();
    format!(
        include_str!("templates/plan.h.in"),
        prefix = name.prefix(),
        upper = name.macro_prefix(),
        fingerprint = plan.fingerprint(),
        units = plan.units(),
        top_level = plan.top_level(),
        level_bits = Packing::states(plan).value_bits,
        largest = sigmoid.frozen().mantissa(),
        shift_bits = SHIFT_BITS,
        one = f64::from(1 << super::fraction_bits(&sigmoid)),
        gap_step = plan.gap_step(),
    )
}
