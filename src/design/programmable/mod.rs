//! The programmable core, which is made for a board and not for a problem.

mod sizing;

use super::{Blueprint, Core, Design, Pace, Script};
use crate::annealer::Annealer;
use crate::engine::{Engine, HardwareOptions};
use crate::error::{Error, OrBlame, Result};
use crate::problem::{Problem, Vartype};
use crate::run_options::RunOptions;
use lehr_constraints::Board;
use lehr_firmware_host::{Bus, Driver, DriverError};
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::programmable::ProgrammableCore;
use lehr_model::energy::Energy;
use lehr_model::golden::Golden;
use lehr_model::plan::{Plan, PlanOptions};
use lehr_model::programmable::registers::{self as own, LAYOUT_VERSION};
use lehr_model::programmable::{Capacity, Image, Misfit};
use lehr_model::recipe::Recipe;
use lehr_model::registers::{self as map, Register};
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};
use sizing::capacity_for;
use std::sync::Arc;

/// What an ECP5 reaches, with some margin.
const USUAL_MHZ: f64 = 106.25;
/// What is left of a chip's clock when it has to multiply in LUTs.
const WITHOUT_MULTIPLIERS: f64 = 0.8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Programmable {
    pub capacity: Capacity,
    /// The problem that its test bench loads and that its speed is given for, if the user named one.
    pub plan: Option<Arc<Plan>>,
}

impl Programmable {
    /// The core of the board, or with no board one that is just large enough.
    pub fn new(plan: &Arc<Plan>, options: &HardwareOptions) -> Result<Self> {
        match &options.board {
            Some(name) => Self::on(plan, &Board::named(name).or_blame()?),
            None => Self::holding(plan, Capacity::around(plan)),
        }
    }

    pub fn on(plan: &Arc<Plan>, board: &Board) -> Result<Self> {
        Self::holding(plan, capacity_for(board, plan.options.prob_bits)?)
    }

    fn holding(plan: &Arc<Plan>, capacity: Capacity) -> Result<Self> {
        capacity.turns(plan).map_err(|misfit| refusal(&misfit, plan))?;
        Ok(Self { capacity, plan: Some(plan.clone()) })
    }

    /// Those of its problem, or else the usual ones at its precision.
    pub fn plan_options(&self) -> PlanOptions {
        let mut options = self.plan.as_ref().map_or_else(PlanOptions::default, |plan| plan.options);
        options.prob_bits = self.capacity.prob_bits as u32;
        options
    }

    /// Of a plan that the core was made for.
    pub fn image<'a>(&self, plan: &'a Plan) -> Image<'a> {
        Image::new(plan, self.capacity).expect("the core was made for this plan")
    }

    /// Loads a plan that fits, makes one run in each bank, and checks them all.
    pub fn script(&self, plan: &Plan, recipe: &Recipe, run: u32) -> Script {
        let mut image = self.image(plan);
        image.trim_to(1);
        let mut script = Script::default();
        script.expect(map::ID, [map::MAGIC]);
        script.expect(own::LAYOUT, [LAYOUT_VERSION]);
        script.remark("Load the problem.");
        script.write(own::PLAN, [0]);
        script.write(own::LINKS, image.links());
        script.write(own::BIASES, image.biases());
        script.write(own::PLAN, [plan.fingerprint()]);
        script.write(own::ROWS, image.rows(recipe));
        let settings = own::TABLE.iter().skip_while(|&&register| register != own::TOP_LEVEL);
        settings.zip(image.settings()).for_each(|(&register, word)| script.write(register, [word]));
        script.seed(recipe, run, image.seeding_cycles());
        if let Some(words) = image.start(recipe) {
            script.write(own::LEVELS, words);
        }
        script.schedule(recipe, image.sweep_cycles(ProgrammableCore::latency(&self.capacity)));
        script.remark("Each bank has made one run, whose final states are those of the golden model.");
        for bank in 0..image.replicas() {
            script.write(own::BANK, [bank]);
            script.expect(own::LEVELS, image.pack(&Golden::finish(plan, recipe, run.wrapping_add(bank))));
        }
        script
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

impl Blueprint for Programmable {
    fn block(&self) -> Result<AnyCore> {
        if !self.capacity.is_sound() {
            return Err(Error::input("no programmable core has the sizes that the manifest gives"));
        }
        Ok(ProgrammableCore::new(&self.capacity).into())
    }

    fn registers(&self) -> Vec<Register> {
        own::all()
    }

    fn pace(&self) -> Pace {
        let plan = self.plan.clone().unwrap_or_else(|| self.full_load().into());
        let image = self.image(&plan);
        let cycles_per_sweep = image.sweep_cycles(ProgrammableCore::latency(&self.capacity));
        Pace { units: plan.units(), replicas: image.replicas(), cycles_per_sweep }
    }

    fn usual_mhz(&self, board: &Board) -> f64 {
        USUAL_MHZ * board.relative_speed() * if board.multipliers == 0 { WITHOUT_MULTIPLIERS } else { 1.0 }
    }

    /// It was sized from the board.
    fn might_fit(&self, _: &Board) -> Result<()> {
        Ok(())
    }

    fn derived(&self, scope: &str) -> Vec<Derived> {
        let source = format!("{scope}{}", ProgrammableCore::BETA_PATH);
        self.plan.iter().map(|plan| super::temperature(plan, source.clone())).collect()
    }
}

/// Names the limit, and the boards whose core has room.
fn refusal(misfit: &Misfit, plan: &Plan) -> Error {
    let has_room = |board: &Board| {
        capacity_for(board, plan.options.prob_bits).is_ok_and(|capacity| capacity.turns(plan).is_ok())
    };
    let boards: Vec<_> = Board::all().into_iter().filter(has_room).map(|board| board.name).collect();
    Error::check(match misfit {
        Misfit::ProbBits { .. } => misfit.to_string(),
        _ if boards.is_empty() => format!("{misfit}. As it is, it fits that of no built-in board"),
        _ => format!("{misfit}. As it is, it fits that of: {}", boards.join(", ")),
    })
}

impl Annealer {
    /// The driver of whatever core is on the bus, with this problem in it.
    pub(crate) fn driver<'a>(&'a self, bus: &'a mut dyn Bus, engine: Engine) -> Result<Driver<'a>> {
        match Driver::open(bus, &self.plan) {
            Err(DriverError::TooLarge(misfit)) => Err(refusal(&misfit, &self.plan)),
            opened => opened.map_err(|error| engine.blame(error)),
        }
    }
}

impl Design {
    /// The programmable core, with no problem in mind. Its test bench loads a small one and makes the first
    /// run of `run`, whose hardware options name the board.
    ///
    /// Of `options`, only the probability bits are built into the core.
    pub fn programmable(options: PlanOptions, run: &RunOptions) -> Result<Self> {
        const UNITS: usize = 12;
        let link =
            |unit: usize, reach: usize| (unit, (unit + reach) % UNITS, (unit * reach % 5) as f64 - 2.5);
        let links = (0..UNITS).flat_map(|unit| [link(unit, 1), link(unit, 4)]);
        let problem = Problem::quadratic(Vartype::Spin, &[1.0; UNITS], links, 0.0)?;
        let mut run = run.clone();
        run.hardware.core = Some(super::CoreKind::Programmable);
        let mut design = Annealer::new(problem, options)?.design(&run)?;
        if let Core::Programmable(core) = &mut design.core {
            core.plan = None;
        }
        Ok(design)
    }
}
