//! Makes a job's chains over valid assignments, and records them.

use super::factors::Factors;
use super::listing::{Distribution, Listing};
use super::pilot::{self, Obstacle};
use super::start::{given_values, random_values, repaired};
use super::state::State;
use super::walker::{Walker, weight};
use crate::error::{Error, OrError, Result};
use crate::options::Job;
use crate::problem::{Kind, Problem};
use crate::progress::Progress;
use crate::sample::options::{SampleOptions, extend_ladder};
use crate::sample::record::Record;
use crate::sample::records::Records;
use lehr_engine::sample::{ROUND_SWEEPS, Swaps, seed_of_set};
use lehr_engine::{Random, threads};
use lehr_problems::encodings::Values;
use std::ops::Range;

/// Samples at these temperatures, to which tempering may add hotter ones.
pub fn draw(
    problem: &Problem,
    options: &SampleOptions,
    job: &Job,
    temps: &mut Vec<f64>,
    progress: &dyn Progress,
) -> Result<Record> {
    // The clamp of a tour names a city and its position, while an assignment lists the city at each position.
    let fixed = options.run.clamps.iter().map(|&(variable, value)| match problem.kind() {
        Kind::Tour => (value as usize, variable as i32),
        _ => (variable, value),
    });
    let factors = Factors::new(problem.model(), fixed);
    let has_spins = (0..factors.domains.len()).all(|variable| {
        matches!(problem.model().values_of(variable), Values::Binary | Values::Spin | Values::Range(0, 1))
    });
    let drawing = Drawing { factors: &factors, options, job, progress, has_spins };
    if let Some(listing) = Listing::of(&factors) {
        if listing.is_empty() {
            let clamps = if options.run.clamps.is_empty() { "" } else { " with these clamps" };
            return Err(Error::input(format!(
                "no assignment is valid{clamps}, so there is nothing to sample"
            )));
        }
        return drawing.independent(&listing, temps);
    }
    progress.begin("finding valid assignments", None);
    let start = match pilot::check_mixing(&factors, options.sampling().sweeps(), progress) {
        Ok(start) => start,
        Err(_) if progress.cancelled() => return Ok(Record::new(temps.len(), options)),
        Err(obstacle) => return Err(refusal(problem, &obstacle)),
    };
    if options.tempering && temps.len() == 1 {
        progress.begin("choosing temperatures", None);
        let above = pilot::ladder(start.clone(), temps[0], options.most_temps(), progress);
        extend_ladder(temps, above);
    }
    let size = if options.tempering { temps.len() } else { 1 };
    drawing.each_chain(temps.len(), size, |places, run, random, record| {
        drawing.walk(&start, &temps[places.clone()], places.start == 0, run, random, record);
    })
}

fn refusal(problem: &Problem, obstacle: &Obstacle) -> Error {
    let cause = match *obstacle {
        Obstacle::NoStart => "a search from a random assignment found none".into(),
        Obstacle::Trapped { variable, sweeps } => format!(
            "chains seldom or never pass from one to another, and after {sweeps} sweeps still disagree on variable {}",
            problem.0.names.label(variable)
        ),
    };
    Error::input(format!(
        "valid assignments are too rare to sample, so there are no averages: {cause}; `lehr solve` may still find one"
    ))
}

struct Drawing<'a> {
    factors: &'a Factors<'a>,
    options: &'a SampleOptions,
    job: &'a Job,
    progress: &'a dyn Progress,
    /// Whether every variable can be read as a spin, which gives a magnetisation.
    has_spins: bool,
}

impl<'a> Drawing<'a> {
    /// Has `make` fill the record of each run at each set of `size` temperatures, whose places it is given.
    fn each_chain(
        &self,
        temps: usize,
        size: usize,
        make: impl Fn(Range<usize>, u32, &mut Random, &mut Record) + Sync,
    ) -> Result<Record> {
        let Self { options, job, progress, .. } = *self;
        progress.begin("sampling", Some(job.sweeps() * temps as u64));
        let records = Records::new(temps, options, job.runs.clone());
        let chains = (0..temps).step_by(size).flat_map(|place| job.runs.clone().map(move |run| (place, run)));
        let work = |(place, run): (usize, u32)| {
            let mut random = Random::new(seed_of_set(job.recipe.seed, place as u64), run);
            let mut record = Record::of_chains(1, size, place == 0, options);
            make(place..place + size, run, &mut random, &mut record);
            records.add(place, run..run + 1, record);
            Ok(())
        };
        threads::spread(chains.take_while(|_| !progress.cancelled()), options.run.threads, work)
            .or_error()?;
        Ok(records.finish())
    }

    fn independent(&self, listing: &Listing, temps: &[f64]) -> Result<Record> {
        let distributions: Vec<Distribution> = temps.iter().map(|&temp| listing.at(temp)).collect();
        let mut record = self.each_chain(temps.len(), 1, |places, _, random, record| {
            for sample in (0..self.options.samples).take_while(|_| !self.progress.cancelled()) {
                let (values, objective) = distributions[places.start].draw(random);
                record.add_assignment(
                    0,
                    places.start == 0,
                    sample,
                    values,
                    objective,
                    self.magnetisation(values),
                );
            }
            self.progress.advance(self.job.recipe.sweeps());
        })?;
        for (measurements, distribution) in record.measurements.iter_mut().zip(&distributions) {
            measurements.exact_variance = Some(distribution.variance);
        }
        Ok(record)
    }

    /// One chain, which has a walker at each of its temperatures. It begins at `spare` if it finds no start of its own.
    fn walk(
        &self,
        spare: &State<'a>,
        temps: &[f64],
        has_coldest: bool,
        run: u32,
        random: &mut Random,
        record: &mut Record,
    ) {
        let Self { factors, options, progress, .. } = *self;
        let starts = &options.run.starts;
        let values = match (run as usize).checked_rem(starts.len()) {
            Some(place) => given_values(factors, &starts[place], random),
            None => random_values(factors, random),
        };
        let start = repaired(factors, values, random, progress).unwrap_or_else(|| spare.clone());
        let mut walkers: Vec<_> = temps.iter().map(|_| Walker::new(start.clone())).collect();
        let sampling = options.sampling();
        record.swaps.resize(temps.len() - 1, Swaps::default());
        for sweep in (1..=sampling.sweeps()).take_while(|_| !progress.cancelled()) {
            walkers.iter_mut().zip(temps).for_each(|(walker, temp)| walker.sweep(1.0 / temp, random));
            let past_burn_in = sweep.saturating_sub(sampling.burn_in);
            if past_burn_in > 0 && past_burn_in % sampling.thin == 0 {
                let sample = (past_burn_in / sampling.thin - 1) as u32;
                for (place, values) in walkers.iter().map(Walker::values).enumerate() {
                    let objective = factors.problem.score(values).attained().expect("a walker stays valid");
                    let is_coldest = has_coldest && place == 0;
                    record.add_assignment(
                        place,
                        is_coldest,
                        sample,
                        values,
                        objective,
                        self.magnetisation(values),
                    );
                }
            }
            if sweep % u64::from(ROUND_SWEEPS) == 0 {
                let round = (sweep / u64::from(ROUND_SWEEPS)) as usize;
                // Even and odd pairs take turns, as in the tempering of units.
                for colder in (round % 2..temps.len() - 1).step_by(2) {
                    let swapped = offer_swap(&mut walkers[colder..], &temps[colder..], random);
                    record.swaps[colder].offered += u64::from(past_burn_in > 0);
                    record.swaps[colder].accepted += u64::from(past_burn_in > 0 && swapped);
                }
                progress.advance(u64::from(ROUND_SWEEPS) * temps.len() as u64);
            }
        }
    }

    fn magnetisation(&self, values: &[i32]) -> Option<f64> {
        let on = values.iter().filter(|&&value| value == 1).count() as f64;
        (self.has_spins && !values.is_empty()).then(|| (2.0 * on - values.len() as f64) / values.len() as f64)
    }
}

/// Swaps the first two walkers with the Metropolis probability, and says whether it did.
fn offer_swap(walkers: &mut [Walker], temps: &[f64], random: &mut Random) -> bool {
    let odds = weight(1.0 / temps[0] - 1.0 / temps[1], walkers[1].energy() - walkers[0].energy());
    let accepted = random.uniform() < odds;
    if accepted {
        walkers.swap(0, 1);
    }
    accepted
}
