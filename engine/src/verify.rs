//! Runs an engine and the golden model in step.

use crate::{EngineError, GoldenReplicas, Replicas, Result};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use serde::Serialize;
use std::ops::Range;

/// A state that differs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mismatch {
    /// The number of the run.
    pub run: u32,
    /// From 1; sweep 0 is the random start. The sweeps of generations count on from those of the first anneal.
    pub sweep: u64,
    /// From 0, as in the Verilog. Of those that differ, this is the first that the sweep probed.
    pub unit: usize,
    /// Its level in the golden model.
    pub expected: u32,
    /// Its level in hardware.
    pub actual: u32,
}

/// One batch, on an engine and in the golden model.
pub struct Comparison<'a> {
    pub golden: GoldenReplicas<'a>,
    tested: &'a mut dyn Replicas,
    runs: Range<u32>,
    sweep: u64,
    round_sweeps: u64,
    generations: u32,
}

impl<'a> Comparison<'a> {
    pub fn begin(
        plan: &'a Plan,
        tested: &'a mut dyn Replicas,
        recipe: &Recipe,
        runs: Range<u32>,
    ) -> Result<Self> {
        let mut golden = GoldenReplicas::new(plan);
        golden.begin(recipe, runs.clone())?;
        tested.begin(recipe, runs.clone())?;
        Ok(Self { golden, tested, runs, sweep: 0, round_sweeps: recipe.round_sweeps(), generations: 0 })
    }

    /// Makes so many sweeps without a pause, and finds the first state that then differs.
    pub fn after(&mut self, sweeps: u64) -> Result<Option<Mismatch>> {
        self.tested.sweep(sweeps)?;
        self.sweep += self.golden.sweep(sweeps)?;
        self.first_mismatch()
    }

    /// Makes so many generations with as few pauses as the engine can, and finds the first state that then differs.
    pub fn after_generations(&mut self, count: u32) -> Result<Option<Mismatch>> {
        let wanted = self.generations + count;
        while self.generations < wanted {
            self.generations = self.tested.round(wanted - self.generations, &mut |_| true)?.unwrap_or(wanted);
        }
        for _ in 0..count {
            self.golden.round(1, &mut |_| true)?;
            self.sweep += self.round_sweeps;
        }
        self.first_mismatch()
    }

    fn first_mismatch(&mut self) -> Result<Option<Mismatch>> {
        for (replica, run) in (0..).zip(self.runs.clone()) {
            let expected = self.golden.levels(replica)?;
            let actual = self.tested.levels(replica)?;
            if let Some(unit) = self.golden.plan().probe_order().find(|&unit| expected[unit] != actual[unit])
            {
                let sweep = self.sweep;
                let expected = expected[unit];
                let actual = actual[unit];
                return Ok(Some(Mismatch { run, sweep, unit, expected, actual }));
            }
        }
        Ok(None)
    }

    /// The clock cycles for which a circuit has been busy with the batch.
    pub fn cycles(&mut self) -> Result<u64> {
        self.tested.cycles()
    }

    /// Fails if the engine gives a run another score than the golden model does.
    pub fn check_scores(&mut self) -> Result<()> {
        let count = self.runs.len() as u32;
        let scores = self.golden.scores(count)?.into_iter().zip(self.tested.scores(count)?);
        match self.runs.clone().zip(scores).find(|(_, (expected, actual))| expected != actual) {
            None => Ok(()),
            Some((run, (expected, actual))) => {
                Err(EngineError::Circuit(format!("the core scores run {run} as {actual}, not {expected}")))
            }
        }
    }
}
