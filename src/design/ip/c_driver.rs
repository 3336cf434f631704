//! A C driver that loads a design's problem, and anneals it with any seed.

use super::c_example::statements;
use super::c_header::address_of;
use super::package::patience;
use super::{NOTICE, Name, Package, c_solver};
use lehr_firmware_host::cores::{CoreDriver, Lanes, Window};
use lehr_firmware_host::{Access, Script};
use lehr_model::registers::{INTERRUPT, Packing, RUN, SEED_HIGH, SEED_LOW};

const NUMBERS_A_LINE: usize = 16;

/// What the driver does to a core, and where it then finds the levels of each replica.
#[derive(Clone, Debug)]
pub(crate) struct CDriver {
    /// Loads the problem, seeds and runs.
    batch: Script,
    /// What PLAN reads as while the core holds the driver's problem.
    fingerprint: u32,
    units: usize,
    top_level: u32,
    level_bits: usize,
    /// A batch starts at a multiple of this.
    group: u32,
    windows: Vec<Window>,
    lanes: Option<Lanes>,
}

impl CDriver {
    pub fn of(driver: &dyn CoreDriver, batch: Script) -> Self {
        let plan = driver.plan();
        let is_whole = |first_run| driver.runs_from(first_run) == driver.replicas();
        Self {
            batch,
            fingerprint: driver.fingerprint(),
            units: plan.units(),
            top_level: plan.top_level(),
            level_bits: Packing::states(plan).value_bits,
            group: (0..u32::BITS)
                .map(|bits| 1_u32 << bits)
                .find(|group| is_whole(group.wrapping_neg()))
                .unwrap_or(1),
            windows: (0..driver.replicas()).map(|replica| driver.window(replica)).collect(),
            lanes: driver.lanes(),
        }
    }

    /// The body of the function that reads the levels of `replica`.
    fn reading(&self, name: &Name) -> String {
        let prefix = name.prefix();
        let upper = name.macro_prefix();
        let Window { select, register, .. } = self.windows[0];
        let states = address_of(name, &register);
        let bits = self.level_bits;
        let select = select.map_or(String::new(), |(register, _)| {
            let pages = self.windows.iter().flat_map(|window| window.select).map(|(_, page)| page as usize);
            table("page_of", pages)
                + &format!("  {prefix}write({}, page_of[replica]);\n", address_of(name, &register))
        });
        let (tables, level) = match &self.lanes {
            Some(Lanes { word_of_unit, bit_of_replica, member_stride }) => (
                table("word_of", word_of_unit.iter().copied())
                    + &table("bit_of", bit_of_replica.iter().copied()),
                format!(
                    "levels[unit] = 0;
    for (uint32_t member = 0; member < {upper}TOP_LEVEL; member++) {{
      levels[unit] += {prefix}read({states} + word_of[unit] + {member_stride} * member) >> bit_of[replica] & 1;
    }}"
                ),
            ),
            None => (
                String::new(),
                format!(
                    "const uint32_t word = {prefix}read({states} + unit / {per_word});
    levels[unit] = word >> (unit % {per_word} * {bits}) & {mask:#x};",
                    per_word = Packing { value_bits: bits }.per_word(),
                    mask = (1_u64 << bits) - 1
                ),
            ),
        };
        format!(
            "{tables}{select}  for (uint32_t unit = 0; unit < {upper}UNITS; unit++) {{\n    {level}\n  }}\n"
        )
    }
}

fn table(name: &str, numbers: impl Iterator<Item = usize>) -> String {
    let numbers: Vec<_> = numbers.map(|number| format!(" {number},")).collect();
    let lines: String =
        numbers.chunks(NUMBERS_A_LINE).map(|line| format!("   {}\n", line.concat())).collect();
    format!("  static const uint16_t {name}[] = {{\n{lines}  }};\n")
}

/// The header and the source, for a core that anneals.
pub(super) fn files(package: &Package, driver: &CDriver) -> Vec<(String, String)> {
    let name = package.name;
    let prefix = name.prefix();
    let upper = name.macro_prefix();
    let seeds = |access: &Access| matches!(access, Access::Write(register, _) if register.address == SEED_LOW.address);
    let accesses = &driver.batch.accesses;
    let (loading, running) = accesses.split_at(accesses.iter().position(seeds).expect("it seeds") - 1);
    let clearing = package.bus.map(|_| Access::Write(INTERRUPT, vec![1]));
    let matrix = package.core.design().matrix().map(|shape| shape.capacity);
    let ending: String = clearing.iter().map(|access| statement(name, access)).collect();
    let header = format!(
        include_str!("templates/driver.h.in"),
        top = package.module.name,
        prefix = prefix,
        upper = upper,
        notice = NOTICE,
        units = driver.units,
        top_level = driver.top_level,
        replicas = driver.windows.len(),
        group = driver.group,
        solver = matrix.map(|capacity| c_solver::declarations(&capacity, name)).unwrap_or_default(),
    );
    let source = format!(
        include_str!("templates/driver.c.in"),
        name = name,
        prefix = prefix,
        upper = upper,
        notice = NOTICE,
        fingerprint = driver.fingerprint,
        patience = patience(&driver.batch),
        loading = loading.iter().map(|access| statement(name, access)).collect::<String>(),
        running = running.iter().chain(&clearing).map(|access| statement(name, access)).collect::<String>(),
        reading = driver.reading(name),
        solver =
            matrix.map(|capacity| c_solver::over_registers(&capacity, name, &ending)).unwrap_or_default(),
    );
    vec![(format!("sw/driver/{prefix}driver.h"), header), (format!("sw/driver/{prefix}driver.c"), source)]
}

/// As in the example, but with the caller's seed and run, and with errors returned.
fn statement(name: &Name, access: &Access) -> String {
    let prefix = name.prefix();
    let upper = name.macro_prefix();
    let arguments = [(SEED_LOW, "(uint32_t)seed"), (SEED_HIGH, "(uint32_t)(seed >> 32)"), (RUN, "first_run")];
    match access {
        Access::Write(register, _) => match arguments.iter().find(|(it, _)| it.address == register.address) {
            Some((_, argument)) => format!("  {prefix}write({}, {argument});\n", address_of(name, register)),
            None => statements(name, access),
        },
        Access::Expect(register, words) => {
            format!(
                "  if ({prefix}read({}) != {:#x}u) return {upper}OTHER_CORE;\n",
                address_of(name, register),
                words[0]
            )
        }
        Access::AwaitIdle => format!("  if (!becomes_idle(PATIENCE)) return {upper}STUCK;\n"),
        Access::Remark(_) => statements(name, access),
    }
}
