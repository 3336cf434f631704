//! The widths and stages that follow from a core's sizes.

use crate::parts::PagedRam;
use crate::units::ReachPipeline;
use lehr_model::array::registers::OWN_COINS_AT;
use lehr_model::array::{BANK_BITS, BANKS, Capacity, TILE_LANES};
use lehr_model::bits_for;

pub(super) const TEMPERATURE_BITS: usize = ReachPipeline::TEMPERATURE_BITS;
/// The width of a word of STEP_TEMPERATURE, whose top bit says that units take their own states for coins.
pub const STEP_BITS: usize = TEMPERATURE_BITS + 1;
const _: () = assert!(TEMPERATURE_BITS == OWN_COINS_AT);
pub(super) const ENDS_BITS: usize = 2;
pub(super) const PLANE_BITS: usize = 6;
/// The most tiles that lie near enough to the controller to need no relays.
const MOST_NEAR_TILES: usize = 2;

/// The parameters from which the circuit is made.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub capacity: Capacity,
    /// The chip multiplies 16 by 16 bits in one cycle.
    pub hard_multiplier: bool,
    /// The two largest delays lie in block RAM, on a chip that has some to spare and too few flip-flops.
    pub delays_in_ram: bool,
}

impl Shape {
    pub(super) fn row_bits(&self) -> usize {
        self.capacity.row_bits()
    }

    /// The width of a state's address: the row in the high bits, the bank in the low two.
    pub(super) fn address_bits(&self) -> usize {
        self.row_bits() + BANK_BITS
    }

    pub(super) fn slot_bits(&self) -> usize {
        self.row_bits() + 1
    }

    pub(super) fn rows_bits(&self) -> usize {
        BANKS * self.row_bits()
    }

    pub(super) fn counter_bits(&self) -> usize {
        bits_for(self.capacity.instructions as u64 - 1)
    }

    pub(super) fn tile_bits(&self) -> usize {
        bits_for(self.capacity.tiles() as u64 - 1)
    }

    pub(super) fn reach_bits(&self) -> usize {
        ReachPipeline::reach_bits(self.capacity.product_shift())
    }

    pub(super) fn tiles_a_group(&self) -> usize {
        self.capacity.group_lanes() / TILE_LANES
    }

    pub(super) fn multiplier_digits(&self) -> usize {
        if self.hard_multiplier { 1 } else { ReachPipeline::SIZE_BITS / 2 }
    }

    /// The registers at the way into a group, and again between there and its tiles: one or none.
    pub(super) fn relays(&self) -> usize {
        usize::from(self.capacity.tiles() > MOST_NEAR_TILES)
    }

    /// The further registers on the way to a group, and again on the way back: one if groups are spread over the chip.
    pub(super) fn trunk_stages(&self) -> usize {
        usize::from(self.capacity.groups() > 1)
    }

    pub(super) fn fetch_latency(&self) -> usize {
        PagedRam::latency(self.capacity.pages)
    }
}
