//! The array core, which is made for a board and not for a problem.

mod sizing;

use super::interface::{
    CoreDesign, Definition, Logic, Sizes, SizingError, Throughput, finite_temperature, latency_of_a_run,
};
use crate::design::limits::TargetLimits;
use crate::error::{Error, OrError, Result};
use crate::options::{HardwareOptions, Replicas};
use lehr_constraints::{Board, Family};
use lehr_firmware_host::cores::CoreDriver;
use lehr_firmware_host::cores::array::{self as driver, ArrayDriver};
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::array::{ArrayCore, Shape};
use lehr_model::array::registers as own;
use lehr_model::array::{Capacity, Program, TILE_LANES};
use lehr_model::energy::Energy;
use lehr_model::plan::{Choices, Noise, Plan, PlanOptions, UnitKind};
use lehr_model::registers::Register;
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};

/// Weights are rounded no further than this to shorten the program, unless the user asks for it.
const FEWEST_WEIGHT_BITS: u32 = 6;

pub(super) const DEFINITION: Definition = Definition {
    layouts: &[own::LAYOUT_VERSION],
    takes_any_problem: true,
    limits_when_new: |options| limits(shape(options).ok().map(|shape| shape.capacity)),
    limits_on_board: |identity, _| Ok(limits(Some(driver::capacity(identity)?))),
    sizes: |identity| {
        let core = driver::capacity(identity).ok()?;
        Some(Sizes { units: core.units(), links: core.links(), replicas: core.replicas })
    },
    holds: |plan, board, units| holds(plan, board, units),
    open: |plan, identity| Ok(Box::new(ArrayDriver::open(plan, identity)?)),
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Array {
    capacity: Capacity,
    hard_multiplier: bool,
    #[serde(default)]
    delays_in_ram: bool,
    /// How the problem that it was written with was planned.
    options: Choices,
    /// The size and the speed of that problem, or of a ring that fills the core.
    units: usize,
    cycles_per_sweep: u64,
    /// What a step of a gap stands for in that problem's objective.
    gap_step: f64,
}

/// The core of the board, or with none as large as any can be.
fn shape(options: &HardwareOptions) -> Result<Shape> {
    let board = options.board.as_deref().map(Board::named).transpose().or_error()?;
    let count = match options.replicas {
        Some(Replicas::Count(count)) => Some(count as usize),
        Some(Replicas::Max) if board.is_none() => {
            return Err(Error::input("‹replicas=max› needs a ‹board› to fill"));
        }
        _ => None,
    };
    if let Some(count) = count.filter(|&count| Capacity::replicas_within(count) != Some(count)) {
        return Err(Error::input(format!(
            "an array core has 32, 64 or 128 replicas, or a multiple of 256 up to {}, not {count}",
            Capacity::MOST_REPLICAS
        )));
    }
    let largest = Capacity::largest(count.unwrap_or(TILE_LANES));
    if let Some(units) = options.units.filter(|units| !(1..=largest.units()).contains(units)) {
        return Err(Error::input(format!("an array core holds 1 to {} units, not {units}", largest.units())));
    }
    let capacity = match (board, options.units) {
        (Some(board), units) => return sizing::for_board(&board, count, units),
        (None, None) => largest,
        (None, Some(units)) => {
            let rows = Capacity::rows_for(units, true).min(largest.rows);
            let instructions = sizing::INSTRUCTIONS_A_ROW * rows;
            Capacity { rows, instructions, sum_bits: 10, gap_bits: 44, ..largest }
        }
    };
    Ok(Shape { capacity, hard_multiplier: true, delays_in_ram: false })
}

/// The limits of a core. It has no capacity if its options are wrong, and is then refused whatever its plan.
fn limits(capacity: Option<Capacity>) -> TargetLimits {
    let too_wide = move |plan: &Plan| {
        let too_long = |core| Program::new(plan, core).is_err_and(|error| error.is_of_width());
        plan.weight_bits() < FEWEST_WEIGHT_BITS || capacity.is_some_and(too_long)
    };
    TargetLimits::of_weights_in_ram("the array core", too_wide)
}

fn holds(plan: &Plan, board: &Board, units: Option<usize>) -> bool {
    plan.options.unit == UnitKind::BOLTZMANN
        && sizing::for_board(board, None, units).is_ok_and(|shape| Program::new(plan, shape.capacity).is_ok())
}

impl Array {
    /// The core of the board, or with no board one that is just large enough.
    pub fn new(plan: &Plan, options: &HardwareOptions) -> std::result::Result<Self, SizingError> {
        let Shape { capacity, hard_multiplier, delays_in_ram } = shape(options)?;
        let program = match (&options.board, options.units) {
            (None, None) => Program::snug(plan, capacity.replicas),
            _ => Program::new(plan, capacity),
        };
        let program = program.map_err(|error| SizingError::TooLarge(error.advice(plan.weight_bits())))?;
        Ok(Self {
            capacity: program.capacity,
            hard_multiplier,
            delays_in_ram,
            options: plan.options,
            units: plan.units(),
            cycles_per_sweep: program.sweep_cycles(),
            gap_step: plan.gap_step(),
        })
    }

    fn shape(&self) -> Shape {
        let Self { capacity, hard_multiplier, delays_in_ram, .. } = *self;
        Shape { capacity, hard_multiplier, delays_in_ram }
    }

    /// Takes its size and speed from a ring of units that each have four neighbours.
    fn fill_with_a_ring(&mut self) {
        let units = self.capacity.units().min(self.capacity.instructions / 2) as u32 / 12 * 12;
        let mut energy = Energy::new(units as usize);
        for (unit, reach) in (0..units).flat_map(|unit| [(unit, 1), (unit, 2)]) {
            energy.add_spin_pair(unit, (unit + reach) % units, 1.0);
        }
        let mut options = PlanOptions::default();
        options.noise = Some(Noise::Shared);
        let plan = Plan::new(energy, options).expect("the options are the usual ones");
        self.options = plan.options;
        if let Ok(program) = Program::new(&plan, self.capacity) {
            self.units = plan.units();
            self.cycles_per_sweep = program.sweep_cycles();
            self.gap_step = 1.0;
        }
    }
}

impl CoreDesign for Array {
    fn block(&self) -> Result<AnyCore> {
        if !self.capacity.is_sound() {
            return Err(Error::input("no array core has the sizes that the manifest gives"));
        }
        Ok(ArrayCore::new(&self.shape()).into())
    }

    fn registers(&self) -> Vec<Register> {
        own::all()
    }

    fn throughput(&self) -> Throughput {
        let replicas = self.capacity.replicas as u32;
        Throughput { units: self.units, replicas, cycles_per_sweep: self.cycles_per_sweep }
    }

    fn plan_options(&self) -> PlanOptions {
        self.options.to_request()
    }

    fn limits(&self) -> Option<TargetLimits> {
        Some(limits(Some(self.capacity)))
    }

    /// With no board and no number of units, the core then holds about 2,000 units.
    fn forget_problem(&mut self, options: &HardwareOptions) {
        if options.board.is_none() && options.units.is_none() {
            self.capacity =
                Capacity { rows: 512, instructions: 16_384, sum_bits: 10, gap_bits: 44, ..self.capacity };
        }
        self.fill_with_a_ring();
    }

    fn driver<'a>(&self, plan: &'a Plan) -> Option<Box<dyn CoreDriver + 'a>> {
        Some(Box::new(ArrayDriver::new(plan, self.capacity).expect("the core was made for this plan")))
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![
            ("units with room for generations", self.capacity.units_with_copies().to_string()),
            latency_of_a_run(driver::seeding(self.capacity), self.cycles_per_sweep),
        ]
    }

    fn loads_long_frames(&self) -> bool {
        true
    }

    fn usual_mhz(&self, board: &Board) -> f64 {
        board.array_mhz.unwrap_or_else(|| match board.family {
            Family::Ecp5 => 150.0,
            _ => 125.0 * board.relative_speed(),
        })
    }

    fn is_large_fabric(&self) -> bool {
        self.capacity.groups() > 1
    }

    fn logic(&self, board: &Board) -> Option<Logic> {
        Some(sizing::logic(&self.shape(), board))
    }

    fn might_fit(&self, board: &Board) -> Result<()> {
        sizing::logic(&self.shape(), board).might_fit(board)
    }

    fn derived(&self, scope: &str) -> Vec<Derived> {
        let capacity = self.capacity;
        let gap_step = self.gap_step;
        let source = format!("{scope}{}", ArrayCore::TEMPERATURE_PATH);
        vec![finite_temperature(source, move |word| capacity.temperature_of(word) * gap_step)]
    }
}
