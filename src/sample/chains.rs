//! Chains that persist while their weights change, as the training of a Boltzmann machine needs.

use super::assignments::{Factors, State, Walker};
use crate::error::{Error, OrError, Result};
use crate::problem::{Problem, Vartype};
use crate::progress::{Progress, watcher};
use lehr_engine::anneal::advance;
use lehr_engine::sample::seed_of_set;
use lehr_engine::software::{DITHERED_BITS, Instructions, Kernel, Software};
use lehr_engine::{Random, States, threads};
use lehr_model::plan::{Noise, Plan, PlanOptions, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, listed};
use std::ops::Range;
use std::sync::Mutex;

/// Seeding a run alone takes as long as about so many sweeps, so a shorter call seeds a vector of runs at once.
const FEW_SWEEPS: u32 = 64;
/// Starting threads takes as long as a call with about so many links and units, over all sweeps and chains.
const LITTLE_WORK: u64 = 1 << 23;
/// The most values of variables that all chains together may hold.
const MOST_VALUES: u64 = 1 << 31;

/// Gibbs chains on one graph, in software. Their states last from call to call, while weights and clamps change.
///
/// ```
/// use lehr::internal::Chains;
/// use lehr::{PlanOptions, Vartype};
///
/// let mut chains = Chains::new(Vartype::Spin, 2, vec![(0, 1)], 3, PlanOptions::default(), Some(1))?;
/// chains.set_weights(&[0.0, 0.0], &[-1.0])?;
/// chains.set_states(&[1, 1, -1, 1, 1, -1])?;
/// chains.set_clamped(&[0])?;
/// chains.sweep(10, 0.05, None, &())?;
/// assert_eq!(chains.states(), [1, 1, -1, -1, 1, 1]);
/// # Ok::<(), lehr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Chains {
    vartype: Vartype,
    edges: Vec<(usize, usize)>,
    /// The weights as they were given.
    problem: Problem,
    plan: Plan,
    /// The temperature for which the plan's weights were rounded.
    weighed_for: f64,
    /// Whether they are fine enough for it. If not, sweeps are made in floating point.
    is_precise: bool,
    /// Whether probabilities are finer than the plan's bits.
    dithered: bool,
    states: Vec<i8>,
    clamped: Vec<usize>,
    seed: u64,
    /// Each call of [`Self::sweep`] has random sources of its own.
    calls: u64,
}

impl Chains {
    /// So many chains in random states, with every weight at zero. Without a seed, one is drawn.
    ///
    /// Where `options` leave their bits out, weights and probabilities are as precise as each sweep needs.
    pub fn new(
        vartype: Vartype,
        variables: usize,
        edges: Vec<(usize, usize)>,
        chains: u32,
        mut options: PlanOptions,
        seed: Option<u64>,
    ) -> Result<Self> {
        if options.unit != UnitKind::BOLTZMANN || options.noise == Some(Noise::Shared) {
            return Err(Error::input("chains have Boltzmann units and private noise"));
        }
        let values = (variables as u64).saturating_mul(chains.into());
        if !(1..=MOST_VALUES).contains(&values) {
            return Err(Error::input(format!(
                "chains hold 1 to {MOST_VALUES} values in all, not {chains} times {variables}"
            )));
        }
        let dithered = options.prob_bits.is_none();
        options.prob_bits.get_or_insert(DITHERED_BITS);
        let zeros = vec![0.0; variables];
        let graph = Problem::quadratic(Vartype::Spin, &zeros, edges.iter().map(|&(i, j)| (i, j, 1.0)), 0.0)?;
        let mut chains = Self {
            vartype,
            edges,
            plan: Plan::new(graph.model().energy(), options).or_error()?,
            problem: graph,
            weighed_for: 1.0,
            is_precise: true,
            dithered,
            states: vec![1; values as usize],
            clamped: Vec::new(),
            seed: crate::options::job::seed(seed),
            calls: 0,
        };
        chains.set_weights(&zeros, &vec![0.0; chains.edges.len()])?;
        chains.sweep(1, f64::INFINITY, None, &())?;
        Ok(chains)
    }

    /// The seed that was given or drawn.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The energy becomes `sum linear[i] * v_i + sum quadratic[k] * v_i * v_j`, where edge `k` joins `i` and `j`.
    pub fn set_weights(&mut self, linear: &[f64], quadratic: &[f64]) -> Result<()> {
        let variables = self.plan.units();
        let edges = self.edges.len();
        if (linear.len(), quadratic.len()) != (variables, edges) {
            return Err(Error::input(format!(
                "{variables} variables and {edges} edges take a weight each, not {} and {}",
                linear.len(),
                quadratic.len()
            )));
        }
        let terms = self.edges.iter().zip(quadratic).map(|(&(i, j), &weight)| (i, j, weight));
        self.problem = Problem::quadratic(self.vartype, linear, terms, 0.0)?;
        self.reweigh(self.weighed_for);
        Ok(())
    }

    fn reweigh(&mut self, temp: f64) {
        let energy = self.problem.model().energy();
        self.weighed_for = temp;
        if self.plan.options.weight_bits.is_none() {
            self.is_precise = self.plan.reweigh_for_sampling(energy, &[temp]);
        } else {
            self.plan.reweigh(energy);
        }
    }

    /// The largest change that rounding made to a weight, as a share of the largest.
    pub fn quantisation_error(&self) -> f64 {
        if self.is_precise { self.plan.quantisation.error } else { 0.0 }
    }

    /// The value of each variable, chain after chain.
    pub fn states(&self) -> &[i8] {
        &self.states
    }

    /// Replaces all of [`Self::states`], clamped variables too.
    pub fn set_states(&mut self, states: &[i8]) -> Result<()> {
        if states.len() != self.states.len() {
            return Err(Error::input(format!(
                "the chains have {} values, not {}",
                self.states.len(),
                states.len()
            )));
        }
        if let Some(bad) = states.iter().find(|&&value| value != 1 && value != self.off()) {
            return Err(Error::input(format!("a value is {} or 1, not {bad}", self.off())));
        }
        self.states.copy_from_slice(states);
        Ok(())
    }

    /// From now on these variables, and no others, keep the values that each chain has for them.
    pub fn set_clamped(&mut self, variables: &[usize]) -> Result<()> {
        if let Some(bad) = variables.iter().find(|&&variable| variable >= self.plan.units()) {
            return Err(Error::input(format!("the chains have no variable {bad}")));
        }
        self.clamped = variables.into();
        Ok(())
    }

    /// Makes so many sweeps of every chain, on all cores unless `threads` says otherwise. Threads never change a
    /// state. If `progress` cancels the call, the chains stay as they were.
    pub fn sweep(
        &mut self,
        sweeps: u32,
        temp: f64,
        threads: Option<usize>,
        progress: &dyn Progress,
    ) -> Result<()> {
        if temp.is_nan() || temp < 0.0 {
            return Err(Error::input(format!("a temperature is 0 or more, not {temp}")));
        }
        // Weights that are fine enough for one temperature above 0 serve all hotter ones.
        let serves = self.is_precise && 0.0 < self.weighed_for && self.weighed_for < temp;
        if temp != self.weighed_for && !serves {
            self.reweigh(temp.abs());
        }
        let next = Mutex::new(self.states.clone());
        match self.is_precise {
            true => self.sweep_units(sweeps, temp, threads, &next, progress)?,
            false => self.sweep_in_floating_point(sweeps, temp, threads, &next, progress)?,
        }
        if !progress.cancelled() {
            self.states = next.into_inner().expect("no batch panicked");
            self.calls += 1;
        }
        Ok(())
    }

    /// Writes the states that the sweeps lead to into `next`.
    fn sweep_units(
        &self,
        sweeps: u32,
        temp: f64,
        threads: Option<usize>,
        next: &Mutex<Vec<i8>>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let plan = &self.plan;
        let units = self.plan.units();
        let recipe = Recipe {
            // With a start there is no random one. The states and the clamps' levels are set afterwards.
            starts: vec![vec![0; units]],
            clamps: self.clamped.iter().map(|&unit| (unit, 0)).collect(),
            ..Recipe::new(
                seed_of_set(self.seed, self.calls),
                vec![Step { sweeps, ..listed(plan, &[temp])[0] }],
            )
        };
        let mut software =
            Software::new(plan, Instructions::chosen().map_err(Error::input)?).dithered(self.dithered);
        if sweeps < FEW_SWEEPS {
            software = software.by(Kernel::Lanes, &recipe).expect("it serves every plan of pairs");
        }
        let chains = (self.states.len() / units) as u32;
        let work = (u64::from(sweeps) * u64::from(chains))
            .saturating_mul((units + plan.network.link_count()) as u64);
        let threads = if work < LITTLE_WORK { 1 } else { threads::count(threads) };
        let values = [self.off(), 1];
        let make = |runs: Range<u32>| {
            let rows = runs.start as usize * units..runs.end as usize * units;
            let levels = |row: &[i8]| row.iter().map(|&value| u32::from(value == 1)).collect();
            let mut replicas = software.replicas(&recipe);
            replicas.begin(&recipe, runs.clone())?;
            replicas.set_states(&States::from_iter(self.states[rows.clone()].chunks(units).map(levels)))?;
            advance(&mut *replicas, runs.len(), sweeps.into(), &mut watcher(progress))?;
            let states = replicas.states(runs.len() as u32)?;
            for (run, row) in (0..).zip(next.lock().expect("no batch panicked")[rows].chunks_mut(units)) {
                row.iter_mut()
                    .zip(states.levels(run))
                    .for_each(|(value, level)| *value = values[level as usize]);
            }
            Ok(())
        };
        let batches = threads::batches(0..chains, threads, |share| software.batch_sizes(&recipe, share));
        threads::spread(batches.take_while(|_| !progress.cancelled()), Some(threads), make).or_error()
    }

    /// As [`Self::sweep_units`], far more slowly, for weights too far apart to be whole numbers.
    fn sweep_in_floating_point(
        &self,
        sweeps: u32,
        temp: f64,
        threads: Option<usize>,
        next: &Mutex<Vec<i8>>,
        progress: &dyn Progress,
    ) -> Result<()> {
        // Each chain has its own values for the clamped variables, and no walker reads those that are named here.
        let factors = Factors::new(self.problem.model(), self.clamped.iter().map(|&variable| (variable, 1)));
        let make = |(chain, state): (usize, &[i8])| {
            let mut random = Random::new(seed_of_set(self.seed, self.calls), chain as u32);
            let mut walker =
                Walker::new(State::new(&factors, state.iter().map(|&value| value.into()).collect()));
            for _ in (0..sweeps).take_while(|_| !progress.cancelled()) {
                walker.sweep(1.0 / temp, &mut random);
                progress.advance(1);
            }
            let row = &mut next.lock().expect("no chain panicked")[chain * state.len()..];
            row.iter_mut().zip(walker.values()).for_each(|(value, &new)| *value = new as i8);
            Ok(())
        };
        threads::spread(self.states.chunks(self.plan.units()).enumerate(), threads, make).or_error()
    }

    fn off(&self) -> i8 {
        -i8::from(self.vartype == Vartype::Spin)
    }
}
