//! The latencies that add up over several of the core's blocks.

use super::instruction_decoder::InstructionDecoder;
use super::row_access::RowAccess;
use super::shape::Shape;
use super::tile::Tile;
use crate::parts::{Multiplier, OrTree};
use crate::units::ReachPipeline;

impl Shape {
    /// The cycles that an instruction waits before it is decoded, while the groups work out its reach.
    pub(super) fn decode_wait(&self) -> usize {
        ReachPipeline::LATENCY + Multiplier::latency(self.multiplier_digits()) - InstructionDecoder::LATENCY
    }

    /// The cycles from the issuer's inputs to a tile's answer.
    fn operation_latency(&self) -> usize {
        1 + self.trunk_stages() + 2 * self.relays() + Tile::LATENCY
    }

    /// The cycles from the address on the bus to the row that a group shows.
    pub(super) fn row_latency(&self) -> usize {
        let way_back = OrTree::latency(self.tiles_a_group()) + self.trunk_stages();
        RowAccess::HOST_LATENCY + self.operation_latency() + way_back
    }

    /// The cycles from the last fetch until the last state has been stored.
    pub(super) fn drain_cycles(&self) -> usize {
        self.fetch_latency() + self.decode_wait() + InstructionDecoder::LATENCY + self.operation_latency()
    }
}
