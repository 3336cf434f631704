//! The runs that share their sizes.

use super::numbering::Numbering;
use super::random_source::RandomSource;
use super::shape::{Shape, TEMPERATURE_BITS};
use super::steering::Field;
use super::threshold::Threshold;
use super::tile::Tile;
use crate::parts::{Delay, OrTree, Relay};
use crate::units::ReachPipeline;
use lehr_model::array::TILE_LANES;
use lehr_model::bits_for;
use lehr_model::shared::SIZE_SLOT;
use lehr_netlist::prelude::*;

/// The flags below the total in [`Group::probe`].
const PROBE_FLAGS: usize = 5;
const TILES_A_RELAY: usize = 4;

/// Up to 256 runs: one source of sizes, and the tiles that it serves.
#[circuit(wired, keep)]
pub struct Group {
    pub clock: Signal<In, Clock>,
    /// How many groups come before it.
    pub number: Wire<In, number_bits>,
    /// Seeds and advances the source of sizes, well ahead of the other inputs.
    pub size_control: Wire<In, RandomSource::CONTROL_BITS>,
    /// A mantissa above a right shift, four cycles after `size_control`. Above them, a bit for the Metropolis rule.
    pub temperature: Wire<In, { TEMPERATURE_BITS + 1 }>,
    /// The operation's flags, from bit 0: first, halve, annealing, last, total_bit, total. One cycle after `rows`.
    pub probe: Wire<In, probe_bits>,
    pub rows: Wire<In, rows_bits>,
    pub steering: Wire<In, steering_bits>,
    /// The results of the tile that is to show them, or zero.
    pub shown: Wire<Out, TILE_LANES>,
    /// Registers for each input, in a core that is large enough to need them.
    inlet: Vec<Delay>,
    sizes: RandomSource,
    reach_pipeline: ReachPipeline,
    threshold: Threshold,
    rows_relay: Vec<Relay>,
    steering_relay: Vec<Relay>,
    threshold_relay: Vec<Relay>,
    numbering: Numbering,
    tile: Vec<Tile>,
    any_tile: OrTree,
    outlet: Delay,
}

impl Group {
    pub fn probe_bits(shape: &Shape) -> usize {
        PROBE_FLAGS + shape.capacity.sum_bits
    }

    pub fn new(shape: &Shape) -> Self {
        let tiles = shape.tiles_a_group();
        let number_bits = bits_for(shape.capacity.groups() as u64 - 1);
        let probe_bits = Self::probe_bits(shape);
        let rows_bits = shape.rows_bits();
        let steering_bits = Field::bus_bits(shape);
        let inputs = [RandomSource::CONTROL_BITS, TEMPERATURE_BITS + 1, probe_bits, rows_bits, steering_bits];
        let relays = |width| (0..shape.relays() * tiles / TILES_A_RELAY).map(|_| Relay::new(width)).collect();
        Self::from(GroupFields {
            number_bits,
            probe_bits,
            rows_bits,
            steering_bits,
            inlet: inputs.map(|width| Delay::new(width, shape.trunk_stages() + shape.relays())).into(),
            sizes: RandomSource::new(SIZE_SLOT, number_bits).named("size_source"),
            reach_pipeline: ReachPipeline::new(shape.capacity.product_shift(), shape.multiplier_digits()),
            threshold: Threshold::new(shape),
            rows_relay: relays(rows_bits),
            steering_relay: relays(steering_bits),
            threshold_relay: relays(shape.capacity.sum_bits + 2),
            numbering: Numbering::new(number_bits, tiles, shape.tile_bits()),
            tile: (0..tiles).map(|_| Tile::new(shape)).collect(),
            any_tile: OrTree::new(tiles, TILE_LANES),
            outlet: Delay::new(TILE_LANES, shape.trunk_stages()),
        })
    }
}

impl Wired for Group {
    fn wire(&mut self, wiring: &mut Wiring) {
        let clock = &self.clock;
        let inputs = [&self.size_control, &self.temperature, &self.probe, &self.rows, &self.steering];
        for (inlet, input) in self.inlet.iter_mut().zip(inputs) {
            connect!(wiring, inlet => { clock: clock, source: input });
        }
        let [size_control, temperature, probe, rows, steering] =
            std::array::from_fn(|index| &self.inlet[index].delayed);
        connect!(wiring, self.sizes => { clock: clock, control: size_control, number: &self.number });
        connect!(wiring, self.reach_pipeline => {
            clock: clock, word: &self.sizes.word, temperature: Tap::from(temperature).slice(0, TEMPERATURE_BITS),
            metropolis: Tap::from(temperature).slice(TEMPERATURE_BITS, 1),
        });
        let flag = |at| Tap::from(probe).slice(at, 1);
        connect!(wiring, self.threshold => {
            clock: clock, first: flag(0), halve: flag(1), annealing: flag(2), last: flag(3), total_bit: flag(4),
            total: Tap::from(probe).slice(PROBE_FLAGS, self.threshold.total.width()), reach: &self.reach_pipeline.reach,
            refuses_ties: &self.reach_pipeline.refuses_ties,
        });

        let threshold = &self.threshold.controls;
        let buses = [
            (&mut self.rows_relay, rows),
            (&mut self.steering_relay, steering),
            (&mut self.threshold_relay, threshold),
        ];
        for (relays, source) in buses {
            for relay in relays {
                connect!(wiring, relay => { clock: clock, source: source });
            }
        }
        wiring.drive(&mut self.numbering.whole, &self.number);
        for (index, tile) in self.tile.iter_mut().enumerate() {
            let near = |relays: &[Relay], source: &Wire<Out>| {
                Tap::from(relays.get(index / TILES_A_RELAY).map_or(source, |relay| &relay.copy))
            };
            connect!(wiring, tile => {
                clock: clock, rows: near(&self.rows_relay, rows), steering: near(&self.steering_relay, steering),
                threshold: near(&self.threshold_relay, threshold), number: &self.numbering.part[index],
            });
        }
        wiring.drive(&mut self.any_tile.clock, clock);
        wiring.drive_each(&mut self.any_tile.terms, self.tile.iter().map(|tile| &tile.shown));
        connect!(wiring, self.outlet => { clock: clock, source: &self.any_tile.total });
        wiring.drive(&mut self.shown, &self.outlet.delayed);
    }
}
