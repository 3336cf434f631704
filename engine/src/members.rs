//! Ensembles and Hopfield units with shared noise, one member at a time, with gaps that follow each flip.

use crate::{Replicas, Result};
use lehr_model::plan::Plan;
use lehr_model::recipe::Recipe;
use lehr_model::schedule::{Step, StepQueue};
use lehr_model::shared::{SharedNoise, Temperature};
use lehr_model::sigmoid::Sigmoid;
use std::ops::Range;

/// It makes the runs of a dense plan as the programmable core does.
pub(crate) struct MemberReplicas<'a> {
    plan: &'a Plan,
    sigmoid: &'a Sigmoid,
    clamped: Vec<bool>,
    runs: Vec<Run>,
    steps: StepQueue,
}

struct Run {
    noise: SharedNoise,
    /// The first member of every unit, then the second, and so on.
    members: Vec<bool>,
    gaps: Vec<i64>,
}

impl Run {
    fn set_levels(&mut self, plan: &Plan, levels: &[u32]) {
        let top = plan.top_level();
        self.members = (0..top).flat_map(|member| levels.iter().map(move |&level| member < level)).collect();
        let pull = |(other, weight): (usize, i32)| {
            i64::from(weight) * (2 * i64::from(levels[other]) - i64::from(top))
        };
        let gap = |unit| {
            i64::from(top) * plan.network.field(unit) + plan.network.links(unit).map(pull).sum::<i64>()
        };
        self.gaps = (0..plan.units()).map(gap).collect();
    }

    fn sweep(&mut self, plan: &Plan, clamped: &[bool], temperature: Temperature) {
        for members in self.members.chunks_mut(plan.units()) {
            for (unit, is_on) in members.iter_mut().enumerate() {
                if self.noise.probe(plan.options, *is_on, self.gaps[unit], temperature) != *is_on
                    && !clamped[unit]
                {
                    *is_on = !*is_on;
                    let change = if *is_on { 2 } else { -2 };
                    plan.network
                        .links(unit)
                        .for_each(|(other, weight)| self.gaps[other] += change * i64::from(weight));
                }
            }
        }
    }
}

impl<'a> MemberReplicas<'a> {
    pub fn new(plan: &'a Plan, sigmoid: &'a Sigmoid) -> Self {
        Self { plan, sigmoid, clamped: Vec::new(), runs: Vec::new(), steps: StepQueue::default() }
    }
}

impl Replicas for MemberReplicas<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }

    /// It takes a batch of any size, but gains nothing by one.
    fn batch_size(&self, _: &Recipe, _: u32) -> u32 {
        1
    }

    fn begin(&mut self, recipe: &Recipe, runs: Range<u32>) -> Result<()> {
        let plan = self.plan;
        self.clamped = recipe.clamped(plan.units());
        let start = |number| {
            let mut run = Run {
                noise: SharedNoise::seeded(recipe.seed, number),
                members: Vec::new(),
                gaps: Vec::new(),
            };
            run.set_levels(plan, &recipe.initial_levels(plan.units(), number));
            if recipe.random_start().is_some() {
                run.sweep(plan, &self.clamped, Temperature::INFINITE);
            }
            run
        };
        self.runs = runs.map(start).collect();
        self.set_schedule(&recipe.steps);
        Ok(())
    }

    fn set_schedule(&mut self, steps: &[Step]) {
        self.steps = StepQueue::new(steps);
    }

    fn sweep(&mut self, sweeps: u64) -> Result<u64> {
        Ok(self.steps.take(sweeps, |step| {
            let temperature = Temperature::of(self.sigmoid, step.beta);
            for run in &mut self.runs {
                (0..step.sweeps).for_each(|_| run.sweep(self.plan, &self.clamped, temperature));
            }
        }))
    }

    fn levels(&mut self, replica: u32) -> Result<Vec<u32>> {
        let members = &self.runs[replica as usize].members;
        let level =
            |unit| members[unit..].iter().step_by(self.plan.units()).filter(|&&is_on| is_on).count() as u32;
        Ok((0..self.plan.units()).map(level).collect())
    }

    fn set_levels(&mut self, replica: u32, levels: &[u32]) -> Result<()> {
        self.runs[replica as usize].set_levels(self.plan, levels);
        Ok(())
    }
}
