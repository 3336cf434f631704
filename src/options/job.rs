//! Run options, checked and turned into what engines take.

use super::{CoreKind, Engine, Order, RunOptions, Schedule};
use crate::error::{Error, Result};
use crate::problem::{Annealer, Kind};
use lehr_engine::Replicas;
use lehr_engine::methods::SearchMethod;
use lehr_engine::software::Software;
use lehr_engine::threads::{self, BatchSizes};
use lehr_model::generations;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{self, Step, TempRange};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A drawn seed survives any JSON reader.
const DRAWN_SEEDS: Range<u64> = 0..1 << 53;

/// Run options that have been checked, with every default filled in.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub method: SearchMethod,
    pub recipe: Recipe,
    pub runs: Range<u32>,
    pub temp: TempRange,
}

impl Job {
    pub fn new(annealer: &Annealer, options: &RunOptions) -> Result<Self> {
        let shuffled = options.order == Order::Random;
        options.hardware.validate(options.engine)?;
        if options.hardware.core == Some(CoreKind::Trainer) {
            return Err(trainer_solves_nothing());
        }
        if shuffled && options.engine != Engine::Software {
            return Err(Error::input(
                "hardware probes in a fixed order; ‹order=random› needs ‹engine=software›",
            ));
        }
        let method = options.method.unwrap_or_default();
        check_method(method, annealer, options)?;
        let runs = run_numbers(options.first_run, options.runs.max(1))?;
        let (temp, steps) = steps(annealer, options)?;
        let starts = options.starts.iter().map(|start| levels_of(annealer, start)).collect::<Result<_>>()?;
        let clamps = clamped_units(annealer, &options.clamps)?;
        let listed = matches!(options.schedule, Schedule::Temperatures(_));
        let steered = annealer.plan.has_rows() && options.temp.is_none() && !listed;
        let mut recipe =
            Recipe { starts, clamps, shuffled, steered, ..Recipe::new(seed(options.seed), steps) };
        if method.definition().rounds.is_some() {
            let range = if listed { annealer.default_temp() } else { temp };
            recipe.rounds = options.rounds;
            recipe.round_steps = generations::cooling(&annealer.plan, range, recipe.sweeps() as u32);
        }
        Ok(Self { method, recipe, runs, temp })
    }

    /// The software engine that makes the runs on one thread.
    pub fn replicas<'a>(&self, software: &'a Software<'a>) -> Box<dyn Replicas + Send + 'a> {
        (self.method.definition().replicas)(software, &self.recipe)
    }

    /// The runs in order, in batches of up to `size`.
    pub fn batches(&self, size: u32) -> impl Iterator<Item = Range<u32>> + use<> {
        threads::batches(self.runs.clone(), 1, move |_| BatchSizes::fixed(size))
    }

    /// The sweeps of all runs, with those of their rounds.
    pub fn sweeps(&self) -> u64 {
        let of_rounds = u64::from(self.recipe.rounds) * self.recipe.round_sweeps();
        (self.recipe.sweeps() + of_rounds).saturating_mul(self.runs.len() as u64)
    }
}

fn check_method(method: SearchMethod, annealer: &Annealer, options: &RunOptions) -> Result<()> {
    let definition = method.definition();
    match definition.rounds {
        None if options.rounds > 0 => {
            return Err(Error::input(format!("the {} method has no rounds", definition.name)));
        }
        Some(_) if options.order == Order::Random => {
            return Err(Error::input(format!(
                "‹method={}› probes in a fixed order; leave ‹order› out",
                definition.name
            )));
        }
        _ => {}
    }
    let lacks_software = options.engine != Engine::Software && !definition.in_hardware;
    match lacks_software.then_some("‹engine=software›").or((definition.lacks)(&annealer.plan)) {
        Some(need) => Err(Error::input(format!("‹method={}› needs {need}", definition.name))),
        None => Ok(()),
    }
}

pub(crate) fn trainer_solves_nothing() -> Error {
    Error::input("the trainer core teaches nets and solves no problems; see `lehr train`")
}

/// The seed that was given, or else one that is drawn.
pub(crate) fn seed(given: Option<u64>) -> u64 {
    given.unwrap_or_else(|| rand::random_range(DRAWN_SEEDS))
}

pub(crate) fn run_numbers(first_run: u32, runs: u32) -> Result<Range<u32>> {
    if !(1..=RunOptions::MOST_RUNS).contains(&runs) {
        return Err(Error::input(format!(
            "the number of runs is 1 to {}, not {runs}",
            RunOptions::MOST_RUNS
        )));
    }
    let end = first_run.checked_add(runs);
    end.map(|end| first_run..end).ok_or_else(|| Error::input(format!("runs are numbered below {}", u32::MAX)))
}

fn steps(annealer: &Annealer, options: &RunOptions) -> Result<(TempRange, Vec<Step>)> {
    let cool = match &options.schedule {
        Schedule::Geometric => schedule::cooling,
        Schedule::Linear => schedule::linear_cooling,
        Schedule::Temperatures(list) => {
            return Ok((ends_of(list, options)?, schedule::listed(&annealer.plan, list)));
        }
    };
    let rounds = options.method.and_then(|method| method.definition().rounds);
    let usual = rounds.map_or(RunOptions::USUAL_SWEEPS, |rounds| rounds.usual_sweeps);
    let sweeps = if options.sweeps == 0 { usual } else { options.sweeps };
    let temp = match options.temp {
        Some(ends) => checked(ends, &options.schedule)?,
        None if options.starts.is_empty() => annealer.default_temp(),
        None => annealer.default_temp().colder_half(),
    };
    Ok((temp, cool(&annealer.plan, temp, sweeps)))
}

fn levels_of(annealer: &Annealer, start: &[i32]) -> Result<Vec<u32>> {
    annealer
        .problem
        .check(start)
        .map_err(|error| Error::input(format!("cannot start from this: {error}")))?;
    Ok(annealer.encode(start))
}

fn clamped_units(annealer: &Annealer, clamps: &[(usize, i32)]) -> Result<Vec<(usize, u32)>> {
    let mut values = BTreeMap::new();
    let mut taken = BTreeSet::new();
    for &(variable, value) in clamps {
        annealer.problem.check_value(variable, value)?;
        match values.insert(variable, value) {
            Some(other) if other != value => {
                let name = annealer.problem.0.names.label(variable);
                return Err(Error::input(format!("variable {name} is clamped to both {other} and {value}")));
            }
            None if annealer.problem.kind() == Kind::Tour && !taken.insert(value) => {
                return Err(Error::input(format!("two cities are clamped to position {value}")));
            }
            None if annealer.problem.kind() == Kind::Assignment && !taken.insert(value) => {
                return Err(Error::input(format!("two facilities are clamped to site {value}")));
            }
            _ => {}
        }
    }
    Ok(values.into_iter().flat_map(|(variable, value)| annealer.pin(variable, value)).collect())
}

fn ends_of(list: &[f64], options: &RunOptions) -> Result<TempRange> {
    if options.temp.is_some() {
        return Err(Error::input("a schedule that lists its temperatures takes no ‹temp›"));
    }
    if let Some(bad) = list.iter().find(|temp| temp.is_nan() || **temp < 0.0) {
        return Err(Error::input(format!("a temperature is 0 or more, not {bad}")));
    }
    let ends = list.first().zip(list.last()).map(|(&hot, &cold)| TempRange { hot, cold });
    ends.ok_or_else(|| Error::input("a run needs at least one sweep"))
}

fn checked([hot, cold]: [f64; 2], schedule: &Schedule) -> Result<TempRange> {
    if let Some(bad) = [hot, cold].into_iter().find(|temp| !(temp.is_finite() && *temp >= 0.0)) {
        Err(Error::input(format!("a temperature is a finite number, 0 or more, not {bad}")))
    } else if hot < cold {
        Err(Error::input(format!("cooling goes from hot to cold, and {hot} is colder than {cold}")))
    } else if cold == 0.0 && hot > 0.0 && *schedule == Schedule::Geometric {
        Err(Error::input("geometric cooling never reaches 0; end above it, and a quench at 0 follows"))
    } else {
        // Minus zero would have an infinitely negative inverse.
        Ok(TempRange { hot: hot.abs(), cold: cold.abs() })
    }
}
