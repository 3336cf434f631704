//! From a plan to a netlist.

use crate::error::{Error, Result};
use lehr_hdl::{Core, Machine};
use lehr_model::plan::Plan;
use lehr_netlist::elaborate;
use lehr_netlist::ir::Netlist;
use lehr_netlist::prelude::Block;
use lehr_sim::Derived;

/// What the name of every module starts with.
pub(crate) const PREFIX: &str = "lehr_";
/// Far beyond any FPGA, and within a few gigabytes of memory.
const MOST_UNITS: usize = 100_000;
const MOST_LINKS: usize = 1_000_000;

/// A core, alone or behind a UART.
pub(crate) struct Circuit {
    pub netlist: Netlist,
    /// The clock cycles of one bit on the UART, if there is one.
    pub cycles_per_bit: Option<f64>,
}

impl Circuit {
    pub fn spatial(plan: &Plan, cycles_per_bit: Option<f64>) -> Result<Self> {
        for (count, things, limit) in
            [(plan.units(), "units", MOST_UNITS), (plan.network.link_count(), "links", MOST_LINKS)]
        {
            if count > limit {
                return Err(Error::check(format!(
                    "a spatial core holds up to {limit} {things}, and this problem has {count}"
                )));
            }
        }
        let core = Core::new(plan);
        let netlist = match cycles_per_bit {
            Some(cycles) => netlist(&Machine::new(core, cycles)),
            None => netlist(&core),
        }?;
        Ok(Self { netlist, cycles_per_bit })
    }

    /// The temperature in the units of the objective, for waveforms.
    pub fn temperature(&self, plan: &Plan) -> Derived {
        let (sigmoid, gap_step) = (plan.sigmoid(), plan.gap_step());
        let scope = if self.cycles_per_bit.is_some() { "core." } else { "" };
        // Viewers cannot scale an infinity, so the random start shows as zero.
        let convert = move |beta| match sigmoid.temperature(lehr_model::sigmoid::Beta(beta as u32)) {
            temperature if temperature.is_finite() => temperature * gap_step,
            _ => 0.0,
        };
        Derived {
            name: "temperature".into(),
            source: format!("{scope}{}", Core::BETA_PATH),
            convert: Box::new(convert),
        }
    }
}

fn netlist(top: &dyn Block) -> Result<Netlist> {
    elaborate(top, PREFIX).map_err(|error| Error::check(format!("the circuit is not well formed: {error}")))
}
