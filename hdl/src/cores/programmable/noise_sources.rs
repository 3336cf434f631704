//! The sources of sizes and of coins.

use super::shape::Shape;
use crate::control::{DATA_BITS, Seeder};
use crate::parts::{Lfsr, Unused};
use lehr_model::shared::{COIN_RUNS, COIN_SLOT, GROUP_RUNS, SIZE_SLOT, TAPS};
use lehr_netlist::prelude::*;

const WORD_BITS: usize = TAPS.word_bits as usize;

/// One source of sizes for all replicas, and a coin for each from the sources of their block of runs.
#[circuit]
pub struct NoiseSources {
    pub clock: Signal<In, Clock>,
    /// Seeds the sources. No draw may follow within 161 cycles.
    pub restart: Signal<In, Bit>,
    pub seed_low: Wire<In, DATA_BITS>,
    pub seed_high: Wire<In, DATA_BITS>,
    /// The run of replica 0.
    pub run: Wire<In, DATA_BITS>,
    /// Uses `size_word` up.
    pub draw_size: Signal<In, Bit>,
    /// Asks for coins.
    pub draw_coins: Signal<In, Bit>,
    /// The sources are being seeded.
    pub stirring: Signal<Out, Bit>,
    /// The random word for the next size.
    pub size_word: Wire<Out, WORD_BITS>,
    /// A coin for each replica, one cycle after `draw_coins`.
    pub coins: Wire<Out, replicas>,
    group_shift: Constant,
    coin_shift: Constant,
    word_bits: Constant<WORD_BITS>,
    block_runs: Constant<block_runs>,
    /// Clears the bit of a source's number that tells the sources of a block apart.
    block_mask: Constant,
    /// That bit of each source, the last first.
    place_in_block: Vec<Constant>,
    word: Wire<Local, WORD_BITS>,
    block: Wire<Local, { 2 * block_runs }>,
    rotated: Wire<Local, { 2 * block_runs }>,
    unused: Unused<{ 2 * block_runs }>,
    sizes: SeededSource,
    coin_source: Vec<SeededSource>,
    first_lane: Register<lane_bits>,
    drawn: Register<replicas>,
}

impl NoiseSources {
    pub fn new(shape: &Shape) -> Self {
        let block_runs = shape.capacity.block_runs();
        let sources = (block_runs / WORD_BITS) as u64;
        Self::from(NoiseSourcesFields {
            replicas: shape.capacity.replicas,
            block_runs,
            lane_bits: block_runs.ilog2() as usize,
            group_shift: Constant::count(GROUP_RUNS.ilog2() as usize),
            coin_shift: Constant::count(COIN_RUNS.ilog2() as usize),
            block_mask: Constant::new((1 << DATA_BITS) - sources, DATA_BITS),
            place_in_block: (0..sources).rev().map(|place| Constant::new(place, DATA_BITS)).collect(),
            sizes: SeededSource::new(SIZE_SLOT).named("size_source"),
            coin_source: (0..sources).map(|_| SeededSource::new(COIN_SLOT).named("coin_source")).collect(),
        })
    }
}

impl Logic for NoiseSources {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, first_lane);
        clock!(self, clock, sizes, drawn);
        self.sizes.restart.next = self.restart.val();
        self.sizes.seed_low.next = self.seed_low.val();
        self.sizes.seed_high.next = self.seed_high.val();
        self.sizes.number.next = self.run.val() >> self.group_shift.val();
        self.sizes.draw.next = self.draw_size.val();
        self.size_word.next = self.sizes.word.val();
        self.stirring.next = self.sizes.stirring.val();

        self.block.next = 0.into();
        for i in 0..self.coin_source.len() {
            self.coin_source[i].clock.next = self.clock.val();
            self.coin_source[i].restart.next = self.restart.val();
            self.coin_source[i].seed_low.next = self.seed_low.val();
            self.coin_source[i].seed_high.next = self.seed_high.val();
            self.coin_source[i].number.next = ((self.run.val() >> self.coin_shift.val())
                & self.block_mask.val())
                | self.place_in_block[i].val();
            self.coin_source[i].draw.next = self.draw_coins.val();
            self.stirring.next = self.stirring.val() || self.coin_source[i].stirring.val();
            self.block.next = self.block.val() << self.word_bits.val();
            self.word.next = self.coin_source[i].word.val();
            self.block.next = self.block.val() | bits(self.word.val(), self.block.width());
        }
        if self.restart.val() {
            self.first_lane.d.next = bits(self.run.val(), self.first_lane.d.width());
        }
        self.rotated.next =
            (self.block.val() | (self.block.val() << self.block_runs.val())) >> self.first_lane.q.val();
        self.drawn.d.next = bits(self.rotated.val(), self.coins.width());
        self.unused.bits.next = self.rotated.val();
        self.coins.next = self.drawn.q.val();
    }
}

/// An LFSR with the hash that seeds it.
#[circuit]
struct SeededSource {
    pub clock: Signal<In, Clock>,
    /// Begins the hash.
    pub restart: Signal<In, Bit>,
    pub seed_low: Wire<In, DATA_BITS>,
    pub seed_high: Wire<In, DATA_BITS>,
    /// How many sources of its kind come before it.
    pub number: Wire<In, DATA_BITS>,
    /// Uses `word` up.
    pub draw: Signal<In, Bit>,
    /// The hash is at work.
    pub stirring: Signal<Out, Bit>,
    /// The next random word.
    pub word: Wire<Out, WORD_BITS>,
    origin: Constant,
    seeder: Seeder,
    lfsr: Lfsr,
}

impl SeededSource {
    fn new(slot: usize) -> Self {
        Self::from(SeededSourceFields {
            origin: Constant::new(TAPS.origin(slot), TAPS.state_bits() as usize),
            seeder: Seeder::default(),
            lfsr: Lfsr::new(TAPS),
        })
    }
}

impl Logic for SeededSource {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, seeder, lfsr);
        self.seeder.restart.next = self.restart.val();
        self.seeder.seed_low.next = self.seed_low.val();
        self.seeder.seed_high.next = self.seed_high.val();
        self.seeder.run.next = self.number.val();
        self.lfsr.restart.next = self.restart.val();
        self.lfsr.origin.next = self.origin.val();
        self.lfsr.advance.next = self.draw.val() || self.seeder.stir.val();
        self.lfsr.mix.next = self.seeder.mix.val();
        self.lfsr.key.next = self.seeder.key.val();
        self.stirring.next = self.seeder.stir.val();
        self.word.next = self.lfsr.word.val();
    }
}
