//! Four banks of states, and the lanes that share their words.

use super::coin_pipeline::CoinPipeline;
use super::lane::Lane;
use super::numbering::Numbering;
use super::random_source::RandomSource;
use super::shape::Shape;
use super::steering::Field;
use crate::parts::Relay;
use lehr_model::array::{BANKS, TILE_LANES};
use lehr_model::shared::{COIN_RUNS, COIN_SLOT};
use lehr_netlist::prelude::*;

const COIN_LANES: usize = COIN_RUNS as usize;
/// `load` reaches every bit of every sum, so each few lanes have a copy of their own.
const LANES_A_LOAD: usize = 8;

/// Thirty-two runs. It registers all that steers it, and is synthesised once however often it is repeated.
#[circuit(wired, keep)]
pub struct Tile {
    pub clock: Signal<In, Clock>,
    /// How many tiles come before it.
    pub number: Wire<In>,
    /// The row that each bank reads.
    pub rows: Wire<In, rows_bits>,
    /// The controls of the coins, the lanes and the writes, each in the cycle of its own stage.
    pub steering: Wire<In, steering_bits>,
    /// The lanes' `start`, with `inject` and `load` above it, four cycles after `rows`.
    pub threshold: Wire<In, { sum_bits + 2 }>,
    /// The lanes' results, eight cycles after `rows`, if this tile is to show them; else zero.
    pub shown: Wire<Out, TILE_LANES>,
    held_rows: Register<rows_bits>,
    held_steering: Register<steering_bits>,
    held_threshold: Register<{ sum_bits + 1 }>,
    load: [Relay<1>; TILE_LANES / LANES_A_LOAD],
    bank: Vec<Ram>,
    fetched: [Register<TILE_LANES>; BANKS],
    numbering: Numbering,
    coins: Vec<RandomSource>,
    coin_pipeline: CoinPipeline,
    lane: [Lane<sum_bits>; TILE_LANES],
    results: Wire<Local, TILE_LANES>,
    outlet: Outlet,
    _shape: Shape,
}

impl Tile {
    pub const LATENCY: usize = 8;

    pub fn new(shape: &Shape) -> Self {
        let steering_bits = Field::bus_bits(shape);
        let coins = || RandomSource::new(COIN_SLOT, shape.tile_bits() + 1).named("coin_source");
        Self::from(TileFields {
            rows_bits: shape.rows_bits(),
            steering_bits,
            sum_bits: shape.capacity.sum_bits,
            number: Wire::new(shape.tile_bits()),
            bank: (0..BANKS).map(|_| Ram::uncontested(shape.row_bits(), TILE_LANES)).collect(),
            numbering: Numbering::new(shape.tile_bits(), TILE_LANES / COIN_LANES, shape.tile_bits() + 1),
            coins: (0..TILE_LANES / COIN_LANES).map(|_| coins()).collect(),
            coin_pipeline: CoinPipeline::default(),
            outlet: Outlet::new(shape.tile_bits()),
            _shape: *shape,
        })
    }
}

impl Wired for Tile {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        let shape = &self._shape;
        let row_bits = shape.row_bits();
        let sum_bits = shape.capacity.sum_bits;
        let part = |source: &Wire<Out>, offset, width| Tap::from(source).slice(offset, width);
        let threshold = Tap::from(&self.threshold);
        connect!(wiring, self.held_rows => { clock: clock, d: &self.rows });
        connect!(wiring, self.held_steering => { clock: clock, d: &self.steering });
        connect!(wiring, self.held_threshold => { clock: clock, d: threshold.clone().slice(0, sum_bits + 1) });
        for load in &mut self.load {
            connect!(wiring, load => { clock: clock, source: threshold.clone().slice(sum_bits + 1, 1) });
        }
        let field = |field: Field| field.of(&self.held_steering.q, shape);

        wiring.drive(&mut self.numbering.whole, &self.number);
        for (coins, number) in self.coins.iter_mut().zip(&self.numbering.part) {
            connect!(wiring, coins => { clock: clock, control: field(Field::Random), number: number });
        }
        let pipeline = &mut self.coin_pipeline;
        connect!(wiring, pipeline => {
            clock: clock, change: field(Field::CoinChange), source: field(Field::CoinSource),
            bank: field(Field::CapturedBank), save: field(Field::Save),
            crossing: field(Field::Cross), keep: field(Field::Keep), distance: field(Field::Distance),
        });
        wiring.pack(&mut pipeline.random, self.coins.iter().map(|coins| Tap::from(&coins.word)));
        wiring.drive_each(&mut pipeline.states, self.fetched.iter().map(|fetched| &fetched.q));
        for (index, lane) in self.lane.iter_mut().enumerate() {
            connect!(wiring, lane => {
                clock: clock, coin: part(&pipeline.coins, index, 1), late_coin: part(&pipeline.late_coins, index, 1),
                negative: field(Field::Negative), live: field(Field::Live),
                emit: field(Field::Emit), load: &self.load[index / LANES_A_LOAD].copy,
                start: part(&self.held_threshold.q, 0, sum_bits), inject: part(&self.held_threshold.q, sum_bits, 1),
            });
            wiring.pack(&mut lane.neighbours, self.fetched.iter().map(|fetched| part(&fetched.q, index, 1)));
        }
        wiring.pack(&mut self.results, self.lane.iter().map(|lane| Tap::from(&lane.result)));
        connect!(wiring, self.outlet => {
            clock: clock, number: &self.number, show: field(Field::Show), tile: field(Field::Tile),
            results: &self.results,
        });
        for (index, (bank, fetched)) in self.bank.iter_mut().zip(&mut self.fetched).enumerate() {
            connect!(wiring, bank => {
                clock: clock, address: part(&self.held_rows.q, index * row_bits, row_bits),
                write: part(&self.held_steering.q, Field::Store.offset(shape) + index, 1), write_address: field(Field::StoreRow),
                write_data: &self.results,
            });
            connect!(wiring, fetched => { clock: clock, d: &bank.data });
        }
        wiring.drive(&mut self.shown, &self.outlet.shown);
    }
}

/// Shows the results of one tile, so that the OR of all tiles is that one's.
#[circuit(inline, new(tile_bits))]
struct Outlet {
    pub clock: Signal<In, Clock>,
    pub number: Wire<In, tile_bits>,
    pub show: Signal<In, Bit>,
    pub tile: Wire<In, tile_bits>,
    /// One cycle after `show` and `tile`.
    pub results: Wire<In, TILE_LANES>,
    pub shown: Wire<Out, TILE_LANES>,
    selected: Flag,
    held: Register<TILE_LANES>,
}

impl Logic for Outlet {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, selected, held);
        self.selected.d.next = self.show.val() && (self.tile.val() == self.number.val());
        self.held.d.next = self.results.val() * self.selected.q.val();
        self.shown.next = self.held.q.val();
    }
}
