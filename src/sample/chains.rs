//! Chains that persist while their weights change, as the training of a Boltzmann machine needs.

use crate::error::{Error, OrBlame, Result};
use crate::problem::{Problem, Vartype};
use crate::progress::{Progress, watcher};
use lehr_engine::anneal::advance;
use lehr_engine::sample::seed_of_set;
use lehr_engine::software::{Instructions, Method, Software};
use lehr_engine::{States, threads};
use lehr_model::plan::{Noise, Plan, PlanOptions, USUAL_WEIGHT_BITS, UnitKind};
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, listed};
use std::ops::Range;
use std::sync::Mutex;

/// Seeding a run alone takes as long as about so many sweeps, so a shorter call seeds a vector of runs at once.
const FEW_SWEEPS: u32 = 64;
/// Starting threads takes as long as a call with about so many links and units, over all sweeps and chains.
const LITTLE_WORK: u64 = 1 << 23;
/// Of all chains together.
const MOST_VALUES: u64 = 1 << 31;

/// Gibbs chains on one graph, in software. Their states last from call to call, while weights and clamps change.
///
/// ```
/// use lehr::{Chains, PlanOptions, Vartype};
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
    plan: Plan,
    states: Vec<i8>,
    clamped: Vec<usize>,
    seed: u64,
    /// Each call of [`Self::sweep`] has random sources of its own.
    calls: u64,
}

impl Chains {
    /// So many chains in random states, with every weight at zero. Weights have up to 16 bits. Without a seed, one
    /// is drawn.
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
        options.weight_bits = options.weight_bits.min(USUAL_WEIGHT_BITS);
        let (zeros, links) = (vec![0.0; variables], edges.iter().map(|&(i, j)| (i, j, 1.0)));
        let plan =
            Plan::new(Problem::quadratic(Vartype::Spin, &zeros, links, 0.0)?.model().energy(), options);
        let (states, seed) = (vec![1; values as usize], crate::options::job::seed(seed));
        let mut chains =
            Self { vartype, edges, plan: plan.or_blame()?, states, clamped: Vec::new(), seed, calls: 0 };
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
        let (variables, edges) = (self.plan.units(), self.edges.len());
        if (linear.len(), quadratic.len()) != (variables, edges) {
            return Err(Error::input(format!(
                "{variables} variables and {edges} edges take a weight each, not {} and {}",
                linear.len(),
                quadratic.len()
            )));
        }
        let terms = self.edges.iter().zip(quadratic).map(|(&(i, j), &weight)| (i, j, weight));
        self.plan.reweigh(Problem::quadratic(self.vartype, linear, terms, 0.0)?.model().energy());
        Ok(())
    }

    /// The largest change that rounding made to a weight, as a share of the largest.
    pub fn quantisation_error(&self) -> f64 {
        self.plan.quantisation.error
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
        let (plan, units) = (&self.plan, self.plan.units());
        let recipe = Recipe {
            // With a start there is no random one. The states and the clamps' levels are set afterwards.
            starts: vec![vec![0; units]],
            clamps: self.clamped.iter().map(|&unit| (unit, 0)).collect(),
            ..Recipe::new(
                seed_of_set(self.seed, self.calls),
                vec![Step { sweeps, ..listed(plan, &[temp])[0] }],
            )
        };
        let mut software = Software::new(plan, Instructions::chosen().map_err(Error::input)?);
        if sweeps < FEW_SWEEPS {
            software = software.by(Method::Lanes, &recipe).expect("it serves every plan of pairs");
        }
        let chains = (self.states.len() / units) as u32;
        let work = (u64::from(sweeps) * u64::from(chains))
            .saturating_mul((units + plan.network.link_count()) as u64);
        let threads = if work < LITTLE_WORK { 1 } else { threads::count(threads) };
        let (next, values) = (Mutex::new(self.states.clone()), [self.off(), 1]);
        let make = |runs: Range<u32>| {
            let rows = runs.start as usize * units..runs.end as usize * units;
            let levels = |row: &[i8]| row.iter().map(|&value| u32::from(value == 1)).collect();
            let mut replicas = software.replicas(&recipe);
            replicas.begin(&recipe, runs.clone())?;
            replicas.set_states(&States::of_levels(self.states[rows.clone()].chunks(units).map(levels)))?;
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
        threads::spread(batches.take_while(|_| !progress.cancelled()), Some(threads), make).or_blame()?;
        if !progress.cancelled() {
            (self.states, self.calls) = (next.into_inner().expect("no batch panicked"), self.calls + 1);
        }
        Ok(())
    }

    fn off(&self) -> i8 {
        -i8::from(self.vartype == Vartype::Spin)
    }
}
