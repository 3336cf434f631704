//! What follows a seed command.

use super::random_source::RandomSource;
use super::shape::Shape;
use crate::control::{DATA_BITS, Seeder};
use lehr_model::lfsr::SEED_STEPS;
use lehr_model::shared::{COIN_RUNS, GROUP_RUNS};
use lehr_netlist::prelude::*;

/// The hash runs twice, first for the coins and then for the sizes. Each pass has 2 to this power cycles.
const PASS_BITS: usize = 8;
/// The cycle of a pass in which the hash begins. By then, no draw of an abandoned sweep is on its way.
const HASH_AT: u64 = 16;

/// Clears every row, and meanwhile takes all random sources through the seeding hash.
#[circuit]
pub struct SeedSequencer {
    pub clock: Signal<In, Clock>,
    /// The seed command.
    pub halt: Signal<In, Bit>,
    pub seed_low: Wire<In, DATA_BITS>,
    pub seed_high: Wire<In, DATA_BITS>,
    /// The run number of the first lane.
    pub run: Wire<In, DATA_BITS>,
    /// A probe has used its coins.
    pub draw_coins: Signal<In, Bit>,
    /// A crossing has used its coins.
    pub draw_for_crossing: Signal<In, Bit>,
    /// A probe has used its size.
    pub draw_size: Signal<In, Bit>,
    /// The core is scoring.
    pub scoring: Signal<In, Bit>,
    /// The core is making generations.
    pub in_generations: Signal<In, Bit>,
    /// High from the cycle after `halt`, for 512 cycles or one for each row.
    pub seeding: Signal<Out, Bit>,
    /// `seeding`, `scoring` or `in_generations`: the core is at work outside its schedule.
    pub occupied: Signal<Out, Bit>,
    /// The row to clear.
    pub row: Wire<Out>,
    /// The commands for the sources of coins, one cycle after `draw_coins`.
    pub coin_control: Wire<Out, RandomSource::CONTROL_BITS>,
    /// The commands for the sources of sizes, one cycle after `draw_size`.
    pub size_control: Wire<Out, RandomSource::CONTROL_BITS>,
    pass_at: Constant<PASS_BITS>,
    other_than_pass: Constant,
    before_hash: Constant,
    before_run: Constant,
    last_cycle: Constant,
    coin_shift: Constant,
    size_shift: Constant,
    for_sizes: Signal<Local, Bit>,
    active: Flag,
    cycle: Register<cycle_bits>,
    begin_hash: Flag,
    first_source: Register<DATA_BITS>,
    seeder: Seeder,
    /// The bits of a control that both kinds of source share.
    common: Register<{ RandomSource::CONTROL_BITS }>,
    advance_coins: Flag,
    advance_sizes: Flag,
}

impl SeedSequencer {
    fn cycle_bits(shape: &Shape) -> usize {
        shape.row_bits().max(PASS_BITS + 1)
    }

    pub fn new(shape: &Shape) -> Self {
        let cycle_bits = Self::cycle_bits(shape);
        let cycle = |cycle| Constant::new(cycle, cycle_bits);
        let last = (1 << cycle_bits) - 1;
        Self::from(SeedSequencerFields {
            cycle_bits,
            row: Wire::new(shape.row_bits()),
            other_than_pass: cycle(last - (1 << PASS_BITS)),
            before_hash: cycle(HASH_AT - 1),
            before_run: cycle(HASH_AT + u64::from(SEED_STEPS)),
            last_cycle: cycle(last),
            coin_shift: Constant::count(COIN_RUNS.ilog2() as usize),
            size_shift: Constant::count(GROUP_RUNS.ilog2() as usize),
            seeder: Seeder::default(),
        })
    }
}

impl Logic for SeedSequencer {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, active, cycle);
        clock!(self, clock, begin_hash, first_source, seeder, common, advance_coins, advance_sizes);
        if self.halt.val() {
            self.active.d.next = true;
            self.cycle.d.next = 0.into();
        } else if self.active.q.val() {
            self.active.d.next = self.cycle.q.val() != self.last_cycle.val();
            self.cycle.d.next = self.cycle.q.val() + 1;
        }
        self.seeding.next = self.active.q.val();
        self.occupied.next = self.active.q.val() || self.scoring.val() || self.in_generations.val();
        self.row.next = bits(self.cycle.q.val(), self.row.width());

        self.for_sizes.next = self.cycle.q.val().get_bit(self.pass_at.val());
        self.begin_hash.d.next = (self.cycle.q.val() & self.other_than_pass.val()) == self.before_hash.val();
        if self.for_sizes.val() {
            self.first_source.d.next = self.run.val() >> self.size_shift.val();
        } else {
            self.first_source.d.next = self.run.val() >> self.coin_shift.val();
        }
        self.seeder.restart.next = self.begin_hash.q.val();
        self.seeder.seed_low.next = self.seed_low.val();
        self.seeder.seed_high.next = self.seed_high.val();
        self.seeder.run.next = self.first_source.q.val();

        self.common.d.next = bits(self.begin_hash.q.val() && !self.for_sizes.val(), self.common.d.width())
            | (bits(self.seeder.mix.val(), self.common.d.width()) << 2)
            | (bits(self.seeder.key.val(), self.common.d.width()) << 3)
            | (bits(
                (self.cycle.q.val() & self.other_than_pass.val()) == self.before_run.val(),
                self.common.d.width(),
            ) << 4);
        self.advance_coins.d.next = self.draw_coins.val()
            || self.draw_for_crossing.val()
            || (self.seeder.stir.val() && !self.for_sizes.val());
        self.advance_sizes.d.next = self.draw_size.val() || (self.seeder.stir.val() && self.for_sizes.val());
        self.coin_control.next =
            self.common.q.val() | (bits(self.advance_coins.q.val(), self.common.d.width()) << 1);
        self.size_control.next =
            self.common.q.val() | (bits(self.advance_sizes.q.val(), self.common.d.width()) << 1);
    }
}
