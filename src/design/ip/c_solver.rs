//! The part of a C driver that solves any problem, for a core that takes a matrix as it is.

use super::{NOTICE, Name};
use lehr_model::programmable::Capacity;
use lehr_model::programmable::stream::{MOST_STEPS, RULE_AT};

/// The C types of a coupling and of a field.
fn types(capacity: &Capacity) -> [&'static str; 2] {
    if capacity.weight_bits <= 8 { ["int8_t", "int16_t"] } else { ["int16_t", "int32_t"] }
}

/// What the header declares.
pub(super) fn declarations(capacity: &Capacity, name: &Name) -> String {
    let [coupling, field] = types(capacity);
    format!(
        include_str!("templates/solver.h.in"),
        prefix = name.prefix(),
        upper = name.macro_prefix(),
        coupling = coupling,
        field = field,
        units = capacity.units,
        replicas = capacity.replicas,
        most_coupling = (1 << (capacity.weight_bits - 1)) - 1,
        most_field = (1 << (capacity.field_bits() - 1)) - 1,
        most_steps = MOST_STEPS,
    )
}

/// The definitions that do not depend on how words reach the core. They follow that of `put_problem_word`.
fn definitions(capacity: &Capacity, name: &Name) -> String {
    let [coupling, field] = types(capacity);
    format!(
        include_str!("templates/solver.c.in"),
        prefix = name.prefix(),
        upper = name.macro_prefix(),
        coupling = coupling,
        field = field,
        per_word = capacity.couplings_a_word(),
        part_bits = 32 / capacity.couplings_a_word(),
    )
}

/// The definitions for a core with registers. `ending` is what follows a run, such as clearing the interrupt.
pub(super) fn over_registers(capacity: &Capacity, name: &Name, ending: &str) -> String {
    let [coupling, field] = types(capacity);
    format!(
        include_str!("templates/solver_registers.c.in"),
        prefix = name.prefix(),
        upper = name.macro_prefix(),
        coupling = coupling,
        field = field,
        common = definitions(capacity, name),
        ending = ending,
    )
}

/// The header and the source of the whole driver of a stream wrapper.
pub(super) fn stream_driver(capacity: &Capacity, name: &Name, top: &str) -> [(String, String); 2] {
    let [coupling, field] = types(capacity);
    let prefix = name.prefix();
    let header = format!(
        include_str!("templates/stream_driver.h.in"),
        top = top,
        prefix = prefix,
        upper = name.macro_prefix(),
        notice = NOTICE,
        coupling = coupling,
        field = field,
        solver = declarations(capacity, name),
    );
    let source = format!(
        include_str!("templates/stream_driver.c.in"),
        prefix = prefix,
        upper = name.macro_prefix(),
        notice = NOTICE,
        coupling = coupling,
        field = field,
        rule_at = RULE_AT,
        common = definitions(capacity, name),
    );
    [(format!("sw/driver/{prefix}driver.h"), header), (format!("sw/driver/{prefix}driver.c"), source)]
}
