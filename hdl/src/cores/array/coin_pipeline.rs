//! The coins of a tile's lanes, and the states that take their place.

use super::steering::{COIN_SOURCE_BITS, DISTANCE_BITS};
use lehr_model::array::{BANK_BITS, BANKS, TILE_LANES};
use lehr_model::generations::{DISTANCES, ISLAND_RUNS};
use lehr_netlist::prelude::*;

const _: () = assert!(ISLAND_RUNS as usize == TILE_LANES && DISTANCES.len() == 1 << DISTANCE_BITS);

/// Chooses each lane's coin, and holds it until the lane decides. Every word has a bit for each lane.
///
/// An operation may *capture* the states that it reads, which are then the coins of the next operation. That gives
/// the Metropolis rule and scoring a unit's own state. A lane can also be made to store its coin, so states are
/// crossed and kept on their way through here. Stages are counted from the cycle in which the banks are addressed.
#[circuit]
pub struct CoinPipeline {
    pub clock: Signal<In, Clock>,
    /// Stage 1: random bits. A crossing takes them at stage 4.
    pub random: Wire<In, TILE_LANES>,
    /// Stage 1: the operation takes new coins, and not those of the one before.
    pub change: Signal<In, Bit>,
    /// Stage 1: the new coins are 0 random, 1 the saved word, 2 captured by the operation before, 3 all ones.
    pub source: Wire<In, COIN_SOURCE_BITS>,
    /// Stage 2: the states that each bank read.
    pub states: [Wire<In, TILE_LANES>; BANKS],
    /// Stage 2: the bank to capture.
    pub bank: Wire<In, BANK_BITS>,
    /// Stage 3: saves the captured states, or with `crossing` the lanes in which they differ from their partners.
    pub save: Signal<In, Bit>,
    /// Stages 3 and 4: crosses the captured states with their partners, flipped where the saved word is set.
    pub crossing: Signal<In, Bit>,
    /// Stage 3: where the saved word is set, the states that were captured before stay in place of these.
    pub keep: Signal<In, Bit>,
    /// Which of the four distances a lane's partner is at.
    pub distance: Wire<In, DISTANCE_BITS>,
    /// Stage 2: the coins.
    pub coins: Wire<Out, TILE_LANES>,
    /// Stage 5: the coins again.
    pub late_coins: Wire<Out, TILE_LANES>,
    all_ones: Constant<{ u32::MAX }, TILE_LANES>,
    bank_number: Vec<Constant>,
    distance_number: Vec<Constant>,
    places_on: Vec<Constant>,
    places_back: Vec<Constant>,
    captured: Wire<Local, TILE_LANES>,
    partners: Wire<Local, TILE_LANES>,
    chosen: Register<TILE_LANES>,
    saved: Register<TILE_LANES>,
    flipped_partners: Register<TILE_LANES>,
    kept: Register<TILE_LANES>,
    crossed: Register<TILE_LANES>,
    late: Register<TILE_LANES>,
}

impl Default for CoinPipeline {
    fn default() -> Self {
        let numbers = |bits: usize| (0..1 << bits).map(|number| Constant::new(number, bits)).collect();
        Self::from(CoinPipelineFields {
            bank_number: numbers(BANK_BITS),
            distance_number: numbers(DISTANCE_BITS),
            places_on: DISTANCES.map(|places| Constant::count(places as usize)).into(),
            places_back: DISTANCES.map(|places| Constant::count(TILE_LANES - places as usize)).into(),
        })
    }
}

impl Logic for CoinPipeline {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, chosen, saved);
        clock!(self, clock, flipped_partners, kept, crossed, late);
        self.captured.next = self.states[0].val();
        for i in 1..self.states.len() {
            if self.bank.val() == self.bank_number[i].val() {
                self.captured.next = self.states[i].val();
            }
        }
        if self.change.val() {
            if self.source.val() == 0 {
                self.chosen.d.next = self.random.val();
            } else if self.source.val() == 1 {
                self.chosen.d.next = self.saved.q.val();
            } else if self.source.val() == 2 {
                self.chosen.d.next = self.captured.val();
            } else {
                self.chosen.d.next = self.all_ones.val();
            }
        }
        self.coins.next = self.chosen.q.val();

        self.partners.next = (self.chosen.q.val() >> self.places_on[0].val())
            | (self.chosen.q.val() << self.places_back[0].val());
        for i in 1..self.places_on.len() {
            if self.distance.val() == self.distance_number[i].val() {
                self.partners.next = (self.chosen.q.val() >> self.places_on[i].val())
                    | (self.chosen.q.val() << self.places_back[i].val());
            }
        }
        if self.save.val() {
            self.saved.d.next = self.chosen.q.val() ^ (self.partners.val() * self.crossing.val());
        }
        self.flipped_partners.d.next = self.partners.val() ^ self.saved.q.val();

        self.kept.d.next = self.chosen.q.val();
        if self.keep.val() {
            self.kept.d.next =
                (self.saved.q.val() & self.kept.q.val()) | (!self.saved.q.val() & self.chosen.q.val());
        }
        // Where parent and partner differ, the random bit has the casting vote.
        self.crossed.d.next = self.kept.q.val();
        if self.crossing.val() {
            self.crossed.d.next = (self.kept.q.val() & self.flipped_partners.q.val())
                | (self.random.val() & (self.kept.q.val() | self.flipped_partners.q.val()));
        }
        self.late.d.next = self.crossed.q.val();
        self.late_coins.next = self.late.q.val();
    }
}
