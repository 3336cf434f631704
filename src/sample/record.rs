//! What is kept of the samples of some chains.

use super::SampleOptions;
use super::quantities::Quantities;
use lehr_engine::sample::{GapSums, Meter, Reading, Series, Swaps};
use lehr_engine::{Replicas, Result};
use std::ops::Range;

/// The bias is judged from as many states as have about so many units and links, within these bounds.
const BIAS_WORK: usize = 1 << 18;
const BIAS_STATES: [usize; 2] = [2, 512];

/// What was measured on some chains at one temperature.
#[derive(Clone)]
pub(super) struct Measurements {
    pub objective: Series,
    /// The variance of the objective, if the samples are independent draws from a distribution that is known.
    pub exact_variance: Option<f64>,
    /// The magnetisation without its sign.
    pub size: Series,
    /// The magnetisation with its sign. Empty if the model is symmetric.
    pub signed: Series,
    /// The gap sums of the first few chains, kept apart so that their total does not depend on the batches.
    pub gaps: Vec<GapSums>,
}

impl Measurements {
    fn new(chains: usize, options: &SampleOptions) -> Self {
        let series = Series::new(chains, options.groups().1, options.samples);
        Self {
            objective: series.clone(),
            exact_variance: None,
            size: series.clone(),
            signed: series,
            gaps: Vec::new(),
        }
    }

    fn add(
        &mut self,
        chain: usize,
        block: usize,
        objective: f64,
        magnetisation: Option<f64>,
        symmetric: bool,
    ) {
        self.objective.add(chain, block, objective);
        if let Some(magnetisation) = magnetisation {
            self.size.add(chain, block, magnetisation.abs());
            if !symmetric {
                self.signed.add(chain, block, magnetisation);
            }
        }
    }
}

/// What some chains gave at some temperatures. A temperature's place counts from the coldest.
#[derive(Default)]
pub(super) struct Record {
    /// The samples of all chains and temperatures.
    pub made: u64,
    /// The measurements of each temperature, from the coldest up.
    pub measurements: Vec<Measurements>,
    /// With tempering, the swaps between each temperature and the next hotter one.
    pub swaps: Vec<Swaps>,
    /// The samples of each chain at the coldest temperature, if rows are kept.
    pub rows: Vec<Vec<Vec<f64>>>,
    /// The number of samples at the coldest temperature, and over those the total of each variable.
    coldest: u64,
    totals: Vec<i64>,
}

impl Record {
    /// A record with no chains yet.
    pub fn new(temps: usize, options: &SampleOptions) -> Self {
        let swaps = vec![Swaps::default(); if options.tempering { temps - 1 } else { 0 }];
        Self { measurements: vec![Measurements::new(0, options); temps], swaps, ..Self::default() }
    }

    /// A record for so many chains at so many temperatures, before their first sample.
    pub fn of_chains(chains: usize, temps: usize, has_coldest: bool, options: &SampleOptions) -> Self {
        let keeps_rows = has_coldest && !options.summary_only;
        Self {
            measurements: vec![Measurements::new(chains, options); temps],
            rows: vec![Vec::new(); if keeps_rows { chains } else { 0 }],
            ..Self::default()
        }
    }

    /// Takes a sample of a record's only chain.
    pub fn add_assignment(
        &mut self,
        place: usize,
        is_coldest: bool,
        sample: u32,
        values: &[i32],
        objective: f64,
        magnetisation: Option<f64>,
    ) {
        let measurements = &mut self.measurements[place];
        measurements.add(0, measurements.objective.block_of(sample), objective, magnetisation, false);
        self.made += 1;
        if is_coldest {
            self.coldest += 1;
            match self.rows.first_mut() {
                Some(rows) => rows.push(values.iter().map(|&value| value.into()).collect()),
                None => self.add_totals(values.iter().map(|&value| value.into()).collect()),
            }
        }
    }

    /// Adds the next chains of the temperatures from a place on.
    pub fn join(&mut self, first_place: usize, other: Self) {
        for (ours, theirs) in self.measurements[first_place..].iter_mut().zip(other.measurements) {
            ours.objective.join(theirs.objective);
            ours.size.join(theirs.size);
            ours.signed.join(theirs.signed);
            ours.gaps.extend(theirs.gaps);
        }
        for (ours, theirs) in self.swaps.iter_mut().zip(other.swaps) {
            *ours =
                Swaps { offered: ours.offered + theirs.offered, accepted: ours.accepted + theirs.accepted };
        }
        self.rows.extend(other.rows);
        self.add_totals(other.totals);
        self.made += other.made;
        self.coldest += other.coldest;
    }

    fn add_totals(&mut self, totals: Vec<i64>) {
        self.totals.resize(self.totals.len().max(totals.len()), 0);
        self.totals.iter_mut().zip(totals).for_each(|(total, more)| *total += more);
    }

    /// The mean of each variable at the coldest temperature. `value` makes a mean of a total and the number of its samples.
    pub fn mean(&self, value: impl Fn(i64, u64) -> f64) -> Vec<f64> {
        let count = self.coldest;
        let variables = self.rows.iter().flatten().next().map_or(0, Vec::len);
        let of_rows = |column| self.rows.iter().flatten().map(|row| row[column]).sum::<f64>() / count as f64;
        match count {
            0 => Vec::new(),
            _ if self.rows.is_empty() => self.totals.iter().map(|&total| value(total, count)).collect(),
            // To the last bit, this is the mean that a reader of the rows works out.
            _ => (0..variables).map(of_rows).collect(),
        }
    }
}

/// Fills the record of one batch of chains.
pub(super) struct Recorder<'a> {
    quantities: &'a Quantities<'a>,
    options: &'a SampleOptions,
    temps: &'a [f64],
    has_coldest: bool,
    chains: usize,
    /// The bias is judged from so many of the batch's first chains, at every so many samples back from the last.
    judged: (usize, u32),
    /// Measures states in bulk. Each state is labelled with the place of its temperature, and its block of samples.
    meter: Option<Meter<'a, (usize, usize)>>,
    record: Record,
}

impl<'a> Recorder<'a> {
    /// `chains` count from the first of the job.
    pub fn new(
        quantities: &'a Quantities,
        options: &'a SampleOptions,
        temps: &'a [f64],
        has_coldest: bool,
        chains: Range<u32>,
    ) -> Self {
        let network = &quantities.annealer.plan.network;
        let work = network.units() + network.link_count() + network.terms().len();
        let states = (BIAS_WORK / work).clamp(BIAS_STATES[0], BIAS_STATES[1]) as u32;
        let judged_chains = states.saturating_sub(chains.start).min(chains.len() as u32) as usize;
        let mut record = Record::of_chains(chains.len(), temps.len(), has_coldest, options);
        for measurements in &mut record.measurements {
            measurements.gaps.resize(judged_chains, GapSums::default());
        }
        Self {
            quantities,
            options,
            temps,
            has_coldest,
            chains: chains.len(),
            judged: (judged_chains, options.samples.div_ceil(states.div_ceil(options.chains))),
            meter: quantities.objective.as_ref().map(Meter::new),
            record,
        }
    }

    /// Takes the sample that the replicas hold.
    pub fn add(&mut self, place: usize, sample: u32, replicas: &mut dyn Replicas) -> Result<()> {
        let Self { quantities, options, record, judged: (judged_chains, interval), .. } = self;
        let is_coldest = self.has_coldest && place == 0;
        let block = record.measurements[place].objective.block_of(sample);
        let keeps_rows = is_coldest && !options.summary_only;
        let one_by_one = self.meter.is_none();
        let judged =
            if (options.samples - 1 - sample).is_multiple_of(*interval) { *judged_chains } else { 0 };
        // All is read before any is kept, so that a link that fails leaves no part of a sample.
        let states = (!one_by_one).then(|| replicas.states(self.chains as u32)).transpose()?;
        let wanted = if keeps_rows || one_by_one { self.chains } else { judged };
        let read =
            |chain| states.as_ref().map_or_else(|| replicas.levels(chain), |all| Ok(all.levels(chain)));
        let all_levels = (0..wanted as u32).map(read).collect::<Result<Vec<_>>>()?;
        let value = quantities.value();
        let magnetisation = quantities.magnetisation();
        for (chain, levels) in all_levels.iter().enumerate() {
            let measurements = &mut record.measurements[place];
            if let Some(sums) =
                (chain < judged).then(|| quantities.gap_sums(self.temps[place], levels)).flatten()
            {
                measurements.gaps[chain].add(&sums);
            }
            if !(keeps_rows || one_by_one) {
                continue;
            }
            let wholes = quantities.wholes(levels);
            if one_by_one {
                let objective =
                    quantities.annealer.decode(levels).1.objective.expect("only a permutation can lack one");
                measurements.add(
                    chain,
                    block,
                    objective,
                    magnetisation(wholes.iter().sum()),
                    quantities.symmetric,
                );
            }
            if keeps_rows {
                record.rows[chain].push(wholes.into_iter().map(|whole| value(whole, 1)).collect());
            } else if is_coldest {
                record.add_totals(wholes);
            }
        }
        if let Some((meter, states)) = self.meter.as_mut().zip(states) {
            meter.add((place, block), &states, is_coldest && !keeps_rows, &mut sink(quantities, record));
        }
        record.made += self.chains as u64;
        record.coldest += if is_coldest { self.chains as u64 } else { 0 };
        Ok(())
    }

    pub fn finish(mut self, swaps: Vec<Swaps>) -> Record {
        if let Some(meter) = &mut self.meter {
            meter.flush(&mut sink(self.quantities, &mut self.record));
            self.record.add_totals(meter.totals.iter().map(|&total| total as i64).collect());
        }
        Record { swaps, ..self.record }
    }
}

/// Files what a meter reads.
fn sink(quantities: &Quantities, record: &mut Record) -> impl FnMut((usize, usize), u32, Reading) {
    let magnetisation = quantities.magnetisation();
    let symmetric = quantities.symmetric;
    move |(place, block), chain, Reading { objective, on }| {
        record.measurements[place].add(chain as usize, block, objective, magnetisation(on as i64), symmetric)
    }
}
