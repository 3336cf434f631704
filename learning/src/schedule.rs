//! Temperatures in fixed point, the exponential table, and the paper's cooling.

use std::sync::LazyLock;

/// Energies are in fixed point: the paper's energy times this.
pub const ENERGY_SCALE: u64 = 16;
/// The width of a temperature.
pub const TEMP_BITS: usize = 24;
/// The fraction bits of a temperature, and of an entry of the table.
const FRACTION_BITS: u32 = 8;
/// The width of the random word that chooses an entry of the table.
pub const TABLE_BITS: usize = 12;
/// Scales the product of a temperature and an entry to a fixed-point energy.
pub const RISE_SHIFT: u32 = 2 * FRACTION_BITS - ENERGY_SCALE.ilog2();
const MOST_STEPS: usize = 1_000_000;

/// The quantiles of the exponential distribution: entry `u` is `-ln((u + 1/2) / 4096)`.
///
/// T times a random entry is at least `rise` with the probability `exp(-rise / T)`. That is the Metropolis
/// rule, in a form that needs only a comparison once the rise is known.
pub static EXPONENTIAL: LazyLock<[u16; 1 << TABLE_BITS]> = LazyLock::new(|| {
    let quantile = |entry: usize| -libm::log((entry as f64 + 0.5) / f64::from(1 << TABLE_BITS));
    std::array::from_fn(|entry| libm::scalbn(quantile(entry), FRACTION_BITS as i32).round() as u16)
});

/// A temperature in fixed point, as the core holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Temperature(pub u32);

impl Temperature {
    pub const ZERO: Self = Self(0);
    /// Draws every value from its whole range and accepts it. Its moves are not counted as presentations.
    pub const RANDOM_START: Self = Self(1 << TEMP_BITS);
    pub const HOTTEST: f64 = ((1 << (TEMP_BITS as u32 - FRACTION_BITS)) - 1) as f64;

    /// Rounds a temperature of up to [`Self::HOTTEST`].
    pub fn of(temperature: f64) -> Self {
        Self(libm::scalbn(temperature, FRACTION_BITS as i32).round() as u32)
    }

    pub fn to_f64(self) -> f64 {
        libm::scalbn(self.0.into(), -(FRACTION_BITS as i32))
    }
}

/// Some sweeps at one temperature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub temp: Temperature,
    pub sweeps: u32,
}

impl Step {
    pub const RANDOM_START: Self = Self { temp: Temperature::RANDOM_START, sweeps: 1 };
}

pub fn sweeps(steps: &[Step]) -> u64 {
    steps.iter().map(|step| u64::from(step.sweeps)).sum()
}

/// Geometric cooling: T starts at `hot`, and is multiplied by `factor` after each step until it is below `cold`.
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
        if let Some(bad) = [hot, cold].into_iter().find(|temp| !(0.0..=Temperature::HOTTEST).contains(temp)) {
            Err(format!("a temperature is 0 to {}, not {bad}", Temperature::HOTTEST))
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
        let next = move |&last: &f64| (Temperature::of(last) != Temperature::ZERO).then_some(last * factor);
        // The margin keeps an end that is met exactly, whichever way the products round.
        std::iter::successors(Some(hot), next).take_while(move |&temp| temp >= cold * (1.0 - 1e-9))
    }

    /// Every temperature, and then a quench at zero unless the temperature is constant.
    pub fn steps(&self) -> Vec<Step> {
        let quench = (self.hot > self.cold).then_some(0.0);
        let step = |temperature| Step { temp: Temperature::of(temperature), sweeps: self.sweeps_per_step };
        self.temperatures().chain(quench).map(step).collect()
    }

    /// The same temperatures, with a total of `sweeps` spread evenly over them.
    pub fn spread(&self, sweeps: u32) -> Vec<Step> {
        let steps = self.steps();
        let before = |index: usize| (index as u64 * u64::from(sweeps)).div_ceil(steps.len() as u64) as u32;
        let shared = steps
            .iter()
            .enumerate()
            .map(|(index, &step)| Step { sweeps: before(index + 1) - before(index), ..step });
        shared.filter(|step| step.sweeps > 0).collect()
    }

    /// The schedule, cut off after `sweeps`.
    pub fn cut(&self, mut sweeps: u32) -> Vec<Step> {
        let first = self.steps().into_iter().map(|step| {
            let taken = step.sweeps.min(sweeps);
            sweeps -= taken;
            Step { sweeps: taken, ..step }
        });
        first.filter(|step| step.sweeps > 0).collect()
    }
}
