//! The signals that steer a tile, side by side on one bus.

use super::random_source::RandomSource;
use super::shape::Shape;
use crate::parts::Delay;
use lehr_model::array::{BANK_BITS, BANKS};
use lehr_netlist::prelude::*;

/// The bits that choose where the lanes' coins come from.
pub(super) const COIN_SOURCE_BITS: usize = 2;
/// The bits that choose the distance of a lane's partner.
pub(super) const DISTANCE_BITS: usize = 2;

/// A part of the bus, lowest first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Random,
    CoinChange,
    CoinSource,
    Negative,
    Live,
    CapturedBank,
    Save,
    Emit,
    Show,
    Tile,
    Store,
    StoreRow,
    Cross,
    Keep,
    Distance,
}

impl Field {
    /// The fields of a core's bus.
    pub fn all(shape: &Shape) -> impl Iterator<Item = Self> + use<> {
        use Field::*;
        let for_generations = shape.capacity.has_generations().then_some([Cross, Keep, Distance]);
        [
            Random,
            CoinChange,
            CoinSource,
            Negative,
            Live,
            CapturedBank,
            Save,
            Emit,
            Show,
            Tile,
            Store,
            StoreRow,
        ]
        .into_iter()
        .chain(for_generations.into_iter().flatten())
    }

    /// The field's width, and the cycle in which a tile needs it, counted from the one in which the banks are
    /// addressed.
    fn width_and_stage(self, shape: &Shape) -> (usize, usize) {
        match self {
            Self::Random => (RandomSource::CONTROL_BITS, 0),
            Self::Distance => (DISTANCE_BITS, 0),
            Self::CoinChange => (1, 1),
            Self::CoinSource => (COIN_SOURCE_BITS, 1),
            Self::Negative | Self::Live => (BANKS, 2),
            Self::CapturedBank => (BANK_BITS, 2),
            Self::Save | Self::Cross | Self::Keep => (1, 3),
            Self::Emit | Self::Show => (1, 5),
            Self::Tile => (shape.tile_bits(), 5),
            Self::Store => (BANKS, 6),
            Self::StoreRow => (shape.row_bits(), 6),
        }
    }

    /// Holds a field of an operation back until its stage, once for all tiles.
    pub fn delay(self, shape: &Shape) -> Delay {
        let (width, stage) = self.width_and_stage(shape);
        // These belong to accesses alone, and do not spend a cycle in the issuer.
        let bypasses = matches!(self, Self::Save | Self::Cross | Self::Keep | Self::Show | Self::Tile);
        Delay::new(width, stage + usize::from(bypasses))
    }

    /// The field's lowest bit on the bus.
    pub fn offset(self, shape: &Shape) -> usize {
        Self::all(shape).take_while(|&field| field != self).map(|field| field.width_and_stage(shape).0).sum()
    }

    /// The field's bits of a bus, or zeros in a core that lacks it.
    pub fn of(self, bus: impl Into<Tap>, shape: &Shape) -> Tap {
        let width = self.width_and_stage(shape).0;
        match Self::all(shape).any(|field| field == self) {
            true => bus.into().slice(self.offset(shape), width),
            false => Tap::from(0),
        }
    }

    pub fn bus_bits(shape: &Shape) -> usize {
        Self::all(shape).map(|field| field.width_and_stage(shape).0).sum()
    }
}
