//! The spatial core of a plan.

mod limits;
mod loadable;
mod size;

use super::interface::{
    CoreDesign, Definition, Logic, SizingError, Throughput, latency_of_a_run, temperature,
};
use crate::design::limits::TargetLimits;
use crate::error::{Error, OrError, Result};
use crate::options::{HardwareOptions, Replicas};
use lehr_constraints::{Board, Family};
use lehr_firmware_host::cores::spatial::SpatialDriver;
use lehr_firmware_host::cores::{CoreDriver, Scoring};
use lehr_hdl::control::AnyCore;
use lehr_hdl::cores::spatial::fabric::LfsrRamSlots;
use lehr_hdl::cores::spatial::{Form, Shape, SpatialCore, SpatialOptions};
use lehr_model::loadable::{Capacity, registers as loadable_registers};
use lehr_model::plan::{MAX_GAP_BITS, Plan, PlanOptions};
use lehr_model::registers::{self, Register};
use lehr_sim::Derived;
use serde::{Deserialize, Serialize};
use size::{Size, spare_ice40_rams};
use std::sync::Arc;

/// Far beyond any FPGA, and within 4 GB of memory.
const MOST_UNITS: usize = 100_000;
const MOST_LINKS: usize = 1_000_000;
/// A unit takes as much memory as this many links, so a core cannot have the most of both.
const LINKS_A_UNIT: usize = 6;
const MOST_OF_BOTH: usize = 800_000;
/// With a register at each end, a link takes as much memory as this many whose weights are constants.
const LINKS_A_LOADABLE_LINK: usize = 8;
/// A batch holds the scores of this many runs.
const MOST_REPLICAS: u32 = registers::SCORE.words;

pub(super) const DEFINITION: Definition = Definition {
    layouts: &[0, loadable_registers::LAYOUT_VERSION],
    takes_any_problem: false,
    limits_when_new: |_| limits::when_new(),
    limits_on_board: limits::on_board,
    sizes: |_| None,
    holds: |plan, board, _| {
        let options = HardwareOptions { board: Some(board.name.clone()), ..HardwareOptions::default() };
        Spatial::new(plan, &options).is_ok_and(|core| core.might_fit(board).is_ok())
    },
    open: |plan, identity| Ok(Box::new(SpatialDriver::open(plan, identity)?)),
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Spatial {
    /// What the core's PLAN register reads as, once any weights are loaded. Users' own drivers compare the two.
    fingerprint: u32,
    pub replicas: u32,
    /// Whether it makes batches of runs and scores them.
    pub scoring: bool,
    /// The block RAMs in which each replica keeps words of its random sources.
    #[serde(default, alias = "spool_rams")]
    pub lfsr_rams: usize,
    pub plan: Arc<Plan>,
}

impl Spatial {
    pub fn new(plan: &Arc<Plan>, options: &HardwareOptions) -> std::result::Result<Self, SizingError> {
        let board = options.board.as_deref().map(Board::named).transpose().or_error()?;
        let scoring = SpatialOptions::default_for(plan).scoring;
        let mut core =
            Self { fingerprint: plan.fingerprint(), replicas: 1, scoring, lfsr_rams: 0, plan: plan.clone() };
        core.check_limits()?;
        match (options.replicas, &board) {
            (None, _) => {}
            (Some(Replicas::Count(count)), _) => core.replicas = count,
            (Some(Replicas::Max), Some(board)) => core.replicas = core.most_replicas_on(board),
            (Some(Replicas::Max), None) => {
                return Err(Error::input("‹replicas=max› needs a ‹board› to fill").into());
            }
        }
        core.check_limits()?;
        if let Some(board) = &board {
            core.make_room_on(board);
        }
        Ok(core)
    }

    /// Where room is short, the fabric comes first.
    fn make_room_on(&mut self, board: &Board) {
        let is_short = |core: &Self| !Size::of(&core.plan, core.options()).leaves_room_on(board);
        self.scoring &= !is_short(self);
        // Only on an iCE40 does a flip-flop take the place of a LUT.
        if is_short(self) && board.family == Family::Ice40 {
            let spare = spare_ice40_rams(&self.plan, board) / self.replicas;
            self.lfsr_rams = LfsrRamSlots::new(&self.plan, spare as usize).rams();
        }
    }

    fn capacity(&self) -> Option<Capacity> {
        Capacity::of(&self.plan)
    }

    fn options(&self) -> SpatialOptions {
        SpatialOptions { replicas: self.replicas as usize, scoring: self.scoring, lfsr_rams: self.lfsr_rams }
    }

    fn most_replicas_on(&self, board: &Board) -> u32 {
        let counts: Vec<_> = (2..=MOST_REPLICAS).collect();
        let fits = |&replicas: &u32| {
            Size::of(&self.plan, Self { replicas, ..self.clone() }.options()).is_comfortable_on(board)
        };
        1 + counts.partition_point(fits) as u32
    }

    fn check_limits(&self) -> Result<()> {
        let plan = &self.plan;
        let replicas = self.replicas;
        if !(1..=MOST_REPLICAS).contains(&replicas) {
            return Err(Error::input(format!(
                "the number of replicas is 1 to {MOST_REPLICAS}, not {replicas}"
            )));
        }
        // A term is wired as if each two of its units were linked.
        let in_terms = plan.network.terms().iter().map(|term| term.bits.len() * (term.bits.len() - 1) / 2);
        let links = plan.wiring().link_count() + in_terms.sum::<usize>();
        // Links whose weights are all 1 or -1 take less memory.
        let weighed = if plan.weight_bits() <= 2 { links - links / 4 } else { links };
        let both = format!("links, with each unit counted as {LINKS_A_UNIT}");
        let loadable = if plan.graph.is_some() { links + plan.units() } else { 0 };
        for (each, things, limit) in [
            (plan.units(), "units", MOST_UNITS),
            (links, "links", MOST_LINKS),
            (weighed + LINKS_A_UNIT * plan.units(), &both, MOST_OF_BOTH),
            (loadable, "loadable weights and fields", MOST_OF_BOTH / LINKS_A_LOADABLE_LINK),
        ] {
            let count = each * replicas as usize;
            if count > limit {
                let holder = if replicas > 1 {
                    format!("{replicas} replicas have")
                } else {
                    "this problem has".into()
                };
                return Err(Error::check(format!(
                    "a spatial core holds up to {limit} {things}, and {holder} {count}"
                )));
            }
        }
        self.capacity().map_or(Ok(()), |capacity| self.check_widths(capacity))
    }

    fn check_widths(&self, capacity: Capacity) -> Result<()> {
        let gap_bits = capacity.gap_bits(&self.plan) - 1;
        let chain_bits = capacity.scan_chains(&self.plan).length();
        let most_chain_bits = loadable_registers::WEIGHTS.words as usize;
        for (what, bits, limit) in
            [("gap", gap_bits, MAX_GAP_BITS), ("scan chain", chain_bits, most_chain_bits)]
        {
            if bits > limit {
                return Err(Error::check(format!(
                    "with loadable weights of {} bits a {what} would need {bits} bits, and the limit is {limit}; \
                     give fewer ‹weight_bits›",
                    capacity.weight_bits
                )));
            }
        }
        Ok(())
    }
}

impl CoreDesign for Spatial {
    fn block(&self) -> Result<AnyCore> {
        self.check_limits()?;
        Ok(SpatialCore::with(&self.plan, self.options()).into())
    }

    fn registers(&self) -> Vec<Register> {
        if self.plan.graph.is_some() { loadable_registers::all() } else { registers::TABLE.to_vec() }
    }

    fn throughput(&self) -> Throughput {
        Throughput {
            units: self.plan.units(),
            replicas: self.replicas,
            cycles_per_sweep: Shape::of(&self.plan).cycles_per_sweep(),
        }
    }

    fn plan(&self) -> Option<&Plan> {
        Some(&self.plan)
    }

    /// A loadable core refuses weights that are too wide. They are rounded only if the user asks.
    fn plan_options(&self) -> PlanOptions {
        let mut options = self.plan.options.to_request();
        options.weight_bits.take_if(|_| options.loadable);
        options
    }

    fn limits(&self) -> Option<TargetLimits> {
        Some(limits::in_folder(&self.plan))
    }

    fn driver<'a>(&self, plan: &'a Plan) -> Option<Box<dyn CoreDriver + 'a>> {
        let Throughput { replicas, cycles_per_sweep: sweep_cycles, .. } = self.throughput();
        Some(Box::new(SpatialDriver { plan, replicas, sweep_cycles, capacity: self.capacity() }))
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let driver = self.driver(&self.plan).expect("the core anneals");
        let sigmoid = self.plan.sigmoid();
        let beta = format!(
            "64 * m + s, for the temperature {:?} * 2^(s + {}) / m in the units of the objective. m has {} bits; 0 is \
             infinitely hot, and {:#x} is frozen",
            self.plan.gap_step(),
            sigmoid.prob_bits() + 1,
            sigmoid.argument_bits(),
            sigmoid.frozen().0
        );
        vec![("a word of STEP_BETA", beta), latency_of_a_run(driver.seeding(), driver.sweep_cycles())]
    }

    fn batch_scoring(&self) -> Option<Scoring> {
        let words = self.replicas as usize;
        let terms = self.plan.network.link_count() + self.plan.units();
        self.scoring.then_some(Scoring { cycles: (words * terms) as u64, words })
    }

    fn loads_long_frames(&self) -> bool {
        self.plan.graph.is_some()
    }

    fn usual_mhz(&self, board: &Board) -> f64 {
        let on_an_ecp5 = match Shape::of(&self.plan).form {
            Form::Lookahead(_) => 100.0,
            Form::Summing(sizes) if sizes.len() <= 7 => 80.0,
            _ => 75.0,
        };
        on_an_ecp5 * board.relative_speed()
    }

    fn is_large_fabric(&self) -> bool {
        Size::of(&self.plan, self.options()).is_large()
    }

    fn logic(&self, board: &Board) -> Option<Logic> {
        Some(Size::of(&self.plan, self.options()).on(board))
    }

    fn might_fit(&self, board: &Board) -> Result<()> {
        let plan = &self.plan;
        let size = Size::of(&self.plan, self.options());
        // The random sources and the states alone.
        let each = plan.slots() * plan.taps.state_bits() as usize
            + plan.units() * (Shape::of(plan).level_bits + 1)
            - LfsrRamSlots::new(plan, self.lfsr_rams).spared_flip_flops(plan);
        let shortage = match each * self.replicas as usize {
            least if least > board.flip_flops as usize => {
                Some((format!("at least {least} flip-flops"), board.flip_flops))
            }
            _ => size
                .shortage_on(board)
                .map(|(things, needed, there)| (format!("about {needed:.0} {things}"), there)),
        };
        shortage.map_or(Ok(()), |(needs, there)| {
            Err(Error::check(format!(
                "the design does not fit: it needs {needs} and the {} has {there}",
                board.name
            )))
        })
    }

    fn derived(&self, scope: &str) -> Vec<Derived> {
        vec![temperature(&self.plan, format!("{scope}{}", SpatialCore::BETA_PATH))]
    }
}
