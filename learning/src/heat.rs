//! Temperatures in fixed point, the exponential table, and the paper's cooling.

use crate::lesson::TICKS;
use std::sync::LazyLock;

/// The width of a temperature.
pub const HEAT_BITS: usize = 24;
/// The bits of a temperature, and of an entry of the table, that lie below the point.
const FRACTION_BITS: u32 = 8;
/// The width of the random word that chooses an entry of the table.
pub const TABLE_BITS: usize = 12;
/// Takes the product of a temperature and an entry to ticks.
pub const SLACK_SHIFT: u32 = 2 * FRACTION_BITS - TICKS.ilog2();
const MOST_STEPS: usize = 1_000_000;

/// The quantiles of the exponential distribution: entry `u` is `-ln((u + 1/2) / 4096)`.
///
/// A rise in energy is at most T times a random entry with a chance of `exp(-rise / T)`. That is the
/// Metropolis rule, in a form in which nothing has to be computed once the rise is known.
pub static EXPONENTIAL: LazyLock<[u16; 1 << TABLE_BITS]> = LazyLock::new(|| {
    let quantile = |entry: usize| -libm::log((entry as f64 + 0.5) / f64::from(1 << TABLE_BITS));
    std::array::from_fn(|entry| libm::scalbn(quantile(entry), FRACTION_BITS as i32).round() as u16)
});

/// A temperature as hardware holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heat(pub u32);

impl Heat {
    pub const ZERO: Self = Self(0);
    /// Draws every value afresh and accepts it. This is the random start, and counts no presentations.
    pub const SCATTER: Self = Self(1 << HEAT_BITS);
    pub const HOTTEST: f64 = ((1 << (HEAT_BITS as u32 - FRACTION_BITS)) - 1) as f64;

    /// The nearest to a temperature of up to [`Self::HOTTEST`].
    pub fn of(temperature: f64) -> Self {
        Self(libm::scalbn(temperature, FRACTION_BITS as i32).round() as u32)
    }

    pub fn temperature(self) -> f64 {
        libm::scalbn(self.0.into(), -(FRACTION_BITS as i32))
    }
}

/// So many sweeps at one temperature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub heat: Heat,
    pub sweeps: u32,
}

impl Step {
    pub const SCATTER: Self = Self { heat: Heat::SCATTER, sweeps: 1 };
}

pub fn sweeps(steps: &[Step]) -> u64 {
    steps.iter().map(|step| u64::from(step.sweeps)).sum()
}

/// `T -> factor * T` after every so many sweeps, for as long as T is not below `cold`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cooling {
    pub hot: f64,
    pub cold: f64,
    pub factor: f64,
    pub sweeps_per_step: u32,
}

impl Cooling {
    pub fn check(&self) -> Result<(), String> {
        let Self { hot, cold, factor, .. } = *self;
        if let Some(bad) = [hot, cold].into_iter().find(|temp| !(0.0..=Heat::HOTTEST).contains(temp)) {
            Err(format!("a temperature is 0 to {}, not {bad}", Heat::HOTTEST))
        } else if hot < cold {
            Err(format!("cooling goes from hot to cold, and {hot} is colder than {cold}"))
        } else if !(factor > 0.0 && factor < 1.0) {
            Err(format!("the cooling factor lies between 0 and 1, not at {factor}"))
        } else if self.sweeps_per_step == 0 {
            Err("a step needs at least one sweep".into())
        } else if self.temperatures().nth(MOST_STEPS).is_some() {
            Err(format!("cooling by {factor} takes more than the limit of {MOST_STEPS} steps"))
        } else {
            Ok(())
        }
    }

    /// Cooling to 0 ends with the first temperature that rounds to it.
    pub fn temperatures(&self) -> impl Iterator<Item = f64> + use<> {
        let Self { hot, cold, factor, .. } = *self;
        let next = move |&last: &f64| (Heat::of(last) != Heat::ZERO).then_some(last * factor);
        // The margin keeps an end that is met exactly, whichever way the products round.
        std::iter::successors(Some(hot), next).take_while(move |&temp| temp >= cold * (1.0 - 1e-9))
    }

    /// Every temperature, and then a quench at zero unless the temperature is constant.
    pub fn steps(&self) -> Vec<Step> {
        let quench = (self.hot > self.cold).then_some(0.0);
        let step = |temperature| Step { heat: Heat::of(temperature), sweeps: self.sweeps_per_step };
        self.temperatures().chain(quench).map(step).collect()
    }

    /// The same temperatures, with so many sweeps in all shared out among them.
    pub fn spread(&self, sweeps: u32) -> Vec<Step> {
        let steps = self.steps();
        let before = |index: usize| (index as u64 * u64::from(sweeps)).div_ceil(steps.len() as u64) as u32;
        let shared = steps
            .iter()
            .enumerate()
            .map(|(index, &step)| Step { sweeps: before(index + 1) - before(index), ..step });
        shared.filter(|step| step.sweeps > 0).collect()
    }

    /// The steps of the first so many sweeps.
    pub fn cut(&self, mut sweeps: u32) -> Vec<Step> {
        let first = self.steps().into_iter().map(|step| {
            let taken = step.sweeps.min(sweeps);
            sweeps -= taken;
            Step { sweeps: taken, ..step }
        });
        first.filter(|step| step.sweeps > 0).collect()
    }
}
