//! The statistics of each temperature, and the reasons to doubt them.

use super::SampleOptions;
use super::record::{Measurements, Record};
use super::units::chooses_precision;
use crate::options::Engine;
use crate::problem::Annealer;
use lehr_engine::sample::{Bias, Estimate, GapSums, Series, Swaps};
use lehr_model::plan::Noise;
use lehr_problems::words::rounded;
use serde::Serialize;

/// Gelman and Rubin's customary limit.
const HIGHEST_R_HAT: f64 = 1.1;
/// The halves of the chains may differ by so many standard errors of their difference.
const MOST_DRIFT: f64 = 3.5;
/// With fewer effective samples, an error bar is itself uncertain by a fifth or more.
const FEWEST_EFFECTIVE_SAMPLES: f64 = 50.0;
/// Whoever prints fewer rows than this wants the rows, and is not told that they are few.
const FEW_ROWS: u64 = 100;
const LOWEST_SWAP_RATE: f64 = 0.05;
/// A warning lists up to so many temperatures.
const MOST_LISTED: usize = 6;

/// The statistics of all chains at one temperature. A figure is None if there are too few samples for it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The temperature, in the units of the objective.
    pub temp: f64,
    /// The number of samples of all chains.
    pub samples: u64,
    /// The mean objective.
    pub energy: Option<f64>,
    /// The standard error of that mean, which allows for autocorrelation.
    pub energy_error: Option<f64>,
    /// The variance of the objective. Divided by the square of the temperature, it is the heat capacity.
    pub energy_variance: Option<f64>,
    /// An estimate of how much too high `energy` is because probabilities and weights are rounded. None if
    /// valid assignments were sampled directly, which rounds neither.
    pub energy_bias: Option<f64>,
    /// The mean size of the mean of the variables, as spins of -1 and +1. None if they have more values.
    pub magnetisation: Option<f64>,
    /// The standard error of `magnetisation`.
    pub magnetisation_error: Option<f64>,
    /// The variance of the unsigned magnetisation, from which the susceptibility follows.
    pub magnetisation_variance: Option<f64>,
    /// The split R-hat of the objective: near 1 if the halves of all chains agree, and at most 1,000.
    pub r_hat: Option<f64>,
    /// The number of independent samples that would give the same `energy_error`.
    pub effective_samples: Option<f64>,
    /// With tempering, the share of swaps with the next hotter temperature that were accepted. The hottest has
    /// that with the next colder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swap_rate: Option<f64>,
}

impl Summary {
    /// The significant digits that show `energy` down to the second digit of its error, and at least six.
    pub fn energy_digits(&self) -> usize {
        let ratio = self.energy.zip(self.energy_error).map_or(0.0, |(energy, error)| energy.abs() / error);
        ((ratio.log10() + 3.0) as usize).clamp(6, 12)
    }
}

/// A reason to doubt the figures of a temperature.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Doubt {
    Disagreement,
    Drift,
    Frozen,
    FewSamples,
    TableBias,
    WeightBias,
    RareSwaps,
}

/// A doubt at a temperature, with the figure that raised it.
struct Finding {
    doubt: Doubt,
    temp: f64,
    figure: f64,
}

/// The summaries from the coldest temperature up, and a warning for each kind of doubt.
pub(super) fn summarise(
    annealer: &Annealer,
    options: &SampleOptions,
    temps: &[f64],
    record: &Record,
    dithered: bool,
) -> (Vec<Summary>, Vec<String>) {
    let estimate = |series: &Series| match options.group_runs {
        1 => series.estimate(),
        group_runs => series.estimate_in_groups(options.groups().0 as usize, group_runs as usize),
    };
    let mut summaries = Vec::new();
    let mut findings = Vec::new();
    for (place, (&temp, measurements)) in temps.iter().zip(&record.measurements).enumerate() {
        let mut estimates =
            Estimates::of(measurements, &estimate, record.swaps.get(place).or(record.swaps.last()));
        // Dithers average out over the samples of a chain, to about one sample's worth of rounding.
        if let Some(bias) = estimates.bias.as_mut().filter(|_| dithered) {
            bias.of_table /= f64::from(options.samples);
        }
        let doubts = estimates.doubts(temp, options.summary_only, place < record.swaps.len());
        findings.extend(doubts.into_iter().map(|(doubt, figure)| Finding { doubt, temp, figure }));
        summaries.push(estimates.summary(temp, annealer.problem.sense().sign()));
    }
    findings.sort_by_key(|finding| finding.doubt as u8);
    let alike = findings.chunk_by(|one, next| one.doubt == next.doubt);
    (summaries, alike.map(|findings| warning(findings, annealer, options)).collect())
}

struct Estimates {
    energy: Option<Estimate>,
    size: Option<Estimate>,
    signed: Option<Estimate>,
    bias: Option<Bias>,
    swaps: Swaps,
    /// Whether the samples are independent draws from the exact distribution.
    is_independent: bool,
}

impl Estimates {
    fn of(
        measurements: &Measurements,
        estimate: &dyn Fn(&Series) -> Option<Estimate>,
        swaps: Option<&Swaps>,
    ) -> Self {
        let mut energy = estimate(&measurements.objective);
        // The exact variance allows for states so rare that no sample has them.
        if let Some((energy, variance)) = energy.as_mut().zip(measurements.exact_variance) {
            energy.error = Some((variance / energy.count as f64).sqrt());
            energy.effective_samples = Some(energy.count as f64);
        }
        let mut gaps = GapSums::default();
        measurements.gaps.iter().for_each(|sums| gaps.add(sums));
        Self {
            energy,
            size: estimate(&measurements.size),
            signed: estimate(&measurements.signed),
            bias: energy.and_then(|energy| gaps.bias(energy.variance_within)),
            swaps: swaps.copied().unwrap_or_default(),
            is_independent: measurements.exact_variance.is_some(),
        }
    }

    fn swap_rate(&self) -> Option<f64> {
        (self.swaps.offered > 0).then(|| self.swaps.accepted as f64 / self.swaps.offered as f64)
    }

    fn summary(&self, temp: f64, sign: f64) -> Summary {
        let Self { energy, size, bias, .. } = *self;
        Summary {
            temp,
            samples: energy.map_or(0, |it| it.count),
            energy: energy.map(|it| it.mean),
            energy_error: energy.and_then(|it| it.error),
            energy_variance: energy.map(|it| it.variance),
            energy_bias: bias.map(|bias| sign * (bias.of_table + bias.of_weights)),
            magnetisation: size.map(|it| it.mean),
            magnetisation_error: size.and_then(|it| it.error),
            magnetisation_variance: size.map(|it| it.variance),
            r_hat: energy.and_then(|it| it.r_hat),
            effective_samples: energy.and_then(|it| it.effective_samples),
            swap_rate: self.swap_rate(),
        }
    }

    fn doubts(&self, temp: f64, summary_only: bool, has_hotter: bool) -> Vec<(Doubt, f64)> {
        let rate = self.swap_rate().filter(|&rate| has_hotter && rate < LOWEST_SWAP_RATE);
        let mut doubts = Vec::from_iter(rate.map(|rate| (Doubt::RareSwaps, rate)));
        if self.is_independent {
            return doubts;
        }
        let too_high = |it: Estimate| it.r_hat.filter(|&r_hat| r_hat > HIGHEST_R_HAT.max(it.r_hat_by_chance));
        let r_hat =
            [self.energy, self.size, self.signed].into_iter().flatten().filter_map(too_high).reduce(f64::max);
        doubts.extend(r_hat.map(|r_hat| (Doubt::Disagreement, r_hat)));
        let Some(energy @ Estimate { error: Some(error), effective_samples: Some(effective), .. }) =
            self.energy
        else {
            return doubts;
        };
        let few = effective < FEWEST_EFFECTIVE_SAMPLES && (summary_only || energy.count >= FEW_ROWS);
        // Where the chains disagree, that is the cause of these too.
        doubts.extend(match r_hat {
            Some(_) => None,
            None if few && error == 0.0 => Some((Doubt::Frozen, 0.0)),
            None if few => Some((Doubt::FewSamples, effective)),
            None => (error > 0.0 && energy.drift.abs() > MOST_DRIFT * 2.0 * error)
                .then_some((Doubt::Drift, energy.drift)),
        });
        // Frozen chains have no error bar. Their bias matters if it stands for more than one missed excitation,
        // each of which is at least about ten times the temperature.
        let least = if error > 0.0 { error } else { 10.0 * temp / energy.count as f64 };
        if let Some(Bias { of_table, of_weights }) =
            self.bias.filter(|it| (it.of_table + it.of_weights).abs() > least)
        {
            let doubt = if of_table.abs() >= of_weights.abs() { Doubt::TableBias } else { Doubt::WeightBias };
            doubts.push((doubt, of_table + of_weights));
        }
        doubts
    }
}

/// The warning for some findings, which are all of one kind.
fn warning(findings: &[Finding], annealer: &Annealer, options: &SampleOptions) -> String {
    let listed: Vec<_> = findings.iter().take(MOST_LISTED).map(|finding| rounded(finding.temp, 6)).collect();
    let more = (findings.len() > MOST_LISTED).then(|| format!(" and {} more", findings.len() - MOST_LISTED));
    let at = format!("at T = {}{}", listed.join(", "), more.unwrap_or_default());
    let sizes = || findings.iter().map(|finding| finding.figure.abs());
    let (least, most) = (sizes().fold(f64::INFINITY, f64::min), sizes().fold(0.0, f64::max));
    let plan = &annealer.plan;
    let bias = format!("bias the mean energy by more than its error bar {at}");
    match findings[0].doubt {
        Doubt::Disagreement => {
            let chains = if options.chains == 1 { "halves of the chain" } else { "chains" };
            let way = if options.tempering { "a hotter ladder" } else { "‹tempering›" };
            format!(
                "the {chains} disagree {at} (R-hat of the energy or the magnetisation up to {}), so the means \
                 cannot be trusted; try more ‹burn_in› and ‹samples›, or {way}",
                rounded(most, 3)
            )
        }
        Doubt::Drift => format!(
            "the mean energy still drifts {at}, by up to {} from the first half of the samples to the second; \
             try more ‹burn_in›",
            rounded(most, 2)
        ),
        Doubt::Frozen => format!(
            "the energy never changed {at}, so its error bar of 0 says nothing; more ‹chains›, or ‹tempering›, show \
             whether a chain is stuck"
        ),
        Doubt::FewSamples => format!(
            "the error bar is itself uncertain {at}, with as few as {least:.0} effective samples; try more \
             ‹samples› or ‹chains›"
        ),
        Doubt::TableBias if plan.noise() == Noise::Shared => format!(
            "the table of the core's noise can {bias}, by up to about {}; software with no ‹core› avoids that",
            rounded(most, 2)
        ),
        Doubt::TableBias => {
            let bits = plan.options.prob_bits;
            let way = match options.run.engine {
                Engine::Software if chooses_precision(annealer, options) => {
                    "more ‹samples› in each chain lessen that"
                }
                _ => "software with no ‹prob_bits› avoids that",
            };
            format!(
                "probabilities with a precision of {bits} bits {bias}, by up to about {}; {way}",
                rounded(most, 2)
            )
        }
        Doubt::WeightBias => {
            format!(
                "weights that are rounded to {} bits {bias}, by up to about {}",
                plan.weight_bits(),
                rounded(most, 2)
            )
        }
        Doubt::RareSwaps => format!(
            "swaps with the next hotter temperature are rare {at}, down to {:.1}%; put the temperatures closer, or \
             give one ‹temp› for lehr to choose them",
            100.0 * least
        ),
    }
}
