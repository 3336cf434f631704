//! The programmable core, which is made for a board and not for a problem.

mod sizing;

use super::interface::{CoreDesign, Definition, Logic, Sizes, SizingError, Throughput, temperature};
use crate::design::limits::TargetLimits;
use crate::error::{Error, OrError, Result};
use crate::options::HardwareOptions;
use lehr_constraints::Board;
use lehr_firmware_host::cores::CoreDriver;
use lehr_firmware_host::cores::programmable::{self as driver, ProgrammableDriver};
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::programmable::ProgrammableCore;
use lehr_model::energy::Energy;
use lehr_model::plan::{Noise, Plan, PlanOptions};
use lehr_model::programmable::registers as own;
use lehr_model::programmable::{Capacity, Image};
use lehr_model::registers::Register;
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};
use sizing::capacity_for;
use std::sync::Arc;

/// What an ECP5 reaches, with some margin.
const USUAL_MHZ: f64 = 106.25;
/// What is left of a chip's clock when it has to multiply in LUTs.
const WITHOUT_MULTIPLIERS: f64 = 0.8;

pub(super) const DEFINITION: Definition = Definition {
    layouts: &[own::LAYOUT_VERSION],
    takes_any_problem: true,
    limits_when_new: |options| {
        let options = options.clone();
        limits(move |plan| capacity(plan, &options).ok())
    },
    limits_on_board: |identity, _| driver::capacity(identity).map(limits_when_built),
    sizes: |identity| {
        let core = driver::capacity(identity).ok()?;
        Some(Sizes { units: core.units, links: core.links(), replicas: core.banks * core.lanes })
    },
    holds: |plan, board| {
        capacity_for(board, plan.options.prob_bits).is_ok_and(|core| core.turns(plan).is_ok())
    },
    open: |plan, identity| Ok(Box::new(ProgrammableDriver::open(plan, identity)?)),
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Programmable {
    pub capacity: Capacity,
    /// The problem that its test bench loads and that its speed is given for, if the user named one.
    pub plan: Option<Arc<Plan>>,
}

/// The capacity of the board's core, or with no board of one that is just large enough.
fn capacity(plan: &Plan, options: &HardwareOptions) -> Result<Capacity> {
    match &options.board {
        Some(name) => capacity_for(&Board::named(name).or_error()?, plan.options.prob_bits),
        None => Ok(Capacity::around(plan)),
    }
}

/// `capacity` gives the sizes of the core that a plan would be loaded into.
fn limits(capacity: impl Fn(&Plan) -> Option<Capacity> + 'static) -> TargetLimits {
    TargetLimits::of_weights_in_ram("the programmable core", Noise::Private, move |plan| {
        capacity(plan).is_some_and(|core| core.turns(plan).is_err_and(|error| error.is_of_width()))
    })
}

fn limits_when_built(capacity: Capacity) -> TargetLimits {
    TargetLimits { prob_bits: Some(capacity.prob_bits as u32), ..limits(move |_| Some(capacity)) }
}

impl Programmable {
    pub fn new(plan: &Arc<Plan>, options: &HardwareOptions) -> std::result::Result<Self, SizingError> {
        if options.replicas.is_some() {
            let refusal = "‹replicas› is for the spatial core and the array core; the others size themselves";
            return Err(Error::input(refusal).into());
        }
        let capacity = capacity(plan, options)?;
        capacity.turns(plan).map_err(|error| SizingError::TooLarge(error.to_string()))?;
        Ok(Self { capacity, plan: Some(plan.clone()) })
    }

    /// What the core's memories hold, for a plan that it was made for.
    fn image<'a>(&self, plan: &'a Plan) -> Image<'a> {
        Image::new(plan, self.capacity).expect("the core was made for this plan")
    }

    /// A ring that takes every unit and link, each unit linked to those nearest to it.
    fn full_load(&self) -> Plan {
        let units = self.capacity.units as u32;
        let mut energy = Energy::new(self.capacity.units);
        for link in 0..self.capacity.links() as u32 {
            energy.add_spin_pair(link % units, (link + 1 + link / units) % units, 1.0);
        }
        Plan::new(energy, self.plan_options()).expect("the options are those of a sound capacity")
    }
}

impl CoreDesign for Programmable {
    fn block(&self) -> Result<AnyCore> {
        if !self.capacity.is_sound() {
            return Err(Error::input("no programmable core has the sizes that the manifest gives"));
        }
        Ok(ProgrammableCore::new(&self.capacity).into())
    }

    fn registers(&self) -> Vec<Register> {
        own::all()
    }

    fn throughput(&self) -> Throughput {
        let plan = self.plan.clone().unwrap_or_else(|| self.full_load().into());
        let image = self.image(&plan);
        let cycles_per_sweep = image.sweep_cycles(ProgrammableCore::latency(&self.capacity));
        Throughput { units: plan.units(), replicas: image.replicas(), cycles_per_sweep }
    }

    /// The options of its problem, or else the usual ones at its precision.
    fn plan_options(&self) -> PlanOptions {
        let mut options =
            self.plan.as_ref().map_or_else(PlanOptions::default, |plan| plan.options.to_request());
        options.prob_bits = Some(self.capacity.prob_bits as u32);
        options
    }

    fn limits(&self) -> Option<TargetLimits> {
        Some(limits_when_built(self.capacity))
    }

    fn forget_problem(&mut self, _: &HardwareOptions) {
        self.plan = None;
    }

    fn driver<'a>(&self, plan: &'a Plan) -> Option<Box<dyn CoreDriver + 'a>> {
        Some(Box::new(ProgrammableDriver::new(self.image(plan), ProgrammableCore::latency(&self.capacity))))
    }

    fn loads_long_frames(&self) -> bool {
        true
    }

    fn usual_mhz(&self, board: &Board) -> f64 {
        USUAL_MHZ * board.relative_speed() * if board.multipliers == 0 { WITHOUT_MULTIPLIERS } else { 1.0 }
    }

    fn logic(&self, board: &Board) -> Option<Logic> {
        Some(sizing::logic(&self.capacity, board))
    }

    /// It was sized from the board.
    fn might_fit(&self, _: &Board) -> Result<()> {
        Ok(())
    }

    fn derived(&self, scope: &str) -> Vec<Derived> {
        let source = format!("{scope}{}", ProgrammableCore::BETA_PATH);
        self.plan.iter().map(|plan| temperature(plan, source.clone())).collect()
    }
}
