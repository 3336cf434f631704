//! A plan as the words that a programmable core holds, and the time that the core takes over it.

use super::capacity::{Capacity, CapacityError};
use super::entries::{bias, entries};
use super::registers as map;
use crate::lfsr::{RUN_STEPS, SEED_STEPS, STIR_STEPS};
use crate::plan::{Plan, UnitKind};
use crate::recipe::Recipe;
use crate::registers::Packing;

/// No row is quicker, since the next one has to be fetched.
const SHORTEST_ROW: u64 = 3;
/// The cycles from the last turn of one row until the lanes can hand over the next.
const HANDOVER_CYCLES: u64 = 2;
/// The cycles from the end of one sweep to the start of the next.
const REST_CYCLES: u64 = 2;

/// Units become rows in the order of their probes.
#[derive(Clone, Debug)]
pub struct Image<'a> {
    pub plan: &'a Plan,
    pub capacity: Capacity,
    row_of: Vec<u32>,
    turns: usize,
}

impl<'a> Image<'a> {
    /// The image of a plan, with as many replicas as the core has room for.
    pub fn new(plan: &'a Plan, capacity: Capacity) -> Result<Self, CapacityError> {
        let turns = capacity.turns(plan)?;
        let mut row_of = vec![0; plan.units()];
        (0..).zip(plan.probe_order()).for_each(|(row, unit)| row_of[unit] = row);
        Ok(Self { plan, capacity, row_of, turns })
    }

    /// Drops the turns that so many runs would leave idle, since each costs time.
    pub fn trim_to(&mut self, runs: usize) {
        self.turns = self.turns.min(runs.div_ceil(self.capacity.banks).max(1));
    }

    pub fn replicas(&self) -> u32 {
        (self.turns * self.capacity.banks) as u32
    }

    /// The bank of a replica, and its turn there.
    pub fn place(&self, replica: u32) -> (u32, usize) {
        let banks = self.capacity.banks as u32;
        (replica % banks, (replica / banks) as usize)
    }

    fn planes(&self) -> usize {
        Packing::states(self.plan).value_bits
    }

    /// The cycles of one turn.
    fn ticks(&self) -> u32 {
        self.plan.draws_per_probe().max(self.planes() as u32)
    }

    /// A word for each of [`map::SETTINGS`].
    pub fn settings(&self) -> Vec<u32> {
        let plan = self.plan;
        let rule = match plan.options.unit {
            UnitKind::Hopfield => map::RULE_HOPFIELD,
            UnitKind::Ensemble(_) => 0,
            UnitKind::HopfieldTank => map::RULE_TANK,
        };
        let counts = [
            self.planes() as u32,
            plan.draws_per_probe(),
            self.ticks(),
            plan.slots() as u32,
            self.turns as u32,
        ];
        [plan.top_level(), rule].into_iter().chain(counts.map(|count| count - 1)).collect()
    }

    pub fn rows(&self, recipe: &Recipe) -> Vec<u32> {
        let clamped = recipe.clamped(self.plan.units());
        let colours = self.plan.colours.iter();
        let ends = colours.flat_map(|units| (1..=units.len()).map(|count| count == units.len()));
        let row = |(unit, ends_colour): (usize, bool)| {
            let ends_sweep = self.row_of[unit] as usize + 1 == self.plan.units();
            self.entries(unit).count() as u32
                | u32::from(ends_colour) << map::ROW_ENDS_COLOUR_AT
                | u32::from(ends_sweep) << map::ROW_ENDS_SWEEP_AT
                | u32::from(clamped[unit]) << map::ROW_CLAMPED_AT
                | self.plan.slot_of[unit] << map::ROW_SLOT_AT
        };
        self.plan.probe_order().zip(ends).map(row).collect()
    }

    pub fn biases(&self) -> Vec<u32> {
        self.plan.probe_order().map(|unit| bias(self.plan, unit) as u32).collect()
    }

    pub fn links(&self) -> Vec<u32> {
        self.plan.probe_order().flat_map(|unit| self.entries(unit)).collect()
    }

    fn entries(&self, unit: usize) -> impl Iterator<Item = u32> {
        self.plan.network.links(unit).flat_map(|(neighbour, weight)| entries(self.row_of[neighbour], weight))
    }

    /// The words of LEVELS in which every turn has these levels.
    pub fn pack(&self, levels: &[u32]) -> Vec<u32> {
        let lanes = |turn: usize, unit: usize| self.reversed(levels[unit]) << (turn * self.planes());
        self.plan.probe_order().map(|unit| (0..self.turns).map(|turn| lanes(turn, unit)).sum()).collect()
    }

    /// The level of each unit in one turn, given the words of LEVELS.
    pub fn unpack(&self, words: &[u32], turn: usize) -> Vec<u32> {
        self.row_of.iter().map(|&row| self.reversed(words[row as usize] >> (turn * self.planes()))).collect()
    }

    /// Between a level and its lanes, in which the highest bit comes first.
    fn reversed(&self, bits: u32) -> u32 {
        bits.reverse_bits() >> (32 - self.planes())
    }

    /// The cycles of a sweep, on a core whose LATENCY register reads `latency`.
    pub fn sweep_cycles(&self, latency: u32) -> u64 {
        let ticks = u64::from(self.ticks());
        let turns = self.turns as u64;
        let last_probe = 2 * self.planes() as u64 + u64::from(self.plan.draws_per_probe() + latency);
        let colour = |units: &Vec<u32>| {
            let row = |(place, &unit): (usize, &u32)| {
                let probing = if place == 0 { SHORTEST_ROW } else { turns * ticks + HANDOVER_CYCLES };
                probing.max(self.entries(unit as usize).count() as u64 + 1)
            };
            units.iter().enumerate().map(row).sum::<u64>() + (turns - 1) * ticks + last_probe
        };
        self.plan.colours.iter().filter(|units| !units.is_empty()).map(colour).sum::<u64>() + REST_CYCLES
    }

    /// A bank seeds its sources one after another, and clears its levels meanwhile.
    pub fn seeding_cycles(&self) -> u64 {
        let source = self.plan.taps.words + SEED_STEPS + RUN_STEPS + STIR_STEPS + 2;
        ((self.turns * self.plan.slots()) as u64 * u64::from(source)).max(self.capacity.units as u64)
    }
}
