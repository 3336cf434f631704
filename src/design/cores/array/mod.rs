//! The array core, which is made for a board and not for a problem.

mod sizing;

use super::{Core, CoreDesign, Logic, Throughput, refusal};
use crate::design::{Design, Runner};
use crate::error::{Error, OrError, Result};
use crate::options::{CoreKind, HardwareOptions, Replicas, RunOptions};
use lehr_constraints::{Board, Family};
use lehr_firmware_host::cores::CoreDriver;
use lehr_firmware_host::cores::array::ArrayDriver;
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::array::{ArrayCore, Shape};
use lehr_model::array::registers as own;
use lehr_model::array::{Capacity, Program, TILE_LANES};
use lehr_model::energy::Energy;
use lehr_model::plan::{Noise, Plan, PlanOptions};
use lehr_model::registers::Register;
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Array {
    capacity: Capacity,
    hard_multiplier: bool,
    /// Of the problem that it was written with.
    options: PlanOptions,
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
    match (board, count) {
        (Some(board), Some(count)) => sizing::with_lanes(&board, count),
        (Some(board), None) => sizing::fullest(&board),
        (None, _) => {
            Ok(Shape { capacity: Capacity::largest(count.unwrap_or(TILE_LANES)), hard_multiplier: true })
        }
    }
}

/// That of the board's core, or with no board the largest.
pub(crate) fn capacity(options: &HardwareOptions) -> Result<Capacity> {
    shape(options).map(|shape| shape.capacity)
}

pub(super) fn holds(plan: &Plan, board: &Board) -> bool {
    sizing::fullest(board).is_ok_and(|shape| Program::new(plan, shape.capacity).is_ok())
}

impl Array {
    /// The core of the board, or with no board one that is just large enough.
    pub fn new(plan: &Plan, options: &HardwareOptions) -> Result<Self> {
        let Shape { capacity, hard_multiplier } = shape(options)?;
        let program = match options.board {
            Some(_) => Program::new(plan, capacity),
            None => Program::snug(plan, capacity.replicas),
        };
        let program = program.map_err(|misfit| refusal::of_array(&misfit, plan))?;
        Ok(Self {
            capacity: program.capacity,
            hard_multiplier,
            options: plan.options,
            units: plan.units(),
            cycles_per_sweep: program.sweep_cycles(),
            gap_step: plan.gap_step(),
        })
    }

    fn shape(&self) -> Shape {
        Shape { capacity: self.capacity, hard_multiplier: self.hard_multiplier }
    }

    /// Forgets its problem, and gives its speed on a ring of units that each have four neighbours.
    fn fill_with_a_ring(&mut self) {
        let units = self.capacity.units().min(self.capacity.instructions / 2) as u32 / 12 * 12;
        let mut energy = Energy::new(units as usize);
        for (unit, reach) in (0..units).flat_map(|unit| [(unit, 1), (unit, 2)]) {
            energy.add_spin_pair(unit, (unit + reach) % units, 1.0);
        }
        self.options = PlanOptions::default();
        self.options.noise = Some(Noise::Shared);
        let plan = Plan::new(energy, self.options).expect("the options are the usual ones");
        if let Ok(program) = Program::new(&plan, self.capacity) {
            (self.units, self.cycles_per_sweep, self.gap_step) = (plan.units(), program.sweep_cycles(), 1.0);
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
        self.options
    }

    fn runner(&self) -> Runner {
        Runner::array(Some(self.capacity))
    }

    fn takes(&self, _: &Plan) -> bool {
        true
    }

    fn driver<'a>(&self, plan: &'a Plan) -> Option<Box<dyn CoreDriver + 'a>> {
        Some(Box::new(ArrayDriver::new(plan, self.capacity).expect("the core was made for this plan")))
    }

    fn loads_long_frames(&self) -> bool {
        true
    }

    fn usual_baud(&self, board: &Board) -> u32 {
        crate::options::fastest_baud_up_to(board.fastest_baud)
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
        let Logic { luts, ffs } = sizing::logic(&self.shape(), board);
        let needs = [("LUTs", luts, board.luts), ("flip-flops", ffs, board.flip_flops)];
        // The estimate may be a tenth too high.
        match needs.into_iter().find(|&(_, needed, there)| needed - needed / 10 > there) {
            None => Ok(()),
            Some((things, needed, there)) => Err(Error::check(format!(
                "the design does not fit: it needs about {needed} {things} and the {} has {there}",
                board.name
            ))),
        }
    }

    fn derived(&self, scope: &str) -> Vec<Derived> {
        let (capacity, gap_step) = (self.capacity, self.gap_step);
        let source = format!("{scope}{}", ArrayCore::TEMPERATURE_PATH);
        vec![super::finite_temperature(source, move |word| capacity.temperature_of(word) * gap_step)]
    }
}

impl Design {
    /// The array core, with no problem in mind. Its test bench loads a small one and makes the first run of
    /// `run`, whose hardware options name the board. With no board it holds about 2,000 units.
    pub fn array(options: PlanOptions, run: &RunOptions) -> Result<Self> {
        let (annealer, run) = super::example(options, run, CoreKind::Array)?;
        let (annealer, _) = annealer.suited_to(&Runner::new_core(&run.hardware))?;
        let mut core = Array::new(&annealer.plan, &run.hardware)?;
        if run.hardware.board.is_none() {
            core.capacity =
                Capacity { rows: 512, instructions: 16_384, sum_bits: 10, gap_bits: 44, ..core.capacity };
        }
        core.fill_with_a_ring();
        annealer.design_of(Core::Array(core), &run, run.sweeps, None)
    }
}
