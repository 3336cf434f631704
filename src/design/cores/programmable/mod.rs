//! The programmable core, which is made for a size of problem and takes any matrix that fits.

mod sizing;

use super::interface::{CoreDesign, Definition, Logic, Sizes, SizingError, Throughput, finite_temperature};
use super::too_large;
use crate::design::limits::TargetLimits;
use crate::error::{Error, OrError, Result};
use crate::options::{HardwareOptions, Replicas};
use lehr_constraints::Board;
use lehr_firmware_host::cores::CoreDriver;
use lehr_firmware_host::cores::programmable::{self as driver, ProgrammableDriver};
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::programmable::{ProgrammableCore, Shape};
use lehr_model::plan::{Choices, Plan, PlanOptions};
use lehr_model::programmable::Capacity;
use lehr_model::programmable::registers as own;
use lehr_model::registers::Register;
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};

/// What an ECP5 reaches, with some margin.
const USUAL_MHZ: f64 = 100.0;
/// What is left of a chip's clock when it has to multiply in LUTs.
const WITHOUT_MULTIPLIERS: f64 = 0.8;

pub(super) const DEFINITION: Definition = Definition {
    layouts: &[own::LAYOUT_VERSION],
    takes_any_problem: true,
    limits_when_new: |options| {
        let options = options.clone();
        // A core takes its width from its plan, so one that lehr narrows has to come down to the usual width.
        limits(move |plan| {
            plan.options.weight_bits.is_some_and(|bits| bits as usize > Capacity::USUAL_WEIGHT_BITS)
                || capacity(plan, &options).is_ok_and(|core| is_too_wide(plan, core))
        })
    },
    limits_on_board: |identity, _| driver::capacity(identity).map(limits_when_built),
    sizes: |identity| {
        let Capacity { units, replicas, .. } = driver::capacity(identity).ok()?;
        Some(Sizes { units, links: units * (units - 1) / 2, replicas })
    },
    holds: |plan, board, units| {
        let core = sizing::for_board(board, units, None, Capacity::USUAL_WEIGHT_BITS);
        core.is_sound() && sizing::fits(&core, board) && core.check(plan).is_ok()
    },
    open: |plan, identity| Ok(Box::new(ProgrammableDriver::open(plan, identity)?)),
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Programmable {
    capacity: Capacity,
    hard_multiplier: bool,
    /// How the problem that it was written with was planned.
    options: Choices,
    /// What a step of a gap stands for in that problem's objective.
    gap_step: f64,
}

/// The sizes that the options ask for. Those left out come from the board, or else just hold the plan.
fn capacity(plan: &Plan, options: &HardwareOptions) -> Result<Capacity> {
    let board = options.board.as_deref().map(Board::named).transpose().or_error()?;
    let weight_bits = plan.options.weight_bits.map_or(Capacity::USUAL_WEIGHT_BITS, |bits| bits as usize);
    if !Capacity::WEIGHT_BITS.contains(&weight_bits) {
        return Err(Error::input(format!(
            "a programmable core has weights of 2 to 16 bits, not {weight_bits}"
        )));
    }
    let most_units = Capacity::most_units(weight_bits);
    if let Some(units) = options.units.filter(|units| !(1..=most_units).contains(units)) {
        return Err(Error::input(format!("a programmable core holds 1 to {most_units} units, not {units}")));
    }
    let replicas = match (options.replicas, &board) {
        (None, _) => None,
        (Some(Replicas::Count(count)), _) if (1..=Capacity::MOST_REPLICAS).contains(&(count as usize)) => {
            Some(count as usize)
        }
        (Some(Replicas::Count(count)), _) => {
            let most = Capacity::MOST_REPLICAS;
            return Err(Error::input(format!("a programmable core has 1 to {most} replicas, not {count}")));
        }
        (Some(Replicas::Max), None) => return Err(Error::input("‹replicas=max› needs a ‹board› to fill")),
        (Some(Replicas::Max), Some(board)) => {
            let units = sizing::for_board(board, options.units, None, weight_bits).units;
            Some(sizing::most_replicas(board, units, weight_bits))
        }
    };
    Ok(match board {
        Some(board) => sizing::for_board(&board, options.units, replicas, weight_bits),
        None => {
            let units = options.units.unwrap_or(plan.units().min(most_units));
            Capacity::new(
                units,
                replicas.unwrap_or(sizing::USUAL_REPLICAS),
                weight_bits,
                Capacity::MEMBER_BITS,
            )
        }
    })
}

fn is_too_wide(plan: &Plan, core: Capacity) -> bool {
    core.check(plan).is_err_and(|error| error.is_of_width())
}

fn limits_when_built(core: Capacity) -> TargetLimits {
    limits(move |plan| is_too_wide(plan, core))
}

fn limits(too_wide: impl Fn(&Plan) -> bool + 'static) -> TargetLimits {
    let narrowest = TargetLimits::of_weights_in_ram("the programmable core", too_wide);
    TargetLimits {
        dense: true,
        check: |plan| {
            Capacity::check_kind(plan.options.unit).map_err(|error| too_large(&error.to_string(), plan))
        },
        ..narrowest
    }
}

impl Programmable {
    pub fn new(plan: &Plan, options: &HardwareOptions) -> std::result::Result<Self, SizingError> {
        let capacity = capacity(plan, options)?;
        capacity.check(plan).map_err(|error| SizingError::TooLarge(error.to_string()))?;
        let board = options.board.as_deref().map(Board::named).transpose().or_error()?;
        let hard_multiplier = board.is_none_or(|board| board.multipliers > 0);
        Ok(Self { capacity, hard_multiplier, options: plan.options, gap_step: plan.gap_step() })
    }

    fn shape(&self) -> Result<Shape> {
        match self.capacity.is_sound() {
            true => Ok(Shape { capacity: self.capacity, hard_multiplier: self.hard_multiplier }),
            false => Err(Error::input("no programmable core has the sizes that the manifest gives")),
        }
    }
}

impl CoreDesign for Programmable {
    fn block(&self) -> Result<AnyCore> {
        Ok(ProgrammableCore::new(&self.shape()?).into())
    }

    fn matrix(&self) -> Option<Shape> {
        Some(Shape { capacity: self.capacity, hard_multiplier: self.hard_multiplier })
    }

    fn registers(&self) -> Vec<Register> {
        own::all()
    }

    fn throughput(&self) -> Throughput {
        let Capacity { units, replicas, .. } = self.capacity;
        let cycles_per_sweep = units as u64 * u64::from(self.options.members());
        Throughput { units, replicas: replicas as u32, cycles_per_sweep }
    }

    /// The core chooses the noise and the order again, for whatever kind of unit is then asked for.
    fn plan_options(&self) -> PlanOptions {
        let mut options = self.options.to_request();
        options.noise = None;
        options.dense = false;
        options
    }

    fn limits(&self) -> Option<TargetLimits> {
        Some(limits_when_built(self.capacity))
    }

    fn forget_problem(&mut self, options: &HardwareOptions) {
        if options.board.is_none() && options.units.is_none() {
            let Capacity { replicas, weight_bits, .. } = self.capacity;
            self.capacity = Capacity::new(sizing::USUAL_UNITS, replicas, weight_bits, Capacity::MEMBER_BITS);
        }
        self.gap_step = 2.0;
    }

    fn driver<'a>(&self, plan: &'a Plan) -> Option<Box<dyn CoreDriver + 'a>> {
        Some(Box::new(ProgrammableDriver::new(plan, self.capacity)))
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let shape = Shape { capacity: self.capacity, hard_multiplier: self.hard_multiplier };
        let units = self.capacity.units;
        let run = format!(
            "{units} * (S + 4) + {}, for the seed command and a start with the random start and S sweeps of \
             two-state units",
            shape.seeding_cycles() + shape.start_cycles(),
        );
        vec![
            ("bits of a coupling", self.capacity.weight_bits.to_string()),
            ("bits of a field", self.capacity.field_bits().to_string()),
            ("clock cycles a run", run),
        ]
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

    fn might_fit(&self, board: &Board) -> Result<()> {
        sizing::logic(&self.capacity, board).might_fit(board)?;
        match sizing::rams(&self.capacity, board) {
            needed if needed > board.block_rams as usize => Err(Error::check(format!(
                "the design does not fit: it needs about {needed} block RAMs and the {} has {}",
                board.name, board.block_rams
            ))),
            _ => Ok(()),
        }
    }

    fn derived(&self, scope: &str) -> Vec<Derived> {
        let half_step = self.gap_step / 2.0;
        let source = format!("{scope}{}", ProgrammableCore::TEMPERATURE_PATH);
        vec![finite_temperature(source, move |word| f64::from(f32::from_bits(word << u8::BITS)) * half_step)]
    }
}
