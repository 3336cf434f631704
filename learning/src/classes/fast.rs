//! The fast trainer of class sums. It keeps every unit's sum for every pattern, in arrays that vectorise.
//!
//! A move changes one unit, which is a hidden unit or a class. While a sweep is at that unit, a pattern's loss is a
//! constant plus a ramp or a step in that unit's sum, so a presentation is one pass over the patterns.

use super::plan::{ClassPlan, Loss};
use crate::layout::Layout;
use crate::learner::{Learner, Status};
use crate::plan::LARGEST_MOVE;
use crate::schedule::{Step, Temperature};
use crate::streams::{ALWAYS, RandomStreams};
use fearless_simd::{Level, dispatch};
use std::convert::Infallible;
use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};

/// The losses of so many patterns add up within 32 bits.
const BLOCK: usize = 1024;

/// An integer that holds the difference of any two sums. It never wraps, but checks for that would not vectorise.
trait Sum: Copy + Ord + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + 'static {
    fn of(value: i32) -> Self;

    fn get(self) -> i32;
}

macro_rules! sums {
    ($($integer:ty),*) => {$(
        impl Sum for Wrapping<$integer> {
            fn of(value: i32) -> Self {
                Self(value as $integer)
            }

            fn get(self) -> i32 {
                self.0 as i32
            }
        }
    )*};
}
sums!(i16, i32);

/// A plan with its patterns by column, for any number of runs to share.
pub struct FastClassTrainer<'a> {
    plan: &'a ClassPlan,
    /// The values of the inputs, by input and then by pattern.
    columns: Vec<Vec<i8>>,
    /// The input that a threshold multiplies.
    minus_ones: Vec<i8>,
    targets: Vec<u32>,
}

impl<'a> FastClassTrainer<'a> {
    pub fn new(plan: &'a ClassPlan) -> Self {
        let patterns = &plan.patterns;
        let column = |input: usize| patterns.iter().map(|(inputs, _)| inputs[input]).collect();
        Self {
            plan,
            columns: (0..patterns.inputs()).map(column).collect(),
            minus_ones: vec![-1; patterns.count()],
            targets: patterns.iter().map(|(_, class)| class as u32).collect(),
        }
    }

    pub fn run(&self, seed: u64, run: u32) -> Box<dyn Learner<Error = Infallible> + '_> {
        let ClassPlan { layout, loss, .. } = self.plan;
        let largest_sum =
            layout.inputs.max(layout.hidden) as u32 * layout.weights.reach() + layout.thresholds.reach();
        if i16::try_from(2 * largest_sum + loss.margin().unwrap_or(1)).is_ok() {
            Box::new(Run::<Wrapping<i16>>::new(self, seed, run))
        } else {
            Box::new(Run::<Wrapping<i32>>::new(self, seed, run))
        }
    }
}

/// How each pattern's loss depends on the sum of one unit.
struct Response<S> {
    /// A ramp is `max(0, slope * (sum - knee))`. A step is `slope` for a sum above `knee`, and else 0.
    is_ramp: bool,
    knees: Vec<S>,
    slopes: Vec<S>,
}

impl<S: Sum> Response<S> {
    /// The loss of all patterns, but for a constant, if the weight of `column` changed by `change`.
    fn loss(&self, sums: &[S], column: &[i8], change: i32) -> i64 {
        let zero = S::of(0);
        dispatch!(Level::new(), _simd => if self.is_ramp {
            self.total(sums, column, change, |excess, slope| (slope * excess).max(zero))
        } else {
            self.total(sums, column, change, |excess, slope| slope * excess.max(zero).min(S::of(1)))
        })
    }

    #[inline(always)]
    fn total(&self, sums: &[S], column: &[i8], change: i32, loss: impl Fn(S, S) -> S) -> i64 {
        let change = S::of(change);
        let mut all = 0;
        for first in (0..sums.len()).step_by(BLOCK) {
            let block = first..sums.len().min(first + BLOCK);
            let sums = &sums[block.clone()];
            let column = &column[block.clone()];
            let knees = &self.knees[block.clone()];
            let slopes = &self.slopes[block];
            let mut total = 0i32;
            for at in 0..sums.len() {
                let excess = sums[at] + change * S::of(column[at].into()) - knees[at];
                total = total.wrapping_add(loss(excess, slopes[at]).get());
            }
            all += i64::from(total);
        }
        all
    }
}

fn add_column<S: Sum>(sums: &mut [S], column: &[i8], weight: i32) {
    let weight = S::of(weight);
    sums.iter_mut().zip(column).for_each(|(sum, &input)| *sum = *sum + weight * S::of(input.into()));
}

struct Run<'a, S> {
    fast: &'a FastClassTrainer<'a>,
    streams: RandomStreams,
    status: Status,
    ended: bool,
    /// Each unit's weights, and then its threshold. The hidden units come first, and then the classes.
    values: Vec<Vec<i32>>,
    /// The weighted sum minus the threshold, by unit and then by pattern.
    sums: Vec<Vec<S>>,
    /// The states, +1 or -1, by hidden unit and then by pattern.
    states: Vec<Vec<i8>>,
}

impl<'a, S: Sum> Run<'a, S> {
    fn new(fast: &'a FastClassTrainer, seed: u64, run: u32) -> Self {
        let ClassPlan { patterns, layout, loss, classes, .. } = fast.plan;
        // In a net of zeros, all classes tie.
        let energy = loss.scale() * loss.of(0) as u64 * patterns.count() as u64;
        Self {
            fast,
            streams: RandomStreams::new(seed, run),
            status: Status { energy, presentations: 0 },
            ended: false,
            values: fast.plan.fan_ins().map(|weights| vec![0; weights + 1]).collect(),
            sums: vec![vec![S::of(0); patterns.count()]; layout.hidden + classes],
            states: vec![fast.minus_ones.clone(); layout.hidden],
        }
    }

    fn sweep(&mut self, temp: Temperature) {
        let ClassPlan { layout, classes, .. } = self.fast.plan;
        for unit in 0..layout.hidden {
            let response = self.hidden_response(unit);
            self.visit(unit, &response, temp);
            self.set_states(
                unit,
                self.sums[unit].iter().map(|sum| 2 * i8::from(sum.get() > 0) - 1).collect(),
            );
        }
        for class in 0..*classes {
            self.visit(layout.hidden + class, &self.class_response(class), temp);
        }
    }

    /// Gives a hidden unit these states, and the classes the sums that follow.
    fn set_states(&mut self, unit: usize, states: Vec<i8>) {
        let hidden = self.states.len();
        for (sums, weights) in self.sums[hidden..].iter_mut().zip(&self.values[hidden..]) {
            add_column(sums, &self.states[unit], -weights[unit]);
            add_column(sums, &states, weights[unit]);
        }
        self.states[unit] = states;
    }

    /// For each pattern, the sum of its own class and the largest of the others. `left_out` is not counted in either.
    fn own_and_rival(&self, left_out: Option<usize>) -> impl Iterator<Item = (i32, i32)> + use<S> {
        let targets = &self.fast.targets;
        let mut own = vec![0; targets.len()];
        let mut rival = vec![i32::MIN; targets.len()];
        let classes = self.sums[self.states.len()..].iter().enumerate();
        for (class, sums) in classes.filter(|&(class, _)| Some(class) != left_out) {
            for (((own, rival), sum), &target) in own.iter_mut().zip(&mut rival).zip(sums).zip(targets) {
                let is_own = target == class as u32;
                *own = if is_own { sum.get() } else { *own };
                *rival = if is_own { i32::MIN } else { sum.get() }.max(*rival);
            }
        }
        own.into_iter().zip(rival)
    }

    /// Leaves the unit on for every pattern, until its states are set again.
    fn hidden_response(&mut self, unit: usize) -> Response<S> {
        let loss = self.fast.plan.loss;
        let count = self.fast.targets.len();
        let [off, on] = [-1, 1].map(|state| {
            self.set_states(unit, vec![state; count]);
            self.own_and_rival(None).map(move |(own, rival)| loss.of(own - rival))
        });
        let slopes = on.zip(off).map(|(on, off)| S::of(on - off)).collect();
        Response { is_ramp: false, knees: vec![S::of(0); count], slopes }
    }

    fn class_response(&self, class: usize) -> Response<S> {
        let loss = self.fast.plan.loss;
        let knee_and_slope = |((own, rival), &target): ((i32, i32), &u32)| {
            let (knee, slope) = match (loss, target as usize == class) {
                (Loss::Margin(margin), true) => (rival + margin as i32, -1),
                (Loss::Margin(margin), false) => (rival.max(own - margin as i32), 1),
                (Loss::Errors, true) => (rival, -1),
                (Loss::Errors, false) => (own - 1, i32::from(own > rival)),
            };
            (S::of(knee), S::of(slope))
        };
        let (knees, slopes) =
            self.own_and_rival(Some(class)).zip(&self.fast.targets).map(knee_and_slope).unzip();
        Response { is_ramp: loss != Loss::Errors, knees, slopes }
    }

    /// Makes one move from each value of a unit.
    fn visit(&mut self, unit: usize, response: &Response<S>, temp: Temperature) {
        let Self { fast, streams, status, ended, states, .. } = self;
        let ClassPlan { layout: Layout { hidden, weights, thresholds, .. }, loss, rules, .. } = *fast.plan;
        let values = &mut self.values[unit];
        let sums = &mut self.sums[unit];
        let (inputs, chance) = if unit < hidden || hidden == 0 {
            (&fast.columns, fast.plan.input_chance())
        } else {
            (&*states, ALWAYS)
        };
        let column = |place: usize| inputs.get(place).unwrap_or(&fast.minus_ones);
        let counts = temp != Temperature::RANDOM_START;
        let size = if counts { rules.move_size as usize } else { 1 };
        let mut kept_loss = response.loss(sums, &fast.minus_ones, 0);
        let mut changes = Vec::with_capacity(LARGEST_MOVE as usize);
        for mut place in 0..values.len() {
            *ended |= rules.stop_at_zero && status.energy == 0 && counts;
            if *ended {
                return;
            }
            if values[place] == 0 && place < inputs.len() && !streams.tries(chance) {
                continue;
            }
            status.presentations += u64::from(counts);
            let mut more_weights = 0;
            // The last change of a move reaches the sums only if the move is accepted.
            let change = loop {
                let old = values[place];
                let is_weight = place < inputs.len();
                let new = streams.value(if is_weight { weights } else { thresholds }, old, temp);
                values[place] = new;
                more_weights += i64::from(is_weight && new != 0) - i64::from(is_weight && old != 0);
                let further = (changes.len() + 1 < size).then(|| streams.next_place(values.len(), place));
                let Some(next_place) = further.flatten() else { break new - old };
                add_column(sums, column(place), new - old);
                changes.push((place, new - old));
                place = next_place;
            };
            let trial_loss = response.loss(sums, column(place), change);
            let rise =
                (trial_loss - kept_loss) * loss.scale() as i64 + more_weights * i64::from(rules.weight_cost);
            let energy = status.energy.wrapping_add_signed(rise);
            if streams.accepts(status.energy, energy, temp) {
                add_column(sums, column(place), change);
                status.energy = energy;
                kept_loss = trial_loss;
            } else {
                values[place] -= change;
                for &(place, change) in &changes {
                    values[place] -= change;
                    add_column(sums, column(place), -change);
                }
            }
            changes.clear();
        }
    }
}

impl<S: Sum> Learner for Run<'_, S> {
    type Error = Infallible;

    fn follow(&mut self, steps: &[Step]) -> Result<Status, Infallible> {
        for &Step { temp, sweeps } in steps {
            for _ in 0..sweeps {
                if self.ended {
                    break;
                }
                self.sweep(temp);
            }
        }
        Ok(self.status)
    }

    fn values(&mut self) -> Result<Vec<i32>, Infallible> {
        Ok(self.values.concat())
    }
}
