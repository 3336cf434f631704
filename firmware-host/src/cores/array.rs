//! The driver of an array core, which runs a program that the host compiles.

use super::{CoreDriver, Lanes, Scoring, Window};
use crate::bus::Page;
use crate::error::DriverError;
use crate::host::{Busy, Host, LiveHost};
use crate::identity::Identity;
use lehr_engine::Result;
use lehr_model::array::registers::{
    self as map, CONTROL_GENERATIONS, CONTROL_SCORE, GENERATION_COUNT_AT, KEPT_SCORES_AT, LAYOUT_VERSION,
    TILE_BITS,
};
use lehr_model::array::{BANKS, Capacity, CapacityError, Program, TILE_LANES};
use lehr_model::golden::Golden;
use lehr_model::plan::{Noise, Plan};
use lehr_model::recipe::Recipe;
use lehr_model::registers::Register;
use lehr_model::schedule::Step;
use lehr_model::shared::Temperature;
use std::ops::Range;

/// Seeding takes a cycle for each row, and at least so many.
const SEEDING_CYCLES: u64 = 512;
/// No command takes longer to pass through the pipeline.
const PIPELINE_CYCLES: u64 = 64;
/// About the cycles in which scoring fetches an instruction again, beside one for each page.
const REFETCH_CYCLES: usize = 10;
/// About the cycles between the phases of a generation, in all.
const PAUSE_CYCLES: u64 = 120;

/// The sizes that a core reports.
pub fn capacity(identity: &Identity) -> std::result::Result<Capacity, DriverError> {
    Capacity::read(|register| identity.word(register)).ok_or(DriverError::Capacity)
}

/// The time that a seed command takes.
pub fn seeding(capacity: Capacity) -> Busy {
    let cycles = SEEDING_CYCLES.max(capacity.rows as u64);
    Busy::between(cycles, cycles + PIPELINE_CYCLES)
}

pub struct ArrayDriver<'a> {
    plan: &'a Plan,
    program: Program,
    /// What PROBES holds, which changes with the clamps.
    probes: Vec<u32>,
    /// Generations have been made since the last seed command, so the runs are their kept copies.
    shows_copies: bool,
}

impl<'a> ArrayDriver<'a> {
    pub fn new(plan: &'a Plan, capacity: Capacity) -> std::result::Result<Self, CapacityError> {
        if plan.noise() != Noise::Shared {
            return Err(CapacityError::Noise);
        }
        Ok(Self { plan, program: Program::new(plan, capacity)?, probes: Vec::new(), shows_copies: false })
    }

    pub fn open(plan: &'a Plan, identity: &Identity) -> std::result::Result<Self, DriverError> {
        Self::new(plan, capacity(identity)?)
            .map_err(|error| DriverError::TooLarge(error.advice(plan.weight_bits())))
    }

    /// Writes what changes with the clamps, unless the core has it; and `with_program`, the instructions before that.
    fn describe_units(&mut self, host: &mut dyn Host, recipe: &Recipe, with_program: bool) -> Result<()> {
        let probes = self.program.probes(&recipe.clamped(self.plan.units()));
        if with_program || probes != self.probes {
            let settings = self.program.settings(self.plan, recipe);
            let mut blocks = Vec::from_iter(with_program.then_some((map::PROGRAM, &self.program.words[..])));
            blocks.push((map::PROBES, &probes));
            blocks.extend(map::SETTINGS.into_iter().zip(settings.chunks(1)));
            host.fill(&blocks)?;
            self.probes = probes;
        }
        Ok(())
    }
}

impl CoreDriver for ArrayDriver<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    fn identity(&self) -> Vec<(Register, u32)> {
        let mut capacity = self.program.capacity;
        let sizes = capacity.by_register().map(|(register, size)| (register, *size as u32));
        [(map::LAYOUT, LAYOUT_VERSION)].into_iter().chain(sizes).collect()
    }

    fn fingerprint(&self) -> u32 {
        self.program.checksum()
    }

    fn replicas(&self) -> u32 {
        self.program.capacity.replicas as u32
    }

    fn replica_of(&self, first_run: u32) -> u32 {
        first_run % self.program.capacity.group_lanes() as u32
    }

    fn sweep_cycles(&self) -> u64 {
        self.program.sweep_cycles()
    }

    fn seeding(&self) -> Busy {
        seeding(self.program.capacity)
    }

    fn load(&mut self, host: &mut dyn Host) -> Result<()> {
        host.remark("Load the program.");
        // So a load that is cut short is never taken for a whole one.
        host.put(map::PLAN, &[0])?;
        self.describe_units(host, &Recipe::default(), true)?;
        host.put(map::PLAN, &[self.fingerprint()])
    }

    fn prepare(&mut self, host: &mut dyn Host, recipe: &Recipe) -> Result<()> {
        self.shows_copies = false;
        self.describe_units(host, recipe, false)
    }

    fn load_steps(&self, host: &mut dyn Host, steps: &[Step]) -> Result<()> {
        let sigmoid = self.plan.sigmoid();
        let word = |step: &Step| {
            self.program.capacity.temperature_word(self.plan.rule(), Temperature::of(&sigmoid, step.beta))
        };
        host.load_steps(map::STEP_TEMPERATURE, &mut steps.iter().map(|step| (word(step), step.sweeps)))
    }

    fn window(&self, replica: u32) -> Window {
        let select = Some((map::TILE, replica / TILE_LANES as u32));
        let offset = if self.shows_copies { self.program.capacity.copy_offset() } else { 0 };
        let register = Register { address: map::STATES.address + offset as u32, ..map::STATES };
        Window { select, register, words: self.program.state_words() }
    }

    fn pack(&self, levels: &[u32]) -> Vec<u32> {
        let mut words = vec![0; self.program.state_words()];
        self.program.addresses.iter().zip(levels).for_each(|(&address, &level)| words[address] = level);
        words
    }

    fn unpack(&self, words: &[u32], replica: u32) -> Vec<u32> {
        self.program
            .addresses
            .iter()
            .map(|&address| words[address] >> (replica % TILE_LANES as u32) & 1)
            .collect()
    }

    fn lanes(&self) -> Option<Lanes> {
        let bit_of_replica =
            (0..self.program.capacity.replicas).map(|replica| replica % TILE_LANES).collect();
        Some(Lanes { word_of_unit: self.program.addresses.clone(), bit_of_replica, member_stride: 0 })
    }

    /// The tile of the first run. Its lanes all have that run's start.
    fn final_words(&self, recipe: &Recipe, first_run: u32) -> Vec<(Window, Vec<u32>)> {
        let recipe = recipe.with_start_of(self.plan.units(), first_run);
        let mut words = vec![0; self.program.state_words()];
        for lane in 0..TILE_LANES as u32 {
            let levels = Golden::finish(self.plan, &recipe, first_run - first_run % TILE_LANES as u32 + lane);
            words.iter_mut().zip(self.pack(&levels)).for_each(|(word, level)| *word |= level << lane);
        }
        vec![(self.window(self.replica_of(first_run)), words)]
    }

    fn generation_cycles(&self) -> std::result::Result<u64, String> {
        let Program { capacity, has_copies, .. } = self.program;
        match self.scoring().filter(|_| has_copies) {
            Some(scoring) => Ok(scoring.cycles + self.program.breeding_cycles() + PAUSE_CYCLES),
            None if !capacity.has_generations() => {
                Err("this array core makes no generations, since its chip has too little logic".into())
            }
            None => Err(format!(
                "this array core has room for the kept copies of about {} units, and this problem has {}; \
                 for generations, build it with ‹units={}›",
                capacity.units_with_copies(),
                self.plan.units(),
                self.plan.units().max(capacity.units_with_copies() + 1),
            )),
        }
    }

    fn make_generations(&mut self, host: &mut dyn Host, count: u16, annealing: Busy) -> Result<()> {
        let beside = self.generation_cycles().expect("the core was found to have generations");
        let times = u64::from(count);
        let busy =
            Busy::between(times * (annealing.expected + beside), (times + 1) * (annealing.most + 2 * beside));
        self.shows_copies = true;
        host.command(CONTROL_GENERATIONS | u32::from(count) << GENERATION_COUNT_AT, busy)
    }

    fn scoring(&self) -> Option<Scoring> {
        let program = &self.program;
        Some(Scoring {
            cycles: program.scoring_cycles(program.capacity.pages + REFETCH_CYCLES)?,
            words: program.score_planes?.rows() * BANKS * program.capacity.tiles(),
        })
    }

    fn scores(&self, host: &mut LiveHost, replicas: Range<u32>) -> Result<Option<Vec<u64>>> {
        let Some((scores, scoring)) = self.program.score_planes.zip(self.scoring()) else { return Ok(None) };
        if !self.shows_copies {
            host.command(
                CONTROL_SCORE,
                Busy::between(scoring.cycles / 2, 2 * scoring.cycles + PIPELINE_CYCLES),
            )?;
        }
        let first_address = map::SCORES.address + (u32::from(self.shows_copies) << KEPT_SCORES_AT);
        let words = BANKS * (replicas.end as usize).div_ceil(TILE_LANES);
        let address = |row: usize| first_address + ((row * BANKS) << TILE_BITS) as u32;
        let rows = (0..scores.rows()).map(|row| Page { select: None, address: address(row), count: words });
        let rows = host.0.read_pages(&rows.collect::<Vec<_>>())?;
        let score = |replica: u32| {
            let tile = replica as usize / TILE_LANES;
            let lane = replica as usize % TILE_LANES;
            let bit = |plane: usize| {
                u64::from(rows[plane / BANKS][BANKS * tile + plane % BANKS] >> lane & 1) << plane
            };
            (0..scores.planes).map(bit).sum::<u64>().wrapping_sub(scores.excess)
        };
        Ok(Some(replicas.map(score).collect()))
    }
}
