//! The signals that steer a tile, side by side on one bus.

use super::random_source::RandomSource;
use super::shape::Shape;
use crate::parts::Delay;
use lehr_model::array::BANKS;
use lehr_netlist::prelude::*;

/// The two bits that choose a lane's coin. With the higher one set, the lower one is the coin.
pub(super) const COIN_BITS: usize = 2;

/// A part of the bus, lowest first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    Source,
    Coin,
    Negative,
    Live,
    Capture,
    Emit,
    Show,
    Tile,
    Store,
    StoreRow,
}

impl Field {
    pub const ALL: [Self; 10] = {
        use Field::*;
        [Source, Coin, Negative, Live, Capture, Emit, Show, Tile, Store, StoreRow]
    };

    /// The field's width, and the cycle in which a tile needs it, counted from the one in which the banks are
    /// addressed.
    fn width_and_stage(self, shape: &Shape) -> (usize, usize) {
        match self {
            Self::Source => (RandomSource::CONTROL_BITS, 0),
            Self::Coin => (COIN_BITS, 1),
            Self::Negative | Self::Live => (BANKS, 2),
            Self::Capture => (1, 4),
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
        let bypasses = matches!(self, Self::Capture | Self::Show | Self::Tile);
        Delay::new(width, stage + usize::from(bypasses))
    }

    /// The field's lowest bit on the bus.
    pub fn offset(self, shape: &Shape) -> usize {
        Self::ALL
            .into_iter()
            .take_while(|&field| field != self)
            .map(|field| field.width_and_stage(shape).0)
            .sum()
    }

    pub fn of(self, bus: impl Into<Tap>, shape: &Shape) -> Tap {
        bus.into().slice(self.offset(shape), self.width_and_stage(shape).0)
    }

    pub fn bus_bits(shape: &Shape) -> usize {
        Self::ALL.into_iter().map(|field| field.width_and_stage(shape).0).sum()
    }
}
