//! Steers the temperature, so that a wanted share of the uphill moves is kept.

use crate::random::Random;

/// Beyond these, in steps of a gap, a change of temperature changes nothing.
const COLDEST: f64 = 1e-6;
const HOTTEST: f64 = 1e40;
/// The least and the most by which one kept move cools, as a share of the temperature.
const GAINS: [f64; 2] = [0.002, 0.3];

/// How warm a sweep is.
#[derive(Clone, Copy)]
pub enum Heat {
    /// This share of the uphill moves is to be kept.
    Share(f64),
    /// A temperature, in steps of a gap.
    Temperature(f64),
}

pub struct Thermostat {
    /// In steps of a gap.
    pub temperature: f64,
    /// Of the whole run.
    moves: f64,
    /// What the temperature is multiplied by after an uphill move that is refused, and after one that is kept.
    factors: [f64; 2],
}

impl Thermostat {
    pub fn new(temperature: f64, moves: f64) -> Self {
        Self { temperature, moves, factors: [1.0; 2] }
    }

    pub fn set(&mut self, heat: Heat) {
        match heat {
            Heat::Share(share) => self.steer_to(share),
            Heat::Temperature(temperature) => self.hold_at(temperature),
        }
    }

    /// The two factors cancel when `share` of the uphill moves are kept.
    fn steer_to(&mut self, share: f64) {
        self.temperature = self.temperature.clamp(COLDEST, HOTTEST);
        // The fewer moves are kept, the more each one has to count.
        let gain = (2.0 / (self.moves * share).sqrt()).clamp(GAINS[0], GAINS[1]);
        self.factors = [1.0 + gain * share, 1.0 - gain * (1.0 - share)];
    }

    fn hold_at(&mut self, temperature: f64) {
        self.temperature = temperature.min(HOTTEST);
        self.factors = [1.0; 2];
    }

    /// Metropolis's rule, for a move that raises the energy by so many steps of a gap.
    #[inline]
    pub fn keeps(&mut self, rise: f64, random: &mut Random) -> bool {
        if rise <= 0.0 {
            // If every level move were kept, a sweep would undo the last one's.
            return rise < 0.0 || random.below(4) > 0;
        }
        let kept = rise <= self.temperature * random.exponential();
        self.note_uphill(kept);
        kept
    }

    #[inline]
    pub fn note_uphill(&mut self, kept: bool) {
        self.temperature *= self.factors[usize::from(kept)];
    }
}
